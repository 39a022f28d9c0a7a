import type * as v from 'valibot';
import type { DatabaseTables } from '$lib/db/schema/database';
import type { SyncConfig } from '$lib/model/sync';
import type { SyncContext } from '../context';

/** Presents rows of the database as values by id. Every method is called inside a sync transaction. */
export interface SyncedTable<Value = unknown> {
  /** A write to one of these tables can change what `readAll` returns. */
  sources: (keyof DatabaseTables)[];
  /** Validates incoming values, and strips from local ones the fields that do not sync. */
  schema: v.GenericSchema<unknown, Value>;
  /** A further check of a value that passes `schema`, for a rule that depends on the row's id. */
  isValid?(id: string, value: Value): boolean;
  readAll(context: SyncContext): Promise<[id: string, value: unknown][]>;
  /** An undefined `value` deletes the row. */
  write(id: string, value: Value | undefined, context: SyncContext): Promise<unknown>;
  /** Whether the session or workspace of row `id` is in the database. By default a row has no owner. */
  hasOwner?(id: string): Promise<boolean>;
  /** Combines two concurrent values. By default the later one is taken. */
  resolveConflict?(earlier: Value, later: Value, id: string): Value | Promise<Value>;
  /** The stamp of a row that existed before sync was set up. By default it loses to any other version. */
  getInitialStamp?(id: string): Promise<number | undefined>;
  /** Called after incoming values were written. What it changes counts as a local change. */
  repairRows?(): Promise<void>;
  listBlobs?(value: Value): (string | undefined)[];
  isEnabled?(config: SyncConfig): boolean;
}

export const defineSyncedTable = <Value>(table: SyncedTable<Value>) => table as SyncedTable;

/** A compound row id is a JSON array, so its parts may contain any character. */
export const joinRowId = (...parts: string[]): string => JSON.stringify(parts);
export const splitRowId = (id: string) => JSON.parse(id) as [string, string, ...string[]];
