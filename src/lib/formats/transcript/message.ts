// The format-independent message that a reader produces from one record, and helpers that build its fields.
import {
  isRecord,
  parseJsonOrText,
  toCount,
  toOptionalId,
  toOptionalString,
  toRecord
} from '$lib/model/json';
import type { FileChange, NoticePart, TurnPart, ToolPart, ToolState, Turn } from '$lib/model/turn';
import type { TokenCounts } from '$lib/model/usage';
import { escapeMarkdown, formatCodeBlock } from '../markdown';
import type { ImportFileRef } from './files';

export interface ImportedToolResult {
  /**
   * If undefined, the result is matched to the earliest pending call of the turn's last round, or else to the
   * latest call.
   */
  callId?: string;
  /** The tool name to use if the call is missing from the file. */
  name?: string;
  output: string;
  state: ToolState;
  /** Set if the tool recorded line counts itself. */
  changes?: FileChange[];
  /** The images that are embedded in the output. */
  images?: ImportFileRef[];
}

export interface ImportedMessage {
  id?: string;
  time?: number;
  /** Defined, even if empty, on a message that starts a turn. */
  prompt?: string;
  /** Whether `prompt` is a command. A command with no model response becomes a notice instead of a turn. */
  command?: boolean;
  /**
   * Whether this is the output of a command that the tool ran locally. That command is not a turn, even if a
   * response follows.
   */
  local?: boolean;
  files?: ImportFileRef[];
  parts?: TurnPart[];
  results?: ImportedToolResult[];
  model?: string;
  /**
   * The token usage of one model call, or the total of `requestCount` calls that the source does not list. A later
   * value with the same `call` replaces it.
   */
  usage?: TokenCounts & { call?: string; requestCount?: number };
  ending?: Pick<Turn, 'status' | 'error'>;
}

const ROLE_BY_ALIAS = new Map<string, 'user' | 'assistant' | 'system' | 'tool'>([
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['model', 'assistant'],
  ['gemini', 'assistant'],
  ['system', 'system'],
  ['developer', 'system'],
  ['tool', 'tool'],
  ['function', 'tool']
]);

/** Maps any tool's role name, case-insensitively, to a canonical role. */
export const toMessageRole = (value: unknown) =>
  ROLE_BY_ALIAS.get(toOptionalString(value)?.trim().toLowerCase() ?? '');

export const joinParagraphs = (values: unknown[]): string => values.filter(toOptionalString).join('\n\n');

export const STOPPED_OUTCOME: ImportedMessage['ending'] = { status: 'stopped' };

export const createFailedOutcome = (message: unknown): ImportedMessage['ending'] => ({
  status: 'failed',
  error: { message: toOptionalString(message) ?? '' }
});

const createPartFactory =
  (type: 'text' | 'reasoning' | 'summary') =>
  (value: unknown): TurnPart[] =>
    typeof value === 'string' && value.trim() ? [{ type, text: value }] : [];

export const toTextParts = createPartFactory('text');
export const toReasoningParts = createPartFactory('reasoning');
export const toSummaryParts = createPartFactory('summary');

export const toNoticeParts = (value: unknown, level: NoticePart['level'] = 'info'): TurnPart[] =>
  typeof value === 'string' && value.trim() ? [{ type: 'notice', level, text: value.trim() }] : [];

export const UNKNOWN_TOOL_NAME = 'tool';

/** Creates a tool call in the `requested` state. `input` may be a JSON string. */
export const createToolCallPart = (id: unknown, name: unknown, input: unknown): ToolPart => ({
  type: 'tool',
  callId: toOptionalId(id) ?? '',
  name: toOptionalString(name) ?? UNKNOWN_TOOL_NAME,
  input: typeof input === 'string' ? parseJsonOrText(input) : (input ?? {}),
  round: 0,
  state: 'requested'
});

const MEDIA_TYPE_PATTERN = /image|audio|document|^(input_)?file$/;

/** Converts a tool's output (a string, content blocks or any other JSON) to text. */
export function stringifyToolOutput(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(stringifyToolOutput).filter(Boolean).join('\n');
  if (!isRecord(value)) return String(value ?? '');
  if (typeof value.text === 'string') return value.text;
  return MEDIA_TYPE_PATTERN.test(toOptionalString(value.type) ?? '')
    ? `[${value.type}]`
    : JSON.stringify(value);
}

export const createImportedToolResult = (
  callId: unknown,
  output: unknown,
  state: ToolState = 'done'
): ImportedToolResult => ({
  callId: toOptionalId(callId),
  output: stringifyToolOutput(output),
  state
});

/** Reads token counts from any of their common field names. */
export function parseTokenUsage(value: unknown, callId?: string): ImportedMessage['usage'] {
  const usage = toRecord(value);
  const cached = toCount(usage.cache_creation_input_tokens) + toCount(usage.cache_read_input_tokens);
  const input = toCount(usage.input_tokens ?? usage.prompt_tokens ?? usage.input) + cached;
  const output = toCount(usage.output_tokens ?? usage.completion_tokens ?? usage.output);
  if (!input) return undefined;
  const promptDetails = toRecord(usage.prompt_tokens_details);
  return {
    input,
    output: output + toCount(usage.thoughts),
    cacheRead: toCount(
      usage.cache_read_input_tokens ??
        usage.cached_input_tokens ??
        usage.cached ??
        promptDetails.cached_tokens
    ),
    cacheWrite: toCount(usage.cache_creation_input_tokens),
    cacheWrite1h: toCount(toRecord(usage.cache_creation).ephemeral_1h_input_tokens),
    reasoning: toCount(
      usage.reasoning_output_tokens ??
        usage.thoughts ??
        toRecord(usage.completion_tokens_details).reasoning_tokens
    ),
    webSearchCount: toCount(toRecord(usage.server_tool_use).web_search_requests),
    call: callId
  };
}

/** Converts an artifact or canvas, which the tool displayed next to the chat, to text parts of the response. */
export function toArtifactParts(title: unknown, content: unknown, kind: unknown): TurnPart[] {
  const language = /[\w+#-]*$/.exec(toOptionalString(kind)?.slice(-40) ?? '')![0];
  const body = /^(markdown|document)$/.test(language)
    ? toOptionalString(content)
    : formatCodeBlock(toOptionalString(content), language);
  const heading = toOptionalString(title)?.trim();
  return body ? toTextParts(heading ? `**${escapeMarkdown(heading)}**\n\n${body}` : body) : [];
}

/** Returns a Markdown link, or an empty string if `rawUrl` is not an HTTP(S) URL. */
export function formatMarkdownLink(title: unknown, rawUrl: unknown): string {
  const url = toOptionalString(rawUrl);
  const host = url && /^https?:\/\/(?:www\.)?([^/?#]+)/i.exec(url)?.[1];
  if (!host) return '';
  const label = escapeMarkdown(toOptionalString(title) ?? host).replaceAll('|', '\\|');
  return `[${label}](<${url.replace(/[<>\\\s|]/g, encodeURIComponent)}>)`;
}

/** Formats the distinct `links` as a parenthesized list to append to the cited text. */
export function formatCitationList(links: string[]): string {
  const distinct = [...new Set(links)].filter(Boolean);
  return distinct.length ? ` (${distinct.join(', ')})` : '';
}
