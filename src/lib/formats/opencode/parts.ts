// Converts the content that opencode's two export schemas have in common.
import {
  toCount,
  toOptionalString,
  toRecord,
  toRecordArray,
  toTimestamp,
  type UnknownRecord
} from '$lib/model/json';
import type { FileChange, ToolPart, ToolState, TurnPart } from '$lib/model/turn';
import { inferFileChanges } from '../transcript/changes';
import { createUrlFileRef, type ImportFileRef } from '../transcript/files';
import { removeOutputMarkup } from '../transcript/markup';
import {
  createFailedOutcome,
  createImportedToolResult,
  createToolCallPart,
  STOPPED_OUTCOME,
  toReasoningParts,
  toTextParts,
  type ImportedMessage,
  type ImportedToolResult
} from '../transcript/message';
import { getLastPathSegment } from '../transcript/session';

export const toFileRef = ({ url, uri, filename, name, mime }: UnknownRecord): ImportFileRef => ({
  ...createUrlFileRef(url ?? uri, getLastPathSegment(filename ?? name)),
  mediaType: toOptionalString(mime)
});

/** Prefers the line counts that opencode recorded. It records none for `write`, and early versions none at all. */
function readFileChanges(call: ToolPart, { filediff, files }: UnknownRecord): FileChange[] | undefined {
  const recorded = toRecordArray(files ?? [filediff]).flatMap((diff) => {
    const path = toOptionalString(diff.file ?? diff.relativePath ?? diff.filePath);
    return path ? { path, added: toCount(diff.additions), removed: toCount(diff.deletions) } : [];
  });
  if (recorded.length) return recorded;
  const { filePath, path, oldString, newString, content, patchText } = toRecord(call.input);
  const input = { path: filePath ?? path, old_string: oldString, new_string: newString, content };
  return inferFileChanges({ ...call, input: { ...input, patch: patchText } });
}

const getErrorText = (error: unknown): string =>
  toOptionalString(error) ?? toOptionalString(toRecord(error).message) ?? '';

function getFailedToolState(error: unknown): ToolState {
  const [{ type }, text] = [toRecord(error), getErrorText(error)];
  if (type === 'aborted' || text === 'Tool execution aborted') return 'cancelled';
  return type === 'permission.rejected' || /^(Error: )?The user rejected/.test(text) ? 'denied' : 'error';
}

function readToolResult(call: ToolPart, state: UnknownRecord): ImportedToolResult[] {
  if (state.status === 'error')
    return [
      createImportedToolResult(call.callId, getErrorText(state.error), getFailedToolState(state.error))
    ];
  if (state.status !== 'completed') return [];
  const blocks = toRecordArray(state.content ?? state.attachments);
  const result = createImportedToolResult(
    call.callId,
    state.output ?? blocks.filter(({ type }) => type === 'text')
  );
  return [
    {
      ...result,
      output: removeOutputMarkup(result.output),
      changes: readFileChanges(call, toRecord(state.metadata)),
      images: blocks.filter(({ type }) => type === 'file').map(toFileRef)
    }
  ];
}

/** Version 1.3.16 followed this time. It was the first to subtract reasoning from `output`. */
const REASONING_SPLIT_TIMESTAMP = Date.UTC(2026, 3, 4, 22);

/** opencode counts cached tokens apart from `input`. Its early versions record no `total`. */
function readTokenUsage(info: UnknownRecord): ImportedMessage['usage'] {
  const tokens = toRecord(info.tokens);
  const { read, write } = toRecord(tokens.cache);
  const [cacheRead, cacheWrite, reasoning] = [toCount(read), toCount(write), toCount(tokens.reasoning)];
  const [input, output] = [toCount(tokens.input) + cacheRead + cacheWrite, toCount(tokens.output)];
  if (!input) return undefined;
  // Gemini has always reported reasoning apart.
  const isEarlyVersion =
    (getMessageTime(info) ?? Infinity) < REASONING_SPLIT_TIMESTAMP &&
    toOptionalString(info.modelID)?.includes('gemini') === false;
  const includesReasoning = tokens.total
    ? tokens.total === input + output
    : isEarlyVersion && reasoning <= output;
  return { input, output: includesReasoning ? output : output + reasoning, cacheRead, cacheWrite, reasoning };
}

export function readErrorEnding(error: unknown): ImportedMessage['ending'] {
  const { name, type, data, message } = toRecord(error);
  if (name === 'MessageAbortedError' || type === 'aborted') return STOPPED_OUTCOME;
  return error ? createFailedOutcome(toRecord(data).message ?? message ?? name) : undefined;
}

export const getMessageTime = ({ time }: UnknownRecord): number | undefined =>
  toTimestamp(toRecord(time).completed ?? toRecord(time).created);

/** Reads one model call. `blocks` are its parts, of which step markers, snapshots and retries are omitted. */
export function readAssistantMessage(info: UnknownRecord, blocks: UnknownRecord[]): ImportedMessage {
  const parts: TurnPart[] = [];
  const results: ImportedToolResult[] = [];
  for (const block of blocks) {
    if (block.type === 'text' && !block.synthetic) parts.push(...toTextParts(block.text));
    else if (block.type === 'reasoning') parts.push(...toReasoningParts(block.text));
    else if (block.type === 'tool') {
      const state = toRecord(block.state);
      const call = createToolCallPart(block.callID ?? block.id, block.tool ?? block.name, state.input);
      parts.push(call);
      results.push(...readToolResult(call, state));
    }
  }
  const isUnfinished = toRecord(info.time).completed === undefined;
  return {
    time: getMessageTime(info),
    parts,
    results,
    files: blocks.filter(({ type }) => type === 'file').map(toFileRef),
    model: toOptionalString(info.modelID ?? toRecord(info.model).id),
    usage: readTokenUsage(info),
    ending: readErrorEnding(info.error) ?? (isUnfinished ? { status: 'interrupted' } : undefined)
  };
}

/** A command that the user ran with `!` is a turn whose only part is the call. */
export function toShellTurn(id: string | undefined, message: ImportedMessage): ImportedMessage {
  const call = message.parts?.find((part) => part.type === 'tool');
  const prompt = `!${toOptionalString(toRecord(call?.input).command) ?? ''}`;
  return { ...message, id, prompt, ending: message.ending ?? { status: 'done' } };
}
