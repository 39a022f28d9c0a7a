// Providers with prices, and scripted responses with token counts.
import { updateModelCorrections } from '$lib/db/settings/modelPreferences';
import { db } from '$lib/db/schema/database';
import { readSessionCost } from '$lib/db/insights/queries';
import { findSession } from '$lib/db/sessions/sessions';
import { PROVIDER_KIND_CONFIGS } from '$lib/providers/kinds';
import { loadPriceLookup } from '$lib/providers/prices/priceLookup';
import { createFinishEvent, createTextEvent, createToolCallEvent } from './harness';

/** Stores a provider of `kind` with the one model `id`, and returns the message fields that select it. */
export async function addPricedModel(kind, id, { model = {}, userPrice, ...provider } = {}) {
  await db.providers.put({
    ...{ id: kind, kind, name: kind, baseUrl: PROVIDER_KIND_CONFIGS[kind].baseUrl, apiKey: 'key' },
    maxParallel: 5,
    models: [{ id, name: id, contextLength: 1e8, contextSource: 'provider', optionSupport: {}, ...model }],
    ...provider
  });
  if (userPrice) await updateModelCorrections({ provider: kind, id }, { price: userPrice });
  return { model: { provider: kind, id } };
}

export const createAnswerScript = (counts, text = 'Done.') => [
  createTextEvent(text),
  createFinishEvent(counts)
];

export const createCallScript = (counts) => [createToolCallEvent('read'), createFinishEvent(counts)];

export const READ_TOOL = { name: 'read', review: async () => ({ run: async () => ({ output: 'text' }) }) };

export const readTestSessionCost = async (uuid) =>
  readSessionCost((await findSession(uuid)).id, loadPriceLookup);
