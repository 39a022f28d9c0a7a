import { describe, expect, test } from 'vitest';
import {
  formatVisibleBranch,
  opencodeBuilders,
  readHistoryFile,
  SAMPLE_PNG_BYTES,
  SAMPLE_PNG_DATA_URL
} from '../../support/histories';

const { session: createExport, version1, version2 } = opencodeBuilders;
const readSession = async (messages, info?) => (await readHistoryFile(createExport(messages, info))).session;
const tokens = { input: 60, output: 15, reasoning: 5, cache: { read: 30, write: 10 } };
const createCall = (tool, state) => ({
  type: 'tool',
  callID: tool,
  tool,
  state: { status: 'completed', ...state }
});

describe('version 1', () => {
  test('keeps attachments, the model and usage, and omits synthetic context', async () => {
    const { turns, workspace } = await readSession(
      [
        version1(1, 'user', [
          { type: 'text', synthetic: true, text: 'Called the Read tool with the following input' },
          { type: 'file', mime: 'text/plain', filename: 'notes.txt', url: 'file:///kiln/notes.txt' },
          { type: 'file', mime: 'image/png', filename: 'pot.png', url: SAMPLE_PNG_DATA_URL },
          { type: 'text', text: 'Look' }
        ]),
        version1(2, 'assistant', 'Seen', { modelID: 'm1', tokens: { ...tokens, total: 120 } })
      ],
      { directory: 'C:\\work\\kiln' }
    );
    expect(workspace).toBe('kiln');
    expect(turns).toMatchObject([
      {
        prompt: 'Look',
        attachments: [
          { name: 'notes.txt', size: 0 },
          { name: 'pot.png', size: SAMPLE_PNG_BYTES.length }
        ],
        model: { id: 'm1' },
        usage: { input: 100, output: 20 }
      }
    ]);
  });

  test.each([
    [{ modelID: 'gpt-5', tokens: { ...tokens, total: 115 } }, 15],
    [{ modelID: 'gpt-5', tokens }, 15],
    [{ modelID: 'gemini-2.5-pro', tokens }, 20],
    [{ modelID: 'gpt-5', tokens, time: { completed: Date.UTC(2026, 5, 1) } }, 20]
  ])('counts the reasoning of %j once', async (info, expected) => {
    const { turns } = await readSession([version1(1, 'user', 'Go'), version1(2, 'assistant', 'Seen', info)]);
    expect(turns[0].usage).toMatchObject({ output: expected, reasoning: 5 });
  });

  test('gives each call its state and its changed lines', async () => {
    const { turns } = await readSession([
      version1(1, 'user', 'Go'),
      version1(2, 'assistant', [
        createCall('edit', { metadata: { filediff: { file: '/a.ts', additions: 2, deletions: 1 } } }),
        createCall('write', { input: { filePath: '/b.ts', content: 'x\ny\n' } }),
        createCall('patch', { input: { patchText: '*** Update File: c.ts\n-x' } }),
        createCall('read', { status: 'error', error: 'File not found' }),
        createCall('bash', { status: 'error', error: 'The user rejected permission to use this tool call.' }),
        createCall('grep', { status: 'running' })
      ])
    ]);
    expect(turns[0].parts.map(({ state, changes }) => changes ?? state)).toEqual([
      [{ path: '/a.ts', added: 2, removed: 1 }],
      [{ path: '/b.ts', added: 2, removed: 0 }],
      [{ path: 'c.ts', added: 0, removed: 1 }],
      'error',
      'denied',
      'cancelled'
    ]);
  });

  test('a compaction is a summary that includes the retained messages, and adds no prompt', async () => {
    const session = await readSession([
      version1(1, 'user', 'Go'),
      version1(2, 'assistant', 'Half'),
      version1(3, 'user', [{ type: 'compaction', auto: true, tail_start_id: 'msg_2' }]),
      version1(4, 'assistant', 'So far', { summary: true }),
      version1(5, 'user', [{ type: 'text', synthetic: true, text: 'Continue' }]),
      version1(6, 'assistant', 'Rest')
    ]);
    expect(formatVisibleBranch(session)).toEqual([['Go', 'Half', 'summary: So far\n\nHalf', 'Rest']]);
  });

  test.each([
    [{ error: { name: 'MessageAbortedError' } }, { status: 'stopped' }],
    [
      { error: { name: 'APIError', data: { message: 'Busy' } } },
      { status: 'failed', error: { message: 'Busy' } }
    ],
    [{ time: { created: 1 } }, { status: 'interrupted' }]
  ])('a response with %j ends as %j', async (info, expected) => {
    const { turns } = await readSession([version1(1, 'user', 'Go'), version1(2, 'assistant', 'Half', info)]);
    expect(turns).toMatchObject([expected]);
  });
});

test('version 2 keeps files, tool images, edits and the summary, and omits internal messages', async () => {
  const data = SAMPLE_PNG_BYTES.toString('base64');
  const state = {
    status: 'completed',
    content: [
      { type: 'text', text: 'Edited' },
      { type: 'file', uri: SAMPLE_PNG_DATA_URL, name: '/kiln/out.png' }
    ],
    metadata: { files: [{ file: 'a.ts', additions: 2, deletions: 1 }] }
  };
  const { turns, workspace } = await readSession(
    [
      version2(1, 'user', { text: 'Go', files: [{ name: 'pot.png', mime: 'image/png', data }] }),
      version2(2, 'system', { text: 'The date changed' }),
      version2(3, 'assistant', {
        model: { id: 'm1' },
        tokens,
        content: [{ type: 'tool', id: 't', name: 'edit', state }]
      }),
      version2(4, 'compaction', { status: 'completed', summary: 'So far', recent: 'Lately' }),
      version2(5, 'idle', { outcome: 'interrupted' })
    ],
    { location: { directory: '/work/kiln' } }
  );
  expect(workspace).toBe('kiln');
  expect(turns).toMatchObject([
    {
      attachments: [{ name: 'pot.png', size: SAMPLE_PNG_BYTES.length }],
      parts: [
        { name: 'edit', output: 'Edited', changes: [{ path: 'a.ts', added: 2, removed: 1 }] },
        { type: 'file', name: 'out.png', mediaType: 'image/png' },
        { type: 'summary', text: 'So far\n\nLately' }
      ],
      model: { id: 'm1' },
      usage: { input: 100, output: 20 },
      status: 'stopped'
    }
  ]);
});

test.each([
  [
    version1(1, 'user', [
      { type: 'text', synthetic: true, text: 'The following tool was executed by the user' }
    ]),
    version1(2, 'assistant', [createCall('shell', { input: { command: 'ls' }, output: 'a.ts' })])
  ],
  [version2(1, 'shell', { command: 'ls', status: 'exited', output: { output: 'a.ts' } })]
])("the user's shell command is a turn (%#)", async (...messages) => {
  const session = await readSession(messages);
  expect(formatVisibleBranch(session)).toEqual([['!ls', 'shell done: a.ts']]);
  expect(session.turns[0].status).toBe('done');
});

test('undone turns are hidden and can be redone', async () => {
  const messages = ['user', 'assistant', 'user', 'assistant'].map((role, index) =>
    version1(index, role, `${index}`)
  );
  const session = await readSession(messages, { revert: { messageID: 'msg_2' } });
  expect(formatVisibleBranch(session)).toEqual([['0', '1']]);
  expect(session.redoHead).toBe(session.turns[1].uuid);
});

test("a subagent's session is archived, and a default title is replaced", async () => {
  const info = { parentID: 'ses_parent', title: 'Child session - 2026-03-01T09:00:00.000Z' };
  expect(await readSession([version1(1, 'user', 'Go')], info)).toMatchObject({
    title: '↳ Go',
    shelf: 'archived'
  });
});

test('a message of an unknown type is reported', async () => {
  const messages = [
    version2(1, 'user', { text: 'Go' }),
    version2(2, 'model-switched'),
    version2(3, 'hologram')
  ];
  expect((await readHistoryFile(createExport(messages))).problems).toEqual([
    { code: 'badMessages', positions: [3] }
  ]);
});
