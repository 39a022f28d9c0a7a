// The file system that isomorphic-git sees. It keeps writes in memory, so the library cannot change a repository.
import { memoize } from 'es-toolkit';
import type { FsClient } from 'isomorphic-git';
import { FileSystem } from 'isomorphic-git/models';
import { normalisePath } from '$lib/core/paths';
import type { FileBytes, WorkspaceFiles } from '../files';
import { encodeUtf8Text } from '../text';
import { GitError } from './errors';

/** The library reads a whole pack file into memory. */
const MAX_FILE_BYTES = 512 * 1024 * 1024;

const createFileSystemError = (code: string, path?: string) =>
  Object.assign(new Error(`${code}: ${path}`), { code });

const toWorkspacePath = (path: string) => normalisePath(path.replace(/^\/+/, ''));

const LOOSE_OBJECT_PATTERN = /^\.git\/objects\/([0-9a-f]{2})\/([0-9a-f]{38})$/;

export const CHECKSUM_BYTES = 20;

/** With `index.skipHash`, git writes zeros in place of the index's checksum, and the library would reject that. */
async function fillIndexChecksum(index: ArrayBuffer): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(index);
  const checksum = bytes.subarray(-CHECKSUM_BYTES);
  if (checksum.length === CHECKSUM_BYTES && checksum.every((byte) => !byte))
    checksum.set(new Uint8Array(await crypto.subtle.digest('SHA-1', bytes.subarray(0, -CHECKSUM_BYTES))));
  return index;
}

export function createGitFileSystem(files: WorkspaceFiles) {
  /** In the order of their first write. */
  const pendingWrites = new Map<string, FileBytes>();

  const listNames = memoize(
    async (path: string) => new Set((await files.list(path)).map(({ name }) => name))
  );

  /** The library checks that a pack still exists each time that it reads an object. */
  const openPackFile = memoize((path: string) => files.open(path));

  /** The library looks for a loose copy of every packed object, and a failed lookup costs several handle requests. */
  async function isAbsentLooseObject(path: string): Promise<boolean> {
    const [, prefix, name = ''] = LOOSE_OBJECT_PATTERN.exec(path) ?? [];
    return !!prefix && !(await listNames(`.git/objects/${prefix}`)).has(name);
  }

  async function openFile(path: string): Promise<Blob | undefined> {
    const pending = pendingWrites.get(path);
    if (pending) return new Blob([pending]);
    // Every library call checks that `.git` is a directory, which `openRepository` has done.
    if (path === '.git' || (await isAbsentLooseObject(path))) return undefined;
    const file = await (path.startsWith('.git/objects/pack/') ? openPackFile(path) : files.open(path));
    // A crash between creating and filling an object leaves it empty. It must be written again.
    return file?.size === 0 && path.startsWith('.git/objects/') ? undefined : file;
  }

  async function stat(rawPath: string) {
    const path = toWorkspacePath(rawPath);
    const file = await openFile(path);
    if (!file && path !== '.git' && !(await files.list(path)).length)
      throw createFileSystemError('ENOENT', path);
    return {
      mode: file ? 0o100644 : 0o40000,
      size: file?.size ?? 0,
      ...{ mtimeMs: 0, ctimeMs: 0, dev: 0, ino: 0, uid: 0, gid: 0 },
      isFile: () => !!file,
      isDirectory: () => !file,
      isSymbolicLink: () => false
    };
  }

  const rejectOperation = async (path: string) => Promise.reject(createFileSystemError('ENOSYS', path));

  const promises = {
    async readFile(path = '', options?: string | { encoding?: string }) {
      const file = await openFile(toWorkspacePath(path));
      if (!file) throw createFileSystemError('ENOENT', path);
      if (file.size > MAX_FILE_BYTES) throw new GitError('tooLarge', toWorkspacePath(path));
      if (typeof options === 'string' ? options : options?.encoding) return file.text();
      return path === '/.git/index' ? fillIndexChecksum(await file.arrayBuffer()) : file.arrayBuffer();
    },
    async writeFile(path: string, content: string | Uint8Array) {
      const bytes = typeof content === 'string' ? encodeUtf8Text(content) : new Uint8Array(content);
      pendingWrites.set(toWorkspacePath(path), bytes);
    },
    readdir: async (path: string) => (await files.list(toWorkspacePath(path))).map(({ name }) => name),
    stat,
    lstat: stat,
    // Writing a file creates its directories.
    mkdir: async () => {},
    rmdir: rejectOperation,
    unlink: rejectOperation,
    readlink: rejectOperation,
    symlink: rejectOperation
  };
  // Each library call would otherwise build this wrapper again.
  return { fs: new FileSystem({ promises }) as FileSystem & FsClient, pendingWrites };
}
