import { AwsV4Signer } from 'aws4fetch';
import { findElements } from '$lib/formats/documents/xml';
import type { SyncStorage } from '$lib/model/sync';
import type { RemoteStoreErrorKind } from '$lib/model/sync';
import type { RemoteObject, RemoteStore, StoredBytes } from '../remoteStore';
import {
  createResponseError,
  parseXmlBody,
  sendStoreRequest,
  type HttpOptions,
  type StoreResponse
} from './http';
import { getElementText, toRemoteObject } from './listing';

/** Hosts whose first labels are the bucket's name. On any other host the bucket is the first path segment. */
const VIRTUAL_HOST_PATTERN =
  /.\.(s3([.-][\w.-]+)?\.(amazonaws\.com(\.cn)?|backblazeb2\.com|wasabisys\.com)|[\da-f]{32}\.(\w+\.)?r2\.cloudflarestorage\.com|\w+\.digitaloceanspaces\.com)$/;

const ERROR_CODE_KINDS: [RegExp, RemoteStoreErrorKind][] = [
  [/^RequestTimeTooSkewed$/, 'clockSkew'],
  [/^(NoSuchBucket|InvalidBucketName)$/, 'path'],
  [/^(SlowDown|TooManyRequests)/, 'rateLimited'],
  [/QuotaExceeded|StorageFull|InsufficientStorage/, 'storageFull'],
  [/^(InvalidAccessKeyId|SignatureDoesNotMatch|AuthorizationHeaderMalformed)$/, 'credentials']
];

/** Splits `url` into the bucket's URL and the key prefix. Each ends in `/`, unless the prefix is empty. */
export function parseBucketUrl(url: string): { bucketUrl: string; keyPrefix: string } {
  const { origin, hostname, pathname } = new URL(url);
  const segments = pathname.match(/[^/]+\/?/g)?.map((segment) => segment.replace(/\/?$/, '/')) ?? [];
  const bucket = VIRTUAL_HOST_PATTERN.test(hostname) ? '' : (segments.shift() ?? '');
  return { bucketUrl: `${origin}/${bucket}`, keyPrefix: decodeURIComponent(segments.join('')) };
}

const readErrorField = (response: StoreResponse, name: string): string =>
  response.ok ? '' : getElementText(parseXmlBody(response), name);

/** Backblaze B2 reports a spending cap as `AccessDenied`, so only the message tells it from a wrong key. */
const ERROR_MESSAGE_KINDS: [RegExp, RemoteStoreErrorKind][] = [
  [/storage cap exceeded/i, 'storageFull'],
  [/cap exceeded/i, 'rateLimited']
];

const findErrorKind = (kinds: typeof ERROR_CODE_KINDS, text: string) =>
  kinds.find(([pattern]) => pattern.test(text))?.[1];

/** Omits the server's message, which may quote the access key. */
function createS3Error(response: StoreResponse) {
  const code = readErrorField(response, 'Code').replace(/\W/g, '').slice(0, 60);
  const serverTime = Date.parse(readErrorField(response, 'ServerTime'));
  const detail = serverTime ? `${code}, server time ${new Date(serverTime).toISOString()}` : code;
  const kind =
    findErrorKind(ERROR_CODE_KINDS, code) ??
    findErrorKind(ERROR_MESSAGE_KINDS, readErrorField(response, 'Message'));
  return createResponseError(response, kind, detail);
}

export function createS3Store(
  storage: Extract<SyncStorage, { kind: 's3' }>,
  options: HttpOptions
): RemoteStore {
  const { secretAccessKey } = storage;
  // A header cannot hold other characters. The server then reports an unknown access key.
  const accessKeyId = storage.accessKeyId.replace(/[^ -~]/g, '?');
  const { bucketUrl, keyPrefix } = parseBucketUrl(storage.url);
  const signingKeyCache = new Map<string, ArrayBuffer>();
  /** If empty, the signer derives it from the host name, or uses `us-east-1`. */
  let { region } = storage;

  const getObjectUrl = (path: string) =>
    bucketUrl + encodeURIComponent(keyPrefix + path).replaceAll('%2F', '/');

  async function sendSigned(method: string, url: string, body?: StoredBytes) {
    const signing = { accessKeyId, secretAccessKey, service: 's3', region, cache: signingKeyCache };
    const { headers } = await new AwsV4Signer({ method, url, ...signing }).sign();
    return sendStoreRequest({ method, url, headers, body, isListing: url.includes('?') }, options);
  }

  /** Repeats the request once if the server rejects its region and names the right one. */
  async function send(method: string, url: string, body?: StoredBytes) {
    const response = await sendSigned(method, url, body);
    const expectedRegion = response.status === 400 && readErrorField(response, 'Region');
    if (!expectedRegion || !/^[\w-]+$/.test(expectedRegion)) return response;
    region = expectedRegion;
    return sendSigned(method, url, body);
  }

  const isMissingObject = (response: StoreResponse) =>
    response.status === 404 && readErrorField(response, 'Code') !== 'NoSuchBucket';

  async function readListingPage(prefix: string, token: string) {
    // `URLSearchParams` would encode a space as `+`, which some servers sign as a literal plus.
    const query = `list-type=2&delimiter=%2F&prefix=${encodeURIComponent(prefix)}`;
    const continuation = token && `&continuation-token=${encodeURIComponent(token)}`;
    const response = await send('GET', `${bucketUrl}?${query}${continuation}`);
    if (!response.ok) throw createS3Error(response);
    const document = parseXmlBody(response);
    const [page] = document ? findElements(document, 'ListBucketResult') : [];
    if (!page) throw createResponseError(response, 'path', 'the body is not a bucket listing');
    if (getElementText(page, 'IsTruncated') !== 'true') return { page };
    const nextToken = getElementText(page, 'NextContinuationToken');
    if (!nextToken || nextToken === token)
      throw createResponseError(response, 'server', 'a truncated listing has no new continuation token');
    return { page, nextToken };
  }

  return {
    async list(directory) {
      const objects: RemoteObject[] = [];
      for (let token: string | undefined = ''; token !== undefined;) {
        const { page, nextToken } = await readListingPage(keyPrefix + (directory && `${directory}/`), token);
        for (const entry of findElements(page, 'Contents'))
          objects.push(
            toRemoteObject(
              getElementText(entry, 'Key'),
              getElementText(entry, 'Size'),
              getElementText(entry, 'LastModified')
            )
          );
        token = nextToken;
      }
      // A key that ends in `/` is a directory marker.
      return objects.filter(({ name }) => name);
    },
    async get(path) {
      const response = await send('GET', getObjectUrl(path));
      if (isMissingObject(response)) return undefined;
      if (!response.ok) throw createS3Error(response);
      return response.bytes;
    },
    async put(path, bytes) {
      const response = await send('PUT', getObjectUrl(path), bytes);
      if (!response.ok) throw createS3Error(response);
    },
    async delete(path) {
      const response = await send('DELETE', getObjectUrl(path));
      if (!response.ok && !isMissingObject(response)) throw createS3Error(response);
    }
  };
}
