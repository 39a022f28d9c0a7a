import { findUniqueName } from '$lib/core/names';
import { mergeModels, type ModelInfo, type ModelRef, type ProviderConfig } from '$lib/model/provider';
import { recordApiKeyAdded } from './backupState';
import { recordKeyFingerprints } from './keyFingerprints';
import { applyModelPreferences, copyModelPreferences } from './modelPreferences';
import { db, runWriteTransaction } from '../schema/database';

const LAST_MODEL_KEY = 'state.lastModel';

/** Each model has the user's defaults and corrections applied. */
export const listProviders = async (): Promise<ProviderConfig[]> =>
  applyModelPreferences(await db.providers.toArray());

/** The model that a new chat starts with. */
export const readLastModel = async (): Promise<ModelRef | undefined> =>
  (await db.settings.get(LAST_MODEL_KEY))?.value as ModelRef | undefined;

export const saveLastModel = (model: ModelRef) => db.settings.put({ key: LAST_MODEL_KEY, value: model });

/** Stores `provider` under a unique name, merging its models with the stored ones. */
export async function saveProvider(provider: ProviderConfig): Promise<ProviderConfig> {
  await recordKeyFingerprints();
  return runWriteTransaction(async () => {
    const all = await db.providers.toArray();
    const stored = all.find(({ id }) => id === provider.id);
    const name = findUniqueName(provider.name, (candidate) =>
      all.some((other) => other !== stored && other.name === candidate)
    );
    const saved = { ...provider, name, models: mergeModels(stored?.models ?? [], provider.models) };
    await db.providers.put(saved);
    if (stored) await copyModelPreferences(stored, saved);
    if (saved.apiKey && saved.apiKey !== stored?.apiKey) await recordApiKeyAdded();
    return saved;
  });
}

export const updateProvider = (id: string, changes: Pick<ProviderConfig, 'name' | 'maxParallel'>) =>
  db.providers.update(id, changes);

/** Applies `change` to the currently stored models, so another window's edit is not lost. */
export const updateProviderModels = (id: string, change: (models: ModelInfo[]) => ModelInfo[]) =>
  db.providers.update(id, (provider) => void (provider.models = change(provider.models)));

export const updateModelInfo = ({ provider, id }: ModelRef, changes: Partial<ModelInfo>) =>
  updateProviderModels(provider, (models) =>
    models.map((model) => (model.id === id ? { ...model, ...changes } : model))
  );

/** Call inside a transaction, and only for a provider that has no key or whose key has a fingerprint. */
export async function deleteProviderRow(id: string): Promise<void> {
  await db.providers.delete(id);
  if ((await readLastModel())?.provider === id) await db.settings.delete(LAST_MODEL_KEY);
}

export async function removeProvider(id: string): Promise<void> {
  await recordKeyFingerprints();
  await runWriteTransaction(() => deleteProviderRow(id));
}
