import { readFileSync } from 'node:fs';
import {
  createCommandReply,
  createIsolationCommand,
  FAILING_PROJECT,
  FIX_PROJECT_REPLIES,
  FIX_PROJECT_RESULT_PATTERNS,
  getToolResults,
  ISOLATION_RESULT,
  startConnectionCounter
} from '../support/sandboxScenarios';
import { createGitRepository } from '../support/gitRepository.js';
import { readTables } from '../support/storedRows';
import { auditAccessibility, auditView } from './audit';
import { openWorkspaceDirectory, readDirectoryBytes, readDirectoryContents } from './directory';
import { expect, getSessionLinks, getTurnArticles, sendPrompt, test } from './fixtures';
import {
  chooseFiles,
  choosePickerOption,
  closeAllEditors,
  getButton,
  openConnectedApp,
  waitForAnswer,
  waitForServiceWorker
} from './steps';

/** Python's first start takes several seconds of CPU time. */
const PYTHON_TIMEOUT = { timeout: 90_000 };

const getOutputs = (page) => getTurnArticles(page).last().getByRole('group', { name: 'Output' });

test.use({ searchWorker: 'off' });

test.describe('offline', () => {
  test.use({ serviceWorkers: 'allow', sitePath: '/some/path/' });

  test('a Background agent sees two tests fail and fixes both, and the user commits the result', async ({
    page,
    site,
    model
  }) => {
    test.slow();
    await openConnectedApp(page, site, model);
    await waitForServiceWorker(page);
    const listCachedRuntimeFiles = async () => {
      const requests = await Promise.all(
        (await caches.keys()).map(async (name) => (await caches.open(name)).keys())
      );
      return requests.flat().filter(({ url }) => url.includes('/immutable/sandbox/')).length;
    };
    expect(await page.evaluate(listCachedRuntimeFiles)).toBe(0);
    await getButton(page, 'Settings').click();
    await page.getByRole('button', { name: 'Download for Offline Use' }).click();
    await expect(page.getByText('The runtimes are on this device')).toBeVisible();
    await closeAllEditors(page);
    await site.close();
    await page.reload();

    using repository = createGitRepository(FAILING_PROJECT);
    repository.runGit('gc');
    await openWorkspaceDirectory(page, repository.readFiles());
    await expect(page.getByRole('banner').getByTitle('Git branch: main')).toBeVisible();
    await choosePickerOption(page, 'Target', 'Background');
    model.reply(...FIX_PROJECT_REPLIES);
    await sendPrompt(page, 'Make the tests pass');
    await expect(getTurnArticles(page).last()).toContainText('Both tests pass.', PYTHON_TIMEOUT);
    await waitForAnswer(page, 'Both tests pass.');
    expect(getToolResults(model)).toEqual(
      FIX_PROJECT_RESULT_PATTERNS.map((pattern) => expect.stringMatching(pattern))
    );
    model.reply(createCommandReply('git status --short; git log --format=%s'), 'Listed.');
    await sendPrompt(page, 'List the changes');
    await waitForAnswer(page, 'Listed.');
    expect(getToolResults(model).at(-1)).toContain(' M calculator.py\n M src/sum.ts\nStart\n');

    await getButton(page, 'Review Changes').click();
    const view = page.getByRole('region', { name: 'Review Changes' });
    async function commitChanges(buttonName, message) {
      await getButton(view, buttonName).click();
      const dialog = page.getByRole('dialog');
      const messageField = dialog.getByLabel('Commit message');
      await expect(messageField).toHaveValue('Make the tests pass');
      await messageField.fill(message);
      await messageField.press('Escape');
      await expect(dialog).toBeHidden();
      await getButton(view, buttonName).click();
      await expect(messageField).toHaveValue(message);
      await auditView(dialog, buttonName);
      await getButton(dialog, 'Commit').click();
      await expect(dialog).toBeHidden();
      repository.writeFiles(await readDirectoryBytes(page));
      expect(repository.runGit('fsck', '--strict')).toBe('');
      expect(repository.runGit('status', '--short')).toBe('');
    }
    await commitChanges('Commit to New Branch...', 'Fix on a branch');
    expect(await readDirectoryContents(page)).toMatchObject(FAILING_PROJECT);
    await getButton(view, 'Apply').click();
    await commitChanges('Commit...', 'Fix on main');
    const showCommit = (ref) => repository.runGit('show', '--format=%s', '--numstat', ref);
    const changedLines = '1\t1\tcalculator.py\n1\t1\tsrc/sum.ts\n';
    expect(showCommit('skein/make-the-tests-pass')).toBe(`Fix on a branch\n\n${changedLines}`);
    expect(showCommit('main')).toBe(`Fix on main\n\n${changedLines}`);
  });
});

test("no runtime reaches storage, the page, the network or another session's files", async ({
  page,
  site,
  model,
  serve
}) => {
  test.slow();
  const server = await serve(startConnectionCounter());
  await openConnectedApp(page, site, model);
  await openWorkspaceDirectory(page, { 'shared.txt': '' });
  await choosePickerOption(page, 'Target', 'Background');
  model.reply(createCommandReply('echo a > private.txt; echo b > /tmp/private.txt'), 'Written.');
  await sendPrompt(page, 'Write');
  await waitForAnswer(page, 'Written.');

  await getButton(page, 'New Chat').first().click();
  await expect(getTurnArticles(page)).toHaveCount(0);
  model.reply(
    createCommandReply(createIsolationCommand(server.url)),
    createCommandReply(`find /workspace /tmp -type f
      node -p "['.', '/tmp'].flatMap((path) => require('fs').readdirSync(path)).join()"
      python3 -c "import os; print(*os.listdir('.'), *os.listdir('/tmp'))"`),
    'Probed.'
  );
  await sendPrompt(page, 'Probe');
  await expect(getTurnArticles(page).last()).toContainText('Probed.', PYTHON_TIMEOUT);
  expect(getToolResults(model)).toEqual([
    ISOLATION_RESULT,
    '/workspace/shared.txt\nshared.txt\nshared.txt\n(Exit code 0)'
  ]);
  expect(server.getConnectionCount()).toBe(0);
});

test('output streams, and neither Stop, a reload nor the time limit changes a file', async ({
  page,
  site,
  model
}) => {
  const createEndlessReply = (input = {}) =>
    createCommandReply('echo changed > a.txt; node -e "console.log(40 + 2); for (;;);"', input);
  await openConnectedApp(page, site, model);
  await openWorkspaceDirectory(page, { 'a.txt': 'original\n' });

  model.reply(createEndlessReply());
  await sendPrompt(page, 'First');
  await expect(getOutputs(page)).toHaveText('42');
  await auditAccessibility(page, 'a running command');
  await getButton(page, 'Stop').click();
  await expect(getOutputs(page)).toContainText('The user stopped the command. No file was changed.');
  await expect(getButton(page, 'Stop')).toBeHidden();

  model.reply(createEndlessReply(), createEndlessReply({ timeout_seconds: 1 }), 'Gave up.');
  await sendPrompt(page, 'Second');
  await expect(getOutputs(page)).toHaveText('42');
  await page.reload();
  await waitForAnswer(page, 'Gave up.');
  expect(getToolResults(model).slice(1)).toEqual([
    expect.stringContaining('closed or reloaded. No file was changed.'),
    expect.stringContaining('time limit of 1 seconds. No file was changed.')
  ]);
  expect(await readDirectoryContents(page)).toEqual({ 'a.txt': 'original\n' });
});

test('with no window open, a command waits for one and says so', async ({ page, site, model }) => {
  await openConnectedApp(page, site, model);
  await openWorkspaceDirectory(page, { 'a.txt': 'content\n' });
  const reply = Promise.withResolvers();
  model.respondWith(() => (model.requests.length === 1 ? reply.promise : 'Read.'));
  await sendPrompt(page, 'Read');
  await expect.poll(() => model.requests.length).toBe(1);
  await expect(getSessionLinks(page)).toHaveCount(1);
  const chatUrl = page.url();

  // A document of the same origin that is not the app.
  await page.goto(`${site.url}sandbox.html`);
  reply.resolve(createCommandReply('cat a.txt'));
  await expect
    .poll(async () => (await readTables(page, 'segments')).segments[0]?.part)
    .toMatchObject({ state: 'requested', waitedForWindow: true });
  await page.goto(chatUrl);
  await waitForAnswer(page, 'Read.');
  await expect(getTurnArticles(page).last()).toContainText('waited until a Skein window was open');
  expect(getToolResults(model)).toEqual(['content\n(Exit code 0)']);
});

test('a plain chat computes with its attachment, and shows what the command produced', async ({
  page,
  site,
  model
}) => {
  await openConnectedApp(page, site, model);
  await sendPrompt(page, 'Hello');
  await waitForAnswer(page, 'Echo: Hello');
  expect(model.requests[0].body.tools).toBeUndefined();

  const file = { name: 'sales.csv', mimeType: 'text/csv', buffer: Buffer.from('May,10\nMay,20\n') };
  await chooseFiles(page, () => getButton(page, 'Attach files').click(), file);
  await expect(getButton(page, 'Remove sales.csv')).toBeVisible();
  model.reply(
    createCommandReply(`awk -F, '{ sum += $2 } END { print sum / NR }' sales.csv > average.txt
      echo '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><rect width="60" height="30"/></svg>' > chart.svg`),
    createCommandReply('cat average.txt'),
    'Averaged.'
  );
  await sendPrompt(page, 'Average this');
  await waitForAnswer(page, 'Averaged.');
  expect(getToolResults(model).at(-1)).toBe('15\n(Exit code 0)');
  await expect(page.getByRole('img', { name: 'chart.svg' })).toHaveJSProperty('naturalWidth', 90);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    getButton(page, 'Download average.txt').click()
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toBe('15\n');
  await auditView(getTurnArticles(page).last(), 'produced files');
});

test('a preview runs its script, and reaches neither the page nor the network', async ({
  page,
  site,
  model,
  serve,
  pageProblems
}) => {
  const server = await serve(startConnectionCounter());
  await openConnectedApp(page, site, model);
  model.reply(`\`\`\`html
<link rel="preconnect" href="${server.url}"><img alt="" src="${server.url}"><p></p>
<button onclick="location = '${server.url}'">Leave</button>
<script>
  const probes = [() => top.document.title, () => parent.document.title, () => localStorage.length, () => fetch('${server.url}'), () => RTCPeerConnection];
  Promise.allSettled(probes.map(async (probe) => probe())).then((results) => {
    document.querySelector('p').textContent = results.map(({ status }) => status).join(' ');
  });
</script>
\`\`\`
Shown.`);
  await sendPrompt(page, 'A page');
  await waitForAnswer(page, 'Shown.');
  await expect(page.locator('iframe')).toHaveCount(0);
  await getButton(page, 'Preview').click();
  const preview = page.frameLocator('iframe').frameLocator('iframe');
  await expect(preview.locator('p')).toHaveText('rejected rejected rejected rejected rejected');
  await auditView(getTurnArticles(page), 'preview');
  await preview.getByRole('button', { name: 'Leave' }).click();
  await expect.poll(() => pageProblems.join()).toContain('CSP: frame-src');
  expect(server.getConnectionCount()).toBe(0);
  expect(pageProblems.splice(0).filter((problem) => !problem.includes('CSP: '))).toEqual([]);
});

/** Runs in a page. Has a frame with an opaque origin gather ICE candidates from a TURN server at `host`. */
function gatherIceCandidates(host) {
  const frame = Object.assign(document.createElement('iframe'), { sandbox: 'allow-scripts' });
  frame.srcdoc = `<script>
    const iceServers = [{ urls: 'turn:${host}?transport=tcp', username: 'user', credential: 'password' }];
    const connection = new RTCPeerConnection({ iceServers });
    connection.onicegatheringstatechange = () => connection.iceGatheringState === 'complete' && parent.postMessage('', '*');
    connection.createDataChannel('data');
    connection.setLocalDescription();
  </script>`;
  document.body.append(frame);
  return new Promise((resolve) => addEventListener('message', () => resolve(undefined)));
}

// The headless shell crashes the page where the full browser blocks the connection.
test.describe('WebRTC', { tag: '@full-browser' }, () => {
  test.use({ serviceWorkers: 'allow', precache: false });

  test('is blocked in the sandbox by its header, from the server and from the service worker', async ({
    page,
    site,
    serve
  }) => {
    const server = await serve(startConnectionCounter());
    const { host } = new URL(server.url);
    await page.goto(`${site.url}sandbox.html`);
    await page.evaluate(gatherIceCandidates, host);

    await page.goto(site.url);
    await waitForServiceWorker(page);
    // As if the host had sent no header.
    await page.evaluate(async () => {
      for (const name of await caches.keys()) {
        const cache = await caches.open(name);
        for (const request of await cache.keys())
          if (request.url.includes('/sandbox.html'))
            await cache.put(request, new Response(await (await cache.match(request)).blob()));
      }
    });
    await page.goto(`${site.url}sandbox.html`);
    await page.evaluate(gatherIceCandidates, host);
    expect(server.getConnectionCount()).toBe(0);

    // A page without the header does connect, so the counter would have shown it.
    await page.route('**/open.html', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.goto(`${site.url}open.html`);
    page.evaluate(gatherIceCandidates, host).catch(() => {});
    await expect.poll(server.getConnectionCount).toBeGreaterThan(0);
  });
});
