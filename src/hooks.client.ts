import { connectCatalogWorker } from '$lib/workers/catalogClient';

/** Starts the session list's worker before the first render, so that both load at the same time. */
export const init = (): void => void connectCatalogWorker();
