import type { LiveResponseRow } from '$lib/model/session';

/** Characters per second at which text scrolls past too fast to read. */
const FAST_RATE = 1500;
const SAMPLE_MS = 300;
/** Fewer updates in one sample are a few large chunks, and not a fast stream. */
const MIN_UPDATE_COUNT = 5;

/** Returns a function that takes each update of one turn, and returns true once its text has streamed at `FAST_RATE`. */
export function createFastStreamDetector(): (live: LiveResponseRow | undefined) => boolean {
  let sample = { startTime: -Infinity, startLength: 0, updateCount: 0 };
  let isFast = false;
  return (live) => {
    const part = live?.parts.at(-1);
    if (isFast || part?.type !== 'text') return isFast;
    const elapsedMs = performance.now() - sample.startTime;
    sample.updateCount++;
    if (elapsedMs < SAMPLE_MS) return false;
    const rate = ((part.text.length - sample.startLength) / elapsedMs) * 1000;
    isFast = sample.updateCount >= MIN_UPDATE_COUNT && rate >= FAST_RATE;
    sample = { startTime: performance.now(), startLength: part.text.length, updateCount: 0 };
    return isFast;
  };
}
