import { readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';

/**
 * Stores the released version 1 database, with a waiting approval and `copyCount` copies of its session.
 * `window.oldConnection` stays open.
 */
export async function seedVersion1(page, site, copyCount = 0) {
  const { version, stores } = deserialize(readFileSync('tests/fixtures/stored/database-1.v8'));
  const getRows = (table) => stores.find(({ name }) => name === table).rows;
  const session = Object.assign(
    getRows('sessions').find(({ uuid }) => uuid === 'busy'),
    { status: 'needsInput' }
  );
  const bundle = getRows('bundles').find((bundle) => bundle.session === session.id);
  const [turn] = bundle.turns;
  const ask = { kind: 'mcp', server: 's', tool: 'deploy', serverId: 'server' };
  delete turn.needsAccess;
  turn.parts = [
    { type: 'text', text: 'Deploying' },
    { type: 'tool', callId: 'call', name: 'mcp_s_deploy', input: {}, round: 0, state: 'awaiting', ask }
  ];
  for (let index = 0; index < copyCount; index++) {
    const id = 100 + index;
    getRows('sessions').push({ ...session, id, uuid: `busy${id}` });
    const turns = [{ ...turn, session: id, uuid: `busy${id}-0` }];
    getRows('bundles').push({ ...bundle, session: id, turns });
  }
  // Playwright cannot pass a `Map` to a page. The last two tables would start requests.
  for (const table of ['outbox', 'historyFolders', 'live', 'cancellations', 'journals'])
    getRows(table).length = 0;
  await page.goto(`${site.url}manifest.webmanifest`);
  await page.evaluate(
    async ({ version, stores }) => {
      const request = indexedDB.open('skein', version);
      request.onupgradeneeded = () => {
        for (const { name, indexes, rows, ...options } of stores) {
          const store = request.result.createObjectStore(name, options);
          for (const { name, keyPath, unique } of indexes) store.createIndex(name, keyPath, { unique });
          for (const row of rows) store.add(row);
        }
      };
      await new Promise((resolve) => (request.onsuccess = resolve));
      window.oldConnection = request.result;
    },
    { version, stores }
  );
}
