import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { assembleAgent, createAgentForTurn } from '$lib/agent/agents';
import { BASE_SYSTEM_PROMPT } from '$lib/agent/prompts';
import { ModelError } from '$lib/core/model';
import { getRerunChatOptions } from '$lib/core/options';
import { getPromptDates } from '$lib/core/promptDate';
import { submitUserMessage } from '$lib/db/runs/messages';
import { db } from '$lib/db/schema/database';
import { saveDraft } from '$lib/db/sessions/drafts';
import { createSessionFork } from '$lib/db/sessions/fork';
import { findSession } from '$lib/db/sessions/sessions';
import { readStandingInstructions, saveInstructions } from '$lib/db/settings/instructions';
import { listMcpServers, saveMcpServer } from '$lib/db/settings/mcp';
import { saveModelDefaults } from '$lib/db/settings/modelPreferences';
import { saveProvider, updateModelInfo } from '$lib/db/settings/providers';
import { pickChatOptions } from '$lib/model/options';
import { createSearchEvent } from '$lib/providers/adapters/webSearch';
import { runImport } from '$lib/transfer/import/pipeline';
import {
  applyServerRenames,
  DIRECTORY_TOOL_NAMES,
  listEnabledKeys,
  listToolGroups,
  setEnabledKeys
} from '$lib/ui/options/toolGroups';
import { createAgentHarness } from '../../support/agentRun';
import {
  exportBackupZip,
  exportChatText,
  exportMarkdownFile,
  importDirectoryFiles
} from '../../support/backups';
import { clearDatabase } from '../../support/database';
import {
  addTestProvider,
  createFinishEvent,
  createTestMessage,
  createTextEvent,
  formatMessageLines,
  readSessionBranch,
  sendAndWaitUntilIdle,
  startTestRunner,
  TEST_MODEL,
  waitUntilIdle
} from '../../support/harness';
import { createMemoryTree } from '../../support/memoryDirectory';

const HOUR_MS = 3_600_000;
const readLastTurn = async (uuid = 'a') => (await readSessionBranch(uuid)).at(-1);
const restoreBackup = (file) => runImport([{ file, path: file.name }]);

test('a turn records the chat’s options over the model’s defaults, without those that the model lacks', async () => {
  await addTestProvider();
  const provider = await db.providers.get('local');
  await saveModelDefaults(TEST_MODEL, { effort: 'low', temperature: 1, maxOutputTokens: 900 });
  // Refreshing the list keeps the defaults.
  await saveProvider({ ...provider, models: [{ ...provider.models[0], maxOutput: 500 }] });
  const { requests } = startTestRunner();
  await sendAndWaitUntilIdle('a', 'one', { temperature: 0, webSearch: true });

  const expected = { effort: 'low', temperature: 0, maxOutputTokens: 500 };
  expect(pickChatOptions(requests[0].options)).toEqual(expected);
  expect(pickChatOptions(await readLastTurn())).toEqual(expected);
});

test('the first message moves the draft’s options to the session, and a fork keeps them', async () => {
  await addTestProvider();
  startTestRunner();
  await saveDraft('a', { options: { effort: 'high' } });
  const { id } = await sendAndWaitUntilIdle('a', 'one');
  expect((await findSession(await createSessionFork(id))).options).toEqual({ effort: 'high' });
  expect((await db.drafts.get('a')).options).toBeUndefined();
});

test.each([
  ['temperature', "Unsupported parameter: 'temperature' is not supported with this model."],
  ['effort', 'Unrecognized request argument supplied: reasoning_effort'],
  ['effort', '"llama3" does not support thinking']
])('a refused %s is reported once and not sent again: %s', async (name, message) => {
  await addTestProvider();
  const { requests } = startTestRunner({ scripts: [[new ModelError('rejected', message, { status: 400 })]] });
  const options = { effort: 'high', temperature: 0.5 };
  await sendAndWaitUntilIdle('a', 'one', options);
  await sendAndWaitUntilIdle('a', 'two', options);

  expect(requests.map((request) => request.options[name])).toEqual([options[name], undefined, undefined]);
  const [first, second] = await readSessionBranch('a');
  expect(first.parts).toMatchObject([{ omitted: { reason: name } }, { text: 'ok' }]);
  expect(first[name]).toBeUndefined();
  expect(second.parts).toMatchObject([{ text: 'ok' }]);
});

test('a refused value fails the turn with the server’s message', async () => {
  await addTestProvider();
  const message = "Unsupported value: 'reasoning_effort' does not support 'max' with this model.";
  const { requests } = startTestRunner({ scripts: [[new ModelError('rejected', message, { status: 400 })]] });
  await sendAndWaitUntilIdle('a', 'one', { effort: 'max' });
  expect(await readLastTurn()).toMatchObject({ status: 'failed', error: { message } });
  expect(requests).toHaveLength(1);
});

test.each([
  ['keeps the turn’s options', { current: { effort: 'low' }, lastSent: { effort: 'low' } }, {}],
  [
    'takes an unsent change',
    { current: { temperature: 1 }, lastSent: { effort: 'low' } },
    { effort: undefined, temperature: 1 }
  ],
  ['fills in for another model', { current: { temperature: 1 }, isOtherModel: true }, { temperature: 1 }],
  ['does not search because a file says so', { isImported: true }, { webSearch: undefined }],
  ['keeps a tool off', { current: { disabledTools: ['grep'] } }, { disabledTools: ['delete', 'grep'] }],
  [
    'gets a tool that was just switched on',
    { lastSent: { disabledTools: ['delete'] } },
    { disabledTools: undefined }
  ]
])('a rerun %s', (_, context, expectedChanges) => {
  const turn = { effort: 'high', webSearch: true, disabledTools: ['delete'] };
  const { current = {}, lastSent = current } = context;
  expect(getRerunChatOptions(turn, { ...context, current, lastSent })).toEqual({
    ...turn,
    ...expectedChanges
  });
});

test('instructions replace the persona, in the order user, workspace, chat', async () => {
  await addTestProvider();
  await db.workspaces.put({ id: 'site', name: 'site' });
  const { requests } = startTestRunner({ createAgent: createAgentForTurn });
  await sendAndWaitUntilIdle('a', 'one');
  await saveInstructions('', 'User text.');
  await saveInstructions('site', 'Workspace text.');
  await sendAndWaitUntilIdle('a', 'two');
  await submitUserMessage('b', createTestMessage('three', { instructions: 'Chat text.' }), 'queue', {
    workspace: 'site'
  });
  await waitUntilIdle();

  expect(requests.map(({ system }) => system.split(/\n\nToday is .*\d{4}-\d\d-\d\d\)\.$/))).toEqual([
    [BASE_SYSTEM_PROMPT, ''],
    ['User text.', ''],
    ['User text.\n\nWorkspace text.\n\nChat text.', '']
  ]);
  const turns = [...(await readSessionBranch('a')), ...(await readSessionBranch('b'))];
  expect(turns.map((turn) => turn.standingInstructions)).toEqual([
    undefined,
    'User text.',
    'User text.\n\nWorkspace text.'
  ]);
  expect(await exportChatText('b')).not.toContain('User text.');
});

test('a custom agent’s instructions replace the persona', async () => {
  await db.library.put({ id: 'poet', kind: 'agent', stem: 'poet', text: 'Answer in verse.' });
  expect((await assembleAgent({ agent: 'poet' }, { mcp: [] })).system).toBe('Answer in verse.');
});

test('a restore gives standing instructions to the workspace of the same name', async () => {
  await db.workspaces.put({ id: 'there', name: 'site' });
  await saveInstructions('', 'User text.');
  await saveInstructions('there', 'Workspace text.');
  const backup = await exportBackupZip();
  await clearDatabase();
  await db.workspaces.put({ id: 'here', name: 'site' });
  await restoreBackup(backup);
  expect(await readStandingInstructions('here')).toEqual(['User text.', 'Workspace text.']);
});

test('the last date that a model gets is today’s, and a request within a day extends the previous one', async () => {
  const getIsoDate = (timestamp) => new Date(timestamp).toLocaleDateString('sv');
  const listDates = (turns) => {
    const { system, notes } = getPromptDates(turns);
    return [system, ...turns.map(({ seq }) => notes.get(seq))];
  };
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 40 }), { minLength: 2 }), (gapsInHours) => {
      let startedAt = Date.UTC(2027, 2, 13);
      const turns = gapsInHours.map((gap, seq) => ({
        seq,
        model: TEST_MODEL,
        startedAt: (startedAt += gap * HOUR_MS)
      }));
      const dates = listDates(turns);
      expect(dates.findLast(Boolean)).toContain(getIsoDate(startedAt));
      if (gapsInHours.at(-1) < 24) expect(dates.slice(0, -1)).toEqual(listDates(turns.slice(0, -1)));
    }),
    { seed: 18 }
  );
});

test('a change of day is a note before the prompt', async () => {
  await addTestProvider();
  let now = new Date(2027, 0, 10, 23, 59).getTime();
  const { requests } = startTestRunner({ clock: { now: () => now } });
  await sendAndWaitUntilIdle('a', 'one');
  now += HOUR_MS;
  await sendAndWaitUntilIdle('a', 'two');
  expect(requests[1].system).toBe(requests[0].system);
  expect(formatMessageLines(requests[1]).at(-1)).toBe(
    'user: (The date is now Monday, January 11, 2027 (2027-01-11).) | two'
  );
});

test('a tool that is switched off is neither offered nor run', async () => {
  const mcp = ['one/a', 'one/b', 'two/a'].map((key) => {
    const [server, tool] = key.split('/');
    return { name: `mcp_${server}_${tool}`, server, tool, run: async () => 'ran' };
  });
  const agent = await createAgentHarness({ 'a.txt': 'a' }, { mcp });
  const call = await agent.use('delete', { path: 'a.txt' }, { disabledTools: ['delete', 'one/b', 'two/*'] });

  const names = agent.requests[0].tools.map(({ name }) => name);
  expect(names.filter((name) => /^(mcp|delete|move)/.test(name))).toEqual(['move', 'mcp_one_a']);
  expect(call.state).toBe('error');
  expect(await agent.disk()).toEqual({ 'a.txt': 'a' });
});

test('an MCP tool stays off when its server is renamed, until another server takes the name', async () => {
  const tools = ['a', 'b'].map((name) => ({ name, description: '', inputSchema: {}, readOnly: true }));
  const saveServer = (id, name) => saveMcpServer({ id, name, url: 'http://127.0.0.1:1', headers: [], tools });
  const disabledTools = ['old/a', 'delete'];
  await addTestProvider();
  for (const name of ['old', 'interim', 'new']) await saveServer('first', name);
  const { requests } = startTestRunner({ createAgent: createAgentForTurn });
  await sendAndWaitUntilIdle('a', 'go', { disabledTools });
  expect(requests[0].tools.map(({ name }) => name)).toEqual(['mcp_new_b']);
  expect(applyServerRenames(disabledTools, await listMcpServers())).toEqual(['new/a', 'delete']);

  await saveServer('second', 'old');
  expect(applyServerRenames(disabledTools, await listMcpServers())).toEqual(disabledTools);
});

test('every built-in tool has a switch', async () => {
  const { tools } = await assembleAgent({}, { tree: await createMemoryTree(), mcp: [] });
  expect(tools.map(({ name }) => name).sort()).toEqual(DIRECTORY_TOOL_NAMES.toSorted());
});

test('switching a server off also covers the tools that it adds later', () => {
  const listServerTools = (...names) =>
    listToolGroups(
      [],
      [{ name: 'docs', enabled: true, switchedOff: [], tools: names.map((name) => ({ name })) }]
    )[0];
  const disabledTools = setEnabledKeys(listServerTools('a'), ['grep'], []);
  expect(listEnabledKeys(listServerTools('a', 'b'), disabledTools)).toEqual([]);
  expect(setEnabledKeys(listServerTools('a', 'b'), disabledTools, ['docs/b'])).toEqual(['grep', 'docs/a']);
});

test('a model that cannot search and call tools at once says so, and searches', async () => {
  const agent = await createAgentHarness({});
  await updateModelInfo(TEST_MODEL, { optionSupport: { webSearch: 'withoutTools' } });
  await agent.say({ webSearch: true });
  expect(agent.requests).toMatchObject([{ tools: [], options: { webSearch: true } }]);
  expect((await agent.turn()).parts[0].omitted.reason).toBe('toolsWithSearch');
});

test('a search ends its turn, and survives each export and import with the turn’s options', async () => {
  await addTestProvider();
  await updateModelInfo(TEST_MODEL, { optionSupport: { webSearch: 'always' } });
  const search = createSearchEvent(['tide times'], [{ url: 'https://b.example/' }], {
    meta: { providerTool: {} }
  });
  const finish = createFinishEvent({ input: 90_000, output: 5, webSearchCount: 1 });
  const { requests } = startTestRunner({
    scripts: [[search, createTextEvent('1. [Tides](<https://b.example/>)'), finish]]
  });
  await sendAndWaitUntilIdle('a', 'one', { webSearch: true, effort: 'high', instructions: 'Be brief.' });
  const turn = await readLastTurn();
  expect(turn).toMatchObject({ status: 'done', usage: { webSearchCount: 1 } });
  expect(turn.parts[0]).not.toHaveProperty('meta');

  // The searched pages count as input, but do not fill the context.
  await sendAndWaitUntilIdle('a', 'two');
  expect(requests.slice(1).map((request) => formatMessageLines(request)[1])).toEqual([
    expect.stringMatching(/tide times[^]*b\.example/)
  ]);

  expect(await (await exportMarkdownFile('a')).text()).toMatch(/web_search tide times[^]*1\. \[Tides\]/);
  const [chatText, backup] = [await exportChatText('a'), await exportBackupZip()];
  for (const importFile of [
    () => importDirectoryFiles({ 'chat.json': chatText }),
    () => restoreBackup(backup)
  ]) {
    await clearDatabase();
    await importFile();
    const [imported] = await readSessionBranch('a');
    expect(imported).toMatchObject({
      ...pickChatOptions(turn),
      parts: turn.parts,
      usage: { webSearchCount: 1 }
    });
  }
});
