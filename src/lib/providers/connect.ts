import { toTurnError } from '$lib/core/errors';
import { ModelError, type ModelClient, type ModelErrorKind, type ModelEvent } from '$lib/core/model';
import { redactCredentials } from '$lib/core/secrets';
import type { ModelInfo, ProviderConfig } from '$lib/model/provider';
import { fetchLocalCompletion } from './browser/hostClient';
import { adaptRequestToModel } from './adaptRequest';
import { NoResponseError } from './http';
import { PROVIDER_KIND_CONFIGS, type AdapterName } from './kinds';
import { openChatStream } from './openStream';
import type { AdapterCall, ProviderAdapter } from './adapters/adapter';
import { coerceToolInput } from './coerceToolInput';
import { streamWithFallbacks } from './fallbacks';
import { streamWithOutputLimit } from './outputLimit';

const ADAPTER_LOADERS: Record<AdapterName, () => Promise<{ streamModelEvents: ProviderAdapter }>> = {
  chatCompletions: () => import('./adapters/chatCompletions'),
  responses: () => import('./adapters/responses'),
  anthropic: () => import('./adapters/anthropic'),
  gemini: () => import('./adapters/gemini'),
  ollama: () => import('./adapters/ollama')
};

// The loop retries `unreachable` without limit, so only causes that mean the server is absent map to it.
const FAILURE_BY_NETWORK_CAUSE: Record<NoResponseError['reason'], ModelErrorKind> = {
  noServer: 'unreachable',
  noServerOrBlocked: 'unreachable',
  // A dropped connection or a gateway error page is indistinguishable from missing CORS headers, and both are
  // transient.
  cors: 'transient',
  localNetwork: 'rejected',
  mixedContent: 'rejected',
  redirect: 'rejected'
};

function toModelError(error: unknown, provider: ProviderConfig): ModelError {
  if (error instanceof NoResponseError)
    return new ModelError(FAILURE_BY_NETWORK_CAUSE[error.reason], new URL(provider.baseUrl).host, {
      code: error.reason
    });
  const { message, code } = toTurnError(error);
  const { kind, hints } =
    error instanceof ModelError ? error : { kind: 'rejected' as const, hints: { code } };
  return new ModelError(kind, redactCredentials(message, provider), hints);
}

async function* streamFromAdapter(name: AdapterName, call: AdapterCall): AsyncIterable<ModelEvent> {
  const { streamModelEvents } = await ADAPTER_LOADERS[name]();
  yield* streamWithOutputLimit(streamModelEvents, call, name);
}

/** Many servers omit CORS headers on a 404. */
function isMissingRouteError(error: unknown): boolean {
  if (error instanceof NoResponseError) return error.reason === 'cors';
  if (!(error instanceof ModelError)) return false;
  const { status = 0, code } = error.hints;
  return (
    [404, 405, 501].includes(status) ||
    code === 'noStream' ||
    /(unknown|invalid|unsupported|unexpected) (url|path|route|endpoint)|not implemented/i.test(error.message)
  );
}

/** Switches between OpenAI's two APIs if the server lacks one, or supports the request only on the other. */
function streamFromSupportedAdapter(name: AdapterName, call: AdapterCall): AsyncIterable<ModelEvent> {
  const { kind, baseUrl } = call.provider;
  if (kind === 'openai' && baseUrl !== PROVIDER_KIND_CONFIGS.openai.baseUrl)
    return streamWithFallbacks(call, { useChatCompletions: isMissingRouteError }, ({ size }) =>
      streamFromAdapter(size ? 'chatCompletions' : name, call)
    );
  if (kind === 'compatible')
    return streamWithFallbacks(call, { useResponses: /v1\/responses|Responses API/i }, ({ size }) =>
      streamFromAdapter(size ? 'responses' : name, call)
    );
  return streamFromAdapter(name, call);
}

export const createProviderModel = (provider: ProviderConfig, model: ModelInfo): ModelClient =>
  async function* (request) {
    // Also closes the connection when the caller stops iterating.
    const controller = new AbortController();
    const signal = AbortSignal.any([request.signal, controller.signal]);
    try {
      const { adapter, name } = PROVIDER_KIND_CONFIGS[provider.kind];
      if (!adapter) throw new ModelError('rejected', name, { code: 'cloudOnly' });
      const fetch: typeof globalThis.fetch = async (url, init) =>
        model.stored
          ? fetchLocalCompletion(model, String(init?.body), signal)
          : openChatStream(provider, String(url), { ...init, signal });
      const adaptedRequest = await adaptRequestToModel(request, provider.kind, model);
      const call = { provider, model, request: adaptedRequest, fetch };
      for await (const event of streamFromSupportedAdapter(adapter, call)) {
        signal.throwIfAborted();
        if (event.type !== 'tool') yield event;
        else {
          const schema = request.tools.find(({ name }) => name === event.name)?.parameters;
          yield { ...event, input: coerceToolInput(event.input, schema) };
        }
      }
    } catch (error) {
      signal.throwIfAborted();
      throw toModelError(error, provider);
    } finally {
      controller.abort();
    }
  };
