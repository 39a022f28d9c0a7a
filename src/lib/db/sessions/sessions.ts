import { touchFieldTimestamp, NO_WORKSPACE, type Session } from '$lib/model/session';
import type { RunState } from '$lib/core/step';
import { ROOT_SEQ } from '$lib/model/turn';
import { readSessionOrAttempt } from '../runs/attempts';
import { loadSessionRunState } from '../runs/runState';
import { db, runWriteTransaction } from '../schema/database';

export const findSession = (uuid: string): Promise<Session | undefined> => db.sessions.get({ uuid });

export const readSession = (id: number): Promise<Session | undefined> => readSessionOrAttempt(id);

export const readExistingSessions = async (ids: number[]): Promise<Session[]> =>
  (await db.sessions.bulkGet(ids)).filter((session) => !!session);

export const isSessionDeleted = async (uuid: string): Promise<boolean> =>
  (await db.tombstones.get(uuid)) !== undefined;

/** Reads the state that a chat view displays. A new chat has no session until its first message. */
export const readChatState = (uuid: string): Promise<RunState | 'new' | 'deleted'> =>
  db.transaction('r', [db.sessions, db.bundles, db.segments, db.pending, db.tombstones], async () => {
    const session = await findSession(uuid);
    if (session) return loadSessionRunState(session);
    return (await isSessionDeleted(uuid)) ? 'deleted' : 'new';
  });

export const createSession = (
  fields: Pick<Session, 'uuid' | 'title'> & Partial<Omit<Session, 'id'>>,
  now: number
) =>
  db.sessions.add({
    workspace: NO_WORKSPACE,
    titleSource: 'prompt',
    source: 'skein',
    target: 'local',
    shelf: 'active',
    unread: 0,
    status: 'done',
    createdAt: now,
    activeAt: now,
    parents: [],
    head: ROOT_SEQ,
    ...fields
  });

export const renameSession = (id: number, title: string) =>
  runWriteTransaction(async () => {
    const session = await db.sessions.get(id);
    if (session)
      await db.sessions.update(id, { title, titleSource: 'user', ...touchFieldTimestamp(session, 'title') });
  });

/** The check and the write are one transaction, so a rename made during title generation wins. */
export const saveGeneratedTitle = (id: number, title: string) =>
  runWriteTransaction(async () => {
    const session = await db.sessions.get(id);
    if (session?.titleSource === 'prompt') await db.sessions.update(id, { title, titleSource: 'model' });
  });

export const setSessionsUnread = (ids: number[], unread: boolean) =>
  db.sessions.bulkUpdate(ids.map((key) => ({ key, changes: { unread: unread ? 1 : 0 } })));
