import Archive from '@lucide/svelte/icons/archive';
import ArrowDown from '@lucide/svelte/icons/arrow-down';
import ArrowUp from '@lucide/svelte/icons/arrow-up';
import Palette from '@lucide/svelte/icons/palette';
import Pencil from '@lucide/svelte/icons/pencil';
import Plus from '@lucide/svelte/icons/plus';
import Search from '@lucide/svelte/icons/search';
import SquareCheck from '@lucide/svelte/icons/square-check';
import Tag from '@lucide/svelte/icons/tag';
import Tags from '@lucide/svelte/icons/tags';
import Trash from '@lucide/svelte/icons/trash-2';
import X from '@lucide/svelte/icons/x';
import { listGroups, queryGroupMembers } from '$lib/db/sessions/listSections';
import { GROUP_COLORS, type SessionGroup } from '$lib/model/group';
import { formatSearchOperator } from '$lib/search/operators';
import { createMenuOpener, type MenuAction, type MenuSection } from '../../kit/menu';
import { sessionSearch } from '../filter.svelte';
import { sessionsText } from '../text';
import { archiveSessionsWithUndo } from '../operations';
import type { SessionRowsModel } from '../rowsModel.svelte';
import {
  assignGroupsWithUndo,
  changeGroups,
  deleteEmptyGroups,
  deleteGroupWithUndo,
  promptCreateGroup,
  promptEditGroup,
  reorderGroup
} from './operations';
import { pickGroup } from './picker';
import { groupsText } from './text';
import { groupView } from './view.svelte';

export const createAddToGroupMenuItem = (ids: number[]): MenuAction => ({
  label: `${groupsText.addTo}...`,
  icon: Tag,
  run: () => pickGroup(groupsText.addTo, (addedId) => assignGroupsWithUndo(ids, { addedId }))
});

/**
 * `groupIds` are the groups that the sessions `ids` are in. Move and Remove leave `listedGroupId`, or every group if
 * it is undefined.
 */
export async function createMembershipMenuItems(
  ids: number[],
  groupIds: string[],
  listedGroupId?: string
): Promise<MenuSection> {
  const isGrouped = groupIds.length > 0 && (await listGroups()).some(({ id }) => groupIds.includes(id));
  const removedId = listedGroupId ?? true;
  const move = () =>
    pickGroup(groupsText.moveTo, (addedId) => assignGroupsWithUndo(ids, { addedId, removedId }));
  return [
    createAddToGroupMenuItem(ids),
    isGrouped && { label: `${groupsText.moveTo}...`, icon: Tags, run: move },
    isGrouped && { label: groupsText.remove, icon: X, run: () => assignGroupsWithUndo(ids, { removedId }) }
  ];
}

const createNewGroupMenuItem = (): MenuAction => ({
  label: groupsText.create,
  icon: Plus,
  run: () => promptCreateGroup()
});

export async function createGroupListMenuItems(): Promise<MenuSection> {
  const hasGroups = (await listGroups()).length > 0;
  const { isShown } = groupView;
  return [
    createNewGroupMenuItem(),
    hasGroups && { label: groupsText.show, checked: isShown, run: () => (groupView.isShown = !isShown) },
    hasGroups && { label: groupsText.deleteEmpty, icon: Trash, run: deleteEmptyGroups }
  ];
}

export async function showGroupMenu(
  list: SessionRowsModel,
  group: SessionGroup,
  event: MouseEvent | KeyboardEvent
): Promise<void> {
  const show = createMenuOpener(event);
  const { id, name } = group;
  const groups = await listGroups();
  const index = groups.findIndex((other) => other.id === id);
  const [previous, next] = [groups[index - 1], groups[index + 1]];
  const readMemberIds = () => queryGroupMembers(id, 'active').primaryKeys();
  const hasMembers = !!(await queryGroupMembers(id, 'active').firstKey());
  const colorItems = GROUP_COLORS.map((color) => ({
    label: groupsText.colors[color],
    checked: color === group.color,
    run: () => changeGroups([id], { color })
  }));
  function searchGroup() {
    sessionSearch.text = `${formatSearchOperator('group', name)} `;
    list.host.focusSearch();
  }
  await show(
    [
      { label: sessionsText.rename, icon: Pencil, shortcut: 'F2', run: () => promptEditGroup(group) },
      { label: groupsText.color, icon: Palette, items: [colorItems] },
      !!previous && { label: groupsText.moveUp, icon: ArrowUp, run: () => reorderGroup(id, previous.id) },
      !!next && { label: groupsText.moveDown, icon: ArrowDown, run: () => reorderGroup(id, next.id) }
    ],
    [
      { label: groupsText.search, icon: Search, run: searchGroup },
      hasMembers && {
        label: groupsText.selectMembers,
        icon: SquareCheck,
        run: async () => list.select(await readMemberIds())
      },
      hasMembers && {
        label: groupsText.archiveMembers,
        icon: Archive,
        run: async () => archiveSessionsWithUndo(await readMemberIds())
      }
    ],
    [
      createNewGroupMenuItem(),
      { label: groupsText.delete, icon: Trash, danger: true, run: () => deleteGroupWithUndo(group) }
    ]
  );
}
