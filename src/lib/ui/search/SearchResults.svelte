<script lang="ts" module>
  import type { SearchOptions, SearchOrder } from '$lib/search/results';

  const ORDER_STORAGE_KEY = 'skein.searchOrder';
  const SEARCH_ORDERS: SearchOrder[] = ['relevance', 'newest'];
  const loadGroupTargets = () => import('../sessions/groups/GroupTargets.svelte');

  interface ResultsPosition {
    query: string;
    filterJson: string;
    widenedFrom: string | undefined;
    options: SearchOptions;
    /** Index of the first visible session, and its distance from the top of the viewport in pixels. */
    anchor: { index: number; top: number };
  }

  /** Compact mode unmounts the results while a hit is open, and Back returns to this position. */
  let savedPosition: ResultsPosition | undefined;
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import type { SessionListFilter } from '$lib/core/list';
  import { describeFailure } from '../kit/describeFailure';
  import Lazy from '../kit/Lazy.svelte';
  import { sessionListFilter } from '../sessions/filter.svelte';
  import { sessionsText } from '../sessions/text';
  import type { SessionListHost } from '../sessions/rowsModel.svelte';
  import SelectionBar from '../sessions/SelectionBar.svelte';
  import { SearchResultsModel } from './resultsModel.svelte';
  import SessionHits from './SessionHits.svelte';
  import { searchText } from './text';

  const INITIAL_SESSION_LIMIT = 10;
  const INITIAL_HIT_LIMIT = 1;
  const HIT_LIMIT_INCREMENT = 8;
  const PREFETCH_DISTANCE_PX = 400;

  let { query, current, host }: { query: string; current: string; host: SessionListHost } = $props();
  let viewport: HTMLElement;
  // Serialized, so that an equal filter does not start a new search.
  const filterJson = $derived(JSON.stringify(host.filter()));
  const { workspace, ...filter } = $derived<SessionListFilter>(JSON.parse(filterJson));
  let order = $state(
    SEARCH_ORDERS.find((value) => value === localStorage.getItem(ORDER_STORAGE_KEY)) ?? 'relevance'
  );
  let restoredPosition = untrack(() =>
    savedPosition?.query === query && savedPosition.filterJson === filterJson ? savedPosition : undefined
  );
  const restoredQuery = restoredPosition?.query;
  let widenedFrom = $state(restoredPosition?.widenedFrom);
  const widened = $derived(workspace !== undefined && widenedFrom === workspace);
  // Derived from `query`, so a new query resets the pagination options.
  let request = $derived<{ query: string; options: SearchOptions }>({
    query,
    options: {
      workspace: widened ? undefined : workspace,
      filter,
      order,
      limit: INITIAL_SESSION_LIMIT,
      hits: INITIAL_HIT_LIMIT
    }
  });
  if (restoredPosition) request = { query: restoredPosition.query, options: restoredPosition.options };
  const list = new SearchResultsModel(
    untrack(() => host),
    () => loadMoreSessions()
  );
  const { liveSearch } = list;
  const response = $derived(list.response);
  const responseQuery = $derived(response?.query);
  const responseKey = $derived(response && JSON.stringify([list.matchSetKey, response.options.order]));
  const isResponseCurrent = $derived(response?.options === request.options);
  const fullCount = $derived(response ? response.total - response.partialTotal : 0);

  $effect(() => void liveSearch.runSearch(request));
  $effect(() => liveSearch.watchIndex());
  $effect(() => {
    list.element = viewport;
    if (!responseKey) return;
    const { index = 0, top = 0 } = restoredPosition?.anchor ?? {};
    viewport.scrollTop = 0;
    const anchorItem = restoredPosition?.query === responseQuery && viewport.querySelectorAll('li')[index];
    if (anchorItem) viewport.scrollTop = getOffsetInViewport(anchorItem).top - top;
    restoredPosition = savedPosition = undefined;
  });

  function getOffsetInViewport(item: Element) {
    const [{ top, bottom }, origin] = [item.getBoundingClientRect(), viewport.getBoundingClientRect().top];
    return { top: top - origin, bottom: bottom - origin };
  }

  function savePosition() {
    // `scrollTop` is not stable, because items that were never visible have estimated heights.
    const offsets = [...viewport.querySelectorAll('li')].map(getOffsetInViewport);
    const index = Math.max(
      0,
      offsets.findIndex(({ bottom }) => bottom > 0)
    );
    savedPosition = { ...request, filterJson, widenedFrom, anchor: { index, top: offsets[index]?.top ?? 0 } };
  }

  const updateOptions = (changes: Partial<typeof request.options>) =>
    (request = { query, options: { ...request.options, ...changes } });

  const loadMoreSessions = () =>
    isResponseCurrent &&
    list.hasMore &&
    updateOptions({ limit: (request.options.limit ?? INITIAL_SESSION_LIMIT) * 2 });

  const loadMoreHits = (uuid: string, shownCount: number) =>
    updateOptions({ hitsFor: { ...request.options.hitsFor, [uuid]: shownCount * 2 + HIT_LIMIT_INCREMENT } });

  function onscroll() {
    const { scrollTop, scrollHeight, clientHeight } = viewport;
    if (scrollTop && scrollHeight - scrollTop - clientHeight < PREFETCH_DISTANCE_PX) loadMoreSessions();
  }

  function setOrder(value: SearchOrder) {
    localStorage.setItem(ORDER_STORAGE_KEY, (order = value));
  }
</script>

<div
  class={['results', { restored: responseQuery === restoredQuery }]}
  bind:this={viewport}
  aria-busy={!isResponseCurrent && !liveSearch.failure}
  {onscroll}
>
  {#if liveSearch.failure}
    <div class="notice" role="alert">
      <p>{searchText.failed} {describeFailure(liveSearch.failure.error)}</p>
      <button class="button" onclick={() => liveSearch.runSearch()}>{searchText.retry}</button>
    </div>
  {:else}
    <div class="summary row">
      <span class="grow truncate muted" aria-live="polite">
        {#if !response}{searchText.searching}{:else if fullCount}{searchText.found(
            fullCount
          )}{:else if response.total}{searchText.noFullMatch}{/if}
      </span>
      {#if response?.total}
        <div class="row" role="group" aria-label={searchText.order}>
          {#each SEARCH_ORDERS as value (value)}
            <button class="quiet-button" aria-pressed={order === value} onclick={() => setOrder(value)}>
              {searchText.orders[value]}
            </button>
          {/each}
        </div>
      {/if}
    </div>
    {#if response}
      {#if response.behind}<p class="callout caution">{searchText.behind(response.behind)}</p>{/if}
      {#if widened}
        <button class="scope" onclick={() => (widenedFrom = undefined)}>{searchText.onlyHere}</button>
      {:else if response.elsewhere}
        <button class="scope" onclick={() => (widenedFrom = workspace)}>
          {searchText.elsewhere(response.elsewhere)}
        </button>
      {/if}
      <ul>
        <!-- Keyed by index, so each keystroke updates the text of existing rows instead of creating new ones. -->
        {#each response.sessions as result, index (index)}
          <SessionHits
            {list}
            {result}
            heading={index === fullCount ? searchText.foundPartial(response.partialTotal) : undefined}
            current={result.session.uuid === current}
            showWorkspace={response.options.workspace === undefined}
            onfollow={savePosition}
            onmore={() => loadMoreHits(result.session.uuid, result.hits.length)}
          />
        {/each}
      </ul>
      {#if list.hasMore}
        <div class="notice">
          <button class="button" onclick={loadMoreSessions}>{searchText.moreSessions}</button>
        </div>
      {:else if !response.total && !response.behind}
        <div class="notice" aria-live="polite">
          <p>{response.elsewhere ? searchText.nothingHere : searchText.nothingFor(response.query)}</p>
          <small class="muted">{searchText.tips}</small>
          {#if sessionListFilter.active}
            <button class="button" onclick={sessionListFilter.reset}>{sessionsText.reset}</button>
          {/if}
        </div>
      {/if}
    {/if}
  {/if}
</div>
{#if list.drag}<Lazy load={loadGroupTargets} props={{ list }} />{/if}
{#if list.selection.size}
  <SelectionBar {list} selectAllLabel={list.canSelectPartial ? searchText.selectPartial : undefined} />
{/if}

<style>
  .results {
    flex: 1;
    min-width: 0;
    min-height: 0;
    overflow: hidden auto;
  }
  /* Restoring a position needs the real height of every item. */
  .restored ul :global(li) {
    content-visibility: visible;
  }
  .summary {
    min-height: var(--control);
    padding: 0 6px 0 14px;
    font-size: 11.5px;
  }
  .summary span {
    font-weight: 600;
  }
  .summary div {
    gap: 2px;
  }
  .summary button {
    min-height: calc(var(--control) - 4px);
  }
  .callout {
    margin: 4px 8px;
    font-size: 12px;
  }
  .scope {
    min-height: var(--control);
    padding: 0 14px;
    color: var(--accent);
    text-align: start;
  }
  .scope:hover {
    text-decoration: underline;
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .notice {
    display: grid;
    justify-items: center;
    gap: 8px;
    padding: 20px 16px;
    overflow-wrap: anywhere;
    text-align: center;
  }
</style>
