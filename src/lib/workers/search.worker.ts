import loadSqlite from '@sqlite.org/sqlite-wasm';
import { expose } from 'comlink';
import { watchOutbox } from '$lib/db/sessions/outbox';
import { SearchEngine } from '$lib/search/engine';
import { findSessionsByFile } from '$lib/search/fileSessions';
import { findRelatedSessions } from '$lib/search/related';
import { serveSearchRequests } from '$lib/search/relay';
import type { SearchOptions } from '$lib/search/results';
import { listMatchingSessionIds } from '$lib/search/search';
import type { SearchIndex } from '$lib/search/searchIndex';
import { broadcastMessage } from './channels';
import { isImportRunning, waitForImportEnd } from './importLock';
import { createRestartingWorker } from './restartingWorker';
import { acquireLivenessLock } from './liveness';
import { SEARCH_INDEX_CHANNEL } from './searchChannel';
import type { TokeniserWorkerApi } from './tokeniser.worker';
import { disableUnusedSqliteVfs } from './sqliteConfig';

disableUnusedSqliteVfs();

/** An import uses two cores: one for parsing and one for storing. */
const IMPORT_CORE_COUNT = 2;
let pendingResume: Promise<unknown> | undefined;

async function hasSpareCore(engine: SearchEngine): Promise<boolean> {
  if (navigator.hardwareConcurrency > IMPORT_CORE_COUNT || !(await isImportRunning())) return true;
  pendingResume ??= waitForImportEnd().then(() => ((pendingResume = undefined), engine.startIndexing()));
  return false;
}

const tokeniser = createRestartingWorker<TokeniserWorkerApi>(
  () => new Worker(new URL('./tokeniser.worker.ts', import.meta.url), { type: 'module' })
);

const enginePromise = loadSqlite().then((sqlite) => {
  const engine: SearchEngine = new SearchEngine(sqlite, {
    changed: () => broadcastMessage(SEARCH_INDEX_CHANNEL, null),
    hasSpareCore: () => hasSpareCore(engine),
    helper: { readRows: (spans) => tokeniser.ask((api) => api.readRows(spans)), stop: tokeniser.stop }
  });
  watchOutbox(() => engine.startIndexing());
  return engine;
});

const bindToIndex =
  <Parameters extends unknown[], Result>(
    query: (index: SearchIndex, ...parameters: Parameters) => Promise<Result>
  ) =>
  async (...parameters: Parameters) =>
    (await enginePromise).runQuery((index) => query(index, ...parameters));

const api = {
  search: async (query: string, options?: SearchOptions) => (await enginePromise).search(query, options),
  listMatchingIds: bindToIndex(listMatchingSessionIds),
  findRelated: bindToIndex(findRelatedSessions),
  findByFile: bindToIndex(findSessionsByFile),
  rebuild: async () => (await enginePromise).rebuild()
};

export type SearchWorkerApi = typeof api;

// If SQLite does not load, the next search starts another worker.
acquireLivenessLock(enginePromise);
expose(api);
serveSearchRequests(api.search);
