// File content that is not in a workspace's directory: unapplied changes, their review state, unsaved edits and kept
// copies. Where two devices changed one file, the earlier version becomes a kept copy.
import { mapValues } from 'es-toolkit';
import * as v from 'valibot';
import { isWritablePath } from '$lib/core/paths';
import { retainBlobs } from '$lib/db/files/blobs';
import { updateEditReviewState } from '$lib/db/files/editReviewState';
import {
  deleteOverwrittenFile,
  getOverwrittenFileId,
  saveOverwrittenFile
} from '$lib/db/files/overwrittenFiles';
import { queryWorktreeSessions } from '$lib/db/files/worktrees';
import { db } from '$lib/db/schema/database';
import { findSession } from '$lib/db/sessions/sessions';
import { BackupEditReviewSchema, BackupSessionSchema } from '$lib/formats/backup/schema';
import { OverwrittenFileSchema } from '$lib/model/journal';
import { NO_WORKSPACE } from '$lib/model/session';
import { UnsavedFileSchema } from '$lib/model/workspace';
import { saveTextCopy } from '$lib/transfer/backup/textCopy';
import { defineSyncedTable, joinRowId, splitRowId } from './syncedTable';
import { loadWorkspaceMapping } from './workspaces';

const isDefined = (hash: string | undefined) => hash !== undefined;

/** The id is the worktree and the path. The worktree of a running attempt is temporary, and does not sync. */
export const OVERLAY_TABLE = defineSyncedTable({
  sources: ['worktrees'],
  schema: v.omit(BackupSessionSchema.entries.unapplied.wrapped.item, ['path']),
  async readAll() {
    const attemptWorktrees = new Set((await db.attempts.toArray()).map(({ worktree }) => worktree));
    return (await db.worktrees.toArray())
      .filter(({ worktree }) => !attemptWorktrees.has(worktree))
      .map((entry) => [joinRowId(entry.worktree, entry.path), entry]);
  },
  async write(id, entry) {
    const [worktree, path] = splitRowId(id);
    if (!entry) return db.worktrees.delete([worktree, path]);
    if (![path, entry.movedFrom ?? path].every(isWritablePath)) return;
    const { resolveId } = await loadWorkspaceMapping();
    const workspace = entry.workspace && (resolveId(entry.workspace) || entry.workspace);
    await db.worktrees.put({ ...entry, worktree, path, workspace });
    await retainBlobs(worktree, [entry.base, entry.hash].filter(isDefined));
  },
  hasOwner: async (id) => (await queryWorktreeSessions(splitRowId(id)[0]).count()) > 0,
  async resolveConflict(earlier, later, id) {
    const [worktree, path] = splitRowId(id);
    const { workspace = NO_WORKSPACE } = (await queryWorktreeSessions(worktree).first()) ?? {};
    if (earlier.hash && earlier.hash !== later.hash)
      await saveOverwrittenFile({ workspace, worktree }, path, earlier.hash);
    return later;
  },
  listBlobs: ({ base, hash }) => [base, hash]
});

/** The id is the session's UUID. */
export const REVIEW_TABLE = defineSyncedTable({
  sources: ['editNotes'],
  schema: BackupEditReviewSchema,
  async readAll() {
    const states = await db.editNotes.toArray();
    const sessions = await db.sessions.bulkGet(states.map(({ session }) => session));
    return states.flatMap((state, index) => {
      const found = Object.entries(state.found).map(([key, hash]) => ({ key, hash }));
      return sessions[index] ? [[sessions[index].uuid, { ...state, found }] as const] : [];
    }) as [string, unknown][];
  },
  async write(uuid, state) {
    const session = await findSession(uuid);
    if (!session || !state) return;
    const { resolveId } = await loadWorkspaceMapping();
    await updateEditReviewState(session.id, () => ({
      reviewed: state.reviewed,
      found: Object.fromEntries(state.found.map(({ key, hash }) => [key, hash])),
      workspaces: state.workspaces && mapValues(state.workspaces, (id) => resolveId(id) || id)
    }));
    await retainBlobs(session.id, state.found.map(({ hash }) => hash).filter(isDefined));
  },
  hasOwner: async (uuid) => !!(await findSession(uuid)),
  resolveConflict: (earlier, later) => ({
    reviewed: [...new Set([...earlier.reviewed, ...later.reviewed])],
    found: [...new Map([...earlier.found, ...later.found].map((entry) => [entry.key, entry])).values()],
    workspaces: (earlier.workspaces ?? later.workspaces) && { ...earlier.workspaces, ...later.workspaces }
  }),
  listBlobs: ({ found }) => found.map(({ hash }) => hash)
});

/** The ids below begin with the workspace's name, because its id can differ between devices. */
export const findRowWorkspace = async (id: string): Promise<string | undefined> =>
  (await loadWorkspaceMapping()).findId(splitRowId(id)[0]);

export const hasRowWorkspace = async (id: string) => (await findRowWorkspace(id)) !== undefined;

export const UNSAVED_TABLE = defineSyncedTable({
  sources: ['unsaved', 'workspaces'],
  schema: v.omit(UnsavedFileSchema, ['workspace', 'path']),
  async readAll() {
    const { names } = await loadWorkspaceMapping();
    return (await db.unsaved.toArray()).map((file) => [
      joinRowId(names.get(file.workspace) ?? '', file.path),
      file
    ]);
  },
  async write(id, file) {
    const [workspace, path] = [await findRowWorkspace(id), splitRowId(id)[1]];
    if (workspace === undefined || !isWritablePath(path)) return;
    await (file ? db.unsaved.put({ ...file, workspace, path }) : db.unsaved.delete([workspace, path]));
  },
  hasOwner: hasRowWorkspace,
  async resolveConflict(earlier, later, id) {
    const workspace = (await findRowWorkspace(id)) ?? NO_WORKSPACE;
    if (earlier.text !== later.text) await saveTextCopy(workspace, splitRowId(id)[1], earlier.text);
    return later;
  }
});

export const COPY_TABLE = defineSyncedTable({
  sources: ['copies', 'workspaces'],
  schema: v.pick(OverwrittenFileSchema, ['worktree', 'hash', 'keptAt']),
  async readAll() {
    const { names } = await loadWorkspaceMapping();
    return (await db.copies.toArray()).map((copy) => [
      joinRowId(names.get(copy.workspace) ?? '', copy.path, copy.hash, copy.worktree ?? ''),
      copy
    ]);
  },
  async write(id, copy) {
    const [, path, hash, worktree] = splitRowId(id);
    const workspace = await findRowWorkspace(id);
    if (workspace === undefined || !isWritablePath(path)) return;
    const location = { workspace, worktree: worktree || undefined };
    if (copy) await saveOverwrittenFile(location, path, copy.hash, copy.keptAt);
    else await deleteOverwrittenFile(getOverwrittenFileId(location, path, hash!));
  },
  hasOwner: hasRowWorkspace,
  listBlobs: ({ hash }) => [hash]
});
