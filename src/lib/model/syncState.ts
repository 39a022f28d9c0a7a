// The sync engine's bookkeeping in this browser. All of it can be rebuilt by joining the storage again.
import type {
  DeletionSyncRecord,
  Digest,
  FieldRegister,
  RegisterSyncRecord,
  SessionSyncRecord
} from './syncRecords';

export interface EngineState {
  /** New at each setup, so that a pass which outlives a disconnect cannot commit. */
  connectionId: string;
  /** When sync was set up, by this device's clock. */
  connectedAt?: number;
  /** The last outbox entry that `changes` includes. */
  cursor?: { id: number; nonce: number };
  /** The rows that existed at setup have been timestamped. */
  hasStagedRegisters?: boolean;
  /** The value of `SyncConfig.syncsProviders` that the engine has acted on. */
  syncsProviders?: boolean;
  isPackListStale?: boolean;
  hasUnannouncedPacks?: boolean;
  /** When this device last wrote to the log. */
  announcedAt?: number;
  /** The last log object that this device wrote, and when by its own clock. Cleared once a listing has dated it. */
  clockProbe?: { path: string; writtenAt: number };
  maintainedAt?: number;
  /** Maps another device's workspace id to the local workspace that had the same name. */
  workspaceAliases?: Record<string, string>;
  /** The fields of the same names in the next log batch. */
  damagedPaths?: string[];
  requestedSessions?: string[];
  requestedBlobs?: string[];
  /** The blobs that other devices have requested. */
  blobsToUpload?: string[];
}

export interface ObjectState {
  path: string;
  /**
   * - `uploading`: this device began to write it.
   * - `unread`: it was applied, and must be read again.
   * - `lost`: it was applied and is now damaged. It is deleted once its content is uploaded again.
   * - `damaged`, `newer`: it could never be read.
   */
  phase: 'applied' | 'uploading' | 'unread' | 'lost' | 'damaged' | 'newer';
  size?: number;
  /** For a `damaged` object. */
  failureCount?: number;
  retryAt?: number;
}

/** What an applied object holds. Its tags are `blob/<hash>` for each blob that it references. */
export interface ObjectIndex {
  path: string;
  /** By `session/<uuid>`, `deletion/<uuid>` or `register/<key>`. */
  digests: Map<string, Digest[]>;
  /** Absent if the object has no insight turn. */
  insightTurns?: InsightTurnVersion[];
}

/** Identifies a stored version of a turn that can quote other sessions. */
export interface InsightTurnVersion {
  sessionUuid: string;
  turnUuid: string;
  startedAt: number;
  /** Of its parts and attachment hashes. */
  contentDigest: Digest;
}

/** Its tags are `pending` (upload `deletion`), `deleting` (evaluate it), `held` (ask the user) and `inbox`. */
export interface SessionSyncState {
  uuid: string;
  /** The id of the local session that this row describes. Absent while there is none. */
  localId?: number;
  /** The turn versions that the storage has. */
  turnDigests: Digest[];
  /** Some versions of the fields that the storage has. */
  fieldDigests: Digest[];
  registers: Record<string, FieldRegister>;
  /** The session's `activeAt` when `registers` were last compared with it. */
  activeAt?: number;
  /** The first turn that was uploaded while it ran here. */
  runningSeq?: number;
  deletion?: DeletionSyncRecord;
  /** When this device learned of `deletion`, by its own clock. */
  deletionSeenAt?: number;
  /** Records that wait for an earlier one, for a running turn to end, or for `deletion` to be evaluated. */
  inbox?: SessionSyncRecord[];
  /** `inbox` has records that were merged while the session was running. */
  isMergeDeferred?: boolean;
  /** The other devices were asked for the turns that `inbox` lacks. */
  isRequested?: boolean;
  /** Another device asked for all of the session. */
  needsFullUpload?: boolean;
}

/** Its tags are `pending` (upload it), `detached` and `invalid` (this version rejects the value of `record`). */
export interface RegisterState {
  key: string;
  /** The latest version, without `change`. */
  record?: RegisterSyncRecord;
  /** A local change that is not uploaded yet. */
  change?: Pick<RegisterSyncRecord, 'stamp' | 'value' | 'isOrphaned'>;
  /** Of the local row when it was last compared. Absent if there was none. */
  localDigest?: Digest;
  /** When the value last changed, by this device's clock. */
  changedAt: number;
  /** Since when the value has had no local row, because its session or workspace is missing. */
  detachedAt?: number;
}

export interface SyncRowTypes {
  engine: EngineState;
  /** Maps each session id that may need an upload to its lowest changed seq, or to `Infinity` if no turn changed. */
  changes: { sessions: Map<number, number> };
  /** The user's answer to a mass deletion. */
  decision: { choice: 'delete' | 'keep'; sessionUuids: string[] };
  object: ObjectState;
  index: ObjectIndex;
  session: SessionSyncState;
  register: RegisterState;
}

export type SyncRowKind = keyof SyncRowTypes;

/** All kinds share one table, because every write transaction opens every table. `id` is `<kind>/<key>`. */
export type SyncRow<Kind extends SyncRowKind = SyncRowKind> = SyncRowTypes[Kind] & {
  id: string;
  tags?: string[];
};
