<!-- Renders the parts of a response. There can be thousands, so they are split into groups, and a new part updates
     only the groups that are rendered. -->
<script lang="ts">
  import { isAutoContinuePrompt, type TurnPart, type Turn } from '$lib/model/turn';
  import { agentRunText } from '../agents/runText';
  import type { ChatModel } from '../chat/chatModel.svelte';
  import Approval from './Approval.svelte';
  import PartGroup from './PartGroup.svelte';
  import { PART_GROUP_SIZE } from './partGroups';
  import PartView from './PartView.svelte';

  /** The last groups fill the viewport in the first frame. */
  const PINNED_GROUP_COUNT = 3;

  let { chat, turn, parts }: { chat: ChatModel; turn: Turn; parts: TurnPart[] } = $props();

  const groupCount = $derived(Math.ceil(parts.length / PART_GROUP_SIZE));
  const streamingIndex = $derived(turn.status === 'running' ? parts.length - 1 : undefined);
  /** One response can request more calls than the last groups hold, and the first of them awaits approval. */
  const firstPinnedIndex = $derived(
    Math.min(
      groupCount - PINNED_GROUP_COUNT,
      chat.open?.seq === turn.seq ? Math.floor(chat.open.segments.settledCount / PART_GROUP_SIZE) : Infinity
    )
  );
</script>

{#each { length: groupCount }, groupIndex (groupIndex)}
  {const isPinned = $derived(groupIndex >= firstPinnedIndex)}
  <PartGroup {isPinned}>
    {#each parts.slice(groupIndex * PART_GROUP_SIZE, (groupIndex + 1) * PART_GROUP_SIZE) as part, offset (offset)}
      {const index = $derived(groupIndex * PART_GROUP_SIZE + offset)}
      {const streaming = $derived(index === streamingIndex)}
      <div data-part={index}>
        {#if part.type === 'tool' && part.state === 'awaiting'}
          <Approval {turn} {index} call={part} inWorkspace={!!chat.session?.workspace} />
        {:else if isAutoContinuePrompt(part)}
          <p class="muted" data-chrome>{agentRunText.nudged}</p>
        {:else}
          <PartView {part} {streaming} />
        {/if}
      </div>
    {/each}
  </PartGroup>
{/each}
