<script lang="ts">
  import { untrack } from 'svelte';
  import { dropSummarizedParts, planContext } from '$lib/core/omissions';
  import { getEstimatedTokenCount, getUsedTokens, measureContext } from '$lib/core/tokens';
  import type { ChatModel } from '../chat/chatModel.svelte';
  import { runCommand } from '../commands/registry.svelte';
  import { formatNumber } from '../i18n/format';
  import { composerText } from './text';

  const WARNING_RATIO = 0.75;
  const DANGER_RATIO = 0.9;

  let { chat }: { chat: ChatModel } = $props();
  let hovered = $state(false);
  let pinned = $state(false);
  let root = $state<HTMLElement>();

  const turns = $derived(
    chat.model
      ? planContext(dropSummarizedParts(chat.branch ?? []), chat.model.ref, chat.model.model).turns
      : []
  );
  const contextUsage = $derived(measureContext(turns, chat.model?.model));
  const estimate = $derived(getEstimatedTokenCount(contextUsage));
  const usedTokens = $derived(getUsedTokens(contextUsage));
  const contextLength = $derived(chat.model?.model.contextLength ?? 0);
  const usageRatio = $derived(usedTokens / contextLength);
  const percent = $derived(
    (contextUsage.counted ? '' : '≈') + formatNumber(usageRatio, { style: 'percent' })
  );
  const level = $derived(
    usageRatio >= DANGER_RATIO ? 'danger' : usageRatio >= WARNING_RATIO ? 'warning' : undefined
  );
  const advice = $derived(level && (level === 'danger' ? composerText.nearlyFull : composerText.filling));

  /** Tokens that the provider counted above `estimate` are mostly instructions and tool definitions. */
  const tokenBreakdown = $derived.by(() => {
    const scale = Math.min(1, usedTokens / estimate);
    const { messages, files, tools } = contextUsage;
    const tokens = {
      instructions: Math.max(0, usedTokens - estimate),
      messages: messages * scale,
      files: files * scale,
      tools: tools * scale
    };
    return Object.entries(tokens).filter(([, count]) => count >= 1) as [keyof typeof tokens, number][];
  });

  const close = () => (hovered = pinned = false);
  // Uses `untrack` because focus events fire while Svelte swaps views, when state mutation is forbidden.
  const closeIfOutside = ({ target }: Event) => untrack(() => root?.contains(target as Node) || close());
</script>

<svelte:window
  onpointerdown={closeIfOutside}
  onfocusin={closeIfOutside}
  onkeydown={(event) => event.key === 'Escape' && close()}
/>

{#if chat.branch?.length && contextLength}
  <!-- `pointerenter` also fires when the layout moves the gauge under a resting pointer. -->
  <div
    bind:this={root}
    role="group"
    onpointermove={(event) => (hovered = event.pointerType === 'mouse')}
    onpointerleave={() => (hovered = false)}
  >
    <button
      class="quiet-button"
      aria-label={[`${composerText.context}: ${percent}`, advice].filter(Boolean).join('. ')}
      aria-expanded={hovered || pinned}
      onclick={() => (pinned = !pinned)}
    >
      <span class={['row', level]}>
        <span class="ring" style:--share="{usageRatio * 100}%"></span>{percent}
      </span>
    </button>
    {#if hovered || pinned}
      <div class="details raised" role="group" aria-label={composerText.context}>
        <p class="row">
          <strong class="grow">{composerText.context}</strong>{composerText.used(
            formatNumber(usedTokens),
            formatNumber(contextLength)
          )}
        </p>
        {#each tokenBreakdown as [name, tokens] (name)}
          <p class="row muted">
            <span class="grow">{composerText.shares[name]}</span>{formatNumber(Math.round(tokens))}
          </p>
        {/each}
        <small class="muted">
          {contextUsage.counted ? composerText.counted : composerText.estimated}
        </small>
        {#if advice}<p class={level}>{advice}</p>{/if}
        <button class="button" onclick={() => (close(), runCommand('transcript.compact', { chat }))}>
          {composerText.compact}
        </button>
      </div>
    {/if}
  </div>
{/if}

<style>
  button .row {
    gap: 5px;
    font-size: 12px;
  }
  .ring {
    width: 13px;
    height: 13px;
    border-radius: 50%;
    background: conic-gradient(currentColor var(--share), var(--border-strong) 0);
    mask: radial-gradient(transparent 3.5px, black 4px);
  }
  .details {
    position: absolute;
    z-index: 5;
    right: 4px;
    bottom: calc(var(--control) + 5px);
    display: grid;
    gap: 6px;
    width: min(340px, 100% - 8px);
    padding: 12px;
  }
</style>
