const MAX_ENTRY_COUNT = 1000;
const MAX_BYTE_LENGTH = 100e6;

const getByteLength = (value: unknown) => (value as { byteLength?: number } | undefined)?.byteLength ?? 0;

/**
 * The least recently used cache of what queries read from the index, so that a key costs only the term that it changes.
 * The index clears it at every change.
 */
export class QueryCache {
  readonly #entries = new Map<string, unknown>();
  #byteLength = 0;

  constructor(private readonly maxEntryCount = MAX_ENTRY_COUNT) {}

  /** `key` must determine the type and the value of `compute()`. */
  getOrCompute<Value>(key: unknown[], compute: () => Value): Value {
    const entries = this.#entries;
    const text = JSON.stringify(key);
    const value = entries.has(text) ? (entries.get(text) as Value) : compute();
    this.#deleteEntry(text);
    while (entries.size >= this.maxEntryCount || this.#byteLength > MAX_BYTE_LENGTH)
      this.#deleteEntry(entries.keys().next().value!);
    entries.set(text, value);
    this.#byteLength += getByteLength(value);
    // A failed read is not retained.
    if (value instanceof Promise) value.catch(() => this.#deleteEntry(text));
    return value;
  }

  #deleteEntry(key: string): void {
    this.#byteLength -= getByteLength(this.#entries.get(key));
    this.#entries.delete(key);
  }

  clear(): void {
    this.#entries.clear();
    this.#byteLength = 0;
  }
}
