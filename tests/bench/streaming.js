import { setTimeout as sleep } from 'node:timers/promises';
import { sendPrompt } from '../support/userActions.js';
import { waitForDeferredLoading, TURN_SELECTOR } from './app.js';
import { generateMarkdown } from './corpus/index.js';
import { measureActionToPaint, measureCpuCost } from './measure.js';

/** About 1,000 tokens a second. */
export const FAST_RATE = { chunkLength: 20, chunksPerSecond: 200 };
/** About 100 tokens a second, one in each chunk, as from a hosted model. */
export const USUAL_RATE = { chunkLength: 4, chunksPerSecond: 100 };
const FINAL_TEXT = 'That is the whole answer.';

/** Writes `length` characters of Markdown to the held `reply`. */
export async function streamMarkdown(reply, length, { chunkLength, chunksPerSecond } = FAST_RATE) {
  const text = generateMarkdown(length);
  const startTime = performance.now();
  for (let sent = 0; sent * chunkLength < text.length && !reply.over; sent++) {
    const waitMs = startTime + (sent * 1000) / chunksPerSecond - performance.now();
    if (waitMs > 0) await sleep(waitMs);
    reply.text(text.slice(sent * chunkLength, (sent + 1) * chunkLength));
  }
}

/** Sends a message in the open chat and returns the held reply once the request has arrived. */
export async function startDeferredReply({ page, model }) {
  const reply = model.hold();
  await sendPrompt(page, 'Go on');
  await reply.started;
  return reply;
}

/** The cost of 40 KB streamed into the open chat in ten seconds. */
export const measureStream = async (bench) =>
  measureReply(bench.page, await startDeferredReply(bench), TURN_SELECTOR);

/** `selector` is the element that the reply appears in. */
export async function measureReply(page, reply, selector) {
  await waitForDeferredLoading();
  return measureCpuCost(page, async () => {
    await streamMarkdown(reply, 40_000);
    const delay = await measureActionToPaint(page, [{ selector, text: FINAL_TEXT }], () => {
      reply.text(`\n\n${FINAL_TEXT}`);
      reply.finish();
    });
    await sleep(250);
    return { 'last text to paint, ms': delay };
  });
}
