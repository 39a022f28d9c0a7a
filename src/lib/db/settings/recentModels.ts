// The model picker's recent models. Provider ids differ between browsers, so this is interface state.
import * as v from 'valibot';
import { isSameModel, ModelRefSchema, type ModelRef } from '$lib/model/provider';
import { db, runWriteTransaction } from '../schema/database';

const RECENTS_KEY = 'state.recentModels';
const MAX_STORED_RECENT_COUNT = 12;

/** Newest first. */
export const readRecentModels = async (): Promise<ModelRef[]> =>
  v.parse(v.fallback(v.array(ModelRefSchema), []), (await db.settings.get(RECENTS_KEY))?.value);

/** Moves each of `usedModels` to the front in turn, so the last becomes the most recent. */
export const recordRecentModels = (usedModels: ModelRef[]): Promise<void> =>
  runWriteTransaction(async () => {
    const recents = usedModels.reduce(
      (models, model) => [model, ...models.filter((other) => !isSameModel(other, model))],
      await readRecentModels()
    );
    await db.settings.put({ key: RECENTS_KEY, value: recents.slice(0, MAX_STORED_RECENT_COUNT) });
  });
