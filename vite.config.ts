import { resolve } from 'node:path';
import { sveltekit } from '@sveltejs/kit/vite';
import { svelteTesting } from '@testing-library/svelte/vite';
import { normalizePath } from 'vite';
import { defineConfig, type Plugin } from 'vitest/config';
import { sandboxRuntimes } from './scripts/sandboxRuntimes.js';
import { createSharedPackagePlugin } from './scripts/sharedPackage.js';

const inUi = (...paths: string[]) => new RegExp(`/src/lib/ui/(${paths.join('|')})\\.(ts|svelte)$`);

/** What every window loads, in that order. Each takes along what it imports and no earlier one has. */
const START_CHUNKS = [
  { name: 'first', tags: ['$initial' as const] },
  {
    name: 'controls',
    test: inUi(
      ...['agents/Pickers', 'backup/BackupBar', 'backup/start', 'changes/recover', 'commands/all'],
      ...['composer/models/showModelPicker', 'options/OptionButtons'],
      ...['files/DirectoryButton', 'pwa/UpdateBar', 'search/SearchResults'],
      ...['sessions/RowButtons', 'sessions/menus', 'workbench/Status', 'workbench/background']
    )
  },
  {
    name: 'transcript',
    test: inUi(
      'transcript/Transcript',
      'transcript/warmUpRenderer',
      'cost/SessionCost',
      'composer/ContextGauge'
    )
  }
];

/** Left alone, they are cut into over a hundred pieces by what lazy code shares, and each is a request. */
const startChunks: Plugin = {
  name: 'start-chunks',
  outputOptions(options) {
    if (this.environment.config.build.ssr) return;
    return { ...options, codeSplitting: { groups: START_CHUNKS } };
  }
};

/** SQLite's entry point names two workers that are never started, and they would be built and precached. */
const withoutSqliteWorkers = (): Plugin => ({
  name: 'without-sqlite-workers',
  enforce: 'pre',
  transform: {
    filter: { id: /@sqlite\.org.*\.mjs$/ },
    handler: (code) =>
      code.replace(/new URL\("sqlite3-(opfs-async-proxy|worker1)\.m?js", import\.meta\.url\)/g, "''")
  }
});

/** isomorphic-git uses Node's global `Buffer`. A real global would change how other libraries detect their platform. */
const withBufferForGit = (): Plugin => ({
  name: 'with-buffer-for-git',
  transform: {
    filter: { id: /isomorphic-git\/.*index\.js$/ },
    handler: (code) => `import { Buffer } from 'buffer';${code}`
  }
});

const lighterIcons: Plugin = {
  name: 'lighter-icons',
  enforce: 'pre',
  resolveId: {
    filter: { id: /^\.\.\/Icon\.svelte$/ },
    handler: (_, importer) =>
      importer?.includes('@lucide') ? normalizePath(resolve('src/lib/ui/kit/Glyph.svelte')) : null
  }
};

/** Kit builds a server that the hash router never renders with. Compiling the page for it doubles the build time. */
const emptyServerPage: Plugin = {
  name: 'empty-server-page',
  apply: 'build',
  enforce: 'pre',
  applyToEnvironment: ({ config }) => !!config.build.ssr,
  load: { filter: { id: /\/\+page\.svelte$/ }, handler: () => '' }
};

/** The price data is 1 MB, and the page and two workers import it. */
const sharedPrices = createSharedPackagePlugin('@pydantic/genai-prices');

export default defineConfig({
  plugins: [emptyServerPage, lighterIcons, sandboxRuntimes(), sharedPrices(), sveltekit(), startChunks],
  worker: { format: 'es', plugins: () => [withoutSqliteWorkers(), withBufferForGit(), sharedPrices()] },
  build: { target: 'es2023', reportCompressedSize: false },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['tests/unit/**/*.test.ts'],
          setupFiles: ['tests/support/database.ts']
        }
      },
      {
        extends: true,
        plugins: [svelteTesting()],
        test: {
          name: 'component',
          environment: 'jsdom',
          include: ['tests/component/**/*.test.ts'],
          setupFiles: ['tests/support/database.ts', 'tests/support/dom.ts']
        }
      }
    ],
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: '100%',
    // Each test file starts a process, which would compile the same libraries again.
    env: { NODE_COMPILE_CACHE: resolve('node_modules/.cache/node') },
    testTimeout: 180_000,
    expect: { poll: { timeout: 15_000 } }
  }
});
