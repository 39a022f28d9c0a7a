import { expect, test } from 'vitest';
import { formatVisibleBranch, libreChatBuilders, readHistoryFile } from '../../support/histories';

const { chat, message } = libreChatBuilders;

async function readResponse(content, overrides?) {
  const messages = [message(1, undefined, 'user', 'Go'), message(2, 1, 'assistant', content, overrides)];
  return (await readHistoryFile(chat(messages))).session;
}

const nestMessages = (messages, parentId = messages[0].parentMessageId) =>
  messages
    .filter(({ parentMessageId }) => parentMessageId === parentId)
    .map((node) => ({ ...node, children: nestMessages(messages, node.messageId) }));

const createRecursiveExport = (messages, key = 'messagesTree') => ({
  conversationId: 'kiln',
  title: 'Kiln',
  exportAt: '',
  recursive: true,
  [key]: nestMessages(messages)
});

test.each(['messages', 'messagesTree'])(
  'a tree in `%s` gives the same branches as a flat list',
  async (key) => {
    const messages = [
      message(1, undefined, 'user', 'Go'),
      message(2, 1, 'assistant', 'First'),
      message(3, 1, 'assistant', 'Second'),
      message(4, 3, 'user', 'More'),
      message(5, 4, 'assistant', 'Third')
    ];
    const { session } = await readHistoryFile(createRecursiveExport(messages, key));
    expect(session).toEqual((await readHistoryFile(chat(messages))).session);
    expect(session.turns).toHaveLength(3);
    expect(formatVisibleBranch(session)).toEqual([
      ['Go', 'Second'],
      ['More', 'Third']
    ]);
  }
);

test('a tree may be deeper than the limit for JSON, but a single message may not', async () => {
  const messages = Array.from({ length: 600 }, (_, index) =>
    message(index + 1, index, index % 2 ? 'assistant' : 'user', `${index}`)
  );
  const { session, problems } = await readHistoryFile(createRecursiveExport(messages));
  expect([session.turns.length, problems]).toEqual([300, []]);

  messages[1].metadata = JSON.parse('['.repeat(300) + ']'.repeat(300));
  expect(await readHistoryFile(createRecursiveExport(messages))).toMatchObject({
    sessions: [],
    problems: [{ code: 'tooDeep' }]
  });
});

test.each([
  ['a thinking block', ':::thinking\nHm\n:::\nFound', ['reasoning: Hm', 'Found']],
  [
    'an artifact',
    'Here:\n:::artifact{identifier="a" type="text/html" title="Page"}\n````\n<p>Hi</p>\n````\n:::\nDone',
    ['Here:', '**Page**\n\n```html\n<p>Hi</p>\n```', 'Done']
  ],
  [
    "an assistant's text and calls",
    [
      {
        type: 'tool_call',
        tool_call: { type: 'code_interpreter', code_interpreter: { input: '1+1', outputs: [{ logs: '2' }] } }
      },
      {
        type: 'tool_call',
        tool_call: { type: 'function', function: { name: 'peek', arguments: '{}', output: null } }
      },
      { type: 'text', text: { value: 'Found' } }
    ],
    ['code_interpreter done: 2', 'peek cancelled: ', 'Found']
  ],
  [
    'a failed call and a summary',
    [
      { type: 'tool_call', tool_call: { name: 'peek', output: 'Error processing tool: no' } },
      { type: 'summary', content: [{ type: 'text', text: 'So far' }] },
      { type: 'activity_label', activity_label: 'Searching' },
      { type: 'text', text: 'Found' }
    ],
    ['peek error: Error processing tool: no', 'summary: So far', 'Found']
  ]
])('converts %s', async (_, content, expected) => {
  expect(formatVisibleBranch(await readResponse(content))).toEqual([['Go', ...expected]]);
});

test('converts citation markers to links, in both spellings', async () => {
  const attachments = [
    {
      web_search: {
        turn: 0,
        organic: [{ link: 'https://a.example/' }],
        topStories: [{ link: 'https://b.example/' }]
      }
    }
  ];
  const text = '\ue203Hot.\ue204 \ue200\ue202turn0search0\\ue202turn0news0\ue201 Cold.\ue202turn1search0';
  expect(formatVisibleBranch(await readResponse(text, { attachments }))).toEqual([
    ['Go', 'Hot. ([a.example](<https://a.example/>), [b.example](<https://b.example/>)) Cold.']
  ]);
});

test('a steering message starts a turn', async () => {
  const content = [
    { type: 'text', text: 'Left' },
    { type: 'steer', steer: 'No, right' },
    { type: 'text', text: 'Right' }
  ];
  expect(formatVisibleBranch(await readResponse(content))).toEqual([
    ['Go', 'Left'],
    ['No, right', 'Right']
  ]);
});

test.each([
  ['Busy', { error: true }, { status: 'failed', error: { message: 'Busy' }, parts: [] }],
  [[{ type: 'error', error: 'Busy' }], {}, { status: 'failed', error: { message: 'Busy' } }],
  ['Half', { unfinished: true }, { status: 'stopped' }],
  ['Found', { model: 'agent_x1', sender: 'Potter' }, { model: { id: 'Potter' } }],
  [
    'Found',
    { metadata: { usage: { input: 5, output: 2, cacheRead: 10 } } },
    { usage: { input: 15, output: 2, context: 17 } }
  ],
  [
    [
      ...['a', 'b'].map((id) => ({ type: 'tool_call', tool_call: { id, name: 'peek', output: 'seen' } })),
      { type: 'text', text: 'Found' }
    ],
    { metadata: { usage: { input: 300_000, output: 2 } } },
    { usage: { input: 300_000, requestCount: 2, context: 0 } }
  ],
  [
    'Found',
    { plugins: [{ latest: 'google', outputs: 'seen' }] },
    { parts: [{ name: 'google', output: 'seen' }, {}] }
  ],
  [
    'Found',
    { attachments: [{ filename: 'plot.png', filepath: '/images/p.png' }] },
    { parts: [{}, { name: 'plot.png' }] }
  ]
])('a response of %j with %j gives %j', async (content, overrides, expected) => {
  expect((await readResponse(content, overrides)).turns).toMatchObject([expected]);
});

test('keeps quotations, extracted text, file names and the instructions', async () => {
  const files = [
    { filename: 'a.pdf', text: 'Glaze' },
    { filename: 'b.png', type: 'image/png', bytes: 9, filepath: '/images/b.png' }
  ];
  const prompt = message(1, undefined, 'user', 'Why?', { quotes: ['One\nTwo'], files });
  const { session } = await readHistoryFile(chat([prompt], { options: { promptPrefix: 'Be brief' } }));
  expect(formatVisibleBranch(session)).toEqual([['> One\n> Two\n\nWhy?', 'notice: Be brief']]);
  expect(session.turns[0].attachments).toEqual([
    { name: 'a.pdf', mediaType: 'text/plain', size: 5, hash: expect.any(String) },
    { name: 'b.png', mediaType: 'image/png', size: 9 }
  ]);
});
