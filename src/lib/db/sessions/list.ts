import {
  createDatedRows,
  type SessionListFilter,
  type SessionListPage,
  type SessionListQuery
} from '$lib/core/list';
import { getFutureTimestampThreshold } from '$lib/core/timeGroups';
import type { SessionGroup } from '$lib/model/group';
import type { Session, ListState } from '$lib/model/session';
import { hasStoredSessions } from './activity';
import { listKeyCombinations, getFilterRanges } from './listRanges';
import { listGroups, queryUngroupedSessions, readGroupRows, type SessionRange } from './listSections';
import { db, LIST_INDEXES } from '../schema/database';

const getListStates = ({ archived, counted }: SessionListFilter): ListState[] =>
  archived ? ['archived'] : counted ? ['pinned', 'active', 'archived'] : ['pinned', 'active'];

/** Orders sessions newest first, except that those dated `futureStart` or later come last. */
const createRecencyComparator = (futureStart: number) => (a: Session, b: Session) =>
  +(a.activeAt >= futureStart) - +(b.activeAt >= futureStart) || b.activeAt - a.activeAt || b.id - a.id;

/** Reads the first `limit` sessions of the union of `ranges`, each of which is in order of last activity. */
async function readNewestSessions(ranges: SessionRange[], limit: number, futureStart: number) {
  const runs = await Promise.all(ranges.map((range) => range.reverse().limit(limit).toArray()));
  return runs.flat().sort(createRecencyComparator(futureStart)).slice(0, limit);
}

/** Reads the first `limit` matches of each list state. */
const readSessionsByListState = (
  filter: SessionListFilter,
  limit: number,
  futureStart: number
): Promise<Session[]> =>
  db.transaction('r', db.sessions, async () => {
    const sessionsByState = getListStates(filter).map(async (listState) =>
      readNewestSessions(await getFilterRanges(filter, listState, futureStart), limit, futureStart)
    );
    return (await Promise.all(sessionsByState)).flat();
  });

/** The ids of the matches in each range, oldest first. Call it inside a transaction. */
async function readIds(filter: SessionListFilter, splitTime?: number): Promise<number[][]> {
  const ranges = await Promise.all(
    getListStates(filter).map((listState) => getFilterRanges(filter, listState, splitTime))
  );
  const runs = await Promise.all(ranges.flat().map((range) => range.primaryKeys()));
  const counted = filter.counted && new Set(filter.counted.ids);
  return counted ? runs.map((ids) => ids.filter((id) => counted.has(id))) : runs;
}

const readCountedSessions = (
  filter: SessionListFilter,
  limit: number,
  futureStart: number
): Promise<Session[]> =>
  db.transaction('r', db.sessions, async () => {
    const sessions = await db.sessions.bulkGet(
      (await readIds(filter, futureStart)).flatMap((ids) => ids.slice(-limit))
    );
    const compareRecency = createRecencyComparator(futureStart);
    const getPinnedRank = ({ shelf: listState }: Session) => +(listState === 'pinned');
    return sessions
      .filter((session) => !!session)
      .sort((a, b) => getPinnedRank(b) - getPinnedRank(a) || compareRecency(a, b));
  });

async function readDatedPage(query: SessionListQuery, futureStart: number) {
  const { filter, limit } = query;
  const readSessions = filter.counted ? readCountedSessions : readSessionsByListState;
  const sessions = await readSessions(filter, limit + 1, futureStart);
  return { rows: createDatedRows(sessions.slice(0, limit), query), hasMore: sessions.length > limit };
}

const getUngroupedRanges = ({ workspace }: SessionListFilter, futureStart: number) => [
  queryUngroupedSessions(workspace, -Infinity, futureStart),
  queryUngroupedSessions(workspace, futureStart)
];

/** Lists the pinned sessions, then the groups, then the other sessions by date. */
async function readGroupedPage(query: SessionListQuery, groups: SessionGroup[], futureStart: number) {
  const { filter, limit, uncappedIds = [] } = query;
  const pinnedRanges = await getFilterRanges({ workspace: filter.workspace }, 'pinned', futureStart);
  const pinned = await readNewestSessions(pinnedRanges, limit + 1, futureStart);
  const groupRows = await readGroupRows(groups, uncappedIds, limit + 1 - pinned.length);
  const remainingCount = limit + 1 - pinned.length - groupRows.length;
  const ungrouped = remainingCount
    ? await readNewestSessions(getUngroupedRanges(filter, futureStart), remainingCount, futureStart)
    : [];
  const hasMore = ungrouped.length === remainingCount;
  if (hasMore) [pinned, groupRows, ungrouped].findLast(({ length }) => length)!.pop();
  return {
    rows: [...createDatedRows(pinned, query), ...groupRows, ...createDatedRows(ungrouped, query)],
    hasMore
  };
}

/** Reads the rows of the last `count` sessions. Returns undefined if the list's last section has fewer. */
async function readTailRows(query: SessionListQuery, count: number, isGrouped: boolean, futureStart: number) {
  const { filter } = query;
  if (filter.counted) return undefined;
  const ranges = isGrouped
    ? getUngroupedRanges(filter, futureStart)
    : await getFilterRanges(filter, getListStates(filter).at(-1)!, futureStart);
  const runs = await Promise.all(ranges.map((range) => range.limit(count).toArray()));
  const sessions = runs.flat().sort(createRecencyComparator(futureStart)).slice(-count);
  return sessions.length === count ? createDatedRows(sessions, query) : undefined;
}

/** Reads the whole list if its tail reaches the first rows or another section. */
async function readPage(
  query: SessionListQuery,
  futureStart: number
): Promise<Omit<SessionListPage, 'hasHistory'>> {
  const groups = query.uncappedIds ? await listGroups() : [];
  const head = await (groups.length
    ? readGroupedPage(query, groups, futureStart)
    : readDatedPage(query, futureStart));
  if (!head.hasMore || !query.tailLimit) return head;
  const tailRows = await readTailRows(query, query.tailLimit, groups.length > 0, futureStart);
  const headKeys = new Set(head.rows.map(({ key }) => key));
  if (!tailRows || tailRows.some((row) => 'session' in row && headKeys.has(row.key)))
    return readPage({ ...query, limit: Infinity }, futureStart);
  const rows = [...head.rows, ...tailRows.filter(({ key }) => !headKeys.has(key))];
  return { rows, hasMore: true, tailIndex: head.rows.length };
}

export async function readSessionList(query: SessionListQuery): Promise<SessionListPage> {
  const futureStart = getFutureTimestampThreshold(query.today);
  const page = await db.transaction('r', db.sessions, db.groups, async () => readPage(query, futureStart));
  return { ...page, hasHistory: page.rows.some((row) => 'session' in row) || (await hasStoredSessions()) };
}

/** Reads the most recently active sessions in any workspace, pinned or not. */
export async function readRecentSessions(limit: number): Promise<Session[]> {
  const futureStart = getFutureTimestampThreshold(Date.now());
  const sessions = await readSessionsByListState({}, limit, futureStart);
  return sessions.sort(createRecencyComparator(futureStart)).slice(0, limit);
}

/** The id of every match, in no order. */
export const readMatchingSessionIds = (filter: SessionListFilter): Promise<number[]> =>
  db.transaction('r', db.sessions, async () => (await readIds(filter)).flat());

/** The id of every session that is listed under a date while groups are shown. */
export const readUngroupedSessionIds = (workspace?: string): Promise<number[]> =>
  queryUngroupedSessions(workspace).primaryKeys();

export const readSessionModelIds = async (): Promise<string[]> =>
  (await listKeyCombinations(LIST_INDEXES.model, [], 1)).map(([modelId]) => String(modelId));

export async function readSessionSources(): Promise<string[]> {
  const fields = LIST_INDEXES.filtered;
  const all = await listKeyCombinations(fields, []);
  return [...new Set(all.map((values) => String(values[fields.indexOf('source')])))].sort();
}

export async function readSessionCounts(): Promise<Record<'unread' | 'running' | 'needsInput', number>> {
  const [unread, running, needsInput] = await Promise.all([
    db.sessions.where({ unread: 1 }).count(),
    db.sessions.where({ status: 'running' }).count(),
    db.sessions.where({ status: 'needsInput' }).count()
  ]);
  return { unread, running, needsInput };
}
