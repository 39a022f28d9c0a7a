<!-- Offers to commit a session's changes. Shown in the Changes view if the workspace is a git repository. -->
<script lang="ts">
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import { readNetChanges } from '$lib/db/files/review';
  import type { SessionReview } from '../changes/review';
  import { showOverlay } from '../kit/overlays.svelte';
  import { watchHead } from './branch.svelte';
  import { gitText } from './text';

  let { review }: { review: SessionReview } = $props();
  const { session } = $derived(review);
  const head = watchHead(() => session.workspace);
  const unapplied = $derived(
    session.worktree ? review.changes.filter(({ workspace }) => workspace === session.workspace) : []
  );

  async function openCommitDialog() {
    const { workspace, worktree, title } = session;
    const sourceByPath = new Map(review.moves.map(({ path, movedFrom }) => [path, movedFrom]));
    await showOverlay(import('./CommitDialog.svelte'), {
      location: { workspace, worktree: unapplied.length ? worktree : undefined },
      sessionUuid: session.uuid,
      title,
      changes: unapplied.length
        ? unapplied.map(({ path, before, after }) => ({
            path,
            before,
            after,
            movedFrom: sourceByPath.get(path)
          }))
        : await readNetChanges(session)
    });
  }
</script>

{#if head.current && (unapplied.length || session.edits)}
  <div class="callout row">
    <GitBranch role="img" aria-label={gitText.branch} />
    <span class="grow truncate">{head.current.label}</span>
    <button class="button" onclick={openCommitDialog}>
      {unapplied.length ? gitText.commitToNewBranch : gitText.openCommit}
    </button>
  </div>
{/if}

<style>
  /* At the bottom, because it appears after HEAD is read and must not move the buttons above it. */
  div {
    position: sticky;
    bottom: 0;
    z-index: 1;
    flex: none;
    margin-top: auto;
    background: var(--bg);
    padding: 4px 4px 4px 12px;
  }
</style>
