import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { ModelEvent, ModelFinishEvent } from '$lib/core/model';
import { toArrayOrEmpty } from '$lib/model/json';
import { streamWithFallbacks } from '../fallbacks';
import type { AdapterCall, ProviderAdapter } from './adapter';
import { ChatChunkFilter } from './chatChunks';
import { addReasoningFields, type ReasoningReplay } from './chatReasoning';
import { toSdkPrompt } from './sdkPrompt';
import { addSearchCount, streamSdkParts, toModelEvents } from './sdkStream';
import { splitThinkTags } from './thinkTags';
import { MAX_SEARCHES_PER_REQUEST } from './webSearch';

const FALLBACK_TRIGGERS = {
  omitOptionalFields: /stream_options|cache_control|prompt_cache_options|plugins|No endpoints(?!.*support)/,
  useMaxCompletionTokens: /use .?max_completion_tokens/i,
  alwaysReplayReasoning: /reasoning_content.*(must be passed|missing|required)|missing.*reasoning_content/i,
  neverReplayReasoning:
    /reasoning_content.*(unsupported|not permitted|not allowed)|(unknown|unrecognized|extra).*reasoning_content/i
};
type Fallbacks = ReadonlySet<keyof typeof FALLBACK_TRIGGERS>;

/**
 * By default, OpenRouter removes the middle of a prompt that overflows a small context window, and does not enable
 * prompt caching for Claude, which its own routers may select. Recent OpenAI models bill a cache write unless it is
 * disabled.
 */
const getOpenRouterOptions = ({ model, request: { singleUse } }: AdapterCall) => ({
  plugins: [{ id: 'context-compression', enabled: false }],
  ...(/^~?(anthropic|openrouter)\//.test(model.id) && !singleUse && { cache_control: { type: 'ephemeral' } }),
  ...(/^~?openai\//.test(model.id) &&
    singleUse &&
    !!model.price?.cacheWrite && { prompt_cache_options: { mode: 'explicit' } })
});

const OPENROUTER_SEARCH_TOOL = {
  type: 'openrouter:web_search',
  parameters: { max_uses: MAX_SEARCHES_PER_REQUEST }
};

/** Adds the effort and web search, which OpenRouter takes in other fields than OpenAI's API. */
function addOptionFields(body: Record<string, unknown>, { provider, request }: AdapterCall) {
  const { effort, webSearch } = request.options ?? {};
  if (provider.kind !== 'openrouter')
    return { ...body, reasoning_effort: effort, web_search_options: webSearch ? {} : undefined };
  return {
    ...body,
    reasoning: effort && { effort },
    tools: webSearch ? [...toArrayOrEmpty(body.tools), OPENROUTER_SEARCH_TOOL] : body.tools
  };
}

function getReasoningReplay(
  { provider, model, request }: AdapterCall,
  fallbacks: Fallbacks
): ReasoningReplay {
  if (fallbacks.has('neverReplayReasoning')) return 'never';
  const isDeepSeek = provider.kind === 'compatible' && /deepseek/i.test(provider.baseUrl + model.id);
  return fallbacks.has('alwaysReplayReasoning') || (isDeepSeek && request.tools.length)
    ? 'always'
    : 'withCalls';
}

async function* streamEvents(call: AdapterCall, fallbacks: Fallbacks): AsyncIterable<ModelEvent> {
  const { provider, model, request, maxOutputTokens } = call;
  const includeOptionalFields = !fallbacks.has('omitOptionalFields');
  const createModel = (fetch: AdapterCall['fetch']) =>
    createOpenAICompatible({
      name: 'chat',
      baseURL: provider.baseUrl,
      includeUsage: includeOptionalFields,
      transformRequestBody: (body) => addOptionFields(body, call),
      fetch
    })(model.id);
  const { prompt, tools } = toSdkPrompt(request);
  const replay = getReasoningReplay(call, fallbacks);
  const renamesLimit = fallbacks.has('useMaxCompletionTokens');
  const chat = {
    ...(includeOptionalFields && provider.kind === 'openrouter' && getOpenRouterOptions(call)),
    ...(renamesLimit && { max_completion_tokens: maxOutputTokens })
  };
  const options = {
    prompt: prompt.map((message) => addReasoningFields(message, replay)),
    tools,
    maxOutputTokens: renamesLimit ? undefined : maxOutputTokens,
    providerOptions: { chat }
  };

  const chunkFilter = new ChatChunkFilter();
  let hasToolCall = false;
  let finish: ModelFinishEvent | undefined;
  try {
    for await (const event of splitThinkTags(
      toModelEvents(streamSdkParts(call, createModel, options, chunkFilter))
    )) {
      if (event.type === 'finish') finish = { ...event, costUsd: chunkFilter.costUsd };
      else if (event.type !== 'tool' || hasToolCall) yield event;
      else {
        hasToolCall = true;
        yield { ...event, meta: chunkFilter.reasoning.getMetadata(event.meta) };
      }
    }
  } catch (error) {
    yield* chunkFilter.getCollectedEvents();
    throw error;
  }
  yield* chunkFilter.getCollectedEvents();
  if (finish) yield addSearchCount(finish, chunkFilter.searchCount);
}

export const streamModelEvents: ProviderAdapter = (call) =>
  streamWithFallbacks(call, FALLBACK_TRIGGERS, (fallbacks) => streamEvents(call, fallbacks));
