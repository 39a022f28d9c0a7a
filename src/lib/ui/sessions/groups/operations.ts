import { createGroup, findLeastUsedColor } from '$lib/db/sessions/groups';
import { listGroups } from '$lib/db/sessions/listSections';
import type { GroupAssignment } from '$lib/db/sessions/organise';
import type { GroupChanges, SessionGroup } from '$lib/model/group';
import { runInCatalogWorker } from '$lib/workers/catalogClient';
import { showOverlay } from '../../kit/overlays.svelte';
import { showStatusToast } from '../../kit/toasts.svelte';
import { sessionsText } from '../text';
import type { RowDrag } from '../rowsModel.svelte';
import { groupsText } from './text';
import { groupView } from './view.svelte';

export const changeGroups = (ids: string[], changes: GroupChanges): Promise<void> =>
  runInCatalogWorker((catalog) => catalog.updateGroups(ids, changes));

export const reorderGroup = (id: string, targetId: string): Promise<void> =>
  runInCatalogWorker((catalog) => catalog.moveGroup(id, targetId));

export async function setGroupCollapsed(id: string, isCollapsed: boolean): Promise<void> {
  await changeGroups([id], { isCollapsed });
  if (isCollapsed && groupView.uncappedIds.includes(id)) groupView.toggleCap(id);
}

/** Returns the new group, or `undefined` if the user cancels. */
export async function promptCreateGroup(name = ''): Promise<SessionGroup | undefined> {
  const color = findLeastUsedColor(await listGroups());
  const fields = await showOverlay(import('./GroupDialog.svelte'), { name, color });
  if (!fields) return undefined;
  groupView.isShown = true;
  return createGroup(fields.name, fields.color);
}

export async function promptEditGroup({ id, name, color }: SessionGroup): Promise<void> {
  const otherGroups = (await listGroups()).filter((group) => group.id !== id);
  const fields = await showOverlay(import('./GroupDialog.svelte'), { name, color, otherGroups });
  if (fields) await changeGroups([id], fields);
}

async function deleteGroupsWithUndo(ids: string[], message: string): Promise<void> {
  await changeGroups(ids, { isDeleted: true });
  showStatusToast(message, {
    label: sessionsText.undo,
    run: () => changeGroups(ids, { isDeleted: false })
  });
}

export const deleteGroupWithUndo = ({ id, name }: SessionGroup): Promise<void> =>
  deleteGroupsWithUndo([id], groupsText.didDelete(name));

export async function deleteEmptyGroups(): Promise<void> {
  const ids = await runInCatalogWorker((catalog) => catalog.listEmptyGroupIds());
  if (ids.length) await deleteGroupsWithUndo(ids, groupsText.didDeleteEmpty(ids.length));
  else showStatusToast(groupsText.noEmptyGroups);
}

export async function assignGroupsWithUndo(ids: number[], assignment: GroupAssignment): Promise<void> {
  const previousStates = await runInCatalogWorker((catalog) => catalog.assignGroups(ids, assignment));
  const sessionCount = previousStates.length;
  const addedName = (await listGroups()).find(({ id }) => id === assignment.addedId)?.name;
  if (!sessionCount) return void (addedName && showStatusToast(groupsText.alreadyAdded(addedName)));
  showStatusToast(
    addedName ? groupsText.didAdd(sessionCount, addedName) : groupsText.didRemove(sessionCount),
    {
      label: sessionsText.undo,
      run: () => runInCatalogWorker((catalog) => catalog.undoAssignGroups(previousStates))
    }
  );
}

/** With neither `targetId` nor `isPinnedTarget`, the sessions were dropped among the dates. */
export function applyDrop(
  drag: RowDrag,
  targetId: string | undefined,
  isPinnedTarget: boolean
): Promise<void> {
  const { sessionIds, groupId, isPinned } = drag;
  if (!sessionIds) return reorderGroup(groupId!, targetId!);
  if (isPinnedTarget || (isPinned && !targetId))
    return runInCatalogWorker((catalog) => catalog.setSessionsPinned(sessionIds, isPinnedTarget));
  const assignment = targetId ? { addedId: targetId, removedId: groupId } : { removedId: true as const };
  return assignGroupsWithUndo(sessionIds, { ...assignment, isPinned: isPinned ? false : undefined });
}
