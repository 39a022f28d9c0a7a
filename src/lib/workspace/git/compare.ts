// Finds the files that differ between commits, the index and the working files.
import ignore from 'ignore';
import { readTree, type TreeEntry } from 'isomorphic-git';
import { joinPath } from '$lib/core/paths';
import type { FileBytes, WorkspaceFiles } from '../files';
import { encodeUtf8Text } from '../text';
import { walkUnignoredFiles } from '../walk';
import { createAttributeReader } from './attributes';
import { computeBlobOid } from './blobOid';
import { readGitText } from './head';
import {
  isRegularFileMode,
  readBlobBytes,
  readIndexModificationTime,
  runOnIndex,
  toGitEntry,
  type GitEntry,
  type IndexEntry,
  type Repository
} from './repository';

const SUBMODULE_MODE = 0o160000;

/** `bytes` is set for a working file, whose content is not in the repository, and `stages` for an index entry. */
type ComparedFile = GitEntry & Pick<Partial<IndexEntry>, 'stages'> & { bytes?: FileBytes };

export type FileSnapshot = Map<string, ComparedFile>;

export interface FileDifference {
  path: string;
  before?: ComparedFile;
  after?: ComparedFile;
}

export const comparePaths = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);

export const readComparedFile = async (repository: Repository, file: ComparedFile): Promise<FileBytes> =>
  file.bytes ??
  (file.mode === SUBMODULE_MODE
    ? encodeUtf8Text(`Subproject commit ${file.oid}\n`)
    : readBlobBytes(repository, file.oid));

/** By the stages that the path has in the index: 1 for the base, plus 2 for ours, plus 4 for theirs. */
const CONFLICT_CODES = [undefined, 'DD', 'AU', 'UD', 'UA', 'DU', 'AA', 'UU'];

/** Returns the code that `git status --short` prints if `file` is an unmerged index entry. */
export const getConflictCode = ({ stages = [] }: Pick<ComparedFile, 'stages'> = {}): string | undefined =>
  CONFLICT_CODES[(stages[1] ? 1 : 0) + (stages[2] ? 2 : 0) + (stages[3] ? 4 : 0)];

export const compareSnapshots = (from: FileSnapshot, to: FileSnapshot): FileDifference[] =>
  [...new Set([...from.keys(), ...to.keys()])]
    .map((path) => ({ path, before: from.get(path), after: to.get(path) }))
    .filter(
      ({ before, after }) =>
        before?.oid !== after?.oid || before?.mode !== after?.mode || getConflictCode(before)
    )
    .sort(comparePaths);

/**
 * Reads only the subtrees that differ and that `include` accepts, whereas the library's `walk` also reads their
 * siblings. `from` is undefined for the parent of a root commit.
 */
export async function compareCommits(
  { base }: Repository,
  from: string | undefined,
  to: string,
  include: (path: string) => boolean
): Promise<FileDifference[]> {
  const snapshots: [FileSnapshot, FileSnapshot] = [new Map(), new Map()];
  async function visitTrees(oids: (string | undefined)[], directory: string): Promise<void> {
    const sides: Map<string, TreeEntry>[] = [];
    for (const oid of oids)
      sides.push(
        new Map(oid ? (await readTree({ ...base, oid })).tree.map((entry) => [entry.path, entry]) : [])
      );
    for (const name of new Set(sides.flatMap((side) => [...side.keys()]))) {
      const [before, after] = sides.map((side) => side.get(name));
      const path = joinPath(directory, name);
      if ((before?.oid === after?.oid && before?.mode === after?.mode) || !include(path)) continue;
      for (const [side, entry] of [before, after].entries())
        if (entry && entry.type !== 'tree') snapshots[side]!.set(path, toGitEntry(entry));
      const subtrees = [before, after].map((entry) => (entry?.type === 'tree' ? entry.oid : undefined));
      if (subtrees.some(Boolean)) await visitTrees(subtrees, path);
    }
  }
  await visitTrees([from, to], '');
  return compareSnapshots(...snapshots);
}

export const readIndexEntries = (
  repository: Repository,
  include?: (path: string) => boolean
): Promise<Map<string, IndexEntry>> =>
  runOnIndex(repository, ({ entriesMap }) =>
    include ? new Map([...entriesMap].filter(([path]) => include(path))) : entriesMap
  );

/** Leaves out the entries that `git add --intent-to-add` made. */
export const getStagedSnapshot = (entries: Map<string, IndexEntry>): FileSnapshot =>
  new Map([...entries].filter(([, { flags }]) => !flags.intentToAdd));

/** A file that was modified within a moment of the index may have changed again with the same timestamp. */
function matchesIndexMetadata(file: Blob, entry: IndexEntry, indexModifiedAt: number): boolean {
  const modifiedAt = entry.mtimeSeconds * 1000 + Math.floor(entry.mtimeNanoseconds / 1e6);
  return (
    file.size === entry.size && (file as File).lastModified === modifiedAt && modifiedAt < indexModifiedAt
  );
}

/** Returns the working versions of the tracked files, and the paths of the untracked ones that are not ignored. */
export async function readWorkingSnapshot(
  repository: Repository,
  files: WorkspaceFiles,
  entries: Map<string, IndexEntry>,
  signal?: AbortSignal
): Promise<{ snapshot: FileSnapshot; untracked: string[] }> {
  const { directory } = repository;
  const indexModifiedAt = await readIndexModificationTime(repository);
  const ignorecase = !!(await repository.readConfig('core.ignorecase'));
  const excluded = ignore({ ignorecase, allowRelativePaths: true }).add(
    (await readGitText(directory, 'info/exclude')) ?? ''
  );
  const attributes = createAttributeReader(repository, files);
  const openers = new Map<string, () => Promise<Blob | undefined>>();
  for await (const { path, open } of walkUnignoredFiles(files, '', ignorecase)) openers.set(path, open);

  const snapshot: FileSnapshot = new Map();
  const remaining = entries.values();
  async function readRemainingEntries(): Promise<void> {
    for (const entry of remaining) {
      signal?.throwIfAborted();
      const { path, mode, oid, flags } = entry;
      // A browser cannot see a symbolic link, and a submodule is another repository.
      if (!isRegularFileMode(mode) || flags.skipWorktree || flags.assumeValid) {
        snapshot.set(path, entry);
        continue;
      }
      const file = await (openers.get(path)?.() ?? files.open(path));
      if (!file) continue;
      if (!flags.intentToAdd && matchesIndexMetadata(file, entry, indexModifiedAt)) {
        snapshot.set(path, entry);
        continue;
      }
      const bytes = await attributes.toStoredContent(path, new Uint8Array(await file.arrayBuffer()), oid);
      const workingOid = await computeBlobOid(bytes);
      snapshot.set(path, workingOid === oid ? entry : { oid: workingOid, mode, bytes });
    }
  }
  await Promise.all(Array.from({ length: 16 }, readRemainingEntries));

  const submodules = [...entries.values()].filter(({ mode }) => mode === SUBMODULE_MODE);
  const untracked = [...openers.keys()].filter(
    (path) =>
      !entries.has(path) &&
      !excluded.ignores(path) &&
      !submodules.some((submodule) => path.startsWith(`${submodule.path}/`))
  );
  return { snapshot, untracked };
}
