<!-- A virtualized list of turns that auto-scrolls only while the user is at the bottom. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import { tick, untrack, type Snippet } from 'svelte';
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';
  import type { ScrollPosition } from '$lib/model/draft';
  import IconButton from '../kit/IconButton.svelte';
  import { waitForNextPaint } from '../kit/nextPaint';
  import { transcriptText } from './text';

  interface Props {
    path: number[];
    /** The scroll position. Setting it scrolls there; `undefined` scrolls to the bottom. */
    place: ScrollPosition | undefined;
    /** Changes whenever content is appended to the last turn. */
    growth: unknown;
    onplace: (place: ScrollPosition | undefined) => void;
    oncontextmenu: (event: MouseEvent) => unknown;
    children: Snippet<[seq: number, index: number]>;
  }

  /** A scroll offset within this distance of an edge counts as being at the edge. */
  const EDGE_THRESHOLD_PX = 12;
  const ESTIMATED_TURN_HEIGHT_PX = 360;

  let { path, place, growth, onplace, oncontextmenu, children }: Props = $props();
  let viewport: HTMLElement;
  let virtualizer: VirtualizerHandle;
  // Separate derived values, so only a change of value overrides the user's later scrolling.
  const positionProp = $derived(place);
  const hasPosition = $derived(place !== undefined);
  let following = $derived(!hasPosition);
  let selectedIndexes = $state.raw<number[]>([]);
  let requestedIndex = $state(-1);
  /** Index of the last focused turn. It stays mounted, because unmounting it would lose focus. */
  let focusedIndex = $state(-1);
  /**
   * Indexes to mount initially. The virtualizer renders nothing until it is measured, which would leave the first
   * frame empty.
   */
  let initialIndexes = $state.raw(untrack(getInitialIndexes));
  /**
   * Keeps the last turn mounted. The virtualizer unmounts a row that grows by several viewport heights between
   * measurements, so a very long response would remount indefinitely.
   */
  const followedIndex = $derived(following ? path.length - 1 : -1);
  const mountedIndexes = $derived(
    [...initialIndexes, ...selectedIndexes, requestedIndex, focusedIndex, followedIndex].filter(
      (index) => index in path
    )
  );
  let lastMetrics = { top: 0, height: 0, clientHeight: 0 };
  let pendingPosition: ScrollPosition | undefined;
  let reportedPosition: ScrollPosition | undefined;

  function getInitialIndexes(): number[] {
    return place ? [] : [...path.keys()].slice(-Math.ceil(innerHeight / ESTIMATED_TURN_HEIGHT_PX));
  }

  function stickToBottom() {
    if (!following || !viewport) return;
    // The user may have scrolled since the last `scroll` event.
    onscroll();
    if (!following) return;
    viewport.scrollTop = lastMetrics.height;
    lastMetrics.top = viewport.scrollTop;
  }

  function onscroll() {
    // A `scroll` event fires one frame late, possibly after this component has unmounted.
    if (!viewport) return;
    const { scrollTop: top, scrollHeight: height, clientHeight } = viewport;
    // Shrinking content and a growing viewport also reduce `scrollTop`, without user input.
    const layoutShiftPx =
      Math.max(0, lastMetrics.height - height) + Math.max(0, clientHeight - lastMetrics.clientHeight);
    const userScrolledUp = top < lastMetrics.top - layoutShiftPx;
    if (height - top - clientHeight < EDGE_THRESHOLD_PX) following = true;
    else if (userScrolledUp) following = false;
    lastMetrics = { top, height, clientHeight };
  }

  function reportPosition() {
    if (!viewport) return;
    if (initialIndexes.length) initialIndexes = [];
    if (pendingPosition) return;
    const index = getTopIndex();
    const seq = path[index];
    if (!following && seq !== undefined)
      onplace(
        (reportedPosition = { seq, offset: virtualizer.getScrollOffset() - virtualizer.getItemOffset(index) })
      );
    else if (place) onplace(undefined);
  }

  /** Keeps the turns in the text selection mounted, because unmounting them would lose the selection. */
  function onselectionchange() {
    const selection = getSelection();
    const boundIndexes = [selection?.anchorNode, selection?.focusNode].flatMap((node) => {
      const row =
        viewport.contains(node ?? null) && node?.parentElement?.closest<HTMLElement>('[data-index]');
      return row ? Number(row.dataset.index) : [];
    });
    const [firstIndex, lastIndex] = [Math.min(...boundIndexes), Math.max(...boundIndexes)];
    if (boundIndexes.length)
      selectedIndexes = Array.from(
        { length: lastIndex - firstIndex + 1 },
        (_, offset) => firstIndex + offset
      );
    else if (selectedIndexes.length) selectedIndexes = [];
  }

  function onfocusin({ target }: FocusEvent) {
    const index = Number((target as Element).closest<HTMLElement>('[data-index]')?.dataset.index ?? -1);
    // Focus can move during a Svelte render, when tracked state writes are not allowed.
    untrack(() => (focusedIndex = index));
  }

  export const getTopIndex = (): number =>
    virtualizer.findItemIndex(virtualizer.getScrollOffset() + EDGE_THRESHOLD_PX);

  export const getViewportElement = (): HTMLElement => viewport;

  export const isFollowing = (): boolean => following;

  const findTurnElement = (seq: number) =>
    viewport?.querySelector<HTMLElement>(`[data-seq="${seq}"]`) ?? undefined;

  export async function renderTurn(seq: number): Promise<HTMLElement | undefined> {
    const isNew = !findTurnElement(seq);
    requestedIndex = path.indexOf(seq);
    await tick();
    // The virtualizer hides a row until it is measured, and a hidden row cannot receive focus.
    if (isNew) await waitForNextPaint();
    return findTurnElement(seq);
  }

  export function scrollToTarget(seq: number, target: Element | Range, margin: number): void {
    const offset =
      target.getBoundingClientRect().top - (findTurnElement(seq)?.getBoundingClientRect().top ?? 0);
    scrollToTurn(path.indexOf(seq), offset - margin);
  }

  // Avoids the virtualizer's `scrollToIndex`, which scrolls again after every resize, and therefore throughout
  // streaming.
  function scrollToTurn(index: number, offset: number): void {
    pendingPosition = undefined;
    viewport.scrollTop = virtualizer.getItemOffset(index) + offset;
    lastMetrics = {
      top: viewport.scrollTop,
      height: viewport.scrollHeight,
      clientHeight: viewport.clientHeight
    };
    // A transcript that fits in the viewport fires no `scroll` event, so `following` must be set here.
    following = lastMetrics.height <= lastMetrics.clientHeight;
  }

  /** Scrolls to `pendingPosition` once its turn is loaded and measured. */
  async function applyPendingPosition() {
    await tick();
    if (pendingPosition && findTurnElement(pendingPosition.seq))
      scrollToTurn(path.indexOf(pendingPosition.seq), pendingPosition.offset);
    stickToBottom();
  }

  $effect(() => {
    const requestedPosition = positionProp;
    if (!requestedPosition || requestedPosition === reportedPosition) return;
    untrack(() => {
      requestedIndex = path.indexOf(requestedPosition.seq);
      following = requestedIndex === -1;
      if (following) return;
      const isMeasured = findTurnElement(requestedPosition.seq)?.checkVisibility({
        visibilityProperty: true
      });
      scrollToTurn(requestedIndex, isMeasured ? requestedPosition.offset : 0);
      if (isMeasured) return;
      pendingPosition = requestedPosition;
      following = false;
    });
  });

  $effect(() => {
    if (path.length && following) untrack(stickToBottom);
  });

  // Scroll before the virtualizer measures. Otherwise the `scroll` event would cost a second frame.
  $effect(() => {
    if (growth) void tick().then(stickToBottom);
  });
</script>

<svelte:document {onselectionchange} />

<!-- `aria-live` is off, because a screen reader would otherwise announce every token. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div
  bind:this={viewport}
  class="viewport"
  role="log"
  aria-label={transcriptText.conversation}
  aria-live="off"
  tabindex="0"
  {onscroll}
  {oncontextmenu}
  {onfocusin}
>
  <Virtualizer
    bind:this={virtualizer}
    data={path}
    getKey={(seq) => seq}
    itemSize={ESTIMATED_TURN_HEIGHT_PX}
    bufferSize={120}
    itemProps={({ index }) => ({ 'data-index': index })}
    keepMounted={mountedIndexes}
    onresize={applyPendingPosition}
    onscrollend={reportPosition}
    {children}
  />
</div>
{#if !following}
  <div class="anchor">
    <span class="jump raised">
      <IconButton icon={ArrowDown} label={transcriptText.jumpToLatest} onclick={() => (following = true)} />
    </span>
  </div>
{/if}

<style>
  .viewport {
    container-type: size;
    flex: 1;
    min-height: 64px;
    overflow: hidden auto;
    scrollbar-gutter: stable both-edges;
  }
  /* The virtualizer disables pointer events while scrolling, which is continuous during streaming. */
  .viewport > :global(div) {
    pointer-events: auto !important;
  }
  .anchor {
    position: relative;
  }
  .jump {
    position: absolute;
    bottom: 10px;
    left: 50%;
    display: flex;
    translate: -50%;
  }
</style>
