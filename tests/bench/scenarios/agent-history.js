// The features on the history of a coding agent, with 200 and with 2,000 tool calls in each turn.
import { getComposer, runPaletteCommand } from '../../support/userActions.js';
import { startApp, TURN_SELECTOR, waitForDeferredLoading } from '../app.js';
import { BENCHMARK_SEED, collectMetrics, measureScrollFrameMs, openNewChat } from '../chats.js';
import {
  generateAgentLog,
  getAgentLastAnswer,
  getAgentNeedle,
  getAgentSessionTitle
} from '../corpus/agent.js';
import { generateArray } from '../corpus/random.js';
import { exportAllSessions, importFilesTimed, writeTempFiles } from '../importing.js';
import { SESSION_LIST_SELECTOR } from '../list.js';
import { measureCpuCost, measureInputToPaint } from '../measure.js';
import { SEARCH_BOX_SELECTOR, waitUntilIndexed } from '../searching.js';

export const HISTORY_SIZES = [0];

const CALL_COUNTS = (process.env.SKEIN_CALLS ?? '200,2000').split(',').map(Number);
const SESSION_COUNT = 3;
const DAY_MS = 86_400_000;

function writeAgentLogs(callCount) {
  const createLog = (index) => {
    const startTime = Date.now() - (index + 1) * DAY_MS;
    return [
      `${index}.jsonl`,
      generateAgentLog({ seed: BENCHMARK_SEED + callCount, index, callCount, startTime })
    ];
  };
  return writeTempFiles(generateArray(SESSION_COUNT, createLog));
}

async function measureDuration(action) {
  const startTime = performance.now();
  await action();
  return performance.now() - startTime;
}

async function measureFeatures(page, callCount) {
  const metrics = {};
  /** Records the milliseconds that `work` returns, and the longest task until 1,500 ms after it. */
  async function measureFeature(name, work) {
    const label = `${callCount} calls, ${name}`;
    const cost = await measureCpuCost(page, async () => {
      metrics[`${label}: ms`] = await work();
      await waitForDeferredLoading();
    });
    metrics[`${label}: longest task over 50 ms`] = cost['longest task over 50 ms'];
  }
  const measureInput = (name, eventType, selector, text, action) =>
    measureFeature(name, () => measureInputToPaint(page, eventType, [{ selector, text }], action));
  // `getByRole` scans the whole DOM, which would be the longest task on a page with thousands of steps.
  const sessionLinks = page.locator(`${SESSION_LIST_SELECTOR} a`);

  const logPaths = writeAgentLogs(callCount);
  await measureFeature('import', () => importFilesTimed(page, logPaths, SESSION_COUNT, ''));
  await measureFeature('index', () => measureDuration(() => waitUntilIndexed(page)));
  await openNewChat(page);
  await measureInput('open', 'click', `${TURN_SELECTOR} p`, getAgentLastAnswer(0), () =>
    sessionLinks.filter({ hasText: getAgentSessionTitle(0) }).click()
  );
  await measureFeature('fork', () =>
    measureInputToPaint(page, 'click', [{ selector: 'p', text: 'Forked from' }], () =>
      page.locator(`${TURN_SELECTOR} button[aria-label="Fork Conversation"]`).last().click()
    )
  );
  await measureFeature('scroll, p95 frame', () => measureScrollFrameMs(page, 150));
  await measureInput('open find', 'keydown', '.find input', '', () => page.keyboard.press('Control+F'));
  await measureInput('find', 'input', `${TURN_SELECTOR} pre`, getAgentNeedle(0), () =>
    page.keyboard.insertText(getAgentNeedle(0))
  );
  await page.keyboard.press('Escape');
  await measureFeature('export chat', () =>
    measureDuration(() =>
      Promise.all([page.waitForEvent('download'), runPaletteCommand(page, 'Chat: Export Chat...')])
    )
  );

  await measureInput('search', 'input', `${SESSION_LIST_SELECTOR} mark`, getAgentNeedle(1), () =>
    page.locator(SEARCH_BOX_SELECTOR).fill(getAgentNeedle(1))
  );
  await measureInput('open a hit', 'click', `${TURN_SELECTOR} pre`, getAgentNeedle(1), () =>
    sessionLinks
      .filter({ has: page.locator('mark') })
      .last()
      .click()
  );
  await page.locator(SEARCH_BOX_SELECTOR).fill('');
  await openNewChat(page);

  let backupPath;
  await measureFeature('Export All', async () => {
    const { ms, path } = await exportAllSessions(page);
    backupPath = path;
    return ms;
  });
  await measureFeature('merge that backup', () =>
    importFilesTimed(page, [backupPath], SESSION_COUNT + 1, ':')
  );

  await openNewChat(page);
  await getComposer(page).fill('/insights ');
  await measureInput(
    'Insights',
    'keydown',
    '[aria-label="Insights"][aria-busy="false"] [role="toolbar"]',
    '',
    () => page.keyboard.press('Enter')
  );
  await runPaletteCommand(page, 'View: Close All Editors');

  await sessionLinks.first().press('Control+a');
  await page.getByRole('button', { name: 'Actions for the selection' }).click();
  await page.getByRole('menuitem', { name: 'Delete...' }).click();
  await measureFeature('delete', () =>
    measureDuration(async () => {
      await page.getByRole('button', { name: 'Delete', exact: true }).click();
      await sessionLinks.first().waitFor({ state: 'detached' });
    })
  );
  return metrics;
}

export async function runScenario(bench) {
  const { page } = bench;
  if (bench.size) throw new Error('agent-history deletes every session, so it runs only at --size 0.');
  await startApp(bench);
  // The save dialog would block until a user responds.
  await page.evaluate(() => delete window.showSaveFilePicker);
  return collectMetrics(CALL_COUNTS, (callCount) => measureFeatures(page, callCount));
}
