// The git commands that read the index and the working files: `status`, `diff` and `ls-files`.
import posix from 'path-browserify';
import { getAncestorDirectories } from '$lib/core/paths';
import { createPathFilter, createTraversalFilter, parsePathspec } from './arguments';
import { formatSelectedDifferences, resolveOperands, type CommandContext } from './commandContext';
import {
  compareCommits,
  compareSnapshots,
  getConflictCode,
  getStagedSnapshot,
  readIndexEntries,
  readWorkingSnapshot
} from './compare';
import { formatPatchProblems, getStatusLetter, joinLines } from './format';
import { readHead } from './head';
import { findRef, readTreeFiles } from './repository';

/** Replaces each untracked file with its outermost directory that has no tracked file. */
function collapseUntrackedPaths(untracked: string[], tracked: Iterable<string>): string[] {
  const trackedDirectories = new Set([...tracked].flatMap(getAncestorDirectories));
  const collapsed = untracked.map((path) => {
    const directory = getAncestorDirectories(path).find((ancestor) => !trackedDirectories.has(ancestor));
    return directory ? `${directory}/` : path;
  });
  return [...new Set(collapsed)].sort();
}

export async function runStatus(context: CommandContext): Promise<string> {
  const { repository, files, options, operands, paths, directory, signal } = context;
  if (!/^(v?1)?$/.test(options.get('porcelain') ?? ''))
    throw new Error('only --porcelain=v1 is supported here');
  const includesPath = createPathFilter([...operands, ...paths].map((path) => parsePathspec(context, path)));
  const entries = await readIndexEntries(repository);
  const conflicts = new Map<string, string>();
  for (const [path, entry] of entries) {
    const code = getConflictCode(entry);
    if (code && includesPath(path)) conflicts.set(path, code);
  }
  const index = getStagedSnapshot(entries);
  const working = await readWorkingSnapshot(repository, files, entries, signal);
  const [staged, unstaged] = [
    compareSnapshots(await readTreeFiles(repository, await findRef(repository, 'HEAD')), index),
    compareSnapshots(index, working.snapshot)
  ].map(
    (differences) =>
      new Map(
        differences
          .filter(({ path }) => includesPath(path) && !conflicts.has(path))
          .map((file) => [file.path, getStatusLetter(file)])
      )
  ) as [Map<string, string>, Map<string, string>];
  const untrackedMode = options.get('untracked-files');
  const untrackedFiles = untrackedMode === 'no' ? [] : working.untracked.filter(includesPath);
  const untracked =
    untrackedMode === 'all' || untrackedMode === ''
      ? untrackedFiles.sort()
      : collapseUntrackedPaths(untrackedFiles, entries.keys());
  const head = await readHead(repository.directory);

  const formatPath = (path: string) =>
    options.has('porcelain')
      ? path
      : (posix.relative(`/${directory}`, `/${path}`) || '.') + (path.endsWith('/') ? '/' : '');

  if (options.has('short') || options.has('porcelain'))
    return joinLines([
      ...(options.has('branch') ? [`## ${head?.branch ?? 'HEAD (no branch)'}`] : []),
      ...[...new Set([...staged.keys(), ...unstaged.keys(), ...conflicts.keys()])]
        .sort()
        .map(
          (path) =>
            `${conflicts.get(path) ?? (staged.get(path) ?? ' ') + (unstaged.get(path) ?? ' ')} ${formatPath(path)}`
        ),
      ...untracked.map((path) => `?? ${formatPath(path)}`)
    ]);
  const labels: Record<string, string> = { A: 'new file:   ', M: 'modified:   ', D: 'deleted:    ' };
  const labelPaths = (letters: Map<string, string>) =>
    [...letters].map(([path, letter]) => (labels[letter] ?? 'unmerged:   ') + formatPath(path));
  const sections = Object.entries({
    'Changes to be committed:': labelPaths(staged),
    'Unmerged paths:': labelPaths(conflicts),
    'Changes not staged for commit:': labelPaths(unstaged),
    'Untracked files:': untracked.map(formatPath)
  }).flatMap(([title, lines]) => (lines.length ? [title, ...lines.map((line) => `\t${line}`), ''] : []));
  return joinLines([
    head?.branch ? `On branch ${head.branch}` : `HEAD detached at ${head?.label}`,
    ...(sections.length ? sections : ['nothing to commit, working tree clean'])
  ]);
}

async function findDifferences(
  { repository, files, options, signal }: CommandContext,
  [from, to]: string[],
  include: (path: string) => boolean
) {
  if (to) return compareCommits(repository, from, to, include);
  const entries = await readIndexEntries(repository, include);
  const index = getStagedSnapshot(entries);
  const isCached = options.has('cached');
  return compareSnapshots(
    from || isCached
      ? await readTreeFiles(repository, from ?? (await findRef(repository, 'HEAD')), include)
      : index,
    isCached ? index : (await readWorkingSnapshot(repository, files, entries, signal)).snapshot
  );
}

export async function runDiff(context: CommandContext): Promise<string> {
  const { options } = context;
  const { commits, pathspecs } = await resolveOperands(context);
  if (commits.length > 2) throw new Error('diff takes at most two revisions here');
  const output = await formatSelectedDifferences(
    context,
    await findDifferences(context, commits, createTraversalFilter(pathspecs)),
    pathspecs,
    ['patch']
  );
  if (options.has('check')) {
    const problems = formatPatchProblems(output);
    if (problems) context.exitCode = 2;
    return problems;
  }
  if (output && (options.has('exit-code') || options.has('quiet'))) context.exitCode = 1;
  return options.has('quiet') ? '' : output;
}

export async function runListFiles(context: CommandContext): Promise<string> {
  const { repository, files, options, operands, paths, directory, signal } = context;
  const pathspecs = [...operands, ...paths].map((path) => parsePathspec(context, path));
  if (pathspecs.every(({ isExcluded }) => isExcluded)) pathspecs.push({ path: directory, isExcluded: false });
  const showsUntracked = options.has('others');
  if (showsUntracked && !options.has('exclude-standard'))
    throw new Error('--others needs --exclude-standard here');
  const entries = await readIndexEntries(repository);
  const listed = [
    ...(showsUntracked ? (await readWorkingSnapshot(repository, files, entries, signal)).untracked : []),
    ...(!showsUntracked || options.has('cached') ? entries.keys() : [])
  ].filter(createPathFilter(pathspecs));
  return joinLines(listed.map((path) => posix.relative(`/${directory}`, `/${path}`)));
}
