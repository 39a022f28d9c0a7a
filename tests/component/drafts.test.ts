import { cleanup, fireEvent, render, screen, waitFor, within } from '@testing-library/svelte';
import userEvent from '@testing-library/user-event';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readBlob } from '$lib/db/files/blobs';
import { submitUserMessage } from '$lib/db/runs/messages';
import { commitStep, dispatchNextBatch } from '$lib/db/runs/run';
import { db } from '$lib/db/schema/database';
import { waitForPendingWrites } from '$lib/db/sessions/activity';
import { moveUnsentDraft, readDraft, saveDraft, storeDraftFiles } from '$lib/db/sessions/drafts';
import { findSession } from '$lib/db/sessions/sessions';
import { chooseAgent } from '$lib/ui/agents/customAgents';
import { ChatModel } from '$lib/ui/chat/chatModel.svelte';
import { unsavedWrites } from '$lib/ui/chat/unsavedWrites';
import { loadCommands } from '$lib/ui/commands/registry.svelte';
import Composer from '$lib/ui/composer/Composer.svelte';
import { submitDraft } from '$lib/ui/composer/submit';
import '$lib/ui/kit/Menu.svelte';
import Overlays from '$lib/ui/kit/Overlays.svelte';
import { waitUntil } from '$lib/ui/kit/waitUntil.svelte';
import PendingList from '$lib/ui/queue/PendingList.svelte';
import { copySessionMarkdown } from '$lib/ui/transcript/copy';
import { LiveTextSubscriber } from '$lib/ui/transcript/liveText.svelte';
import { getRerunOptions } from '$lib/ui/transcript/turnActions';
import TurnView from '$lib/ui/transcript/TurnView.svelte';
import { clearDatabase } from '../support/database';
import { addTestProvider, createTestMessage, readSessionBranch, waitForQuery } from '../support/harness';

vi.mock('$app/navigation', () => ({ goto: async () => {} }));
vi.mock('$lib/workers/catalogClient', () => ({
  runInCatalogWorker: async (call) => call(await import('$lib/db/sessions/fork'))
}));

const getButton = (name) => screen.getByRole('button', { name });
const clickButton = async (name) => userEvent.click(await screen.findByRole('button', { name }));
const getTextbox = (name) => screen.getByRole('textbox', { name });
const waitForMessage = () => waitForQuery(() => db.pending.toCollection().first());

/** Renders a composer with its own model of chat `a`, as a separate window does. */
async function openWindow() {
  const chat = new ChatModel('a');
  const { container, unmount } = render(Composer, { chat });
  await waitUntil(() => chat.loaded && chat.draft.loaded && !!chat.model);
  return { chat, unmount, input: container.querySelector('textarea') };
}

async function storeTestFile(name) {
  await storeDraftFiles('a', [{ hash: name, bytes: new Uint8Array([1]) }]);
  return { name, hash: name, mediaType: 'text/plain', size: 1 };
}

/** Adds a turn to session `a` and returns it. It stays running if `status` is null. */
async function addTurn(prompt, extras = {}, status = 'done') {
  await submitUserMessage('a', createTestMessage(prompt, extras), 'queue');
  await dispatchNextBatch((await findSession('a')).id, 0);
  const readLastTurn = async () => (await readSessionBranch('a')).at(-1);
  const parts = [{ type: 'text', text: `Answer to ${prompt}` }];
  if (status) await commitStep(await readLastTurn(), { parts, end: { status } }, 0);
  return readLastTurn();
}

async function openTurn(turn) {
  await addTestProvider();
  const view = await openWindow();
  render(Overlays);
  render(TurnView, { chat: view.chat, turn, live: undefined });
  return view;
}

/** Runs `action` while every write fails as it does when storage is full. */
async function runWithFullStorage(action) {
  const spies = ['add', 'put'].map((method) =>
    vi.spyOn(IDBObjectStore.prototype, method).mockImplementation(() => {
      throw new DOMException('Full', 'QuotaExceededError');
    })
  );
  await action().catch((error) => expect(error.name).toBe('QuotaExceededError'));
  spies.forEach((spy) => spy.mockRestore());
}

const COMMAND_KINDS = [
  ...[
    'type',
    'type',
    'typeInBoth',
    'typeWhileSending',
    'typeWithFullStorage',
    'edit',
    'editInBoth',
    'attach'
  ],
  ...['send', 'sendWithFullStorage', 'compact', 'clear', 'scroll', 'reopen']
];

async function runScenario(commands) {
  cleanup();
  await clearDatabase();
  await addTestProvider();
  await addTurn('first', {}, null);
  const windows = [await openWindow(), await openWindow()];
  const expected = { composer: [], editor: [], sent: [] };
  let wordCount = 0;
  const createWord = (list) => (expected[list].push(`w${++wordCount}.`), `w${wordCount}.`);
  const typeWord = ({ input }) =>
    fireEvent.input(input, { target: { value: input.value + createWord('composer') } });
  const typeInEditor = ({ chat: { draft } }) =>
    draft.setEdit('turn:t', {
      text: (draft.getEdit('turn:t')?.text ?? '') + createWord('editor'),
      attachments: []
    });
  const listWords = (value) => (JSON.stringify(value ?? '').match(/w\d+\./g) ?? []).sort();
  const listMessageWords = (text, attachments) => listWords([text, attachments.map(({ name }) => name)]);

  for (const [kind, windowIndex] of commands) {
    const view = windows[windowIndex];
    const { chat } = view;
    const { draft } = chat;
    const send = () => (expected.sent.push(...expected.composer.splice(0)), submitDraft(chat, 'queue'));
    const actions = {
      type: () => typeWord(view),
      typeInBoth: () => Promise.all(windows.map(typeWord)),
      typeWhileSending: () => Promise.all([send(), draft.update({ text: createWord('composer') })]),
      async typeWithFullStorage() {
        await runWithFullStorage(() => draft.update({ text: draft.current.text + createWord('composer') }));
        await actions.reopen();
        await typeWord(windows[windowIndex]);
      },
      edit: () => typeInEditor(view),
      editInBoth: () => Promise.all(windows.map(typeInEditor)),
      attach: async () =>
        draft.update({
          attachments: [...draft.current.attachments, await storeTestFile(createWord('composer'))]
        }),
      send,
      async sendWithFullStorage() {
        await runWithFullStorage(() => submitDraft(chat, 'queue'));
        await typeWord(view);
      },
      compact: () => chat.send(chat.createMessage('', { task: 'compact' })),
      clear: () => ((expected.composer = []), draft.update({ text: '', attachments: [] })),
      scroll: () => draft.update({ place: { seq: 0, offset: wordCount } }),
      async reopen() {
        view.unmount();
        windows[windowIndex] = await openWindow();
      }
    };
    await actions[kind]();
    await waitForPendingWrites();

    // Two simultaneous writes may both keep the text that they started from, so repeated words count once.
    const expectWords = (actual, list) => expect(new Set(actual)).toEqual(new Set(expected[list]));
    const stored = await readDraft('a');
    for (const { chat, input } of windows) {
      await vi.waitFor(
        () => {
          expectWords(listMessageWords(input.value, chat.draft.current.attachments), 'composer');
          expectWords(listWords(chat.draft.getEdit('turn:t')?.text), 'editor');
          expect(input.value).toBe(stored?.text ?? '');
          expect(chat.draft.current.edits).toEqual(stored?.edits);
        },
        { interval: 1, timeout: 15_000 }
      );
    }
    const messages = await db.pending.toArray();
    expectWords(
      messages.flatMap(({ prompt, attachments }) => listMessageWords(prompt, attachments)),
      'sent'
    );
    for (const { hash } of [...messages, stored].flatMap((row) => row?.attachments ?? []))
      expect(await readBlob(hash)).toBeDefined();
  }
}

test('typed text and attached files stay in every window until they are sent or cleared', () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.constantFrom(...COMMAND_KINDS), fc.nat(1)), { minLength: 6, maxLength: 14 }),
      runScenario
    ),
    { seed: 12, numRuns: 15, endOnFailure: true }
  ));

test('text whose write is unfinished when the page unloads is saved after the reload', async () => {
  const { draft } = new ChatModel('a');
  await draft.update({ text: 'typed' });
  const write = draft.update({ text: 'typed last' });
  dispatchEvent(new Event('pagehide'));
  await write;
  // The state after the browser has aborted that write.
  await db.drafts.update('a', { text: 'typed' });

  const reloaded = await import('$lib/ui/chat/unsavedWrites.ts?reloaded');
  for (const [uuid, unsaved] of reloaded.unsavedWrites) unsavedWrites.set(uuid, unsaved);
  expect(new ChatModel('a').draft.current.text).toBe('typed last');
  await waitForQuery(async () => (await readDraft('a')).text === 'typed last');
});

test('a prompt that waits for a file is not sent if the file is refused', async () => {
  await addTestProvider();
  const { chat } = await openWindow();
  await chat.draft.update({ text: 'see the file' });
  const { promise: addition, resolve } = Promise.withResolvers();
  void chat.draft.trackPendingAddition(addition);
  const submission = submitDraft(chat, 'queue');
  resolve(false);
  await submission;
  expect(await db.pending.count()).toBe(0);
  expect(chat.draft.current.text).toBe('see the file');
});

test('simultaneous typing in two windows keeps each text once', async () => {
  await saveDraft('a', { text: 'left' }, { text: '' });
  await saveDraft('a', { text: 'r' }, { text: '' });
  await saveDraft('a', { text: 'right' }, { text: 'r' });
  expect((await readDraft('a')).text).toBe('left\n\nright');
});

test('the draft of a closed new chat is appended to the blank chat, with its files', async () => {
  const file = await storeTestFile('notes');
  await saveDraft('a', { text: 'from the tab', attachments: [file] });
  await saveDraft('blank', { text: 'already here' });
  expect(await moveUnsentDraft('a', 'blank')).toBe(true);
  expect(await db.drafts.toArray()).toMatchObject([
    { uuid: 'blank', text: 'already here\n\nfrom the tab', attachments: [file] }
  ]);
  expect(await readBlob('notes')).toBeDefined();

  await addTurn('started');
  await saveDraft('a', { text: 'belongs to a session' });
  expect(await moveUnsentDraft('a', 'blank')).toBe(false);
});

async function submitSlashCommand(text) {
  await Promise.all([addTestProvider(), addTurn('one'), loadCommands()]);
  const { chat } = await openWindow();
  await chat.draft.update({ text, attachments: [await storeTestFile('notes')] });
  await submitDraft(chat, 'queue');
  return { draft: chat.draft.current, newSession: (await db.sessions.toArray())[1] };
}

test.each([
  ['/fork', { title: 'Forked: one' }],
  ['/fork Plan B', { title: 'Plan B' }],
  ['/fork prompting tips', { title: 'prompting tips' }]
])('%s names the fork', async (text, expectedSession) => {
  const { draft, newSession } = await submitSlashCommand(text);
  expect(newSession).toMatchObject({ ...expectedSession, forkOf: 'a' });
  expect(draft).toMatchObject({ text: '', attachments: [{ name: 'notes' }] });
});

test.each([
  ['/fork prompt try\nthis', [-1]],
  ['/new try\nthis', []]
])('%j sends the text and the files in the new session', async (text, parents) => {
  const { draft, newSession } = await submitSlashCommand(text);
  expect(newSession.parents).toEqual(parents);
  expect(await db.pending.toArray()).toMatchObject([
    { session: newSession.id, prompt: 'try\nthis', attachments: [{ name: 'notes' }], model: { id: 'model' } }
  ]);
  expect(draft).toMatchObject({ text: '', attachments: [] });
  expect(await readBlob('notes')).toBeDefined();
});

test.each([
  ['/compact', ''],
  ['/insights these words', 'these words']
])('%s leaves the files and unused text in the composer', async (text, expectedText) => {
  await submitSlashCommand(text);
  expect(await readDraft('a')).toMatchObject({ text: expectedText, attachments: [{ name: 'notes' }] });
  expect(await readBlob('notes')).toBeDefined();
});

test('Edit Prompt survives reopening the chat, can remove a file, and Escape can be undone', async () => {
  const turn = await addTurn('one', {
    attachments: [await storeTestFile('bad'), await storeTestFile('good')]
  });
  await openTurn(turn);
  await clickButton('Edit Prompt');
  await userEvent.keyboard('{End} more');
  await clickButton('Remove bad');
  await waitForPendingWrites();
  cleanup();

  await openTurn(turn);
  await userEvent.type(getTextbox('Edit Prompt'), '{Escape}');
  expect(screen.queryByRole('textbox', { name: 'Edit Prompt' })).toBeNull();
  await clickButton('Undo');
  await clickButton('Send Edit');
  expect(await waitForMessage()).toMatchObject({ prompt: 'one more', attachments: [{ name: 'good' }] });
  await waitFor(async () => expect((await readDraft('a')).edits).toEqual({}));
});

test('the edit of a queued message survives reopening the chat, and removal can be undone', async () => {
  await addTurn('one', {}, null);
  await submitUserMessage('a', createTestMessage('next'), 'queue');
  async function renderQueue() {
    await waitForPendingWrites();
    cleanup();
    render(Overlays);
    render(PendingList, { draft: new ChatModel('a').draft, pending: await db.pending.toArray() });
  }
  await renderQueue();
  await clickButton('Edit message');
  await renderQueue();
  await userEvent.type(getTextbox('Edit message'), ' step');
  await renderQueue();
  await waitFor(() => expect(getTextbox('Edit message')).toHaveValue('next step'));
  await userEvent.type(getTextbox('Edit message'), '{Enter}{Enter}');
  await renderQueue();
  await clickButton('Remove message');
  await waitForQuery(async () => !(await db.pending.count()));
  await clickButton('Undo');
  expect(await waitForMessage()).toMatchObject({ prompt: 'next step', editing: false, paused: false });
});

const PLAN_OPTIONS = { agent: 'plan', model: { provider: 'local', id: 'other' }, tools: ['read_file'] };

test('an edited Plan prompt keeps its agent, model and tools after Start Implementation', async () => {
  const { chat } = await openTurn(await addTurn('plan it', PLAN_OPTIONS));
  await chat.chooseModel({ provider: 'local', id: 'model' });
  await clickButton('Start Implementation');
  await waitForMessage();
  await db.pending.clear();
  await clickButton('Edit Prompt');
  await screen.findByText('Plan · other');
  await clickButton('Send Edit');
  expect(await waitForMessage()).toMatchObject(PLAN_OPTIONS);
  await screen.findByRole('button', { name: 'Model: other' });
});

test.each([
  ['an agent selected since', {}, (chat) => chooseAgent(chat, { id: 'ask' }), { agent: 'ask' }],
  [
    'a model selected since',
    {},
    (chat) => chat.chooseModel({ provider: 'local', id: 'model' }),
    { model: { id: 'model' } }
  ],
  ['a configured model', { model: { provider: 'removed', id: 'x' } }, () => {}, { model: { id: 'model' } }]
])('Retry uses %s', async (_, turnOverrides, select, expectedOverrides) => {
  const { chat } = await openTurn(await addTurn('plan it', { ...PLAN_OPTIONS, ...turnOverrides }));
  await select(chat);
  await clickButton('Retry');
  expect(await waitForMessage()).toMatchObject({ ...PLAN_OPTIONS, ...expectedOverrides });
});

test('in a cloud session, a turn that ran locally is retried with the selected destination', async () => {
  await addTestProvider();
  await db.providers.update('local', { kind: 'openai' });
  const turn = await addTurn('one', PLAN_OPTIONS);
  await db.sessions.update(turn.session, { target: 'cloud', model: { provider: 'local', id: 'model' } });
  expect(getRerunOptions((await openWindow()).chat, turn)).toEqual({
    model: { provider: 'local', id: 'model' }
  });
});

test.each(['Continue', 'Retry', 'Send Edit'])('two activations of %s send one message', async (name) => {
  const { chat } = await openTurn(await addTurn('one', PLAN_OPTIONS, 'interrupted'));
  if (name === 'Send Edit') await clickButton('Edit Prompt');
  const button = getButton(name);
  button.click();
  button.click();
  await waitUntil(() => chat.busy);
  await waitForPendingWrites();
  expect(await db.pending.toArray()).toMatchObject([PLAN_OPTIONS]);
});

test.each([
  ['<button></button>', 1],
  ['<div role="option"></div>', 1],
  ['<button data-repeatable></button>', 2],
  ['<input type="checkbox">', 2]
])('a double click on %s runs its action %i times', async (html, expectedCount) => {
  const { container } = render(Overlays);
  container.insertAdjacentHTML('beforeend', html);
  const action = vi.fn();
  container.lastElementChild.addEventListener('click', action);
  await userEvent.dblClick(container.lastElementChild);
  expect(action).toHaveBeenCalledTimes(expectedCount);
});

test('a double click on Edit Prompt leaves focus in the editor', async () => {
  await openTurn(await addTurn('one'));
  await clickButton('Edit Prompt');
  const secondPress = { detail: 2 };
  expect(await fireEvent.mouseDown(getButton('Send Edit'), secondPress)).toBe(false);
  expect(await fireEvent.click(getButton('Send Edit'), secondPress)).toBe(false);
  expect(getTextbox('Edit Prompt')).toHaveFocus();
});

test('the auto-repeat of Enter on a button is cancelled', async () => {
  const { container } = render(Overlays);
  const button = container.appendChild(document.createElement('button'));
  expect(await fireEvent.keyDown(button, { key: 'Enter' })).toBe(true);
  expect(await fireEvent.keyDown(button, { key: 'Enter', repeat: true })).toBe(false);
});

test('the branch arrow asks before it stops a running request', async () => {
  const { session } = await addTurn('one');
  await db.sessions.update(session, { head: -1 });
  await openTurn(await addTurn('two', {}, null));
  await clickButton('Previous branch');
  await clickButton('Cancel');
  expect(await findSession('a')).toMatchObject({ head: 1, status: 'running' });
  expect((await findSession('a')).stopping).toBeUndefined();
  await clickButton('Previous branch');
  await clickButton('Stop and Switch');
  await waitForQuery(async () => (await findSession('a')).head === 0);
});

test('Copy All includes a streaming response', async () => {
  userEvent.setup();
  const turn = await addTurn('one', {}, null);
  const { session, seq } = turn;
  await db.live.put({ session, seq, offset: 0, parts: [{ type: 'text', text: 'So far' }] });
  const { chat } = await openTurn(turn);
  const live = new LiveTextSubscriber();
  onTestFinished(live.listen(session));
  await waitUntil(() => !!live.getUpdateForTurn(turn));
  await copySessionMarkdown(chat);
  expect(await navigator.clipboard.readText()).toContain('## Assistant\n\nSo far');
});

test.each([
  [0, 'Answer to two'],
  [1, 'Answer']
])(
  'with a selection in response %i, Copy in the menu of response 1 copies %j',
  async (index, expectedText) => {
    userEvent.setup();
    const turns = [await addTurn('one'), await addTurn('two')];
    const { chat } = await openTurn(turns[0]);
    const { container } = render(TurnView, { chat, turn: turns[1], live: undefined });
    const { firstChild } = await screen.findByText(`Answer to ${turns[index].prompt}`);
    getSelection().setBaseAndExtent(firstChild, 0, firstChild, 'Answer'.length);
    within(container).getByRole('button', { name: 'Response actions' }).click();
    await userEvent.click(await screen.findByRole('menuitem', { name: 'Copy', hidden: true }));
    await waitFor(async () => expect(await navigator.clipboard.readText()).toBe(expectedText));
  }
);

test('on a touch screen, Enter inserts a line break and Ctrl+Enter sends', async () => {
  vi.stubGlobal('matchMedia', (media) =>
    Object.assign(new EventTarget(), { matches: media.includes('coarse') })
  );
  onTestFinished(vi.unstubAllGlobals);
  await addTestProvider();
  const { input } = await openWindow();
  await userEvent.type(input, 'one{Enter}two{Control>}{Enter}{/Control}');
  expect(await waitForMessage()).toMatchObject({ prompt: 'one\ntwo' });
});
