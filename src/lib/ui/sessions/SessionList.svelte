<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { Virtualizer } from 'virtua/svelte';
  import type { TimeGroup } from '$lib/core/timeGroups';
  import { formatDate } from '../i18n/format';
  import CapButton from './groups/CapButton.svelte';
  import { getRowSection, SectionDrop } from './groups/drop.svelte';
  import GroupHeading from './groups/GroupHeading.svelte';
  import type { SessionListModel } from './listModel.svelte';
  import SessionRow from './SessionRow.svelte';
  import { sessionsText } from './text';

  let { list, current, showWorkspace }: { list: SessionListModel; current: string; showWorkspace: boolean } =
    $props();

  /** The only row in the tab order stays mounted, so scrolling loses neither focus nor a drag. */
  const tabStopIndex = $derived(list.getRowIndex(list.tabStopKey));
  const drop = new SectionDrop(() => list);

  const savedPosition = untrack(() => list.getSavedPosition());
  onMount(() => {
    if (savedPosition?.scrollOffset) list.view?.scrollTo(savedPosition.scrollOffset);
  });

  function onscroll() {
    list.savePosition();
    list.updateLimit();
  }

  const formatHeading = (heading: TimeGroup | 'pinned') =>
    typeof heading === 'number'
      ? formatDate(heading, { year: 'numeric', month: 'long' })
      : sessionsText.headings[heading];

  async function oncontextmenu(event: MouseEvent) {
    if (event.defaultPrevented) return;
    event.preventDefault();
    await (await import('./menus')).showFilterMenu(list, event);
  }
</script>

<div
  bind:this={list.element}
  class="list"
  role="presentation"
  {oncontextmenu}
  ondragenter={drop.ondragover}
  ondragover={drop.ondragover}
  ondragleave={drop.ondragleave}
  ondrop={drop.ondrop}
>
  <Virtualizer
    bind:this={list.view}
    data={list.rows}
    getKey={({ key }) => key}
    itemSize={46}
    shift={list.isAnchoredToEnd}
    keepMounted={tabStopIndex < 0 ? [] : [tabStopIndex]}
    cache={savedPosition?.rowSizes}
    {onscroll}
    onresize={list.updateLimit}
  >
    {#snippet children(row)}
      {const section = $derived(getRowSection(row))}
      <div
        data-section={section}
        class={{ target: section === drop.section, member: row.groupId && !('group' in row) }}
      >
        {#if 'session' in row}
          <SessionRow
            {list}
            {row}
            showWorkspace={showWorkspace || row.groupId !== undefined}
            current={row.session.uuid === current}
          />
        {:else if 'heading' in row}
          <h2 class="muted">{formatHeading(row.heading)}</h2>
        {:else if 'group' in row}
          <GroupHeading {list} {row} />
        {:else if 'isCapped' in row}
          <CapButton {list} {row} />
        {:else}
          <p class="muted">{sessionsText.emptyGroup}</p>
        {/if}
      </div>
    {/snippet}
  </Virtualizer>
</div>

<style>
  .list {
    flex: 1 1 0;
    overflow-y: auto;
  }
  h2 {
    padding: 9px 14px 4px;
    font-size: 11.5px;
    /* A whole number, because a scroll offset is rounded and is restored after Back. */
    line-height: 17px;
  }
  p {
    padding: 4px 14px 4px 38px;
    font-size: 12px;
  }
  .member {
    padding-left: 16px;
  }
  .target {
    background: color-mix(in srgb, var(--accent) 16%, transparent);
  }
</style>
