import { pick } from 'es-toolkit';
import * as v from 'valibot';
import { OptionalBooleanSchema, OptionalStringSchema } from './fields';
import { KnownOptionSupportSchema, type ModelOptions } from './options';

export const UsdSchema = v.pipe(v.number(), v.finite(), v.minValue(0));

/** US dollars per million tokens. An absent cache rate is the input rate. */
const TokenRatesSchema = v.object({
  input: UsdSchema,
  output: UsdSchema,
  cacheRead: v.optional(UsdSchema),
  cacheWrite: v.optional(UsdSchema),
  cacheWrite1h: v.optional(UsdSchema)
});
export type TokenRates = v.InferOutput<typeof TokenRatesSchema>;

const ModelPriceSchema = v.object({
  ...TokenRatesSchema.entries,
  /** US dollars for each web search, and for each request. */
  webSearch: v.optional(UsdSchema),
  request: v.optional(UsdSchema),
  /** Rates for all tokens of a request with more input tokens than `inputAbove`, ascending. */
  tiers: v.optional(v.array(v.object({ ...TokenRatesSchema.entries, inputAbove: v.number() })))
});
export type ModelPrice = v.InferOutput<typeof ModelPriceSchema>;

/**
 * In order of precedence: the provider's model list, the catalogue's price for that provider, the user's price, a
 * local model, and the maker's list price at another host. `equivalent` is the maker's list price for imported usage.
 */
export const PRICE_SOURCES = ['provider', 'catalogue', 'user', 'local', 'listPrice', 'equivalent'] as const;
export type PriceSource = (typeof PRICE_SOURCES)[number];

const ModelInfoSchema = v.object({
  id: v.string(),
  name: v.string(),
  /** Context window size in tokens, including prompt and response. */
  contextLength: v.fallback(v.number(), 8192),
  /** Source of `contextLength`. Refreshing the model list never overwrites a `'user'` value. */
  contextSource: v.fallback(v.picklist(['provider', 'catalogue', 'assumed', 'user']), 'assumed'),
  maxOutput: v.optional(v.number()),
  /** The provider reports reasoning support, so requests ask for reasoning output. */
  thinks: OptionalBooleanSchema,
  supportsTools: OptionalBooleanSchema,
  /** From the provider's list, the AI SDK's catalogues or a rejected request. Read it with `getOptionSupport`. */
  optionSupport: v.optional(KnownOptionSupportSchema),
  price: v.optional(ModelPriceSchema),
  /** Set if `price` is this provider's own, which takes precedence over the user's. */
  priceSource: v.optional(v.picklist(['provider', 'catalogue'])),
  /** The model seemed to be local, but its server reported a cost. Refreshing the model list keeps this. */
  reportsCost: OptionalBooleanSchema,
  /** Added manually by the user, so it is kept when the model list is refreshed. */
  manual: OptionalBooleanSchema,
  /** Supported non-text inputs. Undefined if the provider does not report them. */
  accepts: v.optional(v.object({ image: v.boolean(), pdf: v.boolean() })),
  /** For an in-browser model: its file, its maximum context length, and the repository it was downloaded from. */
  stored: v.optional(
    v.object({
      file: v.string(),
      bytes: v.number(),
      trainedContext: v.number(),
      repository: OptionalStringSchema
    })
  )
});

/** The fields of a model that the user can override. */
export const ModelCorrectionsSchema = v.pick(ModelInfoSchema, [
  'accepts',
  'supportsTools',
  'thinks',
  'maxOutput',
  'price'
]);
export type ModelCorrections = v.InferOutput<typeof ModelCorrectionsSchema>;

/** `listProviders` adds these two fields from the user's preferences. They are not stored with the provider. */
export interface ModelInfo extends v.InferOutput<typeof ModelInfoSchema> {
  /** The user's defaults for chats with this model. */
  defaultOptions?: ModelOptions;
  /** The fields whose values are the user's corrections. */
  userFields?: (keyof ModelCorrections)[];
}

/** Never forked, exported or backed up, so it has no policy table. */
export const ProviderConfigSchema = v.object({
  id: v.string(),
  kind: v.picklist([
    'github',
    'openai',
    'anthropic',
    'gemini',
    'openrouter',
    'ollama',
    'lmstudio',
    'llamacpp',
    'compatible',
    'browser'
  ]),
  name: v.string(),
  baseUrl: v.string(),
  apiKey: v.string(),
  /** Maximum number of concurrent requests. Browsers allow six HTTP/1.1 connections per host. */
  maxParallel: v.number(),
  models: v.array(ModelInfoSchema)
});
export interface ProviderConfig extends v.InferOutput<typeof ProviderConfigSchema> {
  models: ModelInfo[];
}
export type ProviderKind = ProviderConfig['kind'];

/** Connection parameters of a provider. */
export type ProviderEndpoint = Pick<ProviderConfig, 'kind' | 'baseUrl' | 'apiKey'>;

export const ModelRefSchema = v.object({ provider: v.string(), id: v.string() });
export type ModelRef = v.InferOutput<typeof ModelRefSchema>;

export const isSameModel = (a: ModelRef | undefined, b: ModelRef | undefined): boolean =>
  a !== undefined && a.provider === b?.provider && a.id === b.id;

export function findModel(
  providers: ProviderConfig[],
  ref: ModelRef | undefined
): { provider: ProviderConfig; model: ModelInfo } | undefined {
  const provider = providers.find(({ id }) => id === ref?.provider);
  const model = provider?.models.find(({ id }) => id === ref?.id);
  return provider && model && { provider, model };
}

/** Returns `fetched`, preserving the user's context lengths and the `manual` models of `stored`. */
export function mergeModels(stored: ModelInfo[], fetched: ModelInfo[]): ModelInfo[] {
  const storedById = new Map(stored.map((model) => [model.id, model]));
  const listed = fetched.map((model): ModelInfo => {
    const previous = storedById.get(model.id);
    if (!previous) return model;
    const contextLength =
      previous.contextSource === 'user' ? pick(previous, ['contextLength', 'contextSource']) : {};
    return { ...model, ...contextLength, ...pick(previous, ['reportsCost']) };
  });
  return [
    ...listed,
    ...stored.filter(({ id, manual }) => manual && !fetched.some((model) => model.id === id))
  ];
}
