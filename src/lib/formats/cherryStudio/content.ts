// Converts the content that Cherry Studio's JSON and SQLite backups have in common.
import {
  getNestedValue,
  parseJsonOrText,
  toArrayOrEmpty,
  toOptionalString,
  toRecord,
  toRecordArray,
  type UnknownRecord
} from '$lib/model/json';
import type { ToolPart, ToolState, TurnPart } from '$lib/model/turn';
import { formatCodeBlock } from '../markdown';
import type { ImportSource } from '../source';
import { readMessageContent } from '../transcript/blocks';
import type { ImportFileRef } from '../transcript/files';
import { splitLeadingThinking } from '../transcript/markup';
import {
  createFailedOutcome,
  formatMarkdownLink,
  joinParagraphs,
  STOPPED_OUTCOME,
  stringifyToolOutput,
  toMessageRole,
  toTextParts,
  type ImportedMessage
} from '../transcript/message';
import { getLastPathSegment } from '../transcript/session';

/** What one block or part contributes to its message. */
export interface ContentItem {
  /** Markdown, which is the prompt in a user's message. */
  text?: unknown;
  parts?: TurnPart[];
  files?: ImportFileRef[];
  /** Web search results in the order of their citation numbers. */
  sources?: unknown[];
  error?: unknown;
}

export const parseJsonRecord = (json: unknown): UnknownRecord =>
  toRecord(typeof json === 'string' && parseJsonOrText(json));

export const readCodeBlock = ({ content, language }: UnknownRecord): ContentItem => ({
  text: formatCodeBlock(toOptionalString(content), toOptionalString(language)?.match(/^\w+/)?.[0])
});

/** A provider's error can quote the request's API key, so any long token in an error is masked. */
const maskTokens = (text: string): string =>
  text.replace(/[\w.-]{20,}/g, (token) => (/[a-z\d]{16}/i.test(token) && /\d/.test(token) ? '•••' : token));

/** `storedPath` is the file's path on the computer that made the backup. */
export function findStoredFile(backup: ImportSource, storedPath: unknown): ImportSource | undefined {
  const storedName = getLastPathSegment(storedPath);
  return storedName ? backup.findSibling(`Data/Files/${storedName}`) : undefined;
}

export function createStoredFileRef(backup: ImportSource, storedPath: unknown, name: unknown): ImportFileRef {
  const file = findStoredFile(backup, storedPath);
  return {
    name: toOptionalString(name) ?? getLastPathSegment(storedPath) ?? 'file',
    load: file && (() => file.bytes())
  };
}

/** `result` is text, any JSON or an MCP result, whose content blocks are unwrapped. */
export function finishToolCall(call: ToolPart, state: ToolState, result: unknown): ContentItem {
  if (state === 'cancelled') return { parts: [{ ...call, state }] };
  const { content, isError } = toRecord(result);
  const output = stringifyToolOutput(Array.isArray(content) ? content : result);
  const isFailed = state === 'error' || isError === true;
  const images = toRecordArray(content).flatMap(({ type, data, mimeType }) =>
    type === 'image' ? { type, source: { data, media_type: mimeType } } : []
  );
  return {
    parts: [{ ...call, state: isFailed ? 'error' : state, output: isFailed ? maskTokens(output) : output }],
    files: readMessageContent(images).files
  };
}

/** Each search provider nests its results differently. */
export function listSearchResults(results: unknown): unknown[] {
  const { results: nestedResults, groundingChunks } = toRecord(results);
  return toArrayOrEmpty(nestedResults ?? groundingChunks ?? results);
}

function formatSourceList(sources: unknown[]): TurnPart[] {
  const lines = sources.map((source, index) => {
    const { url, link, uri, title } = toRecord(
      getNestedValue(source, 'url_citation') ?? getNestedValue(source, 'web') ?? source
    );
    const markdownLink = formatMarkdownLink(title, url ?? link ?? uri ?? source);
    return markdownLink && `- \\[${index + 1}\\] ${markdownLink}`;
  });
  return toTextParts(lines.filter(Boolean).join('\n'));
}

function readEnding(status: unknown, error: unknown): ImportedMessage['ending'] {
  if (status === 'paused') return STOPPED_OUTCOME;
  if (status === 'error' || error)
    return createFailedOutcome(maskTokens(toOptionalString(toRecord(error).message) ?? ''));
  return status === 'success' || !status ? undefined : { status: 'interrupted' };
}

/** Returns undefined if `role` is unknown. A system message has no content. */
export function buildMessage(
  role: unknown,
  status: unknown,
  items: ContentItem[]
): ImportedMessage | undefined {
  const files = items.flatMap((item) => item.files ?? []);
  const messageRole = toMessageRole(role);
  if (messageRole === 'user') {
    const prompt = joinParagraphs(items.map(({ text }) => text));
    return prompt || files.length ? { prompt, files } : {};
  }
  if (messageRole !== 'assistant') return messageRole && {};
  const parts = items.flatMap(({ text, parts }) => parts ?? toTextParts(text).flatMap(splitLeadingThinking));
  return {
    parts: [...parts, ...formatSourceList(items.flatMap(({ sources }) => sources ?? []))],
    files,
    ending: readEnding(status, items.findLast(({ error }) => error)?.error)
  };
}
