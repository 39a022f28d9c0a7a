// Bulk commands of the session list. Each is one transaction.
import { getInstructionsKey } from '$lib/core/settings';
import { touchFieldTimestamp, NO_WORKSPACE, type Session } from '$lib/model/session';
import { bindChangesToWorkspace } from '../files/review';
import { stopSession } from '../runs/messages';
import { db, getListIndexName, LIST_INDEXES, runWriteTransaction } from '../schema/database';
import { readExistingSessions } from './sessions';

export type PreArchiveState = Pick<Session, 'id' | 'shelf' | 'unread'>;

const isActive = ({ status }: Session) => status === 'running' || status === 'needsInput';

const listLinkedWorkspaceIds = async () =>
  new Set((await db.workspaces.toArray()).filter(({ folder }) => folder).map(({ id }) => id));

/** Sessions for which `change` returns false are not modified. */
const updateSessions = (ids: number[], change: (session: Session) => Partial<Session> | false) =>
  runWriteTransaction(async () => {
    const changed = (await readExistingSessions(ids)).flatMap((session) => {
      const changes = change(session);
      if (!changes) return [];
      return (['shelf', 'workspace', 'groups'] as const)
        .filter((field) => field in changes)
        .reduce((updated, field) => ({ ...updated, ...touchFieldTimestamp(updated, field) }), {
          ...session,
          ...changes
        });
    });
    await db.sessions.bulkPut(changed);
  });

export const setSessionsPinned = (ids: number[], pinned: boolean) =>
  updateSessions(ids, ({ shelf }) => shelf !== 'archived' && { shelf: pinned ? 'pinned' : 'active' });

/** Skips archived sessions, which are always read. */
export const markSessionsUnread = (ids: number[], unread: boolean) =>
  updateSessions(ids, ({ shelf }) => shelf !== 'archived' && { unread: unread ? 1 : 0 });

/** Archives and stops the sessions. Returns their previous state for `undoArchive`. */
export const archiveSessions = (ids: number[]): Promise<PreArchiveState[]> =>
  runWriteTransaction(async () => {
    const sessions = (await readExistingSessions(ids)).filter(({ shelf }) => shelf !== 'archived');
    await db.sessions.bulkPut(
      sessions.map((session) => ({
        ...session,
        shelf: 'archived',
        unread: 0,
        ...touchFieldTimestamp(session, 'shelf')
      }))
    );
    for (const { id } of sessions.filter(isActive)) await stopSession(id);
    return sessions.map(({ id, shelf, unread }) => ({ id, shelf, unread }));
  });

export function undoArchive(previousStates: PreArchiveState[]): Promise<void> {
  const before = new Map(previousStates.map((state) => [state.id, state]));
  return updateSessions([...before.keys()], ({ id, shelf }) => shelf === 'archived' && before.get(id)!);
}

export const unarchiveSessions = (ids: number[]) =>
  updateSessions(ids, ({ shelf }) => shelf === 'archived' && { shelf: 'active' });

export interface GroupAssignment {
  addedId?: string;
  /** The group to leave, or `true` to leave every group except `addedId`. */
  removedId?: string | true;
  /** Also pins or unpins the sessions that are not archived. */
  isPinned?: boolean;
}

/** The previous values of the fields that `assignGroups` changed. */
export type PreAssignmentState = Pick<Session, 'id'> & Partial<Pick<Session, 'groups' | 'shelf'>>;

/** Returns the previous state of the sessions that changed, for `undoAssignGroups`. */
export async function assignGroups(ids: number[], { addedId, removedId, isPinned }: GroupAssignment) {
  const previousStates: PreAssignmentState[] = [];
  await updateSessions(ids, (session) => {
    const { id, groups: previousGroups = [] } = session;
    const keptGroups = previousGroups.filter(
      (other) => other === addedId || (removedId !== true && other !== removedId)
    );
    const groups = addedId && !keptGroups.includes(addedId) ? [...keptGroups, addedId] : keptGroups;
    const shelf =
      isPinned === undefined || session.shelf === 'archived' ? session.shelf : isPinned ? 'pinned' : 'active';
    const isRegrouped = groups.join() !== previousGroups.join();
    const isReshelved = shelf !== session.shelf;
    if (!isRegrouped && !isReshelved) return false;
    previousStates.push({
      id,
      ...(isRegrouped && { groups: session.groups }),
      ...(isReshelved && { shelf: session.shelf })
    });
    return { ...(isRegrouped && { groups }), ...(isReshelved && { shelf }) };
  });
  return previousStates;
}

export function undoAssignGroups(previousStates: PreAssignmentState[]): Promise<void> {
  const before = new Map(previousStates.map((state) => [state.id, state]));
  return updateSessions([...before.keys()], ({ id }) => before.get(id)!);
}

/** Returns the active sessions among `ids` that a move to `workspace` would take away from their directory. */
export async function listSessionsStoppedByMove(ids: number[], workspace: string): Promise<Session[]> {
  const linkedIds = await listLinkedWorkspaceIds();
  return (await readExistingSessions(ids)).filter(
    (session) =>
      session.workspace !== workspace &&
      linkedIds.has(session.workspace) &&
      isActive(session) &&
      session.target !== 'cloud'
  );
}

/**
 * Existing file changes stay bound to the workspace that they were made in, and approvals for its directory are
 * cleared. Does nothing if `workspace` no longer exists, as when another window deleted it.
 */
export const moveSessionsToWorkspace = (ids: number[], workspace: string) =>
  runWriteTransaction(async () => {
    if (workspace !== NO_WORKSPACE && !(await db.workspaces.get(workspace))) return;
    for (const { id } of await listSessionsStoppedByMove(ids, workspace)) await stopSession(id);
    await bindChangesToWorkspace(
      (await readExistingSessions(ids)).filter((session) => session.workspace !== workspace),
      workspace
    );
    const linkedIds = await listLinkedWorkspaceIds();
    await updateSessions(
      ids,
      (session) =>
        session.workspace !== workspace && {
          workspace,
          ...(linkedIds.has(session.workspace) && { approvals: undefined })
        }
    );
  });

/** The workspace's sessions are kept and moved to `NO_WORKSPACE`. */
export const deleteWorkspace = (id: string) =>
  runWriteTransaction(async () => {
    const members = db.sessions.where(getListIndexName(LIST_INDEXES.workspace)).between([id], [id, []]);
    await moveSessionsToWorkspace(await members.primaryKeys(), NO_WORKSPACE);
    await db.workspaces.delete(id);
    await db.settings.delete(getInstructionsKey(id));
    await db.unsaved.where('[workspace+path]').between([id], [id, []]).delete();
  });

/** Returns the distinct `shelf`, `unread`, `workspace` and `groups` values of the selected sessions, for the menu. */
export async function summarizeSelection(ids: number[]) {
  const sessions = await readExistingSessions(ids);
  return {
    shelves: [...new Set(sessions.map(({ shelf }) => shelf))],
    unread: [...new Set(sessions.map(({ unread }) => unread))],
    workspaces: [...new Set(sessions.map(({ workspace }) => workspace))],
    groupIds: [...new Set(sessions.flatMap(({ groups }) => groups ?? []))]
  };
}

export const readSessionTitles = async (ids: number[]) =>
  (await readExistingSessions(ids)).map(({ uuid, title }) => ({ uuid, title }));
