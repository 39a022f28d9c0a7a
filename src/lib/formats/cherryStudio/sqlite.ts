// Reads the database of Cherry Studio 2. The tables of providers, MCP servers and preferences are never queried.
import {
  getNestedValue,
  parseJsonOrText,
  toCount,
  toOptionalId,
  toOptionalString,
  toRecord,
  toRecordArray,
  toTimestamp,
  type UnknownRecord
} from '$lib/model/json';
import type { SessionRecord } from '$lib/model/record';
import type { ToolState } from '$lib/model/turn';
import type { ImportProblem } from '../format';
import { openSqliteFile } from '../input/sqliteFile';
import type { ImportSource } from '../source';
import { createUrlFileRef, type ImportFileRef } from '../transcript/files';
import {
  createToolCallPart,
  toReasoningParts,
  toSummaryParts,
  type ImportedMessage
} from '../transcript/message';
import { createMalformedRecordError, readMessageList } from '../transcript/reading';
import { buildSessionRecord } from '../transcript/session';
import { buildTranscriptFromTree, type MessageTreeNode } from '../transcript/tree';
import {
  buildMessage,
  createStoredFileRef,
  finishToolCall,
  listSearchResults,
  parseJsonRecord,
  readCodeBlock,
  type ContentItem
} from './content';
import { readToolResult, type SqliteBackup } from './toolOutput';

/** Chats with assistants and sessions of agents have similar tables. */
const CONVERSATION_TABLES = [
  { table: 'topic', pinType: 'topic', messageTable: 'message', key: 'topic_id', owner: 'assistant' },
  {
    table: 'agent_session',
    pinType: 'session',
    messageTable: 'agent_session_message',
    key: 'session_id',
    owner: 'agent'
  }
];

const TOOL_STATES = new Map<unknown, ToolState>([
  ['output-available', 'done'],
  ['output-error', 'error'],
  ['output-denied', 'denied']
]);

function toFileRef(backup: ImportSource, { url, filename, mediaType }: UnknownRecord): ImportFileRef {
  const file = toOptionalString(url)?.startsWith('file:')
    ? createStoredFileRef(backup, url, filename)
    : createUrlFileRef(url, toOptionalString(filename));
  return { ...file, mediaType: toOptionalString(mediaType) };
}

const isToolPart = ({ type }: UnknownRecord): boolean =>
  /^(dynamic-tool$|tool-)/.test(toOptionalString(type) ?? '');

/** The images of a tool's result are stored as files. */
function listResultImages({ backup, database }: SqliteBackup, result: unknown): ImportFileRef[] {
  return toRecordArray(toRecord(result).content ?? result)
    .filter(({ type }) => type === 'image_ref')
    .map(({ fileEntryId: id, mimeType }) => {
      const { ext } = database.selectRows('file_entry', { id: toOptionalId(id) })[0] ?? {};
      const storedName = [id, ext].flatMap((text) => toOptionalString(text) ?? []).join('.');
      return { ...createStoredFileRef(backup, storedName, undefined), mediaType: toOptionalString(mimeType) };
    });
}

function readToolPart(source: SqliteBackup, part: UnknownRecord, result: unknown): ContentItem {
  const name = part.toolName ?? String(part.type).slice('tool-'.length);
  const call = createToolCallPart(part.toolCallId, name, part.input);
  const { parts, files = [] } = finishToolCall(call, TOOL_STATES.get(part.state) ?? 'cancelled', result);
  return { parts, files: [...files, ...listResultImages(source, result)] };
}

/** `part` is a part of the AI SDK's `UIMessage`. */
function readPart(backup: ImportSource, part: UnknownRecord): ContentItem {
  const data = toRecord(part.data);
  switch (part.type) {
    case 'text': {
      const references = toRecordArray(getNestedValue(part, 'providerMetadata', 'cherry', 'references'));
      const sources = references.flatMap(({ content }) => listSearchResults(toRecord(content).results));
      return { text: part.text, sources };
    }
    case 'reasoning':
      return { parts: toReasoningParts(part.text) };
    case 'file':
      return { files: [toFileRef(backup, part)] };
    case 'source-url':
      return { sources: [part] };
    case 'data-translation':
      return { text: data.content };
    case 'data-code':
      return readCodeBlock(data);
    case 'data-compact':
      return { parts: toSummaryParts(data.content) };
    case 'data-error':
      return { error: data };
    default:
      return {};
  }
}

/** Since version 2.2, each part of an agent's message is a row. Returns undefined if `row.data` is invalid. */
async function readContentItems(
  source: SqliteBackup,
  messageTable: string,
  row: UnknownRecord
): Promise<ContentItem[] | undefined> {
  const data = parseJsonOrText(toOptionalString(row.data) ?? '');
  if (typeof data === 'string') return undefined;
  const partRows = source.database
    .selectRows(`${messageTable}_part`, { message_id: row.id })
    .sort((a, b) => Number(a.seq) - Number(b.seq));
  const parts = partRows.length
    ? partRows.map(({ payload }) => parseJsonRecord(payload))
    : toRecordArray(toRecord(data).parts);
  const items: ContentItem[] = [];
  for (const [index, part] of parts.entries())
    items.push(
      isToolPart(part)
        ? readToolPart(source, part, await readToolResult(source, row.id, part, partRows[index]?.id))
        : readPart(source.backup, part)
    );
  return items;
}

/** `stats` has the totals of every request of a message. */
function readTokenUsage(stats: UnknownRecord): ImportedMessage['usage'] {
  const { cacheReadTokens, cacheWriteTokens } = toRecord(stats.inputTokenDetails);
  const input = toCount(stats.inputTokens);
  if (!input) return undefined;
  return {
    input,
    output: toCount(stats.outputTokens),
    cacheRead: toCount(cacheReadTokens),
    cacheWrite: toCount(cacheWriteTokens),
    reasoning: toCount(toRecord(stats.outputTokenDetails).reasoningTokens),
    requestCount: toCount(stats.requestCount)
  };
}

/** Returns undefined if `items` is undefined or `row.role` is invalid. A deleted message keeps its position in the tree. */
function readMessageRow(row: UnknownRecord, items: ContentItem[] | undefined): MessageTreeNode | undefined {
  const node = { id: toOptionalId(row.id) ?? '', parent: toOptionalId(row.parent_id) };
  if (row.role === 'root') return { ...node, parent: null };
  if (row.deleted_at) return node;
  if (!items) return undefined;
  const content = buildMessage(row.role, row.status, items);
  const time = toTimestamp(row.created_at);
  if (!content?.parts) return content && { ...node, ...content, time };
  const { answeredModel, model } = parseJsonRecord(row.message_snapshot);
  return {
    ...node,
    ...content,
    time,
    // `model_id` is `provider::model`, and becomes null when the model is removed.
    model:
      toOptionalString(toRecord(answeredModel ?? model).id) ??
      toOptionalString(row.model_id)?.split('::').at(-1),
    usage: readTokenUsage(parseJsonRecord(row.stats))
  };
}

/** `backup` is the file at the root of the backup, and `file` its database. */
export async function* readSqliteBackup(
  backup: ImportSource,
  file: ImportSource
): AsyncIterable<SessionRecord | ImportProblem> {
  const database = await openSqliteFile(file);
  try {
    if (!database.hasTable('topic')) throw createMalformedRecordError('topic');
    const findRow = (table: string, id: unknown) => database.selectRows(table, { id })[0] ?? {};
    for (const { table, pinType, messageTable, key, owner } of CONVERSATION_TABLES) {
      for (const conversation of database.selectRows(table)) {
        if (conversation.deleted_at) continue;
        const { id } = conversation;
        const rows = database
          .selectRows(messageTable, { [key]: id })
          .sort((a, b) => Number(a.created_at) - Number(b.created_at));
        const itemsByRow = new Map<UnknownRecord, ContentItem[] | undefined>();
        for (const row of rows)
          itemsByRow.set(row, await readContentItems({ backup, database }, messageTable, row));
        const { nodes, problems } = readMessageList(rows, (row) => readMessageRow(row, itemsByRow.get(row)));
        yield* problems;
        yield buildSessionRecord(buildTranscriptFromTree(nodes, toOptionalId(conversation.active_node_id)), {
          source: 'cherry-studio',
          id: toOptionalId(id),
          title: conversation.name,
          directory: findRow('agent_workspace', conversation.workspace_id).path,
          pinned: database.selectRows('pin', { entity_type: pinType, entity_id: id }).length > 0,
          groups: [
            findRow('group', conversation.group_id).name,
            findRow(owner, conversation[`${owner}_id`]).name
          ],
          subagent: Boolean(conversation.owner_session_id),
          createdAt: toTimestamp(conversation.created_at),
          modified: backup.modified
        });
      }
    }
  } finally {
    database.close();
  }
}
