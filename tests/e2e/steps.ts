// Steps shared by the end-to-end tests.
import { readTables, refreshLiveQueries, writeTables } from '../support/storedRows';
import { createVscodeChat, createVscodeRequest, createMarkdownPart } from '../support/vscodeChat';
import { expect, runPaletteCommand, sendPrompt, getSessionLinks, getTurnArticles } from './fixtures';

export const getButton = (scope, name) => scope.getByRole('button', { name, exact: true });

export const getMenuItem = (page, name) => page.getByRole('menuitem', { name, exact: true });

/** A menu receives focus one frame after it appears, and misses keys pressed before then. */
export const getFocusedMenu = (page) => page.locator('[role=menu]:focus-within');

const DEFAULT_MODELS = [
  { id: 'scripted-a', contextLength: 128_000 },
  { id: 'scripted-b', contextLength: 32_000 }
];

/** Waits for the line below the composer, in any language. It is the last part of the composer to load. */
export const waitForComposerControls = (page) =>
  page.locator('.composer .footer .picker').first().waitFor({ state: 'attached' });

/** Shows the Target, Agent and Permissions pickers, which a chat without a folder or tools hides. */
export async function revealAgentControls(page) {
  await waitForComposerControls(page);
  // Found and clicked in one task, because the button is removed as soon as a folder or a tool applies.
  await getButton(page, 'More controls').evaluateAll((buttons) =>
    buttons.forEach((button) => button.click())
  );
}

/** Stores the provider that `connectModelServer` would add through the dialog, and waits until the page shows it. */
export async function seedProvider(page, model) {
  const models = DEFAULT_MODELS.map((info) => ({ ...info, name: info.id, contextSource: 'provider' }));
  const provider = {
    id: crypto.randomUUID(),
    kind: 'compatible',
    name: new URL(model.url).host,
    baseUrl: `${model.url}/v1`,
    apiKey: '',
    maxParallel: 5,
    models
  };
  const lastModel = { key: 'state.lastModel', value: { provider: provider.id, id: models[0].id } };
  // These controls load after the first screen, by which time the app has created its database.
  await waitForComposerControls(page);
  await writeTables(page, { providers: [provider], settings: [lastModel] });
  await refreshLiveQueries(page);
  await page.locator(`button[aria-label="Model: ${models[0].id}"]`).first().waitFor({ state: 'attached' });
}

export async function openConnectedApp(page, site, model) {
  await page.goto(site.url);
  await seedProvider(page, model);
}

/** Waits for `answer` and for the turn to end. While the turn streams, Enter steers and the turn has no actions. */
export async function waitForAnswer(page, answer) {
  await expect(getTurnArticles(page).last()).toContainText(answer);
  await expect(getButton(page, 'Stop')).toBeHidden();
}

/** Sends a prompt and waits for the server's echo to finish. */
export async function sendAndWaitForEcho(page, prompt) {
  await sendPrompt(page, prompt);
  await waitForAnswer(page, `Echo: ${prompt}`);
}

export const getApprovalCard = (page) => page.getByRole('group', { name: 'Needs approval' });

/** Waits for the diff first, because it renders after the buttons and shifts them. */
export async function approveFileChange(page, path) {
  await expect(getApprovalCard(page).getByRole('textbox', { name: `Changes to ${path}` })).toBeVisible();
  await getButton(page, 'Allow').click();
}

/** Selects `option` in the composer picker named `picker`. */
export async function choosePickerOption(page, picker, option) {
  if (['Target', 'Agent', 'Permissions'].includes(picker)) await revealAgentControls(page);
  await page.getByRole('button', { name: new RegExp(`^${picker}:`) }).click();
  await page.getByRole('option', { name: new RegExp(`^${option}`) }).click();
}

export async function closeAllEditors(page) {
  await runPaletteCommand(page, 'View: Close All Editors');
  await expect(page.getByRole('tab')).toHaveCount(0);
}

export const getSearchBox = (page) => page.getByRole('searchbox', { name: 'Search sessions' });

/** Waits until a search for `word` has a hit. */
export async function expectSearchHit(page, word) {
  await getSearchBox(page).fill(word);
  await expect(getSessionLinks(page).locator('mark').first()).toHaveText(word);
  await getSearchBox(page).fill('');
}

/** The service worker caches hundreds of files, one at a time. */
export const PRECACHE_TIMEOUT_MS = 120_000;

/** Waits until the service worker controls the page, so the app is cached and notifications can be shown. */
export const waitForServiceWorker = (page) =>
  // The default polls on every animation frame, which keeps the compositor busy throughout precaching.
  page.waitForFunction(() => navigator.serviceWorker.controller, null, {
    polling: 100,
    timeout: PRECACHE_TIMEOUT_MS
  });

/** Calls `openPicker` and sets `files` on the file picker that it opens. */
export async function chooseFiles(page, openPicker, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), openPicker()]);
  await chooser.setFiles(files);
}

export const createJsonUpload = (name, content) => ({
  name,
  mimeType: 'application/json',
  buffer: Buffer.from(typeof content === 'string' ? content : JSON.stringify(content))
});

export const importChatFiles = (page, ...files) =>
  chooseFiles(page, () => runPaletteCommand(page, 'Chat: Import Chat...'), files);

/** Sends `prompt`, streams `initialText` and returns the held reply for the test to continue. */
export async function startReply(page, model, prompt, initialText) {
  const reply = model.hold();
  await sendPrompt(page, prompt);
  reply.text(initialText);
  await expect(getTurnArticles(page).last()).toContainText(initialText);
  return reply;
}

/** Returns a request's non-system messages as `role: content` strings. */
export const formatRequestMessages = ({ body }) =>
  body.messages
    .filter(({ role }) => role !== 'system')
    .map(
      ({ role, content }) =>
        `${role}: ${Array.isArray(content) ? content.map((part) => part.text ?? part.type).join(' | ') : content}`
    );

export const getSentPrompts = (model) =>
  model.requests.map((entry) => formatRequestMessages(entry).at(-1).replace('user: ', ''));

/**
 * Playwright pauses a page inside `window.open`, and Chromium fails a Web Lock that is granted during the pause.
 * This therefore first waits for the last lock that a window acquires at startup.
 */
export async function openPopup(page, action) {
  const getHeldLockNames = async () => (await navigator.locks.query()).held.map(({ name }) => name);
  await expect
    .poll(() => page.evaluate(getHeldLockNames))
    .toContainEqual(expect.stringMatching(/^skein\.backup\.leader/));
  const [opened] = await Promise.all([page.context().waitForEvent('page'), action()]);
  return opened;
}

/** Adds `mcp`, which requires OAuth, as the server "tracker". */
export async function signInToMcpServer(page, mcp, site) {
  await runPaletteCommand(page, 'MCP: Add Server...');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Server URL').fill(mcp.url);
  await dialog.getByLabel('Name', { exact: true }).fill('tracker');
  await getButton(dialog, 'Connect').click();
  await expect(dialog.getByRole('alert')).toContainText('needs you to sign in');
  const popup = await openPopup(page, () => getButton(dialog, 'Sign In').click());
  const approveLink = popup.getByRole('link', { name: 'Approve' });
  await expect(approveLink).toHaveAttribute('href', new RegExp(`^${site.url}oauth-callback\\.html\\?`));
  // The window closes itself, which would fail a click that waits for its navigation.
  await approveLink.evaluate((link: HTMLElement) => void setTimeout(() => link.click()));
  await expect(page.getByText('Connected to tracker: 1 tool')).toBeVisible();
  await expect.poll(() => popup.isClosed()).toBe(true);
}

export async function openSecondWindow(page) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  return other;
}

/** Imports and opens a session with these answers to "Question 0", "Question 1" and so on. */
export async function importSession(page, answers) {
  const requests = answers.map((answer, index) =>
    createVscodeRequest(index + 1, `Question ${index}`, [createMarkdownPart(answer)])
  );
  await importChatFiles(page, createJsonUpload('chat.json', createVscodeChat(requests)));
  await expect(getTurnArticles(page).last()).toContainText(`Question ${answers.length - 1}`);
}

/** Reads the streaming text saved in the `live` table, which would survive a crash. */
export const readSavedLiveText = async (page) => (await readTables(page, 'live')).live[0]?.parts[0]?.text;
