import { expose, proxy } from 'comlink';
import type { TimePeriod } from '$lib/core/insights/period';
import type { ModelRef } from '$lib/model/provider';
import type { Session } from '$lib/model/session';
import type { SessionListPage, SessionListQuery } from '$lib/core/list';
import { readSessionList, readMatchingSessionIds, readUngroupedSessionIds } from '$lib/db/sessions/list';
import { listEmptyGroupIds, moveGroup, updateGroups } from '$lib/db/sessions/groups';
import * as organise from '$lib/db/sessions/organise';
import { repairListIndexDaily } from '$lib/db/sessions/repairListIndex';
import { watchLiveQuery } from '$lib/db/schema/database';
import { deleteSessions } from '$lib/db/sessions/deleting';
import { acquireLivenessLock } from './liveness';

type SessionAttachments = typeof import('$lib/transfer/sessionAttachment');
type ChatModels = typeof import('$lib/providers/chatModels');
type ForkCommands = typeof import('$lib/db/sessions/fork');
type InsightQueries = typeof import('$lib/db/insights/queries');

/** Imports the queries on first use, so they do not delay the session list. */
const createLazyInsightQuery =
  <Name extends keyof InsightQueries>(name: Name) =>
  async (...args: Parameters<InsightQueries[Name]>) => {
    const query = (await import('$lib/db/insights/queries'))[name] as (...args: unknown[]) => unknown;
    return (await query(...args)) as Awaited<ReturnType<InsightQueries[Name]>>;
  };

const loadPriceLookup = async (models: ModelRef[]) =>
  (await import('$lib/providers/prices/priceLookup')).loadPriceLookup(models);

const catalog = {
  ...organise,
  deleteSessions,
  listEmptyGroupIds,
  moveGroup,
  updateGroups,
  readUngroupedSessionIds,
  readMatches: readMatchingSessionIds,
  readStandup: createLazyInsightQuery('readStandupReport'),
  readTips: createLazyInsightQuery('readUsageTips'),
  readOverview: (period: TimePeriod, firstWeekday: number) =>
    createLazyInsightQuery('readInsightsOverview')(period, firstWeekday, loadPriceLookup),
  exportCostCsv: (period: TimePeriod) => createLazyInsightQuery('exportCostCsv')(period, loadPriceLookup),
  readSessionCost: (id: number) => createLazyInsightQuery('readSessionCost')(id, loadPriceLookup),
  rebuildLedger: createLazyInsightQuery('rebuildLedger'),
  findPrice: async (model: ModelRef, time: number) => (await loadPriceLookup([model]))(model, time),
  selectChatModels: async (...args: Parameters<ChatModels['selectChatModels']>) =>
    (await import('$lib/providers/chatModels')).selectChatModels(...args),
  createSessionAttachment: async (...args: Parameters<SessionAttachments['createSessionAttachment']>) =>
    (await import('$lib/transfer/sessionAttachment')).createSessionAttachment(...args),
  refitSessionAttachment: async (...args: Parameters<SessionAttachments['refitSessionAttachment']>) =>
    (await import('$lib/transfer/sessionAttachment')).refitSessionAttachment(...args),
  createSessionFork: async (id: number, seq?: number, changes?: Partial<Session>) =>
    (await import('$lib/db/sessions/fork')).createSessionFork(id, seq, changes),
  forkSessionToTarget: async (...args: Parameters<ForkCommands['forkSessionToTarget']>) =>
    (await import('$lib/db/sessions/fork')).forkSessionToTarget(...args),
  createSideChat: async (...args: Parameters<ForkCommands['createSideChat']>) =>
    (await import('$lib/db/sessions/fork')).createSideChat(...args),
  /** Returns a function that stops watching. */
  watchList: (
    query: SessionListQuery,
    onPage: (page: SessionListPage) => void,
    onError: (message: string) => void
  ) =>
    proxy(
      watchLiveQuery(
        () => readSessionList(query),
        onPage,
        (error) => onError(String(error))
      )
    )
};

export type CatalogWorkerApi = typeof catalog;

acquireLivenessLock();
expose(catalog);
// Delayed until after the first render. On failure (for example, a full disk), it is retried at the next startup.
setTimeout(() => repairListIndexDaily(Date.now()).catch(() => {}), 5000);
