import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';

export const BUILD_DIRECTORY = join(import.meta.dirname, '../build');

/** CSP for workers that start on the first visit, before the service worker can apply the page's CSP to them. */
const WORKER_CSP = "script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:";

/** Serves `directory` on loopback under the path `base`. If `port` is 0, uses any free port. */
export async function serveDirectory(directory, { port = 0, base = '/' } = {}) {
  // `dev` looks files up per request, so a rebuild is served without a restart.
  const serveFile = sirv(directory, { dev: true, etag: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(base)) return response.writeHead(404).end();
    request.url = request.url.slice(base.length - 1);
    // `frame-ancestors` works only as a header, not in the page's `<meta>` CSP.
    const isWorker = request.url.startsWith('/_app/immutable/workers/');
    const isSandbox = request.url === '/sandbox.html';
    const ancestors = isSandbox ? "'self'" : "'none'";
    response.setHeader('Content-Security-Policy', isWorker ? WORKER_CSP : `frame-ancestors ${ancestors}`);
    // Blocks the WebRTC and connection hints of a preview, which no CSP does. The service worker sends it too.
    if (isSandbox) response.setHeader('Connection-Allowlist', '()');
    response.setHeader('X-Content-Type-Options', 'nosniff');
    serveFile(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://localhost:${server.address().port}${base}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    }
  };
}
