// Each activity starts some work and returns when the browser should be killed. It returns a function that verifies
// the outcome after the restart and describes how far the work had progressed.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pick } from 'es-toolkit';
import { IMPORT_BATCH_LIMITS } from '../../src/lib/formats/input/limits';
import { getComposer, expect, runPaletteCommand, sendPrompt, test, getTurnArticles } from '../e2e/fixtures';
import { stubDirectoryPicker, readDirectoryContents } from '../e2e/directory';
import { chooseFiles, choosePickerOption, getButton } from '../e2e/steps';
import { readTables, readTablesWithTurns } from '../support/storedRows';
import { createVscodeChat, createVscodeRequest } from '../support/vscodeChat';
import { COMMON_SEARCH_WORD, getCommandOutputPaths, getExpectedAnswer, REWRITTEN_FILE_PATHS } from './agent';
import { startMigration } from './migration';
import { startSync } from './sync';

const FAST_POLL_OPTIONS = { intervals: [10] };
const IMPORTED_CHAT_COUNT = 30;
const IMPORTED_TURN_COUNT = 4;
/** Forces a batch boundary after every eighth chat without adding rows for later checks to read. */
const PADDING = ' '.repeat(IMPORT_BATCH_LIMITS.bytes / 8);

/** A prompt counts as accepted once the window shows it outside the composer. */
async function submitPrompt({ page, acceptedPrompts }, prompt, key = 'Enter') {
  await getComposer(page).fill(prompt);
  await getComposer(page).press(key);
  const shown = getTurnArticles(page)
    .or(page.getByRole('list', { name: 'Pending messages' }))
    .filter({ hasText: prompt });
  await expect.poll(() => shown.count(), FAST_POLL_OPTIONS).toBeGreaterThan(0);
  acceptedPrompts.push(prompt);
}

async function rewriteFiles({ page, marker, acceptedPrompts }) {
  await sendPrompt(page, `rewrite ${marker}`);
  await expect(getTurnArticles(page).last()).toContainText(`${REWRITTEN_FILE_PATHS.length} files changed`);
  acceptedPrompts.push(`rewrite ${marker}`);
}

/** Clicks `target` and returns once the page has called `createWritable` `writes` times. */
async function clickUntilWrites(page, target, writes) {
  await page.evaluate((remainingCount) => {
    const { createWritable } = FileSystemFileHandle.prototype;
    window.writesStarted = new Promise((resolve) => {
      if (!remainingCount) resolve();
      FileSystemFileHandle.prototype.createWritable = function (...options) {
        if (!--remainingCount) resolve();
        return createWritable.apply(this, options);
      };
    });
  }, writes);
  await target.click();
  await page.evaluate(() => window.writesStarted);
}

const readFileContents = async (page) =>
  readDirectoryContents(page).then((files) => REWRITTEN_FILE_PATHS.map((path) => files[path]));

const importFiles = (page, command, files) =>
  chooseFiles(page, () => runPaletteCommand(page, command), files);

async function startStreaming(round) {
  const { page, marker, model, getRandomInteger, editingChatUrl } = round;
  await page.goto(editingChatUrl);
  const requests = model.requests.length + getRandomInteger(3);
  await submitPrompt(round, `append ${marker}`);
  await expect.poll(() => model.requests.length, FAST_POLL_OPTIONS).toBeGreaterThanOrEqual(requests);
  await sleep(getRandomInteger(400));
  return (_, { turns }) => turns.find(({ prompt }) => prompt === `append ${marker}`).status;
}

async function startQueueing(round) {
  const { page, marker, getRandomInteger } = round;
  await runPaletteCommand(page, 'Chat: New Chat');
  const count = 2 + getRandomInteger(2);
  for (let n = 0; n < count; n++) await submitPrompt(round, `say ${marker}n${n}`, n ? 'Alt+Enter' : 'Enter');
  const sessionUrl = page.url();
  await sleep(getRandomInteger(700));
  return async (page, { pending }) => {
    await page.goto(sessionUrl);
    if (pending.length) await page.getByRole('button', { name: /^Resume/ }).click();
    await expect(getTurnArticles(page).last()).toContainText(`say ${marker}n${count - 1}`);
    await expect(getButton(page, 'Stop')).toBeHidden();
    return `${pending.length} of ${count} held back`;
  };
}

async function startImport({ page, marker, number, getRandomInteger }) {
  const files = Array.from({ length: IMPORTED_CHAT_COUNT }, (_, file) => {
    const requests = Array.from({ length: IMPORTED_TURN_COUNT }, (_, turn) =>
      createVscodeRequest(
        number * 1000 + file * 10 + turn,
        `${marker} ${file} ${turn}`,
        `${COMMON_SEARCH_WORD} `.repeat(50)
      )
    );
    const path = test.info().outputPath(`${file}.json`);
    writeFileSync(
      path,
      JSON.stringify(createVscodeChat(requests, { customTitle: `${marker} ${file}` })) + PADDING
    );
    return path;
  });
  const started = page.waitForEvent('worker', (worker) => worker.url().includes('transfer'));
  await importFiles(page, 'Chat: Import Chat...', files);
  await started;
  const getTurnCounts = ({ sessions }) =>
    sessions.filter(({ title }) => title.startsWith(marker)).map(({ parents }) => parents.length);
  const countStoredSessions = async () => getTurnCounts(await readTables(page, 'sessions')).length;
  if (getRandomInteger(1)) await expect.poll(countStoredSessions, FAST_POLL_OPTIONS).toBeGreaterThan(0);
  else await sleep(getRandomInteger(1000));
  return async (page, stored) => {
    expect(getTurnCounts(stored).filter((size) => size !== IMPORTED_TURN_COUNT)).toEqual([]);
    await importFiles(page, 'Chat: Import Chat...', files);
    await expect(page.getByRole('status').filter({ hasText: /Imported|already/ })).toBeVisible();
    expect(getTurnCounts(await readTables(page, 'sessions'))).toEqual(files.map(() => IMPORTED_TURN_COUNT));
    return `${getTurnCounts(stored).length} of ${files.length} stored`;
  };
}

async function startRestore(round) {
  const { page, marker, getRandomInteger, editingChatUrl } = round;
  const before = await readFileContents(page);
  await page.goto(editingChatUrl);
  await rewriteFiles(round);
  const writes = getRandomInteger(REWRITTEN_FILE_PATHS.length);
  await clickUntilWrites(page, getButton(getTurnArticles(page).last(), 'Restore Checkpoint'), writes);
  return async (page, { sessions, turns }) => {
    const turn = turns.find(({ prompt }) => prompt === `rewrite ${marker}`);
    const restored = sessions.find(({ id }) => id === turn.session).head !== turn.seq;
    expect(await readFileContents(page)).toEqual(
      restored || writes ? before : REWRITTEN_FILE_PATHS.map(() => marker)
    );
    return restored ? `restored, from write ${writes}` : 'not begun';
  };
}

async function startApply(round) {
  const { page, marker, getRandomInteger } = round;
  const before = await readFileContents(page);
  await runPaletteCommand(page, 'Chat: New Chat');
  // The open workspace is stored in localStorage, which a killed browser may not have flushed.
  await choosePickerOption(page, 'Workspace', 'project');
  await choosePickerOption(page, 'Target', 'Background');
  await rewriteFiles(round);
  await getButton(page, 'Review Changes').click();
  const writes = getRandomInteger(REWRITTEN_FILE_PATHS.length);
  await clickUntilWrites(
    page,
    getButton(page.getByRole('region', { name: 'Review Changes' }), 'Apply'),
    writes
  );
  return async (page, { sessions, worktrees }) => {
    const { worktree } = sessions.find(({ title }) => title === `rewrite ${marker}`);
    const remainingCount = worktrees.filter((entry) => entry.worktree === worktree).length;
    const applied = writes > 0 || !remainingCount;
    expect(remainingCount).toBe(applied ? 0 : REWRITTEN_FILE_PATHS.length);
    expect(await readFileContents(page)).toEqual(applied ? REWRITTEN_FILE_PATHS.map(() => marker) : before);
    return applied ? `applied, from write ${writes}` : 'not begun';
  };
}

async function startBackup({ page, marker, getRandomInteger, site, otherBrowser }) {
  async function backUp(page) {
    await stubDirectoryPicker(page, {}, marker);
    await runPaletteCommand(page, 'Chat: Back Up to a Folder...');
  }
  const countFiles = (page) =>
    page.evaluate(async (name) => {
      async function countRecursively(directory) {
        let files = 0;
        for await (const entry of directory.values())
          files += entry.kind === 'file' ? 1 : await countRecursively(entry);
        return files;
      }
      return countRecursively(await (await navigator.storage.getDirectory()).getDirectoryHandle(name));
    }, marker);
  await backUp(page);
  await expect.poll(() => countFiles(page), FAST_POLL_OPTIONS).toBeGreaterThan(0);
  await sleep(getRandomInteger(300));
  return async (page, { sessions }) => {
    const writtenFileCount = await countFiles(page);
    await backUp(page);
    await expect.poll(async () => (await readTables(page, 'backup')).backup[0].savedAt).toBeTruthy();
    const directory = test.info().outputPath(marker);
    const files = await page
      .evaluate(() => navigator.locks.request('skein.backup.pass', () => {}))
      .then(() => readDirectoryContents(page, marker));
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(`${directory}/${path}`), { recursive: true });
      writeFileSync(`${directory}/${path}`, text);
    }
    const other = await otherBrowser.newPage();
    await other.goto(site.url);
    await importFiles(other, 'Chat: Import Folder...', directory);
    await expect(other.getByRole('status').filter({ hasText: `Imported ${sessions.length} ` })).toBeVisible();
    await expect(other.getByRole('alert')).toBeHidden();
    const readTurnStatuses = async (page) =>
      (await readTablesWithTurns(page)).turns.map(({ uuid, status }) => `${uuid} ${status}`).sort();
    expect(await readTurnStatuses(other)).toEqual(await readTurnStatuses(page));
    await other.close();
    return `${writtenFileCount} of ${Object.keys(files).length} files written`;
  };
}

async function startComparison({ page, marker, model, getRandomInteger, acceptedPrompts }) {
  const prompt = `compare ${marker}`;
  const modelIds = ['scripted-a', 'scripted-b'];
  const getAttempt = (page, modelId) => page.getByRole('region', { name: new RegExp(`^${modelId}`) });
  const before = await readFileContents(page);
  const { worktrees } = await readTables(page, 'worktrees');
  await runPaletteCommand(page, 'Chat: New Chat');
  await choosePickerOption(page, 'Workspace', 'project');
  await getComposer(page).fill(prompt);
  await runPaletteCommand(page, 'Chat: Compare Models...');
  const dialog = page.getByRole('dialog', { name: 'Compare Models' });
  for (const name of modelIds) await dialog.getByRole('checkbox', { name }).check();
  // Each attempt makes three requests.
  const requestCount = model.requests.length + getRandomInteger(6);
  await getButton(dialog, 'Compare').click();
  await expect.poll(() => getAttempt(page, modelIds[0]).count(), FAST_POLL_OPTIONS).toBe(1);
  acceptedPrompts.push(prompt);
  const sessionUrl = page.url();
  await expect.poll(() => model.requests.length, FAST_POLL_OPTIONS).toBeGreaterThanOrEqual(requestCount);
  await sleep(getRandomInteger(600));
  return async (page, stored) => {
    const attempts = stored.turns.filter((turn) => turn.prompt === prompt);
    expect(attempts.map(({ model }) => model.id).sort()).toEqual(modelIds);
    // A running attempt has a worktree and rows under a negative session ID. Both end with it.
    expect(stored.worktrees).toEqual(worktrees);
    expect([...stored.bundles, ...stored.segments].filter(({ session }) => session < 0)).toEqual([]);
    expect(await readFileContents(page)).toEqual(before);
    await page.goto(sessionUrl);
    for (const { model, status } of attempts)
      await expect(getAttempt(page, model.id)).toContainText(
        status === 'done' ? getExpectedAnswer(prompt) : 'was interrupted'
      );
    return attempts.map(({ status, parts }) => `${status} with ${parts.length} parts`).join(', ');
  };
}

async function startCommand(round) {
  const { page, marker, model, getRandomInteger, editingChatUrl } = round;
  const paths = getCommandOutputPaths(marker);
  const readOutputFiles = async (page) => pick(await readDirectoryContents(page), paths);
  // At 0, the kill comes while the sandbox starts or the command runs. Otherwise, while its files are saved.
  const fileCount = getRandomInteger(1) && 1 + getRandomInteger(paths.length - 1);
  await page.goto(editingChatUrl);
  const requestCount = model.requests.length + 1;
  await submitPrompt(round, `run ${marker}`);
  await expect.poll(() => model.requests.length, FAST_POLL_OPTIONS).toBeGreaterThanOrEqual(requestCount);
  if (!fileCount) await sleep(getRandomInteger(1500));
  else
    await page.evaluate(
      async ([marker, fileCount]) => {
        const directory = await (await navigator.storage.getDirectory()).getDirectoryHandle('project');
        const isOutputFile = (name) => name.startsWith(marker) && name.endsWith('.txt');
        while ((await Array.fromAsync(directory.keys())).filter(isOutputFile).length < fileCount);
      },
      [marker, fileCount]
    );
  return async (page, { turns }) => {
    const { parts } = turns.find(({ prompt }) => prompt === `run ${marker}`);
    const call = parts.find(({ name }) => name === 'run_command');
    const files = await readOutputFiles(page);
    // A kill between creating a file and closing its stream leaves it empty.
    expect(Object.values(files).filter((text) => text && text !== `${marker}\n`)).toEqual([]);
    if (call?.state === 'done') expect(Object.values(files)).toEqual(paths.map(() => `${marker}\n`));
    expect(call?.changes?.map(({ path }) => path) ?? []).toEqual(expect.arrayContaining(Object.keys(files)));

    await page.goto(editingChatUrl);
    const article = getTurnArticles(page).filter({ hasText: `run ${marker}` });
    await getButton(article, 'Restore Checkpoint').click();
    await expect(article).toBeHidden();
    await expect.poll(() => readOutputFiles(page)).toEqual({});
    return `${call?.state ?? 'no call'}, ${Object.keys(files).length} of ${paths.length} files written`;
  };
}

export const CRASH_WORKLOADS = [
  startStreaming,
  startQueueing,
  startImport,
  startRestore,
  startApply,
  startBackup,
  startComparison,
  startCommand,
  startMigration,
  startSync
];
