// Queries for the reports and the Insights page. Each starts from one key range of the ledger.
import type { PriceLookup } from '$lib/core/cost/turnCost';
import { formatCostCsv } from '$lib/core/insights/costCsv';
import {
  fillMissingCosts,
  listUnpricedModels,
  sumSessionCost,
  type SessionCost
} from '$lib/core/insights/costs';
import type { TurnMetrics } from '$lib/core/insights/ledger';
import { buildOverview, type SessionOrigin, type InsightsOverview } from '$lib/core/insights/overview';
import { getLastDaysPeriod, type TimePeriod } from '$lib/core/insights/period';
import { createStandupEntry, filterVisibleSeqs, type StandupReport } from '$lib/core/insights/standup';
import { findTips, TIP_PERIOD_DAYS, type UsageTip, type TipTopic } from '$lib/core/insights/tips';
import type { ModelRef } from '$lib/model/provider';
import { isInsightTurn } from '$lib/model/turn';
import { readSessionMetrics, readTurnMetrics, readWithCurrentMetrics } from './ledger';
import { listKeyCombinations } from '../sessions/listRanges';
import { db, getListIndexName, LIST_INDEXES } from '../schema/database';
import { readExistingSessions } from '../sessions/sessions';
import { readTurn, readTurns } from '../sessions/turns';

export { rebuildLedger } from './ledger';

const MAX_STANDUP_ENTRIES = 100;
const MAX_SAMPLED_TURNS = 5000;

const runInsightsQuery = <Result>(query: () => Promise<Result>) =>
  db.transaction('r', [db.ledger, db.sessions, db.bundles, db.segments, db.workspaces], query);

const sortLatestFirst = (metrics: TurnMetrics[]) => metrics.sort((a, b) => b.at - a.at);

/** Returns each session's seqs, ascending. Sessions keep their order in `metrics`. */
function groupSeqsBySession(metrics: TurnMetrics[]): Map<number, number[]> {
  const seqs = new Map<number, number[]>();
  for (const { session, seq } of metrics) {
    if (!seqs.has(session)) seqs.set(session, []);
    seqs.get(session)!.push(seq);
  }
  for (const sessionSeqs of seqs.values()) sessionSeqs.sort((a, b) => a - b);
  return seqs;
}

/**
 * If `period.to` is after `now`, also includes sessions that are running or need input, regardless of when they
 * started.
 */
export const readStandupReport = (period: TimePeriod, now: number): Promise<StandupReport> =>
  runInsightsQuery(async () => {
    const listIdsByStatus = (status: string) =>
      period.to > now ? db.sessions.where({ status }).primaryKeys() : [];
    const [metrics, workspaces, waiting, running] = await Promise.all([
      readTurnMetrics(period),
      db.workspaces.toArray(),
      listIdsByStatus('needsInput'),
      listIdsByStatus('running')
    ]);
    const sessionSeqsById = groupSeqsBySession(sortLatestFirst(metrics));
    const ids = [...new Set([...waiting, ...running, ...sessionSeqsById.keys()])];
    const entries = await Promise.all(
      (await readExistingSessions(ids.slice(0, MAX_STANDUP_ENTRIES))).map(async (session) => {
        const seqs = sessionSeqsById.get(session.id) ?? [];
        const seq = filterVisibleSeqs(session, seqs).at(-1) ?? seqs.at(-1) ?? session.head;
        const last = await readTurn(session.id, seq);
        if (!last || isInsightTurn(last)) return [];
        const workspace = workspaces.find(({ id }) => id === session.workspace)?.name;
        return { ...createStandupEntry(session, seqs, last), workspace };
      })
    );
    const listed = entries.flat();
    const sessions = listed.length + Math.max(0, ids.length - MAX_STANDUP_ENTRIES);
    return { period, entries: listed, sessions, turns: metrics.length };
  });

export const readUsageTips = (topic: TipTopic, now: number): Promise<{ tips: UsageTip[]; turns: number }> =>
  runInsightsQuery(async () => {
    const metrics = sortLatestFirst(await readTurnMetrics(getLastDaysPeriod(now, TIP_PERIOD_DAYS))).slice(
      0,
      MAX_SAMPLED_TURNS
    );
    const sessionSeqsById = groupSeqsBySession(metrics);
    const samples = await Promise.all(
      (await readExistingSessions([...sessionSeqsById.keys()])).map(async (session) => ({
        session,
        turns: await readTurns(session.id, sessionSeqsById.get(session.id)!)
      }))
    );
    return { tips: findTips(topic, samples), turns: metrics.length };
  });

/** Up to this many sessions, reading their rows is faster than reading the index keys of all sessions. */
const MAX_ROW_READ_SESSIONS = 600;

/** Above `MAX_ROW_READ_SESSIONS`, origins come from the keys of the list index and no row is read. */
async function readOrigins(metrics: TurnMetrics[]): Promise<Map<number, SessionOrigin>> {
  const ids = new Set<number>();
  if (metrics.every(({ session }) => ids.add(session).size <= MAX_ROW_READ_SESSIONS))
    return new Map((await readExistingSessions([...ids])).map((session) => [session.id, session]));

  const fields = LIST_INDEXES.workspace;
  const origins = new Map<number, SessionOrigin>();
  const scopes = ['', ...(await db.workspaces.toCollection().primaryKeys())];
  const combinationsByScope = await Promise.all(
    scopes.map((workspace) => listKeyCombinations(fields, [workspace]))
  );
  await Promise.all(
    combinationsByScope.flat().map(async (values) => {
      const origin = { workspace: String(values[0]), source: String(values[fields.indexOf('source')]) };
      const range = db.sessions.where(getListIndexName(fields)).between(values, [...values, []]);
      for (const id of await range.primaryKeys()) origins.set(id, origin);
    })
  );
  return origins;
}

/** Supplies prices for entries that have no recorded cost. It is injected, because `db` cannot import the catalogue. */
export type PriceLookupLoader = (models: ModelRef[]) => Promise<PriceLookup>;

async function readPricedMetrics<Result extends { metrics: TurnMetrics[] }>(
  query: () => Promise<Result>,
  loadPriceLookup: PriceLookupLoader
): Promise<Result> {
  const result = await readWithCurrentMetrics(() => runInsightsQuery(query));
  fillMissingCosts(result.metrics, await loadPriceLookup(listUnpricedModels(result.metrics)));
  return result;
}

const readPricedPeriod = (period: TimePeriod, loadPriceLookup: PriceLookupLoader) =>
  readPricedMetrics(async () => {
    const metrics = await readTurnMetrics(period, { includesCostOnly: true });
    return { metrics, origins: await readOrigins(metrics) };
  }, loadPriceLookup);

export async function readInsightsOverview(
  period: TimePeriod,
  firstWeekday: number,
  loadPriceLookup: PriceLookupLoader
): Promise<InsightsOverview> {
  const { metrics, origins } = await readPricedPeriod(period, loadPriceLookup);
  return buildOverview(metrics, origins, period, firstWeekday);
}

export async function exportCostCsv(period: TimePeriod, loadPriceLookup: PriceLookupLoader): Promise<string> {
  const { metrics, origins } = await readPricedPeriod(period, loadPriceLookup);
  const workspaceNames = new Map((await db.workspaces.toArray()).map(({ id, name }) => [id, name]));
  return formatCostCsv(metrics, origins, workspaceNames);
}

export async function readSessionCost(id: number, loadPriceLookup: PriceLookupLoader): Promise<SessionCost> {
  const { metrics, session } = await readPricedMetrics(
    async () => ({ metrics: await readSessionMetrics(id), session: await db.sessions.get(id) }),
    loadPriceLookup
  );
  return sumSessionCost(metrics, session?.forkOf === undefined ? -Infinity : session.createdAt);
}
