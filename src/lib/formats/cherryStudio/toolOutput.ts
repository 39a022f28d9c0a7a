// Cherry Studio 2 replaces a large tool output in its message with a reference to a table row or to files.
import {
  getNestedValue,
  isRecord,
  parseJsonOrText,
  toOptionalString,
  toRecord,
  toRecordArray,
  type UnknownRecord
} from '$lib/model/json';
import type { SqliteFile } from '../input/sqliteFile';
import type { ImportSource } from '../source';
import { findStoredFile } from './content';

export interface SqliteBackup {
  /** The file at the root of the backup. */
  backup: ImportSource;
  database: SqliteFile;
}

/** Returns the result of the tool call `part`, from `agent_session_tool_output` if the part only refers to it. */
function readDeferredResult(
  database: SqliteFile,
  messageId: unknown,
  part: UnknownRecord,
  partId: unknown
): unknown {
  const result = part.errorText ?? part.output;
  const { $deferredToolResult: reference, archivedProviderMetadata: isWrapped } = toRecord(
    getNestedValue(part, 'resultProviderMetadata', 'cherry', 'deferredToolOutput') ?? part.output
  );
  if (!isRecord(reference)) return result;
  const rows = database.selectRows('agent_session_tool_output', {
    message_id: messageId,
    tool_call_id: toOptionalString(part.toolCallId)
  });
  // Call IDs can repeat within a message. The first version of the table has no `part_id`.
  const row =
    rows.find(({ part_id }) => part_id === (reference.partId ?? partId)) ??
    rows.find(({ part_id }) => !part_id);
  if (!row) return part.errorText;
  const output = parseJsonOrText(String(row.output));
  return isWrapped ? toRecord(output).output : output;
}

/** A slim backup has no files, so only the excerpt remains. */
async function readPersistedText(
  backup: ImportSource,
  { fileEntryId, head, tail }: UnknownRecord
): Promise<string> {
  const text = await findStoredFile(backup, `${toOptionalString(fileEntryId)}.txt`)
    ?.text()
    .catch(() => undefined);
  return text ?? [head, '[...]', tail].map(toOptionalString).join('\n');
}

/** `reference` stands for one text, or has a `skeleton` in which each of `blobRefs` replaces the field at its `key`. */
async function readPersistedOutput(backup: ImportSource, reference: UnknownRecord): Promise<unknown> {
  if (reference.shape !== 'entities') return readPersistedText(backup, reference);
  for (const blob of toRecordArray(reference.blobRefs)) {
    const [, index, field = ''] = /^(?:\/(\d+))?\/([^/]+)$/.exec(toOptionalString(blob.key) ?? '') ?? [];
    const parent = index ? getNestedValue(reference.skeleton, index) : reference.skeleton;
    if (isRecord(parent) && Object.hasOwn(parent, field))
      parent[field] = await readPersistedText(backup, blob);
  }
  return reference.skeleton;
}

/** Returns the output or the error of the tool call `part`. `partId` is the ID of its row, if it has one. */
export async function readToolResult(
  { backup, database }: SqliteBackup,
  messageId: unknown,
  part: UnknownRecord,
  partId: unknown
): Promise<unknown> {
  const result = readDeferredResult(database, messageId, part, partId);
  const { $persistedToolOutput: reference } = toRecord(result);
  return isRecord(reference) ? readPersistedOutput(backup, reference) : result;
}
