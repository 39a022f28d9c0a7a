// Everything that syncs apart from sessions and their turns. Tables are applied in the order of `SYNCED_TABLES`.
import * as v from 'valibot';
import { createEmptyDraft } from '$lib/core/drafts';
import { sortPendingMessages } from '$lib/core/pending';
import {
  getInstructionsKey,
  getInstructionsWorkspace,
  isPortableSettingKey,
  isValidSettingValue
} from '$lib/core/settings';
import { retainBlobs } from '$lib/db/files/blobs';
import { db, type DatabaseTables } from '$lib/db/schema/database';
import { storeGroups } from '$lib/db/sessions/groups';
import { recordApiKeyAdded } from '$lib/db/settings/backupState';
import { deleteProviderRow } from '$lib/db/settings/providers';
import { readSyncConfig, updateSyncConfig } from '$lib/db/sync/config';
import { BackupProfileSchema } from '$lib/formats/backup/schema';
import { getNestedValue } from '$lib/model/json';
import { hasDraftContent, mergeDraftContent } from '$lib/model/merge/drafts';
import { mergeGroups } from '$lib/model/merge/group';
import { ProviderConfigSchema } from '$lib/model/provider';
import { NO_WORKSPACE } from '$lib/model/session';
import { getBlobHashes } from '$lib/model/turn';
import { saveTextCopy } from '$lib/transfer/backup/textCopy';
import {
  COPY_TABLE,
  findRowWorkspace,
  hasRowWorkspace,
  OVERLAY_TABLE,
  REVIEW_TABLE,
  UNSAVED_TABLE
} from './fileTables';
import { LIBRARY_TABLE, PROMPT_DRAFT_TABLE } from './libraryTables';
import { defineSyncedTable, joinRowId, type SyncedTable } from './syncedTable';
import { loadWorkspaceMapping, WORKSPACE_TABLE } from './workspaces';

/** The user typed the instructions that lose a conflict, so they become a kept copy. */
async function saveInstructionsCopy(workspace: string, earlier: unknown, later: unknown): Promise<void> {
  if (typeof earlier === 'string' && earlier && earlier !== later)
    await saveTextCopy(workspace, 'instructions.md', earlier);
}

const SETTING_TABLE = defineSyncedTable({
  sources: ['settings'],
  schema: v.object({ value: v.unknown(), chosenAt: v.optional(v.number()) }),
  isValid: (key, { value }) => isValidSettingValue(key, value),
  readAll: async () =>
    (await db.settings.toArray())
      .filter(({ key }) => isPortableSettingKey(key) && !getInstructionsWorkspace(key))
      .map((row) => [row.key, row]),
  async write(key, row) {
    if (isPortableSettingKey(key)) await (row ? db.settings.put({ ...row, key }) : db.settings.delete(key));
  },
  async resolveConflict(earlier, later, key) {
    if (key === getInstructionsKey(NO_WORKSPACE))
      await saveInstructionsCopy(NO_WORKSPACE, earlier.value, later.value);
    // A model's defaults can have instructions.
    else
      await saveInstructionsCopy(
        NO_WORKSPACE,
        getNestedValue(earlier.value, 'instructions'),
        getNestedValue(later.value, 'instructions')
      );
    return later;
  },
  getInitialStamp: async (key) => (await db.settings.get(key))?.chosenAt
});

/** The standing instructions of each workspace. */
const INSTRUCTION_TABLE = defineSyncedTable({
  sources: ['settings', 'workspaces'],
  schema: v.object({ value: v.string(), chosenAt: v.optional(v.number()) }),
  async readAll() {
    const { names } = await loadWorkspaceMapping();
    return (await db.settings.toArray()).flatMap((row) => {
      const name = names.get(getInstructionsWorkspace(row.key) ?? '');
      return name ? [[joinRowId(name), row] as [string, unknown]] : [];
    });
  },
  async write(id, row) {
    const workspace = await findRowWorkspace(id);
    if (!workspace) return;
    const key = getInstructionsKey(workspace);
    await (row ? db.settings.put({ ...row, key }) : db.settings.delete(key));
  },
  hasOwner: hasRowWorkspace,
  async resolveConflict(earlier, later, id) {
    await saveInstructionsCopy((await findRowWorkspace(id)) ?? NO_WORKSPACE, earlier.value, later.value);
    return later;
  },
  async getInitialStamp(id) {
    const workspace = await findRowWorkspace(id);
    return workspace ? (await db.settings.get(getInstructionsKey(workspace)))?.chosenAt : undefined;
  }
});

const GROUP_TABLE = defineSyncedTable({
  sources: ['groups'],
  schema: BackupProfileSchema.entries.groups.wrapped.item,
  isValid: (id, group) => group.id === id,
  readAll: async () => (await db.groups.toArray()).map((group) => [group.id, group]),
  write: async (_, group) => group && storeGroups([group]),
  resolveConflict: mergeGroups
});

const DRAFT_TABLE = defineSyncedTable({
  sources: ['drafts'],
  schema: BackupProfileSchema.entries.drafts.wrapped.item,
  readAll: async () =>
    (await db.drafts.toArray()).filter(hasDraftContent).map((draft) => [draft.uuid, draft]),
  async write(uuid, draft) {
    const stored = await db.drafts.get(uuid);
    if (!draft) return stored && db.drafts.put({ ...stored, text: '', attachments: [] });
    await db.drafts.put({ ...(stored ?? createEmptyDraft(uuid)), ...draft, uuid });
    await retainBlobs(uuid, getBlobHashes(draft));
  },
  resolveConflict: (earlier, later) => mergeDraftContent(later, earlier),
  listBlobs: getBlobHashes
});

/** The id is `<session UUID>/<device id>`. Another device's queue is only displayed, by `readRemoteQueue`. */
const QUEUE_TABLE = defineSyncedTable({
  sources: ['pending'],
  schema: v.array(v.object({ deviceName: v.string(), prompt: v.string() })),
  async readAll({ config: { deviceId, deviceName } }) {
    const queues = [...Map.groupBy(await db.pending.toArray(), ({ session }) => session)];
    const sessions = await db.sessions.bulkGet(queues.map(([id]) => id));
    return queues.flatMap(([, messages], index) => {
      const queue = sortPendingMessages(messages).map(({ prompt }) => ({ deviceName, prompt }));
      return sessions[index] ? [[`${sessions[index].uuid}/${deviceId}`, queue] as [string, unknown]] : [];
    });
  },
  write: async () => {}
});

/** Each log batch has its writer's record. */
const DEVICE_TABLE = defineSyncedTable({
  sources: [],
  schema: v.object({ name: v.string(), seenAt: v.number() }),
  readAll: async () => [],
  write: async () => {}
});

/** Off is the absence of the row, so a joining device cannot turn the option off. */
const OPTION_TABLE = defineSyncedTable({
  sources: [],
  schema: v.literal(true),
  readAll: async () => ((await readSyncConfig())?.syncsProviders ? [['providers', true]] : []),
  async write(id, isOn, { config }) {
    if (id !== 'providers') return;
    config.syncsProviders = !!isOn;
    await updateSyncConfig({ syncsProviders: !!isOn });
  }
});

/** The files of an in-browser model are on one device, so its provider never syncs. */
const PROVIDER_TABLE = defineSyncedTable({
  sources: ['providers'],
  schema: ProviderConfigSchema,
  readAll: async () =>
    (await db.providers.toArray())
      .filter(({ kind }) => kind !== 'browser')
      .map((provider) => [provider.id, provider]),
  async write(id, provider) {
    if (!provider) return deleteProviderRow(id);
    if (provider.apiKey && provider.apiKey !== (await db.providers.get(id))?.apiKey)
      await recordApiKeyAdded();
    await db.providers.put({ ...provider, id });
  },
  isEnabled: ({ syncsProviders }) => syncsProviders
});

export const SYNCED_TABLES = {
  option: OPTION_TABLE,
  device: DEVICE_TABLE,
  provider: PROVIDER_TABLE,
  workspace: WORKSPACE_TABLE,
  group: GROUP_TABLE,
  setting: SETTING_TABLE,
  instructions: INSTRUCTION_TABLE,
  library: LIBRARY_TABLE,
  promptDraft: PROMPT_DRAFT_TABLE,
  draft: DRAFT_TABLE,
  queue: QUEUE_TABLE,
  overlay: OVERLAY_TABLE,
  review: REVIEW_TABLE,
  unsaved: UNSAVED_TABLE,
  copy: COPY_TABLE
} satisfies Record<string, SyncedTable>;

export type SyncedTableName = keyof typeof SYNCED_TABLES;

export const SYNCED_TABLE_NAMES = Object.keys(SYNCED_TABLES) as SyncedTableName[];

export const getTableName = (key: string) => key.slice(0, key.indexOf('/')) as SyncedTableName;

/** `key` is that of a register. */
export const findSyncedTable = (key: string): SyncedTable | undefined =>
  Object.hasOwn(SYNCED_TABLES, getTableName(key)) ? SYNCED_TABLES[getTableName(key)] : undefined;

/** The database tables whose writes can need an upload. */
export const WATCHED_TABLES: (keyof DatabaseTables)[] = [
  ...new Set([
    ...(['outbox', 'tombstones'] as const),
    ...Object.values(SYNCED_TABLES).flatMap(({ sources }) => sources)
  ])
];
