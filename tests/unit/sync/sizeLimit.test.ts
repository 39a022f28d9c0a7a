import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { readBlob } from '$lib/db/files/blobs';
import { deleteSessions } from '$lib/db/sessions/deleting';
import { RemoteStoreError } from '$lib/sync/remoteStore';
import { createSplittingStore } from '$lib/sync/stores/splittingStore';
import { storeTextBlob } from '../../support/everything';
import {
  addTurn,
  createSyncNetwork,
  DAY_MS,
  describeTurns,
  finishTurn,
  getSessionId,
  startTurn,
  syncInOrder
} from '../../support/syncDevices';

const createRandomBytes = (length, seed = '') =>
  createHash('shake128', { outputLength: length }).update(seed).digest();

/** It compresses to 300 KB. */
const LONG_TEXT = createRandomBytes(300_000).toString('base64');

/** Makes `store` reject each request over `maxSize` bytes, and each upload to a path that matches `failingPattern`. */
function limitRequestSize(store, maxSize, kind = 'server', failingPattern = undefined) {
  store.intercept = (method, path, perform) => {
    if (store.requests.at(-1).size > maxSize) throw new RemoteStoreError(kind, 'PUT: HTTP 413.');
    if (method === 'put' && failingPattern?.test(path)) throw new RemoteStoreError('unreachable');
    return perform();
  };
}

async function createLongAnswer() {
  const network = await createSyncNetwork();
  const [laptop, phone] = await network.connectDevices('laptop', 'phone');
  await laptop.run(async () => {
    await startTurn('chat', 'one');
    await finishTurn('chat', LONG_TEXT);
  });
  return { network, store: network.store, laptop, phone };
}

test.each(['server', 'cors'])(
  'a turn and an attachment over a size limit that fails with the kind %s are synced, and purged',
  async (kind) => {
    const { network, store, laptop, phone } = await createLongAnswer();
    limitRequestSize(store, 200_000, kind);
    const hash = await laptop.run(() => storeTextBlob('chat', LONG_TEXT));
    const attachments = [{ name: 'large.txt', mediaType: 'text/plain', size: LONG_TEXT.length, hash }];
    await laptop.run(() => addTurn('chat', 'two', { attachments }));
    await syncInOrder(laptop, phone);
    expect(await phone.run(() => describeTurns('chat'))).toEqual([
      'one/two: Answer to two',
      `one: ${LONG_TEXT}`
    ]);
    expect(await phone.run(() => readBlob(hash))).toHaveLength(LONG_TEXT.length);

    store.requests = [];
    await phone.sync({ isThorough: true });
    expect(store.requests.filter(({ method }) => method !== 'list')).toEqual([]);

    await phone.run(async () => deleteSessions([await getSessionId('chat')]));
    await phone.sync();
    network.advanceTime(15 * DAY_MS);
    await phone.sync();
    expect([...store.listPaths('packs'), ...store.listPaths('blobs')]).toEqual([]);
  }
);

test('the parts of an interrupted upload are deleted once it has been repeated', async () => {
  const { store, laptop, phone } = await createLongAnswer();
  limitRequestSize(store, 260_000, 'server', /-000001-2$/);
  expect((await laptop.runPass()).failure.kind).toBe('unreachable');
  const [orphanPath] = store.listPaths('packs');
  limitRequestSize(store, 260_000);
  await syncInOrder(laptop, phone);
  expect([store.objects.has(orphanPath), store.listPaths('packs').length]).toEqual([false, 2]);
  expect(await phone.run(() => describeTurns('chat'))).toEqual([`one: ${LONG_TEXT}`]);
});

test('an object reads as its latest complete upload, and deleting it removes every upload', async () => {
  const { store, advanceTime } = await createSyncNetwork();
  const path = 'skein/blobs/a.age';
  const [first, second, third] = ['1', '2', '3'].map(
    (seed) => new Uint8Array(createRandomBytes(60_000, seed))
  );
  const writer = createSplittingStore(store);
  await writer.put(path, first);
  limitRequestSize(store, 50_000);
  await writer.put(path, third);
  advanceTime(1000);
  await writer.put(path, second);
  advanceTime(1000);
  limitRequestSize(store, 50_000, 'server', /-000001-2$/);
  await expect(writer.put(path, third)).rejects.toMatchObject({ kind: 'unreachable' });
  expect(store.requests.filter(({ size }) => size > 50_000)).toHaveLength(2);

  const reader = createSplittingStore(store);
  expect(Buffer.compare(await reader.get(path), second)).toBe(0);
  expect(await reader.list('skein/blobs')).toMatchObject([{ name: 'a.age', size: 60_000 }]);
  await writer.delete(path);
  expect([await reader.get(path), store.objects.size]).toEqual([undefined, 0]);
});

test('a server that rejects the smallest part reports its error', async () => {
  const { store, laptop } = await createLongAnswer();
  limitRequestSize(store, 10_000);
  expect((await laptop.runPass()).failure).toMatchObject({ kind: 'server', detail: 'PUT: HTTP 413.' });
});
