import { expect, test } from 'vitest';
import { getOptionSupport } from '$lib/core/options';
import { listProviders } from '$lib/db/settings/providers';
import { REASONING_EFFORTS } from '$lib/model/options';
import { selectChatModels } from '$lib/providers/chatModels';
import { addManualModel, addProvider } from '$lib/providers/setUp';
import { TEST_API_KEY, startTestModelServer } from '../../support/providers';

async function connectProvider(kind, models) {
  const server = await startTestModelServer({ kind, models });
  return addProvider({ kind, address: server.url, key: TEST_API_KEY });
}
const listModelIds = async (kind, models) => (await connectProvider(kind, models)).models.map(({ id }) => id);
const withDescendingDates = (...ids) => ids.map((id, index) => ({ id, extra: { created: 100 - index } }));

test('OpenAI’s default is the newest mid-priced chat model, and other kinds of model are not listed', async () => {
  const models = withDescendingDates(
    ...['gpt-live-1.2', 'gpt-6.3-astra', 'unreleased', 'gpt-6-luna', 'gpt-6.2-sol', 'gpt-6.1-terra'],
    ...['whisper-1', 'gpt-image-1', 'gpt-audio', 'text-embedding-3-small', 'gpt-4o-2024-08-06']
  );
  expect(await listModelIds('openai', models)).toEqual([
    'gpt-6.2-sol',
    'gpt-6.3-astra',
    'gpt-6-luna',
    'gpt-6.1-terra',
    'gpt-4o-2024-08-06',
    'unreleased'
  ]);
});

test('Gemini’s default is mid-priced although the newest version has no Flash', async () => {
  const chatModels = ['gemini-4-argon', 'gemini-4-neon', 'gemini-3.8-flash', 'gemini-nano-banana-3'];
  const otherModels = ['gemini-3.5-transcribe', 'gemini-2.5-flash-preview-tts', 'lyria-3-pro-preview'];
  expect(await listModelIds('gemini', [...otherModels, ...chatModels, 'gemini-4-hydrogen'])).toEqual([
    'gemini-4-hydrogen',
    ...chatModels
  ]);
});

test('Anthropic’s default is neither the flagship nor the smallest model', async () => {
  const models = ['claude-fable-5-2', 'claude-haiku-5-5', 'claude-sonnet-5-6', 'claude-haiku-4-5-20251001'];
  expect((await listModelIds('anthropic', models))[0]).toBe('claude-sonnet-5-6');
});

test('OpenRouter’s own values take precedence', async () => {
  const extra = {
    pricing: { prompt: '0.0000025', completion: '0.000011' },
    supported_parameters: ['tools', 'reasoning'],
    top_provider: { max_completion_tokens: 9000 }
  };
  const { models } = await connectProvider('openrouter', [
    { id: 'openrouter/auto', extra: { pricing: { prompt: '-1', completion: '-1' } } },
    { id: 'vendor/plain', extra: { supported_parameters: ['temperature'] } },
    { id: 'anthropic/claude-sonnet-5.6', contextLength: 5000, extra }
  ]);
  expect(models[0]).toMatchObject({
    id: 'anthropic/claude-sonnet-5.6',
    contextLength: 5000,
    maxOutput: 9000,
    price: { input: 2.5, output: 11 },
    accepts: { image: false },
    supportsTools: true,
    thinks: true
  });
  expect(models[1].price).toBeUndefined();
  expect(models[2].supportsTools).toBe(false);
});

test('OpenRouter’s list says which efforts a model has', async () => {
  const cases = [
    [{ mandatory: true, supported_efforts: ['high', 'low', 'future'] }, 'low high'],
    [{ mandatory: false, supported_efforts: ['max', 'high'] }, 'none high max'],
    [{ mandatory: true, supported_efforts: null }, 'minimal low medium high xhigh max'],
    [{ mandatory: false, supports_max_tokens: true }, 'none low medium high'],
    [{ mandatory: false }, 'none medium'],
    [{ mandatory: true }, ''],
    [undefined, 'none minimal low medium high xhigh max']
  ];
  const { models } = await connectProvider(
    'openrouter',
    cases.map(([reasoning], index) => ({
      id: `vendor/model-${index}`,
      extra: { reasoning, supported_parameters: ['reasoning'] }
    }))
  );
  expect(models.map((model) => getOptionSupport('openrouter', model).efforts.join(' '))).toEqual(
    cases.map(([, expected]) => expected)
  );
});

test('LM Studio’s list says which efforts a model has', async () => {
  const optionLists = [['off', 'on'], ['low', 'medium', 'high'], ['on'], undefined];
  const { models } = await connectProvider(
    'lmstudio',
    optionLists.map((allowed_options, index) => ({
      id: `model-${index}`,
      extra: { capabilities: { reasoning: allowed_options && { allowed_options } } }
    }))
  );
  expect(models.map((model) => getOptionSupport('lmstudio', model).efforts.join(' '))).toEqual([
    'none medium',
    'low medium high',
    '',
    ''
  ]);
});

test.each([
  [false, 1],
  [true, 7]
])(
  'llama.cpp with `supports_reasoning_effort` %s offers %i efforts',
  async (supports_reasoning_effort, effortCount) => {
    const props = { chat_template_caps: { supports_reasoning_effort } };
    const server = await startTestModelServer({ kind: 'llamacpp', models: ['a'], props });
    const { models } = await addProvider({ kind: 'llamacpp', address: server.url, key: TEST_API_KEY });
    expect(getOptionSupport('llamacpp', models[0]).efforts).toEqual(REASONING_EFFORTS.slice(0, effortCount));
  }
);

test('OpenRouter’s long-context prices become tiers, and other conditional prices do not', async () => {
  const pricing = {
    prompt: '0.000002',
    completion: '0.00001',
    input_cache_read: '0.0000002',
    overrides: [
      { min_prompt_tokens: 200_000, prompt: '0.000004' },
      { min_prompt_tokens: 100_000, utc_days: ['monday'], prompt: '0.000009' },
      { min_unit_index: 50_000, prompt: '0.000009' }
    ]
  };
  const { models } = await connectProvider('openrouter', [{ id: 'vendor/model', extra: { pricing } }]);
  expect(models[0].price.tiers).toEqual([{ inputAbove: 200_000, input: 4, output: 10, cacheRead: 0.2 }]);
});

test('an unknown server keeps its order, and hides only models that are known not to chat', async () => {
  const ranker = { id: 'ranker', extra: { type: 'rerank' } };
  const models = ['nomic-embed-text', 'z', 'whisper-1', ranker, 'a', 'z'];
  expect(await listModelIds('compatible', models)).toEqual(['z', 'a', 'nomic-embed-text']);
});

test('prices and context windows apply only at the host that they belong to', async () => {
  const describeAt = async (baseUrl) => {
    const model = { id: 'gpt-4', name: 'gpt-4', contextLength: 128_000, contextSource: 'assumed' };
    return (await selectChatModels({ kind: 'compatible', baseUrl, apiKey: '' }, [model]))[0];
  };
  expect(await describeAt('https://api.openai.com/v1')).toMatchObject({
    contextLength: 8192,
    contextSource: 'catalogue',
    price: { input: 30, output: 60 }
  });
  expect(await describeAt('http://127.0.0.1/v1')).not.toHaveProperty('price');
});

test('a typed model is completed from the catalogue', async () => {
  await addManualModel(await connectProvider('anthropic', ['a']), 'claude-haiku-4-5');
  expect((await listProviders())[0].models[0]).toMatchObject({
    manual: true,
    thinks: true,
    supportsTools: true,
    price: { input: 1, output: 5 }
  });
});

test('Ollama reports which models call tools', async () => {
  const { models } = await connectProvider('ollama', [
    'a',
    { id: 'b', extra: { capabilities: ['completion'] } }
  ]);
  expect(models.map(({ supportsTools }) => supportsTools)).toEqual([true, false]);
});
