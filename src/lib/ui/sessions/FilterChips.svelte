<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { getWorkspaceName } from '../workspaces/current.svelte';
  import { workspacesText as workspaces } from '../workspaces/text';
  import { formatDateRange } from './dateRange';
  import { sessionListFilter } from './filter.svelte';
  import { getFilterOptions } from './filterOptions';
  import { sessionsText } from './text';
  import type { SessionListModel } from './listModel.svelte';

  let { list }: { list: SessionListModel } = $props();

  const chips = $derived.by(() => {
    const { time, modelId, workspace, counted } = sessionListFilter.current;
    const labels = {
      time: time && formatDateRange(time),
      modelId,
      counted: counted?.label,
      workspace: workspace === undefined ? undefined : (getWorkspaceName(workspace) ?? workspaces.none)
    };
    return [
      ...Object.values(getFilterOptions()).flatMap((options) => options.filter(({ checked }) => checked)),
      ...Object.entries(labels).flatMap(([field, label]) =>
        label === undefined ? [] : { label, run: () => sessionListFilter.set({ [field]: undefined }) }
      )
    ];
  });

  /** The chip is about to unmount, so keyboard activation (`event.detail` is 0) moves focus to the search input. */
  function removeChip(event: MouseEvent, run: () => unknown) {
    if (!event.detail) list.host.focusSearch();
    run();
  }
</script>

<div>
  {#each chips as { label, run }, index (index)}
    <button
      class="row"
      aria-label={sessionsText.removeFilter(label)}
      onclick={(event) => removeChip(event, run)}
    >
      <span class="truncate">{label}</span><X />
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    padding: 2px 8px 4px;
  }
  button {
    gap: 3px;
    height: calc(var(--control) - 4px);
    padding: 0 6px 0 10px;
    border-radius: 99px;
    background: var(--bg-selected);
    font-size: 12px;
  }
  button :global(.lucide) {
    width: 13px;
  }
</style>
