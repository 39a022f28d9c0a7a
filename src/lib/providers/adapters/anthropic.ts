import { anthropicModelCapabilities, createAnthropic } from '@ai-sdk/anthropic';
import type { JSONObject } from '@ai-sdk/provider';
import { streamWithFallbacks } from '../fallbacks';
import { getThinkingBudget, MIN_OUTPUT_TOKENS_WITH_THINKING } from '../thinkingBudget';
import type { AdapterCall, ProviderAdapter } from './adapter';
import { toSdkPrompt } from './sdkPrompt';
import { addTemperature, streamSdkParts, toModelEvents } from './sdkStream';
import { listWebSearchTools, MAX_SEARCHES_PER_REQUEST } from './webSearch';

/** The API requires an output limit. Every model accepts this one. */
const FALLBACK_OUTPUT_TOKENS = 4096;

// Newer models reject previous thinking blocks once the system prompt, tools or earlier messages change, unless
// `drop_block` is set.
const BLOCK_BINDING_OPTIONS = { blockBinding: { prefixMismatchBehavior: 'drop_block' } };

const FALLBACK_TRIGGERS = {
  omitBlockBinding: /block_binding|thinking-binding|thinking\.type/,
  useThinkingBudget: /adaptive/i,
  omitThinking: /thinking\W+(is )?not supported|not support\w* thinking|must start with a thinking block/i
};

interface ReasoningOptions {
  thinking?: JSONObject & { budgetTokens?: number };
  effort?: string;
}

function getReasoningOptions(
  call: AdapterCall,
  fallbacks: ReadonlySet<keyof typeof FALLBACK_TRIGGERS>
): ReasoningOptions {
  const { model, request, maxOutputTokens = FALLBACK_OUTPUT_TOKENS } = call;
  const effort = request.options?.effort;
  // A title or a summary needs no thinking, and has no previous thinking blocks to bind.
  if ((request.singleUse && !effort) || fallbacks.has('omitThinking')) return {};
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  const { endpoints } = anthropicModelCapabilities(model.id.replace(/-\d{8}$/, '')) ?? {};
  const reasoning = endpoints?.messages.capabilities.reasoning;
  if (fallbacks.has('useThinkingBudget') || reasoning?.adaptive === false) {
    if (!effort || maxOutputTokens < MIN_OUTPUT_TOKENS_WITH_THINKING) return {};
    const thinking = { type: 'enabled', budgetTokens: getThinkingBudget(effort, maxOutputTokens) };
    return { thinking, effort: reasoning?.efforts?.length ? effort : undefined };
  }
  const adaptive = model.thinks || effort ? { type: 'adaptive', display: 'summarized' } : undefined;
  // A model that is not asked to think may have thinking enabled by default.
  const bindsBlocks = !fallbacks.has('omitBlockBinding') && (adaptive || model.manual || endpoints);
  return { thinking: bindsBlocks ? { ...adaptive, ...BLOCK_BINDING_OPTIONS } : adaptive, effort };
}

export const streamModelEvents: ProviderAdapter = (call) =>
  streamWithFallbacks(call, FALLBACK_TRIGGERS, (fallbacks) => {
    const { provider, model, request, maxOutputTokens = FALLBACK_OUTPUT_TOKENS } = call;
    const createModel = (fetch: AdapterCall['fetch']) =>
      createAnthropic({
        baseURL: provider.baseUrl,
        apiKey: provider.apiKey,
        fetch: addTemperature(fetch, request.options?.temperature)
      })(model.id);
    const { thinking, effort } = getReasoningOptions(call, fallbacks);
    // Later versions of the tool need code execution, which not every model has.
    const searchTools = listWebSearchTools(call, 'anthropic.web_search_20250305', {
      maxUses: MAX_SEARCHES_PER_REQUEST
    });
    // Writing to the cache costs more than uncached input.
    const cacheControl = request.singleUse ? undefined : { type: 'ephemeral' };
    return toModelEvents(
      streamSdkParts(call, createModel, {
        ...toSdkPrompt(request, searchTools),
        // The SDK adds the thinking budget to this limit.
        maxOutputTokens: maxOutputTokens - (thinking?.budgetTokens ?? 0),
        providerOptions: { anthropic: { cacheControl, thinking, effort } }
      }),
      { hasCitationBlocks: true }
    );
  });
