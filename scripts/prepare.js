// npm runs this before it packs Skein, and so also when it installs Skein from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildIfStale } from './cachedBuild.js';

const isWorkingDirectory = (path) => realpathSync(path) === realpathSync('.');

// `npm install --global <git URL>` passes --global on to its own install inside the temporary clone. That
// installs no build tools, and puts a link to the clone where the package is about to be unpacked.
if (process.env.npm_config_global && process.env._PACOTE_NO_PREPARE_) {
  const destination = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'skein');
  if (
    lstatSync(destination, { throwIfNoEntry: false })?.isSymbolicLink() &&
    isWorkingDirectory(destination)
  ) {
    unlinkSync(destination);
    mkdirSync(destination);
  }
}

if (!existsSync('node_modules/vite'))
  execSync('npm ci --global=false --include=dev --ignore-scripts', {
    stdio: ['ignore', process.stderr, process.stderr]
  });
buildIfStale();
