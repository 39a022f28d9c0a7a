import { buildSessionResults } from './hits';
import { matchSessions } from './matching';
import { joinSpacedOperators, MAX_QUERY_LENGTH, parseSearchQuery } from './query';
import { findMentionedPeriods } from './queryDates';
import { rankSessions, scoreSessions } from './ranking';
import type { SearchResults, SearchOptions } from './results';
import type { SearchIndex } from './searchIndex';
import { selectConditionMask, selectFilterMasks, selectWorkspaceMask } from './sessionMasks';

/** `ids` has the first `count` matches in the requested order. */
async function findOrderedMatches(index: SearchIndex, text: string, options: SearchOptions, count: number) {
  const { workspace, filter = {}, order = 'relevance', excludesPartial } = options;
  await index.prepareForQuery();
  const now = Date.now();
  const query = await joinSpacedOperators(text, async (condition) =>
    (await selectConditionMask(index, condition)).includes(1)
  );
  const { terms, fullIds, partialIds } = await matchSessions(
    index,
    parseSearchQuery(query, now),
    await selectFilterMasks(index, filter)
  );
  const tiers = [fullIds, excludesPartial ? [] : partialIds];
  const workspaceMask = workspace === undefined ? undefined : selectWorkspaceMask(index, workspace);
  const [full = [], partial = []] = workspaceMask
    ? tiers.map((ids) => ids.filter((id) => workspaceMask[id]))
    : tiers;

  const scores =
    order === 'relevance' && terms.length
      ? scoreSessions(index, terms, findMentionedPeriods(text.slice(0, MAX_QUERY_LENGTH), now))
      : undefined;
  const takeFirst = (ids: number[], count: number) =>
    scores ? rankSessions(index, terms, scores, ids, count) : ids.slice(0, count);
  const firstFullIds = takeFirst(full, count);
  const total = full.length + partial.length;
  return {
    terms,
    ids: firstFullIds.concat(takeFirst(partial, count - firstFullIds.length)),
    counts: { total, partialTotal: partial.length, elsewhere: tiers[0]!.length + tiers[1]!.length - total }
  };
}

/** Returns the ID of every session that `searchSessions` lists, in the same order. */
export const listMatchingSessionIds = async (
  index: SearchIndex,
  text: string,
  options: SearchOptions = {}
): Promise<number[]> => (await findOrderedMatches(index, text, options, Infinity)).ids;

export async function searchSessions(
  index: SearchIndex,
  text: string,
  options: SearchOptions = {}
): Promise<SearchResults> {
  const { offset = 0, limit = 20 } = options;
  const { terms, ids, counts } = await findOrderedMatches(index, text, options, offset + limit);
  const page = { ids: ids.slice(offset), firstPartialIndex: counts.total - counts.partialTotal - offset };
  const sessions = await buildSessionResults(index, terms, page, options);
  return { sessions, ...counts, behind: index.pendingSessionCount };
}
