<script lang="ts">
  import { getDayStart } from '$lib/core/calendar';
  import Dialog from '../kit/Dialog.svelte';
  import type { OverlayProps } from '../kit/overlays.svelte';
  import { uiKitText } from '../kit/text';
  import { formatRangeEnds, toIsoDate, toTimeRange } from './dateRange';
  import { sessionListFilter } from './filter.svelte';
  import { sessionsText } from './text';

  const PRESET_DAY_COUNTS = [7, 30, 365];
  const DATE_LIMITS = { min: '1970-01-01', max: '9999-12-31' };

  let { close }: OverlayProps<never> = $props();
  const { time } = sessionListFilter.current;
  let [first, last] = $state(time ? formatRangeEnds(time, toIsoDate) : ['', '']);
  const isReversed = $derived(!!last && first > last);

  function applyRange(firstDate: string, lastDate: string) {
    sessionListFilter.set({ time: toTimeRange(firstDate, lastDate) });
    close();
  }
</script>

<Dialog title={sessionsText.dateRangeTitle} {close} onsubmit={() => applyRange(first, last)}>
  <div class="row">
    <label class="field grow">
      {sessionsText.from}<input type="date" {...DATE_LIMITS} bind:value={first} />
    </label>
    <label class="field grow">
      {sessionsText.to}<input type="date" {...DATE_LIMITS} bind:value={last} />
    </label>
  </div>
  {#if isReversed}<p class="danger" role="alert">{sessionsText.reversedRange}</p>{/if}
  <div class="row">
    {#each PRESET_DAY_COUNTS as dayCount (dayCount)}
      <button
        type="button"
        class="button"
        onclick={() => applyRange(toIsoDate(getDayStart(Date.now(), 1 - dayCount)), '')}
      >
        {sessionsText.lastDays(dayCount)}
      </button>
    {/each}
  </div>
  {#snippet actions()}
    <button type="button" class="button" onclick={() => close()}>{uiKitText.cancel}</button>
    <button class="button primary" disabled={isReversed}>{sessionsText.applyRange}</button>
  {/snippet}
</Dialog>

<style>
  div {
    flex-wrap: wrap;
  }
</style>
