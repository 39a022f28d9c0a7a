// Converts between the filter's time range and the local dates that the user sees, both ends included.
import { getDayStart } from '$lib/core/calendar';
import type { SessionListFilter } from '$lib/core/list';
import { formatDate } from '../i18n/format';
import { sessionsText } from './text';

type TimeRange = NonNullable<SessionListFilter['time']>;

/** The bound of an open end. The filter is saved as JSON, which has no `Infinity`. */
const UNBOUNDED = Number.MAX_SAFE_INTEGER;

/** Returns the local date of `time` as `YYYY-MM-DD`. */
export function toIsoDate(time: number): string {
  const date = new Date(time);
  return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate())).toISOString().slice(0, 10);
}

const parseIsoDate = (isoDate: string) => new Date(`${isoDate}T00:00`).getTime();

/** `first` and `last` are `YYYY-MM-DD`, or empty for an open end. */
export const toTimeRange = (first: string, last: string): TimeRange | undefined =>
  first || last
    ? {
        from: first ? parseIsoDate(first) : -UNBOUNDED,
        to: last ? getDayStart(parseIsoDate(last), 1) : UNBOUNDED
      }
    : undefined;

/** Formats the first and the last day of `range` with `format`. An open end gives an empty string. */
export const formatRangeEnds = (
  { from, to }: TimeRange,
  format: (time: number) => string
): [string, string] => [from > -UNBOUNDED ? format(from) : '', to < UNBOUNDED ? format(to - 1) : ''];

export function formatDateRange(range: TimeRange): string {
  const [first, last] = formatRangeEnds(range, (time) => formatDate(time, { dateStyle: 'medium' }));
  if (!first) return sessionsText.until(last);
  if (!last) return sessionsText.since(first);
  return first === last ? first : `${first} – ${last}`;
}
