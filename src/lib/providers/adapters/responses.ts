import { createOpenAI, openaiModelCapabilities } from '@ai-sdk/openai';
import type { LanguageModelV4Message as Message } from '@ai-sdk/provider';
import { toSdkPrompt } from './sdkPrompt';
import { addTemperature, streamSdkParts, toModelEvents } from './sdkStream';
import { streamWithFallbacks } from '../fallbacks';
import type { AdapterCall, ProviderAdapter } from './adapter';
import { listWebSearchTools } from './webSearch';

/** Requests use `store: false`, so an `itemId` would make OpenAI look up a related item that was not stored. */
function removeItemIds(message: Message): Message {
  if (message.role !== 'assistant') return message;
  const content = message.content.map((part) => ({
    ...part,
    providerOptions: { openai: { ...part.providerOptions?.openai, itemId: undefined } }
  }));
  return { role: 'assistant', content };
}

const FALLBACK_TRIGGERS = {
  // Only verified organisations may ask for summaries of reasoning.
  omitReasoningSummary: /reasoning.summar/i,
  omitCacheOptions: /prompt_cache_options/
};

/** From GPT-5.6 on, a cache write costs more than uncached input. The explicit mode without a breakpoint writes none. */
function getPromptCacheOptions({ model, request }: AdapterCall) {
  const { promptCache } = openaiModelCapabilities(model.id)?.endpoints.responses?.capabilities ?? {};
  return request.singleUse && promptCache?.options === true ? { mode: 'explicit' } : undefined;
}

export const streamModelEvents: ProviderAdapter = (call) => {
  const { provider, model, request } = call;
  const { effort, temperature } = request.options ?? {};
  const createModel = (fetch: AdapterCall['fetch']) =>
    createOpenAI({
      baseURL: provider.baseUrl,
      apiKey: provider.apiKey,
      fetch: addTemperature(fetch, temperature)
    }).responses(model.id);
  const { prompt, tools } = toSdkPrompt(request, listWebSearchTools(call, 'openai.web_search'));
  return streamWithFallbacks(call, FALLBACK_TRIGGERS, (fallbacks) =>
    toModelEvents(
      streamSdkParts(call, createModel, {
        prompt: prompt.map(removeItemIds),
        // `strict` defaults to true here, which would make every optional parameter required.
        tools: tools?.map((tool) => (tool.type === 'function' ? { ...tool, strict: false } : tool)),
        providerOptions: {
          openai: {
            store: false,
            promptCacheOptions: fallbacks.has('omitCacheOptions') ? undefined : getPromptCacheOptions(call),
            reasoningEffort: effort,
            // Without this, the SDK removes the effort for a model that it does not know.
            forceReasoning: effort && true,
            reasoningSummary: fallbacks.has('omitReasoningSummary') || effort === 'none' ? null : 'auto'
          }
        }
      })
    )
  );
};
