import { getNestedValue, findPositiveInteger, findNonBlankString, toArrayOrEmpty } from '$lib/model/json';
import { REASONING_EFFORTS, type ReasoningEffort } from '$lib/model/options';
import type { ModelInfo } from '$lib/model/provider';
import { PROVIDER_KIND_CONFIGS } from '../kinds';
import { ConnectionError } from '../connectionError';
import {
  getContextFields,
  requireModelArray,
  ignoreNonAuthErrors,
  sortByRanks,
  type ModelLister
} from './lister';
import { listCompatibleModels } from './openAiStyle';

/** Versions before 0.12.6 ignore `truncate: false`. A source build reports version 0.0.0. */
const ignoresTruncateOption = (version: string): boolean =>
  version !== '0.0.0' && version.localeCompare('0.12.6', 'en', { numeric: true }) < 0;

function parseOllamaModel(id: string, details: unknown, remote: boolean): ModelInfo[] {
  const capabilities = toArrayOrEmpty(getNestedValue(details, 'capabilities'));
  if (capabilities.length && !capabilities.includes('completion')) return [];
  const info = getNestedValue(details, 'model_info');
  const trainedLength = findPositiveInteger(
    getNestedValue(info, `${getNestedValue(info, 'general.architecture')}.context_length`)
  );
  const configuredLength = findPositiveInteger(
    Number(/^num_ctx\s+(\d+)/m.exec(String(getNestedValue(details, 'parameters')))?.[1])
  );
  // Ollama allocates the whole context window, so using the full trained length could exhaust memory.
  const { defaultContextLength } = PROVIDER_KIND_CONFIGS.ollama;
  const usableLength =
    trainedLength && (remote || trainedLength <= defaultContextLength) ? trainedLength : undefined;
  const reportedCapabilities = capabilities.length && {
    accepts: { image: capabilities.includes('vision'), pdf: false },
    supportsTools: capabilities.includes('tools'),
    thinks: capabilities.includes('thinking')
  };
  const context = getContextFields(configuredLength ?? usableLength, defaultContextLength);
  // Newer versions list the values of `think`: level names, or `true` and `false`.
  const thinkValues = toArrayOrEmpty(getNestedValue(details, 'thinking', 'values'));
  const efforts = REASONING_EFFORTS.filter((effort) => thinkValues.includes(effort !== 'none' && effort));
  return [
    {
      id,
      name: id,
      ...context,
      ...reportedCapabilities,
      ...(efforts.length && { optionSupport: { efforts } })
    }
  ];
}

export const listOllamaModels: ModelLister = async ({ baseUrl }, fetchJson) => {
  const entries = requireModelArray(getNestedValue(await fetchJson(`${baseUrl}/api/tags`), 'models'));
  const version = findNonBlankString(
    getNestedValue(await ignoreNonAuthErrors(fetchJson(`${baseUrl}/api/version`)), 'version')
  );
  if (version && ignoresTruncateOption(version)) throw new ConnectionError('oldOllama', version);
  const models = entries.map(async (entry) => {
    const id = String(getNestedValue(entry, 'name'));
    const details = await ignoreNonAuthErrors(fetchJson(`${baseUrl}/api/show`, { model: id }));
    return parseOllamaModel(id, details, Boolean(getNestedValue(entry, 'remote_host')));
  });
  return (await Promise.all(models)).flat();
};

/** LM Studio treats any level as `on` for a model whose reasoning is only on or off. */
const LM_STUDIO_EFFORTS: Record<string, ReasoningEffort> = { off: 'none', on: 'medium' };

/** `reasoning` is absent for a model that has no reasoning setting. */
function parseLmStudioReasoning(reasoning: unknown): Pick<ModelInfo, 'thinks' | 'optionSupport'> {
  if (!reasoning) return { thinks: false };
  const options = toArrayOrEmpty(getNestedValue(reasoning, 'allowed_options'));
  const levels =
    options.length > 1 ? options.map((option) => LM_STUDIO_EFFORTS[String(option)] ?? option) : [];
  return {
    thinks: true,
    optionSupport: { efforts: REASONING_EFFORTS.filter((effort) => levels.includes(effort)) }
  };
}

export const listLmStudioModels: ModelLister = async (endpoint, fetchJson) => {
  const native = await ignoreNonAuthErrors(
    fetchJson(`${endpoint.baseUrl.replace(/\/v1$/, '')}/api/v1/models`)
  );
  const entries = getNestedValue(native, 'models');
  // Versions before 0.4 have only the OpenAI-style list.
  if (!Array.isArray(entries)) return listCompatibleModels(endpoint, fetchJson);
  const models = entries
    .filter((entry) => getNestedValue(entry, 'type') === 'llm')
    .map((entry) => {
      const id = String(getNestedValue(entry, 'key'));
      const loadedLength = findPositiveInteger(
        getNestedValue(entry, 'loaded_instances', 0, 'config', 'context_length')
      );
      // A model loaded on demand gets LM Studio's default context length, not its maximum.
      const onDemandLength = Math.min(
        PROVIDER_KIND_CONFIGS.lmstudio.defaultContextLength,
        findPositiveInteger(getNestedValue(entry, 'max_context_length')) ?? Infinity
      );
      return {
        id,
        name: findNonBlankString(getNestedValue(entry, 'display_name')) ?? id,
        ...getContextFields(loadedLength, onDemandLength),
        accepts: { image: getNestedValue(entry, 'capabilities', 'vision') === true, pdf: false },
        ...parseLmStudioReasoning(getNestedValue(entry, 'capabilities', 'reasoning'))
      };
    });
  return sortByRanks(models, ({ contextSource }) => [contextSource !== 'provider']);
};
