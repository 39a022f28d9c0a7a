import AppWindow from '@lucide/svelte/icons/app-window';
import Bot from '@lucide/svelte/icons/bot';
import CommandIcon from '@lucide/svelte/icons/square-terminal';
import House from '@lucide/svelte/icons/house';
import List from '@lucide/svelte/icons/list';
import PanelLeft from '@lucide/svelte/icons/panel-left';
import PanelTop from '@lucide/svelte/icons/panel-top';
import Search from '@lucide/svelte/icons/search';
import Settings from '@lucide/svelte/icons/settings';
import { tick } from 'svelte';
import { createCommandFactory, type CommandContext } from '../commands/command';
import { PALETTE_KEYS, showCommandPalette } from '../commands/palette';
import { workbenchLayout } from './layout.svelte';
import { workbenchText } from './text';
import { openChatInEditor, openChatInWindow } from './navigation';
import { openWelcomePage } from './router';
import { focusSessionSearch } from './searchSessions';
import { canMaximizeChat, showSessionList, toggleSessionList } from './sessionsView';
import { surface } from './surface';
import { moveChatToSideBar, moveChatToWorkbench, openAgentsWindow } from './windows';

const createCommand = createCommandFactory('workbench', workbenchText);
const isChatWindow = surface === 'window';
const isInTab = ({ chat }: CommandContext) => workbenchLayout.findChatTab(chat.uuid)?.kind === 'chat';

/** Calls `openChat`, then requests focus for the chat's input, which may mount only after its editor has loaded. */
async function openAndFocusChat(uuid: string, openChat: (uuid: string) => unknown): Promise<void> {
  await openChat(uuid);
  await tick();
  workbenchLayout.getChatModel(uuid).focusRequested = true;
}

export const workbenchCommands = [
  createCommand('showCommands', showCommandPalette, {
    id: 'workbench.palette',
    icon: CommandIcon,
    keys: PALETTE_KEYS
  }),
  createCommand('openSettings', () => workbenchLayout.open({ kind: 'settings' }), {
    id: 'workbench.settings',
    icon: Settings,
    keys: ['Mod+,']
  }),
  createCommand('welcome', openWelcomePage, { icon: House, when: () => !isChatWindow }),
  createCommand('maximize', () => (workbenchLayout.maximized = !workbenchLayout.maximized), {
    when: canMaximizeChat
  }),
  createCommand('toggleSessions', toggleSessionList, { when: () => surface === 'main' }),
  createCommand('showSessions', showSessionList, { icon: List, when: () => !isChatWindow }),
  createCommand('searchSessions', () => focusSessionSearch(), {
    icon: Search,
    keys: ['Mod+Shift+F'],
    when: () => !isChatWindow
  }),
  createCommand('newEditor', () => openAndFocusChat(crypto.randomUUID(), openChatInEditor), {
    icon: PanelTop
  }),
  createCommand('newWindow', () => openChatInWindow(crypto.randomUUID()), { icon: AppWindow }),
  createCommand(
    'moveToSide',
    (context) =>
      isInTab(context)
        ? openAndFocusChat(context.chat.uuid, moveChatToSideBar)
        : moveChatToWorkbench(context.chat.uuid, 'session'),
    { icon: PanelLeft, when: (context) => isInTab(context) || isChatWindow }
  ),
  createCommand(
    'moveToEditor',
    ({ chat }) =>
      isChatWindow ? moveChatToWorkbench(chat.uuid, 'editor') : openAndFocusChat(chat.uuid, openChatInEditor),
    { icon: PanelTop, when: ({ chat }) => chat.uuid === workbenchLayout.sideUuid && !chat.deleted }
  ),
  createCommand('moveToWindow', ({ chat }) => openChatInWindow(chat.uuid), {
    icon: AppWindow,
    when: (context) => (isInTab(context) || !isChatWindow) && !context.chat.deleted
  }),
  createCommand('openAgents', openAgentsWindow, { icon: Bot, when: () => surface !== 'agents' })
];
