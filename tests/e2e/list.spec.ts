import { readFile } from 'node:fs/promises';
import { TextWriter, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { bundleForPage } from '../support/seeding/bundle.js';
import { expect, getComposer, getSessionLinks, test, getTurnArticles } from './fixtures';
import {
  openSecondWindow,
  getButton,
  getFocusedMenu,
  getMenuItem,
  openConnectedApp,
  openPopup,
  startReply
} from './steps';

const seeder = await bundleForPage(new URL('../support/seeding/store.js', import.meta.url));
const HOUR_MS = 3_600_000;

// Sets the browser's time zone to about noon, so the date groups are the same at any hour and no test crosses
// midnight.
const hoursPastNoon = new Date().getUTCHours() - 12;
test.use({ timezoneId: `Etc/GMT${hoursPastNoon < 0 ? '' : '+'}${hoursPastNoon}`, searchWorker: 'off' });

/** Opens the app on sessions with these titles, the first being the newest. */
async function openWithSessions(page, site, titles, getTimestamp = (index) => Date.now() - index * HOUR_MS) {
  const sessions = titles.map((title, index) => ({
    uuid: crypto.randomUUID(),
    title,
    turns: [{ prompt: `About ${title}`, response: 'Noted.', at: getTimestamp(index) }]
  }));
  await page.goto(new URL('manifest.webmanifest', site.url).href);
  await page.addScriptTag({ content: seeder });
  await page.evaluate((sessions) => globalThis.seeder.storeSessions(sessions), sessions);
  await page.goto(site.url);
}

const getSessionList = (page) => page.getByRole('navigation', { name: 'Sessions' });
const getRow = (page, title) => getSessionLinks(page).filter({ has: page.getByText(title, { exact: true }) });
const expectListedTitles = (page, ...titles) =>
  expect(getSessionLinks(page)).toHaveText(titles.map((title) => new RegExp(title)));

async function clickRowMenuItem(page, title, item) {
  await getRow(page, title).click({ button: 'right' });
  await getMenuItem(page, item).click();
}

async function filterBy(page, name, submenu) {
  await getButton(page, 'Filter sessions').click();
  if (submenu) await getMenuItem(page, submenu).click();
  await page.getByRole('menuitemcheckbox', { name }).click();
}

test('sessions are pinned, archived, filtered and moved, live in every window', async ({ page, site }) => {
  await openWithSessions(page, site, ['Alpha', 'Beta', 'Gamma']);
  const other = await openSecondWindow(page);
  await page.bringToFront();
  await getRow(page, 'Gamma').hover();
  await getButton(page, 'Pin').click();
  for (const window of [page, other]) await expectListedTitles(window, 'Gamma', 'Alpha', 'Beta');
  await getRow(page, 'Gamma').hover();
  await getButton(page, 'Archive').click();
  await expectListedTitles(other, 'Alpha', 'Beta');
  await getButton(page, 'Undo').click();
  await expectListedTitles(page, 'Gamma', 'Alpha', 'Beta');

  await clickRowMenuItem(page, 'Beta', 'Mark as Unread');
  await filterBy(page, 'Unread');
  await expectListedTitles(page, 'Beta');
  await filterBy(page, 'Failed', 'Status');
  await getButton(page, 'Reset Filters').click();
  await expectListedTitles(page, 'Gamma', 'Alpha', 'Beta');
  await clickRowMenuItem(page, 'Alpha', 'Archive');
  await filterBy(page, 'Archived');
  await expectListedTitles(page, 'Alpha');
  await clickRowMenuItem(page, 'Alpha', 'Unarchive');
  await getButton(page, 'Remove filter: Archived').click();

  await expectListedTitles(page, 'Gamma', 'Alpha', 'Beta');
  await clickRowMenuItem(page, 'Beta', 'Move to Workspace...');
  await page.getByRole('option', { name: 'New Workspace...' }).click();
  await page.getByLabel('Name').fill('Shop');
  await getButton(page, 'Save').click();
  await expect(getRow(other, 'Beta')).toContainText('Shop · scripted');
  await getButton(page, 'Workspace: All workspaces').click();
  await page.getByRole('option', { name: 'Shop' }).click();
  await Promise.all([page.reload(), other.reload()]);
  await expectListedTitles(page, 'Beta');
  await expectListedTitles(other, 'Gamma', 'Alpha', 'Beta');
  await expectListedTitles(await openSecondWindow(page), 'Beta');

  await clickRowMenuItem(page, 'Beta', 'Fork');
  await expectListedTitles(page, 'Forked: Beta', 'Beta');
  await expect(getTurnArticles(page)).toContainText(['About Beta']);
});

test.describe(() => {
  test.use({ searchWorker: 'memory' });

  test('the keyboard reaches, renames, archives and deletes all of a long list', async ({ page, site }) => {
    await openWithSessions(
      page,
      site,
      Array.from({ length: 400 }, (_, index) => `Chat ${index}`)
    );
    const pressAndExpectFocus = async (key, title) => {
      await page.keyboard.press(key);
      await expect(getRow(page, title)).toBeFocused();
      await expect(getRow(page, title)).toBeInViewport();
    };
    await expect(getRow(page, 'Chat 0')).toBeVisible();
    await page.getByRole('searchbox', { name: 'Search sessions' }).fill('nothing like this');
    await expect(getSessionLinks(page)).toHaveCount(0);
    await page.keyboard.press('Escape');
    await expect(getRow(page, 'Chat 0')).toBeVisible();
    await pressAndExpectFocus('ArrowDown', 'Chat 0');
    await pressAndExpectFocus('End', 'Chat 399');
    expect(await getSessionLinks(page).count()).toBeLessThan(50);
    await pressAndExpectFocus('Home', 'Chat 0');
    await pressAndExpectFocus('ArrowDown', 'Chat 1');
    await pressAndExpectFocus('Shift+ArrowDown', 'Chat 2');
    await pressAndExpectFocus('Delete', 'Chat 3');
    await expect(page.getByText('Archived 2 sessions.')).toBeVisible();

    await page.keyboard.press('F2');
    await page.getByLabel('Title').fill('Renamed');
    await pressAndExpectFocus('Enter', 'Renamed');
    await page.keyboard.press('Shift+F10');
    await getMenuItem(getFocusedMenu(page), 'Pin').press('Enter');
    await expect(getSessionLinks(page).first()).toContainText('Renamed');
    await expect(getRow(page, 'Renamed')).toBeFocused();

    await page.keyboard.press('Control+a');
    await expect(getSessionList(page)).toContainText('398 selected');
    await page.keyboard.press('Shift+F10');
    await getMenuItem(page, 'Delete...').click();
    await expect(page.getByRole('dialog')).toContainText('Delete 398 sessions?');
    await getButton(page, 'Delete').click();
    await getButton(page, 'Show Archived').click();
    await expectListedTitles(page, 'Chat 1', 'Chat 2');
  });

  test('after End, keys and selections skip no session', async ({ page, site }) => {
    await openWithSessions(
      page,
      site,
      Array.from({ length: 600 }, (_, index) => `Chat ${index}`)
    );
    await getRow(page, 'Chat 0').press('End');
    for (let index = 599; index > 499; index -= 10) {
      await expect(getRow(page, `Chat ${index}`)).toBeFocused();
      await page.keyboard.press('PageUp');
    }
    await expect(getRow(page, 'Chat 499')).toBeFocused();
    await expect(getRow(page, 'Chat 499')).toBeInViewport();
    await page.keyboard.press('Shift+End');
    await expect(getSessionList(page)).toContainText('101 selected');
    await page.keyboard.press('Shift+Home');
    await expect(getSessionList(page)).toContainText('500 selected');
  });
});

test('the menu opens sessions as an editor, to the side and in a new window', async ({ page, site }) => {
  await openWithSessions(page, site, ['Alpha', 'Beta', 'Gamma']);
  await clickRowMenuItem(page, 'Alpha', 'Open as Editor');
  await expect(page.getByRole('tab', { name: /Alpha/ })).toBeVisible();
  await clickRowMenuItem(page, 'Beta', 'Open to the Side');
  await expect(getTurnArticles(page)).toContainText(['About Alpha', 'About Beta']);
  const popup = await openPopup(page, () => clickRowMenuItem(page, 'Gamma', 'Open in New Window'));
  await expect(getTurnArticles(popup)).toContainText(['About Gamma']);
});

test('archiving a running session ends its request', async ({ page, site, model }) => {
  await openConnectedApp(page, site, model);
  await startReply(page, model, 'Long job', 'Working');
  await expect(getSessionLinks(page).getByRole('img', { name: 'Running' })).toBeVisible();
  await getSessionLinks(page).press('Delete');
  await expect(getButton(page, 'Stop')).toBeHidden();
  await expect(getSessionList(page)).toContainText('Every session is archived.');
});

test.describe(() => {
  test.use({ timezoneId: 'Asia/Taipei' });

  test('groups and ages roll over at midnight', async ({ page, site }) => {
    await page.clock.install({ time: '2026-05-13T23:30+08:00' });
    await openWithSessions(page, site, ['Late', 'Early'], (index) =>
      Date.parse(`2026-05-${13 - index}T23:00+08:00`)
    );
    await expect(getSessionList(page).getByRole('heading')).toHaveText(['Today', 'Yesterday']);
    await page.clock.fastForward(HOUR_MS);
    await expect(getSessionList(page).getByRole('heading')).toHaveText(['Yesterday', 'Earlier this week']);
    await expectListedTitles(page, '1d', '2d');
  });
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });

  test('the list has the screen until New Chat, and a toast neither covers nor moves its rows', async ({
    page,
    site
  }) => {
    await openWithSessions(page, site, ['Alpha', 'Beta']);
    await expectListedTitles(page, 'Alpha', 'Beta');
    await expect(getComposer(page)).toBeHidden();
    await getButton(getRow(page, 'Beta').locator('..'), 'Session actions').tap();
    await expect(getMenuItem(page, 'Archive')).toBeVisible();
    const rowBounds = await getRow(page, 'Alpha').boundingBox();
    await getMenuItem(page, 'Archive').tap();
    // A focused toast stays.
    await getButton(page, 'Undo').focus();
    const listBounds = await getSessionList(page).boundingBox();
    const toastBounds = await page.getByRole('region', { name: 'Messages from Skein' }).boundingBox();
    expect(toastBounds.y + 1).toBeGreaterThanOrEqual(listBounds.y + listBounds.height);
    expect(await getRow(page, 'Alpha').boundingBox()).toEqual(rowBounds);
    await getButton(page, 'New Chat').tap();
    await expect(getComposer(page)).toBeFocused();
  });

  test('several sessions are picked by touch and exported as one zip', async ({ page, site }) => {
    await openWithSessions(page, site, ['Plan', 'Other', 'plan']);
    await expectListedTitles(page, 'Plan', 'Other', 'plan');
    await getButton(getRow(page, 'Plan').locator('..'), 'Session actions').tap();
    await expect(getMenuItem(page, 'Select')).toBeVisible();
    const boundsBeforeSelection = await getRow(page, 'plan').boundingBox();
    await getMenuItem(page, 'Select').tap();
    await expect(getSessionList(page)).toContainText('1 selected');
    expect(await getRow(page, 'plan').boundingBox()).toEqual(boundsBeforeSelection);
    await getRow(page, 'plan').tap();
    await expect(getSessionList(page)).toContainText('2 selected');
    await getButton(page, 'Actions for the selection').tap();
    await page.evaluate(() => delete window.showSaveFilePicker);
    const download = page.waitForEvent('download');
    await getMenuItem(page, 'Export').tap();
    const bytes = new Uint8Array(await readFile(await (await download).path()));
    const entries = await new ZipReader(new Uint8ArrayReader(bytes)).getEntries();
    const files = await Promise.all(entries.map((entry) => entry.getData(new TextWriter())));
    expect(files.map((file) => JSON.parse(file).customTitle).sort()).toEqual(['Plan', 'plan']);
  });
});
