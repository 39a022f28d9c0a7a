// Listers for providers that serve `/models` in OpenAI's format, each with its own extra fields.
import { getNestedValue, findPositiveInteger, findNonBlankString } from '$lib/model/json';
import type { ProviderEndpoint } from '$lib/model/provider';
import { PROVIDER_KIND_CONFIGS } from '../kinds';
import {
  getContextFields,
  requireModelArray,
  ignoreNonAuthErrors,
  sortByRanks,
  type JsonFetcher,
  type ListedModel,
  type ModelLister
} from './lister';
import { parseOptionSupport, parsePrice } from './openRouterFields';

const CONTEXT_LENGTH_FIELDS = [
  'context_length',
  'context_window',
  'max_context_length',
  'max_model_len',
  'max_input_tokens'
];

const getModelId = (entry: unknown) => findNonBlankString(getNestedValue(entry, 'id')) ?? '';

const findBoolean = (...values: unknown[]) => values.find((value) => typeof value === 'boolean');

/** Returns whether the array at `path` includes `item`, or `undefined` if there is no such array. */
function includesItem(entry: unknown, path: string[], item: string): boolean | undefined {
  const items = getNestedValue(entry, ...path);
  return Array.isArray(items) ? items.includes(item) : undefined;
}

/** Reads the fields of OpenRouter, Groq, Mistral, Fireworks, Azure, Together and LiteLLM. */
function isChatModel(entry: unknown): boolean | undefined {
  const purpose = findNonBlankString(getNestedValue(entry, 'type'), getNestedValue(entry, 'mode'));
  return findBoolean(
    includesItem(entry, ['architecture', 'output_modalities'], 'text'),
    includesItem(entry, ['output_modalities'], 'text'),
    getNestedValue(entry, 'capabilities', 'completion_chat'),
    getNestedValue(entry, 'capabilities', 'chat_completion'),
    getNestedValue(entry, 'supports_chat'),
    purpose && /^(embed|rerank|moderation|image|audio|video|transcri)/.test(purpose) ? false : undefined
  );
}

async function fetchModelEntries({ baseUrl }: ProviderEndpoint, fetchJson: JsonFetcher): Promise<unknown[]> {
  const body = await fetchJson(`${baseUrl}/models`);
  return requireModelArray(getNestedValue(body, 'data') ?? body).filter(getModelId);
}

function toListedModel(entry: unknown, { kind }: ProviderEndpoint): ListedModel {
  const id = getModelId(entry);
  const acceptsInput = (modality: string) =>
    includesItem(entry, ['architecture', 'input_modalities'], modality);
  const image = findBoolean(acceptsInput('image'), getNestedValue(entry, 'capabilities', 'vision'));
  const length = findPositiveInteger(
    ...CONTEXT_LENGTH_FIELDS.map((field) => getNestedValue(entry, field)),
    getNestedValue(entry, 'meta', 'n_ctx')
  );
  return {
    id,
    // Without an alias, llama.cpp names a model by the path of its file.
    name:
      findNonBlankString(
        getNestedValue(entry, 'name'),
        getNestedValue(entry, 'display_name'),
        /([^/\\]+)\.gguf$/i.exec(id)?.[1]
      ) ?? id,
    ...getContextFields(length, PROVIDER_KIND_CONFIGS[kind].defaultContextLength),
    maxOutput: findPositiveInteger(
      getNestedValue(entry, 'top_provider', 'max_completion_tokens'),
      getNestedValue(entry, 'max_completion_tokens'),
      getNestedValue(entry, 'max_output_tokens')
    ),
    accepts: image === undefined ? undefined : { image, pdf: acceptsInput('file') === true },
    supportsTools: findBoolean(
      includesItem(entry, ['supported_parameters'], 'tools'),
      getNestedValue(entry, 'capabilities', 'function_calling'),
      getNestedValue(entry, 'supports_tools')
    ),
    thinks: includesItem(entry, ['supported_parameters'], 'reasoning'),
    ...parseOptionSupport(entry),
    ...parsePrice(entry),
    isChat: isChatModel(entry),
    recency: findPositiveInteger(getNestedValue(entry, 'created'))
  };
}

export const listOpenRouterModels: ModelLister = async (endpoint, fetchJson) => {
  // `/models` is public, so `/key` is requested to validate the key.
  const [entries] = await Promise.all([
    fetchModelEntries(endpoint, fetchJson),
    ignoreNonAuthErrors(fetchJson(`${endpoint.baseUrl}/key`))
  ]);
  const models = entries.map((entry) => toListedModel(entry, endpoint));
  models.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  return sortByRanks(models, ({ id }) => [id !== 'openrouter/auto']);
};

/** Thrown when a server configured as OpenAI or OpenAI-compatible is detected as the more specific provider `kind`. */
export class ProviderKindMismatchError extends Error {
  constructor(readonly kind: ProviderEndpoint['kind']) {
    super(kind);
  }
}

export const listCompatibleModels: ModelLister = async (endpoint, fetchJson) => {
  const entries = await fetchModelEntries(endpoint, fetchJson);
  const owners = entries.map((entry) => getNestedValue(entry, 'owned_by'));
  // Ollama's OpenAI-compatible route truncates the prompt silently.
  if (owners.includes('library') || new URL(endpoint.baseUrl).port === '11434')
    throw new ProviderKindMismatchError('ollama');
  // LM Studio also truncates silently, and reports context lengths only in its native model list.
  if (owners.includes('organization_owner') && endpoint.kind !== 'lmstudio')
    throw new ProviderKindMismatchError('lmstudio');
  if (owners.includes('llamacpp') && endpoint.kind === 'openai')
    throw new ProviderKindMismatchError('llamacpp');
  const models = entries.map((entry) => toListedModel(entry, endpoint));
  if (endpoint.kind !== 'llamacpp' && !owners.includes('llamacpp')) return models;

  // llama.cpp lists models for any key, but authenticates `/props`.
  const props = await ignoreNonAuthErrors(fetchJson(`${endpoint.baseUrl.replace(/\/v1$/, '')}/props`));
  const vision = getNestedValue(props, 'modalities', 'vision');
  const length = findPositiveInteger(getNestedValue(props, 'default_generation_settings', 'n_ctx'));
  // A template without levels ignores every effort except `none`, which turns thinking off.
  const ignoresLevels = getNestedValue(props, 'chat_template_caps', 'supports_reasoning_effort') === false;
  if (models.length !== 1) return models;
  return models.map((model) => ({
    ...model,
    ...(length && getContextFields(length, length)),
    ...(ignoresLevels && { optionSupport: { efforts: ['none'] } }),
    accepts: typeof vision === 'boolean' ? { image: vision, pdf: false } : model.accepts
  }));
};

export const listOpenAiModels: ModelLister = async (endpoint, fetchJson) =>
  sortByRanks(await listCompatibleModels(endpoint, fetchJson), ({ recency = 0 }) => [-recency]);
