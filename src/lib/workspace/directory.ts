import type { WorkspaceDirectoryHandle } from '$lib/model/workspace';
import { broadcastDirectoryChange } from './changeSignal';
import { compareEntriesByName, type FileBytes, type FileTreeEntry, type WorkspaceFiles } from './files';
import { getAncestorDirectories, joinPath, normalisePath, PathError, toWritablePath } from '$lib/core/paths';

const isMissingEntryError = (error: unknown) =>
  error instanceof DOMException && ['NotFoundError', 'TypeMismatchError'].includes(error.name);

export function ignoreMissingEntryError(error: unknown): undefined {
  if (!isMissingEntryError(error)) throw error;
}

async function listDirectoryEntries(
  directory: FileSystemDirectoryHandle,
  directoryPath: string
): Promise<FileTreeEntry[]> {
  const entries: FileTreeEntry[] = [];
  for await (const [name, handle] of directory.entries()) {
    // Chromium's temporary file for a write in progress.
    if (name.endsWith('.crswap')) continue;
    const path = joinPath(directoryPath, name);
    entries.push(
      handle.kind === 'file'
        ? { name, path, kind: 'file', open: () => handle.getFile().catch(ignoreMissingEntryError) }
        : {
            name,
            path,
            kind: 'directory',
            list: async () => (await listDirectoryEntries(handle, path).catch(ignoreMissingEntryError)) ?? []
          }
    );
  }
  return entries.sort(compareEntriesByName);
}

export const getCopiesRootDirectory = async (): Promise<FileSystemDirectoryHandle> =>
  (await navigator.storage.getDirectory()).getDirectoryHandle('copies', { create: true });

/** Returns the directory reached from `root` by the path segments `names`. */
export async function resolveDirectoryHandle(
  root: WorkspaceDirectoryHandle,
  names: string[] = [],
  create = false
) {
  let directory =
    typeof root === 'string' ? await (await getCopiesRootDirectory()).getDirectoryHandle(root) : root;
  for (const name of names) directory = await directory.getDirectoryHandle(name, { create });
  return directory;
}

/** By directory name, the name of an entry that was last seen in it. A wrong value only costs a listing. */
const knownEntryNames = new Map<string, string | undefined>();

const hasEntry = (directory: FileSystemDirectoryHandle, name: string): Promise<boolean> =>
  directory.getFileHandle(name).then(
    () => true,
    (error: Error) => error.name === 'TypeMismatchError'
  );

/**
 * False if `root` was moved or deleted, or may not be read. Looks up a known entry first, because Chromium creates a
 * handle for every entry when the first key is requested.
 */
export async function doesDirectoryExist(root: WorkspaceDirectoryHandle): Promise<boolean> {
  try {
    const directory = await resolveDirectoryHandle(root);
    const entryName = knownEntryNames.get(directory.name);
    if (entryName === undefined || !(await hasEntry(directory, entryName)))
      knownEntryNames.set(directory.name, (await directory.keys().next()).value);
    return true;
  } catch {
    return false;
  }
}

export class DirectoryUnreachableError extends Error {
  override name = 'DirectoryUnreachableError';

  constructor() {
    super(
      'The workspace directory was moved or deleted, or access to it was revoked. The user must relink it or allow access.'
    );
  }
}

type MovableFileHandle = FileSystemFileHandle & {
  move?(directory: FileSystemDirectoryHandle, name: string): Promise<void>;
};

/** Returns an error that names `path` and the cause, in place of the browser's, which names neither. */
function describeFileError(error: unknown, path: string): unknown {
  if (error instanceof TypeError && error.message.includes('Name is not allowed'))
    return new PathError(`${path} has a name that the browser does not allow.`);
  if (!(error instanceof DOMException)) return error;
  if (error.name === 'NotAllowedError') return new DirectoryUnreachableError();
  if (error.name === 'NoModificationAllowedError') return new PathError(`${path} is read-only or locked.`);
  // Chromium does not list symbolic links, and reports one as missing even when asked to create the file.
  if (error.name === 'NotFoundError')
    return new PathError(`${path} is or is inside a symbolic link, which the browser cannot write to.`);
  return error;
}

export function createDirectoryFiles(root: WorkspaceDirectoryHandle): WorkspaceFiles {
  async function resolveParent(path: string, create = false) {
    const names = path.split('/');
    const name = names.pop() ?? '';
    return { name, directory: await resolveDirectoryHandle(root, names, create) };
  }

  async function resolveFile(path: string, create = false) {
    const { directory, name } = await resolveParent(path, create);
    return { directory, name, handle: await directory.getFileHandle(name, { create }) };
  }

  /** A missing root reports the same error as a missing file, and must not appear to be an empty directory. */
  async function assertRootExists(): Promise<void> {
    if (!(await doesDirectoryExist(root))) throw new DirectoryUnreachableError();
  }

  /** Resolves to `undefined` if `path` does not exist. */
  const readOptional = <Result>(path: string, operation: Promise<Result>) =>
    operation.catch(async (error: unknown) => {
      if (!isMissingEntryError(error)) throw describeFileError(error, path);
      await assertRootExists();
      return undefined;
    });

  async function writeFile(path: string, bytes: FileBytes): Promise<void> {
    try {
      // The browser writes to a temporary file and swaps it in on `close`, so a crash leaves either the old or the
      // new content.
      const stream = await (await resolveFile(path, true)).handle.createWritable();
      await stream.write(bytes);
      await stream.close();
    } catch (error) {
      await assertRootExists();
      throw describeFileError(error, path);
    }
  }

  return {
    async open(rawPath) {
      const path = normalisePath(rawPath);
      if (!path) return;
      return readOptional(
        path,
        resolveFile(path).then(({ handle }) => handle.getFile())
      );
    },

    async list(rawPath) {
      const path = normalisePath(rawPath);
      const listing = resolveDirectoryHandle(root, path ? path.split('/') : []).then((directory) =>
        listDirectoryEntries(directory, path)
      );
      return (await readOptional(path, listing)) ?? [];
    },

    async write(rawPath, bytes) {
      const path = toWritablePath(rawPath);
      await (bytes
        ? writeFile(path, bytes)
        : readOptional(
            path,
            resolveFile(path).then(({ directory, name }) => directory.removeEntry(name))
          ));
      broadcastDirectoryChange();
    },

    async rename(from, to) {
      const handle: MovableFileHandle = (await resolveFile(toWritablePath(from))).handle;
      if (!handle.move) return 'unsupported';
      const { directory, name } = await resolveParent(toWritablePath(to), true);
      try {
        await handle.move(directory, name);
      } catch (error) {
        // Chromium asks before it renames a file to a type such as `.sh`, and refuses in a worker, which cannot ask.
        return error instanceof TypeError ? 'refused' : 'unsupported';
      }
      broadcastDirectoryChange();
      return 'renamed';
    }
  };
}

// Writing a file creates its parent directories, but deleting it does not remove them. Non-recursive `removeEntry`
// fails on a non-empty directory.

const findDirectory = (root: WorkspaceDirectoryHandle, path: string) =>
  resolveDirectoryHandle(root, path.split('/')).catch(ignoreMissingEntryError);

/** Returns the number of directories that a write to `path` would create. */
export async function countMissingDirectories(root: WorkspaceDirectoryHandle, path: string): Promise<number> {
  let missingCount = 0;
  for (const ancestor of getAncestorDirectories(path).reverse()) {
    if (await findDirectory(root, ancestor)) break;
    missingCount++;
  }
  return missingCount;
}

async function removeDirectory(root: WorkspaceDirectoryHandle, path: string): Promise<void> {
  const names = toWritablePath(path).split('/');
  await (await resolveDirectoryHandle(root, names.slice(0, -1))).removeEntry(names.at(-1)!);
  broadcastDirectoryChange();
}

/** Removes each of `directories` that is empty, deepest first. */
export async function removeEmptyDirectories(
  root: WorkspaceDirectoryHandle,
  directories: string[]
): Promise<void> {
  for (const path of [...new Set(directories)].sort((a, b) => b.length - a.length)) {
    // `path` may have become a file in the meantime.
    if (await findDirectory(root, path).catch(() => undefined))
      await removeDirectory(root, path).catch(() => {});
  }
}

/**
 * Removes the tree of empty directories at `path` so that a file can be written there. Throws if it contains a
 * file.
 */
export async function removeEmptyDirectoryTree(root: WorkspaceDirectoryHandle, path: string): Promise<void> {
  const directory = await findDirectory(root, path);
  if (!directory) return;
  for await (const [name] of directory.entries()) await removeEmptyDirectoryTree(root, `${path}/${name}`);
  await removeDirectory(root, path);
}
