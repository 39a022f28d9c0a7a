// What a runner reads and commits while it holds a session's lock.
import { sumSpending } from '$lib/core/cost/limits';
import { addRequestToTurn, type MeteredRequest } from '$lib/core/cost/turnCost';
import { mergePendingBatch, getNextBatch, hasPendingSteer } from '$lib/core/pending';
import type { LiveResponseRow, Session } from '$lib/model/session';
import { getNextStep, type RunState } from '$lib/core/step';
import type { BlobRecord } from '$lib/model/record';
import type { OpenTurn } from '$lib/model/segment';
import type { TurnPart, ToolPart, Turn, TokenUsage } from '$lib/model/turn';
import { storeBlobs } from '../files/blobs';
import { readSessionOrAttempt } from './attempts';
import { appendParts, saveCurrentCall, saveTurnHeader } from './openTurn';
import { enqueueCancellation } from './cloudCancellations';
import { addSpending } from '../insights/spending';
import { pauseFollowingMessages, updateSessionState, queryPendingMessages } from './runState';
import { db, runWriteTransaction, watchLiveQuery } from '../schema/database';
import { appendTurn } from '../sessions/turns';

/** Includes the IDs of running attempts, in the order of their turns. */
export const listRunningSessionIds = (): Promise<number[]> =>
  db.transaction('r', db.sessions, db.attempts, async () => [
    ...(await db.sessions.where({ status: 'running' }).primaryKeys()),
    ...(await db.attempts.toArray()).flatMap(({ id, status }) => (status === 'running' ? id : [])).reverse()
  ]);

/** Resolves when `isExpected` returns true for the row of session `id`, which is undefined if it was deleted. */
export const waitForSession = (id: number, isExpected: (session: Session | undefined) => boolean) =>
  new Promise<void>((resolve, reject) => {
    const unwatch = watchLiveQuery(
      () => db.sessions.get(id),
      (session) => {
        if (!isExpected(session)) return;
        unwatch();
        resolve();
      },
      reject
    );
  });

export const readLiveResponse = (session: number): Promise<LiveResponseRow | undefined> =>
  db.live.get(session);

export const saveLiveResponse = (live: LiveResponseRow) =>
  db.transaction('rw', db.sessions, db.attempts, db.live, async () => {
    // A late write must not recreate the text of a deleted session.
    if ((await readSessionOrAttempt(live.session))?.openTurn === live.seq) await db.live.put(live);
  });

/** Returns the reason to abort the current step, or `undefined` if there is none. */
export async function readInterruption(id: number): Promise<'stop' | 'steer' | undefined> {
  const [session, pending] = await db.transaction('r', db.sessions, db.attempts, db.pending, async () =>
    Promise.all([readSessionOrAttempt(id), queryPendingMessages(id).toArray()])
  );
  if (!session || session.stopping) return 'stop';
  if (hasPendingSteer(pending)) return 'steer';
}

/**
 * Creates a turn from the next pending batch. The queue is re-read in the transaction, so a removed message is
 * never sent.
 */
export const dispatchNextBatch = (id: number, now: number) =>
  updateSessionState(id, async ({ session, open, pending }) => {
    const [first, ...rest] = getNextBatch(pending);
    if (!first || getNextStep({ session, open, pending }).kind !== 'dispatch') return;
    await db.pending.bulkDelete([first, ...rest].map(({ id }) => id));
    session.openTurn = await appendTurn(session, {
      ...mergePendingBatch(first, ...rest),
      uuid: crypto.randomUUID(),
      parent: session.head,
      parts: [],
      status: 'running',
      startedAt: now
    });
  });

type TurnKey = Pick<Turn, 'session' | 'seq'>;
type OpenTurnCommand<Result> = (open: OpenTurn, state: RunState) => Promise<Result> | Result;

/** Runs `command` in a session update. Does nothing if `turn` is no longer open. */
export const runOnOpenTurn = <Result>(turn: TurnKey, command: OpenTurnCommand<Result>) =>
  updateSessionState(turn.session, async (state) =>
    state.open?.seq === turn.seq ? command(state.open, state) : undefined
  );

/** Applies `change` to the open turn's header fields. Does nothing if `turn` is no longer open. */
export const updateOpenTurn = <Result>(turn: TurnKey, change: OpenTurnCommand<Result>) =>
  runOnOpenTurn(turn, async (open, state) => {
    const result = await change(open, state);
    await saveTurnHeader(open);
    return result;
  });

export interface StepProgress extends Pick<Turn, 'needsAccess' | 'compactionRequest' | 'spendingRequest'> {
  parts?: TurnPart[];
  /** The content of the `file` parts. */
  blobs?: BlobRecord[];
  /** The model requests since the last commit, including those that failed. */
  requests?: MeteredRequest[];
  /** The context size after the step's last successful request. */
  usage?: Pick<TokenUsage, 'context'>;
  end?: Pick<Turn, 'status' | 'error'>;
}

/** Appends a step's `parts` to the turn and deletes the `live` row that buffered them. */
export const commitStep = (turn: TurnKey, progress: StepProgress, now: number) =>
  runWriteTransaction(async () => {
    const { parts = [], blobs = [], requests = [], usage, end } = progress;
    const { needsAccess, compactionRequest, spendingRequest } = progress;
    const spending = sumSpending(requests);
    // The day's spending includes a request whose session was deleted while it ran.
    if (spending.usd) await addSpending(turn.session, spending, now);
    await runOnOpenTurn(turn, async (open, state) => {
      if (needsAccess) open.needsAccess = true;
      if (compactionRequest) open.compactionRequest = compactionRequest;
      if (spendingRequest) open.spendingRequest = spendingRequest;
      for (const request of requests) addRequestToTurn(open, request);
      if (usage && open.usage) open.usage.context = usage.context;
      // The counts of the request that was streaming were lost with its runner.
      if (end?.status === 'interrupted' && parts.length && open.cost?.usd) open.cost.isPartial = true;
      await db.live.delete(open.session);
      await storeBlobs(open.session, blobs);
      if (end) await closeTurn(Object.assign(open, end, { endedAt: now }), state);
      await appendParts(state.session, open, parts);
    });
  });

async function closeTurn(turn: OpenTurn, { session }: RunState): Promise<void> {
  delete turn.compactionRequest;
  delete turn.needsAccess;
  delete turn.spendingRequest;
  delete turn.remote?.hold;
  if (turn.status === 'stopped') await enqueueCancellation(turn);
  if (turn.status === 'failed' || turn.status === 'interrupted') await pauseFollowingMessages(session.id);
  if (turn.status !== 'stopped' && session.shelf !== 'archived') session.unread = 1;
  session.activeAt = turn.endedAt ?? session.activeAt;
  delete session.openTurn;
  delete session.stopping;
}

/** Applies `changes` if the call's state is `from`. Otherwise returns false, as when two windows answer. */
export const transitionToolCall = (
  turn: TurnKey,
  index: number,
  from: ToolPart['state'],
  { blobs = [], ...changes }: Partial<ToolPart> & { blobs?: BlobRecord[] }
) =>
  runOnOpenTurn(turn, async (open, { session }) => {
    if (open.segments.settledCount !== index || open.call?.state !== from) return false;
    await storeBlobs(session.id, blobs);
    await saveCurrentCall(session, open, changes);
    return true;
  });

export const listSessionsNeedingInput = (): Promise<Session[]> =>
  db.sessions.where({ status: 'needsInput' }).toArray();
