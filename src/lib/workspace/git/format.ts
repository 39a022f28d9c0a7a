// Formats commits and differences as the git command prints them.
import type { ReadCommitResult } from 'isomorphic-git';
import { sumLineChanges } from '$lib/core/edits';
import { createFileVersion } from '../files';
import { formatTextPatch } from '../patch';
import { computeFileChange } from '../text';
import { getConflictCode, readComparedFile, type FileDifference } from './compare';
import type { Repository } from './repository';

type Signature = ReadCommitResult['commit']['author'];

export const abbreviateOid = (oid: string): string => oid.slice(0, 7);

export const joinLines = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');

/** Formats an offset as `Date.getTimezoneOffset` gives it, so -480 is `+0800`. */
export function formatTimezone(offsetMinutes: number): string {
  const minutes = Math.abs(offsetMinutes);
  const digits = String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, '0');
  return (offsetMinutes > 0 ? '-' : '+') + digits;
}

export const DATE_STYLES = ['default', 'iso', 'short', 'relative'] as const;
export type DateStyle = (typeof DATE_STYLES)[number];

/** Each unit with its length in seconds, and the age in seconds from which git uses it. */
const AGE_UNITS = [
  ['year', 31_536_000, 31_536_000],
  ['month', 2_592_000, 6_048_000],
  ['week', 604_800, 1_209_600],
  ['day', 86_400, 129_600],
  ['hour', 3600, 5400],
  ['minute', 60, 90]
] as const;

const AGE_FORMAT = new Intl.RelativeTimeFormat('en');

function formatAge(timestamp: number): string {
  const age = Date.now() / 1000 - timestamp;
  const [unit, seconds] = AGE_UNITS.find(([, , minAge]) => age >= minAge) ?? (['second', 1] as const);
  return AGE_FORMAT.format(-Math.round(age / seconds), unit);
}

export function formatDate({ timestamp, timezoneOffset }: Signature, style: DateStyle): string {
  if (style === 'relative') return formatAge(timestamp);
  const local = new Date((timestamp - timezoneOffset * 60) * 1000);
  const [weekday, day, month, year, time] = local.toUTCString().split(/,? /);
  const [date, zone] = [local.toISOString().slice(0, 10), formatTimezone(timezoneOffset)];
  return {
    default: `${weekday} ${month} ${Number(day)} ${time} ${year} ${zone}`,
    iso: `${date} ${time} ${zone}`,
    short: date
  }[style];
}

function getPlaceholderValues(
  { oid, commit }: ReadCommitResult,
  dateStyle: DateStyle,
  refLabels: string[]
): Record<string, string> {
  const [subject = '', ...paragraphs] = commit.message.split('\n\n');
  const getSignatureValues = (prefix: string, signature: Signature) => ({
    [`${prefix}n`]: signature.name,
    [`${prefix}e`]: signature.email,
    [`${prefix}d`]: formatDate(signature, dateStyle),
    [`${prefix}i`]: formatDate(signature, 'iso'),
    [`${prefix}r`]: formatDate(signature, 'relative'),
    [`${prefix}s`]: formatDate(signature, 'short'),
    [`${prefix}t`]: String(signature.timestamp)
  });
  return {
    H: oid,
    h: abbreviateOid(oid),
    P: commit.parent.join(' '),
    p: commit.parent.map(abbreviateOid).join(' '),
    s: subject.trim().replaceAll('\n', ' '),
    b: paragraphs.join('\n\n'),
    B: commit.message,
    D: refLabels.join(', '),
    d: refLabels.length ? ` (${refLabels.join(', ')})` : '',
    n: '\n',
    x09: '\t',
    '%': '%',
    ...getSignatureValues('a', commit.author),
    ...getSignatureValues('c', commit.committer)
  };
}

/** `template` has git's `%` placeholders. Without it, the result is in git's default format. */
export function formatCommit(
  entry: ReadCommitResult,
  template: string | undefined,
  dateStyle: DateStyle,
  refLabels: string[] = []
): string {
  const values = getPlaceholderValues(entry, dateStyle, refLabels);
  if (template === '') return '';
  if (template !== undefined)
    return `${template.replace(/%([ac].|x..|.)/g, (placeholder, name: string) => {
      if (values[name] === undefined) throw new Error(`the placeholder ${placeholder} is not supported here`);
      return values[name];
    })}\n`;
  return joinLines([
    `commit ${values.H}${values.d}`,
    ...(entry.commit.parent.length > 1 ? [`Merge: ${values.p}`] : []),
    `Author: ${values.an} <${values.ae}>`,
    `Date:   ${values.ad}`,
    '',
    ...entry.commit.message
      .trimEnd()
      .split('\n')
      .map((line) => `    ${line}`)
  ]);
}

export const getStatusLetter = ({ before, after }: FileDifference): string =>
  getConflictCode(before) || getConflictCode(after) ? 'U' : !before ? 'A' : after ? 'M' : 'D';

export const DIFF_STYLES = ['name-only', 'name-status', 'numstat', 'stat', 'shortstat', 'patch'] as const;
export type DiffStyle = (typeof DIFF_STYLES)[number];

const MAX_STAT_BAR_LENGTH = 50;

function formatStat(changes: { path: string; added: number; removed: number }[]): string {
  const getWidth = (values: string[]) => values.reduce((width, value) => Math.max(width, value.length), 0);
  const totals = changes.map(({ added, removed }) => added + removed);
  const [pathWidth, countWidth] = [changes.map(({ path }) => path), totals.map(String)].map(getWidth);
  const scale = totals.reduce((scale, total) => Math.min(scale, MAX_STAT_BAR_LENGTH / total), 1);
  const { added, removed } = sumLineChanges(changes);
  const formatCount = (count: number, noun: string, suffix: string) =>
    count ? `${count} ${noun}${count === 1 ? '' : 's'}${suffix}` : [];
  return joinLines([
    ...changes.map(({ path, added, removed }) => {
      const bar = '+'.repeat(Math.ceil(added * scale)) + '-'.repeat(Math.ceil(removed * scale));
      return ` ${path.padEnd(pathWidth!)} | ${String(added + removed).padStart(countWidth!)} ${bar}`.trimEnd();
    }),
    ` ${[
      formatCount(changes.length, 'file', ' changed'),
      formatCount(added, 'insertion', '(+)'),
      formatCount(removed, 'deletion', '(-)')
    ]
      .flat()
      .join(', ')}`
  ]);
}

/** Lists the added lines of `patch` that have trailing whitespace or a conflict marker, as `git diff --check` does. */
export function formatPatchProblems(patch: string): string {
  const problems: string[] = [];
  let [path, lineNumber] = ['', 0];
  for (const line of patch.split('\n')) {
    if (line.startsWith('diff ')) lineNumber = 0;
    else if (line.startsWith('@@')) lineNumber = Number(/\+(\d+)/.exec(line)?.[1]);
    else if (!lineNumber) path = /^\+\+\+ "?b\/(.*?)"?\t?$/.exec(line)?.[1] ?? path;
    else if (/^[ +]/.test(line)) {
      if (/^\+([<=>|])\1{6}(\s|$)/.test(line))
        problems.push(`${path}:${lineNumber}: leftover conflict marker`);
      if (line.startsWith('+') && /[ \t]\r?$/.test(line))
        problems.push(`${path}:${lineNumber}: trailing whitespace.`, line);
      lineNumber++;
    }
  }
  return joinLines(problems);
}

interface DiffOptions {
  styles: DiffStyle[];
  contextLineCount?: number;
  /** The content of such a path is withheld. */
  isProtectedPath(path: string): boolean;
}

export async function formatDifferences(
  repository: Repository,
  differences: FileDifference[],
  { styles, contextLineCount, isProtectedPath }: DiffOptions
): Promise<string> {
  if (!differences.length || !styles.length) return '';
  if (styles.includes('name-only')) return joinLines(differences.map(({ path }) => path));
  if (styles.includes('name-status'))
    return joinLines(differences.map((difference) => `${getStatusLetter(difference)}\t${difference.path}`));

  const [changes, patches] = [[], []] as [ReturnType<typeof computeFileChange>[], string[]];
  for (const { path, ...sides } of differences) {
    const [before, after] = await Promise.all(
      [sides.before, sides.after].map(
        async (file) => file && createFileVersion(await readComparedFile(repository, file))
      )
    );
    if (styles.some((style) => style !== 'patch')) changes.push(computeFileChange(path, before, after));
    if (!styles.includes('patch')) continue;
    if (isProtectedPath(path)) {
      patches.push(`diff --git a/${path} b/${path}\n(Not shown: this file is likely to hold secrets.)\n`);
      continue;
    }
    const { patch, isText } = formatTextPatch({ path }, before, after, contextLineCount);
    patches.push(isText ? patch : `${patch}Binary files differ\n`);
  }
  return [
    styles.includes('numstat') &&
      joinLines(changes.map(({ path, added, removed }) => `${added}\t${removed}\t${path}`)),
    styles.includes('stat')
      ? formatStat(changes)
      : styles.includes('shortstat') && /.*\n$/.exec(formatStat(changes))?.[0],
    patches.join('')
  ]
    .filter(Boolean)
    .join('\n');
}
