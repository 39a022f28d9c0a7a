// Syncs each row of a `SyncedTable` as a register. A version vector tells an edit from a conflict, and the stamp
// decides a conflict. Call these inside a sync transaction.
import * as v from 'valibot';
import { runWriteTransaction } from '$lib/db/schema/database';
import { getSyncRowId, hasTag, listSyncRows, saveSyncRows, setTag } from '$lib/db/sync/rows';
import { getNextTimestamp } from '$lib/model/clock';
import { isSameData, isSortKeyGreater, toCanonicalJson } from '$lib/model/merge/compare';
import type { RegisterSyncRecord, VersionVector } from '$lib/model/syncRecords';
import type { SyncRow } from '$lib/model/syncState';
import { readEngineState, type SyncContext } from '../context';
import { digestValue } from '../digest';
import type { SyncedTable } from './syncedTable';
import { getTableName, SYNCED_TABLE_NAMES, SYNCED_TABLES, type SyncedTableName } from './tables';

export type RegisterRow = SyncRow<'register'>;

/** Whether `a` includes every change of `b`. */
export const includesVersions = (a: VersionVector, b: VersionVector): boolean =>
  Object.entries(b).every(([device, stamp]) => (a[device] ?? -1) >= stamp);

const mergeVersions = (a: VersionVector, b: VersionVector): VersionVector =>
  Object.fromEntries(
    Object.keys({ ...a, ...b }).map((device) => [device, Math.max(a[device] ?? 0, b[device] ?? 0)])
  );

/**
 * Returns the version that includes the local change. The device id is added only now, because a copied profile
 * takes a new one when it notices its original.
 */
export function getCurrentRecord({ config }: SyncContext, { key, record, change }: RegisterRow) {
  if (!change) return record;
  const versions = { ...record?.versions, [config.deviceId]: change.stamp };
  return { kind: 'register', key, ...change, versions } satisfies RegisterSyncRecord;
}

export const getRegisterValue = ({ change, record }: RegisterRow): unknown => (change ?? record)?.value;

export function setLocalChange(
  row: RegisterRow,
  change: Omit<NonNullable<RegisterRow['change']>, 'stamp'>
): void {
  row.change = { ...change, stamp: getNextTimestamp((row.change ?? row.record)?.stamp) };
  row.changedAt = Date.now();
  setTag(row, 'pending', true);
  setTag(row, 'invalid', false);
}

export function setDetached(row: RegisterRow, isDetached: boolean): void {
  row.detachedAt = isDetached ? (row.detachedAt ?? Date.now()) : undefined;
  setTag(row, 'detached', isDetached);
}

/** The registers of one table, loaded for one transaction. */
class RegisterSet {
  readonly #modifiedRows = new Set<RegisterRow>();
  readonly #table: SyncedTable;

  private constructor(
    private readonly context: SyncContext,
    private readonly name: SyncedTableName,
    private readonly rows: Map<string, RegisterRow>
  ) {
    this.#table = SYNCED_TABLES[name];
  }

  static async load(context: SyncContext, name: SyncedTableName): Promise<RegisterSet> {
    const rows = await listSyncRows('register', `${name}/`);
    return new RegisterSet(context, name, new Map(rows.map((row) => [row.key.slice(name.length + 1), row])));
  }

  /** Returns undefined if `value` is not valid for row `id`. */
  #parseValue(id: string, value: unknown): unknown {
    const { success, output } = v.safeParse(this.#table.schema, value);
    return success && (this.#table.isValid?.(id, output) ?? true) ? output : undefined;
  }

  #getRowForUpdate(id: string): RegisterRow {
    const key = `${this.name}/${id}`;
    const row = this.rows.get(id) ?? { id: getSyncRowId('register', key), key, changedAt: Date.now() };
    this.rows.set(id, row);
    this.#modifiedRows.add(row);
    return row;
  }

  /** A row that fails its schema has the value undefined, and is neither uploaded nor taken for deleted. */
  async #readLocalValues(): Promise<Map<string, unknown>> {
    const entries = await this.#table.readAll(this.context);
    return new Map(entries.map(([id, value]) => [id, this.#parseValue(id, value)]));
  }

  #hasOwner(id: string): Promise<boolean> {
    return runWriteTransaction(async () => (await this.#table.hasOwner?.(id)) ?? true);
  }

  /** Writes the current value of each of `ids` to the database, or detaches it if its owner is missing. */
  async #writeRows(ids: string[]): Promise<void> {
    if (!ids.length) return;
    for (const id of ids) {
      const row = this.#getRowForUpdate(id);
      const value = this.#parseValue(id, getRegisterValue(row));
      // A value that this version cannot read leaves the local row as it is, and is listed in the status.
      setTag(row, 'invalid', value === undefined && getRegisterValue(row) !== undefined);
      if (hasTag(row, 'invalid')) continue;
      setDetached(row, value !== undefined && !(await this.#hasOwner(id)));
      if (!row.detachedAt) await runWriteTransaction(() => this.#table.write(id, value, this.context));
    }
    // The stored form can differ from the value, as when ids are mapped. That is not a local change.
    const values = await this.#readLocalValues();
    for (const id of ids)
      this.rows.get(id)!.localDigest = values.has(id) ? digestValue(values.get(id)) : undefined;
  }

  /**
   * Timestamps each local row that changed. Writes each detached value whose owner has arrived, and each invalid one
   * that an update has made valid.
   */
  async trackChanges(): Promise<void> {
    const [values, { hasStagedRegisters }] = [await this.#readLocalValues(), await readEngineState()];
    for (const [id, value] of values) {
      const localDigest = digestValue(value);
      if (value === undefined || this.rows.get(id)?.localDigest === localDigest) continue;
      const row = Object.assign(this.#getRowForUpdate(id), { localDigest });
      setDetached(row, false);
      if (isSameData(value, getRegisterValue(row))) continue;
      setLocalChange(row, { value });
      if (!hasStagedRegisters)
        row.change!.stamp = (await runWriteTransaction(async () => this.#table.getInitialStamp?.(id))) || 1;
    }
    const attachedIds = [];
    for (const [id, row] of this.rows) {
      if (values.has(id) || (row.localDigest === undefined && !row.detachedAt)) continue;
      const hasOwner = await this.#hasOwner(id);
      if (row.detachedAt) {
        if (hasOwner) attachedIds.push(id);
        continue;
      }
      this.#getRowForUpdate(id).localDigest = undefined;
      // A row that went with its session must return if another device keeps that session.
      if (!hasOwner) setDetached(row, true);
      else if (getRegisterValue(row) !== undefined) setLocalChange(row, { value: undefined });
    }
    const validIds = [...this.rows].flatMap(([id, row]) =>
      hasTag(row, 'invalid') && this.#parseValue(id, getRegisterValue(row)) !== undefined ? id : []
    );
    await this.#writeRows([...attachedIds, ...validIds]);
  }

  /** A value wins against a concurrent deletion. */
  async #resolveConflict(id: string, earlier: RegisterSyncRecord, later: RegisterSyncRecord) {
    const [earlierValue, laterValue] = [earlier, later].map(({ value }) => this.#parseValue(id, value));
    const { resolveConflict } = this.#table;
    if (!resolveConflict || earlierValue === undefined || laterValue === undefined)
      return later.value ?? earlier.value;
    if (isSameData(earlierValue, laterValue)) return later.value;
    return runWriteTransaction(async () => resolveConflict(earlierValue, laterValue, id));
  }

  /** Returns whether the value of row `id` may have changed. */
  async #mergeRecord(id: string, remote: RegisterSyncRecord): Promise<boolean> {
    const existingRow = this.rows.get(id);
    const local = existingRow && getCurrentRecord(this.context, existingRow);
    const getSortKey = ({ stamp, value }: RegisterSyncRecord) => [stamp, toCanonicalJson(value)];
    const isRemoteLater = !local || isSortKeyGreater(getSortKey(remote), getSortKey(local));
    const includesLocal = !local || includesVersions(remote.versions, local.versions);
    const includesRemote = !!local && includesVersions(local.versions, remote.versions);
    if (includesRemote && !(includesLocal && isRemoteLater)) return false;

    let record = remote;
    if (!includesLocal) {
      const [earlier, later] = isRemoteLater ? [local, remote] : [remote, local];
      // The result adds no version of its own, so any later change that has seen both sides replaces it.
      const versions = mergeVersions(local.versions, remote.versions);
      const value = await this.#resolveConflict(id, earlier, later);
      record = { kind: 'register', key: remote.key, stamp: later.stamp, versions, value };
    }
    const row = Object.assign(this.#getRowForUpdate(id), {
      record,
      change: undefined,
      changedAt: Date.now()
    });
    setTag(row, 'pending', record !== remote);
    if (record.isOrphaned && row.localDigest !== undefined) setLocalChange(row, { value: local!.value });
    return true;
  }

  async applyRecords(records: RegisterSyncRecord[]): Promise<void> {
    const changedIds = [];
    for (const [key, versions] of Map.groupBy(records, (record) => record.key)) {
      const id = key.slice(this.name.length + 1);
      // The latest version usually includes the others, which then need no conflict resolution.
      versions.sort(
        (a, b) => b.stamp - a.stamp || Object.keys(b.versions).length - Object.keys(a.versions).length
      );
      let isChanged = false;
      for (const record of versions)
        if (await runWriteTransaction(() => this.#mergeRecord(id, record))) isChanged = true;
      if (isChanged) changedIds.push(id);
    }
    await this.#writeRows(changedIds);
    if (changedIds.length) await runWriteTransaction(async () => this.#table.repairRows?.());
  }

  async save(): Promise<void> {
    await saveSyncRows([...this.#modifiedRows]);
  }
}

const isTableEnabled = ({ config }: SyncContext, name: SyncedTableName) =>
  SYNCED_TABLES[name].isEnabled?.(config) ?? true;

export async function trackRegisterChanges(context: SyncContext, names: SyncedTableName[]): Promise<void> {
  for (const name of names.filter((other) => isTableEnabled(context, other))) {
    const registers = await RegisterSet.load(context, name);
    await registers.trackChanges();
    await registers.save();
  }
}

export async function applyRegisterRecords(
  context: SyncContext,
  records: RegisterSyncRecord[]
): Promise<void> {
  const recordsByTable = Map.groupBy(records, ({ key }) => getTableName(key));
  for (const name of SYNCED_TABLE_NAMES) {
    if (!recordsByTable.has(name) || !isTableEnabled(context, name)) continue;
    const registers = await RegisterSet.load(context, name);
    await registers.trackChanges();
    await registers.applyRecords(recordsByTable.get(name)!);
    // Writing one row can change another.
    await registers.trackChanges();
    await registers.save();
  }
}

/** Whether the storage has a version that includes all of `record`, and is not `record` itself. */
export const isSuperseded = (record: RegisterSyncRecord, row: RegisterRow | undefined): boolean =>
  !!row?.record &&
  !hasTag(row, 'pending') &&
  includesVersions(row.record.versions, record.versions) &&
  !isSameData(
    [row.record.stamp, row.record.versions, row.record.value],
    [record.stamp, record.versions, record.value]
  );
