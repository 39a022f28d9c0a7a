<script lang="ts">
  import { untrack } from 'svelte';
  import { afterNavigate } from '$app/navigation';
  import { page } from '$app/state';
  import { loadCommands } from '../commands/registry.svelte';
  import { runShortcut } from '../commands/shortcuts';
  import { getLocale } from '../i18n/locale';
  import { acquireInitialPaintLock, isFirstScreenPainted } from '../kit/firstScreen.svelte';
  import { suppressCompositionKey } from '../kit/ime';
  import Lazy from '../kit/Lazy.svelte';
  import Overlays from '../kit/Overlays.svelte';
  import { reportFailure } from '../kit/toasts.svelte';
  import ToastSlot from '../kit/ToastSlot.svelte';
  import { userPreferences } from '../settings/preferences';
  import { acquireDraftLock } from './blankChat.svelte';
  import ChatView from './ChatView.svelte';
  import DropToImport from './DropToImport.svelte';
  import { workbenchLayout } from './layout.svelte';
  import { isUpdatingUrl, pushEditorHistoryEntry } from './navigation';
  import NewChatButton from './NewChatButton.svelte';
  import { applyRouteHash, applyInitialRoute, registerChatUuids, restoreWindowState } from './router';
  import { saveLayout } from './savedLayout';
  import { surface } from './surface';
  import TitleBar from './TitleBar.svelte';

  const loadEditorArea = () => import('../editors/EditorArea.svelte');
  const loadAgentsList = () => import('../agentsWindow/AgentsList.svelte');
  const loadBackupBar = () => import('../backup/BackupBar.svelte');
  const loadUpdateBar = () => import('../pwa/UpdateBar.svelte');
  let restored = $state(false);
  let ready = $state(false);
  const markRendered = acquireInitialPaintLock();

  void restoreWindowState().finally(() => (restored = true));

  $effect(() => {
    if (ready || !userPreferences.loaded || !restored) return;
    untrack(applyInitialRoute);
    ready = true;
    markRendered();
  });

  afterNavigate(({ type }) => {
    if (type === 'enter' || (type === 'goto' && isUpdatingUrl())) return;
    applyRouteHash(location.hash, type !== 'popstate', page.state);
  });

  $effect(() => {
    if (ready) saveLayout();
  });

  $effect(() => {
    if (!ready) return;
    workbenchLayout.evictClosedChats();
    registerChatUuids(workbenchLayout.chatUuids);
    const releases = workbenchLayout.chatUuids.map(acquireDraftLock);
    return () => releases.forEach((release) => release());
  });

  $effect(() => {
    // Otherwise an earlier request would keep the list visible after the setting is turned off again.
    if (userPreferences.loaded && userPreferences.current['chat.viewSessions.enabled'])
      workbenchLayout.isListRequested = false;
  });

  $effect(() => {
    if (ready && workbenchLayout.sideCovered) void untrack(pushEditorHistoryEntry);
  });

  $effect(() => {
    document.documentElement.dataset.theme = userPreferences.current['workbench.colorTheme'];
    document.documentElement.lang = getLocale();
  });

  $effect(() => {
    if (!isFirstScreenPainted()) return;
    void untrack(loadCommands);
    void import('./background').then(({ startBackgroundServices }) => startBackgroundServices());
  });
</script>

<!-- Command handlers let errors propagate, and `onunhandledrejection` reports them. -->
<svelte:window
  onkeydowncapture={suppressCompositionKey}
  onkeydown={(event) => runShortcut(event, { chat: workbenchLayout.activeChat })}
  onunhandledrejection={(event) => reportFailure(event.reason)}
/>

{#if ready}
  <div class="workbench" data-sveltekit-keepfocus>
    <TitleBar />
    <main>
      {#if surface === 'agents' && !workbenchLayout.oneColumn && !workbenchLayout.maximized}
        <div class="agents">
          <NewChatButton variant="top" />
          <Lazy load={loadAgentsList} props={{}} />
        </div>
      {/if}
      <div class="stage grow">
        <div
          class={['side', { covered: workbenchLayout.sideCovered }]}
          style:width={workbenchLayout.editing && !workbenchLayout.oneColumn
            ? `${workbenchLayout.sideSize}%`
            : undefined}
        >
          <ChatView />
        </div>
        {#if workbenchLayout.editing}<Lazy load={loadEditorArea} props={{}} />{/if}
      </div>
    </main>
    <ToastSlot location="window" />
    <Lazy later load={loadBackupBar} props={{}} />
    <Lazy later load={loadUpdateBar} props={{}} />
  </div>
  <DropToImport />
{/if}
<Overlays />

<style>
  .workbench {
    display: flex;
    flex-direction: column;
    height: 100%;
    padding: env(safe-area-inset-top) env(safe-area-inset-right) 0 env(safe-area-inset-left);
  }
  main {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .agents {
    display: flex;
    flex: 0 0 clamp(260px, 20%, 320px);
    flex-direction: column;
    min-width: 0;
    border-right: 1px solid var(--border);
    background: var(--bg-side);
  }
  .stage {
    position: relative;
  }
  .side {
    position: absolute;
    inset: 0;
  }
  /* Uses `visibility` because `display: none` would reset the scroll position. */
  .covered {
    visibility: hidden;
    opacity: 0;
  }
</style>
