// Parses the arguments of a git command: options, revisions and paths.
import { partition } from 'es-toolkit';
import { Errors, expandOid, readCommit } from 'isomorphic-git';
import posix from 'path-browserify';
import { createPathspecMatcher } from '$lib/core/patterns';
import { findRef, type Repository } from './repository';

/**
 * Each option's spellings, the canonical one first. A final `=` marks an option that takes a value, and `=?` one whose
 * value is optional, and so must be in the same argument.
 */
export type OptionSpec = string[];

/** Options that only affect a terminal. */
const IGNORED_OPTION_PATTERN = /^--(no-pager|no-color|color(=\w+)?|no-ext-diff|no-decorate|no-renames)$/;

export function parseArguments(args: string[], spec: OptionSpec) {
  const definitions = spec.map((text) => ({
    names: text.replace(/=\??$/, '').split(' '),
    hasValue: text.includes('='),
    requiresValue: text.endsWith('=')
  }));
  const options = new Map<string, string>();
  const operands: string[] = [];
  const queue = args.filter((argument) => !IGNORED_OPTION_PATTERN.test(argument));
  for (let argument; (argument = queue.shift()) !== undefined && argument !== '--';) {
    const [, name, value] = /^(--[^=]+|-[^-])=?(.*)/s.exec(argument.replace(/^-(\d+)$/, '-n$1')) ?? [];
    if (name === undefined) {
      operands.push(argument);
      continue;
    }
    const definition = definitions.find(({ names }) => names.includes(name));
    if (!definition) {
      const supported = definitions.map(({ names }) => names[0]).join(', ');
      throw new Error(`the option ${name} is not supported here. Supported: ${supported}`);
    }
    const isGrouped = value && !definition.hasValue && !name.startsWith('--');
    if (isGrouped) queue.unshift(`-${value}`);
    const takesNext = definition.requiresValue && !value && !argument.endsWith('=');
    options.set(definition.names[0]!.replace(/^-+/, ''), takesNext ? (queue.shift() ?? '') : value!);
  }
  return { options, operands, paths: queue };
}

/**
 * The library reads any file under `.git` as a ref, and its errors quote the content. So `name` is looked up only
 * under `refs/`, where the prefixes are in git's order.
 */
async function findNamedRef(repository: Repository, name: string): Promise<string | undefined> {
  if (/^((ORIG|MERGE)_HEAD$|HEAD$|refs\/)/.test(name)) return findRef(repository, name);
  for (const ref of ['', 'tags/', 'heads/', 'remotes/']
    .map((prefix) => prefix + name)
    .concat(`remotes/${name}/HEAD`)) {
    const oid = await findRef(repository, `refs/${ref}`);
    if (oid) return oid;
  }
}

/** Resolves a branch, tag or commit id with any `~n` and `^n` suffixes. Returns `undefined` if it names no commit. */
export async function findCommit(repository: Repository, revision: string): Promise<string | undefined> {
  const [, name = 'HEAD', suffixes] = /^(?:@|([^~^\s:*?[\\]+))?((?:[~^]\d*)*)$/.exec(revision) ?? [];
  // A name is looked up as a path, so it must have no dot segment.
  if (suffixes === undefined || /(^|\/)(\.|$)/.test(name)) return;
  const { base } = repository;
  try {
    const isOid = /^[0-9a-f]{4,40}$/.test(name);
    const start =
      (await findNamedRef(repository, name)) ?? (isOid ? await expandOid({ ...base, oid: name }) : undefined);
    let entry = start ? await readCommit({ ...base, oid: start }) : undefined;
    for (const [, operator, digits] of suffixes.matchAll(/([~^])(\d*)/g)) {
      const count = Number(digits || 1);
      for (let step = operator === '~' ? count : Math.min(count, 1); entry && step > 0; step--) {
        const oid: string | undefined = entry.commit.parent[operator === '~' ? 0 : count - 1];
        entry = oid ? await readCommit({ ...base, oid }) : undefined;
      }
    }
    return entry?.oid;
  } catch (error) {
    if (!(error instanceof Errors.NotFoundError)) throw error;
  }
}

export interface GitLocation {
  /** The absolute path that the repository's root has in the shell. */
  rootPath: string;
  /** The working directory, relative to the root. */
  directory: string;
}

/** Returns `path`, which is absolute or relative to `directory`, relative to the repository's root. */
export function resolvePath({ rootPath, directory }: GitLocation, path: string): string {
  const absolutePath = posix.resolve(rootPath, directory, path);
  if (!`${absolutePath}/`.startsWith(`${rootPath}/`)) throw new Error(`${path} is outside the repository`);
  return absolutePath.slice(rootPath.length + 1);
}

export interface Pathspec {
  /** A file, a directory, or a pattern whose `*` also matches a slash. Relative to the repository's root. */
  path: string;
  isExcluded: boolean;
}

export function parsePathspec(location: GitLocation, text: string): Pathspec {
  const path = text.replace(/^:([!^]|\(exclude\))/, '');
  if (path.startsWith(':')) throw new Error(`the pathspec ${text} is not supported here`);
  return { path: resolvePath(location, path), isExcluded: path !== text };
}

function createPathMatcher(pathspecs: Pathspec[]): (path: string) => boolean {
  const paths = pathspecs.map(({ path }) => path);
  const matchers = paths.filter((path) => /[*?]/.test(path)).map(createPathspecMatcher);
  return (path) =>
    paths.some((prefix) => !prefix || `${path}/`.startsWith(`${prefix}/`)) ||
    matchers.some((matches) => matches(path));
}

/** If all of `pathspecs` are exclusions, or there is none, the filter includes every other path. */
export function createPathFilter(pathspecs: Pathspec[]): (path: string) => boolean {
  const [excluded, included] = partition(pathspecs, ({ isExcluded }) => isExcluded);
  const [matchesExcluded, matchesIncluded] = [createPathMatcher(excluded), createPathMatcher(included)];
  return (path) => (!included.length || matchesIncluded(path)) && !matchesExcluded(path);
}

/** Accepts every file that `pathspecs` match and its ancestors, so that a traversal can skip any other path. */
export function createTraversalFilter(pathspecs: Pathspec[]): (path: string) => boolean {
  const prefixes = pathspecs.flatMap(({ path, isExcluded }) =>
    isExcluded ? [] : path.replace(/[*?[\\].*/s, '')
  );
  return (path) =>
    !prefixes.length || prefixes.some((prefix) => path.startsWith(prefix) || prefix.startsWith(`${path}/`));
}
