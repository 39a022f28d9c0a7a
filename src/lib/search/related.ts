// Finds the sessions that are about the same thing as a draft prompt. The user did not ask for them, so a missing
// suggestion costs less than a wrong one.
import { sum } from 'es-toolkit';
import { readSessions } from '$lib/db/sessions/outbox';
import { matchSubstitutes, matchWord, type MatchedTerm } from './matching';
import { collectRowTerms, visitPassages, type RowTerms } from './passages';
import { WORK_POSITION_OFFSET } from './postings';
import { MAX_QUERY_LENGTH, parseWords } from './query';
import { scoreSessions, selectTopSessions } from './ranking';
import type { RelatedSession, RelatedSessionsOptions } from './results';
import type { SearchIndex } from './searchIndex';
import { readIndexedSessions } from './sessionMasks';
import { isRequestWord, isStopWord } from './stopWords';
import { splitUnspacedWords } from './terms';
import { TITLE_ROW_INDEX } from './textTables';

const MAX_RELATED_SESSIONS = 3;
const MAX_WORD_COUNT = 24;
const CANDIDATE_COUNT = 30;
/** About a prompt and the start of its response, in tokens. */
const PASSAGE_LENGTH = 60;
/** A short history is treated as having this many more tokens, so that its words do not all seem common. */
const PRIOR_TOKEN_COUNT = 20_000;
/** The share of the draft's information that one passage and the title must have. */
const MIN_COVERAGE = 0.65;
/** A passage with this much of the draft's information, in nats, is related however long the draft is. */
const SUFFICIENT_INFORMATION = 30;
const MIN_INFORMATION = 10.5;
/** A draft of two words needs both, and one word is never enough. */
const MIN_MATCHED_WORDS = 3;

function matchTopicWords(index: SearchIndex, text: string): MatchedTerm[] {
  const words = parseWords(text.slice(0, MAX_QUERY_LENGTH).split(/\s+/).flatMap(splitUnspacedWords));
  const terms = new Map(
    words
      .filter(({ text }) => !isStopWord(text) && !isRequestWord(text))
      .map(({ term: { tokens } }) => [tokens.join(' '), { tokens, prefix: false }])
  );
  return [...terms.values()].slice(0, MAX_WORD_COUNT).flatMap((term) => {
    const word = matchWord(index, term);
    // Text without spaces may be split wrongly, so a word that no session has is replaced with its parts.
    const parts =
      term.tokens.length > 1 && !word.postings.sessions.length ? matchSubstitutes(index, word) : [];
    return parts.length ? parts : word;
  });
}

/** Returns the self-information of each term in a passage, and the sum that a related session must reach. */
function weighTerms(terms: MatchedTerm[], tokenCount: number): { weights: number[]; threshold: number } {
  const passageCount = (tokenCount + PRIOR_TOKEN_COUNT) / PASSAGE_LENGTH;
  // A short history lacks most words, so a word's absence says half as much as in a long one.
  const absenceWeight = (1 + tokenCount / (tokenCount + PRIOR_TOKEN_COUNT)) / 2;
  const weights = terms.map(
    ({ postings: { discountedCount: count }, weight }) =>
      weight * (count ? 1 : absenceWeight) * Math.log(1 + passageCount / Math.max(1, count))
  );
  // With less than the logarithm of `passageCount`, some passage is expected to match by chance.
  const minimum = Math.max(MIN_INFORMATION, Math.log(passageCount));
  return {
    weights,
    threshold: Math.max(minimum, Math.min(SUFFICIENT_INFORMATION, MIN_COVERAGE * sum(weights)))
  };
}

/** Returns the information of the terms in the best passage of speech and the title, or 0 if they are too few. */
function measureSharedInformation(rows: Map<number, RowTerms>, weights: number[]): number {
  const titleTerms = rows.get(TITLE_ROW_INDEX) ?? [];
  const minWordCount = weights.length === 2 ? 2 : MIN_MATCHED_WORDS;
  let information = 0;
  for (const rowTerms of rows.values())
    visitPassages(rowTerms, PASSAGE_LENGTH, (counts, position) => {
      const matchedWeights = weights.filter((_, term) => counts[term] || titleTerms[term]);
      if (position < WORK_POSITION_OFFSET && matchedWeights.length >= minWordCount)
        information = Math.max(information, sum(matchedWeights));
    });
  return information;
}

/** Returns up to three sessions, the most related first. */
export async function findRelatedSessions(
  index: SearchIndex,
  text: string,
  { excludedUuids = [] }: RelatedSessionsOptions = {}
): Promise<RelatedSession[]> {
  await index.prepareForQuery();
  const terms = matchTopicWords(index, text);
  const { ids, totalLength } = readIndexedSessions(index);
  const { weights, threshold } = weighTerms(terms, totalLength);
  const scores = scoreSessions(index, terms);
  const candidateIds = selectTopSessions(
    ids.filter((id) => scores[id]),
    scores,
    CANDIDATE_COUNT + excludedUuids.length
  );
  const relatedIds = candidateIds
    .map((id) => ({ id, information: measureSharedInformation(collectRowTerms(terms, id), weights) }))
    .filter(({ information }) => information >= threshold)
    .sort((a, b) => b.information - a.information)
    .slice(0, MAX_RELATED_SESSIONS + excludedUuids.length)
    .map(({ id }) => id);
  return (await readSessions(relatedIds))
    .filter((session) => !!session)
    .filter(({ uuid }) => !excludedUuids.includes(uuid))
    .slice(0, MAX_RELATED_SESSIONS)
    .map(({ parents: _, edits: __, ...session }) => ({ session }));
}
