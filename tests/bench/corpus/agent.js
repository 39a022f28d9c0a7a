// A synthetic history of a coding agent, as Claude Code logs: turns of many tool calls, large outputs and screenshots.
import { crc32, deflateSync } from 'node:zlib';
import { generateArray, SeededRandom } from './random.js';
import { ChatTextGenerator } from './writer.js';

/** Occurs once in each session: in the output of the middle call of its first turn. */
export const getAgentNeedle = (index) => `needle${index}x`;
export const getAgentSessionTitle = (index) => `Agent task ${index}.`;
export const getAgentLastAnswer = (index) => `Task ${index} is complete.`;

const TURNS_PER_SESSION = 2;
const CALLS_PER_SCREENSHOT = 100;
/** With this spread, about one output in 2,000 is longer than 100,000 characters. */
const [MEAN_OUTPUT_CHARACTERS, OUTPUT_SIGMA] = [3000, 1.3];
const [SCREENSHOT_WIDTH, SCREENSHOT_HEIGHT] = [1280, 800];

function encodePngChunk(type, data) {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** Returns a content block with a greyscale PNG of about 130 KB. */
function generateScreenshot(random) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(SCREENSHOT_WIDTH);
  header.writeUInt32BE(SCREENSHOT_HEIGHT, 4);
  // Each scanline starts with its filter type, 0.
  const stride = SCREENSHOT_WIDTH + 1;
  const pixels = Buffer.alloc(stride * SCREENSHOT_HEIGHT);
  for (let row = 0; row < SCREENSHOT_HEIGHT; row += 8)
    for (let column = 1; column < stride; column++) pixels[row * stride + column] = random.integer(0, 255);
  const png = Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    encodePngChunk('IHDR', header),
    encodePngChunk('IDAT', deflateSync(pixels, { level: 1 })),
    encodePngChunk('IEND', Buffer.alloc(0))
  ]);
  return { type: 'image', source: { type: 'base64', media_type: 'image/png', data: png.toString('base64') } };
}

function generateOutput(writer) {
  const length = writer.random.logNormal(MEAN_OUTPUT_CHARACTERS, OUTPUT_SIGMA);
  let output = writer.statement(false);
  while (output.length < length) output += `\n${writer.statement(false)}`;
  return output;
}

/** Returns a call's `name` and `input`, and the `content` and `outcome` of its result. */
function generateCall(writer, callIndex) {
  const { random } = writer;
  if (callIndex % CALLS_PER_SCREENSHOT === CALLS_PER_SCREENSHOT - 1)
    return { name: 'mcp__browser__screenshot', input: {}, content: [generateScreenshot(random)] };
  const filePath = `/app/src/${writer.phrase(1)}.ts`;
  const name = random.pick(['Read', 'Read', 'Read', 'Bash', 'Bash', 'Grep', 'Edit']);
  if (name === 'Edit') {
    const [before, after] = generateArray(2, () => writer.statement(false));
    return {
      name,
      input: { file_path: filePath, old_string: before, new_string: after },
      content: `The file ${filePath} has been updated.`,
      outcome: { filePath, structuredPatch: [{ lines: [`-${before}`, `+${after}`] }] }
    };
  }
  const input = {
    Read: { file_path: filePath },
    Bash: { command: `npm test -- ${filePath}` },
    Grep: { pattern: writer.phrase(1) }
  }[name];
  return { name, input, content: generateOutput(writer) };
}

/** Returns the log of session `index`, which starts at `startTime`. Each turn has `callCount` calls. */
export function generateAgentLog({ seed, index, callCount, startTime }) {
  const writer = new ChatTextGenerator(SeededRandom.stream(seed + index), false);
  const sessionId = `agent-${seed}-${index}`;
  const lines = [];
  function addMessage(role, content, toolUseResult) {
    const uuid = `${sessionId}-${lines.length}`;
    const usage = { input_tokens: writer.random.integer(2000, 150_000), output_tokens: 200 };
    lines.push({
      ...{ type: role, sessionId, uuid, parentUuid: lines.at(-1)?.uuid ?? null, cwd: '/app', toolUseResult },
      timestamp: new Date(startTime + lines.length * 1000).toISOString(),
      message: { role, content, ...(role === 'assistant' && { id: uuid, model: 'scripted', usage }) }
    });
  }
  const createText = (text) => ({ type: 'text', text });

  for (let turnIndex = 0; turnIndex < TURNS_PER_SESSION; turnIndex++) {
    addMessage('user', [createText(writer.prose(200, false)), generateScreenshot(writer.random)]);
    for (let callIndex = 0; callIndex < callCount; callIndex++) {
      const { name, input, content, outcome } = generateCall(writer, callIndex);
      const id = `call-${turnIndex}-${callIndex}`;
      const commentary = writer.random.fraction() < 0.3 ? [createText(writer.sentence(true))] : [];
      addMessage('assistant', [...commentary, { type: 'tool_use', id, name, input }]);
      const hasNeedle = !turnIndex && callIndex === callCount >> 1;
      const result = hasNeedle ? `${getAgentNeedle(index)}\n${generateOutput(writer)}` : content;
      addMessage('user', [{ type: 'tool_result', tool_use_id: id, content: result }], outcome);
    }
    const closing = turnIndex === TURNS_PER_SESSION - 1 ? `\n\n${getAgentLastAnswer(index)}` : '';
    addMessage('assistant', [createText(writer.answer(1000) + closing)]);
  }
  lines.push({ type: 'custom-title', sessionId, customTitle: getAgentSessionTitle(index) });
  return lines.map((line) => JSON.stringify(line)).join('\n');
}
