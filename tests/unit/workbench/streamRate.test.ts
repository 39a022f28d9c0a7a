import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createFastStreamDetector } from '$lib/ui/transcript/streamRate';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Streams for two seconds and returns the last result. */
function streamText(detect, { type = 'text', startLength = 0, chunkLength, intervalMs }) {
  let isFast;
  for (let index = 1; index * intervalMs <= 2000; index++) {
    vi.advanceTimersByTime(intervalMs);
    isFast = detect({ parts: [{ type, text: 'x'.repeat(startLength + index * chunkLength) }] });
  }
  return isFast;
}

test.each([
  ['4,000 characters a second', { chunkLength: 200, intervalMs: 50 }, true],
  ['400 characters a second', { chunkLength: 20, intervalMs: 50 }, false],
  ['a slow stream that was joined late', { startLength: 50_000, chunkLength: 20, intervalMs: 50 }, false],
  ['a few large chunks', { chunkLength: 2000, intervalMs: 400 }, false],
  ['collapsed reasoning', { type: 'reasoning', chunkLength: 200, intervalMs: 50 }, false]
])('classifies %s', (_, stream, expected) => {
  expect(streamText(createFastStreamDetector(), stream)).toBe(expected);
});

test('a turn stays fast between its steps, so that its height does not jump back', () => {
  const detect = createFastStreamDetector();
  streamText(detect, { chunkLength: 200, intervalMs: 50 });
  expect(detect(undefined)).toBe(true);
  expect(streamText(detect, { chunkLength: 1, intervalMs: 50 })).toBe(true);
});
