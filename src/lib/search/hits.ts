// The index is contentless, so result snippets are read from the database.
import { once } from 'es-toolkit';
import { countPatternMatches, createFindPattern, type MatchLocation } from '$lib/core/find';
import type { Session } from '$lib/model/session';
import { getPathFromRoot } from '$lib/model/tree';
import { splitPartPosition } from '$lib/model/segment';
import { runReadTransaction } from '$lib/db/schema/database';
import { readSessions } from '$lib/db/sessions/outbox';
import { querySegments, readStoredTurnRange } from '$lib/db/sessions/turns';
import {
  getPartFields,
  getSearchableFields,
  isSpeechField,
  readDocumentTexts,
  type SearchableField
} from './fields';
import {
  findBestMatch,
  sumTermWeights,
  TermFinder,
  type TermWeights,
  highlightMatches,
  createSearchSnippet,
  type TermMatch
} from './matches';
import { isTermCounted, type MatchedTerm } from './matching';
import { collectRowTerms, getPassageWeights, scoreBestPassage } from './passages';
import { QueryCache } from './queryCache';
import type { SearchHit, SearchOptions, SessionSearchResult } from './results';
import type { SearchIndex } from './searchIndex';
import type { SearchTerm } from './terms';
import { getRowFirstTurnSeq, getRowSegmentPosition, TITLE_ROW_INDEX } from './textTables';

interface TurnFields {
  seq: number;
  /** Lazy, so that turns after the last hit are not converted. */
  getFields: () => SearchableField[];
  /** The number of the first field. It only has to make each field's number unique within the turn. */
  firstField: number;
}

/** Reads the text that an index row was built from. */
export async function readRowFields(session: number, row: number): Promise<TurnFields[]> {
  const position = getRowSegmentPosition(row);
  if (position !== undefined) {
    const [seq, index] = splitPartPosition(position);
    const part = (await querySegments({ session, seq }, index, index + 1).first())?.part;
    return part ? [{ seq, getFields: once(() => getPartFields(part, index)), firstField: row }] : [];
  }
  const turns = await readStoredTurnRange(session, getRowFirstTurnSeq(row), getRowFirstTurnSeq(row + 1) - 1);
  const documentTexts = await readDocumentTexts(turns);
  return turns.map((turn) => ({
    seq: turn.seq,
    getFields: once(() => getSearchableFields(turn, documentTexts)),
    firstField: 0
  }));
}

const MAX_CACHED_ROW_COUNT = 100;

/** Consecutive keys mostly show the same rows. They have a cache of their own, so that they do not evict postings. */
const readCachedRowFields = ({ cache }: SearchIndex, session: number, row: number) =>
  cache
    .getOrCompute(['rowFields'], () => new QueryCache(MAX_CACHED_ROW_COUNT))
    .getOrCompute([session, row], () => readRowFields(session, row));

/** Returns which of the matches that find has for the same text is `match`. `text` is the normalized `field.text`. */
function locateMatch(
  field: SearchableField,
  text: string,
  { start, end }: TermMatch
): MatchLocation | undefined {
  const { part, getVisibleText } = field;
  if (part === undefined) return;
  const pattern = createFindPattern(text.slice(start, end));
  if (!getVisibleText) return { part, nth: countPatternMatches(text.slice(0, start), pattern) };
  // A tool call's two texts have the same output at their end, so count from there.
  const nth =
    countPatternMatches(getVisibleText(), pattern) - countPatternMatches(text.slice(start), pattern);
  return { part, nth: Math.max(0, nth) };
}

/** The weight of a hit in tool calls, thinking or attachments, where one in speech has 1. */
const WORK_HIT_WEIGHT = 0.5;

/** Finds the hits of one session. */
class HitFinder {
  constructor(
    private readonly finder: TermFinder,
    private readonly weights: TermWeights
  ) {}

  findTitleMatches(title: string): TermMatch[] {
    return this.finder
      .findMatches(title)
      .filter(({ term }) => this.weights.has(term) && (!term.scope || term.scope === 'title'));
  }

  #isInScope(term: SearchTerm, { kind, fileUses = [] }: SearchableField): boolean {
    if (term.scope !== 'file') return !term.scope || term.scope === kind;
    return fileUses.some(({ path }) =>
      this.finder.findMatches(path.normalize()).some((match) => match.term === term)
    );
  }

  /** Returns up to `limit + 1` hits, best first. It stops reading once `limit` of them have `sufficientWeight`. */
  findHits(turns: TurnFields[], limit: number, sufficientWeight: number): Omit<SearchHit, 'hidden'>[] {
    const hits = [];
    let bestHitCount = 0;
    for (const { seq, getFields, firstField } of turns) {
      for (const [index, field] of getFields().entries()) {
        const terms = new Set(this.weights.keys().filter((term) => this.#isInScope(term, field)));
        if (!terms.size) continue;
        const text = field.text.normalize();
        const matches = this.finder.findMatches(text).filter(({ term }) => terms.has(term));
        if (!matches.length) continue;
        const score = sumTermWeights(matches, this.weights) * (isSpeechField(field) ? 1 : WORK_HIT_WEIGHT);
        hits.push({ seq, fieldNumber: firstField + index, field, text, matches, score });
        if (score >= sufficientWeight) bestHitCount++;
      }
      if (bestHitCount >= limit && hits.length > limit) break;
    }
    return hits
      .sort((a, b) => b.score - a.score)
      .slice(0, limit + 1)
      .map(({ seq, fieldNumber, field, text, matches }) => {
        const best = findBestMatch(matches, this.weights);
        return {
          seq,
          field: fieldNumber,
          kind: field.kind,
          location: locateMatch(field, text, best),
          snippet: createSearchSnippet(text, matches, best),
          text: text.slice(best.start, best.end).replace(/\s+/g, ' ')
        };
      });
  }
}

interface SessionMatch {
  id: number;
  finder: HitFinder;
  /** The rows that have a hit, best first. */
  rankedRows: { row: number; weight: number }[];
}

/** `allWeights` has the weight of each of `terms`. */
function rankSessionRows(
  id: number,
  terms: MatchedTerm[],
  allWeights: number[],
  finder: TermFinder
): SessionMatch {
  const weights = terms.map((term, index) => (isTermCounted(term, id) ? allWeights[index]! : 0));
  const rankedRows = [...collectRowTerms(terms, id)]
    .map(([row, rowTerms]) => {
      const termWeight = weights.reduce((sum, weight, index) => (rowTerms[index] ? sum + weight : sum), 0);
      const weight = termWeight * (rowTerms.some((term) => term?.isSpeech) ? 1 : WORK_HIT_WEIGHT);
      const passageWeight = scoreBestPassage(rowTerms, weights, { scoreCount: () => 1 });
      return { row, weight: passageWeight || weight, score: weight + passageWeight };
    })
    .filter(({ row, weight }) => row !== TITLE_ROW_INDEX && weight)
    .sort((a, b) => b.score - a.score || a.row - b.row);
  const termWeights: TermWeights = new Map(
    terms.flatMap(({ term }, index) => (weights[index] ? [[term, weights[index]]] : []))
  );
  return { id, finder: new HitFinder(finder, termWeights), rankedRows };
}

async function buildSessionResult(
  { parents, edits: _, ...session }: Session,
  { finder, rankedRows }: SessionMatch,
  { firstRow, limit }: { firstRow?: TurnFields[]; limit: number }
): Promise<Omit<SessionSearchResult, 'isPartial'>> {
  const { id, uuid, workspace, shelf, activeAt, head } = session;
  const hits = [];
  let rowCount = 0;
  for (; rowCount < rankedRows.length && hits.length < limit; rowCount++) {
    const { row, weight } = rankedRows[rowCount]!;
    // Outside a transaction, reading a document that is not synced yet would download it.
    const turns = rowCount ? await runReadTransaction(() => readRowFields(id, row)) : firstRow!;
    hits.push(...finder.findHits(turns, limit - hits.length, weight));
  }

  const visible = new Set(getPathFromRoot(parents, head));
  const title = session.title.normalize();
  return {
    ...{ uuid, workspace, shelf, activeAt, session },
    title: highlightMatches(title, finder.findTitleMatches(title)),
    hits: hits.slice(0, limit).map((hit) => ({ ...hit, hidden: !visible.has(hit.seq) })),
    // Each row has at least one hit.
    moreHits: hits.length > limit || rowCount < rankedRows.length
  };
}

/** Returns a result for each of `ids` that is still stored. Those from `firstPartialIndex` on are partial matches. */
export async function buildSessionResults(
  index: SearchIndex,
  terms: MatchedTerm[],
  { ids, firstPartialIndex }: { ids: number[]; firstPartialIndex: number },
  { hits = 2, hitsFor = {} }: SearchOptions
): Promise<SessionSearchResult[]> {
  if (!ids.length) return [];
  const weights = getPassageWeights(index, terms);
  const finder = new TermFinder(terms.map(({ term }) => term));
  const matches = ids.map((id) => rankSessionRows(id, terms, weights, finder));
  const [sessions, firstRows] = await runReadTransaction(() =>
    Promise.all([
      readSessions(ids),
      Promise.all(
        matches.map(({ id, rankedRows: [first] }) => first && readCachedRowFields(index, id, first.row))
      )
    ])
  );
  const results = sessions.map(async (session, position) => {
    if (!session) return [];
    const options = { firstRow: firstRows[position], limit: hitsFor[session.uuid] ?? hits };
    return {
      ...(await buildSessionResult(session, matches[position]!, options)),
      isPartial: position >= firstPartialIndex
    };
  });
  return (await Promise.all(results)).flat();
}
