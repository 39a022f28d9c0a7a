// Kills the browser during a sync pass that has changes to download and to upload.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, runPaletteCommand, sendPrompt } from '../e2e/fixtures';
import { configureSearchWorker } from '../e2e/searchWorker';
import { createJsonUpload, importChatFiles, waitForAnswer } from '../e2e/steps';
import { startMockStorage } from '../support/storage/mockServer.js';
import { createSync, joinSync } from '../support/storage/syncActions.js';
import { readTables, readTablesWithTurns } from '../support/storedRows';
import { createVscodeChat, createVscodeRequest } from '../support/vscodeChat';
import { COMMON_SEARCH_WORD, getExpectedAnswer } from './agent';

const REMOTE_CHAT_COUNT = 5;

/** Turns sync on in `page`, and joins a second device. Its requests have the `Origin` header `phoneOrigin`. */
export async function setUpSync(page, { serve, serveNewOrigin, otherBrowser }) {
  const storage = await serve(startMockStorage());
  const { url } = await serveNewOrigin();
  const context = await serve(otherBrowser.newContext());
  await configureSearchWorker(context, 'off');
  const phone = await context.newPage();
  await phone.goto(url);
  await joinSync(phone, storage, await createSync(page, storage));
  return { storage, phone, phoneOrigin: new URL(url).origin };
}

async function syncNow(page) {
  const toast = page.getByRole('status').filter({ hasText: 'Sync is up to date.' });
  // A reload removes the toast of an earlier pass.
  await page.reload();
  await runPaletteCommand(page, 'Sync: Sync Now');
  await expect(toast).toBeVisible();
}

async function readHistory(page) {
  const { sessions, turns } = await readTablesWithTurns(page, 'sessions');
  const sessionUuids = new Map(sessions.map(({ id, uuid }) => [id, uuid]));
  const formatTurn = ({ session, uuid, status, prompt, parts }) =>
    [sessionUuids.get(session), uuid, status, prompt, ...parts.map((part) => part.text ?? part.state)].join();
  return [...sessions.map(({ uuid, title }) => `${uuid} ${title}`), ...turns.map(formatTurn)].sort();
}

export async function startSync(round) {
  const { page, marker, number, getRandomInteger, acceptedPrompts, ensureSync, killBrowser } = round;
  const { storage, phone, phoneOrigin } = await ensureSync(page);
  const isFromPhone = ({ headers }) => headers.origin === phoneOrigin;
  storage.intercept = (request) => (isFromPhone(request) ? undefined : { status: 503 });

  await runPaletteCommand(page, 'Chat: New Chat');
  await sendPrompt(page, `say ${marker}`);
  acceptedPrompts.push(`say ${marker}`);
  const remotePrompts = Array.from({ length: REMOTE_CHAT_COUNT }, (_, index) => `${marker} remote ${index}`);
  const files = remotePrompts.map((prompt, index) => {
    const request = createVscodeRequest(number * 1000 + index, prompt, COMMON_SEARCH_WORD);
    return createJsonUpload(`${index}.json`, createVscodeChat([request]));
  });
  await importChatFiles(phone, ...files);
  await expect(phone.getByRole('status').filter({ hasText: `Imported ${files.length} ` })).toBeVisible();
  await syncNow(phone);
  await waitForAnswer(page, getExpectedAnswer(`say ${marker}`));

  // 'unsent' and 'unacknowledged' kill at the first upload, which the storage drops or stores.
  const killPoint = ['download', 'unsent', 'unacknowledged'][getRandomInteger(2)];
  const killMethod = killPoint === 'download' ? 'GET' : 'PUT';
  const delayMs = killPoint === 'download' ? getRandomInteger(150) : 0;
  // The next retry of the failed pass reaches the kill point.
  await new Promise((resolve) => {
    storage.intercept = (request) => {
      if (isFromPhone(request) || request.method !== killMethod) return;
      storage.intercept = undefined;
      resolve(delayMs ? sleep(delayMs) : killBrowser());
      return killPoint === 'unsent' ? 'disconnect' : undefined;
    };
  });
  return async (page) => {
    for (const device of [page, phone]) await syncNow(device);
    const { turns } = await readTablesWithTurns(page);
    expect(turns.map(({ prompt }) => prompt)).toEqual(expect.arrayContaining(remotePrompts));
    expect(await readHistory(phone)).toEqual(await readHistory(page));
    for (const device of [page, phone]) {
      const status = (await readTables(device, 'sync')).sync.find(({ id }) => id === 'status');
      expect(status.devices.map(({ name }) => name).sort()).toEqual(['Laptop', 'Phone']);
      expect(status.damagedObjectCount).toBeUndefined();
    }
    return `${killPoint}, after ${delayMs} ms`;
  };
}
