import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createAgentHarness } from '../../support/agentRun';

const encodeUtf16 = (text) => new Uint8Array(Buffer.from(`\uFEFF${text}`, 'utf16le'));

test.each([
  ['JSON', readFileSync('tests/fixtures/regressions/read-long-single-line.result.json', 'utf8').trimEnd()],
  ['emoji', `a${'😀'.repeat(30_000)}`]
])('following the continuations of one long line of %s gives all of it', async (_, content) => {
  const agent = await createAgentHarness({ a: content });
  const pages = [];
  for (let position = {}; position;) {
    const [page, note] = (await agent.use('read_file', { path: 'a', ...position })).output.split('\n\n');
    const [offset, column] = note?.match(/\d+/g).map(Number) ?? [];
    pages.push(page);
    position = note && { offset, column };
  }
  expect(pages.every((page) => page.isWellFormed() && page.length <= 24_000)).toBe(true);
  expect(pages.join('')).toBe(content);
});

test('UTF-16 instructions are read', async () => {
  const agent = await createAgentHarness({ 'AGENTS.md': encodeUtf16('Réponds\r\nen français') });
  await agent.say();
  expect(agent.requests.at(-1).system).toContain('<instructions>\nRéponds\nen français\n');
});

test('Windows-1252 instructions fail the turn, with the encoding as the cause', async () => {
  const agent = await createAgentHarness({ 'AGENTS.md': new Uint8Array(Buffer.from('Réponds', 'latin1')) });
  await agent.say();
  expect((await agent.turn()).error).toEqual({ code: 'badEncoding', message: 'AGENTS.md' });
  expect(agent.requests).toEqual([]);
});

test.each([
  ['edit_file', { old_text: 'thé', new_text: '茶' }],
  ['write_file', { content: 'café\n茶\n' }]
])('%s keeps a file in UTF-16', async (name, input) => {
  const agent = await createAgentHarness({ a: encodeUtf16('café\r\nthé\r\n') });
  expect((await agent.use('read_file', { path: 'a' })).output).toBe('café\nthé\n');
  await agent.use(name, { path: 'a', ...input });
  const file = await agent.tree.folder.open('a');
  expect(new Uint8Array(await file.arrayBuffer())).toEqual(encodeUtf16('café\r\n茶\r\n'));
});
