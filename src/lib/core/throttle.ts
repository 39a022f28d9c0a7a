/** Requests less than this far apart count as a burst. */
export const BURST_GAP_MS = 12;

/**
 * Runs `action` immediately, then at most every `intervalMs` (`burstIntervalMs` during a burst), and always after
 * the last request. It never runs after `cancel`.
 */
export function createThrottle(
  action: () => void,
  intervalMs: number,
  burstIntervalMs = intervalMs
): { request(): void; cancel(): void } {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let requestedAt: number | undefined;

  let cancelled = false;

  function run() {
    timer = undefined;
    if (requestedAt === undefined) return;
    requestedAt = undefined;
    action();
    timer = setTimeout(() => {
      const isBurst = requestedAt !== undefined && performance.now() - requestedAt < BURST_GAP_MS;
      if (isBurst) timer = setTimeout(run, burstIntervalMs - intervalMs);
      else run();
    }, intervalMs);
  }

  return {
    request() {
      requestedAt = performance.now();
      if (timer === undefined && !cancelled) run();
    },
    cancel() {
      cancelled = true;
      clearTimeout(timer);
    }
  };
}
