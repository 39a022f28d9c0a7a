import { createServer } from 'node:http';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createRemoteStore } from '$lib/sync/stores/createRemoteStore';
import { parseBucketUrl } from '$lib/sync/stores/s3';
import { createS3Error, startMockStorage } from '../../support/storage/mockServer.js';
import { toSyncStorage } from '../../support/storage/syncStorage.js';

const BYTES = Uint8Array.from([0, 1, 254, 255]);

async function connectStore(kind, overrides = {}, options = {}) {
  const server = await startMockStorage(kind);
  onTestFinished(server.close);
  const url = new URL(overrides['path'] ?? '', server.url).href;
  const storage = toSyncStorage({ ...server, url, ...overrides });
  return { server, store: createRemoteStore(storage, { retryDelaysMs: [0, 0], ...options }) };
}

const listNames = async (store, directory) => (await store.list(directory)).map(({ name }) => name).sort();

describe.each(['webdav', 's3'])('%s', (kind) => {
  test('objects are written into new directories, listed, read, replaced and deleted', async () => {
    const { store } = await connectStore(kind);
    expect(await store.list('a/log')).toEqual([]);
    expect(await store.get('a/log/1.age')).toBeUndefined();
    await Promise.all(['a/log/1.age', 'a/log/2.age', 'a/log/b/3.age'].map((path) => store.put(path, BYTES)));
    await store.put('a/log/2.age', new Uint8Array(300_000));
    expect(await store.get('a/log/1.age')).toEqual(BYTES);
    expect(await store.get('a/log/2.age')).toHaveLength(300_000);
    await store.delete('a/log/2.age');
    await store.delete('a/log/2.age');
    expect(await store.list('a/log')).toEqual([{ name: '1.age', size: 4, modifiedAt: expect.any(Number) }]);
  });

  test('listing a directory is one request', async () => {
    const { store, server } = await connectStore(kind);
    await store.put('log/1.age', BYTES);
    server.requests.length = 0;
    await store.list('log');
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ['credentials', { username: '訪客' }],
    ['path', { path: '/missing/' }],
    ['path', { path: '/' }]
  ])('reports %s for %o', async (errorKind, overrides) => {
    const { store } = await connectStore(kind, overrides);
    await expect(store.list('log')).rejects.toMatchObject({ kind: errorKind });
  });

  test('a write below a missing root fails and creates nothing', async () => {
    const { store, server } = await connectStore(kind, { path: '/missing/' });
    await expect(store.put('log/1.age', BYTES)).rejects.toMatchObject({ kind: 'path' });
    expect([server.objects.size, server.collections.size]).toEqual([0, 1]);
  });

  test('a stopped server is unreachable', async () => {
    const { store, server } = await connectStore(kind);
    await server.close();
    await expect(store.get('1.age')).rejects.toMatchObject({ kind: 'unreachable' });
  });

  test('a dropped connection and a transient status are retried', async () => {
    const { store, server } = await connectStore(kind);
    const replies = ['disconnect', { status: 503 }];
    server.intercept = () => replies.shift();
    await store.put('1.age', BYTES);
    expect(await store.get('1.age')).toEqual(BYTES);
  });

  test.each([
    [{ status: 500 }, { kind: 'server' }, 3],
    [{ status: 429 }, { kind: 'rateLimited' }, 3],
    [{ status: 429, headers: { 'retry-after': '30' } }, { kind: 'rateLimited', retryAfterMs: 30_000 }, 1],
    [{ status: 507 }, { kind: 'storageFull' }, 1],
    [{ status: 307, headers: { location: '/skein/elsewhere' } }, { kind: 'path' }, 1]
  ])('the response %o gives %o after %i requests', async (reply, expected, requestCount) => {
    const { store, server } = await connectStore(kind);
    server.intercept = () => reply;
    await expect(store.put('1.age', BYTES)).rejects.toMatchObject(expected);
    expect(server.requests).toHaveLength(requestCount);
  });

  test('an object that a proxy rejects with 413 is stored in parts', async () => {
    const { store, server } = await connectStore(kind);
    server.intercept = ({ headers }) => (headers['content-length'] > 2 ** 20 ? { status: 413 } : undefined);
    await store.put('log/1.age', new Uint8Array(1_100_000));
    expect(await store.list('log')).toMatchObject([{ name: '1.age', size: 1_100_000 }]);
    expect(await store.get('log/1.age')).toHaveLength(1_100_000);
    await store.delete('log/1.age');
    expect(server.objects.size).toBe(0);
  });

  test('a request without a response times out', async () => {
    const { store, server } = await connectStore(kind, {}, { timeoutMs: 1 });
    server.intercept = () => 'hang';
    await expect(store.list('log')).rejects.toMatchObject({
      kind: 'unreachable',
      message: expect.stringContaining('no data')
    });
  });

  test('a web page or a cut listing is never read as an empty directory', async () => {
    const { store, server } = await connectStore(kind);
    server.intercept = () => ({ status: 200, body: '<!doctype html><p>Sign in' });
    await expect(store.list('log')).rejects.toMatchObject({ kind: 'path' });
    server.intercept = () =>
      kind === 's3'
        ? { status: 200, body: '<ListBucketResult><Contents><Key>log/1.age</Key></Contents>' }
        : { status: 207, body: '<multistatus><response><href>/skein/log/1.age</href></response>' };
    await expect(store.list('log')).rejects.toMatchObject({ name: 'RemoteStoreError' });
  });

  test('a body that stops arriving times out', async () => {
    const server = createServer((_, response) => response.writeHead(200).write('part')).listen(
      0,
      '127.0.0.1'
    );
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    const url = `http://127.0.0.1:${server.address()['port']}/skein/`;
    const storage = toSyncStorage({ kind, url, username: 'user', password: 'password' });
    const store = createRemoteStore(storage, { timeoutMs: 100 });
    await expect(store.get('1.age')).rejects.toMatchObject({ kind: 'unreachable' });
  });
});

test('a WebDAV listing may use absolute URLs, any namespace prefix and a second propstat', async () => {
  const { store, server } = await connectStore('webdav');
  const body = `<?xml version="1.0"?>
    <multistatus xmlns="DAV:" xmlns:lp1="DAV:">
      <response><href>${server.url}log</href>
        <propstat><prop><lp1:resourcetype><collection/></lp1:resourcetype></prop></propstat></response>
      <response><href> ${server.url}log/1.age </href>
        <propstat><prop><getlastmodified/></prop><status>HTTP/1.1 404 Not Found</status></propstat>
        <propstat><prop><lp1:getcontentlength>12</lp1:getcontentlength></prop></propstat></response>
    </multistatus>`;
  server.intercept = () => ({ status: 207, body });
  expect(await store.list('log')).toEqual([{ name: '1.age', size: 12 }]);
});

test('a name in a CDATA section is listed', async () => {
  const { store, server } = await connectStore('webdav');
  const body = '<multistatus><response><href><![CDATA[/skein/log/1.age]]></href></response></multistatus>';
  server.intercept = () => ({ status: 207, body });
  expect(await listNames(store, 'log')).toEqual(['1.age']);
});

test('a collection is created on a server that, like nginx, answers 500 to a write into a missing one', async () => {
  const { store, server } = await connectStore('webdav');
  server.intercept = ({ method }) =>
    method === 'PUT' && !server.collections.has('/skein/a/log') ? { status: 500 } : undefined;
  await store.put('a/log/1.age', BYTES);
  expect(await listNames(store, 'a/log')).toEqual(['1.age']);
});

describe('s3', () => {
  test('every page of a listing is read, under a key prefix with reserved characters', async () => {
    const { store, server } = await connectStore('s3', { path: 'my chats+&/歷史' });
    server.pageSize = 2;
    const names = ['1', '2', '3', '4', '5'];
    for (const name of names) await store.put(`log/${name}`, BYTES);
    expect(server.objects.has('/skein/my chats+&/歷史/log/1')).toBe(true);
    expect(await listNames(store, 'log')).toEqual(names);
  });

  test('a truncated listing without a new token fails', async () => {
    const { store, server } = await connectStore('s3');
    const body = '<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>';
    server.intercept = () => ({ status: 200, body });
    await expect(store.list('log')).rejects.toMatchObject({ kind: 'server' });
  });

  test('a skewed clock is reported with the server’s time', async () => {
    const { store, server } = await connectStore('s3');
    server.clockOffsetMs = 3_600_000;
    const expected = { kind: 'clockSkew', message: expect.stringContaining('server time') };
    await expect(store.list('log')).rejects.toMatchObject(expected);
  });

  test('the region that the server names is used from then on', async () => {
    const { store, server } = await connectStore('s3');
    server.intercept = ({ headers }) =>
      headers.authorization.includes('/garage/')
        ? undefined
        : createS3Error(400, 'AuthorizationHeaderMalformed', '<Region>garage</Region>');
    await store.put('log/1', BYTES);
    expect(await listNames(store, 'log')).toEqual(['1']);
    expect(server.requests).toHaveLength(3);
  });

  test.each([
    [503, 'SlowDown', 'rateLimited'],
    [403, 'QuotaExceeded', 'storageFull'],
    [507, 'XMinioStorageFull', 'storageFull'],
    [403, 'AccessDenied', 'credentials'],
    [404, 'NoSuchBucket', 'path']
  ])('%i %s is %s', async (status, code, kind) => {
    const { store, server } = await connectStore('s3');
    server.intercept = () => createS3Error(status, code);
    await expect(store.get('1')).rejects.toMatchObject({ kind });
  });

  test.each([
    ['Storage cap exceeded.', 'storageFull'],
    ['Transaction cap exceeded.', 'rateLimited']
  ])('AccessDenied with the message "%s" is %s', async (message, kind) => {
    const { store, server } = await connectStore('s3');
    const body = `<Error><Code>AccessDenied</Code><Message>${message}</Message></Error>`;
    server.intercept = () => ({ status: 403, body });
    await expect(store.put('1', BYTES)).rejects.toMatchObject({ kind });
  });

  test.each([
    ['https://s3.eu-west-1.amazonaws.com/chats/a/b', 'https://s3.eu-west-1.amazonaws.com/chats/', 'a/b/'],
    ['https://chats.s3.eu-west-1.amazonaws.com/a/', 'https://chats.s3.eu-west-1.amazonaws.com/', 'a/'],
    ['https://minio.s3.example.com/chats', 'https://minio.s3.example.com/chats/', ''],
    ['https://chats.example.com', 'https://chats.example.com/', '']
  ])('%s is split into bucket and prefix', (url, bucketUrl, keyPrefix) =>
    expect(parseBucketUrl(url)).toEqual({ bucketUrl, keyPrefix })
  );
});
