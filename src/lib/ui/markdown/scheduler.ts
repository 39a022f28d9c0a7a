import { isUserTyping } from '../kit/typing';

const SLICE_MS = 8;
const TYPING_SLICE_MS = 2;
/** Slightly longer than the interval between updates of an active stream. */
const STREAM_GAP_MS = 70;

const jobs: (() => void)[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;
let lastStreamUpdateAt = -Infinity;

function scheduleSlice(): void {
  timer ??= setTimeout(runSlice, Math.max(0, lastStreamUpdateAt + STREAM_GAP_MS - performance.now()));
}

function runSlice(): void {
  clearTimeout(timer);
  timer = undefined;
  const deadline = performance.now() + (isUserTyping() ? TYPING_SLICE_MS : SLICE_MS);
  try {
    while (jobs.length && performance.now() < deadline) jobs.shift()!();
  } finally {
    if (jobs.length) scheduleSlice();
  }
}

/** Queues a short `job`. Jobs run in time slices of `SLICE_MS`, so they never add up to a long task. */
export function enqueueRenderJob(job: () => void): void {
  jobs.push(job);
  scheduleSlice();
}

/** Call when streamed text changes. Queued jobs then run in the stream's frames instead of causing extra frames. */
export function notifyStreamUpdate(): void {
  lastStreamUpdateAt = performance.now();
  if (jobs.length) runSlice();
}
