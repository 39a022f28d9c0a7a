// Fetches the before and after content of each file that a pull request changes.
import * as v from 'valibot';
import type { RemoteTask } from '$lib/model/cloud';
import { createFileVersion, type FileVersion } from '$lib/workspace/files';
import { isWritablePath } from '$lib/core/paths';
import {
  findPullRequest,
  listPullRequestFiles,
  fetchPullRequest,
  fetchGitHubTask,
  getRepositoryApiPath
} from './githubApi';
import { fetchCloudJson } from './request';
import type { CloudRequestContext } from './service';

const MAX_DOWNLOAD_BYTES = 200_000_000;

const ShaSchema = v.object({ sha: v.string() });
const GitTreeEntrySchema = v.object({
  path: v.string(),
  mode: v.string(),
  sha: v.string(),
  size: v.optional(v.number())
});
type GitTreeEntry = v.InferOutput<typeof GitTreeEntrySchema>;

export class PullRequestCheckoutError extends Error {
  constructor(readonly kind: 'noPull' | 'tooLarge' | 'moved') {
    super(kind);
  }
}

export interface PullRequestContents {
  number: number;
  title: string;
  /** `owner/repository#number`. */
  pull: string;
  files: { path: string; before?: FileVersion; after?: FileVersion; movedFrom?: string }[];
  /** Symbolic links, submodules, and paths that Skein never writes. */
  skipped: string[];
}

/**
 * Returns a function that resolves a path in `commit` one directory at a time, because a recursive tree may be too
 * large to list.
 */
async function createTreeEntryFinder(context: CloudRequestContext, repo: string, commit: string) {
  const { tree: root } = await fetchCloudJson(
    context,
    `${repo}/git/commits/${encodeURIComponent(commit)}`,
    v.object({ tree: ShaSchema })
  );
  const trees = new Map<string, GitTreeEntry[]>();
  const GitTreeSchema = v.object({ tree: v.array(GitTreeEntrySchema) });
  return async (path: string): Promise<GitTreeEntry | undefined> => {
    let entry: GitTreeEntry | undefined = { ...root, path: '', mode: '040000' };
    for (const name of path.split('/')) {
      if (entry?.mode !== '040000') return;
      const sha: string = entry.sha;
      if (!trees.has(sha))
        trees.set(
          sha,
          (await fetchCloudJson(context, `${repo}/git/trees/${encodeURIComponent(sha)}`, GitTreeSchema)).tree
        );
      entry = trees.get(sha)?.find(({ path }) => path === name);
    }
    return entry?.mode === '040000' ? undefined : entry;
  };
}

/**
 * Fetches the current state of the pull request. Requests are sequential, as GitHub recommends. A path that
 * `earlierFiles` lists for this pull request is included even if the pull request no longer changes it.
 */
export async function fetchPullRequestContents(
  context: CloudRequestContext,
  remote: RemoteTask,
  onProgress: (completedCount: number, total: number) => void = () => {},
  earlierFiles: { pull: string; path: string }[] = []
): Promise<PullRequestContents> {
  const name = remote.repository?.name;
  const repo = getRepositoryApiPath(name);
  const found = remote.pull
    ? await fetchPullRequest(context, name, remote.pull.number)
    : await findPullRequest(context, remote, await fetchGitHubTask(context, remote));
  if (!found) throw new PullRequestCheckoutError('noPull');
  const changed = await listPullRequestFiles(context, name, found.number);
  const {
    number,
    title,
    head,
    base,
    changed_files = 0
  } = await fetchPullRequest(context, name, found.number);
  if (head.sha !== found.head.sha) throw new PullRequestCheckoutError('moved');
  if (changed.length < changed_files) throw new PullRequestCheckoutError('tooLarge');

  // Compare against the merge base: later commits on the base branch are not part of the pull request.
  const range = [base.sha, head.sha].map(encodeURIComponent).join('...');
  const comparison = await fetchCloudJson(
    context,
    `${repo}/compare/${range}?per_page=1`,
    v.object({ merge_base_commit: ShaSchema })
  );
  const findBefore = await createTreeEntryFinder(context, repo, comparison.merge_base_commit.sha);
  const findAfter = await createTreeEntryFinder(context, repo, head.sha);

  let bytes = 0;
  const versions = new Map<string, FileVersion>();
  async function download({ sha, size = 0 }: GitTreeEntry) {
    if (versions.has(sha)) return versions.get(sha);
    if ((bytes += size) > MAX_DOWNLOAD_BYTES) throw new PullRequestCheckoutError('tooLarge');
    const blob = await fetchCloudJson(
      context,
      `${repo}/git/blobs/${encodeURIComponent(sha)}`,
      v.object({ content: v.string() })
    );
    return versions.set(sha, await createFileVersion(Uint8Array.fromBase64(blob.content))).get(sha);
  }

  const pull = `${name}#${number}`;
  const earlierPaths = new Set(earlierFiles.filter((file) => file.pull === pull).map(({ path }) => path));
  const requested = [...changed, ...[...earlierPaths].map((path) => ({ path, from: undefined }))];
  const contents: PullRequestContents = { number, title, pull, files: [], skipped: [] };
  const seen = new Set<string>();
  for (const [index, { path, from }] of requested.entries()) {
    onProgress(index, requested.length);
    const sides = [];
    for (const side of from ? [from, path] : [path])
      sides.push({ path: side, before: await findBefore(side), after: await findAfter(side) });
    // Skip both paths of a rename or neither; applying only one could delete the file.
    const isRegularFileOrMissing = (entry?: GitTreeEntry) => !entry || entry.mode.startsWith('100');
    if (
      !sides.every(
        ({ path, before, after }) =>
          isWritablePath(path) && isRegularFileOrMissing(before) && isRegularFileOrMissing(after)
      )
    ) {
      contents.skipped.push(path);
      continue;
    }
    for (const { path, before, after } of sides) {
      if ((before?.sha === after?.sha && !earlierPaths.has(path)) || seen.has(path)) continue;
      seen.add(path);
      contents.files.push({
        path,
        before: before && (await download(before)),
        after: after && (await download(after)),
        ...(from && from !== path && { movedFrom: from })
      });
    }
  }
  return contents;
}
