import { expect, test, vi } from 'vitest';
import { createAgentHarness } from '../../support/agentRun';
import { createFinishEvent, createToolCallEvent } from '../../support/harness';

const FILES = {
  'AGENTS.md': 'Shared rule',
  'CLAUDE.md': 'Claude rule',
  '.github/instructions/all.instructions.md': "---\napplyTo: '**'\n---\nGlobal rule",
  '.github/instructions/web/ts.instructions.md':
    '\uFEFF---\r\nApplyTo: **/*.{ts,svelte}, docs/*\r\n---\r\nTypeScript rule',
  '.github/instructions/py.instructions.md': "---\napplyTo: ['*.py']\n---\nPython rule",
  '.claude/skills/release/SKILL.md':
    '---\nname: release\ndescription: Use when: tagging\nallowed-tools: Write\n---\nRelease steps',
  '.agents/skills/release/SKILL.md': '---\ndescription: Shadowed\n---\n',
  '.agents/skills/manual/SKILL.md': '---\ndescription: Manual only\ndisable-model-invocation: true\n---\n',
  '.github/skills/broken/SKILL.md': '---\nname: unclosed',
  '.github/skills/legacy/SKILL.md': Buffer.from('---\ndescription: Menus\n---\ncafé', 'latin1'),
  'src/a.ts': '',
  'b.py': ''
};

const listRules = ({ requests }) => requests.at(-1).system.match(/\w+ rule\b/g);

test('a scoped file applies once a matching file is used, and each turn records its files', async () => {
  const agent = await createAgentHarness(FILES);
  await agent.say();
  expect(listRules(agent)).toEqual(['Shared rule', 'Claude rule', 'Global rule']);
  await agent.use('read_file', { path: 'src/a.ts' });
  expect(listRules(agent)).toEqual(['Shared rule', 'Claude rule', 'Global rule', 'TypeScript rule']);
  expect((await agent.turn()).instructionFiles).toEqual([
    'AGENTS.md',
    'CLAUDE.md',
    '.github/instructions/all.instructions.md',
    '.github/instructions/web/ts.instructions.md'
  ]);
  await agent.use('write_file', { path: 'new/c.py', content: '' });
  expect(listRules(agent)).toContain('Python rule');
});

test('a running turn follows its own edit at once, and a hand edit within 30 seconds', async () => {
  const agent = await createAgentHarness({ 'AGENTS.md': 'First rule', 'a.txt': '' });
  const now = vi.spyOn(agent.runnerClock, 'now').mockReturnValue(0);
  const createRound = (name, input, ...actions) => [
    ...actions,
    createToolCallEvent(name, input),
    createFinishEvent()
  ];
  agent.scripts.push(
    createRound('write_file', { path: 'CLAUDE.md', content: 'Agent rule' }),
    createRound('read_file', { path: 'a.txt' }, () => agent.outside('AGENTS.md', 'Second rule')),
    createRound('read_file', { path: 'a.txt' }, () => now.mockReturnValue(30_000))
  );
  await agent.say();
  expect(agent.requests.slice(0, 4).map(({ system }) => system.match(/\w+ rule\b/g))).toEqual([
    ['First rule'],
    ['First rule', 'Agent rule'],
    ['First rule', 'Agent rule'],
    ['Second rule', 'Agent rule']
  ]);
});

test('a copy of AGENTS.md is sent once', async () => {
  const agent = await createAgentHarness({ 'AGENTS.md': 'Shared rule\n', 'CLAUDE.md': 'Shared rule\r\n' });
  await agent.say();
  expect(listRules(agent)).toEqual(['Shared rule']);
});

test('a skill is listed, loads on demand and grants nothing', async () => {
  const agent = await createAgentHarness(FILES, { permission: 'default' });
  await agent.say();
  const { system } = agent.requests.at(-1);
  expect(system).toContain('- release (.claude/skills/release/SKILL.md): Use when: tagging');
  expect(system).toContain('- broken (.github/skills/broken/SKILL.md)');
  expect(system).toContain('- legacy (.github/skills/legacy/SKILL.md): Menus');
  expect(system).not.toMatch(/Release steps|Shadowed|Manual only/);
  expect((await agent.turn()).instructionFiles.join()).not.toContain('SKILL.md');

  await agent.use('read_file', { path: '.claude/skills/release/SKILL.md' });
  expect((await agent.turn()).instructionFiles).toContain('.claude/skills/release/SKILL.md');
  expect(await agent.use('write_file', { path: 'c.txt', content: '' })).toMatchObject({ state: 'awaiting' });
});
