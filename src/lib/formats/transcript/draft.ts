// A turn under construction while its messages are being read.
import { accumulateCounts, addRequestUsage } from '$lib/core/cost/usage';
import { isResponsePart, type BlobRecord, type TurnRecord } from '$lib/model/record';
import type { TurnPart, Turn } from '$lib/model/turn';
import { READER_VERSION } from '../format';
import { inferFileChanges } from './changes';
import { loadImportedAttachment, type ImportFileRef } from './files';
import type { ImportedMessage } from './message';

export interface TurnDraft extends Pick<ImportedMessage, 'id' | 'command' | 'local' | 'model' | 'ending'> {
  parent?: TurnDraft;
  prompt: string;
  files: ImportFileRef[];
  parts: TurnPart[];
  /** The content of each file part. */
  responseFiles: Map<TurnPart, ImportFileRef>;
  usage: Map<unknown, NonNullable<ImportedMessage['usage']>>;
  startedAt?: number;
  endedAt?: number;
}

export const hasModelResponse = ({ parts }: TurnDraft): boolean => parts.some(isResponsePart);

function sumUsage({ usage }: TurnDraft): Turn['usage'] {
  let total: Turn['usage'];
  for (const { requestCount = 1, ...counts } of usage.values()) {
    if (requestCount > 1) {
      // The size of each request is unknown, so the total selects neither a price tier nor the context size.
      total = {
        input: 0,
        output: 0,
        ...total,
        context: 0,
        requestCount: (total?.requestCount ?? 0) + requestCount
      };
      accumulateCounts(total, counts);
    } else total = { ...addRequestUsage(total, counts), context: counts.input + counts.output };
  }
  return total;
}

function finalizePart(part: TurnPart, index: number): TurnPart {
  if (part.type !== 'tool') return part;
  const state = part.state === 'requested' ? 'cancelled' : part.state;
  const changes = state === 'done' ? (part.changes ?? inferFileChanges(part)) : undefined;
  return { ...part, callId: part.callId || `call_${index}`, state, changes };
}

/**
 * Merges adjacent reasoning parts. Tools log reasoning in fragments, each of which would render as a separate
 * collapsible block.
 */
function mergeReasoningParts(parts: TurnPart[]): TurnPart[] {
  const merged: TurnPart[] = [];
  for (const part of parts) {
    const last = merged.at(-1);
    if (part.type !== 'reasoning' || last?.type !== 'reasoning') merged.push(part);
    else merged[merged.length - 1] = { type: 'reasoning', text: `${last.text}\n\n${part.text}` };
  }
  return merged;
}

/** Does not depend on later turns, so importing a longer log produces the same turn. */
function inferTurnStatus(draft: TurnDraft, live: boolean): Turn['status'] {
  if (!hasModelResponse(draft)) return 'interrupted';
  const last = draft.parts.findLast(isResponsePart);
  return live && last?.type !== 'text' ? 'interrupted' : 'done';
}

/** `fallbackTime` is used if `draft.startedAt` is undefined. */
export async function finalizeTurnDraft(
  draft: TurnDraft,
  { fallbackTime, live, blobs }: { fallbackTime: number; live: boolean; blobs: BlobRecord[] }
): Promise<Omit<TurnRecord, 'uuid'>> {
  const attachments = [];
  for (const file of draft.files) attachments.push(await loadImportedAttachment(file, blobs));
  for (const [part, file] of draft.responseFiles)
    Object.assign(part, await loadImportedAttachment(file, blobs));
  const startedAt = draft.startedAt ?? fallbackTime;
  return {
    prompt: draft.prompt,
    attachments,
    parts: mergeReasoningParts(draft.parts).map(finalizePart),
    ...(draft.ending ?? { status: inferTurnStatus(draft, live) }),
    model: draft.model ? { provider: '', id: draft.model } : undefined,
    usage: sumUsage(draft),
    readerVersion: READER_VERSION,
    startedAt,
    endedAt: draft.endedAt && Math.max(startedAt, draft.endedAt)
  };
}
