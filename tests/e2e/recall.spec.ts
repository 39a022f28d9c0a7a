import { createVscodeChat, createVscodeRequest } from '../support/vscodeChat';
import { auditView } from './audit';
import { expect, getComposer, getSessionLinks, getTurnArticles, sendPrompt, test } from './fixtures';
import {
  choosePickerOption,
  createJsonUpload,
  expectSearchHit,
  formatRequestMessages,
  getButton,
  getMenuItem,
  getSearchBox,
  importChatFiles,
  openConnectedApp,
  sendAndWaitForEcho,
  startReply,
  waitForAnswer,
  revealAgentControls
} from './steps';

const QUOTED_KEY = 'sk-ant-api03-Zx81Qw7Er5Ty3Ui9Op2As4Df';
const TIMER_ANSWER = 'The walrus timer leaks until logout clears it.';

const createChatUpload = (customTitle, turns) =>
  createJsonUpload(
    `${customTitle}.json`,
    createVscodeChat(
      turns.map(([prompt, answer], index) =>
        createVscodeRequest(customTitle.length * 100 + index, prompt, answer)
      ),
      { customTitle }
    )
  );

const LONG_SESSION_TURNS = Array.from({ length: 80 }, (_, index) => [
  `Question ${index}`,
  index === 17
    ? 'The pelican certificate expires in March.'
    : `Filler ${index}. ${'Nothing new here. '.repeat(120)}`
]);

test('past sessions reach the model as attachments, as a history answer and through the history tools', async ({
  page,
  site,
  model
}) => {
  await openConnectedApp(page, site, model);
  await importChatFiles(
    page,
    createChatUpload('Login bug', [[`Why does login fail with ${QUOTED_KEY}?`, TIMER_ANSWER]]),
    createChatUpload('Operations diary', LONG_SESSION_TURNS)
  );
  await expect(getSessionLinks(page)).toHaveCount(2);
  await expectSearchHit(page, 'pelican');
  const getLastMessages = () => formatRequestMessages(model.requests.at(-1));
  const getLastToolNames = () => model.requests.at(-1).body.tools?.map((tool) => tool.function.name);
  const dialog = page.getByRole('dialog');

  await test.step('a mention and a dragged hit send exactly what their chips show', async () => {
    await getButton(page, 'New Chat').click();
    await choosePickerOption(page, 'Model', 'scripted-b');
    await getComposer(page).pressSequentially('#log');
    await page.getByRole('option', { name: 'Login bug' }).click();
    await expect(getComposer(page)).toHaveValue('#Login bug ');
    await expect(page.getByRole('listitem').filter({ hasText: 'Login bug' })).toContainText(/\d+ tokens/);
    await getSearchBox(page).fill('"Filler 5"');
    await getSessionLinks(page).filter({ hasText: 'Filler 5' }).first().dragTo(getComposer(page));
    await expect(page.getByText('“Operations diary” is too large for the context window')).toBeVisible();
    await getSearchBox(page).fill('');
    await getComposer(page).fill('Which certificates are expiring?');

    const previews = [];
    for (const title of ['Login bug', 'Operations diary']) {
      await getButton(page, title).click();
      await expect(dialog.getByRole('region')).toContainText('</attachment>');
      previews.push((await dialog.getByRole('region').textContent()).trim());
      await auditView(dialog, `attached session ${title}`);
      await getButton(dialog, 'Done').click();
    }
    model.reply({ text: 'The pelican one.' });
    await getComposer(page).press('Enter');
    await waitForAnswer(page, 'The pelican one.');
    expect(getLastMessages()).toEqual([`user: ${previews.join(' | ')} | Which certificates are expiring?`]);
    expect(previews[0]).toContain(`User: Why does login fail with [removed]?\n\nAssistant: ${TIMER_ANSWER}`);
    expect(previews[1]).toMatch(/this is an excerpt[^]*are omitted[^]*Filler 5\.[^]*pelican certificate/);
    expect(previews[1]).not.toContain('Filler 30.');
    expect(getLastToolNames()).toBeUndefined();
  });

  await test.step('a related session is attached by keyboard', async () => {
    await getButton(page, 'New Chat').click();
    await expect(getTurnArticles(page)).toHaveCount(0);
    await getComposer(page).fill('Why does the walrus timer leak after login?');
    const relatedLine = page.getByRole('group', { name: 'Related sessions to attach' });
    await auditView(relatedLine, 'related sessions');
    await relatedLine.getByRole('button', { name: /^Login bug/ }).press('Enter');
    await expect(getComposer(page)).toBeFocused();
    await getButton(page, 'Remove Login bug').press('Enter');
    await getComposer(page).fill('');
  });

  await test.step('a follow-up gets the answer of /chronicle', async () => {
    await getButton(page, 'New Chat').click();
    model.reply(
      { toolCalls: [{ name: 'search_history', input: { query: 'walrus' } }] },
      { text: 'Clear the timer.' }
    );
    await sendPrompt(page, '/chronicle What broke login?');
    await waitForAnswer(page, 'Clear the timer.');
    await sendAndWaitForEcho(page, 'Use that to write the fix');
    expect(getLastMessages()).toEqual([
      'user: What broke login?',
      'assistant: Clear the timer.',
      'user: Use that to write the fix'
    ]);
  });

  await test.step('the switch gives the agent the history tools', async () => {
    const href = await getSessionLinks(page).filter({ hasText: 'Login bug' }).getAttribute('href');
    await revealAgentControls(page);
    await page.getByRole('switch', { name: 'History tools', checked: false }).click();
    await expect(page.getByRole('switch', { name: 'History tools' })).toBeChecked();
    const input = { session: decodeURIComponent(href.split('/').at(-1)) };
    model.reply({ toolCalls: [{ name: 'read_session', input }] }, { text: 'Checked.' });
    await sendPrompt(page, 'Check the details');
    await waitForAnswer(page, 'Checked.');
    await expect(getTurnArticles(page).last()).toContainText('Read session “Login bug”');
    expect(getLastToolNames()).toEqual(['search_history', 'list_activity', 'read_session']);
    expect(getLastMessages().at(-1)).toContain(TIMER_ANSWER);
    expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain(QUOTED_KEY);
  });
});

test('a side chat gets the context so far and leaves the running main chat as it is', async ({
  page,
  site,
  model
}) => {
  await openConnectedApp(page, site, model);
  await sendAndWaitForEcho(page, 'Plan');
  const reply = await startReply(page, model, 'Build it', 'First take a mutex');
  const [main, side] = [0, 1].map((index) => page.locator('.chat').nth(index));
  await getComposer(main).fill('Then test it');
  await getComposer(main).press('Alt+Enter');
  await expect(getComposer(main)).toHaveValue('');

  await sendPrompt(main, '/btw Why a mutex?');
  await waitForAnswer(side, 'Echo: Why a mutex?');
  const context = ['user: Plan', 'assistant: Echo: Plan', 'user: Build it'];
  expect(formatRequestMessages(model.requests[2])).toEqual([
    ...context,
    'assistant: First take a mutex',
    'user: Why a mutex?'
  ]);
  await expect(getTurnArticles(side)).toHaveCount(1);
  await expect(side.getByRole('link', { name: 'Plan' })).toBeVisible();
  await expect(main.getByRole('link', { name: 'Side: Why a mutex?' })).toBeVisible();
  await auditView(side, 'side chat');
  await getButton(side, 'Show 2 earlier turns').click();
  await expect(getTurnArticles(side)).toHaveCount(3);

  await getComposer(main).fill('Unsent text');
  const answer = main.getByText('Echo: Plan');
  await answer.selectText();
  await expect(getButton(main, 'Ask in Side Chat')).toBeVisible();
  await answer.click({ button: 'right', position: { x: 8, y: 8 } });
  await getMenuItem(page, 'Ask in Side Chat').click();
  await expect(getComposer(side)).toHaveValue('> Echo: Plan\n\n');
  await expect(getComposer(side)).toBeFocused();
  await page.keyboard.type('Meaning?');
  await page.keyboard.press('Enter');
  await waitForAnswer(side, 'Echo:');
  expect(formatRequestMessages(model.requests[3]).slice(3)).toEqual([
    'assistant: First take a mutex',
    'user: > Echo: Plan\n\nMeaning?'
  ]);

  reply.text(', then write.');
  reply.finish();
  await waitForAnswer(main, 'Echo: Then test it');
  expect(formatRequestMessages(model.requests[4])).toEqual([
    ...context,
    'assistant: First take a mutex, then write.',
    'user: Then test it'
  ]);
  await expect(getComposer(main)).toHaveValue('Unsent text');
});
