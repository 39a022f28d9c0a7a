import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { listFilesRecursively } from '../../scripts/builtSite.js';
import { startDemo } from '../../scripts/demo/serve.js';
import { BUILD_DIRECTORY } from '../../scripts/staticServer.js';
import { getComposer, expect, sendPrompt, getSessionLinks, test, getTurnArticles } from './fixtures';

test.use({ serviceWorkers: 'allow' });

const CLI_PATH = 'scripts/skein.js';
const runSkein = (...args) => promisify(execFile)(process.execPath, [CLI_PATH, ...args]);
const createExpectedFailure = (message) => ({ code: 1, stderr: expect.stringContaining(message) });

test('the skein command serves on the port it is given, and on no other', async ({ page, site }) => {
  const { port } = new URL(site.url);
  await expect(runSkein('--port', port)).rejects.toMatchObject(
    createExpectedFailure(`Port ${port} is in use`)
  );

  await site.close();
  const server = spawn(process.execPath, [CLI_PATH, '--port', port]);
  try {
    expect(String(await once(server.stdout, 'data'))).toContain(site.url);
    await page.goto(site.url);
    await expect(getComposer(page)).toBeVisible();
  } finally {
    server.kill();
  }
});

test('the skein command explains its options', async () => {
  expect((await runSkein('--help')).stdout).toContain('--port');
  await expect(runSkein('--port', '0')).rejects.toMatchObject(createExpectedFailure('from 1 to 65535'));
  await expect(runSkein('--port', '80a')).rejects.toMatchObject(createExpectedFailure('not "80a"'));
  await expect(runSkein('--prot')).rejects.toMatchObject(createExpectedFailure('See --help'));
});

test('the demo is labelled, seeded once, answers, and stays out of the build', async ({ page }) => {
  const label = 'every answer is scripted';
  const demo = await startDemo({ port: 0, modelPort: 0 });
  try {
    await page.goto(demo.url);
    await expect(page.getByText(label)).toBeVisible();
    await sendPrompt(page, 'Hello');
    await expect(getTurnArticles(page)).toContainText('This answer is scripted');

    await page.reload();
    await getSessionLinks(page).filter({ hasText: 'flaky login test' }).click();
    await expect(getTurnArticles(page).last()).toContainText('Make the race certain');
    await expect(getSessionLinks(page)).toHaveCount(6);
  } finally {
    await demo.close();
  }
  const mentionsDemo = (file) =>
    /scripted demo|flaky login/i.test(readFileSync(join(BUILD_DIRECTORY, file), 'utf8'));
  expect(listFilesRecursively(BUILD_DIRECTORY).filter(mentionsDemo)).toEqual([]);
});

test('the build has one copy of the price data', () => {
  const hasPriceData = (file) =>
    file.endsWith('.js') && readFileSync(join(BUILD_DIRECTORY, file), 'utf8').includes('amazon.nova-micro');
  expect(listFilesRecursively(BUILD_DIRECTORY).filter(hasPriceData)).toHaveLength(1);
});
