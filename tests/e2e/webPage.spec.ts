import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { opencodeBuilders } from '../support/histories';
import { auditAccessibility, auditView } from './audit';
import { expect, getTurnArticles, runPaletteCommand, test } from './fixtures';
import { createJsonUpload, getButton, importChatFiles } from './steps';

const PIXEL_URL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** Every address in the answer is on `origin`, a server that records its requests. */
const createAnswer = (origin) =>
  [
    '```js\nconst heat = 1200;\n```',
    '| Cone | °C |\n| - | - |\n| 6 | 1222 |',
    '$$\\frac{a}{b}$$',
    `\`\`\`mermaid\ngraph LR\nA["<img src='${origin}/label'>"] --> B\n\`\`\``,
    `![remote](${origin}/image) <img src="${origin}/tag" onerror="document.title='ran'">`,
    `<script src="${origin}/script"></script><style>@import "${origin}/style";</style>`,
    `<meta http-equiv="refresh" content="0;url=${origin}/refresh"> [click](javascript:alert(1))`,
    `$\\includegraphics{${origin}/tex}$`
  ].join('\n\n');

test('a web page shows the chat without a script or a request, and lacks what was excluded', async ({
  page,
  site,
  model
}, testInfo) => {
  const { session, version1 } = opencodeBuilders;
  const chat = session([
    version1(1, 'user', [
      { type: 'text', text: 'How hot?' },
      { type: 'file', filename: 'glaze.png', mime: 'image/png', url: PIXEL_URL }
    ]),
    version1(2, 'assistant', [
      { type: 'reasoning', text: 'Private thought' },
      { type: 'tool', tool: 'peek', state: { status: 'completed', output: 'Private output' } },
      { type: 'text', text: createAnswer(model.url) }
    ])
  ]);
  await page.goto(site.url);
  await importChatFiles(page, createJsonUpload('chat.json', chat));
  await expect(getTurnArticles(page)).toContainText('How hot?');

  const preview = page.frameLocator('iframe[title=Preview]');
  async function openDialog() {
    await runPaletteCommand(page, 'Chat: Export as Web Page...');
    await expect(preview.getByRole('main')).toContainText('Private thought');
  }
  async function saveExport(name) {
    const [download] = await Promise.all([page.waitForEvent('download'), getButton(page, 'Export').click()]);
    expect(download.suggestedFilename()).toBe('Kiln.html');
    await download.saveAs(testInfo.outputPath(name));
    return testInfo.outputPath(name);
  }

  await openDialog();
  await auditView(page.getByRole('dialog'), 'export dialog');
  const completePath = await saveExport('complete.html');
  await openDialog();
  for (const name of ['Thinking', 'Tool output', 'Attachments'])
    await page.getByRole('checkbox', { name }).uncheck();
  await expect(preview.getByRole('main')).not.toContainText('Private');
  expect(await readFile(await saveExport('reduced.html'), 'utf8')).not.toMatch(/Private|glaze|image\/png/);

  const url = pathToFileURL(completePath).href;
  const requestedUrls = [];
  await page.goto('about:blank');
  page.on('request', (request) => request.url().startsWith('data:') || requestedUrls.push(request.url()));
  await page.goto(url);
  await expect(page.locator('.hljs-keyword')).toHaveText('const');
  await expect(page.getByRole('cell', { name: '1222' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Image: remote' })).toHaveAttribute(
    'href',
    `${model.url}/image`
  );
  for (const name of ['glaze.png', 'Diagram'])
    await expect(page.getByRole('img', { name })).not.toHaveJSProperty('naturalWidth', 0);
  const listLoadedFonts = async () =>
    [...(await document.fonts.ready)].filter(({ status }) => status === 'loaded').map(({ family }) => family);
  expect(await page.evaluate(listLoadedFonts)).toContain('KaTeX_Math');
  await expect(page.locator('script, link, [onerror], [href^=javascript], body meta')).toHaveCount(0);
  await auditAccessibility(page, 'web page');
  await expect(page.getByText('Private output')).toBeHidden();
  await page.emulateMedia({ media: 'print' });
  await expect(page.getByText('Private output')).toBeVisible();
  expect([requestedUrls, model.otherRequests]).toEqual([[url], []]);
});
