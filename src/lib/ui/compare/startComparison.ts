import { minBy } from 'es-toolkit';
import { getComparedSeqs, isChoiceRequired } from '$lib/core/comparison';
import { trimPrompt } from '$lib/core/drafts';
import { isSessionAttachment } from '$lib/model/attachment';
import type { Turn } from '$lib/model/turn';
import {
  compareExistingTurn,
  compareNewPrompt,
  SessionBusyError,
  type AttemptOptions
} from '$lib/db/runs/comparison';
import { readBranchBackwards, readTurn } from '$lib/db/sessions/turns';
import { readComparedModels, saveComparedModels } from '$lib/db/settings/comparedModels';
import type { ChatModel } from '../chat/chatModel.svelte';
import { configuredModels, findConfiguredModel } from '../chat/models';
import { runCommand } from '../commands/registry.svelte';
import { showOverlay } from '../kit/overlays.svelte';
import { reportFailure } from '../kit/toasts.svelte';
import { waitUntil } from '../kit/waitUntil.svelte';
import { fitResentAttachments, getRerunOptions } from '../transcript/turnActions';
import { handleChatStarted } from '../workbench/navigation';
import CompareDialog from './CompareDialog.svelte';
import { compareText } from './text';

/** Returns a turn of the open comparison, else the last visible turn that answers a prompt. */
async function findTurnToCompare({ session }: ChatModel): Promise<Turn | undefined> {
  if (!session) return;
  const [comparedSeq] = getComparedSeqs(session);
  if (comparedSeq !== undefined) return readTurn(session.id, comparedSeq);
  for await (const turn of readBranchBackwards(session, session.head)) if (!turn.task) return turn;
}

/** Moves the composer's text and attachments into a comparison. On failure they stay in the composer. */
async function compareDraft(chat: ChatModel, attempts: AttemptOptions[]): Promise<void> {
  if (chat.draft.current.attachments.some(isSessionAttachment))
    await (await import('../composer/sessionAttachments')).fitDraftSessions(chat);
  const { text, attachments } = chat.draft.current;
  const message = chat.createMessage(trimPrompt(text), { attachments });
  handleChatStarted(chat.uuid);
  chat.draft.updateInMemory({ place: undefined });
  await chat.draft.send({ text: '', attachments: [] }, () =>
    compareNewPrompt(chat.uuid, message, attempts, chat.getRunSetup())
  );
}

async function compareTurn(chat: ChatModel, turn: Turn, attempts: AttemptOptions[]): Promise<void> {
  // Every attempt gets the same attachments, so an attached session must fit the smallest context window.
  const { model } = minBy(attempts, (attempt) => findConfiguredModel(attempt.model)?.contextLength ?? 0)!;
  const message = {
    prompt: turn.prompt,
    attachments: turn.attachments,
    ...getRerunOptions(chat, turn, model)
  };
  message.attachments = await fitResentAttachments(chat, turn, message);
  await compareExistingTurn(turn, message, attempts);
}

/** Returns the reason why the session cannot start attempts on `turn`, or on a new prompt, if there is one. */
function describeObstacle({ session, open }: ChatModel, turn: Turn | undefined): string | undefined {
  if (!session || (!open && turn && getComparedSeqs(session).includes(turn.seq))) return;
  if (open || session.attemptStatus) return compareText.busy;
  if (isChoiceRequired(session)) return compareText.chooseFirst;
}

export async function showCompareDialog(chat: ChatModel, requestedTurn?: Turn): Promise<unknown> {
  const { draft } = chat;
  await waitUntil(
    () => configuredModels.loaded && chat.loaded && draft.loaded && !draft.pendingAdditionCount
  );
  if (!chat.model) return runCommand('providers.add', { chat });
  const hasDraft = draft.current.text.trim() || draft.current.attachments.length;
  const turn = requestedTurn ?? (hasDraft ? undefined : await findTurnToCompare(chat));
  const obstacle = describeObstacle(chat, turn);
  if (obstacle) return reportFailure(obstacle);

  const attempts = await showOverlay(CompareDialog, { chat, turn, recentModels: await readComparedModels() });
  if (!attempts) return;
  try {
    await (turn ? compareTurn(chat, turn, attempts) : compareDraft(chat, attempts));
  } catch (error) {
    return reportFailure(error instanceof SessionBusyError ? compareText.busy : error);
  }
  await saveComparedModels(attempts.flatMap(({ model }) => model ?? []));
}
