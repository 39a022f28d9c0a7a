// Runs the real agents and tools on an in-memory directory, driven by a scripted model.
import { onTestFinished, vi } from 'vitest';
import { assembleAgent } from '$lib/agent/agents';
import { getToolCalls } from '$lib/model/turn';
import { answerApproval } from '$lib/db/runs/calls';
import { submitUserMessage } from '$lib/db/runs/messages';
import { db } from '$lib/db/schema/database';
import { findSession } from '$lib/db/sessions/sessions';
import {
  addTestProvider,
  readSessionBranch,
  createToolCallEvent,
  createFakeLocks,
  createFinishEvent,
  createTestMessage,
  waitUntilIdle,
  startTestRunner
} from './harness';
import { readAllFileTexts, createMemoryTree } from './memoryDirectory';

export async function createAgentHarness(
  contents,
  { permission = 'autoApprove', worktree, mcp = [], before } = {}
) {
  vi.stubGlobal('navigator', { locks: createFakeLocks(), language: 'en', userAgent: 'Linux' });
  onTestFinished(() => vi.unstubAllGlobals());
  await addTestProvider({ contextLength: 10_000_000 });
  await db.workspaces.put({ id: 'workspace', name: 'project' });
  const tree = contents && (await createMemoryTree(contents, worktree));
  const scripts = [];
  const { requests, env } = startTestRunner({
    scripts,
    createAgent: async (session, turn) => (
      before?.(),
      assembleAgent(turn, { tree, mcp, permission: session.permission })
    )
  });
  let uuid = 'a';
  const getLastTurn = async () => (await readSessionBranch(uuid)).at(-1);
  const waitForLastCall = async () => (
    await waitUntilIdle(),
    getToolCalls((await getLastTurn()).parts).at(-1)
  );

  async function sendPrompt(extras) {
    await submitUserMessage(uuid, createTestMessage('go', extras), 'queue', {
      workspace: 'workspace',
      worktree,
      permission
    });
    return waitForLastCall();
  }

  return {
    tree,
    scripts,
    requests,
    runnerLocks: env.locks,
    runnerClock: env.clock,
    turn: getLastTurn,
    last: waitForLastCall,
    say: sendPrompt,
    session: () => findSession(uuid),
    switchTo: (other) => (uuid = other),
    disk: () => readAllFileTexts(tree.folder),
    outside: (path, text) =>
      tree.folder.write(path, text === undefined ? undefined : new TextEncoder().encode(text)),
    /** Scripts one tool call, and returns that call once the session is idle. */
    use: (name, input, extras) => (
      scripts.push([createToolCallEvent(name, input), createFinishEvent()]),
      sendPrompt(extras)
    ),
    async answer(allowed, scope) {
      const openTurn = await getLastTurn();
      await answerApproval(
        openTurn,
        openTurn.parts.findIndex(({ state }) => state === 'awaiting'),
        allowed,
        scope
      );
      return waitForLastCall();
    }
  };
}
