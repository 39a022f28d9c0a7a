// Side chats: questions about a conversation that do not become part of it.
import { findBuiltInAgent } from '$lib/core/agents';
import { deriveTitle } from '$lib/core/title';
import { submitUserMessage } from '$lib/db/runs/messages';
import { saveDraft } from '$lib/db/sessions/drafts';
import { runInCatalogWorker } from '$lib/workers/catalogClient';
import type { ChatModel } from '../chat/chatModel.svelte';
import { resolveUsableModel } from '../chat/models';
import { checkCanSend, sendWithAttachments } from '../composer/submit';
import { workbenchLayout } from '../workbench/layout.svelte';
import { openChatInEditor, openChatToSide, openSession } from '../workbench/navigation';
import { surface } from '../workbench/surface';
import { findShownResponse } from './liveText.svelte';
import { transcriptText } from './text';

/** A custom agent is kept for its instructions. A built-in one becomes Ask, since a side chat changes nothing. */
const getSideChatOptions = ({ model, agent }: ChatModel) => ({
  model: resolveUsableModel('local', model?.ref)?.ref,
  agent: findBuiltInAgent(agent) ? 'ask' : agent
});

/** Returns the side chat's UUID, or undefined if the session of `chat` no longer exists. */
async function storeSideChat(chat: ChatModel, topic: string): Promise<string | undefined> {
  const { session } = chat;
  if (!session) return undefined;
  const lastTurn = chat.turns.get(session.head);
  const fields = { title: transcriptText.sideChatTitle(deriveTitle(topic)), ...getSideChatOptions(chat) };
  const shownResponse = lastTurn && findShownResponse(lastTurn);
  return runInCatalogWorker((catalog) => catalog.createSideChat(session.id, fields, shownResponse));
}

/** Opens side chat `uuid` so that `chat` stays visible, except in a window that shows one chat. */
async function showSideChat(chat: ChatModel, uuid: string): Promise<void> {
  if (surface === 'window') await openSession(uuid);
  else if (workbenchLayout.findChatTab(chat.uuid)) openChatToSide(uuid);
  else openChatInEditor(uuid);
  workbenchLayout.getChatModel(uuid).focusRequested = true;
}

/** Opens a side chat whose draft quotes `selection`. It sends nothing. */
export async function askAboutSelection(chat: ChatModel, selection = ''): Promise<void> {
  // Keys that are typed before the side chat opens must not reach the main chat's composer.
  if (document.activeElement instanceof HTMLTextAreaElement) document.activeElement.blur();
  const quote = selection.trim();
  const uuid = await storeSideChat(chat, quote);
  if (!uuid) return;
  if (quote) await saveDraft(uuid, { text: `${quote.replace(/^/gm, '> ')}\n\n` });
  await showSideChat(chat, uuid);
}

/** Runs `/btw <question>`. Without a question, opens an empty side chat. Returns false if the question was not sent. */
export async function runSideChatCommand(chat: ChatModel, question?: string): Promise<boolean> {
  if (!question) return askAboutSelection(chat).then(() => true);
  const uuid = checkCanSend(chat) && (await storeSideChat(chat, question));
  if (!uuid) return false;
  const options = getSideChatOptions(chat);
  await sendWithAttachments(chat, question, (message) =>
    submitUserMessage(uuid, { ...message, ...options }, 'queue')
  );
  await showSideChat(chat, uuid);
  return true;
}
