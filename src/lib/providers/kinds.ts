import type { ProviderKind } from '$lib/model/provider';

export type AdapterName = 'chatCompletions' | 'responses' | 'anthropic' | 'gemini' | 'ollama';

export interface ProviderKindConfig {
  name: string;
  /** The adapter for chat requests. Undefined if the provider only runs cloud tasks. */
  adapter?: AdapterName;
  /** The default base URL, or empty if there is none. */
  baseUrl: string;
  /** The default base URL of older server versions. It is tried if no server runs at `baseUrl`. */
  legacyBaseUrl?: string;
  /** The path that follows the origin in a base URL. */
  apiPath: string;
  /** The page that issues API keys. If set, the provider is a hosted service and requires a key. */
  apiKeyPageUrl?: string;
  /** Used for models whose provider reports no context length. */
  defaultContextLength: number;
  /** Shell commands that start the server, allow CORS requests from `origin`, and download a first model. */
  commands?: (origin: string) => { noServer: string; cors?: string; noModels?: string };
  headers: (apiKey: string) => Record<string, string>;
}

const createBearerHeaders = (key: string): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {};

function createEndpointDefaults(origin: string, apiPath: string) {
  return { baseUrl: origin && origin + apiPath, apiPath, headers: createBearerHeaders };
}

/** Every provider kind, in display order. */
export const PROVIDER_KIND_CONFIGS: Record<ProviderKind, ProviderKindConfig> = {
  openai: {
    ...createEndpointDefaults('https://api.openai.com', '/v1'),
    name: 'OpenAI',
    adapter: 'responses',
    apiKeyPageUrl: 'https://platform.openai.com/api-keys',
    defaultContextLength: 128_000
  },
  anthropic: {
    ...createEndpointDefaults('https://api.anthropic.com', '/v1'),
    name: 'Anthropic',
    adapter: 'anthropic',
    apiKeyPageUrl: 'https://console.anthropic.com/settings/keys',
    defaultContextLength: 200_000,
    headers: (key) => ({
      'x-api-key': key,
      'anthropic-version': '2023-06-01',
      'anthropic-dangerous-direct-browser-access': 'true'
    })
  },
  gemini: {
    ...createEndpointDefaults('https://generativelanguage.googleapis.com', '/v1beta'),
    name: 'Gemini',
    adapter: 'gemini',
    apiKeyPageUrl: 'https://aistudio.google.com/apikey',
    defaultContextLength: 128_000,
    headers: (key) => ({ 'x-goog-api-key': key })
  },
  openrouter: {
    ...createEndpointDefaults('https://openrouter.ai', '/api/v1'),
    name: 'OpenRouter',
    adapter: 'chatCompletions',
    apiKeyPageUrl: 'https://openrouter.ai/settings/keys',
    defaultContextLength: 128_000
  },
  github: {
    ...createEndpointDefaults('https://api.github.com', ''),
    name: 'GitHub Copilot',
    apiKeyPageUrl: 'https://github.com/settings/personal-access-tokens/new',
    defaultContextLength: 128_000,
    headers: (key) => ({ ...createBearerHeaders(key), accept: 'application/vnd.github+json' })
  },
  browser: {
    ...createEndpointDefaults('browser:', ''),
    name: 'In this browser',
    adapter: 'chatCompletions',
    defaultContextLength: 8192
  },
  ollama: {
    ...createEndpointDefaults('http://localhost:11434', ''),
    name: 'Ollama',
    adapter: 'ollama',
    defaultContextLength: 16_384,
    commands: (origin) => ({
      noServer: 'ollama serve',
      cors: `OLLAMA_ORIGINS=${origin} ollama serve`,
      noModels: 'ollama pull qwen3'
    })
  },
  lmstudio: {
    ...createEndpointDefaults('http://localhost:1234', '/v1'),
    name: 'LM Studio',
    adapter: 'chatCompletions',
    defaultContextLength: 4096,
    commands: () => ({ noServer: 'lms server start --cors', cors: 'lms server start --cors' })
  },
  llamacpp: {
    ...createEndpointDefaults('http://localhost:9931', '/v1'),
    legacyBaseUrl: 'http://localhost:8080/v1',
    name: 'llama.cpp',
    adapter: 'chatCompletions',
    defaultContextLength: 32_768,
    commands: () => ({ noServer: 'llama-server -m model.gguf' })
  },
  compatible: {
    ...createEndpointDefaults('', '/v1'),
    name: 'OpenAI-compatible',
    adapter: 'chatCompletions',
    defaultContextLength: 128_000
  }
};

/**
 * Hosted services use HTTP/2. For other endpoints, one of the browser's six connections is left free for other
 * requests.
 */
export const getDefaultMaxParallel = (kind: ProviderKind, baseUrl: string): number =>
  PROVIDER_KIND_CONFIGS[kind].apiKeyPageUrl && baseUrl === PROVIDER_KIND_CONFIGS[kind].baseUrl ? 16 : 5;
