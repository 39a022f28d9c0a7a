// A backup is a zip. Its root holds `data.json` up to version 1.7, and `metadata.json` beside the app's own
// databases in later versions.
import { toRecord } from '$lib/model/json';
import type { ImportFormat } from '../format';
import { readEachConversation } from '../transcript/reading';
import { readJsonBackup, STATE_KEY } from './json';
import { readSqliteBackup } from './sqlite';

/** The first backups of version 2 have the database at their root. */
const DATABASE_PATHS = ['cherrystudio.sqlite', 'Data/cherrystudio.sqlite'];
const PROFILE_PATH_PATTERN =
  /^(Data|IndexedDB|Local Storage|\.claude)\/|^(cache\.json|cherrystudio\.sqlite)$/;

const isMetadata = (value: unknown): boolean => toRecord(value).appName === 'Cherry Studio';

export const cherryStudioFormat: ImportFormat = {
  id: 'cherry-studio',
  name: 'Cherry Studio',
  exportMenu: 'Settings > Data > Backup',
  companions: /(^|\/)Data\/Files\/[\da-f-]{36}\.\w+$/,

  findArchiveManifest(paths) {
    const rootPaths = paths.filter((path) => !PROFILE_PATH_PATTERN.test(path));
    const isBackup = rootPaths.length === 1 && /^(meta)?data\.json$/.test(rootPaths[0]!);
    const hasProfile = paths.some(
      (path) => DATABASE_PATHS.includes(path) || /^(Data\/Files|IndexedDB)\//.test(path)
    );
    return isBackup && hasProfile ? rootPaths[0] : undefined;
  },

  async canRead(source) {
    const { values } = await source.sniff();
    return values.some((value) => isMetadata(value) || STATE_KEY in toRecord(toRecord(value).localStorage));
  },

  async *read(source) {
    if (!isMetadata((await source.sniff()).values[0]))
      return yield* readEachConversation(source, (data) => readJsonBackup(source, data));
    const database = DATABASE_PATHS.map((path) => source.findSibling(path)).find(Boolean);
    if (!database) return yield { code: 'browserProfile' };
    yield* readSqliteBackup(source, database);
  }
};
