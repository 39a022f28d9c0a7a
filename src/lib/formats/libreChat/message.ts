import {
  toArrayOrEmpty,
  toCount,
  toOptionalId,
  toOptionalString,
  toRecord,
  toRecordArray,
  toTimestamp,
  type UnknownRecord
} from '$lib/model/json';
import type { ToolPart, TurnPart } from '$lib/model/turn';
import { listContentTexts, readMessageContent } from '../transcript/blocks';
import { createTextFileRef, createUrlFileRef, type ImportFileRef } from '../transcript/files';
import {
  createFailedOutcome,
  createToolCallPart,
  joinParagraphs,
  STOPPED_OUTCOME,
  stringifyToolOutput,
  toReasoningParts,
  toSummaryParts,
  type ImportedMessage
} from '../transcript/message';
import type { MessageTreeNode } from '../transcript/tree';
import { convertAnswerText } from './markup';

const ROOT_MESSAGE_ID = '00000000-0000-0000-0000-000000000000';

/** The Assistants endpoints wrap text in `{ value }`. */
const unwrapText = (text: unknown): string => toOptionalString(toRecord(text).value ?? text) ?? '';

/** The export has the text that LibreChat extracted from a document, and no other content of a file. */
function toFileRef({ filename, filepath, type, bytes, text }: UnknownRecord): ImportFileRef {
  const name = toOptionalString(filename);
  if (toOptionalString(text)) return createTextFileRef(name ?? 'file', text);
  return { mediaType: toOptionalString(type), size: toCount(bytes), ...createUrlFileRef(filepath, name) };
}

function createFinishedCall(id: unknown, name: unknown, input: unknown, result: unknown): ToolPart {
  const call = createToolCallPart(id, name, input);
  if (result === undefined || result === null) return call;
  const output = stringifyToolOutput(result);
  return { ...call, output, state: /^Error processing tool/i.test(output) ? 'error' : 'done' };
}

/** An agent's call has its fields at the top. An assistant's has them under the key that `type` names. */
function readToolCall(call: UnknownRecord): ToolPart {
  if (call.name) return createFinishedCall(call.id, call.name, call.args, call.output);
  const { name, input, output, outputs, arguments: args } = toRecord(call[toOptionalString(call.type) ?? '']);
  const logs = toRecordArray(outputs).map(({ logs }) => logs);
  const result = call.type === 'function' ? output : logs;
  return createFinishedCall(call.id, name ?? call.type, args ?? (input && { code: input }), result);
}

/** The Plugins endpoint recorded calls beside the text. */
const readPluginCalls = ({ plugins, plugin }: UnknownRecord): TurnPart[] =>
  toRecordArray(toArrayOrEmpty(plugins).length ? plugins : [plugin])
    .filter(({ latest }) => latest)
    .map(({ latest, inputs, outputs }) => createFinishedCall(undefined, latest, { inputs }, outputs));

function readPrompt({ quotes, files }: UnknownRecord, text: unknown): ImportedMessage {
  const quotations = toArrayOrEmpty(quotes).map((quote) => toOptionalString(quote)?.replace(/^/gm, '> '));
  return { prompt: joinParagraphs([...quotations, text]), files: toRecordArray(files).map(toFileRef) };
}

function readContentPart(part: UnknownRecord, attachments: UnknownRecord[]): ImportedMessage {
  switch (part.type) {
    case 'text':
      return { parts: convertAnswerText(unwrapText(part.text), attachments) };
    case 'think':
      return { parts: toReasoningParts(unwrapText(part.think).replace(/^<think>\s*|<\/think>\s*$/g, '')) };
    case 'tool_call':
      return { parts: [readToolCall(toRecord(part.tool_call))] };
    case 'summary': {
      const summary = joinParagraphs(listContentTexts(readMessageContent(part.content ?? part.text)));
      return part.failed || part.summarizing ? {} : { parts: toSummaryParts(summary) };
    }
    case 'steer':
      return { ...readPrompt(part, part.steer), time: toTimestamp(part.createdAt) };
    case 'error':
      return { ending: createFailedOutcome(part.error ?? unwrapText(part.text)) };
    case 'image_file':
      return { files: [toFileRef(toRecord(part.image_file))] };
    case 'image_url':
      return { files: readMessageContent(part).files };
    default:
      return {};
  }
}

/** The usage is the total of a response. Each run of tool calls in its `content` is followed by another request. */
function readTokenUsage(
  { input, output, cacheRead, cacheWrite }: UnknownRecord,
  content: UnknownRecord[]
): ImportedMessage['usage'] {
  const isCall = (index: number) => content[index]?.type === 'tool_call';
  const requestCount = 1 + content.filter((_, index) => isCall(index) && !isCall(index + 1)).length;
  const cache = { cacheRead: toCount(cacheRead), cacheWrite: toCount(cacheWrite) };
  const inputCount = toCount(input) + cache.cacheRead + cache.cacheWrite;
  return inputCount ? { input: inputCount, output: toCount(output), ...cache, requestCount } : undefined;
}

/** Returns one message for each content part, since a `steer` part starts a turn in the middle of a response. */
function readResponse(message: UnknownRecord): ImportedMessage[] {
  const attachments = toRecordArray(message.attachments);
  const content = toRecordArray(message.content);
  const text = unwrapText(message.text);
  const steps = content.length
    ? content.map((part) => readContentPart(part, attachments))
    : [
        message.error
          ? { ending: createFailedOutcome(text) }
          : { parts: [...readPluginCalls(message), ...convertAnswerText(text, attachments)] }
      ];
  const files = [...toRecordArray(message.files), ...attachments.filter(({ filename }) => filename)];
  const ending = steps.at(-1)?.ending ?? (message.unfinished ? STOPPED_OUTCOME : undefined);
  if (files.length || ending) steps.push({ files: files.map(toFileRef), ending });

  const modelId = toOptionalString(message.model);
  // An agent's or assistant's message has its ID in `model`, and its name in `sender`.
  const model = /^(agent|asst)_/.test(modelId ?? '') ? toOptionalString(message.sender) : modelId;
  const lastStep = steps.findLast(({ parts, files, ending }) => parts?.length || files?.length || ending);
  if (lastStep) lastStep.usage = readTokenUsage(toRecord(toRecord(message.metadata).usage), content);
  return steps.map((step) => ({ ...step, model }));
}

/** Returns a chain of nodes, of which the last has the message's ID. Undefined if `message` has no author. */
export function readLibreChatMessage(message: UnknownRecord, index: number): MessageTreeNode[] | undefined {
  if (typeof message.isCreatedByUser !== 'boolean') return undefined;
  const messageId = toOptionalId(message.messageId) ?? `#${index}`;
  const { parentMessageId: parentId } = message;
  const parent = parentId === null || parentId === ROOT_MESSAGE_ID ? null : toOptionalId(parentId);
  const text =
    unwrapText(message.text) || joinParagraphs(listContentTexts(readMessageContent(message.content)));
  const steps = message.isCreatedByUser ? [readPrompt(message, text)] : readResponse(message);
  const getNodeId = (stepIndex: number) =>
    stepIndex === steps.length - 1 ? messageId : `${messageId}/${stepIndex}`;
  return steps.map((step, stepIndex) => ({
    ...step,
    id: getNodeId(stepIndex),
    parent: stepIndex ? getNodeId(stepIndex - 1) : parent,
    time: step.time ?? toTimestamp(message.createdAt)
  }));
}
