import { expose, proxy } from 'comlink';
import { setSqliteLoader } from '$lib/formats/input/sqliteFile';
import { listOtherBackupFiles } from '$lib/transfer/backup/otherBackups';
import { pickUpOtherBackups } from '$lib/transfer/backup/pickup';
import { createChatExport } from '$lib/transfer/exportChat';
import { openChatDocument } from '$lib/transfer/exportDocument';
import {
  runImport,
  type ImportOptions,
  type FileWithPath,
  type ImportProgress
} from '$lib/transfer/import/pipeline';
import { rescanHistoryDirectories } from '$lib/transfer/import/rescan';
import { requestLiveResponses } from './liveResponses';
import { installSyncHooks } from './syncHooks';
import { acquireLivenessLock } from './liveness';
import { disableUnusedSqliteVfs } from './sqliteConfig';

const PROGRESS_INTERVAL_MS = 250;

setSqliteLoader(async () => {
  disableUnusedSqliteVfs();
  return (await import('@sqlite.org/sqlite-wasm')).default();
});

const cancellation = new AbortController();
const files: (File | FileWithPath)[] = [];

type ProgressListener = (progress: ImportProgress) => void;

function createImportOptions(listener?: ProgressListener): ImportOptions {
  let lastReportedAt = -Infinity;
  function onProgress(progress: ImportProgress): void {
    if (performance.now() - lastReportedAt < PROGRESS_INTERVAL_MS) return;
    lastReportedAt = performance.now();
    listener?.(progress);
  }
  return { signal: cancellation.signal, onProgress };
}

const api = {
  addFiles: (batch: typeof files) => void files.push(...batch),
  async addBackupFiles(parent: FileSystemDirectoryHandle, ownSubdirectory: string) {
    for (const file of await listOtherBackupFiles(parent, ownSubdirectory)) files.push(file);
  },
  pickUpOtherBackups: async (parent: FileSystemDirectoryHandle, ownSubdirectory: string) =>
    void (await pickUpOtherBackups(parent, ownSubdirectory)),
  /** Imports the files that were added. */
  runImport: (listener?: ProgressListener, restoreDeleted = false) =>
    runImport(files, { ...createImportOptions(listener), restoreDeleted }),
  rescan: (directories: string[], listener?: ProgressListener) =>
    rescanHistoryDirectories(directories, createImportOptions(listener)),
  /** Aborts the import, which then resolves with a report of what it had stored. */
  cancel: () => cancellation.abort(),
  exportChat: async (uuid: string) => createChatExport(uuid, { liveResponses: await requestLiveResponses() }),
  async openChatDocument(uuid: string) {
    const chatDocument = await openChatDocument(uuid, await requestLiveResponses());
    return chatDocument && proxy(chatDocument);
  }
};

export type TransferWorkerApi = typeof api;

installSyncHooks();
acquireLivenessLock();
expose(api);
