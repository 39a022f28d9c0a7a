import { expect, test, vi } from 'vitest';
import { createAgentForTurn } from '$lib/agent/agents';
import { ModelError } from '$lib/core/model';
import { isNewAnswerFirst } from '$lib/core/trial';
import { approveSpending } from '$lib/db/runs/spending';
import { db } from '$lib/db/schema/database';
import { deleteSessions } from '$lib/db/sessions/deleting';
import { createSessionFork } from '$lib/db/sessions/fork';
import { findSession } from '$lib/db/sessions/sessions';
import {
  castVote,
  createTrial,
  queueReplays,
  readReplayCandidates,
  readTrial
} from '$lib/db/sessions/trials';
import { saveInstructions } from '$lib/db/settings/instructions';
import { updateModelCorrections } from '$lib/db/settings/modelPreferences';
import { readSessionBackup } from '$lib/transfer/backup/reading';
import { estimateTrial } from '$lib/ui/trial/estimate';
import '../../support/database';
import { addComparedModels, startComparingRunner } from '../../support/comparing';
import { createStoredWorkspaces } from '../../support/editing';
import { formatMessageLines, sendAndWaitUntilIdle, waitUntilIdle } from '../../support/harness';
import { createAnswerScript } from '../../support/spending';

vi.mock('$lib/ui/cost/prices', () => ({
  loadPrice: async ({ id }) =>
    id === 'a' ? { price: { input: 100, output: 1000 }, source: 'user' } : undefined
}));

const MODEL_ON_TRIAL = { provider: 'local', id: 'a' };

/** Stores the session "chat" with an answer to each of `prompts`, and returns those turns. */
async function createHistory(prompts, scriptsByModel = {}) {
  await addComparedModels();
  const { requests } = startComparingRunner(scriptsByModel, { createAgent: createAgentForTurn });
  for (const prompt of prompts) await sendAndWaitUntilIdle('chat', prompt);
  requests.length = 0;
  const { id } = await findSession('chat');
  return { id, requests, originals: await readReplayCandidates([{ id, seqs: [...prompts.keys()] }]) };
}

async function runTrial(originals, workspace = '') {
  const uuid = await createTrial({ title: 'Trial', workspace, model: MODEL_ON_TRIAL }, originals);
  await waitUntilIdle();
  return (await findSession(uuid)).id;
}

test('a trial sends each prompt with its original context and no tools, and changes and copies nothing', async () => {
  const { id, requests, originals } = await createHistory(['first', 'second', 'third']);
  await createStoredWorkspaces({ project: { 'AGENTS.md': 'Project rule' } });
  const backup = await readSessionBackup(id);
  const trialId = await runTrial([originals[1], originals[0]], 'project');

  expect(requests.map(formatMessageLines)).toEqual([
    ['user: first', 'assistant: model answers', 'user: second'],
    ['user: first']
  ]);
  expect(requests.flatMap(({ tools }) => tools)).toEqual([]);
  expect(requests[0].system).not.toContain('Project rule');
  expect(await readSessionBackup(id)).toEqual(backup);
  expect(JSON.stringify(await readSessionBackup(trialId))).not.toMatch(/first|second|model answers/);
});

test('a trial sends the standing instructions that the original had, and not today’s', async () => {
  await saveInstructions('', 'Answer in French.');
  const { requests, originals } = await createHistory(['first']);
  await saveInstructions('', 'Answer in German.');
  await runTrial(originals);
  expect(requests[0].system).toContain('French');
  expect(requests[0].system).not.toContain('German');
});

test('the first vote on an answer is final', async () => {
  const trialId = await runTrial((await createHistory(['first', 'second'])).originals);
  const [{ replay }] = (await readTrial(trialId)).items;
  for (const vote of ['win', 'loss']) await castVote(trialId, replay.uuid, vote);
  expect((await readTrial(trialId)).items.map(({ vote }) => vote)).toEqual(['win', undefined]);
});

test('the new answer is first for half of the UUIDs', () => {
  expect([...'0123456789abcdef'].filter((digit) => isNewAnswerFirst({ uuid: `uuid${digit}` }))).toHaveLength(
    8
  );
});

test('a failure pauses the trial, and resuming twice runs each remaining prompt once', async () => {
  const { requests, originals } = await createHistory(['first', 'second'], {
    a: [[new ModelError('rejected', 'No')]]
  });
  const trialId = await runTrial(originals);
  const readStatuses = async () => (await readTrial(trialId)).items.map(({ replay }) => replay?.status);
  expect(await readStatuses()).toEqual(['failed', undefined]);
  await Promise.all([queueReplays(trialId, originals), queueReplays(trialId, originals)]);
  await waitUntilIdle();
  expect(await readStatuses()).toEqual(['done', 'done']);
  expect(requests).toHaveLength(3);
});

test('the spending limit pauses a trial before its next prompt, and Continue runs the rest', async () => {
  const { requests, originals } = await createHistory(['first', 'second', 'third'], {
    a: [createAnswerScript({ input: 2_100_000, output: 0 })]
  });
  await updateModelCorrections(MODEL_ON_TRIAL, { price: { input: 10, output: 10 } });
  const trialId = await runTrial(originals);
  const { replay } = (await readTrial(trialId)).items[1];
  expect(replay.spendingRequest).toMatchObject({ scope: 'session', spentUsd: 21 });
  expect([requests.length, (await db.sessions.get(trialId)).status]).toEqual([1, 'needsInput']);

  await approveSpending(replay);
  await waitUntilIdle();
  expect((await readTrial(trialId)).items.map((item) => item.replay.status)).toEqual([
    'done',
    'done',
    'done'
  ]);
  expect(requests).toHaveLength(3);
});

test('a prompt whose session was deleted is not sent', async () => {
  const { id, requests, originals } = await createHistory(['first']);
  await deleteSessions([id]);
  const [{ original, replay }] = (await readTrial(await runTrial(originals))).items;
  expect([original, replay.error.code, requests]).toEqual([undefined, 'noOriginal', []]);
});

test('a context that overflows fails, and is not summarized at extra cost', async () => {
  const overflow = new ModelError('overflow', 'Too long');
  const { requests, originals } = await createHistory(['first', 'second'], { a: [[overflow]] });
  const [{ replay }] = (await readTrial(await runTrial([originals[1]]))).items;
  expect([replay.status, requests.length]).toEqual(['failed', 1]);
});

test('candidates omit failed turns, and list a turn that a fork shares once', async () => {
  const { id } = await createHistory(['first', 'second'], {
    model: ['ok', [new ModelError('rejected', 'No')]]
  });
  const fork = await findSession(await createSessionFork(id));
  const candidates = await readReplayCandidates([id, fork.id].map((id) => ({ id, seqs: [] })));
  expect(candidates.map(({ turn }) => turn.prompt)).toEqual(['first']);
});

test('the estimate prices each context, leaves out what does not fit, and never shows unknown as zero', async () => {
  // At four characters to a token, the prompts have 100 and 200 tokens, and each answer has 10.
  const answer = 'z'.repeat(40);
  const { originals } = await createHistory(['x'.repeat(400), 'y'.repeat(800)], { model: [answer, answer] });
  const provider = await db.providers.get('local');
  const estimate = (id, contextLength = 1000) =>
    estimateTrial(originals, { provider, model: { ...provider.models[0], id, contextLength } });
  // With a system prompt of 100 tokens: (200 + 410) * $100 / 1e6 + 20 * $1,000 / 1e6.
  expect((await estimate('a')).headline).toBe('Estimated cost: ≈ $0.081');
  expect(await estimate('a', 300)).toMatchObject({
    originals: [originals[0]],
    details: expect.stringContaining('1 prompt left out')
  });
  expect((await estimate('b')).headline).toMatch(/unknown/i);
});
