<!-- Shows session status counts in the title bar, the document title and the app badge. -->
<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot';
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import { countSessionsNeedingAttention } from '$lib/db/sessions/attention';
  import { readSessionCounts } from '$lib/db/sessions/list';
  import { showCommandMenu } from '../commands/showCommandMenu';
  import { formatNumber } from '../i18n/format';
  import IconButton from '../kit/IconButton.svelte';
  import Lazy from '../kit/Lazy.svelte';
  import { LiveQuery } from '../kit/liveQuery.svelte';
  import { sessionListFilter, type AttentionFilterKind } from '../sessions/filter.svelte';
  import StatusMark from '../sessions/StatusMark.svelte';
  import { userPreferences } from '../settings/preferences';
  import { syncConfig } from '../sync/state';
  import { workbenchLayout } from './layout.svelte';
  import { revealSessionList } from './navigation';
  import { isSessionListVisible } from './sessionsView';
  import { surface } from './surface';
  import { workbenchText } from './text';
  import { openAgentsWindow } from './windows';

  const ATTENTION_KINDS = ['unread', 'running', 'needsInput'] as const;

  const loadSyncButton = () => import('../sync/StatusButton.svelte');
  const counts = new LiveQuery(readSessionCounts, undefined);
  const displayMode = $derived(userPreferences.current['chat.agentsControl.enabled']);
  const attentionQuery = new LiveQuery(countSessionsNeedingAttention, 0);
  const attentionCount = $derived(attentionQuery.current);

  $effect(() => {
    const name = surface === 'agents' ? workbenchText.agents : workbenchLayout.activeChat.session?.title;
    document.title = `${attentionCount ? `(${formatNumber(attentionCount)}) ` : ''}${name ? `${name} – ` : ''}Skein`;
  });

  $effect(() => {
    // `setAppBadge` may reject if the app is not installed.
    if (attentionQuery.loaded) navigator.setAppBadge?.(attentionCount).catch(() => {});
  });

  function applyFilter(kind: AttentionFilterKind) {
    // A second click clears the filter, unless the list is hidden, in which case it only reveals the list.
    if (!sessionListFilter.isFilteredBy(kind) || isSessionListVisible())
      sessionListFilter.toggleAttentionFilter(kind);
    void revealSessionList();
  }
</script>

{#if surface !== 'window' && displayMode !== 'hidden'}
  <div class="status row" role="group" aria-label={workbenchText.status}>
    {#each ATTENTION_KINDS as kind (kind)}
      {const count = $derived(counts.current?.[kind] ?? 0)}
      {#if count || sessionListFilter.isFilteredBy(kind)}
        {const label = $derived(workbenchText.counted[kind](count))}
        <button
          class={['quiet-button', kind]}
          aria-label={label}
          title={label}
          aria-pressed={sessionListFilter.isFilteredBy(kind)}
          onclick={() => applyFilter(kind)}
        >
          <StatusMark status={kind === 'unread' ? 'done' : kind} unread={kind === 'unread'} />
          {formatNumber(count, { notation: 'compact' })}
          {#if displayMode === 'badge'}<span class="wide">{workbenchText.badges[kind]}</span>{/if}
        </button>
      {/if}
    {/each}
    <IconButton
      icon={Sparkles}
      label={workbenchText.chatMenu}
      aria-haspopup="menu"
      onclick={(event) => showCommandMenu(event, 'sparkle', { chat: workbenchLayout.activeChat })}
    />
  </div>
{/if}
{#if syncConfig.current}<Lazy load={loadSyncButton} props={{}} />{/if}
{#if surface === 'main'}
  <span class="wide">
    <IconButton icon={Bot} label={workbenchText.openInAgents} onclick={openAgentsWindow} />
  </span>
{/if}

<style>
  .status {
    gap: 2px;
  }
  .quiet-button {
    gap: 3px;
    padding-inline: 5px 8px;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  .needsInput {
    background: var(--warning-bg);
    color: var(--warning);
  }
  .wide {
    display: flex;
  }
  @media (width < 640px) {
    .wide {
      display: none;
    }
  }
</style>
