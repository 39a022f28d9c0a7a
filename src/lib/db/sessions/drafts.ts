import { applyDraftChanges, createEmptyDraft, type DraftChanges } from '$lib/core/drafts';
import { isSameModel } from '$lib/model/provider';
import type { ChatDraft } from '$lib/model/draft';
import type { Session } from '$lib/model/session';
import { getBlobHashes, type UserMessage } from '$lib/model/turn';
import { hasDraftContent } from '$lib/model/merge/drafts';
import { releaseBlob, releaseBlobs, retainBlobs, storeBlobs } from '../files/blobs';
import { db, runWriteTransaction } from '../schema/database';

export const readDraft = (uuid: string): Promise<ChatDraft | undefined> => db.drafts.get(uuid);

/**
 * Writes only `changes`, so that one window's scroll position never overwrites another's text. Content that differs
 * from `base` was written by another window, and is kept.
 */
export const saveDraft = (uuid: string, changes: DraftChanges, base: DraftChanges = {}) =>
  db.transaction('rw', db.drafts, db.tombstones, async () => {
    const [deleted, stored] = await Promise.all([db.tombstones.get(uuid), readDraft(uuid)]);
    // A window that still shows a deleted session must not recreate its draft.
    if (!deleted) await db.drafts.put(applyDraftChanges(stored ?? createEmptyDraft(uuid), changes, base));
  });

/** Writes `draft`, deleting the row and the blob references if nothing needs them. The session must exist. */
async function putOrDeleteDraft(draft: ChatDraft): Promise<void> {
  const { uuid, attachments, edits = {}, model, agent, options } = draft;
  if (!attachments.length) await releaseBlobs(uuid);
  if (hasDraftContent(draft) || Object.keys(edits).length || model || agent || options)
    await db.drafts.put(draft);
  else await db.drafts.delete(uuid);
}

/**
 * Runs `send` and applies `changes`, which remove the sent content from the draft, in one transaction. `send` may
 * await only database calls.
 */
export const sendFromDraft = (
  uuid: string,
  changes: DraftChanges,
  base: DraftChanges,
  send: () => Promise<unknown>
) =>
  runWriteTransaction(async () => {
    await send();
    const stored = await readDraft(uuid);
    if (stored) await putOrDeleteDraft(applyDraftChanges(stored, changes, base));
  });

/**
 * Removes the model and agent that `message` was sent with from the draft, because the session now stores them. A
 * stored draft therefore has these fields only if the user selected them after the last message. Also moves the
 * draft's options to `session`, which the caller saves.
 */
export async function clearSentSelection(session: Session, { model, agent }: UserMessage): Promise<void> {
  const draft = await readDraft(session.uuid);
  if (!draft) return;
  if (draft.options) session.options = draft.options;
  delete draft.options;
  if (isSameModel(draft.model, model)) delete draft.model;
  if (draft.agent === agent) delete draft.agent;
  await db.drafts.put({ ...draft, place: undefined });
}

/** Returns the non-empty drafts that have no session yet. */
export async function listUnsentDrafts(): Promise<ChatDraft[]> {
  const drafts = (await db.drafts.toArray()).filter(hasDraftContent);
  const uuids = drafts.map(({ uuid }) => uuid);
  const started = new Set(await db.sessions.where('uuid').anyOf(uuids).keys());
  return drafts.filter(({ uuid }) => !started.has(uuid));
}

export const listUnsentChatUuids = async (): Promise<string[]> =>
  (await listUnsentDrafts()).map(({ uuid }) => uuid);

/**
 * Appends the draft of chat `sourceUuid` to that of `targetUuid`, and returns true, if the source has content and
 * no session. An empty target also takes the source's picker selections.
 */
export const moveUnsentDraft = (sourceUuid: string, targetUuid: string): Promise<boolean> =>
  runWriteTransaction(async () => {
    const source = await readDraft(sourceUuid);
    if (!source || !hasDraftContent(source) || (await db.sessions.get({ uuid: sourceUuid }))) return false;
    const target = await readDraft(targetUuid);
    const { text, attachments } = source;
    await db.drafts.put(
      target && hasDraftContent(target)
        ? applyDraftChanges(target, { text, attachments }, {})
        : { ...source, uuid: targetUuid }
    );
    await retainBlobs(targetUuid, getBlobHashes(source));
    await db.drafts.delete(sourceUuid);
    await releaseBlobs(sourceUuid);
    return true;
  });

/** Releases those of `hashes` that the stored draft no longer has as an attachment. */
export const releaseDraftBlobs = (uuid: string, hashes: string[]) =>
  runWriteTransaction(async () => {
    const usedHashes = getBlobHashes((await readDraft(uuid)) ?? createEmptyDraft(uuid));
    for (const hash of hashes) if (!usedHashes.includes(hash)) await releaseBlob(uuid, hash);
  });

/** Stores a draft's attachments. They are deleted with the draft unless a message also references them. */
export const storeDraftFiles = (uuid: string, files: Parameters<typeof storeBlobs>[1]) =>
  runWriteTransaction(() => storeBlobs(uuid, files));
