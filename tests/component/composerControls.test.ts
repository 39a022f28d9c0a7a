import { render, screen, waitFor, within } from '@testing-library/svelte';
import user from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { submitUserMessage } from '$lib/db/runs/messages';
import { commitStep, dispatchNextBatch } from '$lib/db/runs/run';
import { db } from '$lib/db/schema/database';
import { findSession } from '$lib/db/sessions/sessions';
import { saveMcpServer } from '$lib/db/settings/mcp';
import { readFavouriteModels } from '$lib/db/settings/modelPreferences';
import { ChatModel } from '$lib/ui/chat/chatModel.svelte';
import Composer from '$lib/ui/composer/Composer.svelte';
import { describeContextLength } from '$lib/ui/composer/models/modelFacts';
import Overlays from '$lib/ui/kit/Overlays.svelte';
import PendingList from '$lib/ui/queue/PendingList.svelte';
import ToolStep from '$lib/ui/transcript/ToolStep.svelte';
import { addTestProvider, createTestMessage } from '../support/harness';

const findButton = (name) => screen.findByRole('button', { name });
const queryAgentControls = () => screen.queryAllByRole('button', { name: /^(Target|Agent|Permissions):/ });

async function renderComposer(uuid = 'chat') {
  await addTestProvider();
  const chat = new ChatModel(uuid);
  render(Composer, { chat });
  render(Overlays);
  await findButton(/^Model: (?!No model)/);
  await waitFor(() => expect(chat.loaded && chat.draft.loaded).toBe(true));
  return { chat, input: screen.getByRole<HTMLTextAreaElement>('textbox', { name: 'Chat input' }) };
}

async function addFinishedTurns(uuid, prompts, workspace = '') {
  for (const prompt of prompts) {
    await submitUserMessage(uuid, createTestMessage(prompt), 'queue', { workspace });
    const { id } = await findSession(uuid);
    await dispatchNextBatch(id, Date.now());
    await commitStep(
      { session: id, seq: (await findSession(uuid)).head },
      { end: { status: 'done' } },
      Date.now()
    );
  }
}

test('a plain chat says where prompts go, and has the agent’s controls one click away', async () => {
  await renderComposer();
  await screen.findByText('Prompts go to 127.0.0.1');
  const revealButton = await findButton('More controls');
  expect(queryAgentControls()).toHaveLength(0);
  await user.click(revealButton);
  expect(queryAgentControls()).toHaveLength(3);
  expect(await findButton('Target: Local tools')).toHaveFocus();
  await user.keyboard('{Enter}');
  expect(await screen.findByRole('option', { name: 'Local' })).toHaveAccessibleDescription(
    /Prompts go to 127/
  );
});

test.each([
  [
    'an MCP server',
    () => saveMcpServer({ id: 's', name: 's', url: 'http://127.0.0.1/mcp', headers: [], tools: [] })
  ],
  ['a raised permission level', (chat) => chat.draft.update({ permission: 'autopilot' })],
  ['another agent', (chat) => chat.draft.update({ agent: 'plan' })],
  ['the history tools', (chat) => chat.draft.update({ hasHistoryTools: true })]
])('the agent’s controls appear with %s', async (_, change) => {
  const { chat } = await renderComposer();
  await findButton('More controls');
  await change(chat);
  await waitFor(() => expect(queryAgentControls()).toHaveLength(3));
});

test('the effort is set and unset from the composer', async () => {
  const { chat } = await renderComposer();
  for (const [choice, expectedOptions] of [
    ['High', { effort: 'high' }],
    ['Default', {}]
  ] as const) {
    await user.click(await findButton(/^Effort/));
    await user.click(await screen.findByRole('option', { name: choice }));
    await findButton(`Effort: ${choice}`);
    expect(chat.options).toEqual(expectedOptions);
  }
});

test('the model picker describes and searches models, and lists favourites, then recents', async () => {
  const createModel = (id, fields = {}) => ({
    id,
    name: id,
    contextLength: 200_000,
    contextSource: 'provider',
    ...fields
  });
  await db.providers.put({
    id: 'vendor',
    kind: 'compatible',
    name: 'Vendor',
    baseUrl: 'https://models.example/v1',
    apiKey: 'key',
    maxParallel: 1,
    models: [
      createModel('unpriced', { contextSource: 'assumed' }),
      createModel('vision', {
        price: { input: 3, output: 0.25 },
        thinks: true,
        accepts: { image: true, pdf: false }
      })
    ]
  });
  await renderComposer();
  async function openPicker() {
    await user.click(await findButton(/^Model/));
    return (await screen.findAllByRole('option')).map(
      (option) => option.querySelector('.truncate').textContent
    );
  }
  const getOption = (name) => screen.getByRole('option', { name });

  expect(await openPicker()).toEqual(['model', 'other', 'unpriced', 'vision', 'Add Model Provider...']);
  expect(getOption('vision')).toHaveAccessibleDescription(
    /200K context · \$3 in, \$0\.25 out.*Reasoning.*Images/
  );
  expect(getOption('unpriced')).toHaveAccessibleDescription(/Context unknown · Price unknown/);
  expect(getOption('other')).toHaveAccessibleDescription(/100K context · Free/);
  await user.type(screen.getByRole('combobox'), 'unpr{Control>}d{/Control}');
  await findButton('Remove from Favourites');
  await user.clear(screen.getByRole('combobox'));
  await user.type(screen.getByRole('combobox'), 'vendor images{Enter}');
  await findButton('Model: vision');

  expect((await openPicker()).slice(0, 4)).toEqual(['unpriced', 'vision', 'model', 'other']);
  await user.click(await within(getOption('unpriced')).findByTitle('Remove from Favourites'));
  await expect.poll(readFavouriteModels).toEqual([]);
  expect(screen.getByRole('dialog')).toBeInTheDocument();
});

test('context sizes read as their makers publish them', () => {
  const sizes = [512, 8192, 128_000, 131_072, 1_047_576, 1_048_576, 1_500_000].map(
    (contextLength) => describeContextLength({ contextLength, contextSource: 'provider' }).split(' ')[0]
  );
  expect(sizes).toEqual(['512', '8K', '128K', '128K', '1M', '1M', '1.5M']);
});

test('Up recalls this chat’s prompts, then those of its workspace, and never replaces typed text', async () => {
  await addFinishedTurns('elsewhere', ['private'], 'other-workspace');
  await addFinishedTurns('earlier', ['oldest', 'first']);
  await addFinishedTurns('chat', ['first', 'see #ear', 'two\nlines']);
  const { input } = await renderComposer();
  async function pressAndExpect(keys, expectedText) {
    await user.keyboard(keys);
    await waitFor(() => expect(input).toHaveValue(expectedText));
  }
  input.focus();
  await pressAndExpect('{ArrowUp}', 'two\nlines');
  await pressAndExpect('{ArrowUp}', 'see #ear');
  await pressAndExpect('{ArrowUp}{ArrowUp}', 'oldest');
  await pressAndExpect('{ArrowUp}{ArrowDown}', 'first');
  await pressAndExpect('{Escape}', '');
  await pressAndExpect('{ArrowUp}', 'two\nlines');
  await pressAndExpect('{ArrowDown}', '');
  await pressAndExpect('{ArrowUp}', 'two\nlines');
  await pressAndExpect('!{ArrowUp}{ArrowDown}{Escape}', 'two\nlines!');
});

test('a queued message names its attachments', () => {
  const attachments = ['a.txt', 'b.txt', 'c.txt'].map((name) => ({ name, mediaType: 'text/plain' }));
  const pending = [
    { ...createTestMessage('Compare', { attachments }), id: 1, session: 1, kind: 'queue', order: 0 }
  ];
  render(PendingList, { draft: new ChatModel('chat').draft, pending });
  expect(screen.getByRole('img', { name: 'Attached: a.txt, b.txt, c.txt' })).toHaveTextContent(
    /a\.txt\s*b\.txt\s*\+1/
  );
});

test.each([
  [{ name: 'mcp_tracker_find', input: { limit: 5, text: 'open\nbugs' } }, 'Ran tracker/find open bugs'],
  [{ name: 'mcp_tracker_get', input: { id: 42 } }, 'Ran tracker/get 42'],
  [{ name: 'shell', input: { command: ['git', 'status'] } }, 'shell git status'],
  [{ name: 'Bash', input: { command: 'ls -l' } }, 'Bash ls -l'],
  [{ name: 'terminal', label: 'Ran a command', input: { command: 'make' } }, 'Ran a command make'],
  [{ name: 'read', label: 'Read a.ts', input: { path: '/src/a.ts' } }, 'Read a.ts'],
  [{ name: 'task_complete', input: { summary: 'Done' } }, 'Finished the task']
])('a collapsed tool step shows its main argument once: %j', (fields, expectedSummary) => {
  const { container } = render(ToolStep, { call: { type: 'tool', id: 'call', state: 'done', ...fields } });
  expect(container.querySelector('summary').textContent.replace(/\s+/g, ' ').trim()).toBe(expectedSummary);
});
