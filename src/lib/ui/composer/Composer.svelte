<script lang="ts" module>
  const loadFiles = () => import('./DraftFiles.svelte');
  const loadRelatedLine = () => import('./RelatedLine.svelte');
  export const loadContextGauge = () => import('./ContextGauge.svelte');
  const loadOptions = () => import('../options/OptionButtons.svelte');
  const loadPickers = () => import('../agents/Pickers.svelte');
</script>

<script lang="ts">
  import Paperclip from '@lucide/svelte/icons/paperclip';
  import Square from '@lucide/svelte/icons/square';
  import type { ChatModel } from '../chat/chatModel.svelte';
  import { runCommand } from '../commands/registry.svelte';
  import IconButton from '../kit/IconButton.svelte';
  import Lazy from '../kit/Lazy.svelte';
  import { pickFiles } from '../kit/pickers';
  import { userPreferences } from '../settings/preferences';
  import { isTextPaste } from './clipboard';
  import { LINK_DRAG_TYPE, findDraggedSession, getDraggedSelection } from './draggedSession';
  import ModelPicker from './ModelPicker.svelte';
  import PromptInput from './PromptInput.svelte';
  import SendButton from './SendButton.svelte';
  import { getSendMode, submitDraft } from './submit';
  import { composerText } from './text';

  let { chat }: { chat: ChatModel } = $props();

  const attach = (files: File[]) =>
    chat.draft.trackPendingAddition(
      import('./attach').then(({ attachFilesToDraft }) => attachFilesToDraft(chat, files))
    );

  function handleFileTransfer(event: Event, transfer: DataTransfer | null) {
    if (!transfer?.types.includes('Files')) return;
    event.preventDefault();
    if (transfer.files.length) void attach([...transfer.files]);
  }

  function onpaste(event: ClipboardEvent) {
    const { clipboardData } = event;
    if (clipboardData && !isTextPaste(clipboardData)) handleFileTransfer(event, clipboardData);
  }

  function ondragover(event: DragEvent) {
    if (event.dataTransfer?.types.includes(LINK_DRAG_TYPE)) event.preventDefault();
    handleFileTransfer(event, event.dataTransfer);
  }

  function ondrop(event: DragEvent) {
    const session = findDraggedSession(event.dataTransfer);
    if (!session) return handleFileTransfer(event, event.dataTransfer);
    event.preventDefault();
    const selectedIds = getDraggedSelection(event.dataTransfer);
    chat.focusInput();
    void chat.draft.trackPendingAddition(
      import('./sessionAttachments').then(({ attachDraggedSessions }) =>
        attachDraggedSessions(chat, session, selectedIds)
      )
    );
  }
</script>

<div class="composer column" data-compose>
  {#if chat.draft.current.text && userPreferences.current['chat.suggestRelatedSessions']}
    <Lazy later load={loadRelatedLine} props={{ chat }} />
  {/if}
  <div class="box" role="group" {onpaste} {ondragover} {ondrop}>
    {#if chat.draft.current.attachments.length || chat.draft.pendingAdditionCount}<Lazy
        load={loadFiles}
        props={{ chat }}
      />{/if}
    <PromptInput {chat} onsubmit={(event) => submitDraft(chat, getSendMode(event.altKey))} />
    <div class="tools row">
      <IconButton
        icon={Paperclip}
        label={composerText.attach}
        onclick={async () => attach(await pickFiles())}
      />
      <ModelPicker {chat} />
      <Lazy later load={loadOptions} props={{ chat }} />
      <span class="grow"></span>
      {#if chat.busy}<IconButton
          class="stop"
          icon={Square}
          label={composerText.stop}
          onclick={() => runCommand('chat.stop', { chat })}
        />{/if}
      <SendButton {chat} />
    </div>
  </div>
  <div class="footer row">
    <Lazy later load={loadPickers} props={{ chat }} />
    {#if chat.session}<span class="gauge"><Lazy load={loadContextGauge} props={{ chat }} /></span>{/if}
  </div>
</div>

<style>
  .composer {
    container-type: inline-size;
    padding-block: 4px max(4px, env(safe-area-inset-bottom));
  }
  /* One line high whatever it holds, so that loading or revealing its controls moves nothing. */
  .footer {
    position: relative;
    gap: 2px;
    height: var(--control);
    margin: 4px 6px 0;
  }
  .gauge {
    flex: none;
    margin-left: auto;
  }
  .box {
    position: relative;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-large);
    background: var(--bg-input);
  }
  .box:has(:global(textarea:focus)) {
    border-color: var(--accent);
  }
  .tools :global(.stop .lucide) {
    width: 13px;
    fill: currentColor;
  }
  .tools {
    gap: 2px;
    padding: 0 6px 6px;
  }
  @container (width < 400px) {
    .tools {
      gap: 0;
    }
  }
</style>
