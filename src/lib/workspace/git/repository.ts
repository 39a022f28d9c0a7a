// Opens the repository at the root of a workspace, and refuses one whose format the library would misread.
import { Errors, getConfig, readBlob, readTree, resolveRef, type TreeEntry } from 'isomorphic-git';
import { GitIndexManager } from 'isomorphic-git/managers';
import { joinPath } from '$lib/core/paths';
import type { FileBytes, WorkspaceFiles } from '../files';
import { encodeUtf8Text } from '../text';
import { GitError } from './errors';
import { CHECKSUM_BYTES, createGitFileSystem } from './fileSystem';
import { readGitText } from './head';

export const REGULAR_FILE_MODE = 0o100644;

export const isRegularFileMode = (mode: number): boolean => mode >> 12 === 0b1000;

export interface GitEntry {
  oid: string;
  mode: number;
}

export const toGitEntry = ({ oid, mode }: TreeEntry): GitEntry => ({ oid, mode: parseInt(mode, 8) });

export interface IndexEntry extends GitEntry {
  path: string;
  size: number;
  mtimeSeconds: number;
  mtimeNanoseconds: number;
  /** The path's entries by stage number. Only an unmerged path has stages 1 to 3. */
  stages: unknown[];
  flags: { extended: boolean; assumeValid: boolean; skipWorktree?: boolean; intentToAdd?: boolean };
}

/** Extensions that change nothing that Skein reads or writes, as `name=value` in lower case. */
const HARMLESS_EXTENSION_PATTERN =
  /^(objectformat=sha1|refstorage=files|(noop|preciousobjects|partialclone|worktreeconfig|relativeworktrees)=.*)$/;

function findUnsupportedExtension(config: string): string | undefined {
  const sections = config.matchAll(/^\s*\[extensions\]([^[]*)/gim);
  return [...sections]
    .flatMap(([, body = '']) => body.split('\n'))
    .map((line) => line.replace(/[#;].*|[\s"]/g, '').toLowerCase())
    .find((setting) => setting && !HARMLESS_EXTENSION_PATTERN.test(setting));
}

export async function openRepository(directory: WorkspaceFiles) {
  if (await directory.open('.git')) throw new GitError('externalData', '.git');
  if ((await readGitText(directory, 'HEAD')) === undefined) throw new GitError('noRepository');
  const { fs, pendingWrites } = createGitFileSystem(directory);
  /** The arguments that every library function takes. */
  const base = { fs, dir: '/', gitdir: '/.git', cache: {} };
  const readConfig = (path: string): Promise<unknown> => getConfig({ ...base, path });

  const formatVersion = Number((await readConfig('core.repositoryformatversion')) ?? 0);
  if (!(formatVersion <= 1))
    throw new GitError('unsupportedFormat', `repositoryformatversion=${formatVersion}`);
  const extension = findUnsupportedExtension((await readGitText(directory, 'config')) ?? '');
  if (extension) throw new GitError('unsupportedFormat', extension);
  if (await readConfig('core.worktree')) throw new GitError('externalData', 'core.worktree');
  if ((await readGitText(directory, 'objects/info/alternates'))?.trim())
    throw new GitError('externalData', '.git/objects/info/alternates');
  return { directory, base, pendingWrites, readConfig };
}

export type Repository = Awaited<ReturnType<typeof openRepository>>;

/** Returns `undefined` if `ref` does not exist, as HEAD does not before the first commit. */
export const findRef = ({ base }: Repository, ref: string): Promise<string | undefined> =>
  resolveRef({ ...base, ref }).catch((error: unknown) => {
    if (!(error instanceof Errors.NotFoundError)) throw error;
    return undefined;
  });

export const readBlobBytes = async ({ base }: Repository, oid: string): Promise<FileBytes> =>
  new Uint8Array((await readBlob({ ...base, oid })).blob);

/** Returns the files of commit or tree `oid` by path. Skips each path, and so each subtree, that `include` rejects. */
export async function readTreeFiles(
  repository: Repository,
  oid: string | undefined,
  include: (path: string) => boolean = () => true
): Promise<Map<string, GitEntry>> {
  const files = new Map<string, GitEntry>();
  async function visitTree(treeOid: string, directory: string): Promise<void> {
    for (const entry of (await readTree({ ...repository.base, oid: treeOid })).tree) {
      const path = joinPath(directory, entry.path);
      if (!include(path)) continue;
      if (entry.type === 'tree') await visitTree(entry.oid, path);
      else files.set(path, toGitEntry(entry));
    }
  }
  if (oid) await visitTree(oid, '');
  return files;
}

/** Returns 0 if there is no index. */
export const readIndexModificationTime = async ({ directory }: Repository): Promise<number> =>
  ((await directory.open('.git/index')) as File | undefined)?.lastModified ?? 0;

/** The library's index, which is written to `pendingWrites` if it is changed. */
interface Index {
  entriesMap: Map<string, IndexEntry>;
  entriesFlat: IndexEntry[];
  unmergedPaths: string[];
  insert(entry: { filepath: string; oid: string }): void;
  delete(entry: { filepath: string }): void;
}

const INDEX_HEADER_BYTES = 12;
const INDEX_ENTRY_FIXED_BYTES = 62;

/** The library ignores extensions. One whose name starts in lower case, as in a split or sparse index, is mandatory. */
function findMandatoryExtension(bytes: ArrayBuffer, entries: IndexEntry[]): string | undefined {
  let offset = INDEX_HEADER_BYTES;
  for (const { path, flags } of entries)
    offset += (INDEX_ENTRY_FIXED_BYTES + (flags.extended ? 2 : 0) + encodeUtf8Text(path).length + 8) & ~7;
  while (offset + 8 <= bytes.byteLength - CHECKSUM_BYTES) {
    const name = String.fromCharCode(...new Uint8Array(bytes, offset, 4));
    if (!/^[A-Z]/.test(name)) return name;
    offset += 8 + new DataView(bytes).getUint32(offset + 4);
  }
}

async function assertIndexIsSupported({ directory }: Repository, { entriesFlat }: Index): Promise<void> {
  const bytes = await (await directory.open('.git/index'))?.arrayBuffer();
  // A name that is not UTF-8 would be written back with replacement characters.
  const problem =
    entriesFlat.find(({ path }) => path.includes('\uFFFD'))?.path ??
    (bytes && findMandatoryExtension(bytes, entriesFlat));
  if (problem) throw new GitError('unsupportedIndex', problem);
}

const checkedIndexes = new WeakSet<Index>();

/**
 * Runs `callback` on the index, which is parsed once for each `repository`. Throws `unsupportedIndex` if the library
 * cannot read the index whole.
 */
export async function runOnIndex<Result>(
  repository: Repository,
  callback: (index: Index) => Result
): Promise<Result> {
  return GitIndexManager.acquire(repository.base, async (libraryIndex) => {
    const index = libraryIndex as unknown as Index;
    if (!checkedIndexes.has(index)) await assertIndexIsSupported(repository, index);
    checkedIndexes.add(index);
    return callback(index);
  }).catch((error: unknown) => {
    const { code, data } = error as { code?: string; data?: { message?: string } };
    throw code === 'InternalError' ? new GitError('unsupportedIndex', data?.message) : error;
  });
}
