import { expect, test } from 'vitest';
import { readBlob } from '$lib/db/files/blobs';
import { db } from '$lib/db/schema/database';
import { readInstructions, saveInstructions } from '$lib/db/settings/instructions';
import {
  readFavouriteModels,
  saveModelDefaults,
  setModelFavourite,
  updateModelCorrections
} from '$lib/db/settings/modelPreferences';
import { listProviders, saveProvider } from '$lib/db/settings/providers';
import { readSettings, writeSetting } from '$lib/db/settings/settings';
import { runImport } from '$lib/transfer/import/pipeline';
import { exportBackupZip, readZipTexts } from '../../support/backups';
import { createSyncNetwork, syncInOrder } from '../../support/syncDevices';

const API_KEY = 'sk-0123456789abcdefghij';
const MODEL_ID = 'lab/model:7b';
const DEFAULTS = { effort: 'low', instructions: 'Answer in French.' };
const PRICE = { input: 1, output: 2 };

/** Each browser gives a provider its own `id`. */
async function addGateway(id, baseUrl = 'https://gateway.example/v1') {
  const models = [{ id: MODEL_ID, name: 'Model', contextLength: 8192, contextSource: 'assumed' }];
  await saveProvider({ id, kind: 'compatible', name: id, baseUrl, apiKey: API_KEY, maxParallel: 5, models });
  return { provider: id, id: MODEL_ID };
}

const readModel = async ({ provider }) => (await listProviders()).find(({ id }) => id === provider).models[0];

async function savePreferences(model) {
  await saveModelDefaults(model, DEFAULTS);
  await updateModelCorrections(model, { price: PRICE });
  await setModelFavourite(model, true);
  await saveInstructions('', 'Be brief.');
  await writeSetting('chat.spendingLimit.daily', 3);
}

async function expectPreferences(model) {
  expect(await readModel(model)).toMatchObject({
    defaultOptions: DEFAULTS,
    price: PRICE,
    userFields: ['price']
  });
  expect(await readFavouriteModels()).toEqual([model]);
  expect(await readInstructions('')).toBe('Be brief.');
  expect((await readSettings())['chat.spendingLimit.daily']).toBe(3);
}

test('a backup restores preferences for a provider that is added later, and has neither its key nor its address', async () => {
  const model = await addGateway('first');
  await savePreferences(model);
  await saveModelDefaults({ ...model, id: 'other' }, { instructions: `Use ${API_KEY}` });
  const file = await exportBackupZip();
  expect(JSON.stringify(await readZipTexts(file))).not.toMatch(new RegExp(`${API_KEY}|gateway`));

  await Promise.all([db.providers.clear(), db.settings.clear()]);
  await runImport([{ file, path: file.name }]);
  const restored = await addGateway('second');
  await expectPreferences(restored);
  expect(await readModel(await addGateway('third', 'https://other.example/v1'))).not.toHaveProperty('price');

  await updateModelCorrections(restored, { price: undefined });
  await setModelFavourite(restored, false);
  await runImport([{ file, path: file.name }]);
  expect(await readModel(restored)).not.toHaveProperty('price');
  expect(await readFavouriteModels()).toEqual([]);
});

test('preferences sync while providers do not, and instructions that lose a conflict become a kept copy', async () => {
  const [laptop, phone] = await (await createSyncNetwork()).connectDevices('laptop', 'phone');
  const laptopModel = await laptop.run(() => addGateway('laptop'));
  const phoneModel = await phone.run(() => addGateway('phone'));
  await laptop.run(() => savePreferences(laptopModel));
  await syncInOrder(laptop, phone);
  await phone.run(() => expectPreferences(phoneModel));

  await laptop.run(() => saveModelDefaults(laptopModel, { instructions: 'Laptop' }));
  await phone.run(() => saveModelDefaults(phoneModel, { instructions: 'Phone' }));
  await syncInOrder(laptop, phone, laptop);
  const readTexts = async (model) => [
    (await readModel(model)).defaultOptions.instructions,
    new TextDecoder().decode(await readBlob((await db.copies.toArray())[0].hash))
  ];
  const texts = await laptop.run(() => readTexts(laptopModel));
  expect(texts.toSorted()).toEqual(['Laptop', 'Phone']);
  expect(await phone.run(() => readTexts(phoneModel))).toEqual(texts);
});

test('preferences follow a provider to a new address', async () => {
  await savePreferences(await addGateway('gateway'));
  await expectPreferences(await addGateway('gateway', 'https://moved.example/v1'));
});

test('an invalid stored preference is ignored, and a correction sets no other field', async () => {
  const model = await addGateway('gateway');
  const original = await readModel(model);
  await saveModelDefaults(model, { temperature: 9 });
  await updateModelCorrections(model, { id: 'other', thinks: true });
  expect(await readModel(model)).toEqual({ ...original, thinks: true, userFields: ['thinks'] });
});
