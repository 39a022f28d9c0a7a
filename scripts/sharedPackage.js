// Vite bundles each worker separately, so a package that the page and two workers import is emitted three times.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { once } from 'es-toolkit';
import { minifySync } from 'vite';

/**
 * Returns a Vite plugin factory. All bundles that use one of its plugins import `packageName` from the same file. The
 * package must be one ES module without imports. It is not tree-shaken.
 */
export function createSharedPackagePlugin(packageName) {
  const externalId = `shared-package:${packageName}`;
  const buildAsset = once(() => {
    const path = fileURLToPath(import.meta.resolve(packageName));
    const { code, errors } = minifySync(path, readFileSync(path, 'utf8'), { module: true });
    if (errors.length) throw new Error(`Could not minify ${packageName}: ${errors[0].message}`);
    const hash = createHash('sha256').update(code).digest('hex').slice(0, 12);
    return { fileName: `_app/immutable/packages/${posix.basename(packageName)}.${hash}.js`, source: code };
  });
  return () => ({
    name: 'shared-package',
    enforce: 'pre',
    apply: 'build',
    resolveId: {
      filter: { id: new RegExp(`^${RegExp.escape(packageName)}$`) },
      handler: () => ({ id: externalId, external: true, moduleSideEffects: false })
    },
    renderChunk(code, chunk) {
      if (!code.includes(externalId)) return null;
      const asset = buildAsset();
      this.emitFile({ type: 'asset', ...asset });
      return code.replaceAll(
        externalId,
        `./${posix.relative(posix.dirname(chunk.fileName), asset.fileName)}`
      );
    }
  });
}
