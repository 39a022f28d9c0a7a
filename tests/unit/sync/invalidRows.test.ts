import { expect, onTestFinished, test } from 'vitest';
import { SETTING_DEFINITIONS } from '$lib/core/settings';
import { db } from '$lib/db/schema/database';
import { writeSetting } from '$lib/db/settings/settings';
import { readSyncStatus } from '$lib/db/sync/config';
import { SyncCipher } from '$lib/sync/cipher';
import { createBatchPath, LOG_DIRECTORY } from '$lib/sync/layout';
import { createSyncNetwork } from '../../support/syncDevices';

const THEME_KEY = 'workbench.colorTheme';
const readTheme = async () => (await db.settings.get(THEME_KEY))?.value;
const readInvalidKeys = async () => (await readSyncStatus()).invalidRowKeys;

/** The laptop has the dark theme, and then downloads `values`, by register key, from another device. */
async function receiveRows(values) {
  const { store, recoveryKey, connectDevices } = await createSyncNetwork();
  const [laptop] = await connectDevices('laptop');
  await laptop.run(() => writeSetting(THEME_KEY, 'dark'));
  await laptop.sync();
  const stamp = Date.now() + 500;
  const records = Object.entries(values).map(([key, value]) => ({
    kind: 'register',
    key,
    stamp,
    versions: { other: stamp },
    value
  }));
  const path = createBatchPath(LOG_DIRECTORY, stamp);
  const content = new TextEncoder().encode(JSON.stringify({ skeinSync: 1, path, records }));
  await store.put(path, await (await SyncCipher.create(recoveryKey)).encrypt(content));
  await laptop.sync();
  return laptop;
}

test('invalid rows are listed and change nothing, and a local change replaces one', async () => {
  const laptop = await receiveRows({
    'group/invalid': { id: 'invalid', name: 7 },
    'group/valid': { id: 'valid', name: 'Work', color: 'blue', position: 0 },
    'setting/unknown': { value: true },
    [`setting/${THEME_KEY}`]: { value: 'sepia' }
  });
  const otherKeys = ['group/invalid', 'setting/unknown'];
  expect(await laptop.run(readInvalidKeys)).toEqual([...otherKeys, `setting/${THEME_KEY}`]);
  expect(await laptop.run(readTheme)).toBe('dark');
  expect(await laptop.run(() => db.groups.toCollection().primaryKeys())).toEqual(['valid']);

  await laptop.run(() => writeSetting(THEME_KEY, 'light'));
  await laptop.sync();
  expect([await laptop.run(readInvalidKeys), await laptop.run(readTheme)]).toEqual([otherKeys, 'light']);
});

test('an invalid row is applied by a later version that accepts it', async () => {
  const laptop = await receiveRows({ [`setting/${THEME_KEY}`]: { value: 'sepia' } });
  const choices: string[] = SETTING_DEFINITIONS[THEME_KEY].choices;
  choices.push('sepia');
  onTestFinished(() => void choices.pop());
  laptop.restart();
  await laptop.sync();
  expect([await laptop.run(readInvalidKeys), await laptop.run(readTheme)]).toEqual([undefined, 'sepia']);
});
