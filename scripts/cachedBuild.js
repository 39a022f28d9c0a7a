// Skips the build when its inputs are unchanged, so that `npm ci && npm start` builds once and a later start is immediate.
import { createHash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { execSync } from 'node:child_process';
import { dirname, join } from 'node:path';

const INPUT_PATTERNS = [
  '{src,static,scripts}/**',
  '*.config.{js,ts}',
  '{package,package-lock,tsconfig}.json'
];
/** It lists every built file with its hash, so it changes when any other command writes a different build. */
const MANIFEST_PATH = 'build/service-worker.js';
const STAMP_PATH = '.cache/build-stamp';

const readIfExists = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

function hashInputs(projectDirectory) {
  const paths = globSync(INPUT_PATTERNS, { cwd: projectDirectory, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  const hash = createHash('sha256');
  for (const path of paths) hash.update(`${path}\0`).update(readFileSync(path));
  return hash.digest('hex');
}

function runViteBuild() {
  console.error('Building Skein. This takes up to a minute.');
  // SvelteKit ignores --logLevel, and its output recommends a `preview` script that Skein does not have.
  execSync('npm run build --global=false -- --logLevel error', { stdio: ['ignore', 'ignore', 'inherit'] });
}

/** Calls `build` unless the build in `projectDirectory` was made by this function from the current inputs. */
export function buildIfStale(projectDirectory = process.cwd(), build = runViteBuild) {
  // Hashed before the build, so that an edit made during it causes another.
  const inputHash = hashInputs(projectDirectory);
  const createStamp = () => `${inputHash}\n${readIfExists(join(projectDirectory, MANIFEST_PATH))}`;
  const stampPath = join(projectDirectory, STAMP_PATH);
  if (readIfExists(stampPath) === createStamp()) return;
  build();
  mkdirSync(dirname(stampPath), { recursive: true });
  writeFileSync(stampPath, createStamp());
}

if (import.meta.main) buildIfStale();
