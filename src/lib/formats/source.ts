import { decodeText, stripBom, transcodeToUtf8 } from '$lib/core/textEncoding';
import { getBaseName } from '$lib/core/paths';
import { ImportError, type ImportProblem } from './problem';
import { readBlobChunks, LookaheadBuffer, type ByteArray } from './input/chunks';
import { ImportFileSet, type ImportFileEntry } from './input/fileSet';
import { IMPORT_LIMITS } from './input/limits';
import { parseImportJson } from './input/parse';
import { getRecordKeys, splitJsonRecords, type JsonRecord } from './input/records';
import { OPEN_BRACE_BYTE } from './input/scan';

export type { JsonRecord };

/**
 * Sniffing reads at least `minRecords` records, and up to `maxRecords` while fewer than `bytes` bytes have been
 * consumed.
 */
const SNIFF_LIMITS = { minRecords: 5, maxRecords: 200, bytes: 250_000 };
const HEAD_BYTES = 16_384;
/**
 * Matches text whose first or second line starts like JSON. The second line covers a log with a truncated start.
 */
const JSON_START_PATTERN = /^[\s\0]*([[{]|[^\n]*\n[\s\0]*\{")/;

function mayBeJson(head: ByteArray): boolean {
  if (head[0] === OPEN_BRACE_BYTE) return true;
  const text = new TextDecoder().decode(head);
  return !/[^\s\0]/.test(text) || JSON_START_PATTERN.test(text);
}

export interface SniffResult {
  /** The first records that parse successfully. Empty if the file is not JSON. */
  values: unknown[];
  /** Whether any of `values` has all of `keys`. */
  has(...keys: string[]): boolean;
}

interface OpenedRecords {
  items: (JsonRecord | ImportProblem)[];
  /** Undefined if `items` contains every record. */
  rest?: AsyncGenerator<JsonRecord | ImportProblem>;
}

export const createFileEntry = (file: File, path = file.name): ImportFileEntry => ({
  path,
  size: file.size,
  modified: file.lastModified,
  chunks: () => readBlobChunks(file)
});

async function* readUtf8Chunks(entry: ImportFileEntry): AsyncIterable<ByteArray> {
  try {
    yield* transcodeToUtf8(entry.chunks());
  } catch (error) {
    throw error instanceof TypeError ? new ImportError({ code: 'notUtf8' }) : error;
  }
}

const readCache = new WeakMap<ImportFileEntry, Map<unknown, Promise<unknown>>>();

/** A file being imported: standalone, in a directory or in a zip. */
export class ImportSource {
  /** Separated by `/`. A zip is treated as a directory. For a standalone file, equal to `name`. */
  readonly path: string;
  readonly name: string;
  readonly size: number;
  /** Epoch milliseconds. */
  readonly modified: number;
  readonly #entry: ImportFileEntry;
  readonly #fileSet: ImportFileSet;
  #input?: LookaheadBuffer;
  #head?: Promise<ByteArray>;
  #opened?: Promise<OpenedRecords>;
  #resumed = false;

  constructor(file: ImportFileEntry | File, fileSet = new ImportFileSet([])) {
    this.#entry = file instanceof File ? createFileEntry(file) : file;
    this.#fileSet = fileSet;
    ({ path: this.path, size: this.size, modified: this.modified } = this.#entry);
    this.name = getBaseName(this.path);
  }

  /** Reads up to `HEAD_BYTES` bytes from the start of the file. */
  readHead(): Promise<ByteArray> {
    this.#input ??= new LookaheadBuffer(readUtf8Chunks(this.#entry));
    return (this.#head ??= this.#input.fill(HEAD_BYTES).then((bytes) => bytes.slice(0, HEAD_BYTES)));
  }

  async #open(): Promise<OpenedRecords> {
    const items: OpenedRecords['items'] = [];
    if (!mayBeJson(await this.readHead())) return { items };
    const rest = splitJsonRecords(this.#input!);
    while (
      items.length <
      (this.#input!.offset < SNIFF_LIMITS.bytes ? SNIFF_LIMITS.maxRecords : SNIFF_LIMITS.minRecords)
    ) {
      const { done, value } = await rest.next();
      if (done) return { items };
      items.push(value);
    }
    return { items, rest };
  }

  /** Reads the first records for format detection. `readRecords()` and `json()` reuse the result. */
  async sniff(): Promise<SniffResult> {
    const { items } = await (this.#opened ??= this.#open());
    const values = items.flatMap((item) => ('code' in item ? [] : [item.value]));
    const has = (...keys: string[]) =>
      values.some((value) => keys.every((key) => getRecordKeys(value).includes(key)));
    return { values, has };
  }

  /**
   * Streams the single JSON value, each array element or each line, regardless of indentation. A corrupt record
   * yields a problem (`'code' in item`), which the reader should forward. Only the current record is kept in
   * memory.
   */
  async *readRecords(): AsyncIterable<JsonRecord | ImportProblem> {
    const { items, rest } = await (this.#opened ??= this.#open());
    if (rest && this.#resumed) return yield* new ImportSource(this.#entry).readRecords();
    this.#resumed = true;
    try {
      yield* items;
      if (rest) yield* rest;
    } finally {
      await this.close();
    }
  }

  /** Parses the file as one JSON value. Throws `ImportError` if any part is invalid. */
  async json(): Promise<unknown> {
    const { items, rest } = await (this.#opened ??= this.#open());
    const [first] = items;
    if (first && 'code' in first) throw new ImportError({ ...first, position: undefined });
    if (first && first.list === undefined && items.length === 1 && !rest) return first.value;
    const text = await this.text();
    if (!/\S/.test(text)) throw new ImportError({ code: 'empty' });
    return parseImportJson(text);
  }

  /** Streams the file from its start, as UTF-8. */
  readChunks(): AsyncIterable<ByteArray> {
    return readUtf8Chunks(this.#entry);
  }

  async text(): Promise<string> {
    const text = decodeText(await this.bytes());
    if (text === undefined) throw new ImportError({ code: 'notUtf8' });
    return stripBom(text);
  }

  async bytes(): Promise<ByteArray> {
    const limit = IMPORT_LIMITS.recordBytes;
    if (this.size > limit) throw new ImportError({ code: 'tooLarge', limit });
    const chunks: ByteArray[] = [];
    let length = 0;
    for await (const chunk of this.#entry.chunks()) {
      // A compressed log decompresses to more than `size` bytes.
      if ((length += chunk.length) > limit) throw new ImportError({ code: 'tooLarge', limit });
      chunks.push(chunk);
    }
    const bytes = new Uint8Array(length);
    for (const chunk of chunks.reverse()) bytes.set(chunk, (length -= chunk.length));
    return bytes;
  }

  /** The file at `relativePath` from this file's directory, such as `workspace.yaml` or `../workspace.json`. */
  findSibling(relativePath: string): ImportSource | undefined {
    const segments = this.path.split('/').slice(0, -1);
    for (const segment of relativePath.split('/')) {
      if (segment === '..' && segments.pop() === undefined) return undefined;
      if (segment !== '..' && segment !== '.') segments.push(segment);
    }
    const entry = this.#fileSet.getEntry(segments.join('/'));
    return entry && new ImportSource(entry, this.#fileSet);
  }

  /** The file called `name` in this file's directory or the nearest ancestor directory. */
  findNearest(name: string): ImportSource | undefined {
    for (let depth = 0; depth < this.path.split('/').length; depth++) {
      const found = this.findSibling('../'.repeat(depth) + name);
      if (found) return found;
    }
  }

  /** The files whose names start with `prefix`, in any zip or directory of the import. */
  findByNamePrefix(prefix: string): ImportSource[] {
    return this.#fileSet.findByNamePrefix(prefix).map((entry) => new ImportSource(entry, this.#fileSet));
  }

  /** Memoizes `read` for this file for the whole import. The cache key is the identity of `read`. */
  readCached<Result>(read: (source: ImportSource) => Promise<Result>): Promise<Result> {
    const results = readCache.get(this.#entry) ?? new Map<unknown, Promise<unknown>>();
    readCache.set(this.#entry, results);
    if (!results.has(read)) results.set(read, read(this));
    return results.get(read) as Promise<Result>;
  }

  /** Closes the input stream. Called by the pipeline. */
  async close(): Promise<void> {
    await this.#input?.close();
  }
}
