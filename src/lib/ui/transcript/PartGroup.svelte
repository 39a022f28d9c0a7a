<!-- A group of a response's parts. Away from the viewport it is an empty box of the same height. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { PART_GROUP_SIZE, watchPartGroup } from './partGroups';

  const ESTIMATED_PART_HEIGHT_PX = 30;

  /** A pinned group is rendered wherever it is. */
  let { isPinned, children }: { isPinned: boolean; children: Snippet } = $props();
  let element: HTMLElement;
  /** Undefined while the group is rendered. */
  let emptyHeightPx = $state(
    untrack(() => (isPinned ? undefined : PART_GROUP_SIZE * ESTIMATED_PART_HEIGHT_PX))
  );

  const isInUse = () =>
    element.contains(document.activeElement) ||
    !!element.querySelector('details[open]') ||
    !!getSelection()?.containsNode(element, true);

  function updateRendering(isNear: boolean): void {
    if (isNear) emptyHeightPx = undefined;
    // The height is 0 in a hidden view.
    else if (emptyHeightPx === undefined && !isInUse())
      emptyHeightPx = element.getBoundingClientRect().height || undefined;
  }

  $effect(() => {
    if (isPinned) emptyHeightPx = undefined;
    else return watchPartGroup(element, updateRendering);
  });
</script>

<div bind:this={element} data-part-group style:height={emptyHeightPx && `${emptyHeightPx}px`}>
  {#if emptyHeightPx === undefined}{@render children()}{/if}
</div>

<style>
  div > :global(* + *) {
    margin-top: 6px;
  }
</style>
