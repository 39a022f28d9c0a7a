// Chooses the output limit of a request, and lowers it when the server rejects it.
import { ModelError, type ModelEvent } from '$lib/core/model';
import {
  estimateFractionalTokens,
  estimateMessageTokens,
  estimateTokens,
  truncateToTokens
} from '$lib/core/tokens';
import type { AdapterCall, ProviderAdapter } from './adapters/adapter';
import { parseTokenRateLimit } from './classify';
import { getCachedModelConstraints, streamWithAdjustments } from './fallbacks';
import type { AdapterName } from './kinds';
import { isLocalModel } from './prices/modelPrice';

/** Allows for reasoning and a long file. */
const DEFAULT_OUTPUT_TOKENS = 32_000;
/** The assumed maximum of a model whose own maximum applies and is unknown. */
const ASSUMED_MAX_OUTPUT_TOKENS = 128_000;
const MIN_OUTPUT_TOKENS = 256;
/** Compensates for a prompt that has more tokens than estimated. */
const PROMPT_ESTIMATE_FACTOR = 1.25;
/** Compensates for a response that has fewer tokens than estimated. */
const OUTPUT_ESTIMATE_FACTOR = 2;

const OUTPUT_LIMIT_PATTERN =
  /max.?(completion.?|new.?|output.?)?tokens|(completion|output) tokens|in the (completion|output)|or completion/i;

/**
 * Returns the limit to send if the user set none, or `undefined` where the server then allows the model's maximum.
 * Anthropic's API requires a limit. Without one, some Chat Completions servers cut a response at a few thousand
 * tokens, and OpenRouter rejects the request unless the account's credit covers the model's maximum.
 */
function getDefaultLimit(
  adapterName: AdapterName,
  { provider, model, request }: AdapterCall
): number | undefined {
  if (adapterName === 'responses' || adapterName === 'gemini') return undefined;
  if (provider.kind !== 'compatible' && isLocalModel(provider, model.id)) return undefined;
  const { contextLength, maxOutput } = model;
  const maxTokens = (adapterName === 'anthropic' && maxOutput) || DEFAULT_OUTPUT_TOKENS;
  const promptTokens =
    estimateMessageTokens(request.messages) + estimateTokens(request.system + JSON.stringify(request.tools));
  const freeTokens = Math.max(contextLength - promptTokens * PROMPT_ESTIMATE_FACTOR, contextLength / 4);
  return Math.ceil(Math.min(maxTokens, freeTokens));
}

interface LimitReduction {
  /** If undefined, no limit is sent. */
  limit?: number;
  /** `limit` is the model's maximum, and does not depend on this request or on the account's credit. */
  isModelMaximum?: boolean;
}

/** Returns `undefined` if a lower `limit` cannot resolve `error`. */
function getLimitReduction(error: unknown, limit: number): LimitReduction | undefined {
  if (!(error instanceof ModelError)) return undefined;
  const reduceTo = (tokens: number) =>
    tokens >= MIN_OUTPUT_TOKENS && tokens < limit ? { limit: Math.floor(tokens) } : undefined;

  const affordableTokens = /can only afford (\d+)/.exec(error.message)?.[1];
  if (affordableTokens) return reduceTo(Number(affordableTokens));
  const rate = parseTokenRateLimit(error.message);
  if (rate) {
    // The limit counts against the allowance per minute, so part of the allowance is left for the next request.
    const freeTokens = rate.limit - (rate.requested - limit);
    return reduceTo(Math.max(freeTokens / 2, Math.min(freeTokens, 2048)));
  }

  if (!OUTPUT_LIMIT_PATTERN.test(error.message)) return undefined;
  if (error.kind === 'overflow') return {};
  if (error.kind !== 'rejected') return undefined;
  // The lookarounds exclude digits that belong to a model name, such as `-2407`.
  const numbers = (error.message.match(/(?<![\w.-])\d+(?![\w-])/g) ?? []).map(Number).filter(reduceTo);
  return numbers.length ? { limit: Math.max(...numbers), isModelMaximum: true } : {};
}

/** Ends `events` with the reason `length` after `maxTokens` estimated tokens. */
async function* truncateEvents(
  events: AsyncIterable<ModelEvent>,
  maxTokens: number
): AsyncIterable<ModelEvent> {
  let tokenCount = 0;
  for await (const event of events) {
    const remainingTokens = maxTokens - tokenCount;
    if ('delta' in event) tokenCount += estimateFractionalTokens(event.delta);
    else if (event.type === 'tool') tokenCount += estimateTokens(event.callId + event.name);
    const isOverLimit = tokenCount > maxTokens;
    // The cut does not depend on how the stream was divided into events.
    yield isOverLimit && 'delta' in event
      ? { ...event, delta: truncateToTokens(event.delta, remainingTokens) }
      : event;
    if (isOverLimit) return yield { type: 'finish', reason: 'length' };
  }
}

/** Calls `adapter` with the output limit, and ends a stream that exceeds the limit or the model's maximum. */
export function streamWithOutputLimit(
  adapter: ProviderAdapter,
  call: AdapterCall,
  adapterName: AdapterName
): AsyncIterable<ModelEvent> {
  const { maxOutput = Infinity, contextLength, userFields } = call.model;
  const learned = getCachedModelConstraints(call);
  const chatLimit = call.request.options?.maxOutputTokens;
  const requested =
    chatLimit ||
    (userFields?.includes('maxOutput') && call.model.maxOutput) ||
    getDefaultLimit(adapterName, call);
  let limit = requested && Math.min(requested, maxOutput, learned.maxOutputTokens ?? Infinity);
  const expectedMaximum = limit ?? Math.min(maxOutput, contextLength, ASSUMED_MAX_OUTPUT_TOKENS);

  const events = streamWithAdjustments(
    () => adapter({ ...call, maxOutputTokens: limit }),
    (error) => {
      const reduction = limit === undefined ? undefined : getLimitReduction(error, limit);
      if (!reduction) return false;
      // The chat's limit may be lowered, but is removed only if the context window is the lower limit.
      if (chatLimit && !reduction.limit && (error as ModelError).kind !== 'overflow') return false;
      limit = reduction.limit;
      if (reduction.isModelMaximum) learned.maxOutputTokens = limit;
      return true;
    }
  );
  return truncateEvents(events, Math.max(expectedMaximum, MIN_OUTPUT_TOKENS) * OUTPUT_ESTIMATE_FACTOR);
}
