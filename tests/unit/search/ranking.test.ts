import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { db } from '$lib/db/schema/database';
import { deleteSessions } from '$lib/db/sessions/deleting';
import { createIndexedWordPredicate } from '$lib/search/postings';
import { findMentionedPeriods } from '$lib/search/queryDates';
import { listMatchingSessionIds } from '$lib/search/search';
import { findCorrections } from '$lib/search/wordForms';
import { addSearchTestSession, createToolTurn, openTestIndex } from '../../support/searchIndex';

const FILLER = 'Lorem ipsum dolor sit amet. '.repeat(20);

test.each([
  ['The token expires soon', 'expiring', 'expires', false],
  ['She bought a kayak', 'buying', 'bought', false],
  ['Two retries later', 'retrying', 'retries', false],
  ['Ask Caroline', 'Caroline’s', 'Caroline', false],
  ['Redis evicts keys', 'Why did the keys of it get', 'keys', true],
  ['Redis is fine', 'what about redis?', 'Redis', false],
  ['Redis is fine', 'redis zebra', 'Redis', true],
  ['Use Go here', 'go zebra', 'Go', true],
  ['Deploy to Kubernetes', 'kuberntes', 'Kubernetes', true],
  ['Deploy to Kubernetes', 'kubernetez', 'Kubernetes', true],
  ['Deploy to Kubernetes', 'kubrenetes', 'Kubernetes', true],
  ['Deploy to Kubernetes', 'kubbernetes', 'Kubernetes', true],
  ['The token expires', 'expiribg', 'expires', true],
  ['Привет всем', 'пирвет', 'Привет', true],
  ['A portrait', 'self-portrait', 'portrait', true],
  ['每天備份一次', '如何備份？', '備份', false],
  ['每天備份一次', '我们怎么备份数据库', '備份', true],
  ['先安裝 Docker', '如何用Docker部署', 'Docker', true]
])('“%s” is found by %s, which marks %s (partial: %s)', async (text, query, marked, isPartial) => {
  await addSearchTestSession('', [text]);
  const { sessions, partialTotal } = await openTestIndex().find(query);
  expect(sessions).toMatchObject([{ isPartial, hits: [{ text: marked }] }]);
  expect(partialTotal).toBe(+isPartial);
});

test.each([
  ['The token expires', '"token expiring"'],
  ['The token expires', 'expiring*'],
  ['The token expires', 'tokan*'],
  ['The token expires', 'token "zebra"'],
  ['The token expires', 'token -expires'],
  ['The token expires', 'the zebra'],
  ['A cat', 'cot'],
  ['A cart', 'cartoon zebra'],
  ['An article', 'what was the art that we saw there']
])('“%s” is not found by %s', async (text, query) => {
  await addSearchTestSession('', [text]);
  expect((await openTestIndex().find(query)).total).toBe(0);
});

test('an exclusion does not remove other forms, and a word that exists is not corrected', async () => {
  await addSearchTestSession('Kept', ['The token expires on the card']);
  await addSearchTestSession('Other', ['cart']);
  const { titles } = openTestIndex();
  expect(await titles('token -expiring')).toEqual(['Kept']);
  expect(await titles('cart')).toEqual(['Other']);
});

test('sessions with every word come first in both orders, and partial matches can be omitted', async () => {
  await addSearchTestSession('Full', [`redis ${FILLER} eviction`]);
  await addSearchTestSession('Eviction', ['eviction eviction eviction']);
  const { find, titles } = openTestIndex();
  for (const order of ['relevance', 'newest'])
    expect(await titles('redis eviction', { order })).toEqual(['Full', 'Eviction']);
  expect(await find('redis eviction', { offset: 1 })).toMatchObject({
    sessions: [{ isPartial: true }],
    total: 2,
    partialTotal: 1
  });
  expect(await titles('redis eviction', { excludesPartial: true })).toEqual(['Full']);
});

test.each([
  ['words close together', 'redis eviction', `redis eviction ${FILLER}`, `redis ${FILLER} eviction`],
  [
    'words in one long passage',
    'redis eviction',
    `redis ${FILLER} eviction ${FILLER}`,
    `redis ${FILLER}${FILLER} eviction`
  ],
  ['adjacent words', 'redis eviction', 'redis eviction one two', 'redis one two eviction'],
  ['an abbreviation', 'nginx configuration', 'nginx config', 'nginx server'],
  ['the topic', 'did we discuss redis', 'redis', 'discuss'],
  ['the whole word', 'art', 'modern art', 'modern article'],
  ['speech', 'timeout', `timeout ${FILLER}`, createToolTurn({ output: 'timeout '.repeat(50) })],
  ['speech', 'timeout', `timeout ${FILLER}`, { parts: [{ type: 'reasoning', text: 'timeout timeout' }] }]
])('an older session with %s ranks higher for %s', async (_, query, better, worse) => {
  await addSearchTestSession('Better', [better]);
  await addSearchTestSession('Worse', [worse]);
  expect(await openTestIndex().titles(query)).toEqual(['Better', 'Worse']);
});

test('a rare word counts for more than a common one', async () => {
  await addSearchTestSession('Rare', ['quokka']);
  for (let count = 0; count < 3; count++) await addSearchTestSession('Common', ['error']);
  expect((await openTestIndex().titles('quokka error'))[0]).toBe('Rare');
});

test('the first hit is the turn that has the most of the question', async () => {
  const turns = [
    'redis',
    ...Array(9).fill('other'),
    createToolTurn({ output: 'redis evicts' }),
    'Redis evicts'
  ];
  await addSearchTestSession('', turns);
  const { sessions } = await openTestIndex().find('why is redis evicting', { hits: 1 });
  expect(sessions).toMatchObject([{ hits: [{ seq: 11 }], moreHits: true }]);
});

test('pages follow one order, which reaches every match', async () => {
  for (let count = 0; count < 70; count++)
    await addSearchTestSession('', [`fox ${'filler '.repeat((count * 7) % 45)} ${count % 9 ? 'den' : ''}`]);
  const { find, query } = openTestIndex();
  const pagedIds = [];
  for (let offset = 0; offset < 70; offset += 13)
    pagedIds.push(
      ...(await find('fox den', { offset, limit: 13 })).sessions.map(({ session }) => session.id)
    );
  expect(new Set(pagedIds).size).toBe(70);
  expect(await query(listMatchingSessionIds, 'fox den')).toEqual(pagedIds);
});

test('a session from the date that a question mentions ranks higher', async () => {
  for (const [title, month] of Object.entries({ Spring: 2, Summer: 6, Autumn: 9 }))
    await db.sessions.update(await addSearchTestSession(title, ['redis']), {
      activeAt: new Date(2025, month, 15).getTime()
    });
  const { titles } = openTestIndex();
  expect(await titles('what did we say about redis in July 2025')).toEqual(['Summer', 'Autumn', 'Spring']);
});

test.each([
  ['on 3 May, 2023', [2023, 4, 3], [2023, 4, 4]],
  ['May 3rd 2023', [2023, 4, 3], [2023, 4, 4]],
  ['in May', [2026, 4, 1], [2026, 5, 1]],
  ['December 2024', [2024, 11, 1], [2025, 0, 1]],
  ['2024年3月的備份', [2024, 2, 1], [2024, 3, 1]],
  ['the fix from yesterday', [2026, 5, 9], [2026, 5, 10]],
  ['上個月', [2026, 4, 1], [2026, 5, 1]]
])('“%s” mentions a period', (text, from, to) => {
  const [period] = findMentionedPeriods(text, new Date(2026, 5, 10).getTime());
  expect(period).toEqual({ from: new Date(...from).getTime(), to: new Date(...to).getTime() });
});

test('the verb "may" is not a month', () => expect(findMentionedPeriods('it may fail', 0)).toEqual([]));

test('any one-letter typo is corrected', async () => {
  const letter = fc.constantFrom(...'abcdefghijklmnopqrstuvwxyz');
  await fc.assert(
    fc.property(
      fc.string({ unit: letter, minLength: 5, maxLength: 12 }),
      fc.nat(),
      letter,
      (word, pick, other) => {
        const [head, tail] = [word.slice(0, pick % word.length), word.slice(pick % word.length)];
        for (const typo of [head + tail.slice(1), head + other + tail, head + other + tail.slice(1)])
          if (typo !== word) expect(findCorrections(typo, (candidate) => candidate === word)).toEqual([word]);
      }
    ),
    { seed: 3, numRuns: 40 }
  );
});

test('the word filter forgets the words of a deleted session, and keeps the others', async () => {
  const deletedId = await addSearchTestSession('', ['xylophone']);
  await addSearchTestSession('', ['marimba']);
  const { query } = openTestIndex();
  const listKnownWords = () =>
    query((index) => ['xylophone', 'marimba'].filter(createIndexedWordPredicate(index)));
  expect(await listKnownWords()).toEqual(['xylophone', 'marimba']);
  await deleteSessions([deletedId]);
  expect(await listKnownWords()).toEqual(['marimba']);
});
