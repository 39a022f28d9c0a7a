// Reads the prices and the supported options of an entry in OpenRouter's model list. Some gateways use its fields too.
import { pickBy } from 'es-toolkit';
import { toRecord, toRecordArray, type UnknownRecord } from '$lib/model/json';
import { REASONING_EFFORTS, type ReasoningEffort } from '$lib/model/options';
import type { ModelInfo, ModelPrice, TokenRates } from '$lib/model/provider';
import { BUDGET_EFFORTS } from '../thinkingBudget';

/** `value` is USD for one unit. A router has a negative price. */
function parseRate(value: unknown, unitCount = 1e6): number | undefined {
  const usd = parseFloat(String(value)) * unitCount;
  return usd >= 0 && usd < Infinity ? Number(usd.toFixed(6)) : undefined;
}

function parseTokenRates(pricing: UnknownRecord): TokenRates | undefined {
  const [input, output] = [parseRate(pricing.prompt), parseRate(pricing.completion)];
  if (input === undefined || output === undefined) return undefined;
  const cacheRates = {
    cacheRead: parseRate(pricing.input_cache_read),
    cacheWrite: parseRate(pricing.input_cache_write)
  };
  // A list has 0 for a rate that does not apply to the model.
  return { input, output, ...pickBy(cacheRates, Boolean) };
}

/** Reads the overrides whose only condition is the prompt's size. A price is a string, and a condition is not. */
const parseTiers = (pricing: UnknownRecord): NonNullable<ModelPrice['tiers']> =>
  toRecordArray(pricing.overrides)
    .flatMap(({ min_prompt_tokens: inputAbove, ...override }) => {
      const hasOnlyPrices = Object.values(override).every((value) => typeof value === 'string');
      const rates = hasOnlyPrices && parseTokenRates({ ...pricing, ...override });
      return rates && typeof inputAbove === 'number' ? { inputAbove, ...rates } : [];
    })
    .sort((a, b) => a.inputAbove - b.inputAbove);

export function parsePrice(entry: unknown): Pick<ModelInfo, 'price' | 'priceSource'> {
  const pricing = toRecord(toRecord(entry).pricing);
  const rates = parseTokenRates(pricing);
  if (!rates) return {};
  const fees = { webSearch: parseRate(pricing.web_search, 1), request: parseRate(pricing.request, 1) };
  const tiers = parseTiers(pricing);
  return {
    price: { ...rates, ...pickBy(fees, Boolean), ...(tiers.length > 0 && { tiers }) },
    priceSource: 'provider'
  };
}

/** Returns the efforts that enable reasoning. */
function listReasoningLevels(reasoning: UnknownRecord): readonly unknown[] {
  if (reasoning.supported_efforts === null) return REASONING_EFFORTS;
  if (Array.isArray(reasoning.supported_efforts)) return reasoning.supported_efforts;
  // OpenRouter converts an effort to a token budget.
  if (reasoning.supports_max_tokens) return BUDGET_EFFORTS;
  // The model has no levels. OpenRouter treats `medium` as the request to enable reasoning.
  return reasoning.mandatory ? [] : ['medium'];
}

/** Returns `undefined` for an entry without `reasoning`, such as a router. */
function parseEfforts(reasoning: UnknownRecord): ReasoningEffort[] | undefined {
  if (typeof reasoning.mandatory !== 'boolean') return undefined;
  const levels = listReasoningLevels(reasoning);
  return REASONING_EFFORTS.filter((effort) =>
    effort === 'none' ? !reasoning.mandatory : levels.includes(effort)
  );
}

export function parseOptionSupport(entry: unknown): Pick<ModelInfo, 'optionSupport'> {
  const { reasoning, supported_parameters: parameters } = toRecord(entry);
  const efforts = parseEfforts(toRecord(reasoning));
  const lacksTemperature = Array.isArray(parameters) && !parameters.includes('temperature');
  if (!efforts && !lacksTemperature) return {};
  return { optionSupport: { efforts, temperature: lacksTemperature ? 'never' : undefined } };
}
