// A device downloads attachments on demand, so it references blobs that only the storage has.
import { expect, test, vi } from 'vitest';
import { listMissingBlobHashes, readBlob, readStoredBlob, retainBlobs } from '$lib/db/files/blobs';
import { db } from '$lib/db/schema/database';
import { deleteSessions } from '$lib/db/sessions/deleting';
import { createOutboxCursor, readOutbox } from '$lib/db/sessions/outbox';
import { resolveMassDeletion } from '$lib/db/sync/decisions';
import { getPartPosition } from '$lib/model/segment';
import { downloadMissingBlobs } from '$lib/sync/blobs';
import { RemoteStoreError } from '$lib/sync/remoteStore';
import { BackupDirectory } from '$lib/transfer/backup/directory';
import { runBackupPass } from '$lib/transfer/backup/pass';
import { createOverlayFiles } from '$lib/workspace/overlay';
import { exportBackupZip, readZipTexts } from '../../support/backups';
import { storeTextBlob } from '../../support/everything';
import { createMemoryDirectory } from '../../support/memoryDirectory';
import {
  addTurn,
  createSyncNetwork,
  DAY_MS,
  getSessionId,
  readVisiblePrompts,
  syncInOrder
} from '../../support/syncDevices';

/** The second turn of `chat` has a document. The phone has downloaded neither it nor its extracted text. */
async function createChatWithDocument() {
  const network = await createSyncNetwork();
  const [laptop, phone] = await network.connectDevices('laptop', 'phone');
  const [hash, textHash] = await laptop.run(async () => {
    const hashes = [await storeTextBlob('chat', 'Document'), await storeTextBlob('chat', 'Extracted text')];
    const extracted = { hash: hashes[1], tokens: 2 };
    await addTurn('chat', 'one');
    await addTurn('chat', 'two', {
      attachments: [{ name: 'plan.pdf', mediaType: 'application/pdf', size: 8, hash: hashes[0], extracted }]
    });
    return hashes;
  });
  await syncInOrder(laptop, phone);
  return { network, store: network.store, laptop, phone, hash, textHash };
}

function rejectRequest() {
  throw new RemoteStoreError('unreachable');
}

test('Export All downloads attachments, and offline reports them after one failed request', async () => {
  const { store, phone, hash } = await createChatWithDocument();
  await phone.run(async () => {
    Object.assign(store, { intercept: rejectRequest, requests: [] });
    expect((await exportBackupZip()).written).toMatchObject({ sessions: 1, missing: 0, undownloaded: 2 });
    expect(store.requests).toHaveLength(1);
    store.intercept = undefined;
    expect((await readZipTexts(await exportBackupZip()))[`blobs/${hash}`]).toBe('Document');
  });
});

test('the next backup pass adds the attachments that could not be downloaded', async () => {
  const { store, phone, hash } = await createChatWithDocument();
  const parent = createMemoryDirectory();
  await phone.run(async () => {
    store.intercept = rejectRequest;
    const { progress, undownloaded } = await runBackupPass(parent, 'phone');
    expect(undownloaded).toBe(2);
    store.intercept = undefined;
    expect((await runBackupPass(parent, 'phone', progress)).undownloaded).toBeUndefined();
    const directory = new BackupDirectory(await parent.getDirectoryHandle('phone'));
    expect(await directory.hasBlob(hash)).toBe(true);
    expect(new TextDecoder().decode(await directory.readFile('sessions/chat.json'))).toContain(hash);
  });
});

test('downloadMissingBlobs stores every referenced blob, and rejects while offline', async () => {
  const { store, phone, hash, textHash } = await createChatWithDocument();
  await phone.run(async () => {
    store.intercept = rejectRequest;
    await expect(downloadMissingBlobs(store)).rejects.toMatchObject({ kind: 'unreachable' });
    expect((await listMissingBlobHashes()).sort()).toEqual([hash, textHash].sort());
    store.intercept = undefined;
    await downloadMissingBlobs(store);
    expect([await listMissingBlobHashes(), (await readStoredBlob(hash)).length]).toEqual([[], 8]);
  });
});

test('downloading the extracted text of a document logs its turn for the search index, and uploads nothing', async () => {
  const { phone, hash, textHash } = await createChatWithDocument();
  await phone.run(async () => {
    const { cursor } = await createOutboxCursor();
    for (const blobHash of [hash, textHash]) await readBlob(blobHash);
    expect((await readOutbox(cursor)).map(({ changes }) => [...changes])).toEqual([
      [[await getSessionId('chat'), getPartPosition(1)]]
    ]);
  });
  expect((await phone.runPass()).hasChanges).toBe(false);
});

test('a blob that the browser cannot read does not stop its turn from syncing', async () => {
  const { laptop, phone } = await createChatWithDocument();
  await laptop.run(async () => {
    const hash = await storeTextBlob('chat', 'Unreadable');
    await addTurn('chat', 'three', {
      attachments: [{ name: 'a.txt', mediaType: 'text/plain', size: 10, hash }]
    });
  });
  const read = vi.spyOn(db.blobs, 'get').mockRejectedValueOnce(new DOMException('Lost', 'NotReadableError'));
  await syncInOrder(laptop, phone);
  expect(read).toHaveBeenCalledOnce();
  read.mockRestore();
  expect(await phone.run(() => readVisiblePrompts('chat'))).toEqual(['one', 'two', 'three']);
});

test('a worktree file whose download fails is an error, and not a deleted file', async () => {
  const { store, phone, hash } = await createChatWithDocument();
  await phone.run(async () => {
    await db.worktrees.put({ worktree: 'tree', path: 'plan.txt', hash });
    await retainBlobs('tree', [hash]);
    store.intercept = rejectRequest;
    await expect(createOverlayFiles(undefined, 'tree', '').open('plan.txt')).rejects.toMatchObject({
      kind: 'unreachable'
    });
  });
});

test('sessions that are kept after the storage has purged them still have their attachments', async () => {
  const { network, store, laptop, phone, hash } = await createChatWithDocument();
  for (const uuid of ['second', 'third']) await laptop.run(() => addTurn(uuid, uuid));
  await syncInOrder(laptop, phone);
  await laptop.run(async () => deleteSessions(await db.sessions.toCollection().primaryKeys()));
  await syncInOrder(laptop, phone);
  for (const dayCount of [1, 14]) {
    network.advanceTime(dayCount * DAY_MS);
    await syncInOrder(laptop, phone);
  }
  expect(store.listPaths('blobs')).toEqual([]);
  await phone.run(() => resolveMassDeletion('keep'));
  await syncInOrder(phone, laptop);
  expect(await laptop.run(() => readBlob(hash))).toHaveLength(8);
});

test('a new device does not delete the blobs of a batch that the storage has lost', async () => {
  const { network, store, phone, hash } = await createChatWithDocument();
  network.advanceTime(30 * DAY_MS);
  for (const path of store.listPaths('log')) if (!path.includes('key-')) store.objects.delete(path);
  const [tablet] = await network.connectDevices('tablet');
  await syncInOrder(phone, tablet);
  expect(await tablet.run(() => readBlob(hash))).toHaveLength(8);
});

test('a clock that jumps a year ahead does not purge a recent deletion', async () => {
  const { store, laptop } = await createChatWithDocument();
  await laptop.run(async () => deleteSessions([await getSessionId('chat')]));
  await laptop.sync();
  laptop.clockSkew = 365 * DAY_MS;
  await laptop.sync();
  expect(store.listPaths('blobs')).toHaveLength(2);
});
