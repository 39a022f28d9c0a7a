/**
 * Disables SQLite's unused OPFS VFSs, whose worker is excluded from the build. Call it before each initialisation,
 * because an instance consumes the configuration.
 */
export function disableUnusedSqliteVfs(): void {
  Object.assign(globalThis, { sqlite3ApiConfig: { disable: { vfs: { opfs: true, 'opfs-wl': true } } } });
}
