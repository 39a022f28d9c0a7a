// Utilities that agents often use, and that just-bash lacks or implements differently from GNU.
import { Buffer } from 'buffer';
import type { Command, ExecResult } from 'just-bash/browser';
import { quoteShellArgument } from '$lib/core/shellQuote';
import { toRecord } from '$lib/model/json';

export const createFailure = (message: string, exitCode = 1): ExecResult => ({
  stdout: '',
  stderr: `${message}\n`,
  exitCode
});

const createResult = (stdout: string, exitCode = 0): ExecResult => ({ stdout, stderr: '', exitCode });

const isOperand = (arg: string) => !arg.startsWith('-');

const compareFiles: Command['execute'] = async (args, { fs, cwd }) => {
  const paths = args.filter(isOperand);
  if (paths.length !== 2 || args.some((arg) => !isOperand(arg) && arg !== '-s'))
    return createFailure('usage: cmp [-s] FILE1 FILE2', 2);
  const contents = paths.map(async (path) => Buffer.from(await fs.readFileBuffer(fs.resolvePath(cwd, path))));
  const [first, second] = (await Promise.all(contents)) as [Buffer, Buffer];
  if (first.equals(second)) return createResult('');
  const differenceIndex = first.findIndex((byte, index) => byte !== second[index]);
  const index = differenceIndex < 0 ? first.length : differenceIndex;
  const lineNumber = first.subarray(0, index).filter((byte) => byte === 0x0a).length + 1;
  return createResult(
    args.includes('-s') ? '' : `${paths.join(' ')} differ: byte ${index + 1}, line ${lineNumber}\n`,
    1
  );
};

const printRealPaths: Command['execute'] = async (args, { fs, cwd }) =>
  args.length && args.every(isOperand)
    ? createResult(args.map((path) => `${fs.resolvePath(cwd, path)}\n`).join(''))
    : createFailure('usage: realpath FILE...');

/** GNU `paste` reads the standard input if it is given no file. */
const pasteLines: Command['execute'] = (args, { origCommand }) => {
  const hasFile = args.some(
    (arg, index) => (arg === '-' || isOperand(arg)) && !/^-s?d$/.test(args[index - 1] ?? '')
  );
  return origCommand!(hasFile ? args : [...args, '-']);
};

const UTF8_BOM = Buffer.from('\uFEFF');

const hasBom = (bytes: Uint8Array) => UTF8_BOM.every((byte, index) => bytes[index] === byte);

/** just-bash's `sed -i` decodes each file as UTF-8, which drops a BOM and replaces every byte that is not valid. */
const runSed: Command['execute'] = async (args, { fs, cwd, origCommand }) => {
  if (!args.some((arg) => /^(-[Enrsuz]*i|--in-place)/.test(arg))) return origCommand!(args);
  const bomPaths: string[] = [];
  for (const operand of args.filter(isOperand)) {
    const path = fs.resolvePath(cwd, operand);
    // The script is an operand too, and `sed` reports a file that it cannot read.
    const bytes = Buffer.from(await fs.readFileBuffer(path).catch(() => []));
    if (!Buffer.from(bytes.toString()).equals(bytes))
      return createFailure(`sed: ${operand} is not UTF-8, so -i would corrupt it. Use python3.`, 4);
    if (hasBom(bytes)) bomPaths.push(path);
  }
  const result = await origCommand!(args);
  for (const path of bomPaths) {
    const bytes = await fs.readFileBuffer(path);
    if (!hasBom(bytes)) await fs.writeFile(path, Buffer.concat([UTF8_BOM, Buffer.from(bytes)]));
  }
  return result;
};

/** Runs a script of the package.json in the working directory. */
const runPackageScript: Command['execute'] = async (args, { fs, cwd, exec, exportedEnv, signal }) => {
  const [subcommand = '', ...rest] = args.filter((arg) => arg !== '--silent' && arg !== '-s');
  if (!['test', 'start', 'run'].includes(subcommand))
    return createFailure(
      'npm: packages cannot be installed in this sandbox. It has only npm test, start and run.',
      127
    );
  const name = subcommand === 'run' ? (rest.shift() ?? '') : subcommand;
  const { scripts } = toRecord(JSON.parse(await fs.readFile(fs.resolvePath(cwd, 'package.json'))));
  const script = toRecord(scripts)[name];
  if (typeof script !== 'string') return createFailure(`npm: Missing script: "${name}"`);
  const scriptArguments = rest.filter((arg) => arg !== '--').map(quoteShellArgument);
  return exec!([script, ...scriptArguments].join(' '), { cwd, env: exportedEnv, signal });
};

export const UTILITIES: Record<string, Command['execute']> = {
  cmp: compareFiles,
  realpath: printRealPaths,
  paste: pasteLines,
  sed: runSed,
  npm: runPackageScript
};
