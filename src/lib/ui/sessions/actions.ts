// Menu item factories for sessions. `ids` are the target sessions and `listStates` are the list states that occur
// among them.
import Archive from '@lucide/svelte/icons/archive';
import ArchiveRestore from '@lucide/svelte/icons/archive-restore';
import Download from '@lucide/svelte/icons/download';
import Mail from '@lucide/svelte/icons/mail';
import MailOpen from '@lucide/svelte/icons/mail-open';
import Pencil from '@lucide/svelte/icons/pencil';
import Pin from '@lucide/svelte/icons/pin';
import PinOff from '@lucide/svelte/icons/pin-off';
import Trash from '@lucide/svelte/icons/trash-2';
import type { SessionSummary } from '$lib/core/list';
import type { ListState } from '$lib/model/session';
import { runInCatalogWorker } from '$lib/workers/catalogClient';
import type { MenuSection } from '../kit/menu';
import { createMoveMenuItem } from '../workspaces/actions';
import { createAddToGroupMenuItem } from './groups/menus';
import {
  archiveSessionsWithUndo,
  confirmAndDeleteSessions,
  promptRenameSession,
  unarchiveSelectedSessions
} from './operations';
import { sessionsText } from './text';

const areAllInState = (expectedState: ListState, listStates: ListState[]) =>
  listStates.every((other) => other === expectedState);

export function createPinMenuItem(ids: number[], listStates: ListState[]) {
  const pinned = areAllInState('pinned', listStates);
  const run = () => runInCatalogWorker((catalog) => catalog.setSessionsPinned(ids, !pinned));
  return (
    !areAllInState('archived', listStates) && {
      label: pinned ? sessionsText.unpin : sessionsText.pin,
      icon: pinned ? PinOff : Pin,
      run
    }
  );
}

export const createArchiveMenuItem = (ids: number[], listStates: ListState[]) =>
  areAllInState('archived', listStates)
    ? { label: sessionsText.unarchive, icon: ArchiveRestore, run: () => unarchiveSelectedSessions(ids) }
    : { label: sessionsText.archive, icon: Archive, run: () => archiveSessionsWithUndo(ids) };

export function createReadStateMenuItems(
  ids: number[],
  listStates: ListState[],
  unread: number[]
): MenuSection {
  const createMarkAction = (unread: boolean) => () =>
    runInCatalogWorker((catalog) => catalog.markSessionsUnread(ids, unread));
  return [
    unread.includes(1) && { label: sessionsText.markRead, icon: MailOpen, run: createMarkAction(false) },
    unread.includes(0) &&
      !areAllInState('archived', listStates) && {
        label: sessionsText.markUnread,
        icon: Mail,
        run: createMarkAction(true)
      }
  ];
}

export const createRenameMenuItem = (session: SessionSummary) => ({
  label: sessionsText.rename,
  icon: Pencil,
  run: () => promptRenameSession(session)
});

export const createExportMenuItem = (ids: number[]) => ({
  label: sessionsText.export,
  icon: Download,
  run: async () => (await import('./exportSessions')).exportSessions(ids)
});

export const createDeleteMenuItem = (ids: number[]) => ({
  label: sessionsText.delete,
  icon: Trash,
  danger: true,
  run: () => confirmAndDeleteSessions(ids)
});

/** Creates the menu for the header of an open chat. */
export const createSessionMenu = (session: SessionSummary): MenuSection => [
  createRenameMenuItem(session),
  createPinMenuItem([session.id], [session.shelf]),
  createAddToGroupMenuItem([session.id]),
  createMoveMenuItem([session.id], session.workspace),
  createArchiveMenuItem([session.id], [session.shelf]),
  createDeleteMenuItem([session.id])
];
