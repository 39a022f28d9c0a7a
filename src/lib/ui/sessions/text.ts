import { getAgeMs, getFutureTimestampThreshold } from '$lib/core/timeGroups';
import { formatAge, formatCount, formatDate, formatNumber } from '../i18n/format';
import { createCatalogue } from '../i18n/locale';

export const sessionsText = createCatalogue(
  {
    sessions: 'Sessions',
    untitled: 'Untitled',
    headings: {
      pinned: 'Pinned',
      future: 'Dated in the future',
      today: 'Today',
      yesterday: 'Yesterday',
      thisWeek: 'Earlier this week',
      lastWeek: 'Last week'
    },
    status: {
      running: 'Running',
      needsInput: 'Needs input',
      failed: 'Failed',
      interrupted: 'Interrupted',
      done: 'Done'
    },
    targets: { local: 'Local', background: 'Background', cloud: 'Cloud' },
    files: (files: number) => formatCount(files, 'file'),
    search: 'Search sessions',
    filter: 'Filter sessions',
    workspace: 'Workspace',
    allWorkspaces: 'All workspaces',
    pin: 'Pin',
    unpin: 'Unpin',
    archive: 'Archive',
    unarchive: 'Unarchive',
    fork: 'Fork',
    selected: 'Selected',
    unread: 'Unread',
    now: 'now',
    actions: 'Session actions',
    groupActions: 'Group actions',
    emptyGroup: 'Drag sessions here, or use their menu.',
    showMore: 'Show more',
    showLess: 'Show less',
    showMoreGroups: (groups: number) => `Show ${formatCount(groups, 'more group')}`,
    showFewerGroups: 'Show fewer groups',
    noSessions: 'Your chats will appear here.',
    noneInWorkspace: 'No sessions in this workspace.',
    allArchived: 'Every session is archived.',
    noMatches: 'No sessions match the filters.',
    reset: 'Reset Filters',
    showAll: 'Show All Workspaces',
    showArchived: 'Show Archived',
    statusFilter: 'Status',
    target: 'Target',
    source: 'Source',
    archived: 'Archived',
    dateRange: 'Date Range...',
    dateRangeTitle: 'Last Activity',
    from: 'From',
    to: 'To',
    since: (date: string) => `From ${date}`,
    until: (date: string) => `To ${date}`,
    lastDays: (days: number) => `Last ${formatNumber(days)} days`,
    reversedRange: 'The first date is after the last one.',
    applyRange: 'Apply',
    removeFilter: (name: string) => `Remove filter: ${name}`,
    open: 'Open',
    openToSide: 'Open to the Side',
    openInEditor: 'Open as Editor',
    openInWindow: 'Open in New Window',
    select: 'Select',
    selectAll: 'Select All',
    selection: 'Selected sessions',
    selectedCount: (sessions: number) => `${formatNumber(sessions)} selected`,
    selectionActions: 'Actions for the selection',
    clearSelection: 'Clear Selection',
    rename: 'Rename...',
    renameTitle: 'Rename Session',
    title: 'Title',
    markRead: 'Mark as Read',
    markUnread: 'Mark as Unread',
    markAllRead: 'Mark All as Read',
    checkOut: 'Check Out Pull Request',
    export: 'Export',
    didArchive: (sessions: number) => `Archived ${formatCount(sessions, 'session')}.`,
    undo: 'Undo',
    delete: 'Delete...',
    deleteTitle: (sessions: number) =>
      `Delete ${sessions === 1 ? 'this session' : formatCount(sessions, 'session')}?`,
    deleteWarning: (title?: string) =>
      `${title ? `“${title}”` : 'The selection'} will be deleted for good. This cannot be undone.`,
    deleteAction: 'Delete'
  },
  {
    sessions: '工作階段',
    untitled: '未命名',
    headings: {
      pinned: '已釘選',
      future: '日期在未來',
      today: '今天',
      yesterday: '昨天',
      thisWeek: '本週稍早',
      lastWeek: '上週'
    },
    status: {
      running: '執行中',
      needsInput: '需要輸入',
      failed: '失敗',
      interrupted: '已中斷',
      done: '已完成'
    },
    targets: { local: '本機', background: '背景', cloud: '雲端' },
    files: (files) => `${formatNumber(files)} 個檔案`,
    search: '搜尋工作階段',
    filter: '篩選工作階段',
    workspace: '工作區',
    allWorkspaces: '所有工作區',
    pin: '釘選',
    unpin: '取消釘選',
    archive: '封存',
    unarchive: '取消封存',
    fork: 'Fork',
    selected: '已選取',
    unread: '未讀',
    now: '剛剛',
    actions: '工作階段動作',
    groupActions: '群組動作',
    emptyGroup: '將工作階段拖曳到這裡，或使用其選單。',
    showMore: '顯示更多',
    showLess: '顯示較少',
    showMoreGroups: (groups) => `顯示其他 ${formatNumber(groups)} 個群組`,
    showFewerGroups: '顯示較少群組',
    noSessions: '您的聊天會顯示在這裡。',
    noneInWorkspace: '這個工作區沒有工作階段。',
    allArchived: '所有工作階段都已封存。',
    noMatches: '沒有符合篩選條件的工作階段。',
    reset: '重設篩選條件',
    showAll: '顯示所有工作區',
    showArchived: '顯示已封存的項目',
    statusFilter: '狀態',
    target: '目標',
    source: '來源',
    archived: '已封存',
    dateRange: '日期範圍...',
    dateRangeTitle: '上次活動',
    from: '開始日期',
    to: '結束日期',
    since: (date) => `${date}起`,
    until: (date) => `至 ${date}`,
    lastDays: (days) => `過去 ${formatNumber(days)} 天`,
    reversedRange: '開始日期晚於結束日期。',
    applyRange: '套用',
    removeFilter: (name) => `移除篩選條件：${name}`,
    open: '開啟',
    openToSide: '在側邊開啟',
    openInEditor: '以編輯器開啟',
    openInWindow: '在新視窗開啟',
    select: '選取',
    selectAll: '全選',
    selection: '選取的工作階段',
    selectedCount: (sessions) => `已選取 ${formatNumber(sessions)} 個`,
    selectionActions: '選取項目的動作',
    clearSelection: '取消選取',
    rename: '重新命名...',
    renameTitle: '重新命名工作階段',
    title: '標題',
    markRead: '標示為已讀',
    markUnread: '標示為未讀',
    markAllRead: '全部標示為已讀',
    checkOut: '簽出 Pull Request',
    export: '匯出',
    didArchive: (sessions) => `已封存 ${formatNumber(sessions)} 個工作階段。`,
    undo: '復原',
    delete: '刪除...',
    deleteTitle: (sessions) => `要刪除${sessions === 1 ? '這' : ` ${formatNumber(sessions)} `}個工作階段嗎？`,
    deleteWarning: (title) => `${title ? `「${title}」` : '選取的工作階段'}將永久刪除，且無法復原。`,
    deleteAction: '刪除'
  }
);

/** A session's `activeAt` may be this much later than `now`, which is updated once a minute. */
const CLOCK_TOLERANCE_MS = 120_000;

const MAX_RELATIVE_AGE_MS = 6 * 86_400_000;

/** Formats `time` as "Mar 3", or as "Mar 3, 2024" if its year differs from that of `now`. */
export function formatShortDate(time: number, now: number): string {
  const year = new Date(time).getFullYear() === new Date(now).getFullYear() ? undefined : 'numeric';
  return formatDate(time, { year, month: 'short', day: 'numeric' });
}

/** Returns the age of `activeAt`, such as "5m", within the last week. Otherwise returns its date or its time. */
export function formatLastActivity(activeAt: number, now: number): string {
  if (activeAt <= now + CLOCK_TOLERANCE_MS) {
    const ageMs = getAgeMs(activeAt, now);
    return ageMs > MAX_RELATIVE_AGE_MS
      ? formatShortDate(activeAt, now)
      : (formatAge(ageMs) ?? sessionsText.now);
  }
  return formatDate(
    activeAt,
    activeAt < getFutureTimestampThreshold(now) ? { timeStyle: 'short' } : { dateStyle: 'medium' }
  );
}
