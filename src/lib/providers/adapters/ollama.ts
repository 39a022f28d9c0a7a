// Uses Ollama's native API, because its OpenAI-compatible route can neither set the context length nor disable
// truncation.
import { v4 as uuid } from 'uuid';
import { isRecord, parseJsonOrText } from '$lib/model/json';
import { ModelError, type ContextMessage, type ModelEvent, type UserContent } from '$lib/core/model';
import { classifyProviderError, getProviderErrorMessage } from '../classify';
import { streamWithFallbacks } from '../fallbacks';
import { createJsonPostInit } from '../http';
import { splitThinkTags } from './thinkTags';
import type { AdapterCall, ProviderAdapter } from './adapter';

interface Chunk {
  error?: unknown;
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  /** The tokens of `prompt_eval_count` that were read from the cache. */
  prompt_eval_cached_count?: number;
  eval_count?: number;
}

function encodeImage({ name, mediaType, bytes }: Extract<UserContent, { type: 'file' }>): string {
  if (!mediaType.startsWith('image/')) throw new ModelError('rejected', name, { code: 'badAttachment' });
  return bytes.toBase64();
}

function toOllamaMessages({ role, content: parts }: ContextMessage): object[] {
  const joinPartText = (type: 'text' | 'reasoning') =>
    parts.flatMap((part) => (part.type === type ? part.text : [])).join('\n\n');
  const content = joinPartText('text');
  if (role === 'user')
    return [{ role, content, images: parts.filter((part) => part.type === 'file').map(encodeImage) }];

  const calls = parts.filter((part) => part.type === 'tool');
  if (!calls.length) return content ? [{ role, content }] : [];
  const tool_calls = calls.map(({ callId, name, input }) => ({
    id: callId,
    function: { name, arguments: isRecord(input) ? input : {} }
  }));
  return [
    { role, content, thinking: joinPartText('reasoning'), tool_calls },
    ...calls.map((call) => ({
      role: 'tool',
      tool_call_id: call.callId,
      tool_name: call.name,
      content: call.output
    }))
  ];
}

async function* readLines(response: Response): AsyncIterable<string> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let partialLine = '';
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const completeLines = (partialLine + next.value).split('\n');
    partialLine = completeLines.pop()!;
    yield* completeLines;
  }
  yield partialLine;
}

// Some versions reject a level for a model whose thinking is only on or off.
const FALLBACK_TRIGGERS = { useBooleanThink: /think value/i };

async function* streamChatEvents(
  { provider, model, request, maxOutputTokens, fetch }: AdapterCall,
  fallbacks: ReadonlySet<keyof typeof FALLBACK_TRIGGERS>
): AsyncIterable<ModelEvent> {
  const { system, messages, tools } = request;
  const { effort, temperature } = request.options ?? {};
  const body = {
    model: model.id,
    messages: [
      ...(system ? [{ role: 'system', content: system }] : []),
      ...messages.flatMap(toOllamaMessages)
    ],
    tools: tools.length ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    options: { num_ctx: model.contextLength, num_predict: maxOutputTokens, temperature },
    think: effort === 'none' ? false : effort && (fallbacks.has('useBooleanThink') || effort),
    truncate: false,
    shift: false
  };
  const response = await fetch(`${provider.baseUrl}/api/chat`, createJsonPostInit(body));

  for await (const line of readLines(response)) {
    if (!line.trim()) continue;
    const chunk = parseJsonOrText(line);
    // A line that is not JSON is either cut off or a proxy's error message.
    if (!isRecord(chunk))
      throw new ModelError('cutOff', line.startsWith('{') ? '' : getProviderErrorMessage(line));
    const { error, message, done, done_reason }: Chunk = chunk;
    if (error) throw classifyProviderError(chunk);
    if (message?.thinking) yield { type: 'reasoning', block: 'reasoning', delta: message.thinking };
    if (message?.content) yield { type: 'text', block: 'text', delta: message.content };
    for (const { id = uuid(), function: toolFunction } of message?.tool_calls ?? [])
      yield { type: 'tool', callId: id, name: toolFunction.name, input: toolFunction.arguments ?? {} };
    if (!done) continue;
    const { prompt_eval_count: input, prompt_eval_cached_count: cacheRead, eval_count }: Chunk = chunk;
    const usage = input ? { input, output: eval_count ?? 0, ...(cacheRead && { cacheRead }) } : undefined;
    yield { type: 'finish', reason: done_reason === 'length' ? 'length' : 'stop', usage };
    return;
  }
  throw new ModelError('cutOff');
}

export const streamModelEvents: ProviderAdapter = (call) =>
  streamWithFallbacks(call, FALLBACK_TRIGGERS, (fallbacks) =>
    splitThinkTags(streamChatEvents(call, fallbacks))
  );
