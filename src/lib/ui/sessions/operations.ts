import type { SessionSummary } from '$lib/core/list';
import { isSessionDeleted, readSession, renameSession } from '$lib/db/sessions/sessions';
import { runInCatalogWorker } from '$lib/workers/catalogClient';
import { showTextDialog, showConfirmDialog } from '../kit/dialogs';
import { showStatusToast } from '../kit/toasts.svelte';
import { workbenchLayout } from '../workbench/layout.svelte';
import { openBlankChat } from '../workbench/navigation';
import { sessionsText } from './text';

export async function promptRenameSession({ id, title }: SessionSummary): Promise<void> {
  const newTitle = await showTextDialog({
    title: sessionsText.renameTitle,
    label: sessionsText.title,
    value: title
  });
  if (newTitle) await renameSession(id, newTitle);
}

export async function archiveSessionsWithUndo(ids: number[]): Promise<void> {
  const previousStates = await runInCatalogWorker((catalog) => catalog.archiveSessions(ids));
  const undo = {
    label: sessionsText.undo,
    run: () => runInCatalogWorker((catalog) => catalog.undoArchive(previousStates))
  };
  if (previousStates.length) showStatusToast(sessionsText.didArchive(previousStates.length), undo);
}

export const unarchiveSelectedSessions = (ids: number[]) =>
  runInCatalogWorker((catalog) => catalog.unarchiveSessions(ids));

export async function confirmAndDeleteSessions(ids: number[]): Promise<void> {
  const singleSession = ids.length === 1 ? await readSession(ids[0]!) : undefined;
  const dataLossWarning = await (await import('../changes/targets')).getUnappliedChangesWarning(ids);
  const backupNotice = await (await import('../backup/backupNotice')).getBackupCopyNotice(ids);
  const dialogOptions = {
    title: sessionsText.deleteTitle(ids.length),
    message: sessionsText.deleteWarning(singleSession?.title) + dataLossWarning + backupNotice
  };
  if (!(await showConfirmDialog({ ...dialogOptions, action: sessionsText.deleteAction, danger: true })))
    return;
  const unrecorded = await runInCatalogWorker((catalog) => catalog.deleteSessions(ids));
  if (unrecorded) (await import('../transfer/deletions')).enqueueDeletionRecord(unrecorded);
  if (await isSessionDeleted(workbenchLayout.sideUuid)) await openBlankChat();
}
