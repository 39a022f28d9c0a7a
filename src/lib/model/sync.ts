// The sync configuration and status of this browser. No backup includes them.

export type SyncStorage =
  | { kind: 'webdav'; url: string; userName: string; password: string }
  /** `url` includes the bucket and an optional key prefix. */
  | { kind: 's3'; url: string; region: string; accessKeyId: string; secretAccessKey: string };

/** The row exists exactly while sync is on. */
export interface SyncConfig {
  id: 'config';
  storage: SyncStorage;
  /** An age X25519 identity: `AGE-SECRET-KEY-1...`. */
  recoveryKey: string;
  /** This device generated the key, and the user neither copied nor downloaded it. */
  isKeyUnsaved?: boolean;
  deviceId: string;
  deviceName: string;
  /** Whether providers and their keys sync. This choice itself syncs, so it is the same on every device. */
  syncsProviders: boolean;
  /** The storage server's time minus this device's, in milliseconds. */
  clockOffset: number;
}

export type RemoteStoreErrorKind =
  | 'credentials'
  /** The bucket or the root collection does not exist, or the URL is not that of a store. */
  | 'path'
  /** No server answers, or the device is offline. */
  | 'unreachable'
  | 'cors'
  | 'clockSkew'
  | 'storageFull'
  | 'rateLimited'
  /** A 5xx status, or any other unexpected response. */
  | 'server';

export type SyncErrorKind =
  | RemoteStoreErrorKind
  /** The text is not a recovery key. */
  | 'invalidKey'
  /** The storage is encrypted with another recovery key. */
  | 'wrongKey'
  /** `createSync` found that another device has set up the storage. */
  | 'storageUsed'
  /** `joinSync` found no sync data. */
  | 'storageEmpty'
  /** A newer Skein wrote objects that this one cannot read. Local changes are still uploaded. */
  | 'newerFormat'
  /** A local session fails its schema, and `detail` has its title. Everything else was synced. */
  | 'invalidSession'
  /** The browser's own storage is full. */
  | 'deviceFull'
  | 'unknown';

export interface SyncFailure {
  kind: SyncErrorKind;
  detail: string;
  retryAfterMs?: number;
}

export interface SyncDevice {
  id: string;
  name: string;
  /** Updated with each upload, and hourly while the device syncs. */
  lastSeenAt: number;
}

/** Written by the engine, and shown by every window. */
export interface SyncStatus {
  id: 'status';
  /** Set while a pass transfers data. An idle poll does not set it. */
  progress?: { direction: 'download' | 'upload'; done: number; total: number };
  /** Why the last pass failed. The kind `unreachable` means offline. */
  failure?: SyncFailure;
  /** When a pass last completed, to within a minute. Absent until the first one has. */
  syncedAt?: number;
  /** Includes this device. */
  devices: SyncDevice[];
  /** Sessions that another device deleted in bulk. They stay until `resolveMassDeletion` is called. */
  massDeletion?: { sessionUuids: string[]; deviceNames: string[] };
  /** Objects that cannot be decrypted and that no device has replaced yet. */
  damagedObjectCount?: number;
  /** The keys of the rows from other devices that this version rejects, such as `setting/workbench.colorTheme`. */
  invalidRowKeys?: string[];
}

/** A message in another device's queue. It is only displayed here. */
export interface RemoteQueuedMessage {
  deviceName: string;
  prompt: string;
}
