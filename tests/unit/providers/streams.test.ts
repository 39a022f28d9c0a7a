// Responses in the forms that real servers send.
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { coerceToolInput } from '$lib/providers/coerceToolInput';
import { formatSseData } from '../../support/modelServer/wire.js';
import { collectModelEvents, startModelCall, startTestModelServer } from '../../support/providers';

afterEach(() => vi.unstubAllGlobals());

const readStreamFixture = (name) => readFileSync(`tests/fixtures/regressions/${name}.sse`, 'utf8');
const formatDelta = (delta, fields) => formatSseData({ choices: [{ delta }], ...fields });
const DONE_EVENT = 'data: [DONE]\n\n';

async function runScript(script, kind = 'compatible', request = {}) {
  const server = await startTestModelServer();
  server.reply(script);
  return collectModelEvents(startModelCall(kind, server.url, request));
}

const ERROR_SHAPES = [
  'error: {"code":500,"message":"Slot failed"}\n\ndata: [DONE]\n\n',
  'error: Slot failed',
  'event: error\ndata: Slot failed\n\n',
  'event: error\ndata: {"msg":"Slot failed"}\n\n',
  'data: Slot failed\n\ndata: [DONE]\n\n',
  'data: {"error":"Slot failed"}',
  'data: {"error":{"message":"Slot failed","code":{"id":7}}}\n\n',
  'data: {"object":"error","message":"Slot failed"}\n\ndata: [DONE]\n\n',
  'data: {"detail":"Slot failed"}\n\ndata: [DONE]\n\n',
  'data: {"errors":[{"message":"Slot failed"}]}\n\ndata: [DONE]\n\n',
  'data: {"choices":[{"finish_reason":"stop","error":{"message":"Slot failed"}}]}\n\n',
  'data: {"choices":[],"base_resp":{"status_code":1002,"status_msg":"Slot failed"}}\n\ndata: [DONE]\n\n',
  '{\n  "error": {\n    "message": "Slot failed"\n  }\n}\n',
  '{"error":"Slot failed"}\n\ndata: [DONE]\n\n',
  'Slot failed'
];

describe.each(['compatible', 'openai', 'anthropic', 'gemini'])('%s', (kind) => {
  test.each(ERROR_SHAPES)('fails with the message of %j and keeps the text', async (raw) => {
    const { parts, error, finish } = await runScript({ text: 'Half', raw }, kind);
    expect([parts[0].text, error?.message, finish]).toEqual(['Half', 'Slot failed', undefined]);
  });
});

test('an error gives the same result for any chunk boundaries', async () => {
  const property = fc.property(
    fc.constantFrom(...ERROR_SHAPES),
    fc.integer({ min: 1, max: 9 }),
    async (raw, size) => {
      const chunks = (formatDelta({ content: 'Half' }) + raw).match(new RegExp(`.{1,${size}}`, 'gs'));
      vi.stubGlobal(
        'fetch',
        async () => new Response(ReadableStream.from(chunks.map((text) => Buffer.from(text))))
      );
      const { error } = await collectModelEvents(startModelCall('compatible', 'http://127.0.0.1'));
      expect(error?.message).toBe('Slot failed');
    }
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('an error after the finish reason fails the response', async () => {
  const raw = formatSseData({ choices: [{ finish_reason: 'stop' }] }) + ERROR_SHAPES[0];
  expect(await runScript({ text: 'Half', raw })).toMatchObject({ error: { message: 'Slot failed' } });
});

test('empty error fields, keep-alive events and unusual field types are no errors', async () => {
  const raw = [
    ': processing\n\ndata: ping\n\nevent: ping\ndata: 17\n\n',
    formatDelta({ role: 'model', content: 'Hi' }, { id: 7, created: 'now', error: null }),
    formatDelta({ tool_calls: null }, { error: { code: 0, message: '' } }),
    formatSseData({
      usage: { prompt_tokens: 9, completion_tokens: 1, prompt_tokens_details: { cached_tokens: 8 } }
    }),
    DONE_EVENT
  ].join('');
  expect(await runScript({ raw })).toEqual({
    parts: [{ type: 'text', text: 'Hi' }],
    finish: { type: 'finish', reason: 'stop', usage: { input: 9, output: 1, cacheRead: 8 } }
  });
});

test('a chunk that cannot be read shows no schema', async () => {
  const { error } = await runScript({ raw: formatDelta({ content: { unexpected: true } }) + DONE_EVENT });
  expect(error.forTurn).toEqual({ code: 'badAnswer', message: '' });
});

test.each([
  [
    'sse-error-field',
    { parts: [{ text: 'The first step is to' }], error: { message: 'decode failed in slot 0' } }
  ],
  [
    'stream-citations',
    {
      parts: [
        {},
        {
          text: expect.stringMatching(
            /^\s+---\s+1\. .*\(<https:..example.com.history>\)\n2\. .*\(<https:..example.org.works>\)$/
          )
        }
      ]
    }
  ],
  [
    'stream-generated-image',
    { parts: [{ text: 'Here is a red square.' }, { type: 'file', mediaType: 'image/png', size: 84 }] }
  ],
  [
    'think-closing-tag-only',
    {
      parts: [
        { type: 'reasoning', text: 'Multiply six by seven, then answer briefly.\n' },
        { type: 'text', text: 'It is 42.' }
      ]
    }
  ],
  [
    'tool-arguments-object',
    { parts: [{ name: 'read_file', input: { path: 'notes.txt' } }], finish: { reason: 'stop' } }
  ]
])('%s.sse', async (name, expected) => {
  expect(await runScript({ raw: readStreamFixture(name) })).toMatchObject(expected);
});

test('a source’s title stays text, and only a web address is a link', async () => {
  const annotations = [
    { url_citation: { url: 'https://example.com/a b', title: '*A* [b]' } },
    { url_citation: { url: 'file:///notes', title: 'Notes' } }
  ];
  const { parts } = await runScript({ text: 'See', raw: formatDelta({ annotations }) + DONE_EVENT });
  expect(parts[1].text).toBe('\n\n---\n\n1. [\\*A\\* &#91;b&#93;](<https://example.com/a%20b>)\n2. Notes');
});

test('Gemini’s images and sources are kept', async () => {
  const candidate = {
    content: { parts: [{ inlineData: { mimeType: 'image/png', data: 'AQID' } }] },
    groundingMetadata: { groundingChunks: [{ web: { uri: 'https://example.com/', title: 'Example' } }] },
    finishReason: 'STOP'
  };
  expect(
    (await runScript({ raw: formatSseData({ candidates: [candidate] }) }, 'gemini')).parts
  ).toMatchObject([{ type: 'file', size: 3 }, { text: '\n\n---\n\n1. [Example](<https://example.com/>)' }]);
});

test.each(['compatible', 'openai', 'anthropic', 'gemini', 'ollama'])(
  '%s: an endless stream ends at the output limit',
  async (kind) => {
    const { parts, finish } = await runScript({ endless: 'word '.repeat(100) }, kind, {
      model: { maxOutput: 500 }
    });
    expect(finish.reason).toBe('length');
    expect(parts[0].text).toHaveLength(4000);
  }
);

test('a response within the output limit is complete, however small its chunks are', async () => {
  const { finish } = await runScript({ text: 'word'.repeat(100), chunkSize: 1 }, 'compatible', {
    model: { maxOutput: 100 }
  });
  expect(finish.reason).toBe('stop');
});

test('endless tool arguments end at the output limit', async () => {
  const server = await startTestModelServer();
  server.hold().toolCall('write_file', `{"content": "${'word '.repeat(1000)}`);
  const result = await collectModelEvents(
    startModelCall('compatible', server.url, { model: { maxOutput: 500 } })
  );
  expect(result).toMatchObject({ parts: [], finish: { reason: 'length' } });
});

test('tool arguments are converted to the types of the tool’s schema', async () => {
  const parameters = { type: 'object', properties: { line: { type: 'integer' } } };
  const toolCalls = [{ name: 'read', input: JSON.stringify('{"line": "12"}') }];
  const { parts } = await runScript({ toolCalls }, 'compatible', { tools: [{ name: 'read', parameters }] });
  expect(parts[0].input).toEqual({ line: 12 });
});

test.each([
  [{ type: 'number' }, '1.5', 1.5],
  [{ type: 'integer' }, '1.5', '1.5'],
  [{ type: 'integer' }, '', ''],
  [{ type: 'boolean' }, 'false', false],
  [{ type: 'boolean' }, 'True', true],
  [{ type: 'string' }, 404, '404'],
  [{ type: 'string' }, '{"a": 1}', '{"a": 1}'],
  [{ type: 'string' }, { a: 1 }, { a: 1 }],
  [{ type: 'string' }, null, null],
  [{ type: ['string', 'number'] }, '1', '1'],
  [{ anyOf: [{ type: 'integer' }, { type: 'null' }] }, '1', 1],
  [{ type: 'array', items: { type: 'integer' } }, '["1", 2]', [1, 2]],
  [{ type: 'array', items: { type: 'string' } }, 'a', ['a']],
  [{}, '1', '1']
])('with the schema %j, %j becomes %j', (schema, value, expected) => {
  expect(coerceToolInput(value, schema)).toEqual(expected);
});

test('Ollama’s cached tokens are a part of the input', async () => {
  const chunk = { done: true, prompt_eval_count: 600, prompt_eval_cached_count: 590, eval_count: 2 };
  const headers = { 'content-type': 'application/x-ndjson' };
  vi.stubGlobal('fetch', async () => new Response(JSON.stringify(chunk), { headers }));
  const { finish } = await collectModelEvents(startModelCall('ollama', 'http://127.0.0.1'));
  expect(finish.usage).toEqual({ input: 600, cacheRead: 590, output: 2 });
});
