// Invariants that must hold after every restart, whichever operation was interrupted.
import { expect } from '../e2e/fixtures';
import { readDirectoryContents } from '../e2e/directory';
import { formatRequestMessages } from '../e2e/steps';
import { readTables, readTablesWithTurns } from '../support/storedRows';
import { getExpectedAnswer, COMMON_SEARCH_WORD, APPEND_LOG_PATH, getRequestStep } from './agent';

const findDuplicates = (values) => values.filter((value, index) => values.indexOf(value) !== index);

/**
 * Waits until no session is running and the `live`, `journals` and `attempts` tables are empty, then returns the stored rows.
 */
export async function waitUntilIdleAndReadState(page) {
  async function listUnfinishedRows() {
    const { sessions, ...tables } = await readTables(page, 'sessions', 'live', 'journals', 'attempts');
    const busy = sessions.filter(({ status, openTurn }) => status === 'running' || openTurn !== undefined);
    return [...busy, ...Object.values(tables).flat()];
  }
  await expect.poll(listUnfinishedRows, { intervals: [50] }).toEqual([]);
  return readTablesWithTurns(page, 'sessions', 'pending', 'worktrees');
}

export function expectNoDataLoss({ sessions, turns, pending }, { acceptedPrompts, storedTurns, model }) {
  const prompts = [...turns, ...pending].map(({ prompt }) => prompt);
  expect(acceptedPrompts.filter((prompt) => !prompts.includes(prompt))).toEqual([]);
  // A comparison sends its prompt once to each model.
  const getMessageKey = ({ prompt, model }) => (prompt.startsWith('compare ') ? prompt + model.id : prompt);
  expect(findDuplicates([...turns, ...pending].map(getMessageKey))).toEqual([]);
  expect(turns.filter(({ status }) => status === 'running' || status === 'failed')).toEqual([]);
  for (const { id, parents } of sessions)
    expect(turns.filter(({ session }) => session === id).map(({ parent }) => parent)).toEqual(parents);

  const currentTurns = new Set(turns.map((turn) => JSON.stringify(turn)));
  expect([...storedTurns].filter((turn) => !currentTurns.has(turn))).toEqual([]);
  for (const turn of currentTurns) storedTurns.add(turn);

  // An answer that was sent back to the model as history must have been stored.
  const history = model.requests.flatMap(formatRequestMessages).join('\n');
  for (const { prompt, status, parts } of turns.filter(({ prompt }) => acceptedPrompts.includes(prompt))) {
    if (status === 'done' || history.includes(getExpectedAnswer(prompt)))
      expect(parts.at(-1).text).toBe(getExpectedAnswer(prompt));
  }
}

/** Only a request that was interrupted by a kill (`interruptedRequests`) may be repeated. */
export async function expectNoDuplicates(page, { turns }, { model, interruptedRequests }) {
  const requests = model.requests.filter((request) => !interruptedRequests.has(request));
  const getRequestKey = (request) => JSON.stringify([request.body.model, getRequestStep(request)]);
  expect(findDuplicates(requests.map(getRequestKey))).toEqual([]);

  const calls = turns.flatMap(({ parts }) => parts.filter(({ type }) => type === 'tool'));
  expect(findDuplicates(calls.map(({ callId }) => callId))).toEqual([]);
  const logged = (await readDirectoryContents(page))[APPEND_LOG_PATH].split(' ');
  expect(findDuplicates(logged)).toEqual([]);
  expect(logged.at(-1)).toBe('END');
  for (const { input } of calls.filter(({ name, state }) => name === 'edit_file' && state === 'done'))
    expect(logged).toContain(input.new_text.split(' ')[0]);
}

/** Queries through the runner's relay channel, because the search box shows only one page of one workspace. */
const searchSessions = (page, query) =>
  page.evaluate(
    (query) =>
      new Promise((resolve) => {
        const channel = new BroadcastChannel('skein:search:relay');
        const id = crypto.randomUUID();
        const retryInterval = setInterval(
          () => channel.postMessage({ id, query, options: { limit: 1e4 } }),
          100
        );
        channel.onmessage = ({ data }) => {
          if (data.id !== id) return;
          clearInterval(retryInterval);
          channel.close();
          resolve(data.failure ?? data.results.sessions.map(({ uuid }) => uuid).sort());
        };
      }),
    query
  );

export async function expectSearchToMatch(page, { sessions, turns }, marker) {
  for (const word of [marker, COMMON_SEARCH_WORD]) {
    const containsWord = ({ prompt, parts }) =>
      [prompt, ...parts.map(({ text }) => text)].join().includes(word);
    const ids = new Set(turns.filter(containsWord).map(({ session }) => session));
    const expected = sessions.filter(({ id }) => ids.has(id)).map(({ uuid }) => uuid);
    await expect.poll(() => searchSessions(page, word)).toEqual(expected.sort());
  }
}
