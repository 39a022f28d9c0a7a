import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { requiresApproval } from '$lib/core/approvals';
import { unpackLedgerPage } from '$lib/core/insights/ledger';
import { dropSummarizedParts } from '$lib/core/omissions';
import { settleParts } from '$lib/core/segments';
import { updateSessionSummary } from '$lib/core/summary';
import { readSessionMetrics, readTurnMetrics } from '$lib/db/insights/ledger';
import { readContextTurns } from '$lib/db/runs/context';
import { needsUserApproval } from '$lib/db/runs/permissions';
import { db } from '$lib/db/schema/database';
import { deleteSessions } from '$lib/db/sessions/deleting';
import { createSessionFork } from '$lib/db/sessions/fork';
import { readStoredTurn, readTurn, readTurnsForEdits, upsertTurns } from '$lib/db/sessions/turns';
import { EMPTY_SEGMENT_HEADER } from '$lib/model/segment';
import { createAgentHarness } from '../../support/agentRun';
import { clearDatabase } from '../../support/database';
import {
  addTestProvider,
  createFinishEvent,
  createGate,
  createTextEvent,
  createToolCallEvent,
  readSessionBranch,
  sendAndWaitUntilIdle,
  startTestRunner
} from '../../support/harness';
import { addSearchTestSession, openTestIndex } from '../../support/searchIndex';

/** Returns `output`, and reports a change to `path` that a failing call takes back. */
const TEST_TOOL = {
  name: 'work',
  review: async ({ output, path, fails, repeatCount = 1 }) => ({
    changes: path && [{ path, added: 2, removed: 1 }],
    run: async () => (fails ? { changes: undefined } : { output: output.repeat(repeatCount) })
  })
};

const createRound = (inputs) => [
  createTextEvent('Working'),
  ...inputs.map((input) => createToolCallEvent('work', input)),
  createFinishEvent()
];

test('a step reads and writes as much at the 40th call as at the 10th, at equal context size', async () => {
  await addTestProvider({ contextLength: 4000 });
  const cost = { written: 0, read: 0 };
  onTestFinished(() => vi.restoreAllMocks());
  for (const method of ['put', 'add']) {
    const write = IDBObjectStore.prototype[method];
    vi.spyOn(IDBObjectStore.prototype, method).mockImplementation(function (row, ...rest) {
      if (this.name !== 'live') cost.written += JSON.stringify(row).length;
      return write.call(this, row, ...rest);
    });
  }
  const countRead = (row) => ((cost.read += JSON.stringify(row ?? '').length), row);
  for (const table of [db.segments, db.bundles]) {
    table.hook('reading', countRead);
    onTestFinished(() => table.hook('reading').unsubscribe(countRead));
  }
  const costs = [];
  function respond({ tools }) {
    if (!tools.length) return 'Summary';
    costs.push({ ...cost });
    return costs.length > 45 ? 'Done' : createRound([{ output: 'x', repeatCount: 8000, path: 'a.txt' }]);
  }
  startTestRunner({ tools: [TEST_TOOL], scripts: respond });
  await sendAndWaitUntilIdle('chat', 'go');

  for (const kind of ['written', 'read']) {
    const getCost = (call) => costs[call + 4][kind] - costs[call][kind];
    expect(getCost(40) / getCost(10), kind).toBeLessThan(1.05);
  }
  expect((costs[44].written - costs[40].written) / 4).toBeLessThan(2 * 8000);
  expect((await readSessionBranch('chat'))[0].parts.filter(({ output }) => output)).toHaveLength(45);
});

test('a file read writes its segment twice, and lists no directory', async () => {
  const agent = await createAgentHarness({ 'a.txt': 'text' });
  await agent.say();
  onTestFinished(() => vi.restoreAllMocks());
  const put = vi.spyOn(IDBObjectStore.prototype, 'put');
  const listKeys = vi.spyOn(agent.tree.handle, 'keys');
  await agent.use('read_file', { path: 'a.txt' });
  expect(put.mock.calls.flatMap(([{ part }]) => part?.state ?? [])).toEqual(['requested', 'done']);
  expect(listKeys).not.toHaveBeenCalled();
});

test('a step writes no ledger page, and the ledger still reports the usage of its open turn', async () => {
  await addTestProvider();
  const usage = { input: 100, output: 10 };
  const createCountedRound = () => [createToolCallEvent('work', { output: 'x' }), createFinishEvent(usage)];
  const gate = createGate();
  const scripts = [createCountedRound(), createCountedRound(), [gate, createFinishEvent(usage)]];
  startTestRunner({ tools: [TEST_TOOL], scripts });
  const idle = sendAndWaitUntilIdle('chat', 'go');
  await gate.reached;
  const [session] = await db.sessions.toCollection().primaryKeys();
  const readTokenCounts = async () =>
    [await readTurnMetrics({ from: 0, to: 2 * Date.now() }), await readSessionMetrics(session)].map(
      (metrics) => metrics.map(({ tokens }) => tokens)
    );
  expect((await db.ledger.toArray()).flatMap((page) => unpackLedgerPage(page))).toMatchObject([
    { usage: undefined }
  ]);
  expect(await readTokenCounts()).toEqual([[220], [220]]);
  gate.open();
  await idle;
  expect(await readTokenCounts()).toEqual([[330], [330]]);
});

test('the header, edit totals and search index that steps maintain equal a rebuild', async () => {
  const input = fc.record({
    output: fc.constantFrom('alpha', 'bravo', 'charlie'),
    path: fc.constantFrom(undefined, 'a.txt', 'b.txt'),
    fails: fc.boolean()
  });
  const rounds = fc.array(fc.array(input, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 });
  const scripts = [];
  let incrementalIndex;
  const editMismatches = [];
  async function compareRunningEdits() {
    const { id } = await db.sessions.get({ uuid: 'chat' });
    const [[sparse], whole] = [await readTurnsForEdits(id, [0]), await readTurn(id, 0)];
    const listEdits = ({ parts }) => JSON.stringify(Object.entries(parts).filter(([, part]) => part.changes));
    if (listEdits(sparse) !== listEdits(whole)) editMismatches.push(listEdits(sparse));
  }
  startTestRunner({
    tools: [TEST_TOOL],
    scripts: () => [
      () => incrementalIndex.settle(),
      compareRunningEdits,
      ...(scripts.shift() ?? [createTextEvent('Done'), createFinishEvent()])
    ]
  });
  const property = fc.property(rounds, async (rounds) => {
    await clearDatabase();
    await addTestProvider();
    incrementalIndex = openTestIndex();
    scripts.push(...rounds.map(createRound));
    const session = await sendAndWaitUntilIdle('chat', 'go');
    const turn = await readTurn(session.id, 0);

    const emptyHeader = { ...EMPTY_SEGMENT_HEADER, partCount: turn.parts.length };
    expect((await readStoredTurn(session.id, 0)).segments).toEqual(settleParts(emptyHeader, turn.parts));
    const rebuilt = { parents: session.parents, head: session.head };
    updateSessionSummary(rebuilt, [turn]);
    expect(session.edits?.[0] ?? []).toEqual(rebuilt.edits?.[0] ?? []);
    expect(session.changes).toEqual(rebuilt.changes);
    const [{ parts: editParts }] = await readTurnsForEdits(session.id, [0]);
    expect(Object.entries(editParts)).toEqual(Object.entries(turn.parts).filter(([, part]) => part.changes));
    expect((await readSessionBranch(await createSessionFork(session.id)))[0].parts).toEqual(turn.parts);

    expect(editMismatches).toEqual([]);

    const rebuiltIndex = openTestIndex();
    for (const query of ['alpha', 'bravo charlie', 'go working', 'done -alpha'])
      expect(await incrementalIndex.find(query, { hits: 20 })).toEqual(
        await rebuiltIndex.find(query, { hits: 20 })
      );
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

const createText = (text, type = 'text') => ({ type, text });
const LARGE_PARTS = [
  createText('early'),
  createText(' '.repeat(1_000_001)),
  createText('so far', 'summary'),
  createText('late')
];

test('context is read back only to the latest summary', async () => {
  const id = await addSearchTestSession('Title', [
    'first',
    { prompt: 'second', parts: LARGE_PARTS },
    'third'
  ]);
  expect(await readContextTurns(await db.sessions.get(id), 2)).toMatchObject([
    { prompt: 'second', parts: LARGE_PARTS.slice(2) },
    { prompt: 'third' }
  ]);
});

test('an omission notice from before the summary stays in the context', async () => {
  const notice = { type: 'notice', level: 'warning', text: '', omitted: { reason: 'refused', hash: 'hash' } };
  const id = await addSearchTestSession('Title', [{ parts: [notice, ...LARGE_PARTS] }]);
  const [{ parts }] = await readContextTurns(await db.sessions.get(id), 0);
  expect(parts).toEqual([notice, ...LARGE_PARTS.slice(2)]);
  expect(dropSummarizedParts([await readTurn(id, 0)])[0].parts).toEqual(parts);
});

test.each([
  ['local', false],
  ['', true]
])(
  'a version 1 session whose first turn has provider "%s" needs approval: %s',
  async (provider, expected) => {
    await db.workspaces.put({ id: 'site', name: 'Site', approvals: ['write:'] });
    const id = await addSearchTestSession('Title', [{ model: { provider, id: 'model' } }], {
      workspace: 'site'
    });
    expect(await needsUserApproval(await db.sessions.get(id), { kind: 'write', changes: [] })).toBe(expected);
  }
);

test('replacing or deleting a segmented turn leaves no segment and no search match', async () => {
  const id = await addSearchTestSession('Title', [
    { parts: LARGE_PARTS },
    { parts: LARGE_PARTS.with(3, createText('last')) }
  ]);
  const { find } = openTestIndex();
  expect((await find('late')).sessions[0].hits).toMatchObject([{ seq: 0, kind: 'response', text: 'late' }]);
  await upsertTurns(id, [{ ...(await readTurn(id, 0)), parts: [createText('short')] }]);
  const countMatches = async (query) => (await find(query)).total;
  expect([await countMatches('"late"'), await countMatches('short last'), await db.segments.count()]).toEqual(
    [0, 1, 4]
  );
  await deleteSessions([id]);
  expect([await countMatches('last'), await db.segments.count()]).toEqual([0, 0]);
});

test.each([
  ['Chinese text', '資料庫 ', true],
  ['a leading byte order mark', '\ufeffid,name\r\n', true],
  ['a lone surrogate', 'cut \ud83d', false]
])('a long tool output with %s is read back unchanged', async (_, output, isDeflated) => {
  await addTestProvider();
  startTestRunner({ tools: [TEST_TOOL], scripts: [createRound([{ output, repeatCount: 1000 }]), 'Done'] });
  const { id } = await sendAndWaitUntilIdle('chat', 'go');
  expect(structuredClone(await readTurn(id, 0)).parts[1].output).toBe(output.repeat(1000));
  expect(await db.segments.filter((row) => 'deflatedOutput' in row).count()).toBe(Number(isDeflated));
});

test('a lost segment marks its turn as damaged, and the other parts keep their indexes', async () => {
  const id = await addSearchTestSession('Title', [{ parts: LARGE_PARTS }]);
  await db.segments.delete([id, 0, 1]);
  expect(await readTurn(id, 0)).toMatchObject({
    error: { code: 'damaged' },
    parts: LARGE_PARTS.with(1, { type: 'unknown' })
  });
});

test.each(['default', 'autoApprove', 'autopilot'])(
  'an unknown kind of request needs approval at level %s',
  (level) => {
    for (const kind of ['command', 'constructor'])
      expect(requiresApproval({ kind }, level, ['write:', `${kind}:`])).toBe(true);
  }
);

test('a request without approval keys is not covered by remembered approvals', () => {
  expect(requiresApproval({ kind: 'secret', paths: [], writes: true }, 'default', [])).toBe(true);
});
