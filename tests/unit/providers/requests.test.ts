import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { splitThinkTags } from '$lib/providers/adapters/thinkTags';
import {
  captureRequestBody,
  startModelCall,
  collectModelEvents,
  startTestModelServer,
  createUserMessage
} from '../../support/providers';

afterEach(() => vi.unstubAllGlobals());

function runMockStream(...lines) {
  const text = lines
    .map((line) => `data: ${typeof line === 'string' ? line : JSON.stringify(line)}\n\n`)
    .join('');
  vi.stubGlobal('fetch', async () => new Response(text));
  return collectModelEvents(startModelCall('compatible', 'http://127.0.0.1'));
}
const delta = (delta, finish_reason) => ({ choices: [{ delta, finish_reason }] });

test('Ollama is sent the context length, with truncation disabled', async () => {
  expect(await captureRequestBody('ollama')).toMatchObject({
    options: { num_ctx: 8000 },
    truncate: false,
    shift: false
  });
});

test('OpenAI stores nothing and returns encrypted reasoning', async () => {
  const body = await captureRequestBody('openai', { model: { id: 'gpt-5' } });
  expect(body).toMatchObject({ store: false, include: ['reasoning.encrypted_content'] });
});

test('Anthropic caches, limits output, and drops thinking that no longer matches', async () => {
  expect(
    await captureRequestBody('anthropic', {
      model: { thinks: true, maxOutput: 128_000, contextLength: 200_000 }
    })
  ).toMatchObject({
    cache_control: { type: 'ephemeral' },
    max_tokens: 128_000,
    thinking: { type: 'adaptive', block_binding: { prefix_mismatch_behavior: 'drop_block' } }
  });
  expect(await captureRequestBody('anthropic')).not.toHaveProperty('thinking');
});

test.each([
  ['openai', 'Your organization must be verified to generate reasoning summaries', 'summary'],
  ['anthropic', 'thinking.block_binding: Extra inputs are not permitted', 'block_binding'],
  ['compatible', 'Unrecognized request argument: stream_options', 'stream_options']
])('%s is asked again without an option that it refuses', async (kind, error, option) => {
  const server = await startTestModelServer();
  server.reply({ status: 400, error });
  const { finish } = await collectModelEvents(
    startModelCall(kind, server.url, { model: { id: 'gpt-5', thinks: true } })
  );
  expect(finish.reason).toBe('stop');
  expect(server.requests.map(({ body }) => JSON.stringify(body).includes(option))).toEqual([true, false]);
});

test('a redirect is not followed', async () => {
  const [server, otherServer] = [await startTestModelServer(), await startTestModelServer()];
  server.reply({ status: 307, headers: { location: `${otherServer.url}/v1/chat/completions` } });
  expect((await collectModelEvents(startModelCall('compatible', server.url))).error.kind).toBe('rejected');
  expect([...otherServer.requests, ...otherServer.otherRequests]).toEqual([]);
});

test('a server that is reachable but blocked by CORS is not reported as offline', async () => {
  vi.stubGlobal('fetch', async (_, { mode }) =>
    mode === 'no-cors' ? new Response() : Promise.reject(new TypeError())
  );
  const { error } = await collectModelEvents(startModelCall('compatible', 'http://127.0.0.1'));
  expect(error).toMatchObject({ kind: 'transient', forTurn: { code: 'cors', message: '127.0.0.1' } });
});

test('returning from the stream iterator closes the connection', async () => {
  const server = await startTestModelServer();
  const held = server.hold();
  held.text('First');
  const events = startModelCall('compatible', server.url);
  expect((await events.next()).value.delta).toBe('First');
  await events.return();
  await held.closed;
});

test('malformed arguments arrive as text, unless the output limit truncated them', async () => {
  const server = await startTestModelServer();
  const toolCalls = [{ name: 'read_file', input: '{"path": ' }];
  server.reply({ toolCalls }, { toolCalls, finish: 'length' });
  expect((await collectModelEvents(startModelCall('compatible', server.url))).parts).toMatchObject([
    { input: '{"path": ' }
  ]);
  expect((await collectModelEvents(startModelCall('compatible', server.url))).parts).toEqual([]);
});

test('pings are ignored, and [DONE] finishes a stream that has no finish reason', async () => {
  const result = await runMockStream({ type: 'ping' }, delta({ content: 'Hi' }), '[DONE]');
  expect(result).toMatchObject({ parts: [{ text: 'Hi' }], finish: { reason: 'stop' } });
});

test.each([
  [{ ...delta({}, 'error'), error: { code: 502, message: 'Upstream died' } }, 'transient'],
  [{ error: 'Model crashed' }, 'rejected'],
  [delta({}, 'abort'), 'transient'],
  ['{"choices": [{"del', 'cutOff']
])('[DONE] does not hide %j', async (chunk, kind) => {
  expect((await runMockStream(delta({ content: 'Hi' }), chunk, '[DONE]')).error.kind).toBe(kind);
});

test.each([
  ['stop', { finish: { reason: 'stop' } }],
  ['length', { finish: { reason: 'length' } }],
  ['content_filter', { finish: { reason: 'filtered' } }],
  ['error', { error: { kind: 'transient' } }]
])('a ping after the finish reason %s does not erase it', async (reason, expected) => {
  for (const end of [[], ['[DONE]']])
    expect(await runMockStream(delta({ content: 'Hi' }, reason), { type: 'ping' }, ...end)).toMatchObject(
      expected
    );
});

test.each([
  ['{"type": "message_st', 'cutOff'],
  ['{"error": {"message": "Overloaded"}}', 'transient']
])('a gateway that opens Anthropic’s stream with %s is asked again', async (event, kind) => {
  vi.stubGlobal('fetch', async () => new Response(`data: ${event}\n\n`));
  expect((await collectModelEvents(startModelCall('anthropic', 'http://127.0.0.1'))).error.kind).toBe(kind);
});

test('signed reasoning from OpenRouter is sent back intact, and other reasoning is omitted', async () => {
  const createReasoningChunk = (fields) =>
    delta({ reasoning: fields.text, reasoning_details: [{ type: 'reasoning.text', ...fields }] });
  const tool_calls = [{ index: 0, id: 'call_1', function: { name: 'list', arguments: '{}' } }];
  const { parts } = await runMockStream(
    createReasoningChunk({ text: 'a' }),
    createReasoningChunk({ text: 'b', signature: 's' }),
    delta({ tool_calls }, 'tool_calls')
  );
  vi.unstubAllGlobals();
  const { messages } = await captureRequestBody('openrouter', {
    messages: [
      createUserMessage('One'),
      { role: 'assistant', content: [parts[0], { type: 'text', text: 'Plain' }] },
      createUserMessage('Two'),
      { role: 'assistant', content: [parts[0], { ...parts[1], output: 'ok' }] }
    ]
  });
  expect(messages[2]).toEqual({ role: 'assistant', content: 'Plain' });
  expect(messages[4]).toMatchObject({ reasoning: 'ab', reasoning_details: [{ text: 'ab', signature: 's' }] });
});

test.each([
  ['\n<think>1 < 2 </th 想</think>\n\n答 <think>', ['1 < 2 </th 想', '答 <think>']],
  ['Write `<think>` and `</think>`', ['Write `<think>` and `</think>`']],
  ['<think>unfinished <', ['unfinished <']],
  [' <thin', [' <thin']],
  ['6 × 7\n</think>\n\n42 </think>', ['6 × 7\n', '42 </think>'], 'reasoning'],
  ['Use `x`.</think>42', ['Use `x`.', '42'], 'reasoning'],
  ['Done. </think>\n42', ['Done. ', '42'], 'reasoning'],
  ['Only thought</think>', ['Only thought'], 'reasoning'],
  ['</think>\n42', ['42']],
  ['The </think> tag ends it', ['The </think> tag ends it']],
  ['Type `</think>`', ['Type `</think>`']],
  ['```\n</think>\n```', ['```\n</think>\n```']]
])(
  'think tags in %j split the same way however it arrives',
  async (text, expected, firstType = undefined) => {
    const property = fc.property(fc.subarray([...Array(text.length).keys()]), async (cutOffsets) => {
      const events = [0, ...cutOffsets].map((from, index) => ({
        type: 'text',
        block: 't',
        delta: text.slice(from, cutOffsets[index])
      }));
      const { parts } = await collectModelEvents(splitThinkTags([...events, { type: 'finish' }]));
      expect(parts.map((part) => part.text)).toEqual(expected);
      expect(parts[0].type).toBe(firstType ?? (text.trim().startsWith('<think>') ? 'reasoning' : 'text'));
    });
    await fc.assert(property, { seed: 1 });
  }
);

const toolCallMessage = {
  role: 'assistant',
  tool_calls: [{ id: 'a', function: { name: 'f', arguments: '{}' } }]
};
const createToolCallMessage = (changes) => ({
  ...toolCallMessage,
  tool_calls: [{ ...toolCallMessage.tool_calls[0], ...changes }]
});
const result = (id) => ({ role: 'tool', tool_call_id: id, content: 'ok' });

test.each([
  ['an unanswered call', [toolCallMessage]],
  ['a result without a call', [result('a')]],
  ['a repeated id', [toolCallMessage, result('a'), toolCallMessage, result('a')]],
  ['an odd id', [createToolCallMessage({ id: 'a.b' }), result('a.b')]],
  ['bad arguments', [createToolCallMessage({ function: { name: 'f', arguments: '{' } }), result('a')]],
  ['an empty message', [{ role: 'assistant', content: '' }]]
])('the scripted server refuses %s', async (_, middle) => {
  const server = await startTestModelServer();
  const body = JSON.stringify({ messages: [createUserMessage('One'), ...middle, createUserMessage('Two')] });
  expect((await fetch(`${server.url}/v1/chat/completions`, { method: 'POST', body })).status).toBe(400);
});
