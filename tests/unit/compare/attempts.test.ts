import { expect, test } from 'vitest';
import { getComparedSeqs } from '$lib/core/comparison';
import { ModelError } from '$lib/core/model';
import { readTurnMetrics } from '$lib/db/insights/ledger';
import { readSessionSpending } from '$lib/db/insights/spending';
import { approveSpending } from '$lib/db/runs/spending';
import { answerApproval } from '$lib/db/runs/calls';
import {
  closeComparison,
  narrowComparison,
  compareExistingTurn,
  retryAttempt,
  SessionBusyError
} from '$lib/db/runs/comparison';
import { switchBranch } from '$lib/db/runs/headChange';
import { stopSession, submitUserMessage } from '$lib/db/runs/messages';
import { setSessionPermission } from '$lib/db/runs/permissions';
import { db } from '$lib/db/schema/database';
import { deleteSessions } from '$lib/db/sessions/deleting';
import { findSession } from '$lib/db/sessions/sessions';
import { readTurn } from '$lib/db/sessions/turns';
import { getAttemptId } from '$lib/model/attempt';
import { joinTextParts } from '$lib/model/turn';
import { listAllSessionIds, readSessionBackup } from '$lib/transfer/backup/reading';
import '../../support/database';
import {
  addComparedModels,
  compareModels,
  createAttemptOptions,
  readChatTurns,
  startComparingRunner,
  waitForAttemptCount
} from '../../support/comparing';
import {
  createFinishEvent,
  createGate,
  createTestMessage,
  createTextEvent,
  createToolCallEvent,
  formatMessageLines,
  sendAndWaitUntilIdle,
  waitForQuery,
  waitUntilIdle
} from '../../support/harness';

const summarizeTurns = async () =>
  (await readChatTurns()).map(({ parent, status, parts }) => [parent, status, joinTextParts(parts)]);

const createGatedScript = (gate, text = 'partial') => [createTextEvent(text), gate, createFinishEvent()];

const GUARDED_TOOL = {
  name: 'guarded',
  review: async () => ({
    ask: { kind: 'mcp', server: 'server', serverId: 'id', tool: 'guarded' },
    run: async () => ({ output: 'result' })
  })
};
const GUARDED_CALL = [createToolCallEvent('guarded'), createFinishEvent()];

test('six attempts run at once with the same context, and end as branches of one turn in model order', async () => {
  await addComparedModels();
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  const gates = ids.map(createGate);
  const { requests, events } = startComparingRunner(
    Object.fromEntries(ids.map((id, index) => [id, [createGatedScript(gates[index], id)]]))
  );
  await sendAndWaitUntilIdle('chat', 'first');
  const id = await compareModels(ids);
  await Promise.all(gates.map(({ reached }) => reached));
  expect(requests.slice(1).map(formatMessageLines)).toEqual(
    ids.map(() => ['user: first', 'assistant: model answers', 'user: question'])
  );

  expect(await listAllSessionIds()).toEqual([id]);
  expect((await readSessionBackup(id)).turns.map(({ prompt }) => prompt)).toEqual([
    'first',
    ...ids.map(() => 'question')
  ]);
  events.length = 0;
  for (const gate of gates.toReversed()) gate.open();
  await waitUntilIdle();
  expect((await summarizeTurns()).slice(1)).toEqual(ids.map((text) => [0, 'done', text]));
  expect(await findSession('chat')).toMatchObject({ head: 1, status: 'done', unread: 1 });
  await expect.poll(() => events.filter(({ session }) => session === id).length).toBe(1);
  const outboxIds = (await db.outbox.toArray()).flatMap(({ changes }) => [...changes.keys()]);
  expect(new Set(outboxIds)).toEqual(new Set([id]));
});

test('a provider whose limit the user lowered keeps that limit', async () => {
  await addComparedModels({}, { maxParallel: 1 });
  const gate = createGate();
  const { requests } = startComparingRunner({ a: [createGatedScript(gate)], b: [createGatedScript(gate)] });
  await compareModels(['a', 'b']);
  await waitForQuery(async () => (await db.live.toArray()).some(({ wait }) => wait?.kind === 'slot'));
  expect(requests).toHaveLength(1);
  gate.open();
  await waitUntilIdle();
  expect(requests).toHaveLength(2);
});

test('a failed attempt leaves the others running, gives up the head and can be retried in its position', async () => {
  await addComparedModels();
  const gate = createGate();
  startComparingRunner({ a: [[new ModelError('rejected', 'No')]], b: [createGatedScript(gate, 'b')] });
  await compareModels(['a', 'b']);
  await waitForAttemptCount(1);
  expect(await findSession('chat')).toMatchObject({ head: 1, status: 'running' });

  const [failedTurn] = await readChatTurns();
  const message = createTestMessage('question', { model: failedTurn.model });
  await Promise.all([retryAttempt(failedTurn, message), retryAttempt(failedTurn, message)]);
  gate.open();
  await waitUntilIdle();
  expect(await summarizeTurns()).toEqual([
    [-1, 'failed', ''],
    [-1, 'done', 'b'],
    [-1, 'done', 'a answers']
  ]);
  expect(getComparedSeqs(await findSession('chat'))).toEqual([2, 1]);
});

test('Stop ends one attempt or all of them, and each keeps its streamed text', async () => {
  await addComparedModels();
  const gates = [createGate(), createGate()];
  startComparingRunner({ a: [createGatedScript(gates[0])], b: [createGatedScript(gates[1])] });
  const id = await compareModels(['a', 'b']);
  await Promise.all(gates.map(({ reached }) => reached));
  await stopSession(getAttemptId(id, 1));
  await waitForAttemptCount(1);
  expect((await findSession('chat')).status).toBe('running');
  await stopSession(id);
  await waitUntilIdle();
  expect(await summarizeTurns()).toEqual([0, 1].map(() => [-1, 'stopped', 'partial']));
});

test('after a crash, an attempt keeps its saved text and the others finish', async () => {
  await addComparedModels();
  const gates = [createGate(), createGate()];
  const { env } = startComparingRunner({
    a: [createGatedScript(gates[0])],
    b: [createGatedScript(gates[1])]
  });
  const id = await compareModels(['a', 'b']);
  await waitForQuery(async () => (await db.live.get(getAttemptId(id, 0)))?.parts.length);
  env.locks.crash(`session:${getAttemptId(id, 0)}`);
  gates[1].open();
  await waitUntilIdle();
  expect(await summarizeTurns()).toEqual([
    [-1, 'interrupted', 'partial'],
    [-1, 'done', 'partial']
  ]);
});

test('an attempt waits for approval alone, and an approval for the session is stored on the session', async () => {
  await addComparedModels();
  startComparingRunner({ a: [GUARDED_CALL] }, { tools: [GUARDED_TOOL] });
  const id = await compareModels(['a', 'b']);
  await waitForAttemptCount(1);
  await waitForQuery(async () => (await findSession('chat')).status === 'needsInput');
  await answerApproval(await readTurn(getAttemptId(id, 0), 0), 0, true, 'session');
  await waitUntilIdle();
  expect((await readChatTurns())[0].parts).toMatchObject([{ state: 'done' }, { text: 'a answers' }]);
  expect((await findSession('chat')).approvals).toHaveLength(1);
});

test('a higher permission level resumes every waiting attempt', async () => {
  await addComparedModels();
  startComparingRunner({ a: [GUARDED_CALL], b: [GUARDED_CALL] }, { tools: [GUARDED_TOOL] });
  const id = await compareModels(['a', 'b']);
  await waitForQuery(async () =>
    (await db.attempts.toArray()).every(({ status }) => status === 'needsInput')
  );
  await setSessionPermission(id, 'autoApprove');
  await waitUntilIdle();
  expect((await readChatTurns()).map(({ status }) => status)).toEqual(['done', 'done']);
});

test('a message waits for the attempts, and its context has only the chosen one', async () => {
  await addComparedModels();
  const gate = createGate();
  const { requests } = startComparingRunner({ b: [createGatedScript(gate)] });
  const id = await compareModels(['a', 'b', 'c']);
  await waitForAttemptCount(1);
  await gate.reached;
  await submitUserMessage('chat', createTestMessage('queued'), 'steer');
  await expect(compareModels(['a', 'b'], 'too early')).rejects.toThrow(SessionBusyError);
  expect(requests).toHaveLength(3);
  await closeComparison(id, 0);
  await waitUntilIdle();
  expect(formatMessageLines(requests[3])).toEqual(['user: question', 'assistant: a answers', 'user: queued']);

  await switchBranch(id, 2);
  await sendAndWaitUntilIdle('chat', 'next');
  expect(formatMessageLines(requests[4])).toEqual(['user: question', 'assistant: c answers', 'user: next']);
});

test('choosing a running attempt stops only the others, and the comparison closes when it ends', async () => {
  await addComparedModels();
  const gates = [createGate(), createGate()];
  startComparingRunner({ a: [createGatedScript(gates[0])], b: [createGatedScript(gates[1])] });
  const id = await compareModels(['a', 'b']);
  await Promise.all(gates.map(({ reached }) => reached));
  await narrowComparison(id, 1);
  await waitForAttemptCount(1);
  gates[1].open();
  await waitUntilIdle();
  expect((await readChatTurns()).map(({ status }) => status)).toEqual(['stopped', 'done']);
  const { head, comparison } = await findSession('chat');
  expect([head, comparison]).toEqual([1, undefined]);
});

test("attempts count toward their session's spending limit, and one approval resumes them all", async () => {
  await addComparedModels({ price: { input: 1, output: 1 }, priceSource: 'provider' });
  await db.settings.put({ key: 'chat.spendingLimit.session', value: 1.5 });
  // A million tokens at $1 for each million cost $1.
  const script = [createTextEvent('paid'), createFinishEvent({ input: 1000, output: 999_000 })];
  const { requests } = startComparingRunner({ a: [script], b: [script] });
  const id = await compareModels(['a', 'b']);
  await waitUntilIdle();
  expect((await readSessionSpending(id)).usd).toBe(2);

  const [turn] = await readChatTurns();
  await compareExistingTurn(turn, createTestMessage('question'), createAttemptOptions(['c', 'd']));
  await waitForQuery(async () =>
    (await db.attempts.toArray()).every(({ status }) => status === 'needsInput')
  );
  expect(requests).toHaveLength(2);
  await approveSpending({ session: getAttemptId(id, 2), seq: 2 });
  await waitUntilIdle();
  expect(requests).toHaveLength(4);
});

test('attempts on an earlier turn get the context before it, and leave the visible branch as it is', async () => {
  await addComparedModels();
  const { requests } = startComparingRunner();
  for (const prompt of ['first', 'second', 'third']) await sendAndWaitUntilIdle('chat', prompt);
  const turn = (await readChatTurns())[1];
  await compareExistingTurn(turn, createTestMessage(turn.prompt), createAttemptOptions(['a']));
  await waitUntilIdle();
  expect(formatMessageLines(requests[3])).toEqual([
    'user: first',
    'assistant: model answers',
    'user: second'
  ]);
  const session = await findSession('chat');
  expect([session.head, session.parents, getComparedSeqs(session)]).toEqual([2, [-1, 0, 1, 0], [1, 3]]);
});

test('the ledger counts each attempt once, while it runs and after it ends', async () => {
  await addComparedModels();
  const gate = createGate();
  const usage = { input: 100, output: 10 };
  startComparingRunner(
    {
      a: [
        [createToolCallEvent('unknown'), createFinishEvent(usage)],
        [gate, createFinishEvent(usage)]
      ],
      b: [[createTextEvent('b'), createFinishEvent(usage)]]
    },
    { tools: [GUARDED_TOOL] }
  );
  const id = await compareModels(['a', 'b']);
  const readTokens = async () =>
    (await readTurnMetrics({ from: 0, to: Date.now() + 1 })).map(({ session, tokens }) => [session, tokens]);
  await Promise.all([gate.reached, waitForAttemptCount(1)]);
  expect(await readTokens()).toEqual([
    [id, 110],
    [id, 110]
  ]);
  gate.open();
  await waitUntilIdle();
  expect(await readTokens()).toEqual([
    [id, 220],
    [id, 110]
  ]);
});

test('deleting the session aborts its attempts and leaves none of their rows', async () => {
  await addComparedModels();
  const gate = createGate();
  const { requests } = startComparingRunner({ a: [createGatedScript(gate)], b: [createGatedScript(gate)] });
  const id = await compareModels(['a', 'b']);
  await waitForQuery(async () => (await db.live.toArray()).filter(({ parts }) => parts.length).length === 2);
  await deleteSessions([id]);
  await expect.poll(() => requests.every(({ signal }) => signal.aborted)).toBe(true);
  for (const table of [db.attempts, db.bundles, db.segments, db.live]) expect(await table.count()).toBe(0);
});
