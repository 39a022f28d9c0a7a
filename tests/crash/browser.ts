import { chromium } from '@playwright/test';
import { once } from 'es-toolkit';
import { getHeadlessShellLaunchOptions } from '../../scripts/chromium.js';
import { getComposer, expect } from '../e2e/fixtures';

/** Opens the app in a separate browser with the persistent `profile`. */
export async function startBrowser(profile, url, problems) {
  const context = await chromium.launchPersistentContext(profile, getHeadlessShellLaunchOptions());
  const closed = new Promise((resolve) => context.on('close', resolve));
  context.on('weberror', (failure) => problems.push(failure.error().stack));
  const devtools = await context.browser().newBrowserCDPSession();
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
  const { id } = processInfo.find(({ type }) => type === 'browser');
  const [page] = context.pages();
  await page.goto(url);
  await expect(getComposer(page)).toBeVisible();
  return {
    page,
    close: () => context.close(),
    /** Playwright makes the browser the leader of a process group, which holds its processes and no others. */
    kill: once(() => (process.kill(-id, 'SIGKILL'), closed))
  };
}
