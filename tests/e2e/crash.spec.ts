// `npm run crash` runs this with more kills and other seeds.
import { once } from 'es-toolkit';
import { serveDirectory } from '../../scripts/staticServer.js';
import { SeededRandom } from '../bench/corpus/random';
import { CRASH_WORKLOADS } from '../crash/activities';
import { createAgentReply, REWRITTEN_FILE_PATHS, APPEND_LOG_PATH } from '../crash/agent';
import { startBrowser } from '../crash/browser';
import {
  waitUntilIdleAndReadState,
  expectNoDuplicates,
  expectNoDataLoss,
  expectSearchToMatch
} from '../crash/invariants';
import { setUpSync } from '../crash/sync';
import { expect, sendPrompt, test, getTurnArticles } from './fixtures';
import { openWorkspaceDirectory } from './directory';
import { choosePickerOption, getButton, seedProvider } from './steps';

const SELECTED_NAMES = process.env.CRASH_ONLY?.split(',');
const WORKLOADS = CRASH_WORKLOADS.filter(({ name }) => SELECTED_NAMES?.includes(name) ?? true);
if (SELECTED_NAMES && SELECTED_NAMES.length !== WORKLOADS.length)
  throw new Error(`--only takes names from: ${CRASH_WORKLOADS.map(({ name }) => name).join(', ')}.`);
const KILL_COUNT = Number(process.env.CRASH_KILLS ?? WORKLOADS.length);
const SEED = Number(process.env.CRASH_SEED ?? 1);

// Serves a copy of the build, so a rebuild during a long run has no effect.
test.use({ copyBuild: true, precache: false });

/** Returns the URL of a chat that edits files without approval. */
async function setUp(page, model) {
  model.respondWith(createAgentReply);
  await seedProvider(page, model);
  await openWorkspaceDirectory(page, {
    ...Object.fromEntries(REWRITTEN_FILE_PATHS.map((path) => [path, 'first'])),
    [APPEND_LOG_PATH]: 'END'
  });
  await choosePickerOption(page, 'Permissions', 'Bypass Approvals');
  await getButton(page, 'Turn On').click();
  await expect(getButton(page, 'Permissions: Bypass Approvals')).toBeVisible();
  await sendPrompt(page, 'say hello');
  await expect(getTurnArticles(page)).toContainText('finished');
  await waitUntilIdleAndReadState(page);
  return page.url();
}

test('killing the browser loses and duplicates no data', async ({
  site,
  siteDirectory,
  serve,
  model,
  browser: otherBrowser,
  pageProblems
}, info) => {
  test.skip(process.platform === 'win32', 'Windows has no process groups to kill.');
  test.setTimeout(60_000 * (KILL_COUNT + 1));
  const random = new SeededRandom(SEED);
  const getRandomInteger = (max) => random.integer(0, max);
  const serveNewOrigin = () => serve(serveDirectory(siteDirectory));
  const sharedState = {
    serveNewOrigin,
    /** The first call turns sync on, and it stays on for all later kills. */
    ensureSync: once((page) => setUpSync(page, { serve, serveNewOrigin, otherBrowser })),
    site,
    model,
    otherBrowser,
    getRandomInteger,
    acceptedPrompts: [],
    storedTurns: new Set(),
    interruptedRequests: new Set()
  };
  const launchApp = () => startBrowser(info.outputPath('profile'), site.url, pageProblems);
  let browser = await launchApp();
  try {
    const editingChatUrl = await setUp(browser.page, model);
    for (let number = 1; number <= KILL_COUNT; number++) {
      const activity = WORKLOADS[(number - 1) % WORKLOADS.length];
      const marker = `mark${String(number).padStart(4, '0')}`;
      await test.step(`kill ${number} of seed ${SEED}, after ${activity.name}`, async () => {
        const previousRequestCount = model.requests.length;
        const startedAt = performance.now();
        const round = { page: browser.page, killBrowser: browser.kill, editingChatUrl, number, marker };
        const check = await activity({ ...sharedState, ...round });
        await browser.kill();
        const newRequests = model.requests.slice(previousRequestCount);
        for (const requests of Map.groupBy(newRequests, ({ body }) => body.model).values())
          sharedState.interruptedRequests.add(requests.at(-1));

        browser = await launchApp();
        const { page } = browser;
        const outcome = await check(page, await waitUntilIdleAndReadState(page));
        const stored = await waitUntilIdleAndReadState(page);
        expectNoDataLoss(stored, sharedState);
        await expectNoDuplicates(page, stored, sharedState);
        await expectSearchToMatch(page, stored, marker);
        await expect(page.getByRole('alert').filter({ hasNotText: 'was interrupted' })).toBeHidden();
        const seconds = Math.round((performance.now() - startedAt) / 1000);
        if (process.env.CRASH_SEED) console.log(`${number}. ${activity.name}: ${outcome} (${seconds} s)`);
      });
    }
  } finally {
    await browser.close();
  }
});
