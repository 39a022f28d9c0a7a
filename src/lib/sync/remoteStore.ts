// The storage that devices share. It only sees encrypted objects with random names.
import type { RemoteStoreErrorKind } from '$lib/model/sync';

export type StoredBytes = Uint8Array<ArrayBuffer>;

export interface RemoteObject {
  /** The last path segment. */
  name: string;
  /** In bytes. */
  size?: number;
  /** Epoch milliseconds by the server's clock. The engine measures this device's clock offset with it. */
  modifiedAt?: number;
}

/**
 * A path is relative to the configured URL and matches `[a-z0-9.-]` segments joined by `/`, such as
 * `skein/log/abc.age`. Every method rejects with a `RemoteStoreError`, and may be called concurrently.
 */
export interface RemoteStore {
  /** Lists the objects directly in `directory`, from every page. A missing directory gives `[]`. */
  list(directory: string): Promise<RemoteObject[]>;
  /** Resolves to undefined if the object does not exist. */
  get(path: string): Promise<StoredBytes | undefined>;
  /** Creates or replaces the object, and creates missing parent directories. */
  put(path: string, bytes: StoredBytes): Promise<void>;
  /** Succeeds if the object does not exist. */
  delete(path: string): Promise<void>;
}

export const getParentPath = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export class RemoteStoreError extends Error {
  override readonly name = 'RemoteStoreError';

  constructor(
    readonly kind: RemoteStoreErrorKind,
    message: string = kind,
    /** From the `Retry-After` header. */
    readonly retryAfterMs?: number
  ) {
    super(message);
  }
}
