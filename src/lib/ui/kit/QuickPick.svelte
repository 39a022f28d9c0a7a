<!-- The command palette and the pickers. Part of the initial bundle, so that no keystroke right after F1 is
     lost. -->
<script lang="ts" generics="Choice extends QuickPickChoice">
  import type { Snippet } from 'svelte';
  import { filterChoices, getArrowKeyIndex, type QuickPickChoice } from './choice';
  import ChoiceList from './ChoiceList.svelte';
  import { showModal, type OverlayProps } from './overlays.svelte';
  import { uiKitText } from './text';

  interface Props extends OverlayProps<Choice> {
    label: string;
    /** While the promise is pending, the input accepts text and Enter is deferred. */
    choices: Choice[] | Promise<Choice[]>;
    /** Returns choices that depend on the query. They are listed after `choices`. */
    lookUp?: (query: string) => Promise<Choice[]>;
    /** A query that matches this pattern is filtered without the matched text. */
    ignoredPrefix?: RegExp;
    /** Bounds of the button to anchor to. If omitted, the dialog opens at the top of the window. */
    anchor?: DOMRect;
    /** The width of an anchored dialog. */
    widthPx?: number;
    placeholder?: string;
    /** See `ChoiceList`. */
    details?: Snippet<[Choice]>;
    trailing?: Snippet<[Choice]>;
    /** Rendered below the list, with the active choice. */
    footer?: Snippet<[Choice | undefined]>;
  }

  let {
    label,
    choices: choicesSource,
    lookUp,
    ignoredPrefix,
    anchor,
    widthPx = 340,
    placeholder,
    details,
    trailing,
    footer,
    close
  }: Props = $props();
  const id = $props.id();
  let query = $state('');
  let choices = $derived(Array.isArray(choicesSource) ? choicesSource : undefined);
  let lookupResults = $state.raw<Choice[]>([]);
  /** Settles when the `lookUp` results for the current `query` are listed. */
  let pendingLookup: Promise<unknown> | undefined;
  let resolvedQuery = $state('');
  const matchingChoices = $derived(
    filterChoices(choices ?? [], ignoredPrefix ? query.replace(ignoredPrefix, '') : query)
  );
  const visibleChoices = $derived([...matchingChoices, ...lookupResults]);
  let active = $derived(query ? 0 : Math.max(0, choices?.findIndex(({ current }) => current) ?? 0));

  $effect(() => {
    const requestedQuery = query;
    pendingLookup = lookUp?.(requestedQuery).then(
      (choices) => requestedQuery === query && ((lookupResults = choices), (resolvedQuery = requestedQuery))
    );
  });

  $effect(() => {
    if (!Array.isArray(choicesSource)) void choicesSource.then((loadedChoices) => (choices = loadedChoices));
  });

  async function acceptActiveChoice() {
    choices ??= await choicesSource;
    // Wait for the current lookup, so that a stale result for an earlier `query` is not selected.
    if (resolvedQuery !== query && active >= matchingChoices.length) await pendingLookup;
    if (visibleChoices[active]) close(visibleChoices[active]);
  }

  function openDialog(dialog: HTMLDialogElement) {
    if (anchor) {
      const left = Math.max(8, Math.min(anchor.left, innerWidth - widthPx - 8));
      const above = anchor.top > innerHeight / 2;
      const inset = above
        ? `auto auto ${innerHeight - anchor.top + 4}px`
        : `${anchor.bottom + 4}px auto auto`;
      Object.assign(dialog.style, { margin: '0', width: `${widthPx}px`, inset: `${inset} ${left}px` });
    }
    showModal(dialog, close);
  }

  function onkeydown(event: KeyboardEvent) {
    const next = getArrowKeyIndex(event.key, active, visibleChoices.length);
    if (next === undefined && event.key !== 'Enter') return;
    event.preventDefault();
    if (next !== undefined) active = next;
    else void acceptActiveChoice();
  }
</script>

<dialog
  class="raised"
  aria-label={label}
  onclick={(event) => event.target === event.currentTarget && close()}
  {@attach openDialog}
>
  <div class="filter">
    <input
      role="combobox"
      aria-label={label}
      aria-expanded={visibleChoices.length > 0}
      aria-controls={id}
      aria-activedescendant={visibleChoices.length ? `${id}-${active}` : undefined}
      placeholder={placeholder ?? (anchor ? uiKitText.filter : label)}
      autocomplete="off"
      bind:value={query}
      {onkeydown}
    />
  </div>
  {#if visibleChoices.length}
    <ChoiceList
      {id}
      {label}
      choices={visibleChoices}
      {active}
      showsSections={!query.trim()}
      {details}
      {trailing}
      onchoose={close}
    />
  {:else if choices && (!lookUp || resolvedQuery === query)}
    <p class="muted">{uiKitText.noMatches}</p>
  {/if}
  {@render footer?.(visibleChoices[active])}
</dialog>

<style>
  dialog {
    width: min(600px, 100vw - 16px);
    max-width: calc(100vw - 16px);
    margin-top: 6px;
    padding: 0;
  }
  dialog::backdrop {
    background: none;
  }
  .filter {
    display: grid;
    padding: 6px 6px 2px;
  }
  .filter:last-child {
    padding-bottom: 6px;
  }
  p {
    padding: 8px 14px 12px;
  }
</style>
