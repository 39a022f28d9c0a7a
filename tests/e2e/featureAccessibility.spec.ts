// Audits the views whose own journeys are in `npm test`, which has no time left for axe.
import { startScriptedMcpServer } from '../support/mcpServers.js';
import { createCommandReply } from '../support/sandboxScenarios';
import { startMockStorage } from '../support/storage/mockServer.js';
import {
  connectStorage,
  finishSetUp,
  getRecoveryKeyField,
  getSyncStatusButton
} from '../support/storage/syncActions.js';
import { readTables, refreshLiveQueries, writeTables } from '../support/storedRows';
import { auditAccessibility, auditView } from './audit';
import { openWorkspaceDirectory } from './directory';
import {
  expect,
  getComposer,
  getSessionLinks,
  getTurnArticles,
  runPaletteCommand,
  sendPrompt
} from './fixtures';
import {
  approveFileChange,
  getApprovalCard,
  getButton,
  openConnectedApp,
  sendAndWaitForEcho,
  startReply,
  waitForAnswer
} from './steps';
import { test } from './syncFixtures';

const getTopDialog = (page) => page.getByRole('dialog').last();

/** Opens a dialog with Enter on `opener`, audits it, runs `inspect`, and asserts that Escape returns the focus. */
async function auditDialog(opener, name, inspect = async (_dialog) => {}) {
  const page = opener.page();
  const dialog = page.getByRole('dialog', { name });
  await opener.press('Enter');
  await auditView(dialog, String(name));
  await inspect(dialog);
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  await expect(opener).toBeFocused();
}

test('chat options, tools, the model picker and a command', async ({ page, site, model, serve }) => {
  const mcp = await serve(startScriptedMcpServer());
  await openConnectedApp(page, site, model);
  await runPaletteCommand(page, 'MCP: Add Server...');
  await getTopDialog(page).getByLabel('Server URL').fill(mcp.url);
  await getTopDialog(page).getByLabel('Name', { exact: true }).fill('tracker');
  await getButton(page, 'Connect').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await openWorkspaceDirectory(page, { 'a.txt': 'text\n' });

  await auditDialog(getButton(page, 'Chat options'), 'Chat options', async (dialog) => {
    await dialog.getByLabel('Temperature').fill('9');
    await dialog.getByText(/^Tools:/).press('Enter');
    await expect(dialog.getByRole('group', { name: 'tracker' })).toBeVisible();
    await auditView(dialog, 'tools and an invalid option');
    await dialog.getByLabel('Temperature').fill('0.3');
    await auditDialog(getButton(dialog, 'Model Defaults...'), /^Defaults for/);
    await auditDialog(getButton(dialog, 'Standing Instructions...'), 'Standing instructions');
  });
  await auditDialog(getButton(page, /^Model:/), 'Model', async (dialog) => {
    await page.keyboard.press('Control+d');
    await expect(getButton(dialog, 'Remove from Favourites')).toBeVisible();
    await auditAccessibility(page, 'a favourite model');
  });

  model.reply(createCommandReply('echo more >> a.txt; echo warning >&2'), '```sh\necho ran\n```\nDone.');
  await sendPrompt(page, 'Append');
  await expect(getApprovalCard(page).getByRole('textbox', { name: 'Changes to a.txt' })).toBeVisible();
  await auditView(getApprovalCard(page), 'the changes of a command');
  await approveFileChange(page, 'a.txt');
  await waitForAnswer(page, 'Done.');
  await getButton(page, 'Run').press('Enter');
  await expect(page.locator('.code-block').getByRole('group', { name: 'Output' })).toHaveText('ran');
  await auditView(getTurnArticles(page), 'the output of a code block');
  await auditDialog(getButton(page, /^Ran with/), 'Ran with');
});

test('cost, spending limits and the cost in Insights', async ({ page, site, model }) => {
  await openConnectedApp(page, site, model);
  const [provider] = (await readTables(page, 'providers')).providers;
  const models = provider.models.map((info) => ({
    ...info,
    price: { input: 10, output: 10 },
    priceSource: 'provider'
  }));
  await writeTables(page, { providers: [{ ...provider, models }] });
  await refreshLiveQueries(page);
  model.reply({ text: 'Hello.', usage: { input: 90_000, output: 10_000 } });
  await sendPrompt(page, 'Hi');
  await waitForAnswer(page, 'Hello.');
  await auditDialog(getButton(page, /^90,000 in/), 'Usage of This Response');
  await auditDialog(getButton(page, 'Session cost: $1.00'), 'Cost of This Session', async (dialog) => {
    await getButton(dialog, 'Change Limits...').press('Enter');
    await auditView(page.getByRole('dialog', { name: 'Spending Limits' }), 'spending limits');
    await page.getByLabel('Spending limit per session (USD)').fill('0.5');
    await page.keyboard.press('Enter');
    await expect(dialog).toContainText('$1.00 of $0.50');
    await auditAccessibility(page, 'an exceeded limit');
  });
  await sendPrompt(page, 'More');
  await expect(page.getByRole('alert')).toContainText('This session has spent');
  await auditView(getTurnArticles(page).last(), 'spending pause');

  await runPaletteCommand(page, 'Chat: Open Insights');
  await getButton(page.getByRole('group', { name: 'Measure' }), 'Cost').press('Enter');
  await expect(page.getByRole('region', { name: 'By workspace' })).toContainText('$1.00');
  await auditView(page.getByRole('tabpanel'), 'the cost in Insights');
});

test('a comparison and a trial', async ({ page, site, model }) => {
  await openConnectedApp(page, site, model);
  await sendAndWaitForEcho(page, 'Name a zebra');
  await getComposer(page).fill('Which one?');
  await runPaletteCommand(page, 'Chat: Compare Models...');
  for (const name of ['scripted-a', 'scripted-b'])
    await getTopDialog(page).getByRole('checkbox', { name }).check();
  await auditView(getTopDialog(page), 'compare dialog');
  const reply = model.hold();
  reply.text('So far');
  model.reply({ status: 402, error: 'No credit' });
  await getButton(getTopDialog(page), 'Compare').press('Enter');
  const comparison = getTurnArticles(page).last();
  for (const text of ['So far', 'No credit']) await expect(comparison).toContainText(text);
  await auditView(comparison, 'a running and a failed attempt');
  reply.finish();
  await expect(comparison).toHaveAttribute('aria-busy', 'false');
  await getButton(page, 'Show One at a Time').press('Enter');
  await comparison.getByRole('tab').first().press('End');
  await expect(comparison.getByRole('tab', { selected: true, name: 'scripted-b' })).toBeFocused();
  await auditView(comparison, 'attempts as tabs');
  await getButton(page, 'Show Side by Side').press('Enter');
  await getButton(comparison.getByRole('region').filter({ hasText: 'So far' }), 'Continue with This').press(
    'Enter'
  );
  await expect(getButton(page, 'Continue with This')).toHaveCount(0);
  await expect(getComposer(page)).toBeFocused();

  await runPaletteCommand(page, 'Chat: Try a Model on My History...');
  await getTopDialog(page).getByLabel('Model to try').selectOption({ label: 'scripted-b' });
  await getTopDialog(page)
    .getByRole('checkbox', { name: /^Name a zebra/ })
    .check();
  await expect(getTopDialog(page)).toContainText('Estimated cost');
  await auditView(getTopDialog(page), 'trial dialog');
  await getButton(page, 'Run 1 Prompt').press('Enter');
  await expect(page.getByRole('region', { name: /^Answer / })).toHaveCount(2);
  await auditView(page.locator('.chat'), 'ballot');
  await getButton(page, 'A Is Better').press('Enter');
  await expect(getButton(page, 'Done')).toBeFocused();
  await auditView(page.locator('.chat'), 'vote and result');
});

test('sync set-up, joining, status and pairing', async ({ page, phone, site, model, serve }) => {
  const storage = await serve(startMockStorage('s3'));
  await Promise.all([openConnectedApp(page, site, model), phone.goto(site.url)]);
  await startReply(page, model, 'Axolotl care', 'Keep the water');
  await connectStorage(page, { ...storage, username: 'unknown' });
  await expect(getTopDialog(page).getByRole('alert')).toBeVisible();
  await auditView(getTopDialog(page), 'storage form');
  await getTopDialog(page).getByLabel('User name').fill(storage.username);
  await page.keyboard.press('Enter');
  const recoveryKey = await getRecoveryKeyField(page).inputValue();
  await auditView(getTopDialog(page), 'recovery key');
  await finishSetUp(page, 'Done', 'Laptop');

  await connectStorage(phone, storage);
  await getRecoveryKeyField(phone).fill(recoveryKey);
  await auditView(getTopDialog(phone), 'join');
  await finishSetUp(phone, 'Join', 'Phone');
  await getSessionLinks(phone).click();
  await expect(getTurnArticles(phone)).toContainText('Running on Laptop');
  await auditAccessibility(phone, 'a turn that runs on another device');

  await auditDialog(getSyncStatusButton(phone), 'Sync', async (dialog) => {
    await auditDialog(getButton(dialog, 'Add a Device...'), 'Add a Device');
    await auditDialog(getButton(dialog, 'Turn Off...'), /^Turn Off/i);
  });
  storage.intercept = () => ({ status: 401 });
  await runPaletteCommand(phone, 'Sync: Sync Now');
  await expect(phone.getByRole('alert').first()).toBeVisible();
  await auditAccessibility(phone, 'a sync failure');
});
