// Middleware that updates the ledger in the same transaction as every turn write, so callers do not have to.
import type { DBCore, DBCoreTransaction, Middleware } from 'dexie';
import { unbundleTurns } from '$lib/model/bundle';
import {
  getLedgerBlock,
  groupMetricsByPage,
  getUtcDay,
  getTurnMetrics,
  packLedgerPage,
  unpackLedgerPage,
  type TurnMetrics
} from '$lib/core/insights/ledger';
import { extendWriteScope } from './transactionScope';

/** Serializes ledger updates per transaction, so that concurrent writes do not read a stale page. */
const pendingLedgerWrites = new WeakMap<DBCoreTransaction, Promise<unknown>>();

function writeLedgerPages(core: DBCore, trans: DBCoreTransaction, pages: TurnMetrics[][]) {
  const ledger = core.table('ledger');
  const keys = pages.map(([entry]) => [getUtcDay(entry!.at), getLedgerBlock(entry!.session)]);
  return ledger
    .getMany({ trans, keys })
    .then((stored) => {
      const values = pages.map((metrics, index) =>
        packLedgerPage(stored[index] ? [...unpackLedgerPage(stored[index]), ...metrics] : metrics)
      );
      return ledger.mutate({ type: 'put', trans, values });
    })
    .then(({ failures }) => {
      for (const failure of Object.values(failures)) throw failure;
    });
}

export const ledgerMiddleware: Middleware<DBCore> = {
  stack: 'dbcore',
  name: 'ledger',
  create: (core) => ({
    transaction: extendWriteScope(core, ['bundles'], 'ledger'),
    table(name) {
      const table = core.table(name);
      if (name !== 'bundles') return table;
      return {
        ...table,
        mutate: (request) =>
          table.mutate(request).then((response) => {
            // Turns are deleted only with their session, which `deleteSessionMetrics` handles.
            const bundles = 'values' in request ? request.values : [];
            const turns = unbundleTurns(bundles.filter((_, index) => !response.failures[index]));
            // A page can be 100 KB, so an agent's steps do not rewrite it. Readers add the open turns.
            const pages = groupMetricsByPage(
              getTurnMetrics(turns.filter(({ status, segments }) => status !== 'running' || !segments))
            );
            if (!pages.length) return response;
            const { trans } = request;
            const writePages = () => writeLedgerPages(core, trans, pages);
            const ledgerWrite = pendingLedgerWrites.get(trans)?.then(writePages) ?? writePages();
            pendingLedgerWrites.set(trans, ledgerWrite);
            return ledgerWrite.then(() => response);
          })
      };
    }
  })
};
