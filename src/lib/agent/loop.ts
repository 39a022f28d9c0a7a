import { getNextStep, type RunState } from '$lib/core/step';
import { commitStep, dispatchNextBatch, readLiveResponse, waitForSession } from '$lib/db/runs/run';
import { updateSessionState, readRunState } from '$lib/db/runs/runState';
import { isAttemptId } from '$lib/model/attempt';
import type { RunnerEnvironment } from './environment';
import { SystemPromptBuilder } from './instructions';
import { runModelStep } from './respond';
import { generateSessionTitle } from './title';
import { runToolStep } from './toolStep';

const isCloudRun = ({ session, open }: RunState) => session.target === 'cloud' && !open?.task;

/** Runs steps until the session or attempt `id` is idle. The caller must hold its lock. */
export async function runSessionLoop(id: number, env: RunnerEnvironment): Promise<void> {
  let didWork = await recoverInterruptedResponse(id, env);
  const promptBuilder = new SystemPromptBuilder(env.clock);

  for (let state; (state = await readRunState(id)); didWork = true) {
    const step = getNextStep(state);
    if ('turn' in step && isCloudRun(state)) {
      const { runCloudTurn } = await import('./cloud/step');
      await runCloudTurn(state.session, step.turn, step.kind === 'close', env);
      continue;
    }
    switch (step.kind) {
      case 'rest':
        // `'running'` with no pending step only results from corrupt data. A no-op update recomputes `status`.
        if (state.session.status === 'running') await updateSessionState(id, () => {});
        if (state.session.attemptStatus) {
          // Each attempt has its own loop. This one resumes after them, to dispatch the queue or report the end once.
          await waitForSession(id, (session) => !session?.attemptStatus);
          break;
        }
        if (!didWork) return;
        env.emitEvent({ kind: 'rested', session: id, id: crypto.randomUUID() });
        // On failure, the title derived from the prompt is kept.
        if (!isAttemptId(id)) generateSessionTitle(state.session, env).catch(() => {});
        return;
      case 'dispatch':
        await dispatchNextBatch(id, env.clock.now());
        break;
      case 'close':
        await commitStep(step.turn, { end: { status: step.status } }, env.clock.now());
        break;
      case 'tool':
        await runToolStep(state.session, step, env);
        break;
      case 'respond':
        await runModelStep(state.session, step.turn, promptBuilder, env);
    }
  }
  // An attempt is deleted when its turn ends.
  if (isAttemptId(id)) env.emitEvent({ kind: 'rested', session: id, id: crypto.randomUUID() });
}

/**
 * A live row at startup means that a runner terminated mid-response. Cloud turns are skipped because they keep
 * running remotely.
 */
async function recoverInterruptedResponse(id: number, env: RunnerEnvironment): Promise<boolean> {
  const [live, state] = await Promise.all([readLiveResponse(id), readRunState(id)]);
  if (!live || !state?.open || isCloudRun(state)) return false;
  // A response that was only waiting (for example, for the network) has lost no parts and resumes waiting.
  if (live.wait && !live.parts.length) return false;
  const status = state.session.stopping ? 'stopped' : 'interrupted';
  await commitStep(state.open, { parts: live.parts, end: { status } }, env.clock.now());
  return true;
}
