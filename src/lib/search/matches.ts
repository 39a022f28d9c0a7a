// Finds terms in a text for highlighting, using the same tokenization as the index.
import { foldWord, listHanVariants } from './fold';
import type { SearchTerm } from './terms';
import { analyzeWord, SEARCH_WORD_PATTERN, type AnalyzedWord } from './tokenizer';

export interface TermMatch {
  start: number;
  end: number;
  term: SearchTerm;
}

/** Text segments, of which those at odd indexes are highlighted. */
export type HighlightedText = string[];

const SNIPPET_CONTEXT_LENGTH = 24;
const SNIPPET_LENGTH = 130;

/** The index in `text` at which the folded `prefix` ends. Folding can change the length of a word. */
function findPrefixEnd(text: string, start: number, end: number, prefix: string): number {
  let index = start + 1;
  while (index < end && !foldWord(text.slice(start, index)).startsWith(prefix)) index++;
  return index;
}

const MAX_PUNCTUATION_MATCHES = 1000;

function findPunctuationMatches(text: string, term: SearchTerm): TermMatch[] {
  if (!term.punctuation) return [];
  return text
    .matchAll(new RegExp(RegExp.escape(term.punctuation), 'g'))
    .take(MAX_PUNCTUATION_MATCHES)
    .map(({ 0: run, index }) => ({ start: index, end: index + run.length, term }))
    .toArray();
}

const isPrefixMatch = ({ tokens, prefix }: SearchTerm, token: string) =>
  prefix && token.startsWith(tokens.at(-1)!);

const matchesLastToken = (term: SearchTerm, token: string) =>
  token === term.tokens.at(-1) || isPrefixMatch(term, token) || !!term.variants?.includes(token);

const IDEOGRAPH_RANGE = '\\u4e00-\\u9fff';
const IDEOGRAPH_PATTERN = new RegExp(`^[${IDEOGRAPH_RANGE}]$`);
const ASCII_SEPARATOR_CLASS = '[^a-zA-Z\\d\\x80-\\uffff]';
/** Words are compared with this many leading characters of a token, so that its variants share one alternative. */
const COMPARED_PREFIX_LENGTH = 4;

/**
 * Returns a sticky pattern for a run of ASCII words and common ideographs in which no word or identifier part can match
 * a token of `terms`. Skipping such runs is several times faster than tokenizing them.
 */
function createSkipPattern(terms: SearchTerm[]): RegExp {
  const tokens = terms.flatMap(({ tokens, variants = [] }) => [...tokens, ...variants]);
  const prefixes = tokens
    .flatMap((token) => /^[a-z\d]+/.exec(token.slice(0, COMPARED_PREFIX_LENGTH)) ?? [])
    .map((prefix) => prefix.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`));
  const ideographs = tokens
    .flatMap((token) => [token, ...listHanVariants(token)])
    .filter((character) => IDEOGRAPH_PATTERN.test(character));
  const notToken = prefixes.length ? `(?!${[...new Set(prefixes)].join('|')})` : '';
  // The lookaheads exclude a word that continues with a non-ASCII letter, a combining mark, `+` or `#`.
  const word = `${notToken}[a-zA-Z\\d](?:[a-z\\d]|${notToken}[A-Z]){0,80}(?![a-zA-Z\\d+#\\x80-\\uffff])`;
  const ideograph = `(?![${ideographs.join('')}])[${IDEOGRAPH_RANGE}](?![^\\0-\\x7f${IDEOGRAPH_RANGE}、。，])`;
  // The repetition is bounded to limit the backtracking stack.
  return new RegExp(`(?:${ASCII_SEPARATOR_CLASS}{0,80}(?:${word}|${ideograph})){1,500}`, 'y');
}

const WORD_PATTERN = new RegExp(SEARCH_WORD_PATTERN);

/** Finds `terms` in texts. It tests each distinct word once, since a question has many terms and most words match none. */
export class TermFinder {
  readonly #termsByWord = new Map<AnalyzedWord, SearchTerm[]>();
  readonly #skipPattern: RegExp;

  constructor(private readonly terms: SearchTerm[]) {
    this.#skipPattern = createSkipPattern(terms);
  }

  #getTermsEndingIn(word: AnalyzedWord): SearchTerm[] {
    let terms = this.#termsByWord.get(word);
    if (terms) return terms;
    terms = this.terms.filter(
      (term) =>
        !term.punctuation &&
        (matchesLastToken(term, word.token) ||
          (term.tokens.length === 1 && word.parts.some(({ token }) => matchesLastToken(term, token))))
    );
    this.#termsByWord.set(word, terms);
    return terms;
  }

  /** `text` must be NFC-normalized. */
  findMatches(text: string): TermMatch[] {
    const matches = this.terms.flatMap((term) => findPunctuationMatches(text, term));
    const tokens: string[] = [];
    const starts: number[] = [];
    const skipPattern = this.#skipPattern;
    for (let offset = 0; ;) {
      skipPattern.lastIndex = offset;
      if (skipPattern.test(text)) {
        offset = skipPattern.lastIndex;
        // No phrase continues across the skipped words.
        tokens.length = starts.length = 0;
      }
      WORD_PATTERN.lastIndex = offset;
      const wordMatch = WORD_PATTERN.exec(text);
      if (!wordMatch) break;
      const { 0: wordText, index } = wordMatch;
      offset = index + wordText.length;
      const word = analyzeWord(wordText);
      for (const term of this.#getTermsEndingIn(word)) {
        const first = tokens.length - (term.tokens.length - 1);
        if (!term.tokens.slice(0, -1).every((token, offset) => token === tokens[first + offset])) continue;
        const part = [{ token: word.token, start: 0, end: wordText.length }, ...word.parts].find(
          ({ token }) => matchesLastToken(term, token)
        )!;
        const [start, partEnd] = [index + part.start, index + part.end];
        const end = isPrefixMatch(term, part.token)
          ? findPrefixEnd(text, start, partEnd, term.tokens.at(-1)!)
          : partEnd;
        matches.push({ start: starts[first] ?? start, end, term });
      }
      tokens.push(word.token);
      starts.push(index);
    }
    return matches.sort((a, b) => a.start - b.start || b.end - a.end);
  }
}

/** The weight of each term that is highlighted. */
export type TermWeights = Map<SearchTerm, number>;

/** Returns the total weight of the distinct terms of `matches`. */
export function sumTermWeights(matches: TermMatch[], weights: TermWeights): number {
  const terms = new Set(matches.map(({ term }) => term));
  // Summed in the order of `weights`, so that equal sets have equal sums.
  return [...weights].reduce((sum, [term, weight]) => (terms.has(term) ? sum + weight : sum), 0);
}

export function highlightMatches(
  text: string,
  matches: TermMatch[],
  from = 0,
  to = text.length
): HighlightedText {
  const segments: HighlightedText = [];
  let offset = from;
  for (const { start, end } of matches) {
    if (start >= to) break;
    if (end <= offset) continue;
    segments.push(text.slice(offset, Math.max(offset, start)), text.slice(Math.max(offset, start), end));
    offset = end;
  }
  return [...segments, text.slice(offset, to)];
}

/** Returns the first match that has the highest term weight within one snippet length. */
export function findBestMatch(matches: TermMatch[], weights: TermWeights): TermMatch {
  const maxScore = sumTermWeights(matches, weights);
  let best = { match: matches[0]!, score: 0 };
  for (const [index, match] of matches.entries()) {
    const nearbyMatches = matches
      .slice(index, index + 20)
      .filter(({ end }) => end < match.start + SNIPPET_LENGTH - SNIPPET_CONTEXT_LENGTH);
    const score = sumTermWeights(nearbyMatches, weights);
    if (score > best.score) best = { match, score };
    if (score === maxScore) break;
  }
  return best.match;
}

/** Returns a one-line excerpt around `anchorMatch`. */
export function createSearchSnippet(
  text: string,
  matches: TermMatch[],
  anchorMatch: TermMatch
): HighlightedText {
  let from = Math.max(0, anchorMatch.start - SNIPPET_CONTEXT_LENGTH);
  if (from) from += text.slice(from, anchorMatch.start).search(/\s/) + 1;
  const to = Math.max(anchorMatch.end, from + SNIPPET_LENGTH);
  const line = highlightMatches(text, matches, from, to).map((segment) =>
    segment.replace(/\p{Surrogate}/gu, '').replace(/\s+/g, ' ')
  );
  line[0] = (from ? '…' : '') + line[0]!.trimStart();
  line[line.length - 1] = line.at(-1)!.trimEnd() + (to < text.length ? '…' : '');
  return line;
}
