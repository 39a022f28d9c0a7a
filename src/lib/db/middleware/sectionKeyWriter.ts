// Middleware that derives `sectionKeys`, the multi-entry index behind the sections of the session list. A compound
// index cannot serve them, because a session can be in several groups.
import type { DBCore, DBCoreAddRequest, DBCorePutRequest, Middleware } from 'dexie';
import type { SessionGroup } from '$lib/model/group';
import type { ListState, Session } from '$lib/model/session';
import { extendWriteScope } from './transactionScope';

/** A key is one of these prefixes, followed by `activeAt`. */
export const getGroupKeyPrefix = (groupId: string, listState: ListState) => ['group', groupId, listState];
export const getUngroupedKeyPrefix = (workspace?: string) =>
  workspace === undefined ? ['all'] : ['workspace', workspace];

/** The keys of a deleted group stay, so that its members can be found when it is restored. */
function getSectionKeys({ groups = [], shelf, workspace, activeAt }: Session, liveGroupIds: Set<string>) {
  const prefixes = groups.map((id) => getGroupKeyPrefix(id, shelf));
  if (shelf === 'active' && !groups.some((id) => liveGroupIds.has(id)))
    prefixes.push(getUngroupedKeyPrefix(), getUngroupedKeyPrefix(workspace));
  return prefixes.map((prefix) => [...prefix, activeAt]);
}

/** `Collection.modify` writes rows that no read hook has repaired. */
const removeInvalidGroups = (session: Session): Session =>
  !session.groups || (Array.isArray(session.groups) && session.groups.every((id) => typeof id === 'string'))
    ? session
    : { ...session, groups: undefined };

function addSectionKeys(
  request: DBCoreAddRequest | DBCorePutRequest,
  sessions: Session[],
  groups: (SessionGroup | undefined)[]
) {
  const liveGroupIds = new Set(
    groups.flatMap((group) => (group && group.isDeleted !== true ? group.id : []))
  );
  const values = sessions.map((session) => ({
    ...session,
    sectionKeys: getSectionKeys(session, liveGroupIds)
  }));
  return { ...request, values };
}

export const sectionKeyMiddleware: Middleware<DBCore> = {
  stack: 'dbcore',
  name: 'sectionKeys',
  create: (core) => ({
    transaction: extendWriteScope(core, ['sessions'], 'groups'),
    table(name) {
      const table = core.table(name);
      if (name !== 'sessions') return table;
      return {
        ...table,
        mutate(request) {
          if (request.type !== 'add' && request.type !== 'put') return table.mutate(request);
          const sessions = request.values.map(removeInvalidGroups);
          const keys = [...new Set(sessions.flatMap(({ groups }) => groups || []))];
          if (!keys.length) return table.mutate(addSectionKeys(request, sessions, []));
          return core
            .table('groups')
            .getMany({ trans: request.trans, keys })
            .then((groups) => table.mutate(addSectionKeys(request, sessions, groups)));
        }
      };
    }
  })
};
