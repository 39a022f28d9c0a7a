<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain';
  import FileText from '@lucide/svelte/icons/file-text';
  import Globe from '@lucide/svelte/icons/globe';
  import Image from '@lucide/svelte/icons/image';
  import Star from '@lucide/svelte/icons/star';
  import Wrench from '@lucide/svelte/icons/wrench';
  import { readFavouriteModels, setModelFavourite } from '$lib/db/settings/modelPreferences';
  import { isSameModel, type ModelRef } from '$lib/model/provider';
  import { formatKeys, matchesKeys } from '../../commands/keys';
  import { LiveQuery } from '../../kit/liveQuery.svelte';
  import type { OverlayProps } from '../../kit/overlays.svelte';
  import QuickPick from '../../kit/QuickPick.svelte';
  import { describeContextLength, describeModelPrice } from './modelFacts';
  import type { ModelChoice } from './showModelPicker';
  import { modelPickerText } from './text';

  interface Props extends OverlayProps<ModelChoice> {
    label: string;
    anchor?: DOMRect;
    /** The order is fixed while the dialog is open, so that a new favourite moves no row. */
    choices: Promise<ModelChoice[]>;
  }

  const ABILITY_ICONS = { reasoning: Brain, image: Image, pdf: FileText, tools: Wrench, webSearch: Globe };
  const FAVOURITE_KEYS = 'Mod+D';

  let { label, anchor, choices, close }: Props = $props();
  const favourites = new LiveQuery(readFavouriteModels, []);
  let favouriteButton = $state<HTMLElement>();

  const isFavourite = (ref: ModelRef) => favourites.current.some((other) => isSameModel(ref, other));
  const describeFavouriteAction = (ref: ModelRef | undefined) =>
    ref && isFavourite(ref) ? modelPickerText.removeFavourite : modelPickerText.addFavourite;

  function toggleFavourite(event: Event, ref: ModelRef | undefined) {
    event.stopPropagation();
    return ref && setModelFavourite(ref, !isFavourite(ref));
  }

  function onkeydown(event: KeyboardEvent) {
    if (!matchesKeys(event, FAVOURITE_KEYS)) return;
    event.preventDefault();
    favouriteButton?.click();
  }
</script>

<div class="models" role="presentation" {onkeydown}>
  <QuickPick {label} {anchor} {choices} {close} widthPx={420} placeholder={modelPickerText.search}>
    {#snippet details({ facts })}
      {#if facts}
        <small class="row">
          <span class="grow truncate">
            {describeContextLength(facts.model)} · {describeModelPrice(facts)}
          </span>
          {#each facts.abilities as ability (ability)}
            {const Icon = $derived(ABILITY_ICONS[ability])}
            {const name = $derived(modelPickerText.abilities[ability])}
            <span class="ability" title={name}><Icon /><span class="visually-hidden">{name}</span></span>
          {/each}
          {#if isFavourite(facts.ref)}<span class="visually-hidden">{modelPickerText.favourite}</span>{/if}
        </small>
      {/if}
    {/snippet}
    {#snippet trailing({ facts })}
      {#if facts}
        <!-- An option cannot contain a button. The keyboard and screen readers use the one in the footer. -->
        <span
          class={['star icon-button', { favourite: isFavourite(facts.ref) }]}
          title={describeFavouriteAction(facts.ref)}
          aria-hidden="true"
          onclick={(event) => toggleFavourite(event, facts.ref)}
        >
          <Star />
        </span>
      {/if}
    {/snippet}
    {#snippet footer(activeChoice)}
      {const ref = $derived(activeChoice?.facts?.ref)}
      <div class="footer row">
        <span class="grow truncate muted">{modelPickerText.priceUnit}</span>
        <button
          bind:this={favouriteButton}
          class="quiet-button"
          disabled={!ref}
          onclick={(event) => toggleFavourite(event, ref)}
        >
          {describeFavouriteAction(ref)}<kbd aria-hidden="true">{formatKeys(FAVOURITE_KEYS)}</kbd>
        </button>
      </div>
    {/snippet}
  </QuickPick>
</div>

<style>
  .models {
    --list-height: 440px;
  }
  small {
    position: relative;
    gap: 5px;
    font-size: 12px;
    line-height: 18px;
    /* The icons of options that are scrolled out of view would be laid out and painted in every frame. */
    height: 18px;
    content-visibility: auto;
  }
  .ability {
    display: flex;
  }
  .ability :global(.lucide) {
    width: 13px;
    height: 13px;
  }
  .star {
    margin-inline: -4px;
  }
  .star :global(.lucide) {
    width: 15px;
  }
  .favourite :global(.lucide) {
    color: var(--group-yellow);
    fill: currentColor;
  }
  @media (hover: hover) {
    :global([aria-selected='false']:not(:hover)) > .star:not(.favourite) {
      visibility: hidden;
    }
  }
  .footer {
    padding: 3px 4px 3px 12px;
    border-top: 1px solid var(--border);
    font-size: 12px;
  }
  @media (pointer: coarse) {
    kbd {
      display: none;
    }
  }
</style>
