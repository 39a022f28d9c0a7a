// Handlers for key presses and modified clicks on a row.
import type { SessionSummary } from '$lib/core/list';
import type { SessionGroup } from '$lib/model/group';
import { matchesKeys } from '../commands/keys';
import { showGroupMenu } from './groups/menus';
import { deleteGroupWithUndo, promptEditGroup, setGroupCollapsed } from './groups/operations';
import { showRowMenu } from './menus';
import { archiveSessionsWithUndo, promptRenameSession, unarchiveSelectedSessions } from './operations';
import type { FocusableRow, SessionRowsModel } from './rowsModel.svelte';
import {
  extendSelectionToEnd,
  extendSessionSelection,
  findRowIndex,
  toggleSessionSelection
} from './selection';

const ROW_DELTA_BY_KEY: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity
};

const DELETE_CHORDS = ['Delete', 'Mod+Backspace'];

const matchesAnyChord = (event: KeyboardEvent, ...chords: string[]) =>
  chords.some((keys) => matchesKeys(event, keys));

function findRowAtDelta(list: SessionRowsModel, fromKey: string, delta: number): FocusableRow | undefined {
  const rows = list.focusableRows;
  return rows[Math.max(0, Math.min(rows.length - 1, findRowIndex(list, fromKey) + delta))];
}

async function moveFocus(list: SessionRowsModel, { key, shiftKey }: KeyboardEvent): Promise<void> {
  // Key events can arrive faster than DOM focus moves, so start from the model, not from the event target.
  const fromKey = list.tabStopKey!;
  const index = findRowIndex(list, fromKey);
  if (key === 'ArrowUp' && index === 0 && !shiftKey) return list.host.focusSearch();
  if (!list.selection.size) list.anchorKey = fromKey;
  if (key === 'End') return shiftKey ? extendSelectionToEnd(list) : list.focusLastRow();
  const delta = ROW_DELTA_BY_KEY[key]!;
  if (key !== 'Home') await list.loadRowsBetween(fromKey, findRowAtDelta(list, fromKey, delta)!.key);
  const target = findRowAtDelta(list, fromKey, delta);
  if (!target) return;
  if (shiftKey) await extendSessionSelection(list, fromKey, target.key);
  await list.focus(target.key);
}

function handleSessionKey(
  list: SessionRowsModel,
  rowKey: string,
  session: SessionSummary,
  event: KeyboardEvent
) {
  function applyToTargetSessions(action: (ids: number[]) => unknown): unknown {
    const ids = list.getTargetIds(session.id);
    list.select();
    return action(ids);
  }
  if (event.key === ' ') return toggleSessionSelection(list, session.id, rowKey);
  if (matchesAnyChord(event, 'F2')) return promptRenameSession(session);
  if (matchesAnyChord(event, ...DELETE_CHORDS)) return applyToTargetSessions(archiveSessionsWithUndo);
  if (matchesAnyChord(event, 'Shift+Delete')) return applyToTargetSessions(unarchiveSelectedSessions);
}

function handleGroupKey(group: SessionGroup, event: KeyboardEvent): unknown {
  if (matchesAnyChord(event, 'ArrowLeft', 'ArrowRight'))
    return setGroupCollapsed(group.id, event.key === 'ArrowLeft');
  if (matchesAnyChord(event, 'F2')) return promptEditGroup(group);
  if (matchesAnyChord(event, ...DELETE_CHORDS)) return deleteGroupWithUndo(group);
}

function showMenu(list: SessionRowsModel, row: FocusableRow, event: MouseEvent | KeyboardEvent): unknown {
  const { session, group } = row;
  return group ? showGroupMenu(list, group, event) : session && showRowMenu(list, { ...row, session }, event);
}

function handleKey(list: SessionRowsModel, row: FocusableRow, event: KeyboardEvent): unknown {
  if (event.key in ROW_DELTA_BY_KEY) return moveFocus(list, event);
  if (matchesAnyChord(event, 'Escape')) return list.select();
  if (matchesAnyChord(event, 'Mod+A')) return list.selectAll();
  if (matchesAnyChord(event, 'Shift+F10')) return showMenu(list, row, event);
  if (row.group) return handleGroupKey(row.group, event);
  if (row.groupId && matchesAnyChord(event, 'ArrowLeft'))
    return list.focus(list.focusableRows.find(({ group }) => group?.id === row.groupId)?.key);
  return row.session && handleSessionKey(list, row.key, row.session, event);
}

export function handleRowInput(
  list: SessionRowsModel,
  row: FocusableRow,
  event: MouseEvent | KeyboardEvent
): unknown {
  if (event instanceof KeyboardEvent) return handleKey(list, row, event);
  if (event.type === 'contextmenu' || !row.session) return showMenu(list, row, event);
  return event.shiftKey
    ? extendSessionSelection(list, row.key, row.key)
    : toggleSessionSelection(list, row.session.id, row.key);
}
