// The git commands that read commits: `log`, `show` and `blame`.
import { blame, readObject, type ReadCommitResult } from 'isomorphic-git';
import { decodeText } from '$lib/core/textEncoding';
import { createPathFilter, createTraversalFilter, resolvePath, type Pathspec } from './arguments';
import {
  formatSelectedDifferences,
  resolveCommit,
  resolveOperands,
  type CommandContext
} from './commandContext';
import { compareCommits, getConflictCode, readIndexEntries } from './compare';
import { DATE_STYLES, DIFF_STYLES, formatCommit, formatDate, joinLines, type DiffStyle } from './format';
import { createCommitReader, readHistory, readRefLabels } from './history';
import { findRef, readBlobBytes } from './repository';

const MAX_LOG_COMMITS = 1000;

/** Formats `entries` with the differences that the options ask for. As in git, a merge shows none. */
async function formatCommits(
  context: CommandContext,
  entries: ReadCommitResult[],
  pathspecs: Pathspec[],
  defaultStyles: DiffStyle[]
): Promise<string> {
  const { repository, options, signal } = context;
  const pretty = options.has('oneline') ? 'format:%h%d %s' : options.get('format');
  const template = pretty === 'oneline' ? '%H%d %s' : pretty?.replace(/^t?format:/, '');
  if (template && template === pretty && !template.includes('%'))
    throw new Error(`the format ${pretty} is not supported here`);
  const dateStyle = DATE_STYLES.find((style) => style === (options.get('date') ?? 'default'));
  if (!dateStyle) throw new Error(`--date must be one of ${DATE_STYLES.join(', ')} here`);
  const showsDifferences = defaultStyles.length || DIFF_STYLES.some((style) => options.has(style));
  const showsRefs = options.has('decorate') || /%d/i.test(options.get('format') ?? '');
  const refLabels = showsRefs ? await readRefLabels(repository) : undefined;
  const blocks = [];
  for (const entry of entries) {
    signal?.throwIfAborted();
    const { parent } = entry.commit;
    const differences =
      showsDifferences && parent.length < 2
        ? await compareCommits(repository, parent[0], entry.oid, createTraversalFilter(pathspecs))
        : [];
    const body = await formatSelectedDifferences(context, differences, pathspecs, defaultStyles);
    const separator = body && template !== '' && !options.has('oneline') ? '\n' : '';
    blocks.push(formatCommit(entry, template, dateStyle, refLabels?.get(entry.oid)) + separator + body);
  }
  return blocks.join(template === undefined ? '\n' : '');
}

export async function runLog(context: CommandContext): Promise<string> {
  const { repository, options, warnings, signal } = context;
  const { commits, range, pathspecs } = await resolveOperands(context);
  if (range === '...' || (range && commits.length > 2))
    throw new Error('log takes revisions or one a..b range here');
  if (options.has('graph')) warnings.push('note: --graph draws no graph here');
  if (options.has('follow')) warnings.push('note: --follow does not follow renames here');
  const limit = Number(options.get('max-count') ?? Infinity);
  if (!(limit >= 0)) throw new Error('--max-count must be a number');
  const isFiltered =
    range || pathspecs.length || ['author', 'grep', 'no-merges'].some((name) => options.has(name));
  const tips = commits.slice(range ? 1 : 0);
  if (options.has('all')) {
    // Of commits from the same second, the earlier tip is listed first.
    const head = await findRef(repository, 'HEAD');
    tips.push(...(head ? [head] : []), ...(await readRefLabels(repository)).keys());
  }
  const history = await readHistory(
    repository,
    tips.length ? tips : [await resolveCommit(repository, 'HEAD')],
    isFiltered ? MAX_LOG_COMMITS : Math.max(1, Math.min(limit, MAX_LOG_COMMITS))
  );
  const excluded = new Set(
    range
      ? (await readHistory(repository, commits.slice(0, 1), 2 * MAX_LOG_COMMITS)).map(({ oid }) => oid)
      : []
  );
  const [includesPath, isTraversed] = [createPathFilter(pathspecs), createTraversalFilter(pathspecs)];

  const foldCase = (text: string) => (options.has('regexp-ignore-case') ? text.toLowerCase() : text);
  const matchesOption = (text: string, name: string) =>
    (options.get(name) ?? '').split('\\|').some((part) => foldCase(text).includes(foldCase(part)));

  async function matchesFilters({ oid, commit: { author, message, parent } }: ReadCommitResult) {
    if (excluded.has(oid) || (parent.length > 1 && options.has('no-merges'))) return false;
    if (!matchesOption(`${author.name} <${author.email}>`, 'author') || !matchesOption(message, 'grep'))
      return false;
    for (const from of pathspecs.length ? (parent.length ? parent : [undefined]) : [])
      if (!(await compareCommits(repository, from, oid, isTraversed)).some(({ path }) => includesPath(path)))
        return false;
    return true;
  }

  const selected = [];
  for (const entry of history) {
    signal?.throwIfAborted();
    if (selected.length < limit && (await matchesFilters(entry))) selected.push(entry);
  }
  if (history.length === MAX_LOG_COMMITS && selected.length < limit && !excluded.has(history.at(-1)!.oid))
    warnings.push(`warning: only the newest ${MAX_LOG_COMMITS} commits were read`);
  return formatCommits(context, options.has('reverse') ? selected.reverse() : selected, pathspecs, []);
}

function assertReadablePath({ isProtectedPath }: CommandContext, path: string): void {
  if (isProtectedPath(path)) throw new Error(`${path} is likely to hold secrets, and is not shown`);
}

const formatBlob = (bytes: Uint8Array) => decodeText(bytes) ?? '(The file is not text.)\n';

/** `operand` is `revision:path`, or `:path` for the staged version. */
async function showPath(context: CommandContext, operand: string): Promise<string> {
  const { repository } = context;
  const [revision, rawPath = ''] = operand.split(/:(.*)/s);
  const filepath = resolvePath(/^\.\.?\//.test(rawPath) ? context : { ...context, directory: '' }, rawPath);
  assertReadablePath(context, filepath);
  if (!revision) {
    const entry = (await readIndexEntries(repository)).get(filepath);
    if (!entry || getConflictCode(entry)) throw new Error(`${filepath} has no staged version`);
    return formatBlob(await readBlobBytes(repository, entry.oid));
  }
  const oid = await resolveCommit(repository, revision);
  const { object } = await readObject({ ...repository.base, oid, filepath });
  if (Array.isArray(object))
    return joinLines(object.map(({ path, type }) => (type === 'tree' ? `${path}/` : path)));
  return formatBlob(new Uint8Array(object as Uint8Array));
}

export async function runShow(context: CommandContext): Promise<string> {
  const { repository, operands } = context;
  if (operands.length && operands.every((operand) => operand.includes(':')))
    return (await Promise.all(operands.map((operand) => showPath(context, operand)))).join('');
  const { commits, range, pathspecs } = await resolveOperands(context);
  if (range) throw new Error('show takes no range here. Use git log -p');
  const oids = commits.length ? commits : [await resolveCommit(repository, 'HEAD')];
  const entries = await Promise.all(oids.map(await createCommitReader(repository)));
  return formatCommits(context, entries, pathspecs, ['patch']);
}

export async function runBlame(context: CommandContext): Promise<string> {
  const { repository, options, warnings } = context;
  const { commits, pathspecs } = await resolveOperands(context);
  const filepath = pathspecs[0]?.path;
  if (!filepath) throw new Error('blame needs the path of a file');
  assertReadablePath(context, filepath);
  const [, start, sign, end] = /^(\d*)(?:,(\+?)(\d*))?$/.exec(options.get('L') ?? '') ?? [];
  if (start === undefined) throw new Error('-L must be start,end or start,+count here');
  const firstLine = Number(start || 1);
  const lines = (await blame({ ...repository.base, filepath, ref: commits[0] })).slice(
    firstLine - 1,
    end ? Number(end) + (sign ? firstLine - 1 : 0) : undefined
  );
  if (!commits.length) warnings.push('note: these are the lines of HEAD, without uncommitted changes');
  return joinLines(
    lines.map(
      ({ oid, author, text }, index) =>
        `${oid.slice(0, 8)} (${author.name} ${formatDate(author, 'iso')} ${firstLine + index}) ${text.replace(/\n$/, '')}`
    )
  );
}
