// Placement and visibility of the session list in the chat view.
import { writeSetting } from '$lib/db/settings/settings';
import type { MenuSection } from '../kit/menu';
import { userPreferences } from '../settings/preferences';
import { getBlankChatUuid } from './blankChat.svelte';
import { workbenchLayout, MIN_SIDE_BY_SIDE_WIDTH_PX } from './layout.svelte';
import { revealSessionList } from './navigation';
import { surface } from './surface';
import { workbenchText } from './text';

export const MAX_SIDE_BAR_PERCENT = 75;

export const isSessionListEnabled = (): boolean =>
  userPreferences.current['chat.viewSessions.enabled'] || workbenchLayout.isListRequested;

export function getSessionListPlacement(): 'beside' | 'inside' | undefined {
  if (
    surface !== 'main' ||
    !isSessionListEnabled() ||
    (workbenchLayout.maximized && !workbenchLayout.oneColumn)
  )
    return;
  return workbenchLayout.compact ? 'inside' : 'beside';
}

/** Whether the list and the chat share one pane, in which case the chat has a Back button. */
export const isSessionListInline = (): boolean =>
  getSessionListPlacement() === 'inside' || (surface === 'agents' && workbenchLayout.oneColumn);

export const isSessionListFillingChat = (): boolean =>
  isSessionListInline() && !workbenchLayout.composing && workbenchLayout.sideUuid === getBlankChatUuid();

/** Whether the list has a column of its own, beside the chat. */
export const hasSessionListColumn = (): boolean =>
  !isSessionListInline() &&
  (getSessionListPlacement() === 'beside' || (surface === 'agents' && !workbenchLayout.maximized));

export const isSessionListVisible = (): boolean =>
  hasSessionListColumn() || (isSessionListFillingChat() && !workbenchLayout.sideCovered);

/** Whether there can be an editor or session list beside the chat for maximizing to hide. */
export const canMaximizeChat = (): boolean =>
  workbenchLayout.groups.length > 0 || (!workbenchLayout.oneColumn && surface !== 'window');

const getMinSideBySidePercent = () => Math.ceil((100 * MIN_SIDE_BY_SIDE_WIDTH_PX) / workbenchLayout.width);

export const canFitSideBySide = (): boolean =>
  getMinSideBySidePercent() <= (workbenchLayout.editing ? MAX_SIDE_BAR_PERCENT : 100);

/** Saves the orientation. If `sideBySide` is true, also widens a side bar that is too narrow for it. */
export function setSessionListOrientation(sideBySide: boolean): Promise<unknown> {
  if (sideBySide && workbenchLayout.editing && canFitSideBySide())
    workbenchLayout.sideSize = Math.max(workbenchLayout.sideSize, getMinSideBySidePercent());
  return writeSetting('chat.viewSessions.orientation', sideBySide ? 'sideBySide' : 'stacked');
}

export function toggleSessionList(): Promise<unknown> {
  const wasEnabled = isSessionListEnabled();
  workbenchLayout.isListRequested = false;
  return writeSetting('chat.viewSessions.enabled', !wasEnabled);
}

/** Unlike `revealSessionList`, also turns on `chat.viewSessions.enabled`, so the list is shown in every window. */
export async function showSessionList(): Promise<void> {
  if (surface === 'main') await writeSetting('chat.viewSessions.enabled', true);
  await revealSessionList();
}

export function createSessionsViewMenu(): MenuSection {
  const stacked = userPreferences.current['chat.viewSessions.orientation'] === 'stacked';
  const orientations = [
    { label: workbenchText.sideBySide, checked: !stacked, run: () => setSessionListOrientation(true) },
    { label: workbenchText.stacked, checked: stacked, run: () => setSessionListOrientation(false) }
  ];
  return [
    { label: workbenchText.showSessionsItem, checked: isSessionListEnabled(), run: toggleSessionList },
    { label: workbenchText.orientation, items: [orientations] }
  ];
}
