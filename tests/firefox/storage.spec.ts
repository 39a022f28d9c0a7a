import { writeFileSync } from 'node:fs';
import { createScriptedGguf } from '../support/scriptedGguf.js';
import { createVscodeChat, createVscodeRequest } from '../support/vscodeChat';
import { createZipBytes } from '../support/zip.js';
import { expect, test } from './fixtures';
import { FIREFOX_SESSION_SELECTOR, FIREFOX_TURN_SELECTOR } from './tab';

const createChatJson = (n) =>
  JSON.stringify(createVscodeChat([createVscodeRequest(n, `Chat ${n}`, `Answer ${n}`)]));

function writeFixtureFile(name, content) {
  const path = test.info().outputPath(name);
  writeFileSync(path, content);
  return path;
}

test('a file and a zip are imported, and what is exported reads back', async ({ tab }) => {
  const importFile = (...file) =>
    tab.chooseFile(writeFixtureFile(...file), () => tab.runCommand('Chat: Import Chat...'));
  await importFile('1.json', createChatJson(1));
  await tab.expectText(FIREFOX_TURN_SELECTOR, 'Answer 1');
  await importFile('again.json', await tab.readDownload(() => tab.runCommand('Chat: Export Chat...')));
  await tab.expectText('[role=status]', 'Imported 1 session: 1 already up to date.');
  await importFile(
    'more.zip',
    await createZipBytes({ '2.json': createChatJson(2), '3.json': createChatJson(3) })
  );
  await tab.pollTextContents(FIREFOX_SESSION_SELECTOR).toHaveLength(3);
  await importFile('all.zip', await tab.readDownload(() => tab.runCommand('Chat: Export All...')));
  await tab.expectText('[role=status]', '3 already up to date');
});

test('a zipped directory is copied in, and an agent’s edit shows as a diff', async ({ tab, model }) => {
  // Firefox's driver cannot select a directory.
  const zip = writeFixtureFile('shop.zip', await createZipBytes({ 'shop/app.txt': 'one\ntwo\n' }));
  await tab.click('Open Folder');
  await tab.chooseFile(zip, () => tab.click('Copy a Zip...'));
  await tab.expectText('body', 'This is a copy kept in the browser');

  model.reply(
    { toolCalls: [{ name: 'read_file', input: { path: 'app.txt' } }] },
    { toolCalls: [{ name: 'edit_file', input: { path: 'app.txt', old_text: 'one', new_text: 'alpha' } }] },
    'Finished'
  );
  await tab.sendPrompt('Edit it');
  await tab.click('Allow');
  await tab.expectText(FIREFOX_TURN_SELECTOR, 'Finished');
  await tab.click('Review Changes');
  await tab.expectText('[aria-label="Review Changes"]', 'alpha');
});

test('a model runs in the browser', async ({ firefox, site }) => {
  const tab = await firefox.open(site.url);
  await tab.runCommand('Chat: Run a Model in This Browser...');
  await (
    await tab.waitForControl('Or use a GGUF file')
  ).uploadFile(writeFixtureFile('scripted.gguf', createScriptedGguf()));
  await tab.click('Connect');
  // The dialog stays open until the app is precached, which can exceed the default timeout.
  await tab.waitForServiceWorker();
  await tab.pollTextContents('dialog[open]').toEqual([]);
  await tab.sendPrompt('Hi');
  await tab.expectText(FIREFOX_TURN_SELECTOR, 'Hello from the scripted model, 你好!!');
});

test('history and settings are there after a restart without the server', async ({ firefox, tab, site }) => {
  const pollColorScheme = ({ page }) =>
    expect.poll(() => page.$eval('html', (html) => getComputedStyle(html).colorScheme));
  await tab.sendAndWaitForEcho('Remember me');
  await tab.click('Settings');
  await tab.select('Colour theme', 'Dark');
  await pollColorScheme(tab).toBe('dark');
  await tab.waitForServiceWorker();
  await site.close();
  await firefox.restart();

  const restartedTab = await firefox.open(site.url);
  await pollColorScheme(restartedTab).toBe('dark');
  await restartedTab.type('Search sessions', 'echo');
  await restartedTab.expectText(`${FIREFOX_SESSION_SELECTOR} mark`, 'Echo');
  await restartedTab.click('Remember me');
  await restartedTab.expectText(FIREFOX_TURN_SELECTOR, 'Echo: Remember me');
  await restartedTab.sendAndWaitForEcho('Still here');
  await restartedTab.click('Settings');
  await restartedTab.waitForControl('Colour theme');
});
