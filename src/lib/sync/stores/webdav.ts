// Sends only the `Authorization`, `Content-Type` and `Depth` headers, which every CORS setup for WebDAV allows.
import { findElements } from '$lib/formats/documents/xml';
import type { SyncStorage } from '$lib/model/sync';
import { getParentPath, type RemoteObject, type RemoteStore, type StoredBytes } from '../remoteStore';
import { createResponseError, parseXmlBody, sendStoreRequest, type HttpOptions } from './http';
import { getElementText, toRemoteObject } from './listing';

const encoder = new TextEncoder();

const PROPFIND_BODY = encoder.encode(
  '<?xml version="1.0" encoding="utf-8"?><propfind xmlns="DAV:"><prop>' +
    '<resourcetype/><getcontentlength/><getlastmodified/></prop></propfind>'
);

/** RFC 4918 specifies 409 for a write into a missing collection. Some servers answer 403 or 404, and nginx 500. */
const MISSING_PARENT_STATUSES = new Set([403, 404, 409, 500]);

export function createWebDavStore(
  { url, userName, password }: Extract<SyncStorage, { kind: 'webdav' }>,
  options: HttpOptions
): RemoteStore {
  const rootUrl = url.replace(/\/*$/, '/');
  // `btoa` alone would encode Latin-1, and throw on any other character.
  const credentials = btoa(String.fromCharCode(...encoder.encode(`${userName}:${password}`)));
  const authorization = userName || password ? { authorization: `Basic ${credentials}` } : undefined;
  const pendingCollections = new Map<string, Promise<void>>();

  const send = (method: string, path: string, headers?: Record<string, string>, body?: StoredBytes) =>
    sendStoreRequest(
      {
        method,
        url: rootUrl + path,
        headers: { ...authorization, ...headers },
        body,
        isListing: method === 'PROPFIND'
      },
      options
    );

  /** Returns the `response` elements for `path`, or undefined if it does not exist. */
  async function readProperties(path: string, depth: '0' | '1') {
    const response = await send(
      'PROPFIND',
      path,
      { depth, 'content-type': 'application/xml' },
      PROPFIND_BODY
    );
    if (response.status === 404 && path) return undefined;
    // A server that does not implement WebDAV answers 400, or serves a page.
    if (response.status !== 207)
      throw createResponseError(response, response.ok || response.status === 400 ? 'path' : undefined);
    const document = parseXmlBody(response);
    const [multistatus] = document ? findElements(document, 'multistatus') : [];
    if (!multistatus) throw createResponseError(response, 'server', 'the body is not a WebDAV listing');
    return findElements(multistatus, 'response');
  }

  /** Sends a PUT or a MKCOL, and creates the missing collections below the root that it needs. */
  async function sendWrite(path: string, sendRequest: () => ReturnType<typeof send>) {
    const response = await sendRequest();
    const parentPath = getParentPath(path);
    if (!parentPath || !MISSING_PARENT_STATUSES.has(response.status)) return response;
    if (!pendingCollections.has(parentPath))
      pendingCollections.set(
        parentPath,
        createCollection(parentPath).finally(() => pendingCollections.delete(parentPath))
      );
    await pendingCollections.get(parentPath);
    return sendRequest();
  }

  async function createCollection(path: string): Promise<void> {
    const response = await sendWrite(path, () => send('MKCOL', `${path}/`));
    // 405 means that the collection exists.
    if (!response.ok && response.status !== 405) throw createResponseError(response);
  }

  return {
    async list(directory): Promise<RemoteObject[]> {
      const entries = await readProperties(directory && `${directory}/`, '1');
      // Throws if the root is missing too.
      if (!entries) await readProperties('', '0');
      return (entries ?? [])
        .filter((entry) => !findElements(entry, 'collection').length)
        .map((entry) =>
          toRemoteObject(
            getElementText(entry, 'href'),
            getElementText(entry, 'getcontentlength'),
            getElementText(entry, 'getlastmodified')
          )
        )
        .filter(({ name }) => name);
    },
    async get(path) {
      const response = await send('GET', path);
      if (response.status === 404) return undefined;
      if (!response.ok) throw createResponseError(response);
      return response.bytes;
    },
    async put(path, bytes) {
      const headers = { 'content-type': 'application/octet-stream' };
      const response = await sendWrite(path, () => send('PUT', path, headers, bytes));
      if (!response.ok) throw createResponseError(response);
    },
    async delete(path) {
      const response = await send('DELETE', path);
      if (!response.ok && response.status !== 404) throw createResponseError(response);
    }
  };
}
