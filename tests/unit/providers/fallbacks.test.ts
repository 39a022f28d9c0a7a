// Requests that are adjusted to what a server requires.
import { expect, test } from 'vitest';
import {
  captureRequestBody,
  collectModelEvents,
  createUserMessage,
  startModelCall,
  startTestModelServer
} from '../../support/providers';

const tools = [{ name: 'peek', description: 'Looks', parameters: { type: 'object' } }];
const LARGE_MODEL = { contextLength: 200_000 };

/** Makes two calls to one provider, and returns the requests that the server received. */
async function callTwice(kind, serverOptions, request, ...scripts) {
  const server = await startTestModelServer(serverOptions);
  server.reply(...scripts);
  const options = { providerId: crypto.randomUUID(), model: LARGE_MODEL, ...request };
  for (let count = 0; count < 2; count++)
    expect((await collectModelEvents(startModelCall(kind, server.url, options))).error).toBeUndefined();
  return server;
}
const getOutputLimits = ({ requests }) => requests.map(({ body }) => body.max_tokens);

test('a Chat Completions server entered as OpenAI works, and is probed once', async () => {
  const { requests, otherRequests } = await callTwice('openai', { missingRoute: '/v1/responses' });
  expect(requests.map(({ path }) => path)).toEqual(Array(2).fill('/v1/chat/completions'));
  expect(otherRequests).toHaveLength(1);
});

test('a model that takes tools only on Responses is called there', async () => {
  const error = 'Function tools with reasoning_effort are not supported. Please use /v1/responses instead.';
  const { requests } = await callTwice('compatible', {}, { tools }, { status: 400, error });
  expect(requests.map(({ path }) => path)).toEqual([
    '/v1/chat/completions',
    '/v1/responses',
    '/v1/responses'
  ]);
});

const reasoningHistory = [
  createUserMessage('One'),
  {
    role: 'assistant',
    content: [
      { type: 'reasoning', text: 'Hm' },
      { type: 'text', text: 'Yes' }
    ]
  },
  createUserMessage('Two'),
  { role: 'assistant', content: [{ type: 'tool', callId: 'a', name: 'peek', input: {}, output: 'ok' }] }
];

test.each([
  ['deepseek-chat', 2],
  ['alias', 3]
])('%s gets reasoning in every assistant message, in %d requests', async (id, requestCount) => {
  const request = { model: { id }, tools, messages: reasoningHistory };
  const { requests } = await callTwice('compatible', { requiresReasoning: true }, request);
  expect(requests).toHaveLength(requestCount);
  const answers = requests.at(-1).body.messages.filter(({ role }) => role === 'assistant');
  expect(answers.map(({ reasoning_content }) => reasoning_content)).toEqual(['Hm', '']);
});

test('a host of DeepSeek’s models that refuses reasoning gets none', async () => {
  const request = { model: { id: 'deepseek-r1' }, tools, messages: reasoningHistory };
  const error = "property 'reasoning_content' is unsupported";
  const { requests } = await callTwice('compatible', {}, request, { status: 400, error });
  expect(JSON.stringify(requests.at(-1).body)).not.toContain('reasoning_content');
});

test.each([
  [{}, [32_000, 32_000]],
  [{ maxOutputTokens: 8192 }, [32_000, 8192, 8192]],
  [{ affordableTokens: 1500 }, [32_000, 1500, 32_000, 1500]],
  [{ tokensPerMinute: 8000 }, [32_000, 3990, 32_000, 3990]]
])('a server with %j gets the output limits %j', async (serverOptions, expected) => {
  expect(getOutputLimits(await callTwice('compatible', serverOptions))).toEqual(expected);
});

test('the output limit is omitted if it causes an overflow, and renamed on request', async () => {
  const overflow =
    'The maximum context length is 8192 tokens. You requested 9 in the messages, 32000 in the completion';
  const rename = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
  expect(getOutputLimits(await callTwice('compatible', {}, {}, { status: 400, error: overflow }))).toEqual([
    32_000,
    undefined,
    32_000
  ]);
  const { requests } = await callTwice('compatible', {}, {}, { status: 400, error: rename });
  expect(requests.at(-1).body).toMatchObject({ max_completion_tokens: 32_000 });
  expect(requests.at(-1).body).not.toHaveProperty('max_tokens');
});

test.each([
  [{ affordableTokens: 3 }, 'rejected'],
  [{ tokensPerMinute: 10 }, 'overflow']
])('with %j no output limit helps, and the error is %s', async (serverOptions, kind) => {
  const server = await startTestModelServer(serverOptions);
  expect((await collectModelEvents(startModelCall('compatible', server.url))).error.kind).toBe(kind);
  expect(server.requests).toHaveLength(1);
});

test('the output limit follows the model, the free context and the user', async () => {
  const getLimit = async (request) => (await captureRequestBody('compatible', request)).max_tokens;
  expect(await getLimit({ model: { maxOutput: 1000 } })).toBe(1000);
  expect(await getLimit({ messages: [createUserMessage('word'.repeat(3997))] })).toBe(3000);
  expect(await getLimit({ model: { maxOutput: 64_000, userFields: ['maxOutput'] } })).toBe(64_000);
  expect(
    (await captureRequestBody('anthropic', { model: { ...LARGE_MODEL, manual: true } })).max_tokens
  ).toBe(32_000);
  const correctedModel = { maxOutput: 1000, userFields: ['maxOutput'] };
  expect((await captureRequestBody('ollama', { model: correctedModel })).options.num_predict).toBe(1000);
});

test.each([
  ['anthropic', 64_000],
  ['openrouter', 32_000],
  ['compatible', 32_000],
  ...['openai', 'gemini', 'ollama', 'llamacpp', 'lmstudio'].map((kind) => [kind, undefined])
])('with no output limit set, %s gets %s', async (kind, expected) => {
  const body = await captureRequestBody(kind, { model: { ...LARGE_MODEL, maxOutput: 64_000 } });
  const [, limit] = /"(?:max\w*tokens|num_predict)":(\d+)/i.exec(JSON.stringify(body)) ?? [];
  expect(limit && Number(limit)).toBe(expected);
});

test('adaptive thinking is requested for a turn, but not for a title or a summary', async () => {
  const model = { ...LARGE_MODEL, id: 'claude-sonnet-4-6', thinks: true };
  expect((await captureRequestBody('anthropic', { model })).thinking.type).toBe('adaptive');
  expect(await captureRequestBody('anthropic', { model, singleUse: true })).not.toHaveProperty('thinking');
});

test('a Claude model without adaptive thinking gets a budget', async () => {
  const error = 'adaptive thinking is not supported on this model';
  const { requests } = await callTwice(
    'anthropic',
    {},
    { model: { ...LARGE_MODEL, thinks: true }, options: { effort: 'low' } },
    { status: 400, error }
  );
  expect(requests.map(({ body }) => body.thinking.type)).toEqual(['adaptive', 'enabled', 'enabled']);
});

test.each([
  ['anthropic', 'claude-sonnet-5-6'],
  ['openrouter', 'openrouter/auto']
])('%s caches for %s, except a prompt that is used once', async (kind, id) => {
  expect(await captureRequestBody(kind, { model: { id } })).toHaveProperty('cache_control');
  expect(await captureRequestBody(kind, { model: { id }, singleUse: true })).not.toHaveProperty(
    'cache_control'
  );
});

test.each([
  ['openai', { id: 'gpt-5.6' }, { id: 'gpt-5.5' }],
  ['openrouter', { id: 'openai/gpt-5.6', price: { cacheWrite: 5 } }, { id: 'openai/gpt-5.5', price: {} }]
])('%s writes no billed cache entry for a prompt that is used once', async (kind, model, earlierModel) => {
  const getCacheOptions = async (request) => (await captureRequestBody(kind, request)).prompt_cache_options;
  expect(await getCacheOptions({ model, singleUse: true })).toEqual({ mode: 'explicit' });
  expect(await getCacheOptions({ model })).toBeUndefined();
  expect(await getCacheOptions({ model: earlierModel, singleUse: true })).toBeUndefined();
});
