/** Longer than the usual interval between two keys. */
export const TYPING_PAUSE_MS = 400;

let lastInputAt = -Infinity;
addEventListener('input', () => (lastInputAt = performance.now()), { capture: true });

/** While this is true, rendering that the user did not cause should be brief, so that no key waits for it. */
export const isUserTyping = (): boolean => performance.now() - lastInputAt < TYPING_PAUSE_MS;
