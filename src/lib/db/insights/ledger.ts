import { isStorageFull } from '$lib/core/errors';
import { unbundleTurns } from '$lib/model/bundle';
import { ROOT_SEQ } from '$lib/model/turn';
import {
  SESSIONS_PER_LEDGER_PAGE,
  getLedgerBlock,
  groupMetricsByPage,
  getUtcDay,
  getTurnMetrics,
  packLedgerPage,
  unpackLedgerPage,
  type LedgerPage,
  type TurnMetrics
} from '$lib/core/insights/ledger';
import type { TimePeriod } from '$lib/core/insights/period';
import { db, runWriteTransaction } from '../schema/database';

async function clearPages(blocks: number[]) {
  const pages = await Promise.all(blocks.map((block) => db.ledger.where({ block }).toArray()));
  await db.ledger.bulkDelete(pages.flat().map(({ day, block }): [number, number] => [day, block]));
  return pages.flat();
}

/** Call it in the transaction that deletes the sessions. */
export async function deleteSessionMetrics(sessions: number[]): Promise<void> {
  const deletedIds = new Set(sessions);
  const pages = await clearPages([...new Set(sessions.map(getLedgerBlock))]);
  const remaining = pages.map((page) =>
    unpackLedgerPage(page).filter(({ session }) => !deletedIds.has(session))
  );
  await db.ledger.bulkPut(remaining.filter((metrics) => metrics.length).map(packLedgerPage));
}

/** Uses one transaction per block, so running sessions are not blocked. */
async function rebuildBlocks(blocks: number[]): Promise<void> {
  for (const block of new Set(blocks)) {
    await runWriteTransaction(async () => {
      const bundles = db.bundles
        .where('[session+last]')
        .between([block * SESSIONS_PER_LEDGER_PAGE], [(block + 1) * SESSIONS_PER_LEDGER_PAGE]);
      await clearPages([block]);
      await db.ledger.bulkPut(
        groupMetricsByPage(getTurnMetrics(unbundleTurns(await bundles.toArray()))).map(packLedgerPage)
      );
    });
  }
}

/** Returns the session count. */
export async function rebuildLedger(): Promise<number> {
  const ids = await db.sessions.toCollection().primaryKeys();
  const storedBlocks = (await db.ledger.orderBy('block').uniqueKeys()) as number[];
  await rebuildBlocks([...ids.map(getLedgerBlock), ...storedBlocks]);
  return ids.length;
}

/**
 * Returns the result of `read`, after rebuilding the blocks in which it finds version 1 entries. So an upgrade reads
 * no turns at startup. Do not call it inside a transaction.
 */
export async function readWithCurrentMetrics<Result extends { metrics: TurnMetrics[] }>(
  read: () => Promise<Result>
): Promise<Result> {
  const result = await read();
  const outdated = result.metrics.filter(({ isOutdated }) => isOutdated);
  if (!outdated.length) return result;
  // On a full disk the entries stay outdated, and their cost is unknown.
  await rebuildBlocks(outdated.map(({ session }) => getLedgerBlock(session))).catch((error) => {
    if (!isStorageFull(error)) throw error;
  });
  return read();
}

/** Returns `pages`, ordered by day, with the current entries of each open turn for which `isIncluded` is true. */
async function addOpenTurns(pages: LedgerPage[], isIncluded: (entry: TurnMetrics) => boolean) {
  const sessions = await Promise.all(
    ['running', 'needsInput'].map((status) => db.sessions.where({ status }).toArray())
  );
  const keys = sessions.flat().map(({ id, openTurn = ROOT_SEQ }): [number, number] => [id, openTurn]);
  const bundles = (await db.bundles.bulkGet(keys)).filter((bundle) => !!bundle);
  for (const metrics of groupMetricsByPage(getTurnMetrics(unbundleTurns(bundles)).filter(isIncluded))) {
    const page = packLedgerPage(metrics);
    const index = pages.findIndex(({ day, block }) => day === page.day && block === page.block);
    if (index < 0) pages.push(page);
    else pages[index] = packLedgerPage([...unpackLedgerPage(pages[index]!), ...metrics]);
  }
  return pages.sort((a, b) => a.day - b.day);
}

/** Reads the entries of every branch of `session`, including those that a fork copied into it. */
export async function readSessionMetrics(session: number): Promise<TurnMetrics[]> {
  const storedPages = await db.ledger.where({ block: getLedgerBlock(session) }).toArray();
  const pages = await addOpenTurns(storedPages, (entry) => entry.session === session);
  return pages.flatMap((page) => unpackLedgerPage(page, session));
}

/**
 * Reads the metrics of the turns started in the period. A turn copied by forks counts once, for the oldest session
 * that contains it.
 */
export async function readTurnMetrics(
  { from, to }: TimePeriod,
  { includesCostOnly = false } = {}
): Promise<TurnMetrics[]> {
  const storedPages = await db.ledger
    .where('[day+block]')
    .between([getUtcDay(from)], [getUtcDay(to) + 1])
    .toArray();
  const pages = await addOpenTurns(storedPages, ({ at }) => at >= from && at < to);
  const metrics: TurnMetrics[] = [];
  const copies: [place: number, copy: TurnMetrics][] = [];
  const indexByIdentity = new Map<number, number>();
  for (const [index, page] of pages.entries()) {
    // Copies of a turn share a day, and a per-day map is much faster than one for the whole period.
    if (page.day !== pages[index - 1]?.day) indexByIdentity.clear();
    for (const entry of unpackLedgerPage(page)) {
      if (entry.at < from || entry.at >= to || (entry.isCostOnly && !includesCostOnly)) continue;
      const metricsIndex = indexByIdentity.get(entry.identity);
      if (metricsIndex === undefined) indexByIdentity.set(entry.identity, metrics.push(entry) - 1);
      else copies.push([metricsIndex, entry]);
    }
  }
  if (!copies.length) return metrics;

  // Ids do not reflect creation order, because a backup may restore a fork before its original.
  const candidateIds = [
    ...new Set(copies.flatMap(([metricsIndex, copy]) => [metrics[metricsIndex]!.session, copy.session]))
  ];
  const sessions = (await db.sessions.bulkGet(candidateIds)).filter((session) => !!session);
  sessions.sort((a, b) => a.createdAt - b.createdAt || +!!a.forkOf - +!!b.forkOf || a.id - b.id);
  const rank = new Map(sessions.map(({ id }, index) => [id, index]));
  for (const [metricsIndex, copy] of copies) {
    if (rank.get(copy.session)! < rank.get(metrics[metricsIndex]!.session)!) metrics[metricsIndex] = copy;
  }
  return metrics;
}
