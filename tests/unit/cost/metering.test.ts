// gpt-4o costs 2.50 USD per million input tokens and 10 USD per million output tokens.
import { expect, test } from 'vitest';
import { getTokensPerSecond } from '$lib/core/cost/usage';
import { ModelError } from '$lib/core/model';
import { estimateMessageTokens, estimateTokens } from '$lib/core/tokens';
import { readDaySpending } from '$lib/db/insights/spending';
import { stopSession, submitUserMessage } from '$lib/db/runs/messages';
import { createSessionFork } from '$lib/db/sessions/fork';
import { findSession } from '$lib/db/sessions/sessions';
import { updateModelCorrections } from '$lib/db/settings/modelPreferences';
import {
  addTestProvider,
  createFinishEvent,
  createGate,
  createTestMessage,
  createTextEvent,
  readSessionBranch,
  sendAndWaitUntilIdle,
  startTestRunner,
  waitForQuery,
  waitUntilIdle
} from '../../support/harness';
import {
  addPricedModel,
  createAnswerScript,
  createCallScript,
  READ_TOOL,
  readTestSessionCost
} from '../../support/spending';

const COUNTS = { input: 1000, output: 500 };
const REQUEST_USD = 0.0075;

const estimateInputTokens = ({ system, messages }) =>
  estimateTokens(system) + estimateMessageTokens(messages);

/** Returns the cost of `request` with a response of 10 tokens. */
const getPartialResponseUsd = (request) => (estimateInputTokens(request) * 2.5 + 10 * 10) / 1e6;

const readLastTurn = async (uuid = 'a') => (await readSessionBranch(uuid)).at(-1);

test('a turn sums the tokens and costs of its requests', async () => {
  const message = await addPricedModel('openai', 'gpt-4o');
  const secondCounts = { input: 2000, cacheRead: 1000, output: 100, reasoning: 60 };
  startTestRunner({
    tools: [READ_TOOL],
    scripts: [createCallScript(COUNTS), createAnswerScript(secondCounts)]
  });
  await sendAndWaitUntilIdle('a', 'go', message);
  const { usage, cost } = await readLastTurn();
  expect(usage).toMatchObject({
    input: 3000,
    cacheRead: 1000,
    output: 600,
    reasoning: 60,
    context: 2100,
    requestCount: 2
  });
  // 0.0075, and 1,000 × 2.50 + 1,000 cached × 1.25 + 100 × 10
  expect(cost).toEqual({ usd: expect.closeTo(0.01225, 10), source: 'catalogue' });
});

test('the cost that the provider reports wins over any price', async () => {
  const message = await addPricedModel('openai', 'gpt-4o');
  startTestRunner({ scripts: [[createTextEvent('Hi'), { ...createFinishEvent(COUNTS), costUsd: 0.42 }]] });
  await sendAndWaitUntilIdle('a', 'go', message);
  expect((await readLastTurn()).cost).toEqual({ usd: 0.42, source: 'reported' });
});

test.each([
  ['excludes the wait for the first token', COUNTS, 250],
  ['includes that wait if the model reasoned', { ...COUNTS, reasoning: 400 }, 100]
])('speed %s', async (_, counts, tokensPerSecond) => {
  await addTestProvider();
  let time = Date.now();
  const advanceClock = (durationMs) => () => (time += durationMs);
  const script = [advanceClock(3000), createTextEvent('Hi'), advanceClock(2000), createFinishEvent(counts)];
  startTestRunner({ scripts: [script], clock: { now: () => time } });
  await sendAndWaitUntilIdle('a', 'go');
  expect(getTokensPerSecond((await readLastTurn()).usage)).toBe(tokensPerSecond);
});

test('a local model is free, and an unknown price has no cost until the user enters one', async () => {
  await addTestProvider();
  const message = await addPricedModel('openai', 'private');
  startTestRunner({ scripts: () => createAnswerScript(COUNTS) });
  await sendAndWaitUntilIdle('local', 'go');
  await sendAndWaitUntilIdle('a', 'go', message);
  expect((await readLastTurn('local')).cost).toEqual({ usd: 0, source: 'local' });
  expect((await readLastTurn()).cost).toBeUndefined();
  expect((await readTestSessionCost('a')).total).toMatchObject({
    paidCount: 0,
    freeCount: 0,
    unknownCount: 1
  });

  await updateModelCorrections(message.model, { price: { input: 1, output: 2 } });
  expect((await readTestSessionCost('a')).total).toMatchObject({ usd: 0.002, unknownCount: 0 });
});

test('an attempt that fails while streaming counts as an estimate, and a rejected one costs nothing', async () => {
  const message = await addPricedModel('openai', 'gpt-4o');
  const cutAttempt = [createTextEvent('word'.repeat(10)), new ModelError('cutOff')];
  const { requests } = startTestRunner({
    scripts: [
      [new ModelError('transient')],
      cutAttempt,
      createAnswerScript(COUNTS),
      [new ModelError('rejected')]
    ]
  });
  await sendAndWaitUntilIdle('a', 'word'.repeat(8), message);
  expect(await readLastTurn()).toMatchObject({
    usage: {
      input: 1000 + estimateInputTokens(requests[1]),
      output: 510,
      context: 1500,
      requestCount: 2,
      isEstimate: true
    },
    cost: { usd: expect.closeTo(REQUEST_USD + getPartialResponseUsd(requests[1]), 10), isEstimate: true }
  });
  await sendAndWaitUntilIdle('b', 'go', message);
  expect((await readTestSessionCost('b')).total).toMatchObject({ paidCount: 0, unknownCount: 0 });
});

test('a stopped response counts', async () => {
  const message = await addPricedModel('openai', 'gpt-4o');
  const gate = createGate();
  const { requests } = startTestRunner({ scripts: [[createTextEvent('word'.repeat(10)), gate]] });
  await submitUserMessage('a', createTestMessage('word'.repeat(8), message), 'queue');
  await gate.reached;
  await stopSession((await findSession('a')).id);
  await waitUntilIdle();
  expect((await readLastTurn()).cost).toMatchObject({
    usd: expect.closeTo(getPartialResponseUsd(requests[0]), 10),
    isEstimate: true
  });
});

test('a title, a summary and a summary that is rejected all count, and a fork counts only its own turns', async () => {
  const message = await addPricedModel('openai', 'gpt-4o');
  const scripts = ['Answer', 'Title', '', 'Summary', 'Answer'].map((text) =>
    createAnswerScript(COUNTS, text)
  );
  const now = Date.now() - 1000;
  const clock = { now: () => now };
  startTestRunner({ scripts, clock });
  await sendAndWaitUntilIdle(
    'a',
    'A prompt that is too long to be the title of its session. '.repeat(3),
    message
  );
  await waitForQuery(async () => (await findSession('a')).title === 'Title');
  expect((await readLastTurn()).cost.usd).toBeCloseTo(REQUEST_USD, 10);
  await sendAndWaitUntilIdle('a', '', { ...message, task: 'compact' });
  const { id } = await sendAndWaitUntilIdle('a', '', { ...message, task: 'compact' });
  expect((await readSessionBranch('a')).map(({ status }) => status)).toEqual(['done', 'failed', 'done']);

  const { total, sideRequests } = await readTestSessionCost('a');
  expect(total.usd).toBeCloseTo(4 * REQUEST_USD, 10);
  expect(sideRequests.usd).toBeCloseTo(REQUEST_USD, 10);
  expect((await readDaySpending(now)).usd).toBeCloseTo(4 * REQUEST_USD, 10);

  clock.now = Date.now;
  const forkUuid = await createSessionFork(id);
  await sendAndWaitUntilIdle(forkUuid, 'more', message);
  expect(await readTestSessionCost(forkUuid)).toMatchObject({
    total: { usd: expect.closeTo(REQUEST_USD, 10) },
    inherited: { usd: expect.closeTo(4 * REQUEST_USD, 10) }
  });
});
