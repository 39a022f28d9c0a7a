import ignore, { type Ignore } from 'ignore';
import type { FileTreeEntry, WorkspaceFiles } from './files';
import { isInGitDirectory, joinPath, normalisePath } from '$lib/core/paths';
import { decodeText, stripBom } from '$lib/core/textEncoding';

export type WorkspaceFileEntry = Extract<FileTreeEntry, { kind: 'file' }>;

/** The .gitignore files that apply in a directory, outermost first. */
interface IgnoreRules {
  ignorecase: boolean;
  sources: { prefix: string; matcher: Ignore }[];
}

async function appendIgnoreRules(
  rules: IgnoreRules,
  directory: string,
  file: Blob | undefined
): Promise<IgnoreRules> {
  if (!file) return rules;
  // A comment in a legacy encoding must not disable the ASCII patterns around it.
  const patterns = decodeText(new Uint8Array(await file.arrayBuffer()), { replaceInvalid: true }) ?? '';
  const { ignorecase, sources } = rules;
  const matcher = ignore({ ignorecase, allowRelativePaths: true }).add(stripBom(patterns));
  return { ignorecase, sources: [...sources, { prefix: directory && `${directory}/`, matcher }] };
}

function isIgnored({ path, kind }: FileTreeEntry, rules: IgnoreRules): boolean {
  if (isInGitDirectory(path)) return true;
  for (const { prefix, matcher } of rules.sources.toReversed()) {
    const { ignored, unignored } = matcher.test(
      path.slice(prefix.length) + (kind === 'directory' ? '/' : '')
    );
    if (ignored || unignored) return ignored;
  }
  return false;
}

async function loadAncestorIgnoreRules(files: WorkspaceFiles, path: string, ignorecase: boolean) {
  let rules: IgnoreRules = { ignorecase, sources: [] };
  let directory = '';
  for (const name of path ? path.split('/') : []) {
    rules = await appendIgnoreRules(rules, directory, await files.open(joinPath(directory, '.gitignore')));
    directory = joinPath(directory, name);
  }
  return rules;
}

async function filterIgnoredEntries(entries: FileTreeEntry[], directory: string, parentRules: IgnoreRules) {
  const gitignoreEntry = entries.find(({ name }) => name === '.gitignore');
  const rules = await appendIgnoreRules(
    parentRules,
    directory,
    gitignoreEntry?.kind === 'file' ? await gitignoreEntry.open() : undefined
  );
  return { rules, entries: entries.filter((entry) => !isIgnored(entry, rules)) };
}

async function readFilteredDirectory(files: WorkspaceFiles, path: string, ignorecase = true) {
  const directory = normalisePath(path);
  return filterIgnoredEntries(
    await files.list(directory),
    directory,
    await loadAncestorIgnoreRules(files, directory, ignorecase)
  );
}

/** Lists the entries of directory `path`, excluding `.git` and entries matched by .gitignore. */
export const listUnignoredEntries = async (files: WorkspaceFiles, path: string): Promise<FileTreeEntry[]> =>
  (await readFilteredDirectory(files, path)).entries;

/** Yields every unignored file under directory `path`, in path order. `ignorecase` applies to the patterns. */
export async function* walkUnignoredFiles(
  files: WorkspaceFiles,
  path = '',
  ignorecase = true
): AsyncGenerator<WorkspaceFileEntry> {
  yield* walkEntries(await readFilteredDirectory(files, path, ignorecase));
}

async function* walkEntries({
  entries,
  rules
}: {
  entries: FileTreeEntry[];
  rules: IgnoreRules;
}): AsyncGenerator<WorkspaceFileEntry> {
  for (const entry of entries) {
    if (entry.kind === 'file') yield entry;
    else yield* walkEntries(await filterIgnoredEntries(await entry.list(), entry.path, rules));
  }
}
