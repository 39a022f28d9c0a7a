<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import X from '@lucide/svelte/icons/x';
  import { describeFailure } from './describeFailure';
  import IconButton from './IconButton.svelte';
  import { announceToScreenReader } from './screenReader';
  import { uiKitText } from './text';
  import { findToastSlot } from './ToastSlot.svelte';
  import { dismissToast, getToasts, type Toast } from './toasts.svelte';

  const STATUS_DURATION_MS = 8000;
  /**
   * A screen reader announces only changes in a live region that is already exposed, and a dialog that just closed
   * hid this one.
   */
  const STATUS_DELAY_MS = 100;

  const getToastText = ({ content }: Toast) =>
    typeof content === 'string' ? content : describeFailure(content.error);
  /** Different errors can have the same text, which is shown once. */
  const findToastsWithSameText = (toast: Toast) =>
    getToasts().filter((other) => getToastText(other) === getToastText(toast));

  const failures = $derived(
    getToasts().filter((toast) => toast.kind === 'failure' && findToastsWithSameText(toast)[0] === toast)
  );
  const latest = $derived(getToasts().find(({ kind }) => kind === 'status'));
  let status = $state.raw<Toast>();
  let region: HTMLElement;
  let fallbackSlot: HTMLElement;
  const slot = $derived(findToastSlot());

  // One element is moved between the slots, so that its live regions exist before their text changes.
  $effect(() => (slot ?? fallbackSlot).append(region));

  $effect(() => {
    const toast = latest;
    if (!toast) return void (status = undefined);
    const showing = setTimeout(() => {
      status = toast;
      if (document.querySelector('dialog[open]')) announceToScreenReader(getToastText(toast));
    }, STATUS_DELAY_MS);
    // Removing a toast changes the layout, which must not happen between a press and its release.
    const leaving = setInterval(
      () =>
        region.matches(':hover, :focus-within') || document.querySelector(':active') || dismissToast(toast),
      STATUS_DURATION_MS
    );
    return () => (clearTimeout(showing), clearInterval(leaving));
  });
</script>

{#snippet buttons(toast: Toast)}
  <div class="buttons">
    {#if toast.action}
      <button
        class="button"
        onclick={() => {
          toast.action?.run();
          findToastsWithSameText(toast).forEach(dismissToast);
        }}
      >
        {toast.action.label}
      </button>
    {:else if getToastText(toast).includes(uiKitText.loadFailed)}
      <!-- Browsers cache a failed module import, so only a reload recovers. -->
      <button class="button" onclick={() => location.reload()}>{uiKitText.reload}</button>
    {/if}
    <IconButton
      icon={X}
      label={uiKitText.dismiss}
      onclick={() => findToastsWithSameText(toast).forEach(dismissToast)}
    />
  </div>
{/snippet}

<div bind:this={fallbackSlot} class="fallback">
  <section bind:this={region} class="toasts" aria-label={uiKitText.messages}>
    {#each failures as toast (toast)}
      <div class="toast failure">
        <CircleAlert class="danger" />
        <p role="alert">{getToastText(toast)}</p>
        {@render buttons(toast)}
      </div>
    {/each}
    <div class={status ? 'toast' : 'visually-hidden'}>
      <p role="status">
        {#key status}{status && getToastText(status)}{/key}
      </p>
      {#if status}{@render buttons(status)}{/if}
    </div>
  </section>
</div>

<style>
  /* Used while there is no workbench, such as when the database cannot be opened. */
  .fallback {
    position: fixed;
    inset: auto 0 0;
  }
  .toasts {
    position: relative;
    max-height: 35dvh;
    overflow: hidden auto;
  }
  .toast {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
    margin: 6px 8px;
    padding: 4px 4px 4px 12px;
    border: 1px solid color-mix(in srgb, var(--accent) 35%, transparent);
    border-radius: var(--radius-large);
    background: var(--bg-prompt);
  }
  .failure {
    padding-left: 10px;
    border-color: color-mix(in srgb, var(--danger) 35%, transparent);
    background: var(--danger-bg);
  }
  .visually-hidden {
    bottom: 0;
  }
  .button {
    padding-inline: 10px;
    background: var(--bg-raised);
  }
  .buttons {
    display: flex;
    align-items: center;
    gap: 6px;
    margin-left: auto;
  }
  /* An action goes below text that does not fit on one line. `max-width` leaves room for the icon. */
  .toast:has(.button) p {
    flex-basis: auto;
    max-width: calc(100% - 28px);
  }
  p {
    flex: 1;
    padding-block: 2px;
    line-height: 1.35;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
</style>
