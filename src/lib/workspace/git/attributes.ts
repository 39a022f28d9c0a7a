// Converts a working file to the content that git stores for it, following .gitattributes and `core.autocrlf`.
import { memoize, once } from 'es-toolkit';
import ignore from 'ignore';
import { getAncestorDirectories, joinPath } from '$lib/core/paths';
import { readFileVersion, type FileBytes, type WorkspaceFiles } from '../files';
import { computeBlobOid } from './blobOid';
import { isRegularFileMode, readBlobBytes, runOnIndex, type Repository } from './repository';

const [NUL, LF, CR, END_OF_FILE, SPACE, DELETE] = [0, 10, 13, 26, 32, 127];
/** Backspace, tab, form feed and escape. */
const PRINTABLE_CONTROL_BYTES = [8, 9, 12, 27];
/** Attributes that need a program or an encoding conversion. */
const FILTER_ATTRIBUTES = ['filter', 'ident', 'working-tree-encoding'];
const AUTOCRLF_SAMPLE_COUNT = 50;

/** `true` if set, `false` if unset, and `undefined` if unspecified. */
type Attributes = Record<string, string | boolean | undefined>;

function parseAttribute(token: string): Attributes {
  if (/^[-!]/.test(token)) return { [token.slice(1)]: token.startsWith('-') ? false : undefined };
  const [name = '', value] = token.split('=');
  return { [name]: value ?? true };
}

/** A macro that is set applies its own tokens. `activeNames` are those being expanded, which ends a cycle. */
function expandMacros(tokens: string[], macros: Map<string, string[]>, activeNames: string[] = []): string[] {
  return tokens.flatMap((token) =>
    macros.has(token) && !activeNames.includes(token)
      ? expandMacros(macros.get(token)!, macros, [...activeNames, token])
      : token
  );
}

const parseAttributes = (tokens: string[]): Attributes => Object.assign({}, ...tokens.map(parseAttribute));

/** Returns the rules, and the macro definitions, which have `macro` in place of `matcher`. */
function parseAttributesFile(text: string, ignorecase: boolean) {
  return text.split('\n').flatMap((line) => {
    const [, quoted, plain, rest = ''] = /^(?:"(.*?)"|(\S+))\s+(.*)/.exec(line.trim()) ?? [];
    const pattern = quoted ?? plain;
    if (!pattern || /^[#!]|\/$/.test(pattern)) return [];
    const tokens = rest.split(/\s+/);
    const macro = /^\[attr\](.+)/.exec(pattern)?.[1];
    // Unlike in .gitignore, a pattern that matches a directory does not apply to its files.
    const matcher = macro
      ? undefined
      : ignore({ ignorecase, allowRelativePaths: true }).add([pattern, '!*/']);
    return { macro, matcher, tokens };
  });
}

const hasCrlf = (bytes: FileBytes) => bytes.some((byte, index) => byte === CR && bytes[index + 1] === LF);

const removeCrBeforeLf = (bytes: FileBytes) =>
  bytes.filter((byte, index) => byte !== CR || bytes[index + 1] !== LF);

/** Git's rule for `text=auto`: a NUL, a lone CR, or over one control character in 128 marks a binary file. */
function isBinary(bytes: FileBytes): boolean {
  let [printableCount, controlCount] = [0, bytes.at(-1) === END_OF_FILE ? -1 : 0];
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index]!;
    if (byte === NUL || (byte === CR && bytes[index + 1] !== LF)) return true;
    if ((byte >= SPACE && byte !== DELETE) || PRINTABLE_CONTROL_BYTES.includes(byte)) printableCount++;
    else if (byte !== CR && byte !== LF) controlCount++;
  }
  return printableCount >> 7 < controlCount;
}

/**
 * `core.autocrlf` is usually in the system's configuration, which a browser cannot read. If the repository does not
 * set it, it is taken as set when a tracked file has CRLF on disk and LF in the index.
 */
async function detectAutocrlf(repository: Repository): Promise<boolean> {
  const configured = await repository.readConfig('core.autocrlf');
  if (configured !== undefined) return /^(true|yes|on|1|input)$/i.test(String(configured));
  const entries = await runOnIndex(repository, ({ entriesFlat }) => entriesFlat);
  for (const { path, oid } of entries
    .filter(({ mode }) => isRegularFileMode(mode))
    .slice(0, AUTOCRLF_SAMPLE_COUNT)) {
    const { bytes } = (await readFileVersion(repository.directory, path)) ?? {};
    if (bytes && hasCrlf(bytes) && (await computeBlobOid(removeCrBeforeLf(bytes))) === oid) return true;
  }
  return false;
}

/** `files` supplies the .gitattributes files, so that a worktree's own apply to it. */
export function createAttributeReader(repository: Repository, files: WorkspaceFiles) {
  const ignoresCase = once(async () => !!(await repository.readConfig('core.ignorecase')));
  const readRules = memoize(async (path: string) =>
    parseAttributesFile((await (await files.open(path))?.text()) ?? '', await ignoresCase())
  );
  const isAutocrlfEnabled = once(() => detectAutocrlf(repository));

  /** Returns the rules for `path`, lowest precedence first, each with the path that it is matched against. */
  async function listRules(path: string) {
    const sources = ['', ...getAncestorDirectories(path)].map((directory) => ({
      source: joinPath(directory, '.gitattributes'),
      relativePath: path.slice(directory ? directory.length + 1 : 0)
    }));
    sources.push({ source: '.git/info/attributes', relativePath: path });
    const lists = sources.map(async (file) =>
      (await readRules(file.source)).map((rule) => ({ ...rule, ...file }))
    );
    return (await Promise.all(lists)).flat();
  }

  async function readAttributes(path: string): Promise<Attributes> {
    const rules = await listRules(path);
    const macros = new Map([['binary', ['-text']]]);
    // Only the root's file and `.git/info/attributes` can define a macro.
    for (const { macro, tokens, relativePath } of rules)
      if (macro && relativePath === path) macros.set(macro, tokens);
    const matchingRules = rules.filter(({ matcher, relativePath }) => matcher?.ignores(relativePath));
    return parseAttributes(matchingRules.flatMap(({ tokens }) => expandMacros(tokens, macros)));
  }

  return {
    /** Returns an attributes file that is in effect in the directory of `path` and declares a filter. */
    findFilterSource: async (path: string): Promise<string | undefined> =>
      (await listRules(path)).find(({ tokens }) =>
        FILTER_ATTRIBUTES.some((name) => parseAttributes(tokens)[name])
      )?.source,

    /** `storedOid` is the blob that git has for `path`. Automatic conversion keeps CRLF if that blob is text that has it. */
    async toStoredContent(path: string, bytes: FileBytes, storedOid?: string): Promise<FileBytes> {
      if (!hasCrlf(bytes)) return bytes;
      // `crlf` is the former name of `text`.
      const { crlf, text = crlf, eol } = await readAttributes(path);
      if (text === false) return bytes;
      if (text === true || text === 'input' || (text === undefined && eol)) return removeCrBeforeLf(bytes);
      if (isBinary(bytes) || (text !== 'auto' && !(await isAutocrlfEnabled()))) return bytes;
      const stored = storedOid && (await readBlobBytes(repository, storedOid));
      return stored && hasCrlf(stored) && !isBinary(stored) ? bytes : removeCrBeforeLf(bytes);
    }
  };
}
