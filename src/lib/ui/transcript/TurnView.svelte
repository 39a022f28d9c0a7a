<script lang="ts" module>
  const loadCloudStatus = () => import('../cloud/CloudStatus.svelte');
</script>

<script lang="ts">
  import { PROMPT_PART_INDEX } from '$lib/core/find';
  import type { LiveResponseRow } from '$lib/model/session';
  import { isInsightTurn, type Turn } from '$lib/model/turn';
  import Handoffs from '../agents/Handoffs.svelte';
  import InstructionFiles from '../agents/InstructionFiles.svelte';
  import TurnChanges from '../changes/TurnChanges.svelte';
  import type { ChatModel } from '../chat/chatModel.svelte';
  import InsightNote from '../insights/InsightNote.svelte';
  import Lazy from '../kit/Lazy.svelte';
  import { showMenu } from '../kit/menu';
  import RunningElsewhere from '../sync/RunningElsewhere.svelte';
  import { createCopyMenu } from './copy';
  import Outcome from './Outcome.svelte';
  import Parts from './Parts.svelte';
  import Prompt from './Prompt.svelte';
  import ResponseActions from './ResponseActions.svelte';
  import RunningState from './RunningState.svelte';
  import { createFastStreamDetector } from './streamRate';
  import { retryTurn } from './turnActions';

  let { chat, turn, live }: { chat: ChatModel; turn: Turn; live: LiveResponseRow | undefined } = $props();
  const parts = $derived(live?.parts.length ? turn.parts.concat(live.parts) : turn.parts);
  const running = $derived(turn.status === 'running');
  const detectFastStream = createFastStreamDetector();
  const isFast = $derived(running && detectFastStream(live));

  function oncontextmenu(event: MouseEvent) {
    const target = event.target as Element;
    // Keep the native context menu on links, images and text areas, and on touch, where a long press selects text.
    const isTouch = (event as PointerEvent).pointerType === 'touch';
    if (isTouch || target.closest('a, img, textarea')) return event.stopPropagation();
    const prompt = target.closest(`[data-part="${PROMPT_PART_INDEX}"]`);
    const scope = prompt ?? (event.currentTarget as Element).querySelector('.response');
    return showMenu(event, createCopyMenu(chat, turn, prompt ? 'prompt' : 'response', scope));
  }
</script>

<article
  class={['column', { stepped: isFast }]}
  data-session={turn.session}
  data-seq={turn.seq}
  tabindex="-1"
  aria-busy={running}
  {oncontextmenu}
>
  <Prompt {chat} {turn} />
  {#if turn.instructionFiles}<InstructionFiles paths={turn.instructionFiles} />{/if}
  <div class="response">
    {#key turn.uuid}<Parts {chat} {turn} {parts} />{/key}
    {#if isInsightTurn(turn)}<InsightNote {chat} {turn} />{/if}
    {#if turn.remote}
      <Lazy load={loadCloudStatus} props={{ chat, turn, remote: turn.remote, wait: live?.wait }} />
    {/if}
    {#if turn.runningOn}
      <RunningElsewhere deviceName={turn.runningOn} />
    {:else if !running}
      <TurnChanges {turn} />
      {#if !turn.remote}<Outcome {chat} {turn} />{/if}
      {#if turn.agent && turn.status === 'done' && !turn.task && turn.seq === chat.session?.head && !chat.busy}
        <Handoffs {chat} agent={turn.agent} />
      {/if}
      <ResponseActions {chat} {turn} />
    {:else if chat.session}
      <RunningState session={chat.session} {turn} {live} retry={() => retryTurn(chat, turn)} />
    {/if}
  </div>
</article>

<style>
  article {
    padding-block: 8px;
    border-radius: var(--radius-large);
  }
  /* A fast stream grows by half a viewport at a time. Its text stands still in between, and a frame that does not
     scroll takes a seventh less CPU. */
  .stepped {
    height: calc-size(auto, round(up, size, 50cqh));
  }
  .response > :global(* + *) {
    margin-top: 6px;
  }
  article :global(.on-hover) {
    display: flex;
    align-items: center;
    min-height: var(--control);
  }
  @media (hover: hover) {
    article:not(:hover, :focus-within) :global(.on-hover) {
      opacity: 0;
    }
  }
</style>
