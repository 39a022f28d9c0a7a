<script lang="ts">
  import { currentWorkspace } from '../workspaces/current.svelte';
  import { sessionListFilter } from './filter.svelte';
  import { sessionsText } from './text';
  import type { SessionListModel } from './listModel.svelte';

  let { list }: { list: SessionListModel } = $props();

  const hasHistory = $derived(list.page?.hasHistory);
  const isWorkspaceScoped = $derived(
    sessionListFilter.current.workspace === undefined && list.host.filter().workspace !== undefined
  );
  const emptyMessage = $derived(
    sessionListFilter.active
      ? sessionsText.noMatches
      : !hasHistory
        ? sessionsText.noSessions
        : isWorkspaceScoped
          ? sessionsText.noneInWorkspace
          : sessionsText.allArchived
  );
</script>

<div>
  <p class="muted">{emptyMessage}</p>
  {#if sessionListFilter.active}
    <button class="button" onclick={sessionListFilter.reset}>{sessionsText.reset}</button>
  {:else if hasHistory && !isWorkspaceScoped}
    <button class="button" onclick={() => sessionListFilter.set({ archived: true })}>
      {sessionsText.showArchived}
    </button>
  {/if}
  {#if hasHistory && isWorkspaceScoped}
    <button class="button" onclick={() => currentWorkspace.open(undefined)}>
      {sessionsText.showAll}
    </button>
  {/if}
</div>

<style>
  div {
    display: grid;
    justify-items: center;
    gap: 10px;
    padding: 32px 16px;
    text-align: center;
  }
</style>
