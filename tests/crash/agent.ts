// The scripted model for crash tests. A prompt is a verb followed by a unique `marker`.
import { formatRequestMessages } from '../e2e/steps';
import { createCommandReply } from '../support/sandboxScenarios';

export const REWRITTEN_FILE_PATHS = ['a', 'b', 'c', 'd'].map((name) => `${name}.txt`);
export const APPEND_LOG_PATH = 'log.txt';
/** Occurs in every answer and every imported chat, so one search must find them all. */
export const COMMON_SEARCH_WORD = 'lantern';

/** The files that `run marker` appends `marker` to. A second run would append it again. */
export const getCommandOutputPaths = (marker) =>
  Array.from({ length: 12 }, (_, index) => `${marker}-${index}.txt`);

const createReadCall = (path) => ({ name: 'read_file', input: { path } });

const createRewriteRounds = (marker) => [
  REWRITTEN_FILE_PATHS.map(createReadCall),
  REWRITTEN_FILE_PATHS.map((path) => ({ name: 'write_file', input: { path, content: marker } }))
];

const ROUNDS = {
  say: () => [],
  append: (marker) => [
    [createReadCall(APPEND_LOG_PATH)],
    [{ name: 'edit_file', input: { path: APPEND_LOG_PATH, old_text: 'END', new_text: `${marker} END` } }]
  ],
  rewrite: createRewriteRounds,
  compare: createRewriteRounds,
  run: (marker) => [
    createCommandReply(
      `for path in ${getCommandOutputPaths(marker).join(' ')}; do echo ${marker} >> $path; done; sleep 0.3`
    ).toolCalls
  ]
};

export const getExpectedAnswer = (prompt) =>
  `${COMMON_SEARCH_WORD} ${'and so on '.repeat(8)}finished ${prompt}`;

/** Returns the `prompt` that `request` belongs to, and as `round` the number of responses to it so far. */
export function getRequestStep(request) {
  const lines = formatRequestMessages(request);
  const promptIndex = lines.findLastIndex((line) => line.startsWith('user: '));
  const prompt = lines[promptIndex].match(/(say|append|rewrite|compare|run) (hello|mark\w+)/g).at(-1);
  return { prompt, round: lines.slice(promptIndex).filter((line) => line.startsWith('assistant: ')).length };
}

export function createAgentReply(body) {
  const { prompt, round } = getRequestStep({ body });
  const [verb, marker] = prompt.split(' ');
  const toolCalls = ROUNDS[verb](marker)[round];
  if (toolCalls) return { toolCalls };
  return { text: getExpectedAnswer(prompt), chunksPerSecond: verb === 'rewrite' ? undefined : 12 };
}
