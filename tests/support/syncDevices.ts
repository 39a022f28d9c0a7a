// Several devices that sync through one storage in memory. They share the app's database object, which is connected to
// one device's IndexedDB at a time.
import { IDBFactory } from 'fake-indexeddb';
import { onTestFinished, vi } from 'vitest';
import { setBlobDownloader } from '$lib/db/files/blobs';
import { submitUserMessage } from '$lib/db/runs/messages';
import { commitStep, dispatchNextBatch } from '$lib/db/runs/run';
import { db } from '$lib/db/schema/database';
import { findSession } from '$lib/db/sessions/sessions';
import { readBranch, readTurnTree } from '$lib/db/sessions/turns';
import { readSyncConfig } from '$lib/db/sync/config';
import { setClockOffset } from '$lib/model/clock';
import { getAnswerText } from '$lib/model/record';
import { fetchSyncBlob } from '$lib/sync/blobs';
import { SyncCipher } from '$lib/sync/cipher';
import { SyncEngine } from '$lib/sync/engine';
import { createSync, generateRecoveryKey, inspectStorage, joinSync } from '$lib/sync/setup';
import { createSplittingStore } from '$lib/sync/stores/splittingStore';
import { dumpDatabase, loadDatabase } from './databaseDump';
import { createTestMessage } from './harness';

export const DAY_MS = 86_400_000;
export const TEST_STORAGE = { kind: 'webdav', url: 'http://127.0.0.1/dav/', userName: '', password: '' };

/** `intercept(method, path, perform)` may replace a request, to inject a fault. */
class MemoryStore {
  objects = new Map();
  requests = [];
  intercept = undefined;

  constructor(private getTime) {}

  async #request(method, path, perform, size = 0) {
    this.requests.push({ method, path, size });
    return this.intercept ? this.intercept(method, path, perform) : perform();
  }

  listPaths = (directory = '') =>
    [...this.objects.keys()].filter((path) => path.startsWith(`skein/${directory}`));
  list = (directory) =>
    this.#request('list', directory, () =>
      [...this.objects]
        .filter(([path]) => path.startsWith(`${directory}/`))
        .map(([path, { bytes, modifiedAt }]) => ({
          name: path.split('/').at(-1),
          size: bytes.length,
          modifiedAt
        }))
    );
  get = (path) => this.#request('get', path, () => this.objects.get(path)?.bytes.slice());
  put = (path, bytes) =>
    this.#request(
      'put',
      path,
      () => void this.objects.set(path, { bytes, modifiedAt: this.getTime() }),
      bytes.length
    );
  delete = (path) => this.#request('delete', path, () => void this.objects.delete(path));
}

export async function createSyncNetwork() {
  const defaultFactory = indexedDB;
  let time = Date.UTC(2026, 5, 1);
  let activeDevice;
  const engines = [];
  const store = new MemoryStore(() => time);
  const recoveryKey = await generateRecoveryKey();
  vi.useFakeTimers({ toFake: ['Date'] });

  async function connectDatabase(factory) {
    db.close();
    globalThis.indexedDB = factory;
    await db.open();
  }
  async function close() {
    for (const engine of engines.splice(0)) engine.close();
    vi.useRealTimers();
    setClockOffset(0);
    setBlobDownloader();
    await connectDatabase(defaultFactory);
  }
  onTestFinished(close);

  function createDevice(name, clockSkew = 0, factory = new IDBFactory()) {
    let engine;
    const device = {
      name,
      clockSkew,
      /** Runs `action` on this device, one second after the previous action on any device. */
      async run(action) {
        if (activeDevice !== device) await connectDatabase(factory);
        activeDevice = device;
        vi.setSystemTime((time += 1000) + device.clockSkew);
        setClockOffset((await readSyncConfig())?.clockOffset ?? 0);
        setBlobDownloader((hash) => fetchSyncBlob(createSplittingStore(store), hash));
        return action();
      },
      /** Discards what the engine holds in memory, as a crash does. */
      restart() {
        engine?.close();
        engines.push((engine = new SyncEngine(createSplittingStore(store))));
      },
      runPass: (options = undefined) => device.run(() => engine.runPass(options)),
      async sync(options = undefined) {
        const { failure } = await device.runPass(options);
        if (failure) throw new Error(`${name}: ${failure.kind}: ${failure.detail}`);
      },
      async connect(setup = {}) {
        const connect = (await inspectStorage(store)) === 'empty' ? createSync : joinSync;
        await device.run(() =>
          connect(store, { storage: TEST_STORAGE, recoveryKey, deviceName: name, ...setup })
        );
        await device.sync();
        return device;
      },
      /** Returns a device with a copy of this one's browser profile. */
      async clone(cloneName) {
        const dump = await device.run(() => dumpDatabase('skein'));
        const cloneFactory = (globalThis.indexedDB = new IDBFactory());
        await loadDatabase('skein', dump);
        activeDevice = undefined;
        return createDevice(cloneName, device.clockSkew, cloneFactory);
      }
    };
    device.restart();
    return device;
  }

  return {
    store,
    recoveryKey,
    createDevice,
    close,
    advanceTime: (ms) => (time += ms),
    async connectDevices(...names) {
      const devices = [];
      for (const name of names) devices.push(await createDevice(name).connect());
      return devices;
    },
    /** Decrypts every stored object, and returns the texts joined. */
    async readStoredText() {
      const cipher = await SyncCipher.create(recoveryKey);
      const contents = await Promise.all(
        [...store.objects.values()].map(({ bytes }) => cipher.decrypt(bytes))
      );
      return contents.map((bytes) => new TextDecoder().decode(bytes)).join('\n');
    }
  };
}

export async function syncInOrder(...devices) {
  for (const device of devices) await device.sync();
}

export const getSessionId = async (uuid) => (await findSession(uuid)).id;

export async function startTurn(uuid, prompt, extras = {}) {
  await submitUserMessage(uuid, createTestMessage(prompt, extras), 'queue');
  await dispatchNextBatch(await getSessionId(uuid), Date.now());
}

export async function finishTurn(uuid, text, status = 'done') {
  const { id, openTurn } = await findSession(uuid);
  await commitStep(
    { session: id, seq: openTurn },
    { parts: [{ type: 'text', text }], end: { status } },
    Date.now()
  );
}

export async function addTurn(uuid, prompt, extras = {}) {
  await startTurn(uuid, prompt, extras);
  await finishTurn(uuid, `Answer to ${prompt}`);
}

export const readVisiblePrompts = async (uuid) =>
  (await readBranch(await findSession(uuid))).map(({ prompt }) => prompt);

/** Describes each turn by the prompts on its path and by its answer, which do not depend on the order of arrival. */
export async function describeTurns(uuid) {
  const session = await findSession(uuid);
  const turns = session ? await readTurnTree(session) : [];
  const getPath = ({ parent, prompt }) => (turns[parent] ? `${getPath(turns[parent])}/${prompt}` : prompt);
  return turns.map((turn) => `${getPath(turn)}: ${getAnswerText(turn) || turn.status}`).sort();
}
