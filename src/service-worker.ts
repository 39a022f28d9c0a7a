/// <reference lib="webworker" />
import { PrecacheController } from 'workbox-precaching';
import { fetchCachedAsset } from '$lib/core/assetCache';
import { fetchCachedEngine, ENGINE_CACHE_NAME } from '$lib/providers/browser/engineCache';
import { getRuntimeName, RUNTIME_CACHE_NAME } from '$lib/sandbox/runtimeCache';
import { showNotifiedSession } from '$lib/workers/notificationClick';

declare const self: ServiceWorkerGlobalScope & {
  /** Written by scripts/builtSite.js. */
  site: { files: { url: string; revision: string | null; onFirstUse?: true }[]; policy: string };
};

const { files, policy } = self.site;
const { scope } = self.registration;

const precache = new PrecacheController();
precache.addToCacheList(files.filter(({ onFirstUse }) => !onFirstUse));
const openCache = () => caches.open(precache.strategy.cacheName);

/** Content-hashed files are immutable, so this also serves windows and workers of earlier versions. */
async function fetchHashedFile(event: FetchEvent): Promise<Response> {
  const cache = await openCache();
  const cached = await cache.match(event.request.url, { ignoreVary: true });
  if (cached) return cached;
  const response = await fetch(event.request);
  // Some hosts serve their index page for a missing file.
  const isCacheable = response.status === 200 && !response.headers.get('content-type')?.includes('text/html');
  if (isCacheable && event.request.cache !== 'no-store')
    event.waitUntil(cache.put(event.request.url, response.clone()));
  return response;
}

const fetchPrecachedFile = async (path: string, request: Request): Promise<Response> =>
  (await precache.matchPrecache(path)) ?? fetch(request);

function addHeader({ body, status, headers: original }: Response, name: string, value: string): Response {
  const headers = new Headers(original);
  headers.set(name, value);
  return new Response(body, { status, headers });
}

/** A worker enforces only the CSP sent with its own script, and a static file server sends none. */
function addContentSecurityPolicy(response: Response, path: string): Response {
  // wllama starts its worker from a blob URL. `blob:` is not allowed for any page or other worker.
  const blobSource = path.includes('/localModel.worker') ? ' blob:' : '';
  return addHeader(
    response,
    'Content-Security-Policy',
    policy.replace('worker-src', `worker-src${blobSource}`)
  );
}

/** No CSP covers WebRTC or connection hints. This header blocks both, also in the frames that the page contains. */
const addConnectionAllowlist = (response: Response) => addHeader(response, 'Connection-Allowlist', '()');

/** This empty cache exists while files of other versions do. Listing every cache at each launch would delay it. */
const CLEANUP_FLAG_NAME = `skein-cleanup-${scope}`;

async function findObsoleteEntries(): Promise<{ cache: Cache; request: Request }[]> {
  const currentUrls = new Set(files.map(({ url }) => precache.getCacheKeyForURL(url) ?? scope + url));
  const entries = [];
  for (const name of [precache.strategy.cacheName, ENGINE_CACHE_NAME, RUNTIME_CACHE_NAME]) {
    if (!(await caches.has(name))) continue;
    const cache = await caches.open(name);
    for (const request of await cache.keys())
      if (!currentUrls.has(request.url)) entries.push({ cache, request });
  }
  return entries;
}

async function flagObsoleteEntries(): Promise<void> {
  if ((await findObsoleteEntries()).length) await caches.open(CLEANUP_FLAG_NAME);
}

/** Files of other versions are kept while any window or worker might still import them. */
async function deleteObsoleteEntries(): Promise<void> {
  // Query clients first, before the page being opened has started and would be counted.
  const clients = await self.clients.matchAll({ type: 'all', includeUncontrolled: true });
  if (clients.length || !(await caches.has(CLEANUP_FLAG_NAME))) return;
  const entries = await findObsoleteEntries();
  if (self.registration.installing || self.registration.waiting) return;
  await Promise.all(entries.map(({ cache, request }) => cache.delete(request)));
  await caches.delete(CLEANUP_FLAG_NAME);
}

/**
 * If a browser model is installed, caches this version's engine during install, because the next launch may be
 * offline.
 */
async function updateEngine(): Promise<void> {
  const engine = files.find(({ url }) => /\/wllama[^/]*\.wasm$/.test(url));
  if (engine && (await caches.has(ENGINE_CACHE_NAME))) await fetchCachedEngine(scope + engine.url);
}

/** Caches this version's files of each sandbox runtime that has been used, because the next launch may be offline. */
async function updateSandboxRuntimes(): Promise<void> {
  if (!(await caches.has(RUNTIME_CACHE_NAME))) return;
  const cached = await (await caches.open(RUNTIME_CACHE_NAME)).keys();
  const usedNames = new Set(cached.flatMap(({ url }) => getRuntimeName(url) ?? []));
  for (const { url } of files.filter(({ url }) => usedNames.has(getRuntimeName(url) ?? '')))
    if (!(await fetchCachedAsset(RUNTIME_CACHE_NAME, scope + url)))
      throw new Error(`${url} could not be downloaded.`);
}

self.addEventListener('install', precache.install);
self.addEventListener('install', (event) => event.waitUntil(updateSandboxRuntimes()));
self.addEventListener('install', (event) => event.waitUntil(updateEngine()));

self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('activate', (event) => event.waitUntil(flagObsoleteEntries()));

self.addEventListener('message', (event) => {
  if (event.data?.type === 'SKIP_WAITING') event.waitUntil(self.skipWaiting());
});

self.addEventListener('notificationclick', (event) =>
  event.waitUntil(showNotifiedSession(event, self.clients))
);

// All other requests, notably model requests, are not intercepted.
self.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.method !== 'GET' || !request.url.startsWith(scope)) return;
  const path = request.url.slice(scope.length).replace(/[?#].*/, '') || 'index.html';
  if (path.startsWith('_app/immutable/')) {
    const response = fetchHashedFile(event);
    event.respondWith(
      request.destination.endsWith('worker')
        ? response.then((script) => addContentSecurityPolicy(script, path))
        : response
    );
  } else if (precache.getCacheKeyForURL(path)) {
    if (request.destination === 'document') event.waitUntil(deleteObsoleteEntries());
    const response = fetchPrecachedFile(path, request);
    event.respondWith(path === 'sandbox.html' ? response.then(addConnectionAllowlist) : response);
  }
});
