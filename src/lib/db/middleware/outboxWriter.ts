// Middleware that logs every session and turn write in the same transaction, so callers do not have to update the
// search index.
import type { DBCore, DBCoreKeyRange, DBCoreMutateRequest, DBCoreMutateResponse, Middleware } from 'dexie';
import { isAttemptId } from '$lib/model/attempt';
import { unbundleTurns } from '$lib/model/bundle';
import { getPartPosition, isCallInProgress, type Segment } from '$lib/model/segment';
import { extendWriteScope } from './transactionScope';

/** One row for a whole bulk write. It holds no text. */
export interface OutboxEntry {
  id: number;
  /** Distinguishes this row from one with the same `id` in a database that was cleared and repopulated. */
  nonce: number;
  /** Maps each session id to the lowest changed position (see `getPartPosition`), or to `null` if no turn changed. */
  changes: Map<number, number | null>;
  /** The entry does not start background indexing. A later entry or a search indexes it. */
  isDeferred?: boolean;
}

type ChangeExtractor = (
  request: DBCoreMutateRequest,
  response: DBCoreMutateResponse
) => OutboxEntry['changes'] | 'everything';

const FULL_KEY_RANGE: DBCoreKeyRange = { type: 2, lower: 0, upper: Infinity };

function getLowestPositions(
  keys: { session: number; seq: number; index?: number }[]
): OutboxEntry['changes'] {
  const positions = new Map<number, number>();
  for (const { session, seq, index } of keys.filter((key) => !isAttemptId(key.session)))
    positions.set(session, Math.min(getPartPosition(seq, index), positions.get(session) ?? Infinity));
  return positions;
}

const getWrittenRows = (request: DBCoreMutateRequest) => ('values' in request ? request.values : []);

/** An index commit rewrites some hundred KB however little it adds, so this many parts of a turn share one. */
const SEGMENTS_PER_INDEX_COMMIT = 8;

const canDeferIndexing = (table: string, request: DBCoreMutateRequest): boolean =>
  table === 'segments' &&
  getWrittenRows(request).every(({ index }: Segment) => index % SEGMENTS_PER_INDEX_COMMIT);

const TRACKED_TABLES: Record<string, ChangeExtractor> = {
  sessions(request, { results = [] }) {
    if (request.type === 'deleteRange') return 'everything';
    const ids: unknown[] = request.type === 'delete' ? request.keys : results;
    return new Map(ids.filter((id) => typeof id === 'number').map((id) => [id, null]));
  },
  // A segmented turn's header has no new text after its segment 0, which is logged. Turns are deleted only with
  // their session.
  bundles: (request) =>
    getLowestPositions(unbundleTurns(getWrittenRows(request)).filter(({ segments }) => !segments)),
  segments: (request) =>
    getLowestPositions(getWrittenRows(request).filter(({ part }: Segment) => !isCallInProgress(part)))
};

export const outboxMiddleware: Middleware<DBCore> = {
  stack: 'dbcore',
  name: 'outbox',
  create: (core) => ({
    transaction: extendWriteScope(core, Object.keys(TRACKED_TABLES), 'outbox'),
    table(name) {
      const table = core.table(name);
      const extractChanges = TRACKED_TABLES[name];
      if (!extractChanges) return table;
      return {
        ...table,
        mutate: (request) =>
          table.mutate(request).then((response) => {
            const changes = extractChanges(request, response);
            if (changes !== 'everything' && !changes.size) return response;
            const { trans } = request;
            // Clearing the log makes every reader restart from scratch and needs no storage space.
            const outboxRequest: DBCoreMutateRequest =
              changes === 'everything'
                ? { type: 'deleteRange', trans, range: FULL_KEY_RANGE }
                : {
                    type: 'add',
                    trans,
                    values: [{ nonce: Math.random(), changes, isDeferred: canDeferIndexing(name, request) }]
                  };
            return core
              .table('outbox')
              .mutate(outboxRequest)
              .then(({ failures }) => (failures[0] ? Promise.reject(failures[0]) : response));
          })
      };
    }
  })
};
