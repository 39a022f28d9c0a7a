import type { SyncStorage } from '$lib/model/sync';
import type { RemoteStore } from '../remoteStore';
import type { HttpOptions } from './http';
import { createS3Store } from './s3';
import { createSplittingStore } from './splittingStore';
import { createWebDavStore } from './webdav';

export const createRemoteStore = (storage: SyncStorage, options: HttpOptions = {}): RemoteStore =>
  createSplittingStore(
    storage.kind === 's3' ? createS3Store(storage, options) : createWebDavStore(storage, options)
  );
