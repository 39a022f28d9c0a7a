// Ranks in two stages. Every match gets a BM25 score, and the best of those also get the score of their best passage.
import type { TimePeriod } from '$lib/core/insights/period';
import { getInverseFrequency, saturateCount } from './bm25';
import { isTermCounted, type MatchedTerm } from './matching';
import { collectRowTerms, getPassageWeights, scoreProximity } from './passages';
import { TITLE_FLAG } from './postings';
import type { SearchIndex } from './searchIndex';
import { readIndexedSessions, selectPeriodMask } from './sessionMasks';

/** BM25's customary b. */
const LENGTH_NORMALIZATION = 0.75;
/** The weight of the BM25 score, where the best passage has 1. */
const SESSION_WEIGHT = 0.9;
/** Any number of occurrences in tool calls, thinking and attachments counts as less than this many in speech. */
const MAX_WORK_COUNT = 0.15;
/** It does not depend on the page, so that paging never changes the order. */
const RERANKED_SESSION_COUNT = 50;
/** People misremember a date, and talk about an event in the days around it. */
const DATE_MARGIN_MS = 7 * 86_400_000;

/** Returns the first-stage scores by session ID. A session that was last active in one of `periods` scores higher. */
export function scoreSessions(
  index: SearchIndex,
  terms: MatchedTerm[],
  periods: TimePeriod[] = []
): Float32Array {
  const { ids, lengths, totalLength } = readIndexedSessions(index);
  const lengthFactor = (LENGTH_NORMALIZATION * ids.length) / (totalLength || 1);
  const [scores, titleWeights] = [new Float32Array(lengths.length), new Float32Array(lengths.length)];
  const passageWeights = getPassageWeights(index, terms);
  let queryWeight = 0;
  for (const [termIndex, term] of terms.entries()) {
    const { postings, weight } = term;
    const { sessions, speechCounts, workCounts, mask } = postings;
    const termWeight = SESSION_WEIGHT * weight * getInverseFrequency(sessions.length, ids.length);
    const passageWeight = passageWeights[termIndex]!;
    queryWeight += passageWeight;
    for (let sessionIndex = 0; sessionIndex < sessions.length; sessionIndex++) {
      const id = sessions[sessionIndex]!;
      if (!isTermCounted(term, id)) continue;
      const speechCount = speechCounts[id]! / (1 - LENGTH_NORMALIZATION + lengthFactor * lengths[id]!);
      const workCount = (MAX_WORK_COUNT * workCounts[id]!) / (workCounts[id]! + 1);
      scores[id]! += termWeight * saturateCount(speechCount + workCount);
      if (mask[id]! & TITLE_FLAG) titleWeights[id]! += passageWeight;
    }
  }
  // Squared, so that a title with every term counts as much as a second passage, and one with a few counts little.
  for (const id of ids) if (titleWeights[id]) scores[id]! += titleWeights[id] ** 2 / queryWeight;

  for (const margin of periods.length ? [0, DATE_MARGIN_MS] : []) {
    const mask = selectPeriodMask(
      index,
      periods.map(({ from, to }) => ({ from: from - margin, to: to + margin }))
    );
    const matchingIds = ids.filter((id) => mask[id]);
    for (const id of matchingIds) scores[id]! += getInverseFrequency(matchingIds.length, ids.length);
  }
  return scores;
}

/** Returns the `count` highest-scoring of `ids`, in descending order. Equal scores keep their order in `ids`. */
export function selectTopSessions(ids: number[], scores: Float32Array, count: number): number[] {
  let selected: number[] = [];
  let threshold = -Infinity;
  const truncate = () => selected.sort((a, b) => scores[b]! - scores[a]!).slice(0, count);
  for (const id of ids) {
    if (scores[id]! <= threshold || selected.push(id) < 2 * count) continue;
    selected = truncate();
    threshold = scores[selected.at(-1)!]!;
  }
  return truncate();
}

/** Returns the first `count` of `ids` by relevance. `scores` are from `scoreSessions`. */
export function rankSessions(
  index: SearchIndex,
  terms: MatchedTerm[],
  scores: Float32Array,
  ids: number[],
  count: number
): number[] {
  if (count <= 0) return [];
  const ranked = selectTopSessions(ids, scores, Math.max(count, RERANKED_SESSION_COUNT));
  const weights = getPassageWeights(index, terms);
  const reranked = ranked
    .splice(0, RERANKED_SESSION_COUNT)
    .map((id) => ({ id, score: scores[id]! + scoreProximity(collectRowTerms(terms, id), terms, weights) }))
    .sort((a, b) => b.score - a.score);
  return reranked
    .map(({ id }) => id)
    .concat(ranked)
    .slice(0, count);
}
