import * as fc from 'fast-check';
import { FileSystem } from 'isomorphic-git/models';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { storeBlobs } from '$lib/db/files/blobs';
import { createFileVersion, readFileVersion } from '$lib/workspace/files';
import { createCommit } from '$lib/workspace/git/commit';
import { planCommit } from '$lib/workspace/git/planCommit';
import { encodeUtf8Text } from '$lib/workspace/text';
import { installFakeLocks, writeTestFile } from '../../support/editing';
import { createGitRepository } from '../../support/gitRepository.js';
import { createMemoryTree } from '../../support/memoryDirectory';

async function readAllBytes(files, path = '') {
  const contents = {};
  for (const entry of await files.list(path)) {
    if (entry.kind === 'file') contents[entry.path] = Buffer.from(await (await entry.open()).arrayBuffer());
    else Object.assign(contents, await readAllBytes(files, entry.path));
  }
  return contents;
}

/** Loads `repository` into memory and makes `edits` there, as a session would. */
async function editRepository(repository, edits, { worktree, moves = {} } = {}) {
  installFakeLocks();
  const tree = await createMemoryTree(repository.readFiles(), worktree);
  const changes = [];
  for (const [path, content] of Object.entries(edits)) {
    const before = await readFileVersion(tree.files, path);
    const after = content === undefined ? undefined : await createFileVersion(encodeUtf8Text(content));
    await storeBlobs(1, [before, after].filter(Boolean));
    await writeTestFile(tree.files, path, content);
    changes.push({ path, before: before?.hash, after: after?.hash, movedFrom: moves[path] });
  }
  return {
    tree,
    plan: () => planCommit(tree, changes),
    /** Commits, copies the result back, and has git verify it. */
    async commit(overrides = {}) {
      await createCommit(tree, { ...(await planCommit(tree, changes)), message: 'Change', ...overrides });
      if (!worktree)
        repository.writeFiles(Object.fromEntries(Object.keys(edits).map((path) => [path, undefined])));
      repository.writeFiles(await readAllBytes(tree.folder));
      expect(repository.runGit('fsck', '--strict', '--no-dangling')).toBe('');
    }
  };
}

describe('a commit to the current branch', () => {
  test('has only the session’s files, and keeps modes and staged work, in a packed repository', async () => {
    using repository = createGitRepository({
      'run.sh': 'a\n',
      'old.sh': 'b\n',
      'staged.txt': '1\n',
      'dirty.txt': '1\n'
    });
    const { runGit, writeFiles } = repository;
    runGit('config', 'core.filemode', 'false');
    runGit('update-index', '--chmod=+x', 'run.sh', 'old.sh');
    runGit('commit', '-m', 'Modes');
    runGit('gc');
    writeFiles({ 'staged.txt': '2\n', 'dirty.txt': '2\n' });
    runGit('add', 'staged.txt');
    const edits = { 'run.sh': 'a2\n', 'old.sh': undefined, 'bin/新.sh': 'b\n' };
    await (await editRepository(repository, edits, { moves: { 'bin/新.sh': 'old.sh' } })).commit();

    expect(
      runGit('-c', 'core.quotepath=off', 'ls-tree', '-r', '--format=%(objectmode) %(path)', 'HEAD')
    ).toBe('100755 bin/新.sh\n100644 dirty.txt\n100755 run.sh\n100644 staged.txt\n');
    expect(runGit('status', '--short')).toBe(' M dirty.txt\nM  staged.txt\n');
    expect(runGit('log', '-1', '--format=%an <%ae> %s')).toBe('Test User <user@example.com> Change\n');
    expect(runGit('reflog', '--format=%gs')).toMatch(/^commit: Change\ncommit: Modes\n/);
  });

  test('makes git compare the content of a file that is as new as the index', async () => {
    using repository = createGitRepository({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    const { tree, commit } = await editRepository(repository, { 'a.txt': 'changed\n' });
    const readEntry = () => repository.runGit('ls-files', '--debug', 'b.txt');
    const index = await (await tree.handle.getDirectoryHandle('.git')).getFileHandle('index');
    Object.assign(await index.getFile(), { lastModified: /mtime: (\d+)/.exec(readEntry())[1] * 1000 });
    await commit();
    expect(readEntry()).toContain('size: 0');
  });

  test('is the first commit of an empty repository', async () => {
    using repository = createGitRepository();
    const { commit } = await editRepository(repository, { 'a.txt': 'a\n' });
    await commit({ author: { name: 'Test User', email: 'user@example.com' } });
    expect(repository.runGit('show', 'main:a.txt')).toBe('a\n');
    expect(repository.runGit('status', '--short')).toBe('');
  });

  test('marks a file with edits from outside the session, and an ignored one', async () => {
    using repository = createGitRepository({
      'a.txt': '1\n2\n3\n4\n',
      'b.txt': '1\n',
      '.gitignore': '*.log\n'
    });
    repository.writeFiles({ 'a.txt': 'mine\n2\n3\n4\n' });
    const { plan } = await editRepository(repository, {
      'a.txt': 'mine\n2\n3\nnew\n',
      'b.txt': '2\n',
      'c.log': ''
    });
    expect((await plan()).files).toMatchObject([
      { path: 'a.txt', hasOtherEdits: true, isIgnored: false },
      { path: 'b.txt', hasOtherEdits: false, isIgnored: false },
      { path: 'c.log', hasOtherEdits: false, isIgnored: true }
    ]);
  });

  test.each([
    ['core.autocrlf in the repository', { config: 'true' }, 'b\n'],
    ['core.autocrlf outside it, seen from a CRLF checkout', { checkout: 'a\r\n' }, 'b\n'],
    ['text=auto', { attributes: '* text=auto\n' }, 'b\n'],
    ['eol=crlf', { attributes: '*.txt eol=crlf\n' }, 'b\n'],
    ['binary over core.autocrlf', { config: 'true', attributes: '*.txt binary\n' }, 'b\r\n'],
    ['core.autocrlf=false', { config: 'false', checkout: 'a\r\n' }, 'b\r\n'],
    ['a pattern that matches only a directory', { attributes: '*.js text\n', path: 'c.js/a.txt' }, 'b\r\n'],
    ['a pattern for the files of a directory', { attributes: 'c/** text\n', path: 'c/d/a.txt' }, 'b\n'],
    ['core.ignorecase', { attributes: '* text\n*.TXT binary\n', ignoresCase: true }, 'b\r\n'],
    ['no setting', {}, 'b\r\n'],
    ['a file that was committed with CRLF', { config: 'true', committed: 'a\r\n' }, 'b\r\n']
  ])(
    'converts line endings as git does: %s',
    async (
      _,
      { config, checkout, attributes = '', committed = 'a\n', path = 'a.txt', ignoresCase },
      expected
    ) => {
      using repository = createGitRepository({
        'a.txt': committed,
        'other.txt': 'a\n',
        '.gitattributes': attributes
      });
      if (config) repository.runGit('config', 'core.autocrlf', config);
      if (checkout) repository.writeFiles({ 'a.txt': checkout, 'other.txt': checkout });
      if (ignoresCase) repository.runGit('config', 'core.ignorecase', 'true');
      await (await editRepository(repository, { [path]: 'b\r\n' })).commit();
      expect(repository.runGit('cat-file', 'blob', `HEAD:${path}`)).toBe(expected);
    }
  );

  test('stores the blob that git stores, with macros, the crlf attribute and control characters', async () => {
    const attributes = [
      '[attr]raw -text loop',
      '[attr]loop raw',
      '* text=auto',
      'macro raw',
      'overridden raw text',
      'legacy* !text',
      'legacy-set crlf',
      'legacy-input crlf=input',
      'legacy-unset -crlf eol=lf'
    ];
    using repository = createGitRepository({
      '.gitattributes': attributes.join('\n'),
      'was-binary': '\0\r\n'
    });
    const paths = ['macro', 'overridden', 'legacy-set', 'legacy-input', 'legacy-unset', 'was-binary'];
    const edits = {
      ...Object.fromEntries(paths.map((path) => [path, 'b\r\n'])),
      control: '\x01b\r\n',
      'rare-control': `\x01${'b'.repeat(128)}\r\n`,
      'end-of-file': '\tb\r\n\x1a'
    };
    const { plan } = await editRepository(repository, edits);
    repository.writeFiles(edits);
    repository.runGit('add', '.');
    expect((await plan()).files.map(({ path, after }) => [path, Buffer.from(after).toString()])).toEqual(
      Object.keys(edits).map((path) => [path, repository.runGit('cat-file', 'blob', `:${path}`)])
    );
  });

  test('reads an index whose checksum index.skipHash has left as zeros', async () => {
    using repository = createGitRepository({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    const index = repository.readFiles()['.git/index'];
    repository.writeFiles({ '.git/index': index.fill(0, index.length - 20) });
    await (await editRepository(repository, { 'a.txt': 'changed\n' })).commit();
    expect(repository.runGit('status', '--short')).toBe('');
  });

  test('parses the index once for the plan and once for the commit', async () => {
    using repository = createGitRepository({ 'a.txt': 'a\n' });
    const { commit } = await editRepository(repository, { 'a.txt': 'b\r\n' });
    const read = vi.spyOn(FileSystem.prototype, 'read');
    onTestFinished(() => read.mockRestore());
    await commit();
    expect(read.mock.calls.filter(([path]) => path === '/.git/index')).toHaveLength(2);
  });

  test('gives the tree that git gives, for any set of changes', async () => {
    const paths = ['a', 'a.b', 'a-b/c', 'd/e/f', 'd/e.txt', 'd/g', 'é'];
    const contentsArbitrary = fc.dictionary(
      fc.constantFrom(...paths),
      fc.option(fc.string(), { nil: undefined })
    );
    await fc.assert(
      fc.asyncProperty(contentsArbitrary, contentsArbitrary, async (initial, edits) => {
        using repository = createGitRepository({ ...initial, keep: '' });
        await (await editRepository(repository, edits)).commit();
        expect(repository.runGit('status', '--short')).toBe('');
        expect(repository.runGit('write-tree')).toBe(repository.runGit('rev-parse', 'HEAD^{tree}'));
      }),
      { seed: 20, numRuns: 8 }
    );
  });
});

test('a worktree’s commit starts a branch without the user’s edits, and changes no working file', async () => {
  using repository = createGitRepository({ 'a.txt': '1\n2\n3\n4\n' });
  repository.writeFiles({ 'a.txt': 'mine\n2\n3\n4\n' });
  const index = repository.readFiles()['.git/index'];
  const { commit } = await editRepository(repository, { 'a.txt': 'mine\n2\n3\nnew\n' }, { worktree: 'w' });
  await commit({ newBranch: 'skein/fix' });
  expect(repository.readFiles()).toMatchObject({
    '.git/index': index,
    'a.txt': Buffer.from('mine\n2\n3\n4\n')
  });
  expect(repository.runGit('show', 'skein/fix:a.txt')).toBe('1\n2\n3\nnew\n');
  expect(repository.runGit('log', '--format=%s', 'HEAD')).toBe('Start\n');
});

test('a lock that git takes just before the commit does is kept whole', async () => {
  using repository = createGitRepository({ 'a.txt': 'a\n' });
  const { tree, commit } = await editRepository(repository, { 'a.txt': 'b\n' });
  const before = await readAllBytes(tree.folder);
  const directory = await tree.handle.getDirectoryHandle('.git');
  const { getFileHandle } = directory;
  directory.getFileHandle = async (name, options) => {
    const file = await getFileHandle(name, options);
    if (name !== 'index.lock') return file;
    const stream = await file.createWritable();
    await stream.write('next index');
    await stream.close();
    return file;
  };
  await expect(commit()).rejects.toMatchObject({ code: 'locked' });
  expect(await readAllBytes(tree.folder)).toEqual({
    ...before,
    '.git/index.lock': Buffer.from('next index')
  });
});

test('a path under .git is never committed', async () => {
  using repository = createGitRepository({ 'a.txt': 'a\n' });
  const { tree } = await editRepository(repository, {});
  await expect(planCommit(tree, [{ path: '.git/config' }])).rejects.toMatchObject({ code: 'specialPath' });
});

describe('a refusal leaves the repository untouched', () => {
  const runGitCommand =
    (...args) =>
    ({ runGit }) =>
      runGit(...args);
  const writeFile =
    (path, content) =>
    ({ writeFiles }) =>
      writeFiles({ [path]: content });

  test.each([
    ['locked', 'an index lock', writeFile('.git/index.lock', '')],
    ['locked', 'a ref lock', writeFile('.git/refs/heads/main.lock', '')],
    ['operationInProgress', 'a merge', writeFile('.git/MERGE_HEAD', '0'.repeat(40))],
    ['operationInProgress', 'a rebase', writeFile('.git/rebase-merge/onto', '')],
    ['filters', 'Git LFS', writeFile('.gitattributes', '*.bin filter=lfs -text\r\n')],
    ['unsupportedIndex', 'index version 4', runGitCommand('update-index', '--index-version', '4')],
    ['unsupportedIndex', 'a split index', runGitCommand('update-index', '--split-index')],
    ['unsupportedFormat', 'SHA-256', () => {}, {}, ['--object-format=sha256']],
    ['detachedHead', 'no branch', runGitCommand('checkout', '--detach')],
    ['specialPath', 'a nested repository', writeFile('src/.git/HEAD', '')],
    [
      'staged',
      'another staged version',
      (repository) => (writeFile('src/a.txt', 'staged\n')(repository), repository.runGit('add', '.'))
    ],
    ['changed', 'a moved branch', () => {}, { parent: undefined }],
    ['branchExists', 'a name under a branch', () => {}, { newBranch: 'Main/next' }],
    ['invalidBranch', 'a name that leaves refs/heads', () => {}, { newBranch: '../../config' }],
    ['invalidAuthor', 'a second line in the name', () => {}, { author: { name: 'a\nb', email: 'c' } }]
  ])('%s: %s', async (code, _, prepare, overrides = {}, initOptions = []) => {
    using repository = createGitRepository({ 'src/a.txt': 'a\n' }, initOptions);
    prepare(repository);
    const { tree, commit } = await editRepository(repository, { 'src/a.txt': 'b\n' });
    const before = await readAllBytes(tree.folder);
    await expect(commit(overrides)).rejects.toMatchObject({ code });
    expect(await readAllBytes(tree.folder)).toEqual(before);
  });
});
