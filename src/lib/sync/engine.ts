// One sync pass: note local changes, pull, settle deletions and losses, push, and tidy the storage.
import { Mutex } from 'es-toolkit';
import type { DatabaseTables } from '$lib/db/schema/database';
import { watchTables } from '$lib/db/schema/watching';
import { readSyncConfig, readSyncStatus, updateSyncStatus } from '$lib/db/sync/config';
import { hasTag, listSyncRows, listTaggedSyncRows, readSyncRow } from '$lib/db/sync/rows';
import { setClockOffset } from '$lib/model/clock';
import type { SyncDevice, SyncFailure } from '$lib/model/sync';
import type { ObjectState } from '$lib/model/syncState';
import { applyInboxes } from './apply';
import { downloadHeldSessionBlobs } from './blobs';
import { SyncCipher } from './cipher';
import { compactLog, expireDetachedRegisters, purgeDeletedContent, reconcileBlobs } from './compaction';
import { readEngineState, runSyncTransaction, saveEngineState, type SyncContext } from './context';
import { SyncError, toSyncFailure } from './errors';
import { LOG_DIRECTORY } from './layout';
import { measureClockOffset, pullObjects } from './pull';
import { deleteLostObjects, pushChanges } from './push';
import { recoverLostObjects, requestIncompleteSessions } from './recovery';
import { WATCHED_TABLES } from './registers/tables';
import type { RemoteStore } from './remoteStore';
import { evaluateDeletions } from './sessions/deletions';
import { trackLocalChanges } from './tracking';

const MAINTENANCE_INTERVAL_MS = 86_400_000;
const SYNCED_AT_RESOLUTION_MS = 60_000;
/** A pull is repeated if the storage changed under it, or if it found that objects must be read again. */
const MAX_PULLS_PER_PASS = 5;

export interface PassOptions {
  /** Also lists the packs, retries unreadable objects and compares every table. */
  isThorough?: boolean;
  signal?: AbortSignal;
}

export interface PassResult {
  hasChanges: boolean;
  failure?: SyncFailure;
}

const hasObjectInPhase = async (expectedPhase: ObjectState['phase']) =>
  (await listSyncRows('object')).some(({ phase }) => phase === expectedPhase);

/** `lastSeenAt` is by this device's clock. */
const listDevices = async ({ config }: SyncContext): Promise<SyncDevice[]> =>
  (await listSyncRows('register', 'device/'))
    .filter((row) => !hasTag(row, 'invalid'))
    .map(({ key, record }) => {
      const { name, seenAt } = record!.value as { name: string; seenAt: number };
      return { id: key.slice('device/'.length), name, lastSeenAt: seenAt - config.clockOffset };
    });

/** Rejects each request that starts after `signal` has aborted. */
const createAbortableStore = (store: RemoteStore, signal?: AbortSignal): RemoteStore => ({
  list: async (directory) => (signal?.throwIfAborted(), store.list(directory)),
  get: async (path) => (signal?.throwIfAborted(), store.get(path)),
  put: async (path, bytes) => (signal?.throwIfAborted(), store.put(path, bytes)),
  delete: async (path) => (signal?.throwIfAborted(), store.delete(path))
});

/** Only one engine may run for a database at a time. */
export class SyncEngine {
  readonly #mutex = new Mutex();
  readonly #changedTables = new Set<keyof DatabaseTables>();
  readonly #unwatchers: (() => void)[];
  #hasCompletedPass = false;
  #cipher?: { recoveryKey: string; instance: SyncCipher };

  /** `onLocalChange` is called after each write, from any window, that may need an upload. */
  constructor(
    private readonly store: RemoteStore,
    onLocalChange?: () => void,
    private readonly runBulkDownload: SyncContext['runBulkDownload'] = (download) => download()
  ) {
    this.#unwatchers = WATCHED_TABLES.map((table) =>
      watchTables([table], () => {
        this.#changedTables.add(table);
        onLocalChange?.();
      })
    );
  }

  close(): void {
    for (const unwatch of this.#unwatchers) unwatch();
  }

  /** Never rejects. Makes no request while sync is off. */
  async runPass({ isThorough = false, signal }: PassOptions = {}): Promise<PassResult> {
    await this.#mutex.acquire();
    let context: SyncContext | undefined;
    let failure: SyncFailure | undefined;
    try {
      context = await this.#createContext(signal);
      if (context) await this.#synchronize(context, isThorough || !this.#hasCompletedPass, signal);
    } catch (error) {
      failure = toSyncFailure(error);
    }
    // The status cannot be written if the database has failed, and the caller still gets `failure`.
    if (context) await this.#reportOutcome(context, failure, !!signal?.aborted).catch(() => {});
    this.#mutex.release();
    return { hasChanges: context?.hasChanges ?? false, failure };
  }

  async #createContext(signal?: AbortSignal): Promise<SyncContext | undefined> {
    const [config, state] = await Promise.all([readSyncConfig(), readSyncRow('engine')]);
    if (!config || !state) return;
    const { recoveryKey } = config;
    if (this.#cipher?.recoveryKey !== recoveryKey)
      this.#cipher = { recoveryKey, instance: await SyncCipher.create(recoveryKey) };
    setClockOffset(config.clockOffset);
    return {
      store: createAbortableStore(this.store, signal),
      cipher: this.#cipher.instance,
      config,
      connectionId: state.connectionId,
      runBulkDownload: this.runBulkDownload,
      addedUuids: new Set(),
      invalidSessionTitles: new Map(),
      hasChanges: false
    };
  }

  async #trackChanges(
    context: SyncContext,
    { comparesAll = false, hasNewOwners = false } = {}
  ): Promise<void> {
    const tables = new Set(comparesAll ? WATCHED_TABLES : this.#changedTables);
    this.#changedTables.clear();
    try {
      await trackLocalChanges(context, tables, hasNewOwners);
    } catch (error) {
      for (const table of tables) this.#changedTables.add(table);
      throw error;
    }
  }

  /** Returns whether this device has applied everything that the storage holds. */
  async #pullUntilSettled(context: SyncContext, isThorough: boolean): Promise<boolean> {
    for (let pullCount = 0; pullCount < MAX_PULLS_PER_PASS; pullCount++) {
      const pull = await pullObjects(context, isThorough && !pullCount);
      if (!pull.isComplete) continue;
      const hasDownloads = pull.appliedPaths.length > 0;
      await applyInboxes(context, isThorough || pullCount > 0);
      await this.#trackChanges(context, { hasNewOwners: hasDownloads || isThorough });
      const hasRevivals = await runSyncTransaction(context, () => evaluateDeletions(context));
      // A newer Skein may have compacted the lost objects into one that this device cannot read.
      const hasLosses =
        pull.lostPaths.length > 0 &&
        !(await hasObjectInPhase('newer')) &&
        (await recoverLostObjects(context, pull));
      await this.#trackChanges(context);
      if (hasRevivals || hasLosses || (await hasObjectInPhase('unread'))) continue;
      if (hasDownloads || isThorough) await requestIncompleteSessions(context, isThorough);
      return true;
    }
    return false;
  }

  async #synchronize(context: SyncContext, isThorough: boolean, signal?: AbortSignal): Promise<void> {
    await this.#trackChanges(context, { comparesAll: isThorough });
    const isMaintenanceDue = async () =>
      Math.abs(Date.now() - ((await readEngineState()).maintainedAt ?? 0)) >= MAINTENANCE_INTERVAL_MS;
    const isSettled = await this.#pullUntilSettled(context, isThorough || (await isMaintenanceDue()));
    const hasNewerObjects = await hasObjectInPhase('newer');
    const canRewrite = isSettled && !hasNewerObjects;
    const runsMaintenance = isSettled && (await isMaintenanceDue());
    if (runsMaintenance) await expireDetachedRegisters(context);

    const hasWrittenLog = await pushChanges(context, signal);
    // A jump of this device's clock makes maintenance due, and must not make it purge early.
    if (hasWrittenLog && (!this.#hasCompletedPass || runsMaintenance)) {
      await measureClockOffset(context, await context.store.list(LOG_DIRECTORY));
      if (!(await readEngineState()).announcedAt) await pushChanges(context, signal);
    }
    // A lost object may hold the only stored copy of a session that could not be uploaded again.
    if (canRewrite && !context.invalidSessionTitles.size) await deleteLostObjects(context);
    if (runsMaintenance) {
      if (canRewrite) await purgeDeletedContent(context);
      await reconcileBlobs(context);
      await downloadHeldSessionBlobs(context);
      await saveEngineState(context, { maintainedAt: Date.now() });
    }
    // Only a device that has just written compacts, so that devices seldom do it at once.
    const hasCompacted = canRewrite && hasWrittenLog && (await compactLog(context));
    if (runsMaintenance || hasCompacted) await pushChanges(context, signal);
    this.#hasCompletedPass = true;
    if (hasNewerObjects) throw new SyncError('newerFormat');
    if (context.invalidSessionTitles.size)
      throw new SyncError('invalidSession', [...context.invalidSessionTitles.values()].join(', '));
  }

  async #reportOutcome(context: SyncContext, failure: SyncFailure | undefined, isAborted: boolean) {
    const [{ syncedAt }, devices, objects, invalidRows] = await Promise.all([
      readSyncStatus(),
      listDevices(context),
      listSyncRows('object'),
      listTaggedSyncRows('register', 'invalid')
    ]);
    const isStale = !syncedAt || Math.abs(Date.now() - syncedAt) >= SYNCED_AT_RESOLUTION_MS;
    const damagedObjectCount = objects.filter(({ failureCount = 0 }) => failureCount > 1).length;
    await runSyncTransaction(context, () =>
      updateSyncStatus({
        progress: undefined,
        ...(!isAborted && { failure }),
        syncedAt: !failure && (isStale || context.hasChanges) ? Date.now() : syncedAt,
        devices,
        damagedObjectCount: damagedObjectCount || undefined,
        invalidRowKeys: invalidRows.length ? invalidRows.map(({ key }) => key) : undefined
      })
    );
  }
}
