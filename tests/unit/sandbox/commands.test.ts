// The `run_command` tool, on the real shell bundle.
import { describe, expect, test, vi } from 'vitest';
import { readSessionChanges } from '$lib/db/files/review';
import { submitUserMessage, stopSession } from '$lib/db/runs/messages';
import { createAgentHarness } from '../../support/agentRun';
import { undoListedChanges } from '../../support/editing';
import {
  createFakeLocks,
  createFinishEvent,
  createTestMessage,
  createToolCallEvent
} from '../../support/harness';
import { openHostWindow, useHostWindow } from '../../support/sandbox';

const DEFAULT_PERMISSION = { permission: 'default' };

const runCommand = (agent, command, extras = undefined) => agent.use('run_command', { command }, extras);

const getLastCall = async (agent) => (await agent.turn())?.parts.at(-1);

/** Starts `command` without waiting for it to end. */
async function startCommand(agent, command) {
  agent.scripts.push([createToolCallEvent('run_command', { command }), createFinishEvent()]);
  await submitUserMessage('a', createTestMessage('go'), 'queue', {
    workspace: 'workspace',
    permission: 'autoApprove'
  });
  return (await agent.session()).id;
}

test('a command waits for a window and says so, and changes nothing if that window closes', async () => {
  const agent = await createAgentHarness({});
  await startCommand(agent, 'echo a > a.txt; echo started; sleep 50');
  await expect.poll(() => getLastCall(agent)).toMatchObject({ state: 'requested', waitedForWindow: true });
  const closeWindow = await openHostWindow();
  await expect.poll(() => getLastCall(agent)).toMatchObject({ state: 'running', output: 'started\n' });
  closeWindow();
  expect(await agent.last()).toMatchObject({
    state: 'error',
    output: expect.stringContaining('closed or reloaded')
  });
  expect(await agent.disk()).toEqual({});
});

describe('with a window', () => {
  useHostWindow();

  test('a command that changes nothing needs no approval, and its two streams stay in order', async () => {
    const agent = await createAgentHarness({ 'a.txt': '中文\n' }, DEFAULT_PERMISSION);
    const command = 'cat a.txt; echo error >&2; cp a.txt b; mv b a.txt; echo x > /tmp/x; make; exit 3';
    expect(await runCommand(agent, command)).toMatchObject({
      state: 'done',
      exitCode: 3,
      output: '中文\nerror\nbash: make: command not found\n(Exit code 3)'
    });
    expect((await runCommand(agent, 'cat /tmp/x')).output).toBe('x\n(Exit code 0)');
  });

  test('sed -i keeps a BOM, and refuses a file that is not UTF-8', async () => {
    const latin1 = Buffer.from('caf\xe9 old\n', 'latin1');
    const agent = await createAgentHarness({ 'bom.txt': '\uFEFFold 中\r\n', 'latin1.txt': latin1 });
    const command = `sed -i 's/old/new/;s,a/../b,,' bom.txt; sed -Ei s/old/new/ latin1.txt; wc -c < latin1.txt; echo 中 old | sed s/o/b/`;
    expect((await runCommand(agent, command)).output).toMatch(/^sed: latin1.txt is not UTF-8.*\n9\n中 bld\n/);
    expect((await agent.disk())['bom.txt']).toBe('\uFEFFnew 中\r\n');
  });

  test('approval writes the bytes that were shown, without running the command again', async () => {
    const agent = await createAgentHarness({ 'old.txt': 'old\n', 'a/b.txt': 'b\n' }, DEFAULT_PERMISSION);
    const waiting = await runCommand(agent, 'node -p "Math.random()" | tee new.txt; rm old.txt; mv a c');
    expect(waiting.ask.changes.map(({ path }) => path).sort()).toEqual([
      'a/b.txt',
      'c/b.txt',
      'new.txt',
      'old.txt'
    ]);
    expect(await agent.disk()).toEqual({ 'old.txt': 'old\n', 'a/b.txt': 'b\n' });
    const done = await agent.answer(true);
    expect([done.state, done.changes.length]).toEqual(['done', 4]);
    expect(done.output).not.toContain('did not approve');
    expect(await agent.disk()).toEqual({ 'new.txt': `${waiting.output.split('\n')[0]}\n`, 'c/b.txt': 'b\n' });
  });

  test('after Skip, the model gets the output and is told that no file changed', async () => {
    const agent = await createAgentHarness({}, DEFAULT_PERMISSION);
    await runCommand(agent, 'echo result | tee a.txt');
    expect((await agent.answer(false)).output).toMatch(/^result\n[^]*no file was changed/);
    expect(await agent.disk()).toEqual({});
  });

  test('an outside edit is kept, whether it came before, during or after the command', async () => {
    const agent = await createAgentHarness({ a: '1\n', b: '1\n', c: '1\n' }, DEFAULT_PERMISSION);
    const staleCall = {
      state: 'error',
      output: expect.stringContaining('has changed since you last saw it')
    };
    await agent.use('read_file', { path: 'a' });
    await agent.outside('a', 'mine\n');
    expect(await runCommand(agent, 'echo 2 > a')).toMatchObject(staleCall);

    const { open } = agent.tree.files;
    vi.spyOn(agent.tree.files, 'open').mockImplementation(async (path) => {
      if (path === 'marker') await agent.outside('b', 'mine\n');
      return open(path);
    });
    expect(await runCommand(agent, 'echo 2 >> b; test -e marker')).toMatchObject(staleCall);

    await runCommand(agent, 'echo 2 >> c');
    await agent.outside('c', 'mine\n');
    expect(await agent.answer(true)).toMatchObject(staleCall);
    expect(await agent.disk()).toEqual({ a: 'mine\n', b: 'mine\n', c: 'mine\n' });
  });

  test('if one write fails, the earlier writes and moves are reverted', async () => {
    const contents = { a: 'a\n', b: 'b\n', locked: 'c\n' };
    const agent = await createAgentHarness(contents);
    (await agent.tree.handle.getFileHandle('locked')).isReadOnly = true;
    const call = await runCommand(
      agent,
      'mkdir -p x/y; mv a x/y; echo 1 > x/new; echo 2 > b; echo 3 > locked'
    );
    expect(call).toMatchObject({
      state: 'error',
      output: expect.stringMatching(/read-only[^]*No file was changed/)
    });
    expect(call.changes).toBeUndefined();
    expect(await agent.disk()).toEqual(contents);
    expect([...agent.tree.handle.keys()]).not.toContain('x');
  });

  test.each(['b', 'new', 'gone'])(
    'after a crash at the write of %s, every file is listed and Undo reverts them',
    async (crashPath) => {
      const contents = { a: 'a\n', b: 'b\n', gone: 'gone\n', old: 'old\n' };
      const agent = await createAgentHarness(contents);
      const { write } = agent.tree.files;
      const { promise: crashPoint, resolve: reachCrashPoint } = Promise.withResolvers();
      const writeSpy = vi.spyOn(agent.tree.files, 'write').mockImplementation(async (path, bytes) => {
        if (path !== crashPath) return write(path, bytes);
        // The browser creates a new file before it writes the content.
        if (path === 'new') await write(path, new Uint8Array());
        reachCrashPoint();
        await new Promise(() => {});
      });
      const id = await startCommand(agent, 'echo 1 | tee a b new; mv old moved; rm gone');
      await crashPoint;
      writeSpy.mockRestore();
      agent.runnerLocks.crash(`session:${id}`);
      await expect.poll(agent.turn).toMatchObject({ status: 'interrupted' });
      // The terminated runner's request for the workspace lock no longer exists.
      navigator.locks = createFakeLocks();

      expect((await agent.disk()).a).toBe('1\n');
      const paths = (await readSessionChanges(await agent.session())).changes.map(({ path }) => path);
      expect(paths.toSorted()).toEqual(['a', 'b', 'gone', 'moved', 'new', 'old']);
      expect(await undoListedChanges(agent.tree, id, ...paths)).toBeUndefined();
      expect(await agent.disk()).toEqual(contents);
    }
  );

  test('a file that a command names and reads activates its instructions, without counting as seen', async () => {
    const agent = await createAgentHarness({
      '.github/instructions/py.instructions.md': "---\napplyTo: '*.py'\n---\nPython rule",
      '.github/instructions/ts.instructions.md': "---\napplyTo: '*.ts'\n---\nTypeScript rule",
      '.claude/skills/release/SKILL.md': 'Release steps',
      '.claude/skills/release/run.js': 'console.log(1)',
      '.claude/skills/other/SKILL.md': 'Other steps',
      'src/a.py': 'a\n',
      'src/b.ts': 'b\n'
    });
    const listUsedFiles = async (command) => (
      await runCommand(agent, command),
      (await agent.turn()).instructionFiles
    );
    expect(await listUsedFiles('grep -r steps .')).toBeUndefined();
    expect(await listUsedFiles('ls src/a.py')).toBeUndefined();
    expect(await listUsedFiles('cd .claude/skills/release; cat SKILL.md; node run.js')).toEqual([
      '.claude/skills/release/SKILL.md'
    ]);
    expect(await listUsedFiles('cat src/*.py | tee copy.txt')).toEqual([
      '.claude/skills/release/SKILL.md',
      '.github/instructions/py.instructions.md'
    ]);
    expect(agent.requests.at(-1).system).toContain('Python rule');
    expect((await agent.use('write_file', { path: 'src/a.py', content: '' })).state).toBe('error');
    expect((await agent.disk())['src/a.py']).toBe('a\n');
  });

  test('a file can move into a directory that takes its name', async () => {
    const agent = await createAgentHarness({ a: 'a\n' });
    expect((await runCommand(agent, 'mv a b; mkdir a; mv b a')).state).toBe('done');
    expect(await agent.disk()).toEqual({ 'a/b': 'a\n' });
  });

  test('sed keeps a byte order mark, and cannot corrupt a file that is not UTF-8', async () => {
    const legacy = Buffer.from('café\na\n', 'latin1');
    const agent = await createAgentHarness({ legacy, marked: '\uFEFF中\r\na\r\n' });
    await runCommand(agent, 'sed -i s/a/b/ marked');
    expect((await agent.disk()).marked).toBe('\uFEFF中\r\nb\r\n');
    expect((await runCommand(agent, 'sed -i s/a/b/ legacy')).output).toContain('legacy is not UTF-8');
    expect(Buffer.from(await (await agent.tree.files.open('legacy')).arrayBuffer())).toEqual(legacy);
  });

  test('a command sees and changes its worktree unattended', async () => {
    const agent = await createAgentHarness(
      { 'a.txt': 'a\n' },
      { ...DEFAULT_PERMISSION, worktree: 'worktree' }
    );
    await agent.use('write_file', { path: 'new/b.txt', content: 'b\n' });
    expect((await runCommand(agent, 'cat new/b.txt >> a.txt')).state).toBe('done');
    expect((await runCommand(agent, 'cat a.txt')).output).toBe('a\nb\n(Exit code 0)');
    expect(await agent.disk()).toEqual({ 'a.txt': 'a\n' });
  });

  test.each(['ask', 'plan'])('%s runs commands, and their writes are dropped', async (id) => {
    const agent = await createAgentHarness({ 'a.txt': 'a\n' });
    const { output } = await runCommand(agent, 'mkdir new; echo b > a.txt; cat a.txt', { agent: id });
    expect(output).toMatch(/^b\n[^]*discarded/);
    expect((await runCommand(agent, 'ls', { agent: 'agent' })).output).toBe('a.txt\n(Exit code 0)');
    expect(await agent.disk()).toEqual({ 'a.txt': 'a\n' });
  });

  test('secrets and .git are protected from globs, links and scripts, at any permission level', async () => {
    const contents = { '.env': 'TOKEN', 'keys/server.pem': 'TOKEN', '.git/config': 'TOKEN' };
    const agent = await createAgentHarness(contents);
    const { output } = await runCommand(
      agent,
      `cat .e* keys/* .git/config ./keys/../.env; grep -r TOK .; ln -s .env link; cat link; cp -r keys /tmp/keys; mv .env env
      node -p "require('fs').readFileSync('.env', 'utf8')"
      echo x > .env; echo x > .git/config; mkdir .git/hooks; rm -rf .git keys; echo x > '.git\\config'`
    );
    expect(output).not.toContain('TOKEN');
    expect(output).toContain('Permission denied: .env');
    expect(await agent.disk()).toEqual(contents);
  });

  test('a command opens only the files that it names', async () => {
    const agent = await createAgentHarness(
      Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`src/${index}.txt`, `${index}\n`]))
    );
    const [open, list] = ['open', 'list'].map((name) => vi.spyOn(agent.tree.files, name));
    expect((await runCommand(agent, 'cat src/7.txt')).output).toBe('7\n(Exit code 0)');
    const isSourcePath = ([path]) => path.startsWith('src/');
    expect(new Set(open.mock.calls.filter(isSourcePath).flat())).toEqual(new Set(['src/7.txt']));
    expect(list).not.toHaveBeenCalledWith('src');
  });

  test('long output keeps its start and end, and endless output ends the command', async () => {
    const agent = await createAgentHarness({});
    const { output } = await runCommand(agent, 'seq 20000');
    expect(output).toMatch(/^1\n2\n[^]*characters are omitted[^]*20000\n\(Exit code 0\)$/);
    expect(output.length).toBeLessThan(25_000);
    const endless = await runCommand(agent, `echo a > a; node -e "for (;;) console.log('x'.repeat(1000))"`);
    expect(endless).toMatchObject({ state: 'error', output: expect.stringContaining('output limit') });
    expect(await agent.disk()).toEqual({});
  });

  test('Stop ends a command, and keeps its output so far', async () => {
    const agent = await createAgentHarness({});
    const id = await startCommand(agent, 'echo a > a; echo started; node -e "for (;;);"');
    await expect.poll(() => getLastCall(agent)).toMatchObject({ output: 'started\n' });
    await stopSession(id);
    expect(await agent.last()).toMatchObject({
      state: 'cancelled',
      output: expect.stringMatching(/^started\n.*stopped/)
    });
    expect(await agent.disk()).toEqual({});
  });
});
