<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import X from '@lucide/svelte/icons/x';
  import IconButton from '../kit/IconButton.svelte';
  import { sessionsText } from './text';
  import { showSelectionMenu } from './menus';
  import type { SessionRowsModel } from './rowsModel.svelte';

  let { list, selectAllLabel }: { list: SessionRowsModel; selectAllLabel?: string } = $props();
</script>

<div class="row" role="group" aria-label={sessionsText.selection}>
  <IconButton icon={X} label={sessionsText.clearSelection} onclick={() => list.select()} />
  <span class="grow truncate" aria-live="polite">{sessionsText.selectedCount(list.selection.size)}</span>
  <button class="quiet-button" onclick={() => list.selectAll()}>
    {selectAllLabel ?? sessionsText.selectAll}
  </button>
  <IconButton
    icon={Ellipsis}
    label={sessionsText.selectionActions}
    aria-haspopup="menu"
    onclick={(event) => showSelectionMenu(list, event)}
  />
</div>

<style>
  div {
    gap: 2px;
    padding: 6px;
    border-top: 1px solid var(--border);
  }
</style>
