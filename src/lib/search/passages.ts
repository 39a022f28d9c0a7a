// Scores the best passage of a session: the run of tokens in which the most informative terms occur together.
import { saturateCount } from './bm25';
import { isTermCounted, type MatchedTerm } from './matching';
import { WORK_POSITION_OFFSET, type RowOccurrences } from './postings';
import type { SearchIndex } from './searchIndex';
import { readIndexedSessions } from './sessionMasks';

/** About two sentences, in tokens. */
const PASSAGE_LENGTH = 35;
/** A long passage is about a message and its neighbors. The weights add up to 1. */
const SCORED_PASSAGES = [
  { length: PASSAGE_LENGTH, weight: 0.75 },
  { length: 4 * PASSAGE_LENGTH, weight: 0.25 }
];
/** The weight of a passage in tool calls, thinking or attachments, where one in speech has 1. */
const WORK_PASSAGE_WEIGHT = 0.3;
/** The bonus for consecutive query terms that occur in order, for each of `MAX_PAIR_GAPS` that they are within. */
const PAIR_WEIGHT = 0.4;
/** Numbers of tokens between two terms. */
const MAX_PAIR_GAPS = [0, 2];
/** An occurrence is encoded as `position * MAX_TERM_COUNT + termIndex`, so that a numeric sort orders by position. */
const MAX_TERM_COUNT = 4096;
const TERM_MASK = MAX_TERM_COUNT - 1;

/** Returns each term's inverse passage frequency. It separates common from rare words even in a few sessions. */
export function getPassageWeights(index: SearchIndex, terms: MatchedTerm[]): number[] {
  const passageCount = 1 + readIndexedSessions(index).totalLength / PASSAGE_LENGTH;
  return terms.map(
    ({ postings, weight }) => weight * Math.log(1 + passageCount / Math.max(1, postings.discountedCount))
  );
}

/** The occurrences of each term in one row, by term index. */
export type RowTerms = (RowOccurrences | undefined)[];

/** Returns the occurrences of `terms` in `session`, by row. */
export function collectRowTerms(terms: MatchedTerm[], session: number): Map<number, RowTerms> {
  const rows = new Map<number, RowTerms>();
  for (const [termIndex, term] of terms.entries())
    for (const occurrences of isTermCounted(term, session) ? term.postings.listRows(session) : []) {
      if (!rows.has(occurrences.row)) rows.set(occurrences.row, []);
      rows.get(occurrences.row)![termIndex] = occurrences;
    }
  return rows;
}

/** Calls `visit` with the count of each term in the `length` tokens from each occurrence, and with its position. */
export function visitPassages(
  rowTerms: RowTerms,
  length: number,
  visit: (counts: Int32Array, position: number) => void
): void {
  const codes: number[] = [];
  rowTerms.forEach((occurrences, termIndex) => {
    for (const position of occurrences!.positions) codes.push(position * MAX_TERM_COUNT + termIndex);
  });
  const sortedCodes = new Float64Array(codes).sort();
  const counts = new Int32Array(rowTerms.length);
  let end = 0;
  for (const code of sortedCodes) {
    const position = Math.floor(code / MAX_TERM_COUNT);
    const endCode = (position + length) * MAX_TERM_COUNT;
    while (end < sortedCodes.length && sortedCodes[end]! < endCode)
      counts[sortedCodes[end++]! & TERM_MASK]!++;
    visit(counts, position);
    counts[code & TERM_MASK]!--;
  }
}

/** `scoreCount` converts a term's nonzero count in a passage to a multiple of its weight. */
export function scoreBestPassage(
  rowTerms: RowTerms,
  weights: number[],
  { length = PASSAGE_LENGTH, scoreCount = saturateCount }
): number {
  let bestScore = 0;
  visitPassages(rowTerms, length, (counts, position) => {
    let score = 0;
    for (let term = 0; term < counts.length; term++)
      if (counts[term]) score += weights[term]! * scoreCount(counts[term]!);
    if (position >= WORK_POSITION_OFFSET) score *= WORK_PASSAGE_WEIGHT;
    bestScore = Math.max(bestScore, score);
  });
  return bestScore;
}

/** Returns the fewest tokens from an occurrence of `first` to a later one of `second`, or Infinity if there is none. */
function findMinDistance(first?: RowOccurrences, second?: RowOccurrences): number {
  let distance = Infinity;
  if (first && second)
    for (const start of first.positions)
      for (const position of second.positions)
        if (position > start) distance = Math.min(distance, position - start);
  return distance;
}

/** Returns the score of the best passages in `rows`, plus a bonus for each pair of terms in the query's order. */
export function scoreProximity(rows: Map<number, RowTerms>, terms: MatchedTerm[], weights: number[]): number {
  let score = 0;
  for (const { length, weight } of SCORED_PASSAGES) {
    let bestScore = 0;
    for (const rowTerms of rows.values())
      bestScore = Math.max(bestScore, scoreBestPassage(rowTerms, weights, { length }));
    score += weight * bestScore;
  }

  const wordIndexes = [...terms.keys()].filter((termIndex) => !terms[termIndex]!.substitutesFor);
  for (const [index, second] of wordIndexes.slice(1).entries()) {
    const first = wordIndexes[index]!;
    let distance = Infinity;
    for (const rowTerms of rows.values())
      distance = Math.min(distance, findMinDistance(rowTerms[first], rowTerms[second]));
    const gap = distance - terms[first]!.term.tokens.length;
    for (const maxGap of MAX_PAIR_GAPS)
      if (gap <= maxGap) score += PAIR_WEIGHT * Math.min(weights[first]!, weights[second]!);
  }
  return score;
}
