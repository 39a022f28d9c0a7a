import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TextReader, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from '@zip.js/zip.js';
import { getComposer, expect, runPaletteCommand, sendPrompt, test, getTurnArticles } from './fixtures';
import {
  stubDirectoryPicker,
  openWorkspaceDirectory,
  readDirectoryContents,
  writeFileExternally
} from './directory';
import { openSecondWindow, getButton, chooseFiles, openConnectedApp, waitForAnswer } from './steps';

test.use({ searchWorker: 'off' });

const getTreeItem = (page, name) => page.getByRole('treeitem', { name, exact: true });
const getEditor = (page, path) => page.getByRole('textbox', { name: path, exact: true });
const dispatchWindowFocus = (page) => page.evaluate(() => dispatchEvent(new Event('focus')));

async function typeAtEnd(page, path, text) {
  await getEditor(page, path).press('ControlOrMeta+End');
  await page.keyboard.type(text);
}

function writeFixtureDirectory(contents) {
  const root = test.info().outputPath('shop');
  for (const [path, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

test('a file is edited byte for byte, survives a reload, and never overwrites an external change without confirmation', async ({
  page,
  site
}) => {
  await page.goto(site.url);
  await openWorkspaceDirectory(page, {
    'src/app.ts': '\uFEFFconst a = 1;\r\nconst b = 2;\nconst c = 3;\r\n',
    'big5.txt': Buffer.from([0xa4, 0xa4, 0xa4, 0xe5]),
    'logo.png': readFileSync('static/icon-192.png'),
    '.git/HEAD': 'ref'
  });
  const readSavedFile = async () => (await readDirectoryContents(page))['src/app.ts'];
  await expect(page.getByRole('tab')).toHaveCount(0);
  await getButton(page, 'Files').click();
  await expect(page.getByRole('treeitem')).toHaveText(['src', 'big5.txt', 'logo.png']);

  await getTreeItem(page, 'big5.txt').click();
  await expect(page.getByText('This file is not UTF-8 text')).toBeVisible();
  await getTreeItem(page, 'logo.png').click();
  await expect(page.getByRole('img', { name: 'logo.png' })).toHaveJSProperty('naturalWidth', 192);
  await getTreeItem(page, 'logo.png').press('Home');
  await expect(getTreeItem(page, 'src')).toBeFocused();
  await page.keyboard.press('ArrowRight');
  await expect(getTreeItem(page, 'app.ts')).toBeVisible();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await expect(getEditor(page, 'src/app.ts')).toBeFocused();
  await expect(page.locator('.hljs-keyword').first()).toHaveText('const');

  await typeAtEnd(page, 'src/app.ts', 'one\ntwo');
  const other = await openSecondWindow(page);
  await expect(getEditor(other, 'src/app.ts')).toContainText('two');
  await other.close();
  await page.reload();
  await expect(getEditor(page, 'src/app.ts')).toContainText('two');
  await getEditor(page, 'src/app.ts').press('ControlOrMeta+s');
  await expect.poll(readSavedFile).toBe('\uFEFFconst a = 1;\r\nconst b = 2;\nconst c = 3;\r\none\r\ntwo');
  await expect(getButton(page, 'Save')).toBeDisabled();

  await writeFileExternally(page, 'src/app.ts', 'followed\n');
  await writeFileExternally(page, 'new.md', '');
  await dispatchWindowFocus(page);
  await expect(getEditor(page, 'src/app.ts')).toHaveText('followed');
  await expect(getTreeItem(page, 'new.md')).toBeVisible();

  await typeAtEnd(page, 'src/app.ts', 'mine');
  await writeFileExternally(page, 'src/app.ts', 'theirs\n');
  await page.keyboard.press('ControlOrMeta+s');
  const conflict = page.getByRole('dialog', { name: 'app.ts has changed on disk' });
  await expect(conflict.getByRole('deletion').first()).toHaveText('theirs');
  await writeFileExternally(page, 'src/app.ts', 'later\n');
  await getButton(conflict, 'Overwrite').click();
  await expect(conflict.getByRole('deletion').first()).toHaveText('later');
  expect(await readSavedFile()).toBe('later\n');
  await getButton(conflict, 'Overwrite').click();
  await expect.poll(readSavedFile).toBe('followed\nmine');

  await typeAtEnd(page, 'src/app.ts', '!');
  await runPaletteCommand(page, 'View: Close Editor');
  await getButton(page, 'Cancel').click();
  await expect(getEditor(page, 'src/app.ts')).toContainText('mine!');
  await runPaletteCommand(page, 'View: Close Editor');
  await getButton(page, 'Don’t Save').click();
  await expect(getEditor(page, 'src/app.ts')).toBeHidden();
  expect(await readSavedFile()).toBe('followed\nmine');
});

test('# attaches a file, and a moved directory is relinked', async ({ page, site, model }) => {
  await openConnectedApp(page, site, model);
  await openWorkspaceDirectory(page, {
    '.gitignore': 'dist/\n',
    'dist/my notes.md': 'built',
    'docs/my notes.md': 'Ship on Friday.'
  });
  await expect(getComposer(page)).toHaveAttribute('placeholder', /# for files/);
  await getComposer(page).pressSequentially('Read #my no');
  await expect(page.getByRole('option')).toHaveText([/my notes.md\s*docs/]);
  await page.keyboard.press('Enter');
  await expect(getComposer(page)).toHaveValue('Read #docs/my notes.md ');
  await page.keyboard.press('Enter');
  await expect(getTurnArticles(page).last()).toContainText('Echo');
  expect(JSON.stringify(model.requests[0].body)).toContain('Ship on Friday.');

  await openWorkspaceDirectory(page, {}, 'other');
  await openWorkspaceDirectory(page);
  await page.evaluate(async () =>
    (await navigator.storage.getDirectory()).removeEntry('project', { recursive: true })
  );
  await dispatchWindowFocus(page);
  await expect(page.getByRole('alert')).toContainText('“project” has been moved');
  await stubDirectoryPicker(page, {}, 'other');
  await getButton(page, 'Relink Folder...').click();
  await expect(page.getByText('That folder belongs to the workspace “other”')).toBeVisible();
  await stubDirectoryPicker(page, { 'moved.txt': '' }, 'moved');
  await getButton(page, 'Choose Another').click();
  await expect(getButton(page, 'Relink Folder...')).toBeHidden();
  await getButton(page, 'Files').click();
  await expect(page.getByRole('treeitem')).toHaveText(['moved.txt']);

  await runPaletteCommand(page, 'Workspace: Unlink Folder...');
  await getButton(page, 'Unlink Folder').click();
  await expect(page.getByText('This workspace has no folder.')).toBeVisible();
  expect(await readDirectoryContents(page, 'moved')).toEqual({ 'moved.txt': '' });
});

test('opening a directory beside a started chat offers a new chat that can use it', async ({
  page,
  site,
  model
}) => {
  await openConnectedApp(page, site, model);
  await sendPrompt(page, 'Hello');
  await waitForAnswer(page, 'Echo: Hello');
  await openWorkspaceDirectory(page, { 'notes.md': 'Ship on Friday.' });

  const toasts = page.getByRole('region', { name: 'Messages from Skein' });
  await toasts.getByText('cannot use its files').hover();
  await getButton(toasts, 'New Chat').click();
  await expect(getComposer(page)).toHaveAttribute('placeholder', /# for files/);
});

test('a directory on disk that lacks permission requests it with one click', async ({ page, site }) => {
  await page.goto(site.url);
  await getComposer(page).waitFor();
  // A dropped directory is a real handle with read but no write permission. A headless browser shows no permission
  // prompt.
  await page.evaluate(() => {
    const handleDrop = (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      const handle = event.dataTransfer.items[0].getAsFileSystemHandle();
      window.showDirectoryPicker = () => handle;
      document.body.dataset.dropped = '';
    };
    addEventListener('dragover', (event) => event.preventDefault(), true);
    addEventListener('drop', handleDrop, true);
    FileSystemHandle.prototype.requestPermission = async () => {
      FileSystemHandle.prototype.queryPermission = async () => 'granted';
      return navigator.userActivation.isActive ? 'granted' : 'denied';
    };
  });
  const devtools = await page.context().newCDPSession(page);
  const data = {
    items: [],
    files: [writeFixtureDirectory({ 'real.txt': 'on disk' })],
    dragOperationsMask: 1
  };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', { type, x: 700, y: 300, data });
  await page.locator('[data-dropped]').waitFor();

  await runPaletteCommand(page, 'Workspace: Open Folder...');
  await expect(page.getByRole('alert')).toContainText('needs your permission to use the folder “shop”');
  await getButton(page, 'Allow Access').click();
  await expect(page.getByRole('alert')).toBeHidden();
  await getButton(page, 'Files').click();
  await getTreeItem(page, 'real.txt').click();
  await expect(getEditor(page, 'real.txt')).toHaveText('on disk');
});

test('without the picker, a directory or a zip is copied, edited and downloaded', async ({ page, site }) => {
  const chooseFilesWithButton = (name, files) =>
    chooseFiles(page, () => getButton(page, name).click(), files);
  const countCopies = () =>
    page.evaluate(async () => {
      const copiesDirectory = await (await navigator.storage.getDirectory()).getDirectoryHandle('copies');
      return (await Array.fromAsync(copiesDirectory.keys())).length;
    });
  await page.addInitScript(() => {
    delete window.showDirectoryPicker;
    // As in Safari 26.
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (row, ...key) {
      if (row.folder instanceof FileSystemHandle) throw new DOMException('A handle', 'DataCloneError');
      return put.call(this, row, ...key);
    };
  });
  await page.goto(site.url);
  await getButton(page.getByRole('banner'), 'Open Folder').click();
  await expect(page.getByRole('dialog')).toContainText('This browser cannot edit a folder in place');

  const traversalZip = new ZipWriter(new Uint8ArrayWriter());
  await traversalZip.add('../outside.txt', new TextReader('x'));
  await chooseFilesWithButton('Copy a Zip...', {
    name: 'bad.zip',
    mimeType: 'application/zip',
    buffer: Buffer.from(await traversalZip.close())
  });
  await expect(page.getByRole('alert')).toContainText('“../outside.txt” is not a path inside the folder');

  await chooseFilesWithButton(
    'Copy a Folder...',
    writeFixtureDirectory({ 'a.txt': 'one\r\n', '文件/說明.md': '好', 'node_modules/x.js': '' })
  );
  await expect(page.getByText('This is a copy kept in the browser')).toBeVisible();
  await getButton(page, 'Files').click();
  await getTreeItem(page, 'a.txt').click();
  await typeAtEnd(page, 'a.txt', 'two');
  await getButton(page, 'Save').click();
  await expect(getButton(page, 'Save')).toBeDisabled();

  const download = page.waitForEvent('download');
  await getButton(page, 'Download as Zip').click();
  const buffer = readFileSync(await (await download).path());
  const contents = {};
  for (const entry of await new ZipReader(new Uint8ArrayReader(new Uint8Array(buffer))).getEntries())
    contents[entry.filename] = Buffer.from(await entry.arrayBuffer()).toString();
  expect(contents).toEqual({ 'shop/a.txt': 'one\r\ntwo', 'shop/文件/說明.md': '好' });

  await runPaletteCommand(page, 'Workspace: Open Folder...');
  await chooseFilesWithButton('Copy a Zip...', { name: 'shop.zip', mimeType: 'application/zip', buffer });
  await expect(getButton(page, 'Workspace: shop (2)')).toBeVisible();
  await getButton(page, 'Files').click();
  await expect(page.getByRole('tree', { name: 'Files in shop (2)' }).getByRole('treeitem')).toHaveCount(2);
  await runPaletteCommand(page, 'Workspace: Unlink Folder...');
  await getButton(page, 'Delete Copy').click();
  await expect.poll(countCopies).toBe(1);
});

test('a long tree renders only visible rows, and tabs keep their scroll position and undo history', async ({
  page,
  site
}) => {
  await page.goto(site.url);
  const files = Array.from({ length: 120 }, (_, index) => [`${index}.txt`, `${'line\n'.repeat(200)}end`]);
  await openWorkspaceDirectory(page, Object.fromEntries(files));
  await getButton(page, 'Files').click();
  await getTreeItem(page, '0.txt').press('End');
  await expect(getTreeItem(page, '119.txt')).toBeFocused();
  await expect(getTreeItem(page, '5.txt')).toHaveCount(0);
  await page.keyboard.press('Enter');
  await typeAtEnd(page, '119.txt', '!');
  await expect(page.getByText('end!')).toBeInViewport();
  await expect(getTreeItem(page, '118.txt')).toBeInViewport();
  await getTreeItem(page, '118.txt').click();
  await expect(getEditor(page, '118.txt')).toBeFocused();
  await expect(getTreeItem(page, '119.txt')).toBeInViewport();
  await getTreeItem(page, '119.txt').click();
  await expect(page.getByText('end!')).toBeInViewport();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.getByText('end', { exact: true })).toBeVisible();
  await expect(getButton(page, 'Save')).toBeDisabled();
});
