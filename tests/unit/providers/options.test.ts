import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getOptionSupport, restrictOptionsToModel } from '$lib/core/options';
import { REASONING_EFFORTS } from '$lib/model/options';
import { addOptionSupport } from '$lib/providers/completeOptionSupport';
import {
  captureRequestBody,
  collectModelEvents,
  startModelCall,
  startTestModelServer
} from '../../support/providers';

const describeModel = async (kind, id, fields = {}) =>
  (await addOptionSupport(kind, [{ id, contextLength: 200_000, ...fields }]))[0];

const captureWithOptions = async (kind, id, options, fields) =>
  captureRequestBody(kind, { model: await describeModel(kind, id, fields), options });

test.each([
  ['openai', 'gpt-4o', '', 'always'],
  ['openai', 'gpt-5', 'minimal low medium high', 'never'],
  ['openai', 'gpt-5.2-2025-12-11', 'none low medium high xhigh', 'withoutReasoning'],
  ['anthropic', 'claude-haiku-4-5-20251001', 'none low medium high', 'withoutReasoning'],
  ['anthropic', 'claude-opus-5-5', 'low medium high xhigh max', 'never'],
  ['gemini', 'gemini-2.5-flash', 'none low medium high', 'always'],
  ['gemini', 'gemini-2.5-pro', 'low medium high', 'always'],
  ['gemini', 'gemini-3.5-flash', 'minimal low medium high', 'always'],
  ['compatible', 'unknown-model', REASONING_EFFORTS.join(' '), 'always']
])('%s offers for %s the efforts [%s], and temperature %s', async (kind, id, efforts, temperature) => {
  const support = getOptionSupport(kind, await describeModel(kind, id));
  expect([support.efforts.join(' '), support.temperature]).toEqual([efforts, temperature]);
});

test.each(['compatible', 'openrouter', 'openai', 'anthropic', 'gemini', 'ollama'])(
  '%s sends no field for an unset effort, temperature or web search',
  async (kind) => {
    const body = await captureWithOptions(kind, 'unknown-model', {});
    expect(JSON.stringify(body)).not.toMatch(/effort|temperature|think|search/i);
  }
);

const HIGH = { effort: 'high', temperature: 0.3 };
const NONE = { effort: 'none', temperature: 0 };

test.each([
  ['openai', 'gpt-5.2', HIGH, { reasoning: { effort: 'high' } }, 'temperature'],
  ['openai', 'gpt-5.2', NONE, { reasoning: { effort: 'none' }, temperature: 0 }, 'summary'],
  ['openai', 'gpt-4o', HIGH, { temperature: 0.3 }, 'reasoning'],
  ['openai', 'gpt-5', { effort: 'max' }, { reasoning: { effort: 'high' } }, 'temperature'],
  ['openai', 'gpt-99', HIGH, { reasoning: { effort: 'high' }, temperature: 0.3 }, 'max_output_tokens'],
  [
    'anthropic',
    'claude-sonnet-4-6',
    HIGH,
    { thinking: { type: 'adaptive' }, output_config: { effort: 'high' } },
    'temperature'
  ],
  [
    'anthropic',
    'claude-sonnet-4-6',
    { ...NONE, temperature: 1.5 },
    { thinking: { type: 'disabled' }, temperature: 1 },
    'effort'
  ],
  ['anthropic', 'claude-sonnet-99', { temperature: 0.3 }, { temperature: 0.3 }, 'effort'],
  ['anthropic', 'claude-opus-5-5', NONE, { output_config: { effort: 'low' } }, 'temperature'],
  [
    'anthropic',
    'claude-haiku-4-5',
    HIGH,
    { thinking: { budget_tokens: 24_576 }, max_tokens: 32_000 },
    'effort'
  ],
  [
    'anthropic',
    'claude-haiku-4-5',
    { ...HIGH, maxOutputTokens: 5000 },
    { thinking: { budget_tokens: 4000 }, max_tokens: 5000 },
    'temperature'
  ],
  [
    'anthropic',
    'claude-haiku-4-5',
    { ...HIGH, maxOutputTokens: 1000 },
    { thinking: { type: 'disabled' }, max_tokens: 1000, temperature: 0.3 },
    'budget'
  ],
  [
    'anthropic',
    'claude-opus-4-5',
    { effort: 'low' },
    { thinking: { budget_tokens: 2048 }, output_config: { effort: 'low' } },
    'adaptive'
  ],
  [
    'gemini',
    'gemini-2.5-flash',
    NONE,
    { generationConfig: { thinkingConfig: { thinkingBudget: 0 }, temperature: 0 } },
    'includeThoughts'
  ],
  [
    'gemini',
    'gemini-2.5-pro',
    { ...HIGH, maxOutputTokens: 5000 },
    { generationConfig: { thinkingConfig: { thinkingBudget: 4000 }, maxOutputTokens: 5000 } },
    'thinkingLevel'
  ],
  [
    'gemini',
    'gemini-3.5-flash',
    NONE,
    { generationConfig: { thinkingConfig: { thinkingLevel: 'minimal' } } },
    'thinkingBudget'
  ],
  ['openrouter', 'vendor/model', NONE, { reasoning: { effort: 'none' }, temperature: 0 }, 'reasoning_effort'],
  ['ollama', 'qwen3', NONE, { think: false, options: { temperature: 0 } }, 'effort']
])('%s maps the options of %s: %j', async (kind, id, options, expected, absentField) => {
  const body = await captureWithOptions(kind, id, options);
  expect(body).toMatchObject(expected);
  expect(JSON.stringify(body)).not.toContain(`"${absentField}`);
});

test('Ollama gets `think: true` if it rejects a level', async () => {
  const server = await startTestModelServer();
  server.reply({ status: 400, error: 'think value "low" is not supported for this model' });
  await collectModelEvents(startModelCall('ollama', server.url, { options: { effort: 'low' } }));
  expect(server.requests.map(({ body }) => body.think)).toEqual(['low', true]);
});

test('a rejected output limit of the chat is reported, and the request is not repeated without it', async () => {
  const server = await startTestModelServer();
  server.reply({
    status: 400,
    error: "Invalid 'max_output_tokens': integer below minimum value. Expected >= 16"
  });
  const { error } = await collectModelEvents(
    startModelCall('openai', server.url, { options: { maxOutputTokens: 5 } })
  );
  expect(error.message).toContain('Expected >= 16');
  expect(server.requests).toHaveLength(1);
});

test('restricting options is idempotent, adds none, and never raises a limit or turns reasoning on', async () => {
  const targets = await Promise.all(
    [
      ['openai', 'gpt-5.2'],
      ['openai', 'gpt-4o'],
      ['anthropic', 'claude-haiku-4-5'],
      ['anthropic', 'claude-opus-5-5'],
      ['gemini', 'gemini-2.5-pro'],
      ['compatible', 'unknown-model']
    ].map(async ([kind, id]) => [kind, await describeModel(kind, id, { maxOutput: 8000 })])
  );
  const optionsArbitrary = fc.record(
    {
      effort: fc.constantFrom(...REASONING_EFFORTS),
      temperature: fc.double({ min: 0, max: 2, noNaN: true }),
      maxOutputTokens: fc.integer({ min: 1, max: 10_000 }),
      webSearch: fc.boolean()
    },
    { requiredKeys: [] }
  );
  await fc.assert(
    fc.property(optionsArbitrary, fc.constantFrom(...targets), (options, [kind, model]) => {
      const sent = restrictOptionsToModel(options, kind, model);
      const { efforts } = getOptionSupport(kind, model);
      expect(restrictOptionsToModel(sent, kind, model)).toEqual(sent);
      expect(Object.keys(options)).toEqual(expect.arrayContaining(Object.keys(sent)));
      expect(sent.maxOutputTokens ?? 0).toBeLessThanOrEqual(options.maxOutputTokens ?? 0);
      expect([undefined, ...efforts]).toContain(sent.effort);
      if (options.effort === 'none' && efforts.includes('none')) expect(sent.effort).toBe('none');
    }),
    { seed: 18, numRuns: 300 }
  );
});
