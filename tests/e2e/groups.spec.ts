import { auditAccessibility, auditView } from './audit';
import { expect, getSessionLinks, test } from './fixtures';
import { createJsonUpload, getButton, getMenuItem, getSearchBox, importChatFiles } from './steps';

test.use({ searchWorker: 'memory' });

const getSessionList = (page) => page.getByRole('navigation', { name: 'Sessions' });
const getRow = (page, title) => getSessionLinks(page).filter({ hasText: title });
const getGroupHeading = (page, name) =>
  getSessionList(page)
    .getByRole('heading')
    .getByRole('button', { name: new RegExp(`^${name}`) });

/** Imports an Open WebUI export. Each chat is `[title, prompt, tags]`, and each is one day older than the previous. */
async function openWithChats(page, site, chats) {
  const entries = chats.map(([title, content, tags], index) => ({
    ...{ id: title, title, created_at: new Date(2026, 2, 31 - index, 12).getTime() / 1000, meta: { tags } },
    chat: { messages: [{ role: 'user', content }] }
  }));
  await page.goto(site.url);
  await importChatFiles(page, createJsonUpload('chats.json', entries));
  await expect(
    page.getByRole('status').filter({ hasText: `Imported ${chats.length} session` })
  ).toBeVisible();
}

test('a tag becomes a group that is filled by drag, collapsed, renamed and deleted with undo', async ({
  page,
  site
}) => {
  await openWithChats(page, site, [
    ['Lisbon', 'Trams', ['travel']],
    ['Porto', 'Bridges'],
    ['Taxes', 'Forms']
  ]);
  await getRow(page, 'Porto').dragTo(getGroupHeading(page, 'travel'));
  await expect(getGroupHeading(page, 'travel')).toHaveText(/travel\s+2/);
  await auditView(getSessionList(page), 'a group');
  await getGroupHeading(page, 'travel').click();
  await expect(getSessionLinks(page)).toHaveText([/Taxes/]);
  await page.keyboard.press('F2');
  await page.getByLabel('Name').fill('Trips');
  await page.getByRole('radio', { name: 'Red' }).check();
  await auditView(page.getByRole('dialog'), 'group dialog');
  await getButton(page, 'Save').click();
  await page.reload();
  await expect(getGroupHeading(page, 'Trips')).toHaveAttribute('aria-expanded', 'false');

  await getGroupHeading(page, 'Trips').press('Delete');
  await expect(getSessionLinks(page)).toHaveCount(3);
  await getButton(page, 'Undo').click();
  await getGroupHeading(page, 'Trips').press('ArrowRight');
  await getRow(page, 'Lisbon').dragTo(getRow(page, 'Taxes'));
  await expect(getSessionLinks(page)).toHaveText([/Porto/, /Lisbon/, /Taxes/]);
});

test('every match of a search is filed at once, then found by operator and date and archived', async ({
  page,
  site
}) => {
  const invoices = Array.from({ length: 60 }, (_, index) => [`Bill ${index}`, 'An overdue invoice']);
  await openWithChats(page, site, [...invoices, ['Template', 'A blank invoice']]);
  await getSearchBox(page).fill('overdue invoice ');
  await expect(getSessionList(page).getByText('60 sessions', { exact: true })).toBeVisible();
  await getSearchBox(page).press('ArrowDown');
  await page.keyboard.press('Control+a');
  await expect(getSessionList(page)).toContainText('60 selected');
  await page.keyboard.press('Shift+F10');
  await getMenuItem(page, 'Add to Group...').click();
  await page.getByRole('combobox', { name: 'Add to Group' }).fill('Unpaid bills');
  await auditAccessibility(page, 'group picker');
  await page.keyboard.press('Enter');
  await getButton(page, 'Save').click();
  await expect(page.getByText('Added 60 sessions to “Unpaid bills”.')).toBeVisible();

  await getSearchBox(page).fill('gr');
  await page.getByRole('option', { name: 'group:' }).click();
  await expect(page.getByRole('option', { name: 'Unpaid bills' })).toBeVisible();
  await auditAccessibility(page, 'operator completion');
  await page.keyboard.press('Enter');
  await expect(getSearchBox(page)).toHaveValue('group:"Unpaid bills" ');
  await getButton(page, 'Filter sessions').click();
  await getMenuItem(page, 'Date Range...').click();
  await page.getByLabel('From', { exact: true }).fill('2026-03-29');
  await page.getByLabel('To', { exact: true }).fill('2026-03-30');
  await auditView(page.getByRole('dialog'), 'date range');
  await getButton(page, 'Apply').click();
  await expect(getSessionLinks(page)).toHaveText([/Bill 1/, /Bill 2/]);
  await getRow(page, 'Bill 1').press('Delete');
  await expect(getRow(page, 'Bill 1').getByRole('img', { name: 'Archived' })).toBeVisible();
  await getSearchBox(page).fill('');
  await expect(getSessionLinks(page)).toHaveText([/Bill 2.*Unpaid bills/s]);
  await auditAccessibility(page, 'group labels');
});
