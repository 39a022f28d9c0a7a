// Tests hostile content everywhere that it is rendered or written. Each URL in it points to a canary server on
// loopback.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { gunzipSync } from 'node:zlib';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js';
import { Decrypter } from 'age-encryption';
import { createExcelFile, createPdf, createWordFile, createWordParagraph } from '../support/documents.js';
import { startScriptedMcpServer } from '../support/mcpServers.js';
import { startModelServer } from '../support/modelServer/index.js';
import { startOAuthServer } from '../support/oauthServer.js';
import { startMockStorage } from '../support/storage/mockServer.js';
import { createSync } from '../support/storage/syncActions.js';
import {
  createVscodeChat,
  createFencedEdit,
  createVscodeRequest,
  createMarkdownPart,
  createToolInvocation
} from '../support/vscodeChat';
import {
  connectModelServer,
  expect,
  runPaletteCommand,
  sendPrompt,
  getSessionLinks,
  test as base,
  getTurnArticles
} from './fixtures';
import { openWorkspaceDirectory, readDirectoryContents } from './directory';
import { configureSearchWorker } from './searchWorker';
import {
  approveFileChange,
  waitForAnswer,
  getApprovalCard,
  getButton,
  chooseFiles,
  closeAllEditors,
  importChatFiles,
  createJsonUpload,
  getSearchBox,
  revealAgentControls,
  sendAndWaitForEcho,
  signInToMcpServer
} from './steps';

const API_KEY = 'sk-untrusted-0123456789abcdef';
const MCP_TOKEN = 'mcp-untrusted-9876543210fedcba';
/** An HTML injection payload that is also a valid file name. */
const HOSTILE_NAME = `"'><img data-injected src=x onerror=alert(1)>`;

const test = base.extend({
  /** Counts TCP connections, so that a preconnect is detected too. */
  canary: async ({}, use) => {
    const canary = { connections: 0, url: '' };
    const server = createServer((socket) => (canary.connections++, socket.destroy()));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    canary.url = `http://canary.localhost:${server.address().port}`;
    await use(canary);
    server.close();
  },

  /**
   * Uses a separate browser whose net log records every request. Playwright's events miss requests from shared
   * workers.
   */
  context: async ({ playwright, launchOptions }, use, testInfo) => {
    const args = [
      ...launchOptions.args,
      `--log-net-log=${testInfo.outputPath('net.json')}`,
      '--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1'
    ];
    const browser = await playwright.chromium.launch({ ...launchOptions, args });
    const context = await browser.newContext();
    await configureSearchWorker(context, 'memory');
    await use(context);
    await browser.close();
  }
});

/** Closes the browser, and returns its net log and the URLs requested by pages and workers. */
async function closeAndReadNetworkLog(context) {
  await context.browser().close();
  const log = readFileSync(test.info().outputPath('net.json'), 'utf8');
  // The browser's own requests, such as update checks, have no initiator origin.
  const urls = JSON.parse(log).events.flatMap(({ params }) =>
    params?.url && params.initiator && params.initiator !== 'not an origin' ? params.url : []
  );
  return { log, urls };
}

function reportInjections() {
  delete window.showSaveFilePicker;
  new MutationObserver(() => {
    const injected = document.querySelector('[data-injected], a[href^="javascript:" i], a[href^="data:" i]');
    if (injected) reportError(new Error(`Injected: ${injected.outerHTML}`));
  }).observe(document, { subtree: true, childList: true });
}

function createHostileContent(canary) {
  const line = `walrus ${HOSTILE_NAME} ![a](${canary}/image) <script src="${canary}/script"></script>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" data-injected="" onload="fetch('${canary}/svg')"><image href="${canary}/inner"/></svg>`;
  const markdown = [
    line,
    svg.replace(/ xmlns=".*?"/, ''),
    `<style>@import "${canary}/style"</style><iframe src="${canary}/frame"></iframe>`,
    `[a](javascript:alert(1)) [b](data:text/html,x) [c](${canary}/link) [__proto__] [constructor]`,
    `![d](data:image/svg+xml;base64,${btoa(svg)})`,
    `$\\href{javascript:alert(1)}{e} \\includegraphics{${canary}/math} \\htmlData{injected=1}{f}$`,
    ...['__proto__', 'constructor', 'html'].map((language) => `\`\`\`${language}\n${line}\n\`\`\``),
    `\`\`\`mermaid\n%%{init: {"__proto__": {"polluted": 1}}}%%\ngraph LR\nA["<b data-injected>A</b>"] --> B\nclick B "${canary}/click"\n\`\`\``,
    `[__proto__]: ${canary}/reference`,
    'The end'
  ].join('\n\n');
  return { line, svg, markdown };
}

async function readDownload(page, start) {
  const [download] = await Promise.all([page.waitForEvent('download'), start()]);
  expect(download.suggestedFilename()).not.toMatch(/[/\\<>]|^\.|sk-untrusted/);
  return readFileSync(await download.path());
}

/** Exports the open chat as JSON, Markdown and a web page, and everything as a zip. Returns each as Latin-1 text. */
async function readAllExports(page) {
  const exportWith = (command) => readDownload(page, () => runPaletteCommand(page, command));
  const json = await exportWith('Chat: Export Chat...');
  const documents = [];
  for (const format of ['Markdown', 'Web Page']) {
    await runPaletteCommand(page, `Chat: Export as ${format}...`);
    documents.push(await readDownload(page, () => getButton(page, 'Export').click()));
  }
  const zip = new Uint8Array(await exportWith('Chat: Export All...'));
  const entries = await new ZipReader(new Uint8ArrayReader(zip)).getEntries();
  expect(entries.map(({ filename }) => filename).join('\n')).not.toMatch(/^\/|\.\.\/|[\\<>]/m);
  const backup = Buffer.concat(
    await Promise.all(entries.map((entry) => entry.getData(new Uint8ArrayWriter())))
  );
  const appendEmbeddedFiles = (text) =>
    [text, ...text.matchAll(/base64(?:,|": ?")([\w+/]+)/g).map(([, base64]) => atob(base64))].join();
  return [json, ...documents, backup].map((bytes) => appendEmbeddedFiles(bytes.toString('latin1')));
}

/** Closes the browser, and asserts that it contacted exactly `servers`. Returns the requested URLs. */
async function closeAndExpectOrigins(context, servers, canary) {
  const { log, urls } = await closeAndReadNetworkLog(context);
  const getOrigins = (addresses) => new Set(addresses.map((url) => new URL(url).origin));
  expect(getOrigins(urls)).toEqual(getOrigins(servers.map(({ url }) => url)));
  expect([canary.connections, log.includes(new URL(canary.url).hostname)]).toEqual([0, false]);
  return urls;
}

/** Returns documents whose links, images and external workbooks are on `canaryUrl`. */
async function createHostileDocuments(canaryUrl) {
  const schema = 'http://schemas.openxmlformats.org';
  const relationships = `${schema}/officeDocument/2006/relationships`;
  const createExternalTargets = (...types) =>
    `<Relationships xmlns="${schema}/package/2006/relationships">${types
      .map(
        (type) =>
          `<Relationship Id="${type}" Type="${relationships}/${type}" Target="${canaryUrl}/${type}" TargetMode="External"/>`
      )
      .join('')}</Relationships>`;
  const annotations = `<< /Subtype /Link /Rect [0 0 99 99] /A << /S /URI /URI (${canaryUrl}/link) >> >>
    << /Subtype /FileAttachment /Rect [0 0 99 99] /FS << /FS /URL /F (${canaryUrl}/file) >> >>`;
  const wordBody = `<w:p xmlns:r="${relationships}" xmlns:wp="${schema}/drawingml/2006/wordprocessingDrawing"
      xmlns:a="${schema}/drawingml/2006/main" xmlns:pic="${schema}/drawingml/2006/picture">
    <w:hyperlink r:id="hyperlink"><w:r><w:t>Word text</w:t></w:r></w:hyperlink>
    <w:r><w:drawing><wp:inline><a:graphic><a:graphicData><pic:pic><pic:blipFill>
      <a:blip r:link="image"/>
    </pic:blipFill></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>`;
  const wordParts = { 'word/_rels/document.xml.rels': createExternalTargets('hyperlink', 'image') };
  const extraParts = { 'xl/worksheets/_rels/sheet1.xml.rels': createExternalTargets('externalLinkPath') };
  return [
    ['linked.pdf', createPdf([['PDF text']], { annotations })],
    ['linked.docx', await createWordFile(wordBody, wordParts)],
    ['linked.xlsx', await createExcelFile({ Sheet: [['Excel text']] }, { extraParts })]
  ].map(([name, content]) => [name, 'application/octet-stream', content]);
}

async function readDecryptedStorage({ objects }, recoveryKey) {
  const decrypter = new Decrypter();
  decrypter.addIdentity(recoveryKey);
  const decrypt = async ({ bytes }) => gunzipSync(await decrypter.decrypt(bytes));
  return (await Promise.all(objects.values().map(decrypt))).join();
}

const attachFiles = (page, files) =>
  chooseFiles(
    page,
    () => getButton(page, 'Attach files').click(),
    files.map(([name, mimeType, content]) => ({ name, mimeType, buffer: Buffer.from(content) }))
  );

test.use({ serviceWorkers: 'allow', precache: false });

test('hostile content stays text, and only the user’s endpoints are contacted', async ({
  page,
  context,
  site,
  canary,
  serve
}) => {
  test.slow();
  const { line, svg, markdown } = createHostileContent(canary.url);
  const model = await serve(
    startModelServer({
      apiKey: API_KEY,
      models: [line, '__proto__', 'constructor'],
      title: `${API_KEY} ${line}`
    })
  );
  const pages = [['__proto__', 'constructor', HOSTILE_NAME].map((name) => ({ name, description: markdown }))];
  const call = () => ({
    content: [
      { type: 'text', text: markdown },
      { type: 'resource_link', name: HOSTILE_NAME, uri: canary.url }
    ]
  });
  const mcp = await serve(startScriptedMcpServer({ token: MCP_TOKEN, pages, call }));
  const logged = [];
  context.on('console', (message) => logged.push(message.text()));
  context.on('dialog', (dialog) => (logged.push('A script ran'), dialog.dismiss()));
  await context.addInitScript(reportInjections);
  const lastTurn = getTurnArticles(page).last();

  await test.step('model ids and MCP tools', async () => {
    await page.goto(site.url);
    await connectModelServer(page, model, { apiKey: API_KEY });
    await page.getByRole('button', { name: /^Model/ }).click();
    await expect(page.getByRole('option', { name: /__proto__/ })).toBeVisible();
    await page.getByRole('option', { name: /walrus/ }).click();
    await runPaletteCommand(page, 'MCP: Add Server...');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Server URL').fill(mcp.url);
    await dialog.getByLabel('Name', { exact: true }).fill('tools');
    await getButton(dialog, 'Add Header').click();
    await dialog.getByLabel('Header name').fill('Authorization');
    await dialog.getByLabel('Header value').fill(`Bearer ${MCP_TOKEN}`);
    await getButton(dialog, 'Connect').click();
    await expect(dialog).toBeHidden();
    await runPaletteCommand(page, 'Open Settings');
    await page
      .getByRole('group', { name: 'tools' })
      .getByText(/^Tools:/)
      .click();
    await expect(page.getByRole('switch', { name: HOSTILE_NAME })).toBeVisible();
  });

  await test.step('a directory whose configuration requests privileges', async () => {
    const privilegeFields = `permission: autopilot\napprovals: [write]\nmcp-servers: {a: {url: "${canary.url}"}}`;
    const files = {
      [`${HOSTILE_NAME}.md`]: markdown,
      'drawing.svg': svg,
      'drawing.png': svg,
      '__proto__/constructor': 'text',
      '.vscode/mcp.json': JSON.stringify({ servers: { a: { url: canary.url } } }),
      '.vscode/settings.json': JSON.stringify({ 'chat.tools.global.autoApprove': true }),
      '.github/agents/a.agent.md': `---\nname: ${JSON.stringify(line)}\n${privilegeFields}\n---\nGo`
    };
    await openWorkspaceDirectory(page, files, HOSTILE_NAME);
    await getButton(page, 'Files').click();
    const open = (name) => page.getByRole('treeitem', { name, exact: true }).click();
    await open('drawing.png');
    await expect(page.getByRole('alert')).toContainText(/image/i);
    for (const name of ['drawing.svg', `${HOSTILE_NAME}.md`]) {
      await open(name);
      await expect(page.getByRole('textbox', { name })).toContainText('onload');
    }
    await open('__proto__');
    await open('constructor');
    await expect(page.getByRole('textbox', { name: '__proto__/constructor' })).toHaveText('text');
    await closeAllEditors(page);
    await page.getByRole('button', { name: /^Agent/ }).click();
    await page.getByRole('option', { name: /walrus/ }).click();
    expect(model.requests).toEqual([]);
  });

  await test.step('attachments, calls and an answer', async () => {
    await attachFiles(page, [
      [`${HOSTILE_NAME}.png`, 'image/png', svg],
      ['drawing.svg', 'image/svg+xml', svg],
      ['settings.txt', 'text/plain', `KEY=${API_KEY}`]
    ]);
    await expect(getButton(page, 'Remove settings.txt')).toBeVisible();
    const write = (path) => ({ name: 'write_file', input: { path, content: markdown } });
    const invalidCalls = [
      write('../outside'),
      write('.git/hooks/pre-commit'),
      { name: '__proto__', input: {} },
      { name: 'constructor', input: {} }
    ];
    model.reply(
      {
        toolCalls: [
          ...invalidCalls,
          write(`${HOSTILE_NAME}.html`),
          { name: 'mcp_tools_constructor', input: { line } }
        ]
      },
      { reasoning: markdown, text: markdown }
    );
    await sendPrompt(page, `${line} with the key ${API_KEY}`);
    await expect(getButton(lastTurn, 'Allow')).toBeVisible();
    expect(Object.keys(await readDirectoryContents(page, HOSTILE_NAME))).toHaveLength(7);
    await approveFileChange(page, `${HOSTILE_NAME}.html`);
    await expect(getApprovalCard(page)).toContainText('tools/constructor');
    expect(Object.keys(await readDirectoryContents(page, HOSTILE_NAME))).toHaveLength(8);
    await getButton(lastTurn, 'Allow').click();
    await expect(lastTurn.getByRole('img', { name: 'Diagram' })).toBeVisible();
    await waitForAnswer(page, 'The end');
    for (const summary of await lastTurn.locator('summary').all()) await summary.click();
    await lastTurn.getByRole('link', { name: 'c', exact: true }).first().hover();
    await page.getByRole('button', { name: 'Review Changes' }).click();
    await expect(page.getByRole('group', { name: `${HOSTILE_NAME}.html` })).toContainText('onload');
    await closeAllEditors(page);
  });

  await test.step('exports', async () => {
    for (const content of await readAllExports(page)) {
      expect(content).toContain('with the key');
      for (const secret of [API_KEY, MCP_TOKEN]) expect(content).not.toContain(secret);
    }
  });

  await test.step('an import, in the list, search, the palette, a tab and reports', async () => {
    await page.getByRole('button', { name: /^Workspace/ }).click();
    await page.getByRole('option', { name: /^All/ }).click();
    const calls = ['__proto__', 'constructor', line].map((name) =>
      createToolInvocation(name, { invocationMessage: '' })
    );
    const answer = [
      ...calls,
      ...createFencedEdit(`/../${HOSTILE_NAME}`, markdown, [1, 1, 1, 1]),
      createMarkdownPart(markdown)
    ];
    const requests = ['constructor', '__proto__', line].map((modelId, n) =>
      createVscodeRequest(n, line, answer, { modelId, timestamp: Date.now() })
    );
    const file = JSON.stringify(
      createVscodeChat(requests, { customTitle: `Imported ${line}`, permissionLevel: 'autopilot' })
    );
    await importChatFiles(page, createJsonUpload(`${HOSTILE_NAME}.json`, file));
    await expect(page.getByRole('heading', { name: /^Imported walrus/ })).toBeVisible();
    await expect(getSessionLinks(page).filter({ hasText: `Imported ${line}` })).toBeVisible();
    await expect(lastTurn).toContainText('The end');
    await revealAgentControls(page);
    await expect(page.getByRole('button', { name: /^Permissions/ })).toContainText('Default');

    await getSearchBox(page).fill('onerror');
    await expect(
      getSessionLinks(page).filter({ hasText: 'Imported walrus' }).locator('mark').first()
    ).toBeVisible();
    await getSearchBox(page).fill('');
    await page.keyboard.press('F1');
    await page.keyboard.type('Imported walrus');
    await expect(page.getByRole('option').first()).toContainText(`Imported ${line}`);
    await page.keyboard.press('Escape');
    await runPaletteCommand(page, 'Chat: Move Chat into Editor Area');
    await expect(page.getByRole('tab', { name: /Imported walrus/ })).toBeVisible();
    await runPaletteCommand(page, 'Chat: Open Insights');
    await expect(page.getByLabel('Insights').getByText('__proto__').first()).toBeVisible();
    await closeAllEditors(page);
    await runPaletteCommand(page, 'Chat: New Chat');
    await sendPrompt(page, '/chronicle standup');
    await expect(lastTurn).toContainText('Imported walrus');
    await sendPrompt(page, '/chronicle search walrus');
    await expect(lastTurn).toContainText('sessions match');
  });

  expect(model.requests).toHaveLength(2);
  for (const frame of page.frames())
    expect(await frame.evaluate(() => Object.keys(Object.prototype))).toEqual([]);
  const urls = await closeAndExpectOrigins(context, [site, model, mcp], canary);
  expect(urls).toContain(`${model.url}/v1/chat/completions`);
  for (const forbiddenText of [API_KEY, MCP_TOKEN, 'A script ran'])
    expect([...urls, ...logged].join('\n')).not.toContain(forbiddenText);
});

for (const kind of ['webdav', 's3'])
  test(`with ${kind} sync, a sign-in, documents and a preview, no request or secret goes elsewhere`, async ({
    page,
    context,
    site,
    canary,
    serve,
    pageProblems
  }) => {
    test.slow();
    const model = await serve(startModelServer({ apiKey: API_KEY }));
    const storage = await serve(startMockStorage(kind));
    const oauth = await serve(startOAuthServer());
    const mcp = await serve(startScriptedMcpServer({ oauth }));
    const logged = [];
    context.on('console', (message) => logged.push(message.text()));
    await context.addInitScript(() => delete window.showSaveFilePicker);
    await page.goto(site.url);
    await connectModelServer(page, model, { apiKey: API_KEY });
    await signInToMcpServer(page, mcp, site);
    const recoveryKey = await createSync(page, storage, { syncsProviders: true });
    await runPaletteCommand(page, 'Sync: Add a Device...');
    const pairingLink = await page.getByRole('textbox', { name: 'Pairing link' }).inputValue();
    await getButton(page, 'Done').click();
    const deviceSecrets = [
      storage.password,
      recoveryKey,
      pairingLink.split('/').at(-1),
      ...oauth.issuedTokens
    ];
    const secrets = [API_KEY, ...deviceSecrets];
    const findSecrets = (content, candidates = secrets) =>
      candidates.filter((secret) => content.includes(secret));

    await test.step('each secret reaches only its own server', async () => {
      await sendAndWaitForEcho(page, 'First');
      await expect.poll(() => readDecryptedStorage(storage, recoveryKey)).toContain('Echo: First');
      expect(findSecrets(await readDecryptedStorage(storage, recoveryKey))).toEqual([API_KEY]);
      expect(findSecrets(JSON.stringify([model.requests, model.otherRequests]))).toEqual([API_KEY]);
      expect(findSecrets(JSON.stringify(oauth.receivedHeaders))).toEqual([]);
    });

    await test.step('documents and a preview', async () => {
      await attachFiles(page, await createHostileDocuments(canary.url));
      await expect(page.getByText(/as text · \d+ tokens/)).toHaveCount(3);
      const links = ['dns-prefetch', 'preconnect', 'prefetch', 'stylesheet', 'modulepreload'].map(
        (relation) => `<link rel="${relation}" href="${canary.url}/${relation}">`
      );
      const html = `${links.join('')}<iframe src="${canary.url}/frame"></iframe><img src="${canary.url}/image">
<script>
  navigator.sendBeacon('${canary.url}/beacon');
  addEventListener('load', () => document.body.append('Loaded'));
</script>`;
      model.reply(`\`\`\`html\n${html}\n\`\`\`\nShown.`);
      await sendPrompt(page, 'Summarise');
      await waitForAnswer(page, 'Shown.');
      for (const text of ['PDF text', 'Word text', 'Excel text'])
        expect(JSON.stringify(model.requests.at(-1).body)).toContain(text);
      await getButton(page, 'Preview').click();
      await expect(page.frameLocator('iframe').frameLocator('iframe').getByText('Loaded')).toBeVisible();
    });

    await test.step('no export has a secret that a message or a compressed document quotes', async () => {
      const wordFile = await createWordFile(createWordParagraph(recoveryKey));
      await attachFiles(page, [['key.docx', 'application/octet-stream', wordFile]]);
      await expect(getButton(page, 'Remove key.docx')).toBeVisible();
      await sendPrompt(page, `Quoting ${secrets.join(' ')} ${pairingLink} in full`);
      await waitForAnswer(page, /Echo:[^]*in full/);
      for (const content of await readAllExports(page)) {
        expect(content).toContain('Quoting');
        expect(findSecrets(content, [...secrets, wordFile.toString('latin1')])).toEqual([]);
      }
    });

    const urls = await closeAndExpectOrigins(context, [site, model, storage, oauth, mcp], canary);
    const storageTraffic = storage.requests.map(({ headers, body }) => JSON.stringify(headers) + body);
    expect(findSecrets([...urls, ...logged, ...storageTraffic].join('\n'))).toEqual([]);
    expect(pageProblems.splice(0).filter((problem) => !problem.includes('CSP: '))).toEqual([]);
  });

test('an image over Claude’s size limits is sent downscaled', async ({ page, site, serve }) => {
  const model = await serve(startModelServer({ models: ['claude-scripted'] }));
  await page.goto(site.url);
  await connectModelServer(page, model);
  const tall = await page.evaluate(() =>
    Object.assign(document.createElement('canvas'), { width: 900, height: 9000 }).toDataURL()
  );
  await attachFiles(page, [['tall.png', 'image/png', Buffer.from(tall.split(',')[1], 'base64')]]);
  await expect(getButton(page, 'Remove tall.png')).toBeVisible();
  await sendPrompt(page, 'Look');
  await expect(getTurnArticles(page)).toContainText('Echo: Look');
  const { url } = model.requests[0].body.messages.at(-1).content[0].image_url;
  const size = await page.evaluate(async (url) => {
    const { width, height } = await createImageBitmap(await (await fetch(url)).blob());
    return [width, height];
  }, url);
  expect(size).toEqual([200, 2000]);
});

test('the launcher sends a CSP header for workers on the first visit', async ({ site }) => {
  const worker = `${site.url}_app/immutable/workers/any.js`;
  expect((await fetch(worker)).headers.get('content-security-policy')).toContain("script-src 'self'");
});
