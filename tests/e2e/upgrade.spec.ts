import { auditAccessibility, auditView } from './audit';
import { expect, getComposer, getSessionLinks, getTurnArticles, test } from './fixtures';
import { expectSearchHit, getButton } from './steps';
import { seedVersion1 } from './version1';

async function expectVersion1Content(page) {
  await getSessionLinks(page).filter({ hasText: 'Every part' }).click();
  await expect(getTurnArticles(page)).toContainText(['完成 🧶']);
  await expect(getComposer(page)).toHaveValue('Draft words');
  await expect(page.getByText('Waiting words')).toBeVisible();
  await getSessionLinks(page).filter({ hasText: 'In mid-answer' }).click();
  await expect(getTurnArticles(page)).toContainText(['Deploying']);
  await expect(getButton(page, 'Allow')).toBeVisible();
}

test('an upgrade waits for an unresponsive old window, and says so', async ({ page, context, site }) => {
  const oldWindow = await context.newPage();
  await seedVersion1(oldWindow, site);
  await page.goto(site.url);
  await expect(page.getByRole('status').filter({ hasText: 'Another Skein window' })).toBeVisible();
  await auditAccessibility(page, 'a blocked upgrade');
  await oldWindow.close();
  await expectVersion1Content(page);
  await expectSearchHit(page, 'Deploying');
});

test('an upgrade on a full disk changes nothing, and succeeds once there is space', async ({
  playwright,
  launchOptions,
  site
}, info) => {
  async function withProfile(work) {
    const context = await playwright.chromium.launchPersistentContext(
      info.outputPath('profile'),
      launchOptions
    );
    await work(context.pages()[0]).finally(() => context.close());
  }
  await withProfile((page) => seedVersion1(page, site));
  // A new browser has no cached free quota.
  await withProfile(async (page) => {
    const devtools = await page.context().newCDPSession(page);
    const setQuota = (quotaSize) =>
      devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(site.url).origin, quotaSize });
    await setQuota(1);
    await page.goto(site.url);
    await expect(page.getByRole('alert').filter({ hasText: 'Nothing was changed' })).toBeVisible();
    await auditView(page.getByRole('alert'), 'a failed upgrade');
    await setQuota(undefined);
    await getButton(page, 'Try Again').click();
    await expectVersion1Content(page);
  });
});
