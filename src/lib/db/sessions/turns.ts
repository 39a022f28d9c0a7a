// Turns are stored in bundles, and the parts of a running or very large turn in segments. These functions hide the
// difference. Write turns inside the transaction that changes their session.
import { range } from 'es-toolkit';
import { toStoredTurn } from '$lib/core/segments';
import { getOwnerSessionId, isAttemptId } from '$lib/model/attempt';
import { bundleTurns, getMaxBundleSeq, unbundleTurns } from '$lib/model/bundle';
import { createPlaceholderTurn, markTurnCorrupted } from '$lib/model/repair';
import { createSegment, MAX_TURN_PARTS, type Segment, type StoredTurn } from '$lib/model/segment';
import type { Session } from '$lib/model/session';
import { getPathFromRoot } from '$lib/model/tree';
import type { Turn, TurnPart } from '$lib/model/turn';
import { db } from '../schema/database';

/** Queries every bundle that contains a seq in [`from`, `to`], and possibly a few later ones. */
export const queryTurnBundles = (session: number, from = 0, to = Infinity) =>
  db.bundles.where('[session+last]').between([session, from], [session, getMaxBundleSeq(to)], true, true);

type TurnKey = Pick<Turn, 'session' | 'seq'>;

/** Queries a turn's segments from index `start` up to but not including `end`. */
export const querySegments = ({ session, seq }: TurnKey, start = 0, end = MAX_TURN_PARTS) =>
  db.segments.where('[session+seq+index]').between([session, seq, start], [session, seq, end]);

/** Reads the bundle entries with seqs from `from` to `to`, inclusive, without their segments. */
export async function readStoredTurnRange(session: number, from = 0, to = Infinity): Promise<StoredTurn[]> {
  if (from > to) return [];
  const bundles = await queryTurnBundles(session, from, to)
    .limit(to - from + 1)
    .toArray();
  return unbundleTurns(bundles).filter(({ seq }) => seq >= from && seq <= to);
}

/** `seqs` must be ascending. One range read is much faster than a get per turn. */
export async function readStoredTurns(session: number, seqs: number[]): Promise<StoredTurn[]> {
  if (!seqs.length) return [];
  const requestedSeqs = new Set(seqs);
  return (await readStoredTurnRange(session, seqs[0], seqs.at(-1))).filter(({ seq }) =>
    requestedSeqs.has(seq)
  );
}

/** Returns the parts of `segments` at their indexes minus `start`. A missing or corrupt segment leaves a hole. */
function placeParts(segments: Segment[], start = 0): TurnPart[] {
  const parts: TurnPart[] = [];
  for (const { index, part } of segments) if (part) parts[index - start] = part;
  return parts;
}

/** Each read is parsed in a task of its own, so a long turn does not block the main thread. */
const SEGMENTS_PER_READ = 200;

/** Returns the turn with its parts from index `start`. A lost part keeps its index as an unknown part. */
export async function loadParts({ segments, ...turn }: StoredTurn, start = 0): Promise<Turn> {
  if (!segments) return { ...turn, parts: turn.parts.slice(start) };
  const reads = range(start, segments.partCount, SEGMENTS_PER_READ).map((index) =>
    querySegments(turn, index, Math.min(index + SEGMENTS_PER_READ, segments.partCount)).toArray()
  );
  const stored = placeParts((await Promise.all(reads)).flat(), start);
  const parts = Array.from({ length: segments.partCount - start }, (_, index): TurnPart => {
    if (!stored[index]) markTurnCorrupted(turn);
    return stored[index] ?? { type: 'unknown', kind: 'damaged' };
  });
  return { ...turn, parts };
}

/** Makes no request for turns that have no segments, which are nearly all. */
export async function loadAllParts(
  turns: StoredTurn[],
  load: (turn: StoredTurn) => Promise<Turn> = loadParts
): Promise<Turn[]> {
  if (!turns.some(({ segments }) => segments)) return turns;
  return Promise.all(turns.map((turn) => (turn.segments ? load(turn) : turn)));
}

/** Reads the turns with seqs from `from` to `to`, inclusive. */
export const readTurnRange = async (session: number, from = 0, to = Infinity): Promise<Turn[]> =>
  loadAllParts(await readStoredTurnRange(session, from, to));

/** Reads a turn without its segments, for callers that need only its status or prompt. */
export const readStoredTurn = async (session: number, seq: number): Promise<StoredTurn | undefined> =>
  (await readStoredTurnRange(session, seq, seq))[0];

/** Reads a turn with its parts from index `start`. */
export async function readTurn(session: number, seq: number, start = 0): Promise<Turn | undefined> {
  const stored = await readStoredTurn(session, seq);
  return stored && loadParts(stored, start);
}

/** `seqs` must be ascending. */
export const readTurns = async (session: number, seqs: number[]): Promise<Turn[]> =>
  loadAllParts(await readStoredTurns(session, seqs));

/** The settled edits of the running turn that was last read. The changes bar reads them again at every step. */
let runningTurnEdits: { key: string; settledCount: number; parts: TurnPart[] } | undefined;

async function readEditParts({ session, seq, uuid, status, segments }: StoredTurn): Promise<TurnPart[]> {
  const key = `${session} ${uuid}`;
  const cached = runningTurnEdits?.key === key && status === 'running' ? runningTurnEdits : undefined;
  const query = cached
    ? querySegments({ session, seq }, cached.settledCount)
    : db.segments.where('editKey').equals([session, seq]);
  const parts = Object.assign(
    [],
    cached?.parts,
    placeParts((await query.toArray()).filter(({ editKey }) => editKey))
  );
  const { settledCount } = segments!;
  if (status === 'running') runningTurnEdits = { key, settledCount, parts: parts.slice(0, settledCount) };
  return parts;
}

/** As `readTurns`, but the `parts` of a segmented turn are sparse, with only the calls that changed files. */
export const readTurnsForEdits = async (session: number, seqs: number[]): Promise<Turn[]> =>
  loadAllParts(await readStoredTurns(session, seqs), async (stored) => {
    const { segments: _, ...turn } = stored;
    return { ...turn, parts: await readEditParts(stored) };
  });

/** Reads the last `count` turns of the visible branch, without their segments. */
export async function readLastStoredTurns(uuid: string, count: number): Promise<StoredTurn[]> {
  const session = await db.sessions.get({ uuid });
  return session
    ? readStoredTurns(session.id, getPathFromRoot(session.parents, session.head).slice(-count))
    : [];
}

/** Reads the turns from the root to `seq`; by default, the visible branch. */
export const readBranch = (session: Session, seq = session.head): Promise<Turn[]> =>
  readTurns(session.id, getPathFromRoot(session.parents, seq));

const BACKWARD_BATCH_TURNS = 64;

/** Yields the bundle entries from turn `seq` back to the root, reading no further than the caller iterates. */
export async function* readBranchBackwards({ id, parents }: Session, seq: number): AsyncIterable<StoredTurn> {
  const path = getPathFromRoot(parents, seq);
  // An attempt stores only its own turn, and shares the earlier ones with its session.
  if (isAttemptId(id)) yield* await readStoredTurns(id, path.splice(-1));
  const owner = getOwnerSessionId(id);
  while (path.length) yield* (await readStoredTurns(owner, path.splice(-BACKWARD_BATCH_TURNS))).reverse();
}

/** Returns every turn of a session, indexed by seq. A missing turn is replaced by a placeholder. */
export async function readTurnTree({ id, parents }: Session): Promise<Turn[]> {
  const stored = await readTurnRange(id);
  const length = Math.max(parents.length, (stored.at(-1)?.seq ?? -1) + 1);
  if (stored.length === length) return stored;
  const bySeq = new Map(stored.map((turn) => [turn.seq, turn]));
  return Array.from(
    { length },
    (_, seq) => bySeq.get(seq) ?? createPlaceholderTurn(id, seq, parents[seq] ?? seq - 1)
  );
}

/** Returns the bundle entries of `turns`, and the segments of those that need them. */
function splitTurns(turns: Turn[]): [StoredTurn[], Segment[]] {
  const stored = turns.map(toStoredTurn);
  const segmentedTurns = turns.filter((_, index) => stored[index]!.segments);
  return [
    stored,
    segmentedTurns.flatMap((turn) => turn.parts.map((part, index) => createSegment(turn, index, part)))
  ];
}

/** The seqs must be unused. Uses `bulkPut`, because `bulkAdd` makes the browser look up each key first. */
export async function addTurns(turns: Turn[]): Promise<void> {
  const [stored, segments] = splitTurns(turns);
  await db.bundles.bulkPut(bundleTurns(stored));
  if (segments.length) await db.segments.bulkPut(segments);
}

/** Gives the turn the next seq, and makes it the head. The caller saves the session. */
export async function appendTurn(session: Session, turn: Omit<Turn, 'session' | 'seq'>): Promise<number> {
  // A corrupt session can have stored turns that are missing from `parents`.
  for (const { seq, parent } of await readStoredTurnRange(session.id, session.parents.length))
    session.parents[seq] = parent;
  const seq = session.parents.push(turn.parent) - 1;
  await addTurns([{ ...turn, session: session.id, seq }]);
  delete session.redoHead;
  delete session.comparison;
  return (session.head = seq);
}

/** Writes a merge result: each turn replaces the stored turn with the same seq, or is added. */
export async function upsertTurns(session: number, turns: Omit<Turn, 'session'>[]): Promise<void> {
  const [stored, segments] = splitTurns(turns.map((turn) => ({ ...turn, session })));
  const remainingTurns = new Map(stored.map((turn) => [turn.seq, turn]));
  const minSeq = turns.reduce((lowest, { seq }) => Math.min(lowest, seq), Infinity);
  const affectedBundles = (await queryTurnBundles(session, minSeq).toArray()).filter(({ turns }) =>
    turns.some(({ seq }) => remainingTurns.has(seq))
  );
  for (const turn of unbundleTurns(affectedBundles))
    if (turn.segments && remainingTurns.has(turn.seq)) await querySegments(turn).delete();
  for (const bundle of affectedBundles)
    bundle.turns = bundle.turns.map((turn) => remainingTurns.get(turn.seq) ?? turn);
  for (const { seq } of unbundleTurns(affectedBundles)) remainingTurns.delete(seq);
  await db.bundles.bulkPut([...affectedBundles, ...bundleTurns([...remainingTurns.values()])]);
  if (segments.length) await db.segments.bulkPut(segments);
}

export const deleteSessionTurns = (session: number) =>
  Promise.all([
    queryTurnBundles(session).delete(),
    db.segments
      .where('[session+seq+index]')
      .between([session], [session + 1])
      .delete()
  ]);
