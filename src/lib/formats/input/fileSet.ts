import { getBaseName } from '$lib/core/paths';

/** An unopened input file: standalone, in a directory or in a zip. */
export interface ImportFileEntry {
  /** Separated by `/`. A zip is treated as a directory. */
  path: string;
  size: number;
  /** Epoch milliseconds. */
  modified: number;
  chunks(): AsyncIterable<Uint8Array<ArrayBuffer>>;
}

/** All files of one import, across zips and directories, so that they can reference each other. */
export class ImportFileSet {
  readonly #byPath: Map<string, ImportFileEntry>;
  readonly #accessed = new Set<ImportFileEntry>();
  #byName?: { name: string; entry: ImportFileEntry }[];

  constructor(entries: ImportFileEntry[]) {
    this.#byPath = new Map(entries.map((entry) => [entry.path, entry]));
  }

  getEntry(path: string): ImportFileEntry | undefined {
    const entry = this.#byPath.get(path);
    if (entry) this.#accessed.add(entry);
    return entry;
  }

  /** Whether a reader has looked up `entry`. */
  wasAccessed(entry: ImportFileEntry): boolean {
    return this.#accessed.has(entry);
  }

  /**
   * Matches file names at any depth. Uses binary search, since an export can contain tens of thousands of assets.
   */
  findByNamePrefix(prefix: string): ImportFileEntry[] {
    const sorted = (this.#byName ??= [...this.#byPath.values()]
      .map((entry) => ({ name: getBaseName(entry.path), entry }))
      .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)));
    let low = 0;
    for (let high = sorted.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (sorted[middle]!.name < prefix) low = middle + 1;
      else high = middle;
    }
    const matches = [];
    while (sorted[low]?.name.startsWith(prefix)) matches.push(sorted[low++]!.entry);
    for (const entry of matches) this.#accessed.add(entry);
    return matches;
  }
}
