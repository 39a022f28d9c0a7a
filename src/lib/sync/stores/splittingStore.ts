// Stores an object as several parts if the server, or a proxy in front of it, rejects a request of its size. A part is
// a sibling named `<name>.<upload id>-<index>-<part count>`, so a listing still takes one request.
import { maxBy, sumBy } from 'es-toolkit';
import { getBaseName } from '$lib/core/paths';
import {
  getParentPath,
  RemoteStoreError,
  type RemoteObject,
  type RemoteStore,
  type StoredBytes
} from '../remoteStore';

/** In bytes, in the order in which they are tried. The first is within nginx's default limit of 1 MiB. */
const PART_SIZES = [1_000_000, 250_000, 50_000];
const PART_NAME_PATTERN = /^(.+)\.([0-9a-f]{8})-\d{6}-(\d+)$/;

interface Part extends RemoteObject {
  objectName: string;
  uploadId: string;
  partCount: number;
}

function parsePart(object: RemoteObject): Part[] {
  const [, objectName, uploadId = '', partCount] = PART_NAME_PATTERN.exec(object.name) ?? [];
  return objectName ? [{ ...object, objectName, uploadId, partCount: Number(partCount) }] : [];
}

/**
 * Returns the parts of the latest complete upload among `parts`, in order. Without one it returns an incomplete
 * upload, which the engine then handles like any object that was cut.
 */
function selectUpload(parts: Part[]): Part[] {
  const sorted = parts.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const uploads = [...Map.groupBy(sorted, ({ uploadId }) => uploadId).values()];
  const complete = uploads.filter((upload) => upload.length === upload[0]!.partCount);
  return maxBy(complete.length ? complete : uploads, (upload) => upload.at(-1)!.modifiedAt ?? 0) ?? [];
}

/** HTTP 413 has the kind `server`, or `cors` if the proxy added no CORS headers or closed the connection. */
const mayExceedSizeLimit = (error: unknown) =>
  error instanceof RemoteStoreError && ['server', 'cors'].includes(error.kind);

export function createSplittingStore(store: RemoteStore): RemoteStore {
  /** The part size of the last split upload. A larger object is split without another attempt to store it whole. */
  let acceptedSize = Infinity;
  /** By directory, the parts in its last listing, so that a deletion seldom needs a listing of its own. */
  const listedParts = new Map<string, Part[]>();

  async function listDirectory(directory: string) {
    const objects = await store.list(directory);
    const parts = objects.flatMap(parsePart);
    listedParts.set(directory, parts);
    return { parts, wholeObjects: objects.filter(({ name }) => !PART_NAME_PATTERN.test(name)) };
  }

  const filterParts = (parts: Part[], path: string) =>
    parts.filter(({ objectName }) => objectName === getBaseName(path));
  const getPartPath = (path: string, { name, objectName }: Part) => path + name.slice(objectName.length);

  async function putParts(path: string, bytes: StoredBytes, partSize: number): Promise<void> {
    const uploadId = crypto.getRandomValues(new Uint8Array(4)).toHex();
    const partCount = Math.ceil(bytes.length / partSize);
    try {
      for (let index = 0; index < partCount; index++)
        await store.put(
          `${path}.${uploadId}-${String(index).padStart(6, '0')}-${partCount}`,
          bytes.slice(index * partSize, (index + 1) * partSize)
        );
    } finally {
      listedParts.delete(getParentPath(path));
    }
    acceptedSize = partSize;
    // A whole object takes precedence over parts, and this upload may replace a damaged one.
    await store.delete(path);
  }

  return {
    async list(directory) {
      const { parts, wholeObjects } = await listDirectory(directory);
      const partsByName = Map.groupBy(parts, ({ objectName }) => objectName);
      for (const { name } of wholeObjects) partsByName.delete(name);
      const splitObjects = [...partsByName].map(([name, objectParts]) => {
        const upload = selectUpload(objectParts);
        const size = sumBy(upload, (part) => part.size ?? NaN) || undefined;
        return { name, size, modifiedAt: upload.at(-1)!.modifiedAt };
      });
      return [...wholeObjects, ...splitObjects];
    },
    async get(path) {
      const whole = await store.get(path);
      if (whole) return whole;
      const { parts } = await listDirectory(getParentPath(path));
      const chunks: StoredBytes[] = [];
      for (const part of selectUpload(filterParts(parts, path))) {
        const chunk = await store.get(getPartPath(path, part));
        if (!chunk) return undefined;
        chunks.push(chunk);
      }
      return chunks.length ? new Uint8Array(await new Blob(chunks).arrayBuffer()) : undefined;
    },
    async put(path, bytes) {
      const sizes = [bytes.length, ...PART_SIZES.filter((size) => size < bytes.length)].filter(
        (size) => size <= acceptedSize
      );
      for (const size of sizes) {
        try {
          return await (size === bytes.length ? store.put(path, bytes) : putParts(path, bytes, size));
        } catch (error) {
          if (size === sizes.at(-1) || !mayExceedSizeLimit(error)) throw error;
        }
      }
    },
    async delete(path) {
      const directory = getParentPath(path);
      const parts = listedParts.get(directory) ?? (await listDirectory(directory)).parts;
      for (const part of filterParts(parts, path)) await store.delete(getPartPath(path, part));
      await store.delete(path);
    }
  };
}
