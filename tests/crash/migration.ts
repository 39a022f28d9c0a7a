// Kills the browser during the upgrade from database version 1, on an origin that only this round uses.
import { expect, getSessionLinks, getTurnArticles } from '../e2e/fixtures';
import { getButton } from '../e2e/steps';
import { seedVersion1 } from '../e2e/version1';
import { readTables, readTablesWithTurns } from '../support/storedRows';

/** The upgrade rewrites one bundle for each session that awaits approval. */
const WAITING_SESSION_COUNT = 100;
const KILL_SIGNAL = 'The upgrade reached the kill point.';

/** Runs in the page. Logs `signal` at bundle number `bundleCount` of the upgrade, or once the database is open. */
function signalDuringUpgrade([bundleCount, signal]) {
  // Otherwise a worker could open the database first, and run the upgrade where it is not observed.
  class IdleWorker extends EventTarget {
    port = new MessageChannel().port1;
    postMessage() {}
    terminate() {}
  }
  Object.assign(globalThis, { Worker: IdleWorker, SharedWorker: IdleWorker });
  const { put } = IDBObjectStore.prototype;
  const logSignal = () => console.log(signal);
  const { open } = IDBFactory.prototype;
  IDBFactory.prototype.open = function (...parameters) {
    const request = open.apply(this, parameters);
    request.addEventListener('success', logSignal);
    return request;
  };
  IDBObjectStore.prototype.put = function (...parameters) {
    if (this.transaction.mode === 'versionchange' && this.name === 'bundles' && !--bundleCount) {
      logSignal();
      // A pending request prevents the commit, which would otherwise often precede the kill.
      const keepTransactionOpen = () => (this.count().onsuccess = keepTransactionOpen);
      keepTransactionOpen();
    }
    return put.apply(this, parameters);
  };
}

export async function startMigration({ page, getRandomInteger, serveNewOrigin }) {
  const site = await serveNewOrigin();
  await seedVersion1(page, site, WAITING_SESSION_COUNT - 1);
  const before = await readTables(page, 'bundles', 'sessions', 'drafts', 'pending');
  await page.evaluate(() => window.oldConnection.close());
  const bundleCount = 1 + getRandomInteger(WAITING_SESSION_COUNT * 1.5);
  await page.addInitScript(signalDuringUpgrade, [bundleCount, KILL_SIGNAL]);
  await Promise.all([
    page.waitForEvent('console', (message) => message.text() === KILL_SIGNAL),
    page.goto(site.url, { waitUntil: 'commit' })
  ]);
  return async (mainPage) => {
    const page = await mainPage.context().newPage();
    // The app is the first to open the database, while the browser may still be rolling the upgrade back.
    await page.goto(site.url);
    const waitingLink = getSessionLinks(page).filter({ hasText: 'In mid-answer' }).first();
    await expect(waitingLink).toBeVisible();
    const after = await readTablesWithTurns(page, 'sessions', 'drafts', 'pending');
    expect(after.turns).toEqual(before.bundles.flatMap(({ turns }) => turns));
    expect(after.segments).toHaveLength(WAITING_SESSION_COUNT * 2);
    expect(after).toMatchObject({
      sessions: before.sessions,
      drafts: before.drafts,
      pending: before.pending
    });
    await waitingLink.click();
    await expect(getTurnArticles(page)).toContainText(['Deploying']);
    await expect(getButton(page, 'Allow')).toBeVisible();
    await page.close();
    return bundleCount <= WAITING_SESSION_COUNT
      ? `killed at bundle ${bundleCount}`
      : 'killed after the commit';
  };
}
