import type { Workspace } from '$lib/model/workspace';
import { addDirectoryWorkspace, linkWorkspaceDirectory, listWorkspaces } from '$lib/db/files/workspaces';
import { broadcastDirectoryChange } from '$lib/workspace/changeSignal';
import { deleteUnusedWorkspaceCopies } from '$lib/workspace/copies';
import { requestDirectoryAccess } from '$lib/workspace/permission';
import { chatText } from '../chat/text';
import { runCommand } from '../commands/registry.svelte';
import { showConfirmDialog } from '../kit/dialogs';
import { showOverlay } from '../kit/overlays.svelte';
import { canPickDirectory, pickDirectory } from '../kit/pickers';
import { reportFailure, showStatusToast } from '../kit/toasts.svelte';
import { workbenchLayout } from '../workbench/layout.svelte';
import { currentWorkspace } from '../workspaces/current.svelte';
import type { LinkedWorkspace } from './linkedWorkspaces';
import { filesText } from './text';

async function findWorkspaceByDirectory(
  directory: FileSystemDirectoryHandle
): Promise<Workspace | undefined> {
  for (const workspace of await listWorkspaces()) {
    if (typeof workspace.folder !== 'object') continue;
    if (await workspace.folder.isSameEntry(directory).catch(() => false)) return workspace;
  }
}

function switchToWorkspace(workspace: string): void {
  workbenchLayout.activeChat.selectWorkspace(undefined);
  currentWorkspace.open(workspace);
  // Picking a directory also restores its permission, so views must reload.
  broadcastDirectoryChange();
  const chat = workbenchLayout.activeChat;
  if (chat.session && chat.session.workspace !== workspace)
    showStatusToast(filesText.chatOutsideWorkspace, {
      label: chatText.newChat,
      run: () => runCommand('chat.new', { chat })
    });
}

export async function openDirectoryCopy(): Promise<void> {
  const workspace = await showOverlay(import('./CopyDialog.svelte'), { canLink: canPickDirectory() });
  if (workspace) switchToWorkspace(workspace);
}

export async function openDirectoryAsWorkspace(): Promise<void> {
  if (!canPickDirectory()) return openDirectoryCopy();
  const directory = await pickDirectory({ mode: 'readwrite' });
  if (directory)
    switchToWorkspace(
      (await findWorkspaceByDirectory(directory))?.id ??
        (await addDirectoryWorkspace(directory.name, { folder: directory }))
    );
}

export async function relinkWorkspaceDirectory(workspace: string): Promise<void> {
  const directory = await pickDirectory({ mode: 'readwrite' });
  if (!directory) return;
  const owner = await findWorkspaceByDirectory(directory);
  if (!owner) await linkWorkspaceDirectory(workspace, { folder: directory });
  // Rejected, because two workspaces would write to one directory under different locks.
  else if (owner.id !== workspace)
    reportFailure(filesText.taken(owner.name), {
      label: filesText.chooseAnother,
      run: () => relinkWorkspaceDirectory(workspace)
    });
  broadcastDirectoryChange();
}

export async function unlinkWorkspaceDirectory({ id, copied }: LinkedWorkspace): Promise<void> {
  const confirmOptions = copied
    ? {
        title: filesText.deleteCopyTitle,
        message: filesText.deleteCopyWarning,
        action: filesText.deleteCopy,
        danger: true
      }
    : { title: filesText.unlinkTitle, message: filesText.unlinkWarning, action: filesText.unlink };
  if (!(await showConfirmDialog(confirmOptions))) return;
  await linkWorkspaceDirectory(id, {});
  broadcastDirectoryChange();
  if (copied) await deleteUnusedWorkspaceCopies();
}

export async function requestWorkspaceAccess({ folder }: LinkedWorkspace): Promise<void> {
  if (!(await requestDirectoryAccess(folder))) reportFailure(filesText.denied);
}
