// Steps shared by the scenarios that time one action on a small and a large input.
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { runPaletteCommand } from '../support/userActions.js';
import { waitForDeferredLoading, TURN_SELECTOR } from './app.js';
import { SeededRandom } from './corpus/random.js';
import { ChatTextGenerator } from './corpus/writer.js';
import { stubPickerWithGeneratedDirectory } from './directory.js';
import { getPercentile, measureCpuCost } from './measure.js';

export const BENCHMARK_SEED = Number(process.env.SKEIN_SEED ?? randomInt(1e6));
console.error(`SKEIN_SEED=${BENCHMARK_SEED}`);

export const seededTextGenerator = new ChatTextGenerator(SeededRandom.stream(BENCHMARK_SEED), false);

/**
 * Returns the metrics of `work` and the CPU cost of `work` and the following 500 ms. Each label is prefixed with
 * `name`.
 */
export async function measureLabeledCpuCost(page, name, work) {
  const cost = await measureCpuCost(page, async () => {
    const metrics = await work();
    await sleep(500);
    return typeof metrics === 'number' ? { ms: metrics } : metrics;
  });
  return Object.fromEntries(Object.entries(cost).map(([label, value]) => [`${name}: ${label}`, value]));
}

/** Calls `measure` on each of `inputs` sequentially and merges the metrics. */
export async function collectMetrics(inputs, measure) {
  const metrics = {};
  for (const input of inputs) Object.assign(metrics, await measure(input));
  return metrics;
}

export async function openNewChat(page) {
  // `getByRole` scans the whole DOM, which takes seconds on a very large page.
  await page.locator('button[aria-label="New Chat"], button:has-text("New Chat")').first().click();
  await page.locator(TURN_SELECTOR).first().waitFor({ state: 'detached' });
}

export async function importChat(page, turns) {
  const requests = turns.map(({ prompt, response, at }) => ({
    message: prompt,
    response: [{ value: response }],
    timestamp: at,
    result: {}
  }));
  const buffer = Buffer.from(JSON.stringify({ responderUsername: 'Assistant', requests }));
  const previousUrl = page.url();
  const chooser = page.waitForEvent('filechooser');
  await runPaletteCommand(page, 'Chat: Import Chat...');
  await (await chooser).setFiles({ name: 'chat.json', mimeType: 'application/json', buffer });
  await page.waitForURL(({ href }) => href !== previousUrl);
  await page.locator(TURN_SELECTOR).last().waitFor();
  await waitForDeferredLoading();
}

export async function openGeneratedDirectory(page, files) {
  const name = await stubPickerWithGeneratedDirectory(page, files);
  await runPaletteCommand(page, 'Workspace: Open Folder...');
  await page.getByRole('banner').getByText(name, { exact: true }).waitFor();
}

/** Leaves the open chat and returns a function that reopens it from the session list. */
export async function leaveChat(page) {
  const link = page.locator(`nav a[href$="${new URL(page.url()).hash}"]`);
  await openNewChat(page);
  await sleep(500);
  return () => link.click();
}

/**
 * Scrolls up by `step` pixels in each of 120 frames. If `step` is undefined, covers the full scroll height, like a
 * scroll bar drag.
 */
async function measureScrollFrames(log, step) {
  const times = [];
  step ??= log.scrollHeight / 120;
  while (times.length <= 120) {
    times.push(await new Promise(requestAnimationFrame));
    log.scrollTop -= step;
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

/** Returns the 95th percentile of the frame times while the transcript scrolls up by `step` pixels a frame. */
export const measureScrollFrameMs = async (page, step) =>
  getPercentile(await page.locator('[role="log"]').evaluate(measureScrollFrames, step), 0.95);
