// Steps shared by the benchmark scenarios.
import { setTimeout as sleep } from 'node:timers/promises';
import { generateLongSession } from './corpus/index.js';
import { measureInputToPaint } from './measure.js';
import { installProbe } from './probe.js';
import { BENCHMARK_ORIGIN } from './profiles.js';

export const COMPOSER_SELECTOR = '[aria-label="Chat input"]';
export const TURN_SELECTOR = '[role="log"] article';
const SESSION_LINK_SELECTOR = '[aria-label="Sessions"] a[href*="#/session/"]';

/** Sleeps 1,500 ms so that deferred code loads, as it would before a user's first click. */
export const waitForDeferredLoading = () => sleep(1500);

/** Returns the milliseconds from navigation to the first frame that shows `expectedElements`. */
export async function openApp(page, expectedElements, path = '') {
  await page.addInitScript(
    `(${installProbe})(); probe.usable = probe.painted(${JSON.stringify(expectedElements)})`
  );
  // Exclude the browser's startup from the measurement.
  await waitForDeferredLoading();
  await page.goto(BENCHMARK_ORIGIN + path, { waitUntil: 'commit' });
  // Playwright's polling runs in the page and would slow the measured startup.
  await waitForDeferredLoading();
  await page.locator(expectedElements.at(-1).selector).first().waitFor();
  return page.evaluate(() => globalThis.probe.usable);
}

/** Opens the app and returns the milliseconds until the composer and session list are usable. */
export const startApp = ({ page, size }) =>
  openApp(page, [{ selector: COMPOSER_SELECTOR }, ...(size ? [{ selector: SESSION_LINK_SELECTOR }] : [])]);

/** Returns the `{ selector, text }` matcher for the last answer of the 500-turn session. */
export function getLastAnswerMatcher(selector) {
  const [openingWords] = /^[^`*\n]+/.exec(generateLongSession().turns.at(-1).response);
  return { selector, text: openingWords.trim() };
}

/** Simulates a user's click: hovers for 100 ms, then holds the button for 60 ms. */
export async function clickWithHumanDelays(link) {
  await link.hover();
  await sleep(100);
  await link.page().mouse.down();
  await sleep(60);
  await link.page().mouse.up();
}

/** Clicks the 500-turn session and returns the milliseconds until its last answer is painted. */
export function openLongSession(page, click = (link) => link.click()) {
  const link = page.locator(`${SESSION_LINK_SELECTOR}[href$="${generateLongSession().uuid}"]`);
  return measureInputToPaint(page, 'click', [getLastAnswerMatcher(TURN_SELECTOR)], () => click(link));
}
