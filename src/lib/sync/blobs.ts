// Attachments and file versions are objects of their own. They are downloaded when they are first read.
import { limitAsync } from 'es-toolkit';
import { listMissingBlobHashes, readStoredBlob } from '$lib/db/files/blobs';
import { db, runWriteTransaction } from '$lib/db/schema/database';
import { appendOutboxEntry } from '$lib/db/sessions/outbox';
import { readStoredTurnRange } from '$lib/db/sessions/turns';
import { readSyncConfig } from '$lib/db/sync/config';
import { isSyncTagUsed, listTaggedSyncRows, readSyncRow } from '$lib/db/sync/rows';
import { isAttemptId } from '$lib/model/attempt';
import { hashBytes } from '$lib/model/bytes';
import { getPartPosition } from '$lib/model/segment';
import { SyncCipher } from './cipher';
import { extendEngineList, type SyncContext } from './context';
import { getBlobPath, getBlobTag } from './layout';
import type { RemoteStore, StoredBytes } from './remoteStore';

const MAX_CONCURRENT_TRANSFERS = 4;

/** Starts no transfer after one has failed, and rejects once the running ones have ended. */
async function transferBlobs(
  hashes: string[],
  transferBlob: (hash: string) => Promise<unknown>
): Promise<void> {
  let failure: { error: unknown } | undefined;
  const runTransfer = limitAsync(async (hash: string) => {
    try {
      if (!failure) await transferBlob(hash);
    } catch (error) {
      failure ??= { error };
    }
  }, MAX_CONCURRENT_TRANSFERS);
  await Promise.all(hashes.map((hash) => runTransfer(hash)));
  if (failure) throw failure.error;
}

/** A browser keeps a large value in a file of its own, and rejects each read of it once that file is lost. */
function ignoreNotReadableError(error: Error): undefined {
  if (error.name !== 'NotReadableError') throw error;
}

/** Skips the blobs that this device does not have. */
export const uploadBlobs = ({ store, cipher }: SyncContext, hashes: string[]): Promise<void> =>
  transferBlobs(hashes, async (hash) => {
    const bytes = await readStoredBlob(hash).catch(ignoreNotReadableError);
    if (ArrayBuffer.isView(bytes)) await store.put(getBlobPath(cipher, hash), await cipher.encrypt(bytes));
  });

/** Stores a blob that is still referenced. If it is a document's extracted text, its turns are indexed again. */
async function storeDownloadedBlob(hash: string, bytes: StoredBytes): Promise<void> {
  const refs = await db.blobRefs.where({ hash }).toArray();
  if (!refs.length) return;
  await db.blobs.put({ hash, bytes });
  // UTF-8 never has the byte 0xff, and nearly every image does, so showing an image reads no turns.
  if (bytes.includes(0xff)) return;
  const changes = new Map<number, number>();
  for (const { owner } of refs) {
    if (typeof owner !== 'number' || isAttemptId(owner)) continue;
    const turn = (await readStoredTurnRange(owner)).find(({ attachments }) =>
      attachments.some(({ extracted }) => extracted?.hash === hash)
    );
    if (turn) changes.set(owner, getPartPosition(turn.seq));
  }
  if (changes.size) await appendOutboxEntry(changes);
}

/**
 * Downloads blob `hash`, and stores it if anything still references it. Resolves to undefined if sync is off, or if the
 * storage has no intact copy. The next pass then asks the other devices for it.
 */
export async function fetchSyncBlob(store: RemoteStore, hash: string): Promise<StoredBytes | undefined> {
  const config = await readSyncConfig();
  if (!config) return;
  const cipher = await SyncCipher.create(config.recoveryKey);
  const ciphertext = await store.get(getBlobPath(cipher, hash));
  const bytes = ciphertext && (await cipher.decrypt(ciphertext));
  const isIntact = !!bytes && (await hashBytes(bytes)) === hash;
  await runWriteTransaction(async () => {
    if (isIntact) await storeDownloadedBlob(hash, bytes);
    else if (await isSyncTagUsed(getBlobTag(hash))) await extendEngineList('requestedBlobs', [hash]);
  });
  return isIntact ? bytes : undefined;
}

/** Call before this device stops syncing with `store`, which has the only copy that it could get. */
export const downloadMissingBlobs = async (store: RemoteStore): Promise<void> =>
  transferBlobs(await listMissingBlobHashes(), (hash) => fetchSyncBlob(store, hash));

/** Another device purges a held session's blobs even if the user has not answered, and may then choose to keep it. */
export async function downloadHeldSessionBlobs({ store }: SyncContext): Promise<void> {
  const rows = await listTaggedSyncRows('session', 'held');
  if (!rows.length) return;
  const sessions = await db.sessions.bulkGet(rows.flatMap(({ localId }) => localId ?? []));
  const owners = new Set(sessions.flatMap((session) => [session?.id, session?.worktree]));
  await transferBlobs(await listMissingBlobHashes(owners), async (hash) => {
    if (!(await readSyncRow('decision'))) await fetchSyncBlob(store, hash);
  });
}
