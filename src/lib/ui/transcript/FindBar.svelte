<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import X from '@lucide/svelte/icons/x';
  import { tick, untrack } from 'svelte';
  import { countMatches, findTurnMatches, getMatchIndex, getNthMatch } from '$lib/core/find';
  import type { ChatModel, FindRequest } from '../chat/chatModel.svelte';
  import { formatNumber } from '../i18n/format';
  import IconButton from '../kit/IconButton.svelte';
  import { addHighlights, findMatchRanges } from './highlights';
  import type { TranscriptView } from './jump';
  import { renderParts } from './partGroups';
  import { transcriptText } from './text';

  let { chat, view, request }: { chat: ChatModel; view: TranscriptView; request: FindRequest } = $props();
  let query = $state(untrack(() => request.query));
  // A new request with an empty `query` refocuses the input and keeps its text.
  $effect.pre(() => {
    if (request.query) query = request.query;
  });
  /** Counts DOM mutations in the transcript. Highlights must be recreated after each one. */
  let mutationCount = $state(0);

  const matches = $derived(findTurnMatches(chat.branch ?? [], query));
  const total = $derived(countMatches(matches));
  const hasMatches = $derived(total > 0);
  // A new query starts at the first match from the current scroll position.
  let matchIndex = $derived(query && hasMatches ? untrack(getInitialMatchIndex) : 0);

  function getInitialMatchIndex(): number {
    const { seq, location } = query === request.query ? request : {};
    return getMatchIndex(matches, seq ?? chat.path[view.getTopIndex()] ?? 0, location) % total;
  }

  function getCurrentRange(): Range | undefined {
    const match = getNthMatch(matches, matchIndex);
    const part =
      match &&
      view.getViewportElement().querySelector(`[data-seq="${match.seq}"] [data-part="${match.part}"]`);
    return part ? findMatchRanges(part, query, match.nth + 1).at(-1) : undefined;
  }

  async function revealMatch(match: ReturnType<typeof getNthMatch>) {
    const article = match && (await view.renderTurn(match.seq));
    if (!article) return;
    await renderParts(article, [match.part]);
    const part = article.querySelector(`[data-part="${match.part}"]`);
    if (!part) return;
    // Expanding a step renders its body, which may contain truncated text that must be expanded too.
    for (const selector of ['details:not([open]) > summary', '[data-expands]']) {
      for (const control of part.querySelectorAll<HTMLElement>(selector)) control.click();
      await tick();
    }
    const range = getCurrentRange();
    const scrollContainer = range?.startContainer.parentElement?.closest('pre');
    if (range && scrollContainer) {
      const [inner, outer] = [range.getBoundingClientRect(), scrollContainer.getBoundingClientRect()];
      scrollContainer.scrollBy(
        inner.left - outer.left - outer.width / 2,
        inner.top - outer.top - outer.height / 2
      );
    }
    view.scrollToTarget(match.seq, range ?? part, view.getViewportElement().clientHeight / 3);
  }

  $effect(() => {
    const requestedIndex = query && hasMatches ? matchIndex : undefined;
    if (requestedIndex !== undefined) untrack(() => void revealMatch(getNthMatch(matches, requestedIndex)));
  });

  $effect(() => {
    const observer = new MutationObserver(() => mutationCount++);
    observer.observe(view.getViewportElement(), { childList: true, characterData: true, subtree: true });
    return () => observer.disconnect();
  });

  $effect(() => {
    if (mutationCount < 0 || !query.trim()) return;
    const parts = [...view.getViewportElement().querySelectorAll('[data-part]')];
    const current = getCurrentRange();
    const cleanups = [
      addHighlights(
        'find',
        parts.flatMap((part) => findMatchRanges(part, query))
      ),
      addHighlights('find-current', current ? [current] : [])
    ];
    return () => cleanups.forEach((cleanup) => cleanup());
  });

  const moveToMatch = (delta: number) => total && (matchIndex = (matchIndex + delta + total) % total);

  function closeFindBar() {
    chat.find = undefined;
    chat.focusInput();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Enter') moveToMatch(event.shiftKey ? -1 : 1);
    if (event.key === 'Escape') closeFindBar();
  }

  /** A request with `seq` comes from the search results, which keep focus. */
  function focusQueryInput(input: HTMLInputElement) {
    if (request.seq !== undefined) return;
    input.focus();
    input.select();
  }
</script>

<div class="find column row">
  <input
    aria-label={transcriptText.find}
    placeholder={transcriptText.find}
    bind:value={query}
    {onkeydown}
    {@attach focusQueryInput}
  />
  <small class="muted" aria-live="polite">
    {#if total}{transcriptText.matchOf(
        formatNumber(Math.min(matchIndex + 1, total)),
        formatNumber(total)
      )}{:else if query && chat.branch}{transcriptText.noResults}{/if}
  </small>
  <IconButton
    icon={ChevronUp}
    data-repeatable
    label={transcriptText.previousMatch}
    disabled={!total}
    onclick={() => moveToMatch(-1)}
  />
  <IconButton
    icon={ChevronDown}
    data-repeatable
    label={transcriptText.nextMatch}
    disabled={!total}
    onclick={() => moveToMatch(1)}
  />
  <IconButton icon={X} label={transcriptText.closeFind} onclick={closeFindBar} />
</div>

<style>
  .find {
    flex: none;
    gap: 2px;
    padding-block: 4px 6px;
  }
  input {
    flex: 1;
    min-width: 0;
  }
  small {
    min-width: 72px;
    padding-inline: 6px;
    text-align: center;
    white-space: nowrap;
  }
  :global(::highlight(find)) {
    background: var(--mark);
    color: var(--text);
  }
  :global(::highlight(find-current)) {
    background: var(--accent-fill);
    color: var(--on-accent);
  }
</style>
