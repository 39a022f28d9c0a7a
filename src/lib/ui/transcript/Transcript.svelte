<script lang="ts" module>
  const loadComparison = () => import('../compare/ComparisonView.svelte');
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import { getComparedSeqs, isChoiceRequired } from '$lib/core/comparison';
  import type { Session } from '$lib/model/session';
  import ChangesBar from '../changes/ChangesBar.svelte';
  import type { ChatModel } from '../chat/chatModel.svelte';
  import { describeFailure } from '../kit/describeFailure';
  import Lazy from '../kit/Lazy.svelte';
  import { showMenu } from '../kit/menu';
  import { waitForNextPaint } from '../kit/nextPaint';
  import { waitUntil } from '../kit/waitUntil.svelte';
  import PendingList from '../queue/PendingList.svelte';
  import SessionNotices from '../sync/SessionNotices.svelte';
  import { syncConfig } from '../sync/state';
  import { copyFormulasAsTex, createCopyMenu } from './copy';
  import FindBar from './FindBar.svelte';
  import { jumpToTarget, type TranscriptView } from './jump';
  import { LiveTextSubscriber } from './liveText.svelte';
  import RedoBar from './RedoBar.svelte';
  import Relatives from './RelatedSessions.svelte';
  import Scroller from './Scroller.svelte';
  import SelectionActions from './SelectionActions.svelte';
  import SideChatBar from './SideChatBar.svelte';
  import TurnView from './TurnView.svelte';

  let { chat, session }: { chat: ChatModel; session: Session } = $props();
  let view = $state<TranscriptView>();
  const live = new LiveTextSubscriber();
  const id = $derived(session.id);
  const head = $derived(session.head);
  const forkOf = $derived(session.forkOf);
  const lastTurn = $derived(chat.turns.get(head));
  const inheritedCount = $derived(chat.path.filter((seq) => seq < (session.sideChatStartSeq ?? 0)).length);
  let showsInherited = $state(false);
  const hiddenCount = $derived(showsInherited ? 0 : inheritedCount);
  const needsChoice = $derived(isChoiceRequired(session));
  // Find searches the visible branch, so it shows that branch's turn alone whenever there is one.
  const comparedSeqs = $derived(
    chat.find && !session.attemptStatus && !needsChoice ? [] : getComparedSeqs(session)
  );
  /** The row of a comparison has the seq of its first turn, so it stays mounted when the head moves within it. */
  const comparisonSeq = $derived(comparedSeqs[0]);
  const shownPath = $derived.by(() => {
    const path = hiddenCount ? chat.path.slice(hiddenCount) : chat.path;
    if (comparisonSeq === undefined) return path;
    if (needsChoice) return [...path, comparisonSeq];
    return path.map((seq) => (comparedSeqs.includes(seq) ? comparisonSeq : seq));
  });

  // Find and links to a turn reach the inherited turns of a side chat too.
  $effect.pre(() => {
    if (inheritedCount && (chat.find || (chat.draft.current.place?.seq ?? Infinity) < inheritedCount))
      showsInherited = true;
  });

  function toggleInheritedTurns() {
    chat.find = undefined;
    void chat.draft.update({ place: undefined });
    showsInherited = !showsInherited;
  }

  $effect.pre(() => {
    untrack(() => (chat.isOpening = true));
    void waitForNextPaint().then(() => (chat.isOpening = false));
  });

  $effect(() => live.listen(id));

  $effect(() => {
    // Serialize jumps: keys repeat faster than a jump completes, and each must start where the previous one ended.
    let jumpQueue: Promise<unknown> = Promise.resolve();
    chat.jumpToLandmark = (landmark, step) =>
      (jumpQueue = jumpQueue.then(async () => {
        await waitUntil(() => chat.branch !== undefined);
        if (view && chat.branch) await jumpToTarget(view, chat.branch.slice(hiddenCount), landmark, step);
      }));
  });
</script>

<svelte:document oncopy={copyFormulasAsTex} />

<Relatives
  uuid={chat.uuid}
  {forkOf}
  target={session.target}
  isSideChat={session.sideChatStartSeq !== undefined}
/>
{#if inheritedCount}<SideChatBar {inheritedCount} {showsInherited} ontoggle={toggleInheritedTurns} />{/if}
{#if chat.find && view}<FindBar {chat} {view} request={chat.find} />{/if}
{#key hiddenCount}
  <Scroller
    bind:this={view}
    path={shownPath}
    place={chat.draft.current.place}
    growth={lastTurn && live.getUpdateForTurn(lastTurn)}
    onplace={(place) => chat.draft.update({ place })}
    oncontextmenu={(event) =>
      lastTurn && showMenu(event, createCopyMenu(chat, lastTurn, 'response', event.currentTarget as Element))}
  >
    {#snippet children(seq)}
      {const turn = $derived(chat.turns.get(seq))}
      {#if seq === comparisonSeq}
        <Lazy load={loadComparison} props={{ chat, session, seqs: comparedSeqs }} />
      {:else if turn}
        <svelte:boundary>
          <TurnView {chat} {turn} live={live.getUpdateForTurn(turn)} />
          {#snippet failed(error)}
            <article class="column"><p class="callout error">{describeFailure(error)}</p></article>
          {/snippet}
        </svelte:boundary>
      {:else}
        <div class="unread"></div>
      {/if}
    {/snippet}
  </Scroller>
{/key}
{#if view}<SelectionActions {chat} {view} />{/if}
{#if session.redoHead !== undefined && !needsChoice}<RedoBar {chat} session={id} />{/if}
{#if session.edits || session.worktree}<ChangesBar uuid={chat.uuid} />{/if}
{#if syncConfig.current || session.mergedBranchSeq !== undefined}<SessionNotices {chat} {session} />{/if}
{#if chat.pending.length}<PendingList draft={chat.draft} pending={chat.pending} />{/if}

<style>
  .unread {
    height: 360px;
  }
</style>
