// Each read of a response passes through a parser, several stream stages and a paint, so a fast stream is read in
// batches.
import { BURST_GAP_MS, createThrottle } from '$lib/core/throttle';

/** A burst gives 20 batches per second. Any other read, and the end of the stream, is passed on at once. */
const BURST_INTERVAL_MS = 50;

/** Yields what `reader` has received since the previous batch. An error is thrown after the batch that precedes it. */
export async function* readBatches<Chunk>(
  reader: ReadableStreamDefaultReader<Chunk>
): AsyncGenerator<Chunk[], undefined> {
  const received: Chunk[] = [];
  let signal = Promise.withResolvers<void>();
  let hasEnded = false;
  const throttledSignal = createThrottle(() => signal.resolve(), BURST_GAP_MS, BURST_INTERVAL_MS);

  async function readToEnd() {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      received.push(next.value);
      throttledSignal.request();
    }
  }
  function endReading() {
    hasEnded = true;
    throttledSignal.cancel();
    signal.resolve();
  }
  const reading = readToEnd();
  reading.then(endReading, endReading);

  while (!hasEnded || received.length) {
    if (!hasEnded) await signal.promise;
    signal = Promise.withResolvers();
    yield received.splice(0);
  }
  await reading;
}
