import { readFile } from 'node:fs/promises';
import { TextWriter, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { startScriptedMcpServer } from '../support/mcpServers.js';
import { startOAuthServer } from '../support/oauthServer.js';
import { expect, getTurnArticles, runPaletteCommand, sendPrompt, test } from './fixtures';
import { getButton, openConnectedApp, signInToMcpServer, waitForAnswer } from './steps';

test.use({ sitePath: '/tools/skein/', searchWorker: 'off' });

test('at a sub-path, a server signs in, refreshes in the runner and signs out, and no token is exported', async ({
  page,
  site,
  model,
  serve
}) => {
  const oauth = await serve(startOAuthServer());
  const mcp = await serve(startScriptedMcpServer({ oauth }));
  await openConnectedApp(page, site, model);
  await signInToMcpServer(page, mcp, site);

  oauth.expireAccessTokens();
  model.reply({ toolCalls: [{ name: 'mcp_tracker_act', input: { topic: 'open bugs' } }] }, 'Listed.');
  await sendPrompt(page, 'List them');
  await getButton(getTurnArticles(page), 'Allow').click();
  await waitForAnswer(page, 'Listed.');
  await expect(getTurnArticles(page).locator('summary')).toHaveText('Ran tracker/act open bugs');
  expect(model.requests[1].body.messages.at(-1).content).toBe('Ran act');
  expect(oauth.refreshCount).toBe(1);

  model.reply(`Done ${oauth.issuedTokens.slice(-2).join(' ')}`);
  await sendPrompt(page, 'Quote them');
  await waitForAnswer(page, 'Done access-');
  await page.evaluate(() => delete window.showSaveFilePicker);
  const download = page.waitForEvent('download');
  await runPaletteCommand(page, 'Chat: Export All...');
  const bytes = new Uint8Array(await readFile(await (await download).path()));
  const entries = await new ZipReader(new Uint8ArrayReader(bytes)).getEntries();
  const exportedText = (await Promise.all(entries.map((entry) => entry.getData(new TextWriter())))).join();
  expect(exportedText).toContain('Quote them');
  for (const token of oauth.issuedTokens) expect(exportedText).not.toContain(token);

  await runPaletteCommand(page, 'Open Settings');
  const card = page.getByRole('group', { name: 'tracker' });
  await getButton(card, 'Sign Out').press('Enter');
  await expect(getButton(card, 'Sign In')).toBeVisible();
  await expect.poll(oauth.countActiveSignIns).toBe(0);
});
