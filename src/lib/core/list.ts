import * as v from 'valibot';
import type { SessionGroup } from '$lib/model/group';
import { SESSION_STATUSES, SESSION_TARGETS, type Session } from '$lib/model/session';
import { createTimeGrouper, type TimeGroup } from './timeGroups';

/** A session must match every field that is set. An array field matches any of its values. */
export const SessionListFilterSchema = v.partial(
  v.object({
    status: v.array(v.picklist(SESSION_STATUSES)),
    target: v.array(v.picklist(SESSION_TARGETS)),
    source: v.array(v.string()),
    unread: v.boolean(),
    /** Lists archived sessions instead of active and pinned ones. */
    archived: v.boolean(),
    /** Last activity, from `from` up to but not including `to`. */
    time: v.object({ from: v.number(), to: v.number() }),
    modelId: v.string(),
    workspace: v.string(),
    /** IDs of the sessions counted in one chart bar, including archived ones. */
    counted: v.object({ label: v.string(), ids: v.array(v.number()) })
  })
);

export type SessionListFilter = v.InferOutput<typeof SessionListFilterSchema>;

/** Stands for the list of groups in `SessionListQuery.uncappedIds`. */
export const GROUP_LIST_ID = '';

export interface SessionListQuery {
  filter: SessionListFilter;
  /** The maximum number of session and group rows. */
  limit: number;
  /** The number of sessions from the end of the list to include as well. */
  tailLimit?: number;
  /** Any timestamp within the current day. */
  today: number;
  firstWeekday: number;
  /**
   * If set, groups are listed between the pinned sessions and the dates, and only `filter.workspace` applies. It has
   * the ids of the groups that list all of their sessions, and `GROUP_LIST_ID` to list all groups.
   */
  uncappedIds?: string[];
}

export type SessionSummary = Omit<Session, 'parents' | 'edits'>;

/** `key` is unique in a page. `groupId` is set on every row of a group's section. */
export type SessionListRow = { key: string; groupId?: string } & (
  | { session: SessionSummary }
  | { heading: TimeGroup | 'pinned' }
  | { group: SessionGroup; isExpanded: boolean }
  /** The button that switches a group, or the list of groups, between its first rows and all of them. */
  | { isCapped: boolean; hiddenCount?: number }
  | { isPlaceholder: true }
);

export interface SessionListPage {
  rows: SessionListRow[];
  hasMore: boolean;
  /** Index of the first row from the end of the list. The rows that were not read belong directly before it. */
  tailIndex?: number;
  /** Whether any session is stored, whatever the filter. */
  hasHistory: boolean;
}

export const createSessionRow = (
  { parents: _, edits: __, ...session }: Session,
  groupId?: string
): SessionListRow => ({ key: `session ${session.id} ${groupId ?? ''}`, groupId, session });

/** Inserts a heading before each period. `sessions` must be sorted pinned first, then newest first, with future dates last. */
export function createDatedRows(
  sessions: Session[],
  { today, firstWeekday }: SessionListQuery
): SessionListRow[] {
  const getTimeGroup = createTimeGrouper(today, firstWeekday);
  const rows: SessionListRow[] = [];
  let previous;
  for (const session of sessions) {
    const heading = session.shelf === 'pinned' ? 'pinned' : getTimeGroup(session.activeAt);
    if (heading !== previous) rows.push({ key: `heading ${heading}`, heading: (previous = heading) });
    rows.push(createSessionRow(session));
  }
  return rows;
}
