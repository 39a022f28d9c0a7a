import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildFtsDocument } from '$lib/search/document';
import { FTS_COLUMN } from '$lib/search/ftsColumns';
import { TermFinder } from '$lib/search/matches';
import { getPunctuationTokens, PUNCTUATION_RUN_PATTERN } from '$lib/search/punctuation';
import { parseSearchQuery } from '$lib/search/query';
import { tokenizeText } from '$lib/search/tokenizer';
import { addSearchTestSession, openTestIndex } from '../../support/searchIndex';

test.each([
  ['Crème BRÛLÉE, Straße', 'creme brulee strasse'],
  ['ＡＰＩ１２ ｶﾞｲﾄﾞ', 'api12 ガ イ ド'],
  ['用React寫', '用 react 写'],
  ['max_retry_count src/login.ts', 'max retry count src login ts'],
  ['C++ and c# but abc#', 'c++ and c# but abc'],
  ['검색'.normalize('NFD'), '검 색']
])('%s is cut into %s', (text, tokens) => {
  expect(tokenizeText(text).map(({ token }) => token)).toEqual(tokens.split(' '));
});

test('a query has words, phrases and exclusions, and an unclosed quote is a prefix phrase', () => {
  expect(parseSearchQuery('Log “big cat” -dog -"a b" --force - "still ty')).toMatchObject([
    [{ kind: 'word', term: { tokens: ['log'], prefix: true } }],
    [{ kind: 'exact', term: { tokens: ['big', 'cat'], prefix: false }, isNegated: false }],
    [{ kind: 'exact', term: { tokens: ['dog'], prefix: false }, isNegated: true }],
    [{ kind: 'exact', term: { tokens: ['a', 'b'], prefix: false }, isNegated: true }],
    [{ kind: 'word', term: { tokens: ['force'], prefix: true } }],
    [{ kind: 'exact', term: { tokens: ['still', 'ty'], prefix: true }, isNegated: false }]
  ]);
});

test.each([
  ['call getUserName now', 'user', 'User'],
  ['call getUserName now', 'USERNAME', 'UserName'],
  ['call getUserName now', 'getusern', 'getUserN'],
  ['call getUserName now', 'u', 'U'],
  ['an XMLHttpRequest', 'http', 'Http'],
  ['I like javascript', 'JavaScript', 'javascript'],
  ['set MAX_RETRY_COUNT', 'retry_co', 'RETRY_CO'],
  ['open src/login.ts', 'login.t', 'login.t'],
  ['un café noir', '"CAFE noir"', 'café noir'],
  ['Ελληνικός λόγος', 'ΛΟΓΟΣ', 'λόγος'],
  ['這個資料庫', '资料', '資料'],
  ['这个资料库', '資料', '资料'],
  ['這個資料庫', '库', '庫'],
  ['在這裡', '这里', '這裡'],
  ['头发很长', '頭髮', '头发'],
  ['用React寫元件', 'react', 'React'],
  ['用 React 寫元件', 'react寫', 'React 寫'],
  ['データベースを検索する', 'ﾍﾞｰｽ', 'ベース'],
  ['데이터베이스를 검색합니다', '검색', '검색'],
  ['ＡＰＩ key', 'api', 'ＡＰＩ'],
  ['𠮷野家 🚀', '🚀', '🚀'],
  ['this AND that', 'AND', 'AND'],
  ['learn C++ or C', 'c++', 'C++'],
  ['⚠️ hot', '⚠', '⚠'],
  ['done ✔', '✔️', '✔'],
  ['$50 or €50', '€5', '€5'],
  ['if x≥5', '"x ≥ 5"', 'x≥5'],
  ['Acme™', '™', '™'],
  ['(a)=>b', '=>', '=>'],
  ['p->next', '->', '->'],
  ['a == b === c', '===', '==='],
  ['a?.b ?? c', '"??"', '??'],
  ['see §4', '§', '§'],
  ['i = c++;', '++', '++'],
  ['├── src', '├─', '├─'],
  ['a ** b `c`', 'b', 'b']
])('in “%s”, %s marks %s', async (text, query, marked) => {
  await addSearchTestSession('', [text]);
  const [hit] = (await openTestIndex().find(query)).sessions[0]!.hits;
  expect(hit!.text).toBe(marked);
  expect(hit!.snippet[1]).toBe(marked);
  expect(hit!.snippet.join('')).toBe(text);
});

test.each([
  ['the cat sat', 'at'],
  ['the cat sat', '"sat cat"'],
  ['the cats', '"cat"'],
  ['投資，料理', '資料'],
  ['かき', 'がき'],
  ['plain C', 'c++'],
  ['$50', '€50'],
  ['a == b', '==='],
  ['a = b > c', '=>'],
  ['a == b', 'a "=>"']
])('“%s” does not match %s', async (text, query) => {
  await addSearchTestSession('', [text]);
  expect((await openTestIndex().find(query)).total).toBe(0);
});

test('any text can be indexed, is a valid query, and finds itself', async () => {
  const syntax = fc.constantFrom(
    ...'"\'*^:(){}+-\\%\0 ¶·#，資\ud800',
    'NEAR',
    'OR',
    'speech:',
    'file:',
    'after:',
    'group:',
    'from:me',
    'title:',
    'a',
    'C'
  );
  const texts = fc.oneof(fc.string({ unit: syntax }), fc.string({ unit: 'grapheme' }));
  const { find } = openTestIndex();
  await fc.assert(
    fc.property(texts, async (text) => {
      const uuid = crypto.randomUUID();
      await addSearchTestSession('', [text], { uuid });
      await find(text, { limit: 1 });
      const phrase = `"${text.replace(/["“”＂」』]/g, ' ')}"`;
      if (tokenizeText(text).length)
        expect((await find(phrase, { limit: 1, order: 'newest' })).sessions[0]?.uuid).toBe(uuid);
    }),
    { seed: 4, numRuns: 200 }
  );
});

test('highlighting finds every word, identifier part and pair of words that the tokeniser gives', async () => {
  const units = fc.constantFrom(...'abcAB1  _+#,.é\u0301資资鯻，。が\ufe00', 'getUser', 'x'.repeat(79));
  await fc.assert(
    fc.property(fc.string({ unit: units, maxLength: 16 }), fc.nat(), (input, pick) => {
      const text = input.normalize();
      const words = tokenizeText(text);
      const wordIndex = pick % words.length;
      fc.pre(words.length > 0 && words[wordIndex]!.token !== '¶');
      const countMatches = (...tokens) =>
        new TermFinder([{ tokens, prefix: false }]).findMatches(text).length;
      const listTokens = (word) => [word, ...word.parts].map(({ token }) => token);

      for (const token of listTokens(words[wordIndex]))
        expect(countMatches(token)).toBe(words.filter((word) => listTokens(word).includes(token)).length);
      const [first, second] = [words[(pick >> 8) % words.length]!.token, words[wordIndex]!.token];
      expect(countMatches(first, second)).toBe(
        words.filter(({ token }, index) => token === second && words[index - 1]?.token === first).length
      );
    }),
    { seed: 6, numRuns: 500 }
  );
});

const readDocumentTokens = (text, column) =>
  new TextDecoder()
    .decode(buildFtsDocument([{ kind: 'response', text }])[column] ?? undefined)
    .trim()
    .split(' ');

test('the fast writer of documents gives the same tokens as the plain tokeniser', async () => {
  const units = fc.constantFrom(...'acfZC09 _+#,.→€é\u0301資料，が🚀𠮷𝒜\ufe00—', 'x'.repeat(79));
  await fc.assert(
    fc.property(fc.string({ unit: units, maxLength: 20 }), (text) => {
      const written = readDocumentTokens(text, FTS_COLUMN.speech);
      expect(written.slice(0, -2)).toEqual(tokenizeText(text).map(({ token }) => token));
    }),
    { seed: 2, numRuns: 3000 }
  );
});

test('the fast writer of documents indexes every run of punctuation', async () => {
  const units = fc.constantFrom(...'ac 資，。=>+#.-—─→𐄀');
  await fc.assert(
    fc.property(fc.string({ unit: units, maxLength: 20 }), (text) => {
      const extras = readDocumentTokens(text, FTS_COLUMN.speechExtras);
      const expected = (text.match(PUNCTUATION_RUN_PATTERN) ?? []).flatMap(getPunctuationTokens);
      expect(new Set(extras.filter((token) => token.startsWith('¤')))).toEqual(new Set(expected));
    }),
    { seed: 5, numRuns: 2000 }
  );
});
