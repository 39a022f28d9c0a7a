// Decides what a request leaves out, so that one attachment or prompt cannot fail every later turn.
import { omit } from 'es-toolkit';
import { isSameModel, type ModelInfo, type ModelRef } from '$lib/model/provider';
import type { Attachment } from '$lib/model/attachment';
import { isSummaryPart, type NoticePart, type Turn, type TurnPart } from '$lib/model/turn';
import { getAttachmentRepresentation, getAttachmentKind } from './attachments';
import { getTurnsSinceSummary } from './context';
import { MAX_IMAGE_BYTES } from './model';
import { COMPACTION_THRESHOLD_RATIO, estimatePromptTokens, estimateTokens } from './tokens';

export type Omission = NonNullable<NoticePart['omitted']>;

/** In base64, this is within Anthropic's limit of 32 MB for a request. */
const MAX_REQUEST_FILE_BYTES = 23_000_000;
const OMITTED_PROMPT_TEXT = '(This message was too long and is not available.)';

export interface ContextPlan {
  /** The turns as the model gets them. An attachment that is left out has no `hash`. */
  turns: Turn[];
  /** What is left out, except what a notice on the branch already reports for this model. */
  newOmissions: Omission[];
}

const getReportedOmissions = (turns: Turn[], ref: ModelRef | undefined): Omission[] =>
  turns
    .filter((turn) => isSameModel(turn.model, ref))
    .flatMap(({ parts }) => parts.filter((part) => part.type === 'notice'))
    .flatMap(({ omitted }) => omitted ?? []);

/** The omission notices that precede each summary part in its turn. */
const noticesBySummary = new WeakMap<TurnPart, TurnPart[]>();

/** Returns `branch` as a request reads it: from its latest summary on, after that turn's earlier omission notices. */
export function dropSummarizedParts(branch: Turn[]): Turn[] {
  const turns = getTurnsSinceSummary(branch);
  const parts = turns[0]?.parts ?? [];
  const summaryIndex = parts.findLastIndex(isSummaryPart);
  const summary = parts[summaryIndex];
  if (!summary) return turns;
  const notices =
    noticesBySummary.get(summary) ??
    parts.slice(0, summaryIndex).filter((part) => part.type === 'notice' && part.omitted);
  noticesBySummary.set(summary, notices);
  return turns.with(0, { ...turns[0]!, parts: notices.concat(parts.slice(summaryIndex)) });
}

/** Only a user message can hold an image, so each generated image is sent with the next prompt. */
function attachGeneratedImages(turns: Turn[]): Turn[] {
  const images: Attachment[] = [];
  return turns.map((turn) => {
    if (turn.task) return turn;
    const attachments = [...images.splice(0), ...turn.attachments];
    for (const part of turn.parts)
      if (part.type === 'file' && getAttachmentKind(part) === 'image') images.push(part);
    return { ...turn, attachments };
  });
}

/** Whether `turn` ended without a response, and its prompt or attachments do not fit in the model's window. */
function isOversizedTurn(turn: Turn, ref: ModelRef | undefined, model: ModelInfo): boolean {
  const hasResponse = turn.parts.some(({ type }) => type !== 'notice' && type !== 'summary');
  if (turn.status === 'running' || hasResponse) return false;
  const hasOverflowed = turn.error?.code === 'overflow' || turn.error?.code === 'requestTooLarge';
  return (
    (hasOverflowed && isSameModel(turn.model, ref)) ||
    estimatePromptTokens(turn, model) > model.contextLength * COMPACTION_THRESHOLD_RATIO
  );
}

/** Returns the omission of a file that cannot be sent in its own format. */
export const createFileOmission = (
  { name, hash, extracted }: Attachment,
  reason: Omission['reason']
): Omission => ({
  reason: extracted?.tokens ? 'sentAsText' : reason,
  name,
  hash
});

const applyOmission = (attachment: Attachment, { reason }: Omission): Attachment =>
  reason === 'sentAsText' && attachment.extracted
    ? { ...attachment, mediaType: 'text/plain' }
    : omit(attachment, ['hash', 'extracted']);

/** `refusals` are omissions that no notice reports yet. */
export function planContext(
  branch: Turn[],
  ref: ModelRef | undefined,
  model: ModelInfo,
  refusals: Omission[] = []
): ContextPlan {
  const turns = attachGeneratedImages(getTurnsSinceSummary(branch));
  const newOmissions: Omission[] = [];
  // Turns are visited from last to first: a notice covers only the files that precede it, so a file that is attached
  // again is sent again, and the newest files get the size budget.
  const reported = [...refusals];
  let freeBytes = MAX_REQUEST_FILE_BYTES;

  function findOmission(attachment: Attachment, isOversized: boolean): Omission | undefined {
    const { name, hash, size } = attachment;
    if (!hash) return undefined;
    const form = getAttachmentRepresentation(attachment, model);
    if (form === 'unsupported') return { reason: 'unsupported', name, hash };
    if (isOversized) return { reason: 'tooLarge', name, hash };
    if (form === 'text') return undefined;
    const refusal = reported.find((other) => other.hash === hash && other.reason !== 'unsupported');
    if (refusal) return refusal;
    const sentBytes = getAttachmentKind(attachment) === 'image' ? Math.min(size, MAX_IMAGE_BYTES) : size;
    if (sentBytes > freeBytes) return createFileOmission(attachment, 'tooLarge');
    freeBytes -= sentBytes;
  }

  function recordOmission(omission: Omission): void {
    const { reason, hash, turn } = omission;
    if (reported.some((other) => other.reason === reason && other.hash === hash && other.turn === turn))
      return;
    reported.push(omission);
    newOmissions.unshift(omission);
  }

  const plannedTurns = turns.toReversed().map((turn) => {
    reported.push(...getReportedOmissions([turn], ref));
    if (turn.task) return turn;
    const isOversized = isOversizedTurn(turn, ref, model);
    const attachments = turn.attachments.map((attachment) => {
      const omission = findOmission(attachment, isOversized);
      if (omission) recordOmission(omission);
      return omission ? applyOmission(attachment, omission) : attachment;
    });
    const omitsPrompt = isOversized && estimateTokens(turn.prompt) > model.contextLength / 2;
    if (omitsPrompt) recordOmission({ reason: 'tooLarge', turn: turn.uuid });
    return { ...turn, attachments, prompt: omitsPrompt ? OMITTED_PROMPT_TEXT : turn.prompt };
  });
  return { turns: plannedTurns.reverse(), newOmissions };
}

export const hasOmissionNotice = (
  branch: Turn[],
  ref: ModelRef | undefined,
  reason: Omission['reason']
): boolean => getReportedOmissions(branch, ref).some((omission) => omission.reason === reason);

/** The English text of each reason, for exports. The interface localizes `omitted`. */
export const OMISSION_TEXT: Record<Omission['reason'], (name: string | undefined) => string> = {
  unsupported: (name) => `“${name}” was left out, because this model cannot read it.`,
  refused: (name) => `“${name}” was left out, because the server refused it.`,
  sentAsText: (name) => `Only the text of “${name}” was sent, because the server does not accept the file.`,
  tooLarge: (name) =>
    `${name ? `“${name}”` : 'An earlier message'} was left out, because it does not fit in the request.`,
  tools: () => 'This model cannot call tools, so it has no access to workspace files or MCP servers.',
  toolsWithSearch: () => 'This model cannot call other tools while web search is on.',
  effort: () => 'The reasoning effort was left out, because the server refused it for this model.',
  temperature: () => 'The temperature was left out, because the server refused it for this model.'
};

export const createOmissionNotice = (omitted: Omission): NoticePart => ({
  type: 'notice',
  level: 'warning',
  text: OMISSION_TEXT[omitted.reason](omitted.name),
  omitted
});
