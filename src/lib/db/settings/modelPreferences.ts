// The user's defaults, corrections and favourite mark for each model. They are settings, so they are backed up and
// synced without the provider's row, which holds its API key.
import { isUndefined, omitBy } from 'es-toolkit';
import * as v from 'valibot';
import { MODEL_PREFERENCE_PREFIX } from '$lib/core/settings';
import { getNextTimestamp } from '$lib/model/clock';
import { ModelOptionsSchema, type ModelOptions } from '$lib/model/options';
import {
  ModelCorrectionsSchema,
  type ModelCorrections,
  type ModelInfo,
  type ModelRef,
  type ProviderConfig
} from '$lib/model/provider';
import { deriveUuid } from '$lib/model/record';
import type { SettingRow } from '$lib/model/session';
import { db, runWriteTransaction } from '../schema/database';

type PreferenceName = 'defaults' | 'corrections' | 'favourite';

/** A provider's id differs between browsers, and a backup must not hold its address, so this is a hash. */
const getServicePrefix = ({ kind, baseUrl }: ProviderConfig) =>
  `${MODEL_PREFERENCE_PREFIX}${deriveUuid(kind, baseUrl)}/`;

const getPreferenceKey = (servicePrefix: string, name: PreferenceName, modelId: string) =>
  `${servicePrefix}${name}/${modelId}`;

const listPreferenceRows = (prefix = MODEL_PREFERENCE_PREFIX) =>
  db.settings.where('key').startsWith(prefix).toArray();

type RowFinder = (name: PreferenceName) => SettingRow | undefined;

/** Returns the result of `mapModel` for each model of `provider`. */
function mapModels<Result>(
  provider: ProviderConfig,
  rows: SettingRow[],
  mapModel: (model: ModelInfo, findRow: RowFinder) => Result
): Result[] {
  const servicePrefix = getServicePrefix(provider);
  const rowsByKey = new Map(rows.map((row) => [row.key, row]));
  return provider.models.map((model) =>
    mapModel(model, (name) => rowsByKey.get(getPreferenceKey(servicePrefix, name, model.id)))
  );
}

/** A row from a backup or from another device has not been validated. */
const parseRowValue = <Value extends object>(schema: v.GenericSchema<unknown, Value>, row?: SettingRow) =>
  row && v.parse(v.fallback(v.optional(schema), undefined), row.value);

function applyPreferences(model: ModelInfo, findRow: RowFinder): ModelInfo {
  const defaultOptions = parseRowValue(ModelOptionsSchema, findRow('defaults'));
  const corrections = parseRowValue(ModelCorrectionsSchema, findRow('corrections'));
  if (!defaultOptions && !corrections) return model;
  // The provider's own price takes precedence over the user's.
  if (model.priceSource) delete corrections?.price;
  const fields = omitBy(corrections ?? {}, isUndefined);
  return { ...model, ...fields, defaultOptions, userFields: Object.keys(fields) as ModelInfo['userFields'] };
}

export async function applyModelPreferences(providers: ProviderConfig[]): Promise<ProviderConfig[]> {
  const rows = await listPreferenceRows();
  if (!rows.length) return providers;
  return providers.map((provider) => ({ ...provider, models: mapModels(provider, rows, applyPreferences) }));
}

/** A cleared preference keeps its row, so that it wins a merge with an older value. */
const updatePreference = (model: ModelRef, name: PreferenceName, getValue: (row?: SettingRow) => unknown) =>
  runWriteTransaction(async () => {
    const provider = await db.providers.get(model.provider);
    if (!provider) return;
    const key = getPreferenceKey(getServicePrefix(provider), name, model.id);
    const row = await db.settings.get(key);
    await db.settings.put({ key, value: getValue(row), chosenAt: getNextTimestamp(row?.chosenAt) });
  });

export const saveModelDefaults = (model: ModelRef, defaults: ModelOptions): Promise<void> =>
  updatePreference(model, 'defaults', () => defaults);

/** A field of `changes` whose value is undefined loses its correction. */
export const updateModelCorrections = (model: ModelRef, changes: ModelCorrections): Promise<void> =>
  updatePreference(model, 'corrections', (row) =>
    omitBy({ ...parseRowValue(ModelCorrectionsSchema, row), ...changes }, isUndefined)
  );

export const resetModelCorrections = (model: ModelRef): Promise<void> =>
  updatePreference(model, 'corrections', () => ({}));

export const setModelFavourite = (model: ModelRef, isFavourite: boolean): Promise<void> =>
  updatePreference(model, 'favourite', () => isFavourite);

/** In the order in which they were marked. */
export async function readFavouriteModels(): Promise<ModelRef[]> {
  const [providers, rows] = await Promise.all([db.providers.toArray(), listPreferenceRows()]);
  return providers
    .flatMap((provider) =>
      mapModels(provider, rows, ({ id }, findRow) => ({
        ref: { provider: provider.id, id },
        ...findRow('favourite')
      }))
    )
    .filter(({ value }) => value === true)
    .sort((a, b) => (a.chosenAt ?? 0) - (b.chosenAt ?? 0))
    .map(({ ref }) => ref);
}

/**
 * Keeps the preferences of a provider whose address changed. Another device may still use the `previous` address.
 * Call inside a transaction.
 */
export async function copyModelPreferences(previous: ProviderConfig, current: ProviderConfig): Promise<void> {
  const [sourcePrefix, targetPrefix] = [getServicePrefix(previous), getServicePrefix(current)];
  for (const row of await listPreferenceRows(sourcePrefix)) {
    const key = row.key.replace(sourcePrefix, targetPrefix);
    const { chosenAt = -1 } = (await db.settings.get(key)) ?? {};
    if ((row.chosenAt ?? 0) > chosenAt) await db.settings.put({ ...row, key });
  }
}
