// Rendering every stream of a comparison as it arrives would delay keystrokes, so the streams alternate.
import { clamp, delay } from 'es-toolkit';
import { isUserTyping } from '../kit/typing';

/** After a render, the queue waits this many times as long as the render took. */
const IDLE_RATIO = 4;
const MIN_DELAY_MS = 34;
const MIN_TYPING_DELAY_MS = 100;
const MAX_DELAY_MS = 500;

const queuedTasks = new Set<() => void>();
let isRunning = false;

async function runQueuedTasks(): Promise<void> {
  isRunning = true;
  // A `Set` iterator also visits the tasks that are added during iteration.
  for (const task of queuedTasks) {
    await new Promise(requestAnimationFrame);
    const startTime = performance.now();
    queuedTasks.delete(task);
    task();
    // The timer fires after the frame's layout and paint.
    await delay(0);
    const minDelayMs = isUserTyping() ? MIN_TYPING_DELAY_MS : MIN_DELAY_MS;
    await delay(clamp(IDLE_RATIO * (performance.now() - startTime), minDelayMs, MAX_DELAY_MS));
  }
  isRunning = false;
}

/** Runs `task` in an animation frame in which no other queued task runs. A task that is already queued runs once. */
export function queueRender(task: () => void): void {
  queuedTasks.add(task);
  if (!isRunning) void runQueuedTasks();
}
