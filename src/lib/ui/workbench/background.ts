// Services that a window starts after its first screen has painted.
import type { RunnerEvent } from '$lib/agent/environment';
import { addReopenListener } from '$lib/db/schema/reopening';
import { hasStoredSessions } from '$lib/db/sessions/activity';
import { setModelSelector } from '$lib/providers/modelSelector';
import { runInCatalogWorker } from '$lib/workers/catalogClient';
import { RUNNER_EVENT_CHANNEL, subscribeToChannel } from '$lib/workers/channels';
import { watchBrowserModels } from '$lib/workers/localModelClient';
import { keepRunnerAlive } from '$lib/workers/runnerClient';
import { installSyncHooks } from '$lib/workers/syncHooks';
import { loadTranscript } from '../chat/Chat.svelte';
import { watchClosedChats } from '../chat/unsentDrafts.svelte';
import { loadContextGauge } from '../composer/Composer.svelte';
import { installFocusRecovery } from '../kit/focusRecovery';
import { preloadComponent } from '../kit/Lazy.svelte';
import { uiKitText } from '../kit/text';
import { dismissToast, getToasts, reportFailure } from '../kit/toasts.svelte';
import { setUnloadGuard } from '../kit/unloadGuard';
import { watchNotifications, relayRunnerEvent } from '../notifications/relay';
import { startPwa } from '../pwa/start';
import { warmUpSearch } from '../search/warmUpSearch';
import { loadRowButtons } from '../sessions/SessionRow.svelte';
import { startSync } from '../sync/start';
import { startAutomaticImports } from '../transfer/start';
import { listenForMovedChats } from './windows';

/** If the database reopens empty, replaces the error toasts of all aborted reads and writes with one message. */
const watchStorageCleared = () =>
  addReopenListener(async () => {
    if (await hasStoredSessions()) return;
    getToasts().forEach(dismissToast);
    reportFailure(uiKitText.cleared);
  });

/**
 * Sizes the app to the visual viewport, because iOS keeps the page height and pans the page when the keyboard
 * opens.
 */
function fitVisualViewport(): void {
  const viewport = visualViewport;
  const app = document.getElementById('app');
  if (!viewport || !app) return;
  const updateAppSize = () => {
    // Pinch zoom also shrinks the visual viewport, but must not resize the app.
    const isKeyboardOpen =
      viewport.scale < 1.01 && document.documentElement.clientHeight - viewport.height > 1;
    app.style.maxHeight = isKeyboardOpen ? `${viewport.height}px` : '';
    app.style.marginTop = isKeyboardOpen ? `${viewport.offsetTop}px` : '';
    if (isKeyboardOpen) scrollTo(0, 0);
  };
  viewport.addEventListener('resize', updateAppSize);
  viewport.addEventListener('scroll', updateAppSize);
  updateAppSize();
}

export function startBackgroundServices(): void {
  subscribeToChannel<RunnerEvent>(RUNNER_EVENT_CHANNEL, (event) => {
    if (event.kind === 'failure') reportFailure(new Error(event.message));
    else if (event.kind === 'saveState') setUnloadGuard(`response:${event.session}`, event.isUnsaved);
    else if (event.kind === 'rested') {
      // A runner that terminated with an unsaved response sends no final `saveState`.
      setUnloadGuard(`response:${event.session}`, false);
      void relayRunnerEvent(event);
    } else
      void import('../cloud/uncancelled').then(({ warnTaskNotCancelled }) => warnTaskNotCancelled(event));
  });
  setModelSelector((...args) => runInCatalogWorker((catalog) => catalog.selectChatModels(...args)));
  watchStorageCleared();
  installSyncHooks();
  installFocusRecovery();
  watchNotifications();
  listenForMovedChats();
  watchClosedChats();
  fitVisualViewport();
  void keepRunnerAlive();
  watchBrowserModels(reportFailure);
  void preloadComponent(loadTranscript).then(async () =>
    (await import('../transcript/warmUpRenderer')).warmUpRenderer()
  );
  void preloadComponent(loadContextGauge);
  void preloadComponent(loadRowButtons);
  void startPwa();
  void import('../changes/recover').then(({ watchJournals }) => watchJournals());
  void import('../backup/start').then(({ startBackup }) => startBackup());
  startSync();
  warmUpSearch();
  startAutomaticImports();
}
