import type { ToolPart, TurnPart } from '$lib/model/turn';
import type { ImportFormat } from './format';
import type { ImportSource } from './source';
import { createArtifactConverter, type ArtifactCall } from './transcript/artifacts';
import { readMessageContent, listContentTexts } from './transcript/blocks';
import { createTextFileRef, type ImportFileRef } from './transcript/files';
import {
  toCount,
  toOptionalId,
  toOptionalString,
  toRecord,
  toRecordArray,
  toTimestamp,
  type UnknownRecord
} from '$lib/model/json';
import {
  joinParagraphs,
  toMessageRole,
  toArtifactParts,
  toTextParts,
  STOPPED_OUTCOME,
  toReasoningParts
} from './transcript/message';
import { formatUnnamedGroup } from './transcript/groupName';
import {
  createMalformedRecordError,
  readEachConversation,
  readMessageList,
  readOptionalMetadataFile
} from './transcript/reading';
import { buildSessionRecord } from './transcript/session';
import { splitTags } from './transcript/tags';
import { buildTranscriptFromTree, type MessageTreeNode } from './transcript/tree';
import { compareNodeTimes } from './transcript/order';

const ROOT_PARENT_UUID = '00000000-0000-4000-8000-000000000000';
const UNSUPPORTED_BLOCK_PATTERN = /```\s?This block is not supported on your current device yet\.\s?```/g;

/**
 * Extracts thinking and artifacts from inline tags (exports until late 2024) and from `artifacts` tool calls (later
 * exports).
 */
function expandPart(part: TurnPart): TurnPart[] {
  if (part.type === 'text')
    return splitTags(part.text.replace(UNSUPPORTED_BLOCK_PATTERN, ''), 'antThinking|antArtifact').flatMap(
      ({ tag, attributes, text }) => {
        if (tag !== 'antArtifact') return (tag ? toReasoningParts : toTextParts)(text.trim());
        const kind = attributes.get('language') ?? attributes.get('type');
        return toArtifactParts(attributes.get('title'), text.replace(/^\n|\n$/g, ''), kind);
      }
    );
  if (part.type !== 'tool') return [part];
  // Exports often omit the result.
  const call = { ...part, state: 'done' as const };
  if (part.name !== 'artifacts') return [call];
  const { title, content, language, type } = toRecord(part.input);
  return [call, ...toArtifactParts(title, content, language ?? type)];
}

/** `create` and `rewrite` have the whole content, and `update` replaces the first occurrence of `old_str`. */
function readArtifactCall(call: ToolPart): ArtifactCall | undefined {
  if (call.name !== 'artifacts') return undefined;
  const { id, title, language, type, content, old_str: oldText, new_str: newText } = toRecord(call.input);
  const fields = { id: toOptionalId(id), title, kind: language ?? type };
  if (typeof content === 'string' && !oldText) return { ...fields, content };
  return {
    ...fields,
    applyEdit: (text) =>
      typeof oldText === 'string' && oldText && typeof newText === 'string' && text?.includes(oldText)
        ? text.replace(oldText, () => newText)
        : undefined
  };
}

function listMessageFiles(message: UnknownRecord): ImportFileRef[] {
  const pasted = toRecordArray(message.attachments).map((file) => ({
    ...createTextFileRef(toOptionalString(file.file_name) ?? 'paste.txt', file.extracted_content),
    size: toCount(file.file_size)
  }));
  const names = toRecordArray(message.files_v2 ?? message.files).flatMap(
    (file) => toOptionalString(file.file_name) ?? []
  );
  return [
    ...pasted,
    ...names.filter((name) => !pasted.some((file) => file.name === name)).map((name) => ({ name }))
  ];
}

function readMessage(value: unknown, index: number): MessageTreeNode | undefined {
  const message = toRecord(value);
  const role = toMessageRole(message.sender);
  if (role !== 'user' && role !== 'assistant') return undefined;
  const parent = toOptionalId(message.parent_message_uuid);
  const blocks = readMessageContent(message.content);
  const content =
    blocks.parts.length || blocks.results.length
      ? blocks
      : readMessageContent(toOptionalString(message.text));
  const files = [...blocks.files, ...listMessageFiles(message)];
  const node = {
    id: toOptionalId(message.uuid) ?? `#${index}`,
    parent: parent === ROOT_PARENT_UUID ? null : parent,
    time: toTimestamp(message.created_at),
    files
  };
  if (role === 'user') {
    const prompt = joinParagraphs(listContentTexts(content));
    return prompt || files.length ? { ...node, prompt } : node;
  }
  const ending = message.stop_reason === 'user_canceled' ? STOPPED_OUTCOME : undefined;
  return { ...node, parts: content.parts.flatMap(expandPart), results: content.results, ending };
}

/** Old exports are unordered, and give a prompt and its reply the same timestamp. */
function sortChronologically(nodes: MessageTreeNode[]): MessageTreeNode[] {
  // If a timestamp is missing or two prompts share one, keep the file order.
  const times = nodes.flatMap(({ prompt, time }) => (prompt === undefined ? [] : [time]));
  if (nodes.some(({ time }) => !time) || new Set(times).size < times.length) return nodes;
  return nodes.sort(compareNodeTimes);
}

/** The names of the zips that contain conversations. The URLs are signed, so they are not returned. */
function listConversationZips(files: UnknownRecord[]): string[] {
  const names = files.flatMap(
    (file) =>
      toOptionalString(file.filename ?? file.file_name) ??
      toOptionalString(file.export_url)?.split('?')[0]?.split('/').at(-1) ??
      []
  );
  const conversationZips = names.filter((name) => name.includes('conversations'));
  return conversationZips.length ? conversationZips : ['conversations-000.zip'];
}

const listDownloads = (value: unknown) =>
  toRecordArray(toRecord(value).data_files).filter((file) => file.export_url);

/** Keeps only the names, since each project also holds its documents. */
async function readProjectNames(file: ImportSource): Promise<Map<unknown, unknown>> {
  return new Map(toRecordArray([await file.json()].flat()).map(({ uuid, name }) => [uuid, name]));
}

/** The official export had no link from a conversation to its project in 2026. One saved from the web app has. */
async function findProjectName(
  conversation: UnknownRecord,
  source: ImportSource
): Promise<string | undefined> {
  const project = toRecord(conversation.project);
  const id = toOptionalId(conversation.project_uuid ?? project.uuid);
  if (!id || toOptionalString(project.name)) return toOptionalString(project.name);
  const file = source.findSibling(`projects/${id}.json`) ?? source.findSibling('projects.json');
  const names = await readOptionalMetadataFile(file, readProjectNames);
  return toOptionalString(names?.get(id)) ?? formatUnnamedGroup('Claude project', id);
}

export const claudeAiFormat: ImportFormat = {
  id: 'claude-ai',
  name: 'Claude.ai',
  exportMenu: 'Settings > Privacy > Export data',
  companions: /(^|\/)(users|projects|memories)\.json$/,

  async canRead(source) {
    const { values, has } = await source.sniff();
    return has('chat_messages') || listDownloads(values[0]).length > 0;
  },

  read: (source) =>
    readEachConversation(source, async function* (conversation) {
      const downloads = listDownloads(conversation);
      if (downloads.length) return yield { code: 'manifest', zips: listConversationZips(downloads) };
      if (!Array.isArray(conversation.chat_messages)) throw createMalformedRecordError('chat_messages');
      const { nodes, problems } = readMessageList(conversation.chat_messages, readMessage);
      yield* problems;
      const transcript = buildTranscriptFromTree(
        sortChronologically(nodes),
        toOptionalId(conversation.current_leaf_message_uuid)
      );
      for (const turn of transcript.turns) turn.model = toOptionalString(conversation.model);
      yield buildSessionRecord(transcript, {
        source: 'claude-ai',
        id: toOptionalId(conversation.uuid),
        title: conversation.name,
        pinned: conversation.is_starred,
        groups: [await findProjectName(conversation, source)],
        createdAt: toTimestamp(conversation.created_at),
        convertTurn: createArtifactConverter(readArtifactCall),
        modified: source.modified
      });
    })
};
