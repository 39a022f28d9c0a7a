import { getPlannedChanges, isSameApprovalRequest } from '$lib/core/approvals';
import { getErrorMessage } from '$lib/core/errors';
import type { Session } from '$lib/model/session';
import type { RunStep } from '$lib/core/step';
import type { ApprovalRequest, ToolPart } from '$lib/model/turn';
import { startToolCall } from '$lib/db/runs/calls';
import { transitionToolCall, commitStep } from '$lib/db/runs/run';
import { findLastSeenHash } from '$lib/db/runs/seenFiles';
import type { ToolAction, RunnerEnvironment, AgentTool, ProgressReporter, ToolOutcome } from './environment';
import { ToolCallError, DirectoryAccessError, createStaleFileError } from './failures';
import { runInterruptibleStep } from './interruption';
import { retryWriteUntilSuccess } from './retryWrite';
import { createThrottle } from '$lib/core/throttle';

const ROUNDS_PER_CONFIRMATION = 50;
const PROGRESS_INTERVAL_MS = 250;

type ToolStep = Extract<RunStep, { kind: 'tool' }>;

export async function runToolStep(session: Session, step: ToolStep, env: RunnerEnvironment): Promise<void> {
  const { turn, index, call } = step;
  const roundLimitRequest = getRoundLimitRequest(step);
  if (roundLimitRequest) return void (await startToolCall(step, { ask: roundLimitRequest }));

  let action: ToolAction;
  try {
    action = await reviewToolCall(session, step, env);
  } catch (error) {
    if (error instanceof DirectoryAccessError) await commitStep(turn, { needsAccess: true }, env.clock.now());
    else
      await transitionToolCall(turn, index, call.state, { state: 'error', output: getErrorMessage(error) });
    return;
  }

  if (action.prepare) {
    await runInterruptibleStep({ session: session.id, yieldsToSteer: true }, (signal) =>
      runWithProgress(step, call.state, (report) => action.prepare!(signal, report)).catch(() => {})
    );
    // The next step reviews the call again, unless the user has interrupted it.
    return;
  }

  if (action.isRepeatable && !action.ask && call.state === 'requested')
    return completeToolCall(session, step, action, env, 'requested');
  // Persist `running` first, so that after a crash the call's outcome is known to be uncertain.
  if (await startToolCall(step, action)) await completeToolCall(session, step, action, env);
}

/** Runs the `action` of a call whose stored state is `state`, and stores its outcome. */
async function completeToolCall(
  session: Session,
  step: ToolStep,
  action: ToolAction,
  env: RunnerEnvironment,
  state: ToolPart['state'] = 'running'
) {
  const { turn, index, call } = step;
  const saveChanges = (changes: Parameters<typeof transitionToolCall>[3]) =>
    retryWriteUntilSuccess(() => transitionToolCall(turn, index, state, changes), env);
  const { followUp, ...outcome } = await runInterruptibleStep(
    { session: session.id, yieldsToSteer: false },
    (signal) => runWithProgress(step, state, (report) => executeAction(action, signal, report))
  );
  if (!followUp) return void (await saveChanges({ ...outcome, state: outcome.state ?? 'done' }));

  await saveChanges(outcome);
  const runningStep = { ...step, call: { ...call, state: 'running' as const, ask: undefined } };
  if (await retryWriteUntilSuccess(() => startToolCall(runningStep, followUp), env))
    await completeToolCall(session, step, followUp, env);
  // Does nothing if the call now awaits approval. Otherwise the user has stopped or steered the turn.
  else await saveChanges({ state: 'cancelled' });
}

/** Saves what `run` reports on the call, for as long as the call's state is `state`. */
async function runWithProgress<Result>(
  { turn, index }: ToolStep,
  state: ToolPart['state'],
  run: (reportProgress: ProgressReporter) => Promise<Result>
): Promise<Result> {
  let getProgress: Parameters<ProgressReporter>[0];
  let saving: Promise<unknown> = Promise.resolve();
  const throttledSave = createThrottle(() => {
    // Progress is not worth a retry, because the outcome replaces it.
    saving = transitionToolCall(turn, index, state, getProgress()).catch(() => {});
  }, PROGRESS_INTERVAL_MS);
  // Most calls end before this, and so write no progress.
  let delay: ReturnType<typeof setTimeout> | undefined;
  let isDelayOver = false;
  try {
    return await run((getLatestProgress) => {
      getProgress = getLatestProgress;
      if (isDelayOver) throttledSave.request();
      delay ??= setTimeout(() => ((isDelayOver = true), throttledSave.request()), PROGRESS_INTERVAL_MS);
    });
  } finally {
    clearTimeout(delay);
    throttledSave.cancel();
    await saving;
  }
}

/** The first call after every `ROUNDS_PER_CONFIRMATION` rounds requires the user's confirmation to continue. */
function getRoundLimitRequest({ turn, call }: ToolStep): ApprovalRequest | undefined {
  const { roundCount, lastRound } = turn.segments;
  if (call.ask || call.round === lastRound || !roundCount || roundCount % ROUNDS_PER_CONFIRMATION) return;
  return { kind: 'rounds', rounds: roundCount };
}

async function reviewToolCall(
  session: Session,
  { turn, call }: ToolStep,
  env: RunnerEnvironment
): Promise<ToolAction> {
  const tool = findTool((await env.createAgent(session, turn)).tools, call.name);
  const action = await tool.review(call.input, {
    sessionId: session.id,
    call,
    findLastSeenHash: (path, options) =>
      findLastSeenHash(
        session,
        turn.seq,
        path,
        ({ name, round }) => !!options?.beforeResponse && name === 'read_file' && round === call.round
      )
  });
  // The approval covers only the diff that was shown.
  const approvedChanges = getPlannedChanges(call.ask);
  if (approvedChanges.length && !isSameApprovalRequest(call.ask, action.ask))
    throw createStaleFileError(...approvedChanges.map(({ path }) => path));
  return action;
}

function findTool(tools: AgentTool[], name: string): AgentTool {
  const tool = tools.find((tool) => tool.name === name);
  if (tool) return tool;
  const available = tools.map(({ name }) => name).join(', ') || 'none';
  throw new Error(`There is no tool named ${JSON.stringify(name)}. Available tools: ${available}.`);
}

async function executeAction(
  action: ToolAction,
  signal: AbortSignal,
  reportProgress: ProgressReporter
): Promise<ToolOutcome> {
  try {
    return await action.run(signal, reportProgress);
  } catch (error) {
    if (error instanceof ToolCallError) return { ...error.outcome, state: 'error', output: error.message };
    if (!signal.aborted) return { state: 'error', output: getErrorMessage(error) };
    return { state: 'cancelled', output: 'The user stopped this call. It may or may not have taken effect.' };
  }
}
