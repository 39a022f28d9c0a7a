import { opencodeBuilders } from '../support/histories';
import { expect, getTurnArticles, runPaletteCommand, test } from './fixtures';
import { createJsonUpload, importChatFiles, openConnectedApp } from './steps';

const { session, version1 } = opencodeBuilders;

test.use({ searchWorker: 'off' });

test('a turn of 600 calls renders those near the viewport, and each stays reachable', async ({
  page,
  site,
  model
}) => {
  const createText = (text) => ({ type: 'text', text });
  const parts = Array.from({ length: 600 }, (_, index): object => ({
    type: 'tool',
    callID: `call${index}`,
    tool: 'peek',
    state: { status: 'completed', input: {}, output: `Output ${index}. ${'x '.repeat(1000)}` }
  }));
  parts.splice(400, 0, createText('```js\nlet glaze;\n```'));
  const messages = [
    version1(0, 'user', 'Look at everything'),
    version1(1, 'assistant', [createText('First words'), ...parts, createText('Last words')])
  ];
  await openConnectedApp(page, site, model);
  await importChatFiles(page, createJsonUpload('chat.json', session(messages)));
  const turn = getTurnArticles(page);
  await expect(turn.getByText('Last words')).toBeInViewport();
  expect(await turn.locator('details').count()).toBeLessThan(100);

  await runPaletteCommand(page, 'Chat: Previous Code Block');
  await expect(turn.getByText('let glaze;')).toBeInViewport();

  await page.keyboard.press('Control+F');
  await page.getByRole('textbox', { name: 'Find in session' }).fill('Output 200.');
  await expect(turn.locator('pre', { hasText: 'Output 200.' })).toBeInViewport();
  await page.keyboard.press('Escape');

  await page.getByRole('log').evaluate((log) => (log.scrollTop = 0));
  await expect(turn.getByText('First words')).toBeInViewport();
  await expect.poll(() => turn.locator('details').count()).toBeLessThan(200);
});
