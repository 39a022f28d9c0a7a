// Calls the AI SDK's provider models directly. Its `streamText` would add a loop, retries and logging that Skein
// does not want, and several more stream stages for every chunk.
import type {
  LanguageModelV4 as SdkModel,
  LanguageModelV4CallOptions as CallOptions,
  LanguageModelV4StreamPart as SdkPart
} from '@ai-sdk/provider';
import { config } from 'zod/v4/core';
import { pickBy } from 'es-toolkit';
import { TurnFailure } from '$lib/core/errors';
import { getNestedValue, findPositiveInteger, findNonBlankString, parseJsonOrText } from '$lib/model/json';
import { ModelError, type ModelFinishEvent, type ModelEvent } from '$lib/core/model';
import { classifyProviderError } from '../classify';
import type { AdapterCall } from './adapter';
import { filterEventStream, type ChunkFilter } from './eventStream';
import { createFileEvent } from './generatedContent';
import { WebSearchCollector } from './webSearch';

// Zod would otherwise try `new Function`, which the content security policy forbids and reports.
config({ jitless: true });

/** Finish reasons that mean the server aborted the response. The SDK reports Gemini's as a normal end. */
const SERVER_ABORT_REASON_PATTERN =
  /error|abort|cancel|insufficient_system_resource|^(other|language)$|malformed|(unexpected|too_many)_tool|missing_thought/i;

/** The SDK emits an in-stream error either unchanged or wrapped in one of its own error classes. */
function normalizeStreamError(error: unknown): unknown {
  if (error instanceof ModelError) return error;
  if (!(error instanceof Error)) return classifyProviderError(error);
  if (error.cause instanceof TurnFailure) return error.cause;
  const body = findNonBlankString(getNestedValue(error, 'responseBody'));
  const status = findPositiveInteger(getNestedValue(error, 'statusCode'));
  if (status)
    return classifyProviderError(body ? parseJsonOrText(body) : error.message, {
      status,
      headers: new Headers()
    });
  // The second message is all that the SDK reports when it cannot parse Anthropic's first event.
  if (/without a finish reason|normalized Anthropic stream error/.test(error.message))
    return new ModelError('cutOff');
  // The messages of these errors are dumps of the SDK's schemas.
  if (error.name === 'AI_TypeValidationError' || error.name === 'AI_InvalidResponseDataError')
    return new ModelError('rejected', '', { code: 'badAnswer' });
  return error;
}

/**
 * The SDK removes `temperature` for an OpenAI or Claude model that it does not know, although the turn records that it
 * was sent. The server decides instead, and a refusal is reported and remembered.
 */
export function addTemperature(
  fetch: AdapterCall['fetch'],
  temperature: number | undefined
): AdapterCall['fetch'] {
  if (temperature === undefined) return fetch;
  return (url, init) =>
    fetch(url, { ...init, body: JSON.stringify({ ...JSON.parse(String(init?.body)), temperature }) });
}

/**
 * Streams the parts of one call to the model that `createModel` returns. An error in the stream is thrown after the
 * parts that precede it, and takes precedence over whatever the SDK reports about the end of that stream.
 */
export async function* streamSdkParts(
  { fetch, maxOutputTokens, request }: AdapterCall,
  createModel: (fetch: AdapterCall['fetch']) => SdkModel,
  options: CallOptions,
  chunkFilter?: ChunkFilter
): AsyncIterable<SdkPart> {
  let streamError: ModelError | undefined;
  const model = createModel(async (url, init) =>
    filterEventStream(await fetch(url, init), (error) => (streamError = error), chunkFilter)
  );
  try {
    const temperature = request.options?.temperature;
    const reader = (await model.doStream({ maxOutputTokens, temperature, ...options })).stream.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const part = next.value;
      if (part.type === 'error') throw part.error;
      if (part.type === 'finish' && streamError) break;
      yield part;
    }
  } catch (error) {
    throw streamError ?? normalizeStreamError(error);
  }
  if (streamError) throw streamError;
}

type SdkFinish = Extract<SdkPart, { type: 'finish' }>;

/**
 * `undefined` marks an interrupted response. The `Record` type makes a new SDK reason a compile error until it is
 * added here.
 */
const FINISH_REASONS: Record<SdkFinish['finishReason']['unified'], ModelFinishEvent['reason'] | undefined> = {
  stop: 'stop',
  'tool-calls': 'stop',
  other: 'stop',
  length: 'length',
  'content-filter': 'filtered',
  error: undefined,
  interrupted: undefined
};

function toFinishEvent({ finishReason: { unified, raw }, usage }: SdkFinish): ModelFinishEvent {
  if (raw && (unified === 'error' || (unified === 'other' && SERVER_ABORT_REASON_PATTERN.test(raw))))
    throw new ModelError('transient', raw, { code: 'gaveUp' });
  // Anthropic pauses a response after many searches. The user can continue it, as after the output limit.
  const reason = raw === 'pause_turn' ? 'length' : FINISH_REASONS[unified];
  if (!reason || (unified === 'other' && !raw)) throw new ModelError('cutOff');
  const { total = 0, cacheRead, cacheWrite } = usage.inputTokens;
  // The SDK adds the pages that Google Search retrieved to the input. Google does not bill them.
  const input = total - (findPositiveInteger(getNestedValue(usage.raw, 'toolUsePromptTokenCount')) ?? 0);
  const details = pickBy({ cacheRead, cacheWrite, reasoning: usage.outputTokens.reasoning }, Boolean);
  return {
    type: 'finish',
    reason,
    usage: input ? { input, output: usage.outputTokens.total ?? 0, ...details } : undefined
  };
}

export const addSearchCount = (
  finish: ModelFinishEvent,
  webSearchCount: number | undefined
): ModelFinishEvent =>
  webSearchCount ? { ...finish, usage: { input: 0, output: 0, ...finish.usage, webSearchCount } } : finish;

const getCitedSources = ({ citations = [] }: Extract<SdkPart, { type: 'text-end' }>) =>
  citations.flatMap(({ source }) => (source.sourceType === 'url' ? source : []));

/** `hasCitationBlocks` is for Anthropic, which starts a new text block before and after each cited passage. */
export async function* toModelEvents(
  parts: AsyncIterable<SdkPart>,
  { hasCitationBlocks = false } = {}
): AsyncIterable<ModelEvent> {
  // The SDK emits a partially streamed tool call when the stream ends, so calls are buffered until a later delta or
  // the finish event shows that they are complete.
  const calls: Extract<ModelEvent, { type: 'tool' }>[] = [];
  const searches = new WebSearchCollector();
  // With `hasCitationBlocks`: the block that consecutive text blocks are joined into, and the text of the last one.
  let joinedBlock: string | undefined;
  let passage = '';
  for await (const part of parts) {
    if (part.type === 'reasoning-start' || part.type === 'tool-call' || part.type === 'tool-result')
      joinedBlock = undefined;
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const type = part.type.startsWith('text') ? 'text' : 'reasoning';
        const delta = 'delta' in part ? part.delta : '';
        const joinsText = hasCitationBlocks && type === 'text';
        const block = joinsText ? (joinedBlock ??= `text:${part.id}`) : `${type}:${part.id}`;
        // Anthropic's citations refer to search results that later turns do not send.
        const meta = joinsText ? undefined : part.providerMetadata;
        if (delta && calls.length) yield* calls.splice(0);
        if (delta || meta) yield { type, block, delta, ...(meta && { meta }) };
        if (joinsText) passage = part.type === 'text-start' ? '' : passage + delta;
        // OpenAI's text already has a link for each citation.
        const citation = part.type === 'text-end' && searches.citeSources(getCitedSources(part));
        if (citation && joinsText) yield { type: 'citation', passage, citation };
        break;
      }
      case 'tool-result':
        yield searches.readResult(part);
        break;
      case 'tool-call': {
        if (part.providerExecuted) {
          searches.addCall(part);
          break;
        }
        const { toolCallId: callId, toolName: name, providerMetadata: meta } = part;
        calls.push({
          type: 'tool',
          callId,
          name,
          input: part.input.trim() ? parseJsonOrText(part.input) : {},
          meta
        });
        break;
      }
      case 'tool-input-delta':
        if (part.delta) yield { type: 'toolInput', delta: part.delta };
        break;
      case 'file':
        if (part.data.type === 'data') yield createFileEvent(part.mediaType, part.data.data);
        else searches.addSource({ url: String(part.data.url) });
        break;
      case 'source':
        if (part.sourceType === 'url') searches.addSource(part);
        break;
      case 'finish': {
        yield* searches.readGrounding(part.providerMetadata?.google?.groundingMetadata);
        yield* searches.listSources();
        const finish = toFinishEvent(part);
        yield* calls.filter(({ input }) => finish.reason === 'stop' || typeof input !== 'string');
        yield addSearchCount(finish, searches.searchCount);
        return;
      }
      // These have no content for the transcript. Errors are thrown before they reach this loop.
      case 'custom':
      case 'error':
      case 'ping':
      case 'raw':
      case 'reasoning-file':
      case 'response-metadata':
      case 'stream-start':
      case 'tool-approval-request':
      case 'tool-input-end':
      case 'tool-input-start':
        break;
    }
  }
  throw new ModelError('cutOff');
}
