import { omit } from 'es-toolkit';
import { buildContext } from '$lib/core/context';
import { SpendingLimitError } from '$lib/core/cost/limits';
import { toTurnError } from '$lib/core/errors';
import { getFinishErrorCode, ModelError, type ModelRequest } from '$lib/core/model';
import { createOmissionNotice, hasOmissionNotice, planContext, type Omission } from '$lib/core/omissions';
import { getOptionSupport } from '$lib/core/options';
import { getPromptDates } from '$lib/core/promptDate';
import {
  COMPACTION_THRESHOLD_RATIO,
  estimatePromptTokens,
  getUsedTokens,
  measureContext
} from '$lib/core/tokens';
import type { ModelInfo } from '$lib/model/provider';
import type { OpenTurn } from '$lib/model/segment';
import type { Session } from '$lib/model/session';
import {
  getBlobHashes,
  getRequestOptions,
  isFunctionCall,
  joinTextParts,
  type Turn,
  type TurnError
} from '$lib/model/turn';
import { readBlobs, storeBlobs } from '$lib/db/files/blobs';
import { readContextTurns } from '$lib/db/runs/context';
import { runOnOpenTurn, type StepProgress } from '$lib/db/runs/run';
import { readSession } from '$lib/db/sessions/sessions';
import { readTurn } from '$lib/db/sessions/turns';
import { updateModelInfo } from '$lib/db/settings/providers';
import { completeOptionSupport } from '$lib/providers/completeOptionSupport';
import { createAutoContinuePrompt } from './autopilot';
import { callModel, resolveModel, type ModelCallResult } from './callModel';
import { canCompactBranch, compactBranch, isContextOverflowError } from './compact';
import type { RunnerEnvironment } from './environment';
import { DirectoryAccessError } from './failures';
import type { SystemPromptBuilder } from './instructions';
import { runInterruptibleStep } from './interruption';
import { LiveResponse } from './liveResponse';
import { RequestMeter, type MeteredEnvironment } from './meter';
import { isPossibleFileRejection, listRejectedFileCandidates } from './refusedFiles';
import { findOptionRefusal, recordTurnOptions } from './turnOptions';

/**
 * Runs one model step: a response, or the notices or compaction that must precede one. Streamed parts are kept on failure or
 * abort.
 */
export async function runModelStep(
  session: Session,
  turn: OpenTurn,
  promptBuilder: SystemPromptBuilder,
  env: RunnerEnvironment
): Promise<void> {
  const live = new LiveResponse(turn, env);
  const meter = new RequestMeter(session.id, env.clock);
  const progress = await runInterruptibleStep({ session: session.id, yieldsToSteer: true }, (signal) =>
    requestResponse({ session, turn, promptBuilder, live, signal }, { ...env, meter }).catch(
      (error: unknown): StepProgress => {
        if (error instanceof DirectoryAccessError) return { needsAccess: true };
        if (error instanceof SpendingLimitError) return { spendingRequest: error.request };
        return {
          parts: live.parts,
          end: signal.aborted ? { status: 'stopped' } : { status: 'failed', error: toTurnError(error) }
        };
      }
    )
  );
  await live.commit({ ...progress, requests: meter.requests });
}

interface ModelStepContext {
  session: Session;
  turn: OpenTurn;
  promptBuilder: SystemPromptBuilder;
  live: LiveResponse;
  signal: AbortSignal;
}

type AgentRequest = Pick<ModelRequest, 'system' | 'tools'>;

const readAttachmentBlobs = (turns: Turn[]) =>
  readBlobs(turns.flatMap(({ attachments }) => getBlobHashes({ attachments })));

async function requestResponse(context: ModelStepContext, env: MeteredEnvironment): Promise<StepProgress> {
  const { provider, model: listedModel } = await resolveModel(context.turn.model);
  const model = await completeOptionSupport(provider, listedModel);
  const step = { ...context, turn: await recordTurnOptions(context.turn, provider.kind, model) };
  const { session, turn, live, signal } = step;
  const branch = await readContextTurns(session, turn.seq);
  const { turns, newOmissions } = planContext(branch, turn.model, model);
  if (newOmissions.length) return { parts: newOmissions.map(createOmissionNotice) };

  const summarizeBranch = async (window = model.contextLength) => {
    const blobs = await readAttachmentBlobs(turns);
    const openTurn = { ...turns.at(-1)!, task: turn.task };
    return compactBranch(
      { branch: turns, turn: openTurn, blobs, window, signal, onWait: live.wait.bind(live) },
      env
    );
  };
  if (turn.task === 'compact') {
    const progress = await summarizeBranch();
    return progress.compactionRequest ? progress : { ...progress, end: { status: 'done' } };
  }

  let agent = await env.createAgent(session, turn);
  const searchExcludesTools =
    turn.webSearch && getOptionSupport(provider.kind, model).webSearch === 'withoutTools';
  if ((model.supportsTools === false || searchExcludesTools) && agent.tools.length) {
    const reason = model.supportsTools === false ? 'tools' : 'toolsWithSearch';
    if (!hasOmissionNotice(branch, turn.model, reason)) return { parts: [createOmissionNotice({ reason })] };
    agent = await env.createAgent(session, { ...turn, tools: [] });
  }
  const tools = agent.tools.map(({ name, description, parameters }) => ({ name, description, parameters }));

  // A summary cannot make room for a prompt that alone exceeds the window. A replay needs its original context.
  const canCompactToFit = (window = model.contextLength) =>
    !turn.replayOf && canCompactBranch(turns) && estimatePromptTokens(turns.at(-1)!, model) <= window;
  const exceedsThreshold =
    getUsedTokens(measureContext(turns, model)) > model.contextLength * COMPACTION_THRESHOLD_RATIO;
  if (exceedsThreshold && canCompactToFit()) return summarizeBranch();

  const system = await step.promptBuilder.buildPrompt(agent, session, turn, turns);
  try {
    const answer = await callWithoutRefusedFiles(step, branch, model, { system, tools }, env);
    return await addAutoContinuePrompt(step, toProgress(answer, turn), tools);
  } catch (error) {
    const refusal = live.parts.length ? undefined : findOptionRefusal(error, turn);
    if (refusal && turn.model) {
      await updateModelInfo(turn.model, { optionSupport: { ...model.optionSupport, ...refusal.support } });
      return { parts: [createOmissionNotice({ reason: refusal.name })] };
    }
    const refusesTools = error instanceof ModelError && error.hints.refusesTools && tools.length > 0;
    if (
      refusesTools &&
      turn.model &&
      model.supportsTools !== false &&
      !model.userFields?.includes('supportsTools')
    ) {
      await updateModelInfo(turn.model, { supportsTools: false });
      return {};
    }
    if (!isContextOverflowError(error)) throw error;
    const { contextLength } = error.hints;
    if (contextLength && turn.model && model.contextSource !== 'user') {
      await updateModelInfo(turn.model, { contextLength, contextSource: 'provider' });
    }
    if (!canCompactToFit(contextLength)) throw error;
    return summarizeBranch(contextLength);
  }
}

/**
 * Calls the model. If the server rejects the request and accepts it without some of its files, the response starts
 * with a notice for each of those files.
 */
async function callWithoutRefusedFiles(
  { turn, live, signal }: ModelStepContext,
  branch: Turn[],
  model: ModelInfo,
  agentRequest: AgentRequest,
  env: MeteredEnvironment
): Promise<ModelCallResult> {
  const planTurns = (refusals: Omission[]) => planContext(branch, turn.model, model, refusals).turns;
  let refusals: Omission[] | undefined = [];
  let firstError: ModelError | undefined;
  let candidates: Omission[][] | undefined;

  while (refusals) {
    const turns = planTurns(refusals);
    const notices = refusals.map(createOmissionNotice);
    const blobs = await readAttachmentBlobs(turns);
    // A history question states the time in its own prompt.
    const dates = turn.task ? undefined : getPromptDates(turns);
    const system = [agentRequest.system, dates?.system].filter(Boolean).join('\n\n');
    const messages = buildContext(turns, {
      model: turn.model,
      accepts: model.accepts,
      contextLength: model.contextLength,
      blobs,
      dateNotes: dates?.notes
    });
    try {
      const answer = await callModel(
        {
          model: turn.model,
          request: { ...agentRequest, system, messages, options: getRequestOptions(turn), signal },
          round: turn.segments.partCount,
          onParts: (parts) => live.setParts([...notices, ...parts]),
          onBlob: (blob) => runOnOpenTurn(turn, () => storeBlobs(turn.session, [blob])),
          onWait: (wait) => live.wait(wait)
        },
        env
      );
      return { ...answer, parts: [...notices, ...answer.parts] };
    } catch (error) {
      if (live.parts.length || !isPossibleFileRejection(error) || findOptionRefusal(error, turn)) throw error;
      firstError ??= error;
      candidates ??= listRejectedFileCandidates(turns, model, error);
      refusals = candidates.shift();
    }
  }
  throw firstError;
}

async function addAutoContinuePrompt(
  { session, turn }: ModelStepContext,
  progress: StepProgress,
  tools: AgentRequest['tools']
): Promise<StepProgress> {
  if (progress.end?.status !== 'done' || !turn.segments.roundCount) return progress;
  // Re-read `permission`: the user may have turned Autopilot off during the response.
  if ((await readSession(session.id))?.permission !== 'autopilot') return progress;
  const wholeTurn = await readTurn(session.id, turn.seq);
  const autoContinuePrompt = wholeTurn && createAutoContinuePrompt(wholeTurn, tools);
  if (!autoContinuePrompt) return progress;
  return { parts: [...(progress.parts ?? []), autoContinuePrompt], usage: progress.usage };
}

function toProgress(answer: ModelCallResult, turn: OpenTurn): StepProgress {
  const { usage: counts } = answer;
  const hasCalls = answer.parts.some(isFunctionCall);
  // Only a response that awaits results is sent back with the pages that its searches retrieved.
  const parts = hasCalls
    ? answer.parts
    : answer.parts.map((part) => (part.type === 'tool' ? omit(part, ['meta']) : part));
  // With searches, `input` sums several passes over the prompt, so the context size is left to the estimate.
  const usage = counts && { context: counts.webSearchCount ? 0 : counts.input + counts.output };
  const fail = (code: TurnError['code']): StepProgress => ({
    parts,
    usage,
    end: { status: 'failed', error: { message: '', code } }
  });

  if (getFinishErrorCode(answer)) return fail(getFinishErrorCode(answer));
  if (hasCalls) return { parts, usage };
  // An empty response is valid after tool calls.
  const hasContent = joinTextParts(parts).trim() || parts.some(({ type }) => type === 'file');
  if (!hasContent && !turn.segments.roundCount) return fail('empty');
  return { parts, usage, end: { status: 'done' } };
}
