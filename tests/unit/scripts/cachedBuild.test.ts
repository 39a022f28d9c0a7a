import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { buildIfStale } from '../../../scripts/cachedBuild.js';

function createBuiltProject() {
  const directory = mkdtempSync(join(tmpdir(), 'skein-build-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  /** A `content` of `null` deletes `path`. */
  function writeFile(path: string, content: string | null) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    if (content === null) rmSync(join(directory, path), { recursive: true });
    else writeFileSync(join(directory, path), content);
  }
  const build = vi.fn(() => writeFile('build/service-worker.js', 'manifest'));
  writeFile('src/lib/a.ts', 'original');
  buildIfStale(directory, build);
  build.mockClear();
  return { directory, writeFile, build };
}

test.each([
  ['src/lib/a.ts', 'original', 0],
  ['docs/page.md', 'added', 0],
  ['src/lib/a.ts', 'edited', 1],
  ['src/lib/a.ts', null, 1],
  ['static/icon.svg', 'added', 1],
  ['vite.config.ts', 'added', 1],
  ['package-lock.json', 'added', 1],
  ['build/service-worker.js', 'another build', 1],
  ['build', null, 1]
])('setting %s to %s causes %i builds', (path, content, expectedCount) => {
  const { directory, writeFile, build } = createBuiltProject();
  writeFile(path, content);
  buildIfStale(directory, build);
  buildIfStale(directory, build);
  expect(build).toHaveBeenCalledTimes(expectedCount);
});

test('a failed build is repeated', () => {
  const { directory, writeFile, build } = createBuiltProject();
  writeFile('src/lib/a.ts', 'edited');
  build.mockImplementationOnce(() => {
    throw new Error('Syntax error');
  });
  expect(() => buildIfStale(directory, build)).toThrow('Syntax error');
  buildIfStale(directory, build);
  expect(build).toHaveBeenCalledTimes(2);
});
