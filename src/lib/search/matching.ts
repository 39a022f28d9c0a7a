// Decides which sessions match a query fully and which partially. All terms must occur in the same session, but not
// necessarily in the same turn.
import { createIndexedWordPredicate, readPostings, type Postings } from './postings';
import type { QueryClause, QueryOperand } from './query';
import type { SearchIndex } from './searchIndex';
import {
  createSessionMask,
  readIndexedSessions,
  selectConditionMask,
  type SessionMask
} from './sessionMasks';
import { isFramingWord, isStopWord } from './stopWords';
import { listTermParts, type SearchTerm } from './terms';
import { findAbbreviation, findCorrections, findWordForms } from './wordForms';

/** The weight of a correction, a part or an abbreviation, where the word itself has 1. */
const SUBSTITUTE_WEIGHT = 0.5;
const FRAMING_WORD_WEIGHT = 0.5;
/** An abbreviation in more sessions than this is ignored, because it would add little to a score and is slow to read. */
const MAX_ABBREVIATION_SESSIONS = 200;

/** A term that contributes to scores and is highlighted. */
export interface MatchedTerm {
  term: SearchTerm;
  postings: Postings;
  weight: number;
  /** Set for a correction, a part or an abbreviation: the postings of the word that it substitutes for. */
  substitutesFor?: Postings;
}

/** Whether `session` has the term. A substitute counts only in a session that lacks the word itself. */
export const isTermCounted = ({ postings, substitutesFor }: MatchedTerm, session: number): boolean =>
  !!postings.mask[session] && !substitutesFor?.mask[session];

export interface SessionMatches {
  terms: MatchedTerm[];
  /** Both lists are in order of recency. */
  fullIds: number[];
  partialIds: number[];
}

function matchWithVariants(
  index: SearchIndex,
  term: SearchTerm,
  findVariants: typeof findWordForms
): MatchedTerm {
  const [word, next] = term.tokens;
  const variants = next
    ? []
    : index.cache.getOrCompute(['variants', findVariants === findWordForms, word], () =>
        findVariants(word!, createIndexedWordPredicate(index))
      );
  const expandedTerm = { ...term, variants };
  return { term: expandedTerm, postings: readPostings(index, expandedTerm), weight: 1 };
}

export const matchWord = (index: SearchIndex, term: SearchTerm): MatchedTerm =>
  matchWithVariants(index, term, findWordForms);

/** Returns the parts of a word of several tokens, or the corrections of a word that no session has. */
export function matchSubstitutes(index: SearchIndex, { term, postings }: MatchedTerm): MatchedTerm[] {
  const substitutes =
    term.tokens.length > 1
      ? listTermParts(term).map((part) => matchWord(index, { ...part, scope: term.scope }))
      : postings.sessions.length
        ? []
        : [matchWithVariants(index, { ...term, prefix: false }, findCorrections)];
  return substitutes.map((substitute) => ({
    ...substitute,
    weight: SUBSTITUTE_WEIGHT,
    substitutesFor: postings
  }));
}

function matchAbbreviation(index: SearchIndex, word: MatchedTerm): MatchedTerm[] {
  const { tokens, scope } = word.term;
  const abbreviation = tokens.length === 1 && findAbbreviation(tokens[0]!, createIndexedWordPredicate(index));
  if (!abbreviation) return [];
  const term = { tokens: [abbreviation], prefix: false, scope };
  const postings = readPostings(index, term, MAX_ABBREVIATION_SESSIONS);
  return postings.sessions.length > MAX_ABBREVIATION_SESSIONS
    ? []
    : [{ term, postings, weight: SUBSTITUTE_WEIGHT * word.weight, substitutesFor: word.postings }];
}

const uniteMasks = (masks: SessionMask[]) =>
  masks.reduce((union, mask) => union.map((value, id) => value | mask[id]!));

/** A word of one or two letters is in most sessions, at least as a prefix. */
const isShortWord = ({ tokens: [token, next] }: SearchTerm) => !next && /^[a-z\d]{1,2}$/.test(token!);

class QueryMatcher {
  readonly terms: MatchedTerm[] = [];
  /** A session that has any of these is a partial match. */
  readonly #significantTerms: MatchedTerm[] = [];
  /** Used instead if no session has a significant term. */
  readonly #shortTerms: MatchedTerm[] = [];

  constructor(
    private readonly index: SearchIndex,
    private readonly clauseCount: number
  ) {}

  async matchOperand(operand: QueryOperand): Promise<SessionMask> {
    const { index } = this;
    if (operand.kind === 'word') {
      const word = {
        ...matchWord(index, operand.term),
        weight: isFramingWord(operand.text) ? FRAMING_WORD_WEIGHT : 1
      };
      const terms = [word, ...matchSubstitutes(index, word)];
      this.terms.push(...terms);
      // An abbreviation may be an unrelated word, so it only ranks the sessions that other clauses match.
      if (this.clauseCount > 1) this.terms.push(...matchAbbreviation(index, word));
      if (!isStopWord(operand.text))
        (isShortWord(word.term) ? this.#shortTerms : this.#significantTerms).push(...terms);
      return word.postings.mask;
    }
    const mask =
      operand.kind === 'exact'
        ? this.#matchExact(operand.term, operand.isNegated)
        : await selectConditionMask(index, operand.condition);
    return operand.isNegated ? mask.map((value) => +!value) : mask;
  }

  #matchExact(term: SearchTerm, isNegated: boolean): SessionMask {
    const matchedTerm = { term, postings: readPostings(this.index, term), weight: 1 };
    if (!isNegated) this.terms.push(matchedTerm);
    // `file:` and `title:` only narrow the results, as the other operators do.
    if (!isNegated && term.scope !== 'file' && term.scope !== 'title')
      this.#significantTerms.push(matchedTerm);
    return matchedTerm.postings.mask;
  }

  createPartialMask(): SessionMask {
    const hasSignificantMatch = this.#significantTerms.some(({ postings }) => postings.sessions.length);
    const mask = createSessionMask(this.index);
    for (const { postings } of hasSignificantMatch ? this.#significantTerms : this.#shortTerms)
      for (const id of postings.sessions) mask[id] = 1;
    return mask;
  }
}

/** A match must also be selected by each of `filterMasks`. Only a clause of words may be unsatisfied in a partial match. */
export async function matchSessions(
  index: SearchIndex,
  clauses: QueryClause[],
  filterMasks: SessionMask[]
): Promise<SessionMatches> {
  const matcher = new QueryMatcher(index, clauses.length);
  const [requiredMasks, wordMasks] = [[...filterMasks], [] as SessionMask[]];
  for (const clause of clauses.filter(({ length }) => length)) {
    const masks = [];
    for (const operand of clause) masks.push(await matcher.matchOperand(operand));
    (clause.every(({ kind }) => kind === 'word') ? wordMasks : requiredMasks).push(uniteMasks(masks));
  }

  const partialMask = matcher.createPartialMask();
  const matches: SessionMatches = { terms: matcher.terms, fullIds: [], partialIds: [] };
  for (const id of clauses.length ? readIndexedSessions(index).ids : []) {
    if (!isSelectedByAll(requiredMasks, id)) continue;
    if (isSelectedByAll(wordMasks, id)) matches.fullIds.push(id);
    else if (partialMask[id]) matches.partialIds.push(id);
  }
  return matches;
}

function isSelectedByAll(masks: SessionMask[], id: number): boolean {
  for (const mask of masks) if (!mask[id]) return false;
  return true;
}
