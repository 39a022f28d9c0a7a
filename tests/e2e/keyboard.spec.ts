import {
  getComposer,
  expect,
  runPaletteCommand,
  sendPrompt,
  getSessionLinks,
  test,
  getTurnArticles
} from './fixtures';
import { openWorkspaceDirectory } from './directory';
import {
  waitForAnswer,
  getApprovalCard,
  getButton,
  sendAndWaitForEcho,
  getFocusedMenu,
  getMenuItem,
  openConnectedApp,
  startReply,
  revealAgentControls
} from './steps';

test.use({ searchWorker: 'off' });

const FILE_CONTENT = Array.from({ length: 30 }, (_, line) => `line ${line}\n`).join('');
const createToolCallReply = (name, input) => ({ toolCalls: [{ name, input: { path: 'a.txt', ...input } }] });

/** Presses `key` until `control` is focused, and asserts that it has a focus outline. */
async function focusByKeyboard(control, key = 'Shift+Tab') {
  await expect(control).toBeVisible();
  const hasFocus = () => control.evaluate((element) => element === document.activeElement);
  for (let presses = 0; presses < 60 && !(await hasFocus()); presses++)
    await control.page().keyboard.press(key);
  await expect(control).toBeFocused();
  await expect(control).not.toHaveCSS('outline-style', 'none');
}

async function activateByKeyboard(control, key = undefined) {
  await focusByKeyboard(control, key);
  await control.page().keyboard.press('Enter');
}

test('a session is run by keyboard alone, and the focus is never lost', async ({ page, site, model }) => {
  const { keyboard } = page;
  const typeAndSend = async (text, key = 'Enter') => {
    await expect(getComposer(page)).toBeFocused();
    await keyboard.type(text);
    await keyboard.press(key);
    await expect(getComposer(page)).toHaveValue('');
  };
  await openConnectedApp(page, site, model);
  await openWorkspaceDirectory(page, { 'a.txt': FILE_CONTENT });

  const createEditReply = (line) => createToolCallReply('edit_file', { old_text: line, new_text: 'changed' });
  model.reply(
    createToolCallReply('read_file'),
    createEditReply('line 29'),
    createEditReply('line 28'),
    'Edited.'
  );
  await typeAndSend('Edit');
  await activateByKeyboard(getButton(page, /unchanged lines/));
  await expect(page.getByText('line 1', { exact: true })).toBeVisible();
  await activateByKeyboard(getButton(page, 'Skip'), 'Tab');
  await expect(getComposer(page)).toBeFocused();
  await expect(getApprovalCard(page).getByRole('deletion').first()).toContainText('28');
  await activateByKeyboard(getButton(page, 'Allow'));
  await waitForAnswer(page, 'Edited.');

  model.hold().text('Working');
  await typeAndSend('More');
  await expect(getTurnArticles(page).last()).toContainText('Working');
  await typeAndSend('One', 'Alt+Enter');
  await typeAndSend('Two', 'Alt+Enter');
  await expect(getButton(page, 'Remove message')).toHaveCount(2);
  await activateByKeyboard(getButton(page, 'Remove message').first());
  await expect(page.getByRole('listitem').filter({ hasText: 'Two' }).locator(':focus')).toBeVisible();
  await activateByKeyboard(getButton(page, 'Stop'), 'Tab');
  await expect(getComposer(page)).toBeFocused();
  await activateByKeyboard(getButton(page, 'Resume'));
  await waitForAnswer(page, 'Echo: Two');
  await expect(getComposer(page)).toBeFocused();

  await activateByKeyboard(getButton(getTurnArticles(page).last(), 'Retry'));
  await waitForAnswer(page, /2 \/ 2[^]*Echo: Two/);
  await expect(getComposer(page)).toBeFocused();
  await activateByKeyboard(getButton(page, 'Previous branch'));
  await expect(getTurnArticles(page).last()).toContainText('1 / 2');
  await expect(getButton(page, 'Previous branch')).toBeFocused();
  await keyboard.press('ContextMenu');
  await expect(getMenuItem(getFocusedMenu(page), 'Copy All')).toBeVisible();
  await keyboard.press('Escape');
  await expect(getButton(page, 'Previous branch')).toBeFocused();

  await keyboard.press('Control+,');
  await focusByKeyboard(page.getByRole('tab'), 'Tab');
  await keyboard.press('Delete');
  await expect(getComposer(page)).toBeFocused();

  await focusByKeyboard(getSessionLinks(page));
  await keyboard.press('ContextMenu');
  await expect(getFocusedMenu(page)).toBeVisible();
  await keyboard.type('D');
  await expect(getMenuItem(page, 'Delete...')).toBeFocused();
  await keyboard.press('Enter');
  await activateByKeyboard(getButton(page.getByRole('dialog'), 'Delete'), 'Tab');
  await expect(getSessionLinks(page)).toHaveCount(0);
  await expect(page.locator(':focus')).toBeVisible();
});

test('each outcome is announced once, and history not at all', async ({ page, site, model, context }) => {
  const announcements = [];
  await context.exposeFunction('recordAnnouncement', (text) => announcements.push(text));
  await context.addInitScript(() =>
    new MutationObserver((changes) => {
      for (const { target, addedNodes } of changes)
        if (target instanceof Element && target.matches('[aria-live=polite], [role=status]'))
          addedNodes.forEach(
            ({ textContent }) => textContent && globalThis['recordAnnouncement'](textContent)
          );
    }).observe(document, { subtree: true, childList: true })
  );
  const getOutcomeAnnouncements = () => announcements.filter((text) => /finish|input|Archived/.test(text));
  await openConnectedApp(page, site, model);
  await sendAndWaitForEcho(page, 'First');
  await expect.poll(getOutcomeAnnouncements).toEqual(['Response finished.']);

  const other = await context.newPage();
  await other.goto(page.url());
  await expect(getTurnArticles(other)).toContainText('Echo: First');
  await sendAndWaitForEcho(page, 'Second');
  await expect(getTurnArticles(other).last()).toContainText('Echo: Second');
  await expect.poll(getOutcomeAnnouncements).toHaveLength(2);
  await other.close();

  await openWorkspaceDirectory(page);
  await runPaletteCommand(page, 'Chat: New Chat');
  model.reply({ toolCalls: [{ name: 'ask_user', input: { question: 'Which?', options: ['This'] } }] });
  await sendPrompt(page, 'Ask');
  await expect.poll(getOutcomeAnnouncements).toHaveLength(3);

  await runPaletteCommand(page, 'Chat: New Chat');
  const reply = await startReply(page, model, 'Unseen', 'So far');
  await runPaletteCommand(page, 'Chat: New Chat');
  await expect(getTurnArticles(page)).toHaveCount(0);
  model.respondWith(() => ({ status: 402, error: 'No credit' }));
  reply.fail('No credit');
  await expect.poll(getOutcomeAnnouncements).toHaveLength(4);
  await getSessionLinks(page).first().press('Delete');
  await expect
    .poll(getOutcomeAnnouncements)
    .toEqual([
      'Response finished.',
      'Response finished.',
      expect.stringMatching(/^Needs your input: .*Which\?/),
      expect.stringMatching(/.: The request did not finish\.$/),
      expect.stringMatching(/^Archived/)
    ]);
});

test('a toast stays while it is hovered or focused', async ({ page, site, model }) => {
  await page.clock.install();
  await openConnectedApp(page, site, model);
  await sendAndWaitForEcho(page, 'First');
  await getSessionLinks(page).press('Delete');
  const undo = getButton(page, 'Undo');
  await undo.hover();
  await page.clock.fastForward(60_000);
  await undo.focus();
  await page.mouse.move(0, 0);
  await page.clock.fastForward(60_000);
  await expect(undo).toBeFocused();
  await getComposer(page).focus();
  await page.clock.fastForward(60_000);
  await expect(undo).toBeHidden();
});

test('reduced motion disables animations, and forced colours keep a selection visible', async ({
  page,
  site,
  model
}) => {
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await openConnectedApp(page, site, model);
  model.hold();
  await sendPrompt(page, 'Go');
  await expect(page.getByText('Working…')).toBeVisible();
  const countAnimations = () => page.evaluate(() => document.getAnimations().length);
  await expect.poll(countAnimations).toBeGreaterThan(0);
  await page.emulateMedia({ reducedMotion: 'reduce', forcedColors: 'active' });
  await expect.poll(countAnimations).toBe(0);
  await revealAgentControls(page);
  await getButton(page, /^Agent/).click();
  await expect(page.getByRole('option', { selected: true })).toHaveCSS('outline-style', 'solid');
});

test('a leading > in the palette lists only commands', async ({ page, site }) => {
  await page.goto(site.url);
  await expect(getComposer(page)).toBeVisible();
  await page.keyboard.press('F1');
  await page.getByRole('dialog').getByRole('combobox').fill('> open settings');
  await expect(page.getByRole('option')).toHaveText([/^\s*Preferences: Open Settings/]);
});
