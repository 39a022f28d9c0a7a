import AppWindow from '@lucide/svelte/icons/app-window';
import Calendar from '@lucide/svelte/icons/calendar';
import Columns from '@lucide/svelte/icons/columns-2';
import FunnelX from '@lucide/svelte/icons/funnel-x';
import GitFork from '@lucide/svelte/icons/git-fork';
import GitPullRequest from '@lucide/svelte/icons/git-pull-request';
import MailOpen from '@lucide/svelte/icons/mail-open';
import MessageSquare from '@lucide/svelte/icons/message-square';
import PanelTop from '@lucide/svelte/icons/panel-top';
import SquareCheck from '@lucide/svelte/icons/square-check';
import { readSessionSources } from '$lib/db/sessions/list';
import { runInCatalogWorker } from '$lib/workers/catalogClient';
import { createMenuOpener, type MenuSection } from '../kit/menu';
import { showOverlay } from '../kit/overlays.svelte';
import { openChatInEditor, openChatInWindow, openChatToSide } from '../workbench/navigation';
import { createMoveMenuItem } from '../workspaces/actions';
import {
  createArchiveMenuItem,
  createDeleteMenuItem,
  createExportMenuItem,
  createReadStateMenuItems,
  createPinMenuItem,
  createRenameMenuItem
} from './actions';
import { sessionListFilter, sessionSearch } from './filter.svelte';
import { getFilterOptions } from './filterOptions';
import { createGroupListMenuItems, createMembershipMenuItems } from './groups/menus';
import { sessionsText } from './text';
import type { SessionRowData } from './rowEvents';
import type { SessionRowsModel } from './rowsModel.svelte';
import { enterSelectionMode } from './selection';

export async function showSelectionMenu(
  list: SessionRowsModel,
  event: MouseEvent | KeyboardEvent
): Promise<void> {
  const show = createMenuOpener(event);
  const ids = [...list.selection];
  const { shelves, unread, workspaces, groupIds } = await runInCatalogWorker((catalog) =>
    catalog.summarizeSelection(ids)
  );
  const wrapWithClearSelection = (section: MenuSection) =>
    section.map((item) =>
      item && 'run' in item ? { ...item, run: () => (list.select(), item.run()) } : item
    );
  await show(
    ...[
      [createPinMenuItem(ids, shelves), ...createReadStateMenuItems(ids, shelves, unread)],
      await createMembershipMenuItems(ids, groupIds),
      [
        createMoveMenuItem(ids, workspaces.length === 1 ? workspaces[0] : undefined),
        createExportMenuItem(ids)
      ],
      [createArchiveMenuItem(ids, shelves), createDeleteMenuItem(ids)]
    ].map(wrapWithClearSelection),
    list.host.extraMenu()
  );
}

export async function showRowMenu(
  list: SessionRowsModel,
  { key, session, groupId }: SessionRowData,
  event: MouseEvent | KeyboardEvent
): Promise<void> {
  const { id, uuid, shelf, unread, workspace } = session;
  if (list.selection.size > 1 && list.selection.has(id)) return showSelectionMenu(list, event);
  const fork = async () => (await import('../transcript/turnActions')).forkSession(id);
  const checkOut = async () => (await import('../cloud/checkOut')).checkOutPullRequest(session);
  const hasTasks = session.target === 'cloud' && !!(session.repository ?? session.pulls);
  const show = createMenuOpener(event);
  await show(
    [
      { label: sessionsText.open, icon: MessageSquare, run: () => list.host.open(uuid) },
      { label: sessionsText.openToSide, icon: Columns, run: () => openChatToSide(uuid) },
      { label: sessionsText.openInEditor, icon: PanelTop, run: () => openChatInEditor(uuid) },
      { label: sessionsText.openInWindow, icon: AppWindow, run: () => openChatInWindow(uuid) }
    ],
    [
      { ...createRenameMenuItem(session), shortcut: 'F2' },
      createPinMenuItem([id], [shelf]),
      ...createReadStateMenuItems([id], [shelf], [unread]),
      { label: sessionsText.select, icon: SquareCheck, run: () => enterSelectionMode(list, id, key) }
    ],
    [hasTasks && { label: sessionsText.checkOut, icon: GitPullRequest, run: checkOut }],
    await createMembershipMenuItems([id], session.groups ?? [], groupId),
    [
      { label: sessionsText.fork, icon: GitFork, run: fork },
      createMoveMenuItem([id], workspace),
      createExportMenuItem([id])
    ],
    [createArchiveMenuItem([id], [shelf]), createDeleteMenuItem([id])],
    list.host.extraMenu()
  );
}

export async function showFilterMenu(list: SessionRowsModel, event: MouseEvent): Promise<void> {
  const show = createMenuOpener(event);
  const { flags, status, target, source } = getFilterOptions(await readSessionSources());
  const isSearching = !!sessionSearch.text.trim();
  const markAllRead = () =>
    runInCatalogWorker(async (catalog) =>
      catalog.markSessionsUnread(await catalog.readMatches({ ...list.host.filter(), unread: true }), false)
    );
  await show(
    flags,
    [
      { label: sessionsText.statusFilter, items: [status] },
      { label: sessionsText.target, items: [target] },
      source.length > 0 && { label: sessionsText.source, items: [source] },
      {
        label: sessionsText.dateRange,
        icon: Calendar,
        run: () => showOverlay(import('./DateRangeDialog.svelte'), {})
      }
    ],
    [
      sessionListFilter.active && {
        label: sessionsText.reset,
        icon: FunnelX,
        run: sessionListFilter.reset
      },
      !isSearching && { label: sessionsText.markAllRead, icon: MailOpen, run: markAllRead }
    ],
    isSearching ? [] : await createGroupListMenuItems(),
    list.host.extraMenu()
  );
}
