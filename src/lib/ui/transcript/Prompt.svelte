<script lang="ts">
  import GitFork from '@lucide/svelte/icons/git-fork';
  import History from '@lucide/svelte/icons/history';
  import Pencil from '@lucide/svelte/icons/pencil';
  import { getVisiblePromptText, PROMPT_PART_INDEX } from '$lib/core/find';
  import type { Turn } from '$lib/model/turn';
  import type { ChatModel } from '../chat/chatModel.svelte';
  import { findConfiguredModel } from '../chat/models';
  import Attachments from '../composer/Attachments.svelte';
  import IconButton from '../kit/IconButton.svelte';
  import BranchSwitcher from './BranchSwitcher.svelte';
  import PlainText from './PlainText.svelte';
  import PromptEditor from './PromptEditor.svelte';
  import { transcriptText } from './text';
  import { forkSession, restoreCheckpoint } from './turnActions';

  /** `isCompared`: the prompt stands for several turns, so it has no actions on one branch. */
  let { chat, turn, isCompared }: { chat: ChatModel; turn: Turn; isCompared?: boolean } = $props();
  const edit = $derived(chat.draft.getEdit(`turn:${turn.uuid}`));
  let isOpenedHere = $state(false);

  function openEditor() {
    isOpenedHere = true;
    return chat.draft.setEdit(`turn:${turn.uuid}`, { text: turn.prompt, attachments: turn.attachments });
  }
</script>

<div class="side" data-part={PROMPT_PART_INDEX}>
  {#if edit}
    <PromptEditor {chat} {turn} {edit} autofocus={isOpenedHere} />
  {:else}
    {#if turn.attachments.length}<Attachments
        attachments={turn.attachments}
        model={findConfiguredModel(turn.model)}
      />{/if}
    {#if turn.prompt || turn.task}
      <div class="bubble"><PlainText text={getVisiblePromptText(turn)} /></div>
    {/if}
    <div class="row" data-chrome>
      <span class="on-hover">
        {#if !chat.isOpening}
          <IconButton icon={Pencil} label={transcriptText.editPrompt} onclick={openEditor} />
          <IconButton
            icon={History}
            label={transcriptText.restore}
            onclick={() => restoreCheckpoint(chat, turn)}
          />
          {#if !isCompared}
            <IconButton
              icon={GitFork}
              label={transcriptText.fork}
              onclick={() => forkSession(turn.session, turn.seq)}
            />
          {/if}
        {/if}
      </span>
      {#if chat.session && !isCompared}<BranchSwitcher {chat} session={chat.session} seq={turn.seq} />{/if}
    </div>
  {/if}
</div>

<style>
  .side {
    display: flex;
    flex-direction: column;
    align-items: end;
    gap: 2px;
  }
  .bubble {
    max-width: 88%;
    padding: 8px 14px;
    border-radius: var(--radius-large);
    background: var(--bg-prompt);
    font-size: 14px;
  }
</style>
