import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { isSecretPath } from '$lib/core/secretPaths';
import { runGitCommand } from '$lib/workspace/git/readCommands';
import { writeTestFile } from '../../support/editing';
import { createGitRepository } from '../../support/gitRepository.js';
import { createMemoryTree, readAllFileTexts } from '../../support/memoryDirectory';

const repository = createGitRepository({
  'a.txt': '1\n2\n3\n',
  'src/b.js': '- b\n',
  'gone.txt': '1\n',
  '.gitignore': '*.log\n'
});
afterAll(() => repository[Symbol.dispose]());
repository.commitFiles({ '.env': 'TOKEN=hidden\n' }, 'Add settings');
repository.runGit('tag', '--annotate', '--message', 'One', 'v1');
repository.commitFiles({ 'a.txt': '1\ntwo\n3\n', 'src/c.js': '- c\n' }, 'Spell two\n\nWith a body.');
repository.runGit('update-ref', 'refs/remotes/origin/main', 'HEAD^');
repository.runGit('gc');
repository.runGit('remote', 'add', 'origin', 'https://user:hidden@example.com/project');
repository.writeFiles({ 'src/b.js': '- staged\n' });
repository.runGit('add', '.');
repository.writeFiles({
  'a.txt': '1\ntwo\n3\n4\n',
  'gone.txt': undefined,
  'new/deep/d.txt': '',
  'x.log': ''
});

async function runCommand(command, tree = undefined, directory = '') {
  const options = { rootPath: '/workspace', directory, isProtectedPath: isSecretPath };
  return runGitCommand(command.split(' '), tree ?? (await createMemoryTree(repository.readFiles())), options);
}

test.each([
  'status --short',
  'status -sb -uall',
  'status --porcelain src',
  'status -u -s',
  '-C src status -s',
  '-C src status --porcelain',
  'diff',
  'diff HEAD --shortstat',
  'diff HEAD --name-only -- . :!src',
  'diff --name-only --diff-filter=d',
  'diff --cached',
  'diff HEAD --stat',
  'diff v1..HEAD',
  'diff HEAD~2 HEAD^ --name-status',
  'diff -U1 -- *.txt',
  'diff HEAD~1 --numstat src',
  'log',
  'log --oneline -2',
  '--no-pager log -n 1 --stat',
  'log --format=%h|%an|%ad|%s --date=short -- a.txt',
  'log --oneline --name-only v1..',
  'log --oneline --reverse --grep=S',
  '-c color.ui=never log --oneline --decorate --all',
  'log --format=%h%x09%D -i --grep=spell\\|START',
  'show',
  'show :src/b.js HEAD:a.txt',
  'show HEAD~2:src/b.js',
  'branch',
  'branch -a',
  'rev-parse --is-inside-work-tree',
  'ls-files --others --exclude-standard',
  'rev-parse --abbrev-ref HEAD',
  'rev-parse HEAD^',
  '-C src ls-files',
  'ls-files s*.js',
  'ls-files */?.js',
  'ls-files **/*.txt',
  'ls-files src/[!b]*',
  'ls-files *.{js,txt}',
  'ls-files . :!*c.js'
])('git %s prints what git prints', async (command) => {
  const expected = repository.runGit(...command.split(' ')).replace(/^index .*\n/gm, '');
  // Git omits a count of 1 from a hunk header, and both forms are valid.
  const normalize = (text) => text.replace(/^@@.*@@.*/gm, (header) => header.replace(/,1\b|(?<= @@).*/g, ''));
  const { stdout, stderr, exitCode } = await runCommand(command);
  expect({ stdout: normalize(stdout), stderr, exitCode }).toEqual({
    stdout: normalize(expected),
    stderr: '',
    exitCode: 0
  });
});

test('a path may be absolute', async () => {
  expect((await runCommand('-C /workspace diff --name-only -- /workspace/a.txt')).stdout).toBe('a.txt\n');
  expect((await runCommand('diff -- /tmp/a.txt')).stderr).toContain('outside the repository');
});

test('a pathspec with many wildcards does not backtrack', async () => {
  const tree = await createMemoryTree({ ...repository.readFiles(), ['a'.repeat(100)]: '' });
  const command = `ls-files --others --exclude-standard ${'*a'.repeat(30)}`;
  expect((await runCommand(command, tree)).stdout).toBe(`${'a'.repeat(100)}\n`);
  expect(await runCommand(`${command}*b`, tree)).toEqual({ stdout: '', stderr: '', exitCode: 0 });
});

test('log says that --graph and --follow have no effect', async () => {
  expect(await runCommand('log --graph --follow --format=%s -1 a.txt')).toEqual({
    stdout: 'Spell two\n',
    stderr: 'note: --graph draws no graph here\nnote: --follow does not follow renames here\n',
    exitCode: 0
  });
});

test('a relative date is in git’s unit', async () => {
  vi.setSystemTime('2026-03-25T00:00:00Z');
  onTestFinished(() => vi.useRealTimers());
  expect((await runCommand('log -1 --format=%ar')).stdout).toBe('3 weeks ago\n');
});

test('diff --quiet and --check answer with their exit code', async () => {
  const tree = await createMemoryTree({ ...repository.readFiles(), 'src/c.js': '- c\nspace \n=======\n' });
  expect(await runCommand('diff --quiet', tree)).toMatchObject({ stdout: '', exitCode: 1 });
  expect(await runCommand('diff --quiet src/b.js', tree)).toMatchObject({ stdout: '', exitCode: 0 });
  expect(await runCommand('diff --check a.txt', tree)).toMatchObject({ stdout: '', exitCode: 0 });
  expect(await runCommand('diff --check', tree)).toMatchObject({
    stdout: 'src/c.js:2: trailing whitespace.\n+space \nsrc/c.js:3: leftover conflict marker\n',
    exitCode: 2
  });
});

test('unmerged paths, other branches and a shallow history are shown as git shows them', async () => {
  using merging = createGitRepository({ a: '1\n', b: '1\n' });
  merging.runGit('checkout', '-b', 'other');
  merging.commitFiles({ a: '2\n', b: '2\n', c: '2\n' }, 'Theirs');
  merging.runGit('checkout', 'main');
  merging.commitFiles({ a: '3\n', b: undefined, c: '3\n' }, 'Ours');
  expect(() => merging.runGit('merge', 'other')).toThrow();
  merging.writeFiles({ '.git/shallow': merging.runGit('rev-parse', 'other') });
  const tree = await createMemoryTree(merging.readFiles());
  for (const command of [
    'status -s',
    'diff --name-only --diff-filter=U',
    'log --oneline --name-status other'
  ])
    expect((await runCommand(command, tree)).stdout).toBe(merging.runGit(...command.split(' ')));
  expect((await runCommand('log --all --format=%s', tree)).stdout.split('\n').sort()).toEqual([
    '',
    'Ours',
    'Start',
    'Theirs'
  ]);
});

test('log and diff read no tree that is unchanged or outside their paths', async () => {
  using sparse = createGitRepository({ 'a/b/c': '1\n', 'a/same/c': '2\n', 'other/c': '3\n', kind: '' });
  sparse.commitFiles({ 'a/b/c': '4\n', 'other/c': '5\n', kind: undefined, 'kind/c': '6\n' }, 'Second');
  const files = sparse.readFiles();
  for (const [command, unreadPath] of [
    ['diff --name-status HEAD^ HEAD', 'a/same'],
    ['log --oneline --name-status -- a/b/c k*', 'other'],
    ['diff --name-status HEAD -- a/b', 'other']
  ]) {
    const oid = sparse.runGit('rev-parse', `HEAD:${unreadPath}`).trim();
    const tree = await createMemoryTree({
      ...files,
      [`.git/objects/${oid.replace(/../, '$&/')}`]: 'damaged'
    });
    expect(await runCommand(command, tree)).toEqual({
      stdout: sparse.runGit(...command.split(' ')),
      stderr: '',
      exitCode: 0
    });
  }
});

test.each([
  ['false', '?? BUILD\n?? Notes\n'],
  ['true', '']
])('ignore patterns follow core.ignorecase=%s', async (ignoresCase, expected) => {
  using ignoring = createGitRepository({ '.gitignore': 'build\n' });
  ignoring.runGit('config', 'core.ignorecase', ignoresCase);
  ignoring.writeFiles({ '.git/info/exclude': 'notes\n', BUILD: '', Notes: '' });
  const { stdout } = await runCommand('status -s', await createMemoryTree(ignoring.readFiles()));
  expect([stdout, ignoring.runGit('status', '-s')]).toEqual([expected, expected]);
});

test('blame names the commit of each line', async () => {
  const oid = repository.runGit('rev-parse', 'HEAD').slice(0, 8);
  expect((await runCommand('blame -L 2,2 a.txt')).stdout).toBe(
    `${oid} (Test User 2026-03-04 05:06:07 +0530 2) two\n`
  );
});

test('status and diff see a worktree’s changes, from a subdirectory too', async () => {
  const tree = await createMemoryTree(repository.readFiles(), 'worktree');
  await writeTestFile(tree.files, 'src/c.js', 'changed\n');
  expect((await runCommand('status', tree)).stdout).toContain('\tmodified:   src/c.js\n');
  expect((await runCommand('diff c.js', tree, 'src')).stdout).toContain('-- c\n+changed\n');
});

test('no command shows a secret or writes', async () => {
  const tree = await createMemoryTree({
    ...repository.readFiles(),
    '.git/modules/library/config': '[remote "origin"]\n\turl = https://user:hidden@example.com/library\n'
  });
  const before = await readAllFileTexts(tree.folder);
  const blob = repository.runGit('rev-parse', 'HEAD:.env').trim();
  const commands = [
    'log -p',
    'show v1',
    'show HEAD:.env',
    'show HEAD:src/../.env',
    'show :.env',
    'blame .env',
    `show ${blob}`,
    `show ${blob}:`,
    'show config',
    'show modules/library/config',
    'rev-parse ../.env',
    'commit -am x',
    'branch x',
    'diff --output=x'
  ];
  for (const command of commands)
    expect(JSON.stringify(await runCommand(command, tree))).not.toContain('hidden');
  expect(await runCommand('commit -am x', tree)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('read-only')
  });
  expect(await readAllFileTexts(tree.folder)).toEqual(before);
});

test('a directory without a repository says so', async () => {
  expect(await runCommand('status', await createMemoryTree({ 'a.txt': '' }))).toMatchObject({
    exitCode: 128,
    stderr: expect.stringContaining('not a git repository')
  });
});
