import { startApp } from '../app.js';
import { generateSession } from '../corpus/index.js';
import { SESSION_LIST_SELECTOR } from '../list.js';
import { measureCpuCost, measureHeapMegabytes, measureInputToPaint, getPercentile } from '../measure.js';

export const HISTORY_SIZES = [10_000, 100_000];

/** Scrolls 500 px in each of 300 frames: some 3,000 rows. */
async function measureScrollFrames(link) {
  let scroller = link;
  while (getComputedStyle(scroller).overflowY !== 'auto') scroller = scroller.parentElement;
  const times = [];
  while (times.length <= 300) {
    times.push(await new Promise(requestAnimationFrame));
    scroller.scrollTop += 500;
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

export async function runScenario(bench) {
  await startApp(bench);
  const { page } = bench;
  const metrics = await measureCpuCost(page, async () => {
    const frames = await page.locator(`${SESSION_LIST_SELECTOR} a`).first().evaluate(measureScrollFrames);
    return { 'frame, median ms': getPercentile(frames, 0.5), 'frame, p95 ms': getPercentile(frames, 0.95) };
  });
  const heapMegabytes = await measureHeapMegabytes(page);
  await page.locator(`${SESSION_LIST_SELECTOR} a[tabindex="0"]`).focus();
  const lastRow = { selector: `${SESSION_LIST_SELECTOR} a:focus[href$="${generateSession(0).uuid}"]` };
  const endMs = await measureInputToPaint(page, 'keydown', [lastRow], () => page.keyboard.press('End'));
  return { ...metrics, 'page heap, MB': heapMegabytes, 'End, ms': endMs };
}
