// Reads where a term occurs: in which sessions, how often, and at which positions.
import { MAX_SHORT_PREFIX_LENGTH, PREFIX_MARK } from './document';
import { FTS_COLUMN, PROMPT_DELIMITER_TOKEN, toFileToken } from './ftsColumns';
import { visitFtsRows, type FtsCursor } from './ftsCursor';
import type { SearchIndex } from './searchIndex';
import { readIndexedSessions, type SessionMask } from './sessionMasks';
import { runCachedStatement } from './statements';
import type { SearchTerm } from './terms';
import {
  getFtsTableName,
  getRowidRow,
  getRowidSession,
  listFtsTables,
  readWordFilter,
  TITLE_ROW_INDEX
} from './textTables';
import { hashWord, type WordFilter } from './wordFilter';

/** Further occurrences in one row add almost nothing to a score, and a common word has millions. */
const MAX_ROW_OCCURRENCES = 24;
/** A term with this many occurrences in newer tables is so common that two per row suffice in older ones. */
const [COMMON_TERM_COUNT, MAX_COMMON_ROW_OCCURRENCES] = [5000, 2];
/** A row that has only a longer word with the term as its prefix counts as one occurrence divided by this. */
const PREFIX_DIVISOR = 5;
/** Added to positions in the `work` column, so that no passage spans both columns. */
export const WORK_POSITION_OFFSET = 2 ** 29;
/** The value of `Postings.mask` for a session that has the term in its title. */
export const TITLE_FLAG = 2;

const { speech, promptExtras, work } = FTS_COLUMN;

export interface RowOccurrences {
  row: number;
  /** The token offsets of whole-word occurrences. Identifier parts and prefixes have none. */
  positions: Int32Array;
  isSpeech: boolean;
}

/** A growable array outside the garbage-collected heap. */
class Int32List {
  values = new Int32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new Int32Array(2 * this.length);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }
}

/** A row's record: the low bits of its index, the high bits with `isSpeech`, its positions' end, and the next link. */
const ROW_FIELD_COUNT = 4;

export class Postings {
  readonly mask: SessionMask;
  /** The number of occurrences by session ID. */
  readonly speechCounts: Float32Array;
  readonly workCounts: Float32Array;
  totalCount = 0;
  readonly #sessions = new Int32List();
  /** The records of a session form a linked list, which starts at the end offset in `#lastRows`. */
  readonly #rows = new Int32List();
  readonly #lastRows: Int32Array;
  readonly #positions = new Int32List();
  /** In units of `1 / PREFIX_DIVISOR` occurrences. */
  #rowSpeechCount = 0;
  #rowWorkCount = 0;

  constructor(size: number) {
    this.mask = new Uint8Array(size);
    this.speechCounts = new Float32Array(size);
    this.workCounts = new Float32Array(size);
    this.#lastRows = new Int32Array(size);
  }

  /** The IDs of the sessions that have the term. */
  get sessions(): Int32Array {
    return this.#sessions.values.subarray(0, this.#sessions.length);
  }

  /** The number of occurrences, discounted for repetition in one session, which makes a word no less distinctive. */
  get discountedCount(): number {
    return Math.sqrt(this.totalCount * this.#sessions.length);
  }

  /** The approximate size in memory. */
  get byteLength(): number {
    return 4 * this.#lastRows.byteLength + this.#rows.values.byteLength + this.#positions.values.byteLength;
  }

  get hasRowSpeech(): boolean {
    return this.#rowSpeechCount > 0;
  }

  addOccurrence({ column, position }: FtsCursor, isPrefix: boolean): void {
    const count = isPrefix ? 1 : PREFIX_DIVISOR;
    if (column < work) this.#rowSpeechCount += count;
    else this.#rowWorkCount += count;
    if (isPrefix) return;
    if (column === speech) this.#positions.push(position);
    else if (column === work) this.#positions.push(WORK_POSITION_OFFSET + position);
  }

  /** Assigns the occurrences that were added since the previous call to `row` of `session`. */
  finishRow(session: number, row: number): void {
    if (!this.#rowSpeechCount && !this.#rowWorkCount) return;
    if (!this.mask[session]) this.#sessions.push(session);
    this.mask[session]! |= row === TITLE_ROW_INDEX ? TITLE_FLAG : 1;
    this.speechCounts[session]! += this.#rowSpeechCount / PREFIX_DIVISOR;
    this.workCounts[session]! += this.#rowWorkCount / PREFIX_DIVISOR;
    this.totalCount += (this.#rowSpeechCount + this.#rowWorkCount) / PREFIX_DIVISOR;
    const rows = this.#rows;
    rows.push(row);
    rows.push(2 * Math.floor(row / 2 ** 32) + +this.hasRowSpeech);
    rows.push(this.#positions.length);
    rows.push(this.#lastRows[session]!);
    this.#lastRows[session] = rows.length;
    this.#rowSpeechCount = this.#rowWorkCount = 0;
  }

  listRows(session: number): RowOccurrences[] {
    const rows = [];
    const records = this.#rows.values;
    for (let end = this.#lastRows[session]!; end; end = records[end - 1]!) {
      const start = end - ROW_FIELD_COUNT;
      rows.push({
        row: (records[start]! >>> 0) + (records[start + 1]! >> 1) * 2 ** 32,
        isSpeech: !!(records[start + 1]! & 1),
        // A row's positions start where those of the preceding record end.
        positions: this.#positions.values.subarray(start && records[start - 2], records[start + 2])
      });
    }
    return rows;
  }
}

const readWordFilters = ({ sql, cache }: SearchIndex): Map<number, WordFilter> =>
  cache.getOrCompute(
    ['wordFilters'],
    () => new Map(listFtsTables(sql).map((table) => [table, readWordFilter(sql, table)]))
  );

/** Returns a predicate that is true for every indexed word, and rarely for any other. */
export function createIndexedWordPredicate(index: SearchIndex): (word: string) => boolean {
  const filters = [...readWordFilters(index).values()];
  return (word) => {
    const hash = hashWord(word);
    return filters.some((filter) => filter.mayContain(hash));
  };
}

/**
 * Returns the FTS5 phrases of `term` without its variants. Tokens never contain a quote, so user input cannot inject
 * FTS5 syntax.
 */
function getFtsPhrases({ tokens, prefix, punctuation, scope }: SearchTerm): {
  whole: string;
  prefix?: string;
} {
  const text = (scope === 'file' ? tokens.map(toFileToken) : tokens).join(' ');
  const phrase = `"${text}"${prefix ? '*' : ''}`;
  if (punctuation) return { whole: `${scope ? 'promptExtras:' : ''}("${tokens.join('" AND "')}")` };
  if (scope === 'file') return { whole: phrase };
  if (tokens.length > 1) return { whole: `{speech work}:${phrase}` };
  if (!prefix) return { whole: phrase };
  return {
    whole: `"${text}"`,
    prefix: [...text].length <= MAX_SHORT_PREFIX_LENGTH ? `"${text}${PREFIX_MARK}"` : phrase
  };
}

/** Returns a predicate of whether the occurrence at `cursor` is in a prompt. `phrase` is the prompt delimiter. */
function createPromptPredicate(cursor: FtsCursor, phrase: number): () => boolean {
  const delimiters: number[] = [];
  for (cursor.seekPhrase(phrase); cursor.column >= 0; cursor.nextOccurrence())
    delimiters.push(cursor.position);
  // Delimiters are paired, so a position is in a prompt if the next delimiter has an odd index.
  return () =>
    cursor.column === speech
      ? delimiters.findIndex((position) => position > cursor.position) % 2 === 1
      : cursor.column === promptExtras;
}

/**
 * Whether `table` has the tokens of `term` before the last. FTS5 merges every word with the last token's prefix before
 * it looks at the other tokens, which is slow for one or two letters.
 */
function hasLeadingPhrase({ sql }: SearchIndex, term: SearchTerm, table: number): boolean {
  const { whole } = getFtsPhrases({ ...term, tokens: term.tokens.slice(0, -1), prefix: false });
  return runCachedStatement(sql, `SELECT 1 FROM ${getFtsTableName(table)}(?)`, whole);
}

function addTableRows(
  index: SearchIndex,
  postings: Postings,
  term: SearchTerm,
  table: number,
  variants: string[]
): void {
  if (term.prefix && term.tokens.length > 1 && !hasLeadingPhrase(index, term, table)) return;
  const { whole, prefix } = getFtsPhrases(term);
  const maxOccurrences =
    postings.totalCount < COMMON_TERM_COUNT ? MAX_ROW_OCCURRENCES : MAX_COMMON_ROW_OCCURRENCES;
  const wholeCount = 1 + variants.length;
  const alternatives = [whole, ...variants.map((word) => `"${word}"`), ...(prefix ? [prefix] : [])];
  const isPromptOnly = term.scope === 'prompt' && !term.punctuation;
  const expression = `(${alternatives.join(' OR ')})${isPromptOnly ? ` AND "${PROMPT_DELIMITER_TOKEN}"` : ''}`;

  visitFtsRows(index.sql, getFtsTableName(table), expression, (rowid, cursor) => {
    const row = getRowidRow(rowid);
    if (term.scope === 'title' && row !== TITLE_ROW_INDEX) return;
    const isInScope = isPromptOnly ? createPromptPredicate(cursor, alternatives.length) : undefined;
    for (let phrase = 0; phrase < alternatives.length; phrase++) {
      const isPrefix = phrase >= wholeCount;
      if (isPrefix && postings.hasRowSpeech) break;
      let remainingCount = isPrefix ? 1 : maxOccurrences;
      for (cursor.seekPhrase(phrase); cursor.column >= 0; cursor.nextOccurrence()) {
        if (isInScope && !isInScope()) continue;
        postings.addOccurrence(cursor, isPrefix);
        if (!--remainingCount) break;
      }
    }
    postings.finishRow(getRowidSession(table, rowid), row);
  });
}

/** The result is incomplete if it has more than `maxSessionCount` sessions. */
export function readPostings(index: SearchIndex, term: SearchTerm, maxSessionCount = Infinity): Postings {
  return index.cache.getOrCompute(['postings', term, maxSessionCount], () => {
    const postings = new Postings(readIndexedSessions(index).lengths.length);
    const variants = (term.variants ?? []).map((word) => ({ word, hash: hashWord(word) }));
    for (const table of listFtsTables(index.sql).reverse()) {
      if (postings.sessions.length > maxSessionCount) break;
      const tableVariants = variants.filter(({ hash }) =>
        readWordFilters(index).get(table)!.mayContain(hash)
      );
      addTableRows(
        index,
        postings,
        term,
        table,
        tableVariants.map(({ word }) => word)
      );
    }
    return postings;
  });
}
