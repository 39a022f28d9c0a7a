import { mapKeys } from 'es-toolkit';
import { getComposer, runPaletteCommand } from '../../support/userActions.js';
import { openLongSession, waitForDeferredLoading, startApp } from '../app.js';
import { measureCpuCost } from '../measure.js';
import { FAST_RATE, streamMarkdown, USUAL_RATE } from '../streaming.js';
import { measureTyping } from '../typing.js';

const EFFORTS = ['Minimal', 'Low', 'Medium', 'High', 'Extra high', 'Max'];

/** Measures typing in the long session while six attempts stream side by side, at two rates. */
export async function runScenario(bench) {
  const { page, model } = bench;
  await startApp(bench);
  await openLongSession(page);
  await getComposer(page).fill('Go on');
  await runPaletteCommand(page, 'Chat: Compare Models...');
  const dialog = page.getByRole('dialog', { name: 'Compare Models' });
  await dialog.getByRole('checkbox').check();
  for (const name of EFFORTS) await dialog.getByRole('button', { name, exact: true }).click();
  const replies = EFFORTS.map(() => model.hold());
  await dialog.getByRole('button', { name: 'Compare' }).click();
  await Promise.all(replies.map(({ started }) => started));

  async function measureAtRate(length, rate) {
    const streams = replies.map((reply) => streamMarkdown(reply, length, rate));
    const answers = page.getByRole('region').locator('.markdown');
    await answers.nth(EFFORTS.length - 1).waitFor();
    await waitForDeferredLoading();
    const metrics = await measureCpuCost(page, () => measureTyping(page));
    return { metrics, streams };
  }
  const usual = await measureAtRate(5000, USUAL_RATE);
  await Promise.all(usual.streams);
  await getComposer(page).clear();
  const fast = await measureAtRate(200_000, FAST_RATE);
  for (const reply of replies) reply.finish();
  await Promise.all(fast.streams);
  return { ...usual.metrics, ...mapKeys(fast.metrics, (_, label) => `ten times as fast: ${label}`) };
}
