/** The message is addressed to the model, which can correct its call. */
export class PathError extends Error {}

const ABSOLUTE_PATH_PATTERN = /^([/\\]|~[/\\]|[a-z]:)/i;

/** Returns the canonical workspace-relative path: forward slashes, no dot segments, `''` for the root. */
export function normalisePath(path: string): string {
  const names = path.split(/[/\\]/).filter((name) => name !== '' && name !== '.');
  const normalised = names.join('/');
  if ([path, normalised].some((candidate) => ABSOLUTE_PATH_PATTERN.test(candidate)) || names.includes('..')) {
    throw new PathError(
      `${JSON.stringify(path)} is outside the workspace. Give a path relative to its root, without "..".`
    );
  }
  if (/\p{Cc}/u.test(path)) throw new PathError(`${JSON.stringify(path)} holds a control character.`);
  return normalised;
}

/**
 * Normalizes `name` for comparison: lowercases it and strips Unicode format characters (Cf), any NTFS `:stream`
 * suffix, and trailing dots and spaces.
 */
export const normaliseFileName = (name: string): string =>
  name
    .replace(/\p{Cf}/gu, '')
    .replace(/:.*/, '')
    .replace(/(?<![. ])[. ]+$/, '')
    .toLowerCase();

export const isInGitDirectory = (path: string): boolean =>
  path.split('/').some((name) => /^(\.git|git~\d+)$/.test(normaliseFileName(name)));

export function toWritablePath(path: string): string {
  const normalised = normalisePath(path);
  if (!normalised) throw new PathError('Give the path of a file.');
  if (isInGitDirectory(normalised)) throw new PathError('Nothing under .git can be changed.');
  return normalised;
}

/** Whether `path` is already normalised, and `toWritablePath` accepts it. */
export function isWritablePath(path: string): boolean {
  try {
    return toWritablePath(path) === path;
  } catch {
    return false;
  }
}

export const joinPath = (directory: string, name: string): string =>
  directory ? `${directory}/${name}` : name;

/** Returns the ancestor directories of `path`, outermost first. */
export const getAncestorDirectories = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));

export const getBaseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
