<script lang="ts">
  import { kebabCase } from 'es-toolkit';
  import { onMount } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import { runInGitWorker } from '$lib/workers/gitClient';
  import type { GitError } from '$lib/workspace/git/errors';
  import type { CommitPlan, SessionFileChange } from '$lib/workspace/git/planCommit';
  import { describeFailure } from '../kit/describeFailure';
  import Dialog from '../kit/Dialog.svelte';
  import type { OverlayProps } from '../kit/overlays.svelte';
  import { uiKitText } from '../kit/text';
  import { showStatusToast } from '../kit/toasts.svelte';
  import Field from '../providers/Field.svelte';
  import CommitFile from './CommitFile.svelte';
  import { gitText } from './text';

  interface Props extends OverlayProps {
    /** With a worktree, the commit starts a new branch. */
    location: { workspace: string; worktree?: string };
    sessionUuid: string;
    title: string;
    changes: SessionFileChange[];
  }

  let { location, sessionUuid, title, changes, close }: Props = $props();
  /** An edited message is kept in `sessionStorage` until it is committed, so that closing the dialog loses nothing. */
  const messageKey = $derived(`commitMessage:${sessionUuid}`);
  let plan = $state.raw<CommitPlan>();
  let problem = $state<string>();
  let isBusy = $state(false);
  const form = $state({ message: '', branch: '', name: '', email: '' });
  const excludedPaths = new SvelteSet<string>();
  const files = $derived(plan?.files.filter(({ path }) => !excludedPaths.has(path)) ?? []);

  /** Returns the job's value, or shows why there is none. */
  async function runGitJob<Value>(
    job: Promise<{ value?: Value; refusal?: Pick<GitError, 'code' | 'detail'> }>
  ): Promise<Value | undefined> {
    [isBusy, problem] = [true, undefined];
    try {
      const { value, refusal } = await job;
      if (refusal) problem = `${gitText.refusals[refusal.code](refusal.detail)} ${gitText.untouched}`;
      return value;
    } catch (error) {
      problem = describeFailure(error);
    } finally {
      isBusy = false;
    }
  }

  onMount(async () => {
    plan = await runGitJob(runInGitWorker((git) => git.planCommit(location, changes)));
    Object.assign(
      form,
      {
        message: sessionStorage.getItem(messageKey) || title,
        branch: `skein/${kebabCase(title).slice(0, 40) || 'changes'}`
      },
      plan?.author
    );
    for (const { path, isIgnored } of plan?.files ?? []) if (isIgnored) excludedPaths.add(path);
  });

  async function submitCommit() {
    if (!plan || isBusy || !files.length || !form.message.trim()) return;
    const { message, name, email } = form;
    const newBranch = location.worktree ? form.branch.trim() : undefined;
    const request = { ...plan, files, message, author: { name, email }, newBranch };
    const oid = await runGitJob(runInGitWorker((git) => git.createCommit(location, request)));
    if (!oid) return;
    sessionStorage.removeItem(messageKey);
    showStatusToast(gitText.committed(oid.slice(0, 7), newBranch ?? request.branch ?? ''));
    close();
  }
</script>

<Dialog
  wide
  title={location.worktree ? gitText.newBranchTitle : gitText.commitTitle(plan?.branch)}
  {close}
  onsubmit={submitCommit}
>
  {#if plan?.files.length}
    <label class="field">
      {gitText.message}
      <textarea
        rows="3"
        required
        bind:value={form.message}
        oninput={({ currentTarget }) => sessionStorage.setItem(messageKey, currentTarget.value)}
        {@attach (field) => field.focus()}></textarea>
    </label>
    {#if location.worktree}
      <Field label={gitText.branchName} hint={gitText.branchHint} required bind:value={form.branch} />
    {/if}
    <div class="author">
      <Field label={gitText.authorName} required bind:value={form.name} />
      <Field label={gitText.authorEmail} required inputmode="email" bind:value={form.email} />
    </div>
    <ul aria-label={gitText.files}>
      {#each plan.files as file (file.path)}
        <CommitFile
          {file}
          bind:isIncluded={
            () => !excludedPaths.has(file.path),
            (isIncluded) => excludedPaths[isIncluded ? 'delete' : 'add'](file.path)
          }
        />
      {/each}
    </ul>
    <p class="muted">{gitText.noHooks}</p>
  {:else if plan}<p class="muted">{gitText.nothingToCommit}</p>
  {:else if !problem}<p class="muted" role="status">{gitText.reading}</p>{/if}
  {#if problem}<p class="callout error" role="alert" {@attach (alert) => alert.scrollIntoView()}>
      {problem}
    </p>{/if}
  {#snippet actions()}
    <button type="button" class="button" onclick={() => close()}>{uiKitText.cancel}</button>
    {#if plan?.files.length}
      <button class="button primary" disabled={isBusy || !files.length || !form.message.trim()}>
        {gitText.commit}
      </button>
    {/if}
  {/snippet}
</Dialog>

<style>
  .author {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(200px, 1fr));
    gap: 14px;
  }
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin: 0;
    padding: 0;
  }
</style>
