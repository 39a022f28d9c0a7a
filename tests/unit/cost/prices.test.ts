// Expected amounts are worked by hand from the makers' published prices, in USD per million tokens.
import { calcPrice, waitForUpdate } from '@pydantic/genai-prices';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { calculateUsageCost, calculateUsd } from '$lib/core/cost/calculate';
import { addRequestUsage, TIER_THRESHOLDS } from '$lib/core/cost/usage';
import { toModelPrice } from '$lib/providers/prices/cataloguePrices';
import { findPrice } from '$lib/providers/prices/priceLookup';
import { readReportedCost } from '$lib/providers/prices/reportedUsage';
import { collectModelEvents, startModelCall, startTestModelServer } from '../../support/providers';
import { addPricedModel } from '../../support/spending';

const NOVEMBER_2025 = Date.parse('2025-11-03T12:00Z');

async function priceRequests(kind, id, requests, time = NOVEMBER_2025) {
  const { model } = await addPricedModel(kind, id);
  return calculateUsageCost(await findPrice(model, time), requests.reduce(addRequestUsage, undefined));
}

describe('published prices', () => {
  test.each([
    // 1,000 × 2.50 + 500 × 10
    ['openai', 'gpt-4o', { input: 1000, output: 500 }, 0.0075],
    // 2,000 × 1.25 + 8,000 cached × 0.125 + 3,000 × 10, of which the reasoning is a part
    ['openai', 'gpt-5', { input: 10_000, cacheRead: 8000, output: 3000, reasoning: 2500 }, 0.0335],
    // 1,000 × 3 + 4,000 written × 3.75 + 20,000 read × 0.30 + 600 × 15
    [
      'anthropic',
      'claude-sonnet-4-5-20250929',
      { input: 25_000, cacheWrite: 4000, cacheRead: 20_000, output: 600 },
      0.033
    ],
    // 1,000 written for 5 minutes × 1.25 + 3,000 written for an hour × 2
    [
      'anthropic',
      'claude-haiku-4-5',
      { input: 4000, cacheWrite: 4000, cacheWrite1h: 3000, output: 0 },
      0.00725
    ],
    // 1,000 × 1 + 100 × 5, and 3 searches at 10 USD per thousand
    ['anthropic', 'claude-haiku-4-5', { input: 1000, output: 100, webSearchCount: 3 }, 0.0315],
    // At the threshold: 200,000 × 1.25 + 1,000 × 10
    ['gemini', 'gemini-2.5-pro', { input: 200_000, output: 1000 }, 0.26],
    // Above it, every token has the higher price: 200,001 × 2.50 + 1,000 × 15
    ['gemini', 'gemini-2.5-pro', { input: 200_001, output: 1000 }, 0.5150025]
  ])('%s %s %j costs %d USD', async (kind, id, counts, usd) => {
    expect(await priceRequests(kind, id, [counts])).toEqual({
      usd: expect.closeTo(usd, 10),
      source: 'catalogue'
    });
  });

  test('each request of a turn has the tier of its own size', async () => {
    const [small, large] = [150_000, 250_000].map((input) => ({ input, output: 1000 }));
    // 2 × (150,000 × 1.25 + 1,000 × 10), and then 250,000 × 2.50 + 1,000 × 15 more
    expect((await priceRequests('gemini', 'gemini-2.5-pro', [small, small])).usd).toBeCloseTo(0.395, 10);
    expect((await priceRequests('gemini', 'gemini-2.5-pro', [small, large, small])).usd).toBeCloseTo(
      1.035,
      10
    );
  });

  test('the price is that of the request’s date', async () => {
    // On 10 June 2025, o3 went from 10 and 40 to 2 and 8.
    const requests = [{ input: 100_000, output: 10_000 }];
    expect((await priceRequests('openai', 'o3', requests, Date.parse('2025-06-09T23:59Z'))).usd).toBeCloseTo(
      1.4,
      10
    );
    expect((await priceRequests('openai', 'o3', requests, Date.parse('2025-06-10T00:00Z'))).usd).toBeCloseTo(
      0.28,
      10
    );
  });

  test('an off-peak price applies from its minute', async () => {
    const { model } = await addPricedModel('compatible', 'deepseek-chat', {
      baseUrl: 'https://api.deepseek.com/v1'
    });
    const findOutputRate = async (time) =>
      (await findPrice(model, Date.parse(`2025-04-01T${time}Z`))).price.output;
    expect([await findOutputRate('16:29'), await findOutputRate('16:30')]).toEqual([1.1, 0.55]);
  });

  test('a search without a known price makes the cost a lower bound', () => {
    const usage = { input: 1e6, output: 0, context: 0, webSearchCount: 1 };
    const cost = calculateUsageCost({ price: { input: 2, output: 4 }, source: 'user' }, usage);
    expect(cost).toEqual({ usd: 2, source: 'user', isPartial: true });
  });
});

describe('against the catalogue’s own calculation', async () => {
  const makers = (await waitForUpdate()).filter(({ id }) => ['openai', 'anthropic', 'google'].includes(id));
  const models = makers.flatMap((provider) =>
    provider.models.flatMap(({ id }) => {
      const options = { providerId: provider.id, timestamp: new Date('2027-01-01') };
      const price = toModelPrice(calcPrice({}, id, options)?.model_price ?? {});
      return price ? { id, options, price } : [];
    })
  );

  test('every tier starts at a threshold by which requests are grouped', () => {
    const starts = new Set(
      models.flatMap(({ price }) => price.tiers?.map(({ inputAbove }) => inputAbove) ?? [])
    );
    expect(TIER_THRESHOLDS).toEqual(expect.arrayContaining([...starts]));
  });

  test('a turn costs the sum of its requests', () => {
    const countsArbitrary = fc
      .tuple(fc.nat(200_000), fc.nat(200_000), fc.nat(50_000), fc.nat(30_000))
      .map(([uncached, cacheRead, cacheWrite, output]) => ({
        input: uncached + cacheRead + cacheWrite,
        cacheRead,
        cacheWrite,
        output
      }));
    const requestsArbitrary = fc.array(countsArbitrary, { minLength: 1, maxLength: 5 });
    const property = fc.property(
      fc.constantFrom(...models),
      requestsArbitrary,
      ({ id, options, price }, requests) => {
        let expectedUsd = 0;
        for (const counts of requests) {
          const { input, cacheRead, cacheWrite, output } = counts;
          const usage = {
            input_tokens: input,
            cache_read_tokens: cacheRead,
            cache_write_tokens: cacheWrite,
            output_tokens: output
          };
          const { total_price } = calcPrice(usage, id, options);
          expect(calculateUsd(price, counts)).toBeCloseTo(total_price, 8);
          expectedUsd += total_price;
        }
        const usage = requests.reduce(addRequestUsage, undefined);
        expect(calculateUsageCost({ price, source: 'catalogue' }, usage).usd).toBeCloseTo(expectedUsd, 8);
      }
    );
    return fc.assert(property, { seed: 18, numRuns: 200 });
  });
});

describe('precedence', () => {
  const userPrice = { input: 7, output: 7 };
  const listedPrice = { price: { input: 9, output: 9 }, priceSource: 'provider' };
  const gateway = { baseUrl: 'https://gateway.example/v1' };
  const loopback = { baseUrl: 'http://127.0.0.1:8000/v1', apiKey: '' };

  test.each([
    [
      'the provider’s list over the catalogue',
      'openrouter',
      'openai/gpt-4o',
      { model: listedPrice },
      ['provider', 9]
    ],
    [
      'the provider’s list over the user',
      'compatible',
      'fast',
      { ...gateway, model: listedPrice, userPrice },
      ['provider', 9]
    ],
    ['the catalogue over the user', 'openai', 'gpt-4o', { userPrice }, ['catalogue', 2.5]],
    ['the user for a model that the catalogue lacks', 'openai', 'private', { userPrice }, ['user', 7]],
    [
      'the user at a host that the catalogue lacks',
      'compatible',
      'gpt-4o',
      { ...gateway, userPrice },
      ['user', 7]
    ],
    ['the maker’s list price at such a host', 'compatible', 'openai/gpt-4o', gateway, ['listPrice', 2.5]],
    ['the maker’s list price at a local proxy', 'compatible', 'gpt-4o', loopback, ['listPrice', 2.5]],
    ['no price for an open-weight model at such a host', 'compatible', 'deepseek-r1', gateway, undefined],
    [
      'no price at a local server that needs a key',
      'compatible',
      'fast',
      { ...loopback, apiKey: 'key' },
      undefined
    ],
    ['no price for an Ollama cloud model', 'ollama', 'gpt-oss:120b-cloud', {}, undefined],
    ['no price for a Copilot task', 'github', 'gpt-5', {}, undefined],
    ...['deepseek-chat', 'mistral-large-latest', 'us.anthropic.claude-opus-4', 'groq/llama-3.3-70b'].map(
      (id) => [`no price for ${id} at a local proxy`, 'compatible', id, loopback, undefined]
    ),
    ['the user’s price at a local server', 'compatible', 'fast', { ...loopback, userPrice }, ['user', 7]],
    ['free for a repository ID', 'compatible', 'mistralai/Mistral-Small-3.2', loopback, ['local', 0]],
    ['free at a local server', 'compatible', 'gpt-oss-20b', loopback, ['local', 0]],
    ['free in Ollama', 'ollama', 'deepseek-r1', {}, ['local', 0]],
    ['free in the browser', 'browser', 'qwen3', {}, ['local', 0]]
  ])('%s', async (_, kind, id, fields, expected) => {
    const found = await findPrice((await addPricedModel(kind, id, fields)).model, NOVEMBER_2025);
    expect(found && [found.source, found.price.input]).toEqual(expected);
  });
});

describe('reported usage', () => {
  test.each([
    [{ cost: 0.25, cost_details: { upstream_inference_cost: 0.25 } }, 0.25],
    [{ cost: 0.05, is_byok: true, cost_details: { upstream_inference_cost: 1 } }, 1.05],
    [{ cost: 0.05, is_byok: true }, undefined],
    [{ cost: { total_cost: 0.006 } }, 0.006],
    [{ cost_in_usd_ticks: 37_756_000 }, 0.0037756],
    [{ estimated_cost: 0.002 }, 0.002],
    [{ cost: 0 }, undefined],
    [{ cost: -1 }, undefined],
    [{ cost: 'free' }, undefined],
    [null, undefined]
  ])('%j reports a cost of %s', (usage, usd) => expect(readReportedCost(usage)).toBe(usd));

  test('a Chat Completions stream gives its cost, and its cached and reasoning tokens', async () => {
    const usage = {
      ...{ prompt_tokens: 100, completion_tokens: 50, cost: 0.5 },
      prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 },
      completion_tokens_details: { reasoning_tokens: 40 }
    };
    const server = await startTestModelServer();
    const chunk = { choices: [{ delta: {}, finish_reason: 'stop' }], usage };
    server.reply({ text: 'Hi', raw: `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n` });
    const { finish } = await collectModelEvents(startModelCall('openrouter', server.url));
    expect(finish).toMatchObject({
      costUsd: 0.5,
      usage: { input: 100, output: 50, cacheRead: 60, cacheWrite: 30, reasoning: 40 }
    });
  });
});

describe('token counts', () => {
  const createChunk = (fields) => ({ choices: [{ delta: {}, finish_reason: 'stop' }], ...fields });
  const createUsage = (total, fields = {}) => ({
    ...{ prompt_tokens: 100, completion_tokens: 10, total_tokens: total },
    ...fields
  });
  const reasoningDetails = { completion_tokens_details: { reasoning_tokens: 6 } };

  test.each([
    [
      'OpenAI includes reasoning',
      { usage: createUsage(110, reasoningDetails) },
      { output: 10, reasoning: 6 }
    ],
    ['xAI adds reasoning', { usage: createUsage(116, reasoningDetails) }, { output: 16, reasoning: 6 }],
    [
      'Gemini has reasoning only in the total',
      { model: 'gemini-2.5-pro', usage: createUsage(150) },
      { output: 50, reasoning: 40 }
    ],
    ['another remainder is not output', { usage: createUsage(150) }, { output: 10 }],
    [
      'DeepSeek has its own cache field',
      { usage: createUsage(110, { prompt_cache_hit_tokens: 64 }) },
      { output: 10, cacheRead: 64 }
    ],
    [
      'Moonshot reports usage in the choice',
      { choices: [{ delta: {}, finish_reason: 'stop', usage: createUsage(110, { cached_tokens: 80 }) }] },
      { output: 10, cacheRead: 80 }
    ]
  ])('%s', async (_, fields, expected) => {
    const server = await startTestModelServer();
    server.reply({ text: 'Hi', raw: `data: ${JSON.stringify(createChunk(fields))}\n\ndata: [DONE]\n\n` });
    const { finish } = await collectModelEvents(startModelCall('compatible', server.url));
    expect(finish.usage).toEqual({ input: 100, ...expected });
  });

  test('the pages that Google Search retrieved are not billed as input', async () => {
    const chunk = {
      candidates: [{ content: { role: 'model', parts: [{ text: '!' }] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, toolUsePromptTokenCount: 18_000 }
    };
    const server = await startTestModelServer();
    server.reply({ text: 'Hi', raw: `data: ${JSON.stringify(chunk)}\n\n` });
    const { finish } = await collectModelEvents(startModelCall('gemini', server.url));
    expect(finish.usage).toEqual({ input: 100, output: 10 });
  });
});
