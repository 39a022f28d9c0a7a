// Reads a server-sent event stream before the SDK does, because the SDK recognizes only one error shape for each
// API, and ignores `[DONE]` and unknown fields.
import { createParser } from 'eventsource-parser';
import { ModelError } from '$lib/core/model';
import { getNestedValue, isRecord, parseJsonOrText } from '$lib/model/json';
import { classifyProviderError, getProviderErrorMessage } from '../classify';
import { readBatches } from './batchReader';

export interface ChunkFilter {
  /** Returns the chunk that the SDK receives in place of `chunk`. */
  normalizeChunk(chunk: Record<string, unknown>): object;
  /** Adds the text of `next` to `previous` and returns true, if both are normalized chunks that have only such text. */
  appendChunk(previous: object, next: object): boolean;
  /** Returns a last chunk for the SDK when the server sends `[DONE]`. */
  getFinalChunk(): object;
}

const KEEP_ALIVE_PATTERN = /^\W*(ping|keep.?alive|heartbeat|null)?\W*$/i;
/** The start of a field name, at which the stream was cut. */
const PARTIAL_FIELD_PATTERN = /^(d|da|dat|e|ev|eve|even|i)$/;

/** Returns the error body that `chunk` is or contains. */
function findErrorBody(chunk: unknown): unknown {
  if (Array.isArray(chunk)) return findErrorBody(chunk[0]);
  if (!isRecord(chunk)) return undefined;
  const nestedErrors = [
    chunk.error,
    getNestedValue(chunk, 'errors', 0),
    getNestedValue(chunk, 'choices', 0, 'error'),
    getNestedValue(chunk, 'response', 'error'),
    getNestedValue(chunk, 'x_groq', 'error'),
    getNestedValue(chunk, 'base_resp', 'status_code') && chunk.base_resp
  ];
  // Some servers put an empty error object in every chunk.
  const error = nestedErrors.find((error) => (isRecord(error) ? Object.values(error).some(Boolean) : error));
  if (error) return error === true ? chunk : { error };
  const hasType = chunk.type === 'error' || chunk.object === 'error';
  const isBareMessage = !chunk.choices && !chunk.type && getProviderErrorMessage(chunk);
  return hasType || (isBareMessage && !KEEP_ALIVE_PATTERN.test(isBareMessage)) ? chunk : undefined;
}

/**
 * Returns a response with the data events of `response`. It ends at `[DONE]`, or at the first error, which is passed
 * to `onError`: an errored stream would discard the chunks that it has queued.
 */
export function filterEventStream(
  response: Response,
  onError: (error: ModelError) => void,
  chunkFilter?: ChunkFilter
): Response {
  const decoder = new TextDecoder();
  const encoder = new TextEncoder();
  let partialLine = '';
  const chunks: object[] = [];
  let hasEnded = false;
  /** Lines since the last event that are no SSE field, such as a plain JSON error body. */
  let unframedText = '';

  function writeChunk(chunk: object) {
    const previous = chunks.at(-1);
    if (!previous || !chunkFilter?.appendChunk(previous, chunk)) chunks.push(chunk);
  }
  function endStream(error?: ModelError) {
    if (hasEnded) return;
    hasEnded = true;
    if (error) onError(error);
  }
  /** `isComplete` means that `[DONE]` follows, so plain text is no error unless it says so. */
  function getUnframedError(isComplete: boolean): ModelError | undefined {
    const text = unframedText.trim();
    const body = findErrorBody(parseJsonOrText(text));
    if (body) return classifyProviderError(body);
    if (!text || PARTIAL_FIELD_PATTERN.test(text) || KEEP_ALIVE_PATTERN.test(text)) return undefined;
    return isComplete && !/error/i.test(text)
      ? undefined
      : new ModelError('cutOff', getProviderErrorMessage(text));
  }

  const parser = createParser({
    onEvent({ event, data }) {
      if (hasEnded) return;
      if (data.trim() === '[DONE]') {
        const error = getUnframedError(true);
        if (!error && chunkFilter) chunks.push(chunkFilter.getFinalChunk());
        return endStream(error);
      }
      const chunk = parseJsonOrText(data);
      const body =
        findErrorBody(chunk) ??
        (unframedText ? findErrorBody(parseJsonOrText(unframedText)) : undefined) ??
        (event === 'error' ? chunk : undefined);
      unframedText = '';
      if (body !== undefined) endStream(classifyProviderError(body));
      else if (isRecord(chunk)) writeChunk(chunkFilter?.normalizeChunk(chunk) ?? chunk);
      else if (/^\s*[[{]/.test(data)) endStream(new ModelError('cutOff'));
      else if (event !== 'ping' && !KEEP_ALIVE_PATTERN.test(data)) endStream(classifyProviderError(chunk));
    },
    onError({ field, value = '', line = '' }) {
      if (field === 'error') endStream(classifyProviderError(parseJsonOrText(value)));
      else unframedText += `${line}\n`;
    }
  });

  function feedParser(batch: Uint8Array[] | undefined) {
    if (!batch) {
      // An error is often not followed by a blank line.
      parser.feed(`${partialLine}\n\n`);
      return endStream(getUnframedError(false));
    }
    // The parser discards an unknown field unless it gets the whole line at once.
    const text = batch.map((bytes) => decoder.decode(bytes, { stream: true })).join('');
    const lineEnd = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    if (lineEnd) parser.feed(partialLine + text.slice(0, lineEnd));
    partialLine = lineEnd ? text.slice(lineEnd) : partialLine + text;
  }

  const reader = response.body?.getReader();
  if (!reader) return new Response();
  const batches = readBatches(reader);
  const filtered = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        while (!chunks.length && !hasEnded) feedParser((await batches.next()).value);
        const events = chunks.splice(0).map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`);
        if (events.length) controller.enqueue(encoder.encode(events.join('')));
        if (!hasEnded) return;
        controller.close();
        await reader.cancel().catch(() => {});
      },
      cancel: (reason) => reader.cancel(reason)
    },
    { highWaterMark: 0 }
  );
  return new Response(filtered);
}
