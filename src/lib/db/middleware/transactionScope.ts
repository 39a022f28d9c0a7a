import type { DBCore } from 'dexie';

/** Returns a `DBCore.transaction` that adds `extraTable` to each read-write transaction on one of `triggerTables`. */
export const extendWriteScope =
  (core: DBCore, triggerTables: string[], extraTable: string): DBCore['transaction'] =>
  (stores, mode, options) => {
    const isExtended = mode === 'readwrite' && stores.some((name) => triggerTables.includes(name));
    return core.transaction(isExtended ? [...new Set([...stores, extraTable])] : stores, mode, options);
  };
