<script lang="ts">
  import Columns2 from '@lucide/svelte/icons/columns-2';
  import Copy from '@lucide/svelte/icons/copy';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import type { Turn } from '$lib/model/turn';
  import { formatResponseMarkdown } from '$lib/formats/markdown';
  import type { ChatModel } from '../chat/chatModel.svelte';
  import { canCompareModels, compareCommandText, showCompareDialog } from '../compare/commands';
  import { showModelPicker } from '../composer/models/showModelPicker';
  import TurnUsage from '../cost/TurnUsage.svelte';
  import { formatDate } from '../i18n/format';
  import IconButton from '../kit/IconButton.svelte';
  import { showMenu } from '../kit/menu';
  import TurnOptions from '../options/TurnOptions.svelte';
  import { createCopyMenu, copyTextToClipboard } from './copy';
  import { transcriptText } from './text';
  import { retryTurn } from './turnActions';

  let { chat, turn }: { chat: ChatModel; turn: Turn } = $props();

  function showMoreActions(event: MouseEvent & { currentTarget: HTMLElement }) {
    const anchor = event.currentTarget.getBoundingClientRect();
    return showMenu(event, createCopyMenu(chat, turn, 'response', event.currentTarget.closest('.response')), [
      {
        label: transcriptText.retryWith,
        icon: RotateCw,
        run: () =>
          showModelPicker(chat, {
            label: transcriptText.retryWith,
            anchor,
            current: turn.model,
            onselect: (model) => retryTurn(chat, turn, { model })
          })
      },
      canCompareModels(chat) &&
        !turn.task && {
          label: compareCommandText.compareTurn,
          icon: Columns2,
          run: () => showCompareDialog(chat, turn)
        }
    ]);
  }
</script>

<div class="row actions" data-chrome>
  <div class="on-hover grow">
    {#if !chat.isOpening}
      <IconButton
        icon={Copy}
        label={transcriptText.copyResponse}
        onclick={() => copyTextToClipboard(formatResponseMarkdown(turn))}
      />
      <!-- A failed or interrupted head turn already has Retry next to its error message. -->
      {#if turn.status === 'done' || turn.status === 'stopped' || turn.seq !== chat.session?.head}
        <IconButton icon={RotateCw} label={transcriptText.retry} onclick={() => retryTurn(chat, turn)} />
      {/if}
      <IconButton
        icon={Ellipsis}
        label={transcriptText.responseActions}
        aria-haspopup="menu"
        onclick={showMoreActions}
      />
      <small class="muted truncate">
        {[turn.model?.id, formatDate(turn.startedAt)].filter(Boolean).join(' · ')}
      </small>
      <TurnOptions {turn} />
    {/if}
  </div>
  <TurnUsage {turn} />
</div>

<style>
  .actions {
    /* On two lines the figures come first, so that the hidden actions leave no gap above them. */
    flex-wrap: wrap-reverse;
    gap: 0 8px;
    margin-inline: -6px;
  }
  .on-hover {
    flex-basis: 240px;
  }
  small {
    margin-left: 8px;
  }
</style>
