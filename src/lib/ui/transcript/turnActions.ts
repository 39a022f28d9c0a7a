import { joinParagraphs, type MessageContent } from '$lib/core/drafts';
import { getRerunChatOptions } from '$lib/core/options';
import { findModel, isSameModel, type ModelRef } from '$lib/model/provider';
import { getPathFromRoot } from '$lib/model/tree';
import { isSessionAttachment, type Attachment } from '$lib/model/attachment';
import {
  getRequestOptions,
  isReportTurn,
  type RequestOptions,
  type Turn,
  type UserMessage
} from '$lib/model/turn';
import { submitUserMessage } from '$lib/db/runs/messages';
import { runInCatalogWorker } from '$lib/workers/catalogClient';
import { readSession } from '$lib/db/sessions/sessions';
import { readTurn } from '$lib/db/sessions/turns';
import { getVisiblePromptText } from '$lib/core/find';
import { changeHead } from '../changes/changeHead';
import type { ChatModel } from '../chat/chatModel.svelte';
import { listProvidersForTarget } from '../chat/models';
import { checkCanSend, sendWithAttachments } from '../composer/submit';
import { showConfirmDialog } from '../kit/dialogs';
import { waitUntil } from '../kit/waitUntil.svelte';
import { openSession } from '../workbench/navigation';
import { transcriptText } from './text';

/**
 * Returns the options for running `turn` again: its own, except for those that the user has selected since the last
 * message. The composer's model replaces one that is not configured, and `requestedModel` replaces any.
 */
export function getRerunOptions(chat: ChatModel, turn: Turn, requestedModel?: ModelRef): RequestOptions {
  const selection = chat.draft.unsentSelection;
  // A cloud service stores what it is sent, so a turn that ran locally must go to the selected destination.
  if (chat.target === 'cloud' && !turn.remote) return { model: chat.model?.ref };
  const isImported = !turn.model?.provider;
  const hasModel = findModel(listProvidersForTarget(chat.target), turn.model) !== undefined;
  const model = requestedModel ?? (selection.model || !hasModel ? chat.model?.ref : turn.model);
  return {
    ...getRequestOptions(turn),
    ...getRerunChatOptions(turn, {
      current: chat.options,
      lastSent: selection.options ? (chat.session?.options ?? {}) : chat.options,
      isOtherModel: !isSameModel(model, turn.model),
      isImported
    }),
    agent: selection.agent || (isImported && !turn.agent) ? chat.agent : turn.agent,
    model
  };
}

const submittingChats = new WeakSet<ChatModel>();

/**
 * Calls `submit`, which returns whether it stored `message`. Further calls return false until the chat shows the
 * result, because the control that triggered this one is on screen until then.
 */
async function submitOnce(chat: ChatModel, message: UserMessage, submit: () => Promise<boolean>) {
  if (submittingChats.has(chat)) return false;
  submittingChats.add(chat);
  const { session } = chat;
  try {
    if (!(await submit())) return false;
    chat.draft.updateInMemory({ model: message.model, agent: message.agent });
    await waitUntil(() => chat.session !== session);
    return true;
  } finally {
    submittingChats.delete(chat);
  }
}

/** Resends `turn` on a new branch, with `changes` applied. Returns whether it did. */
export async function retryTurn(chat: ChatModel, turn: Turn, changes: Partial<UserMessage> = {}) {
  const { prompt, attachments, task } = turn;
  chat.draft.updateInMemory({ place: undefined });
  if (isReportTurn(turn)) {
    const previousHead = chat.session?.head;
    await (await import('../insights/run')).regenerateReport(chat, turn, changes.prompt);
    return (await readSession(turn.session))?.head !== previousHead;
  }
  const message = { prompt, attachments, task, ...getRerunOptions(chat, turn, changes.model), ...changes };
  return submitOnce(chat, message, async () => {
    message.attachments = await fitResentAttachments(chat, turn, message);
    return changeHead(turn.session, { kind: 'resend', parent: turn.parent, message });
  });
}

/** Returns the attachments of `message`, with attached sessions fitted to its model and prompt. */
export async function fitResentAttachments(
  chat: ChatModel,
  turn: Turn,
  message: UserMessage
): Promise<Attachment[]> {
  if (!message.attachments.some(isSessionAttachment)) return message.attachments;
  return (await import('../composer/sessionAttachments')).fitResentSessions(chat, turn, message);
}

export function continueTurn(chat: ChatModel, turn: Turn): Promise<boolean> {
  const message = chat.createMessage(transcriptText.continuePrompt, getRerunOptions(chat, turn));
  return submitOnce(chat, message, () => chat.send(message).then(() => true));
}

/** Shows the branch that contains turn `seq`. That stops a running request, so the user must confirm it. */
export async function switchToBranch(chat: ChatModel, session: number, seq: number): Promise<boolean> {
  const { switchTitle: title, switchWarning: message, stopAndSwitch: action } = transcriptText;
  if (chat.busy && !(await showConfirmDialog({ title, message, action }))) return false;
  return changeHead(session, { kind: 'switch', seq });
}

export async function forkSession(session: number, seq?: number): Promise<void> {
  const uuid = await runInCatalogWorker((catalog) => catalog.createSessionFork(session, seq));
  if (uuid) await openSession(uuid);
}

/** Runs `/fork`, `/fork <title>` or `/fork prompt <text>`. Returns false if no fork was created. */
export async function runForkCommand(chat: ChatModel, argument = ''): Promise<boolean> {
  const prompt = /^prompt\s+([^]+)/i.exec(argument)?.[1];
  if (!chat.session || (prompt && !checkCanSend(chat))) return false;
  const title = prompt ? '' : argument.replace(/\s+/g, ' ');
  const { id } = chat.session;
  const uuid = await runInCatalogWorker((catalog) =>
    catalog.createSessionFork(id, undefined, title ? { title } : {})
  );
  if (!uuid) return false;
  if (prompt) await sendWithAttachments(chat, prompt, (message) => submitUserMessage(uuid, message, 'queue'));
  await openSession(uuid);
  return true;
}

/** Reads the turn whose prompt the last Restore Checkpoint inserted into the composer. */
async function readRestoredTurn({ session, path }: ChatModel): Promise<Turn | undefined> {
  if (session?.redoHead === undefined) return;
  const seq = getPathFromRoot(session.parents, session.redoHead)[path.length];
  return seq === undefined ? undefined : readTurn(session.id, seq);
}

/** Returns the draft without the text and attachments of `restored`, unless the user has modified that text. */
function getUserContent({ draft }: ChatModel, restored: Turn | undefined): MessageContent {
  const { text, attachments } = draft.current;
  const prefix = restored && getVisiblePromptText(restored) + '\n\n';
  if (!restored || !prefix || !(text + '\n\n').startsWith(prefix)) return { text, attachments };
  const isUserAttachment = ({ hash, session }: Turn['attachments'][0]) =>
    !restored.attachments.some((file) =>
      session ? file.session?.uuid === session.uuid : file.hash === hash
    );
  return { text: text.slice(prefix.length), attachments: attachments.filter(isUserAttachment) };
}

export async function restoreCheckpoint(chat: ChatModel, turn: Turn): Promise<void> {
  const restored = await readRestoredTurn(chat);
  if (!(await changeHead(turn.session, { kind: 'restore', parent: turn.parent }))) return;
  // Read after `changeHead`, because the user can type while files are restored.
  const { text, attachments } = getUserContent(chat, restored);
  await chat.draft.update({
    text: joinParagraphs(getVisiblePromptText(turn), text),
    attachments: [...turn.attachments, ...attachments],
    place: undefined
  });
  chat.focusInput();
}

export async function redoCheckpoint(chat: ChatModel, session: number): Promise<void> {
  const restored = await readRestoredTurn(chat);
  if (!(await changeHead(session, { kind: 'redo' }))) return;
  await chat.draft.update(getUserContent(chat, restored));
  chat.focusInput();
}
