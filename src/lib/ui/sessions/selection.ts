import type { FocusableRow, SessionRowsModel } from './rowsModel.svelte';

const getSessionIds = (rows: FocusableRow[]) => rows.flatMap(({ session }) => session?.id ?? []);

export const findRowIndex = (list: SessionRowsModel, key: string | undefined): number =>
  list.focusableRows.findIndex((row) => row.key === key);

export function toggleSessionSelection(list: SessionRowsModel, id: number, rowKey: string): void {
  const selectedIds = [...list.selection];
  list.select(list.selection.has(id) ? selectedIds.filter((other) => other !== id) : [...selectedIds, id]);
  list.anchorKey = rowKey;
}

/** Selects the rows from `list.anchorKey` to `key`. If the anchor is not in the list, the range starts at `fromKey`. */
export async function extendSessionSelection(
  list: SessionRowsModel,
  fromKey: string,
  key: string
): Promise<void> {
  if (findRowIndex(list, list.anchorKey) < 0) list.anchorKey = fromKey;
  await list.loadRowsBetween(list.anchorKey, key);
  const boundIndexes = [findRowIndex(list, list.anchorKey), findRowIndex(list, key)];
  // A row may have left the list while the others loaded.
  if (boundIndexes.includes(-1)) return;
  list.select(
    getSessionIds(list.focusableRows.slice(Math.min(...boundIndexes), Math.max(...boundIndexes) + 1))
  );
}

/** Selects from `list.anchorKey` to the last session, loaded or not. */
export async function extendSelectionToEnd(list: SessionRowsModel): Promise<void> {
  const rows = list.focusableRows;
  const startIndex = Math.max(0, findRowIndex(list, list.anchorKey));
  const precedingIds = new Set(getSessionIds(rows.slice(0, startIndex)));
  const trailingIds = (await list.readTrailingIds())?.filter((id) => !precedingIds.has(id));
  if (trailingIds) list.select([...getSessionIds(rows.slice(startIndex)), ...trailingIds]);
}

export function enterSelectionMode(list: SessionRowsModel, id: number, rowKey: string): void {
  list.select([...list.selection, id]);
  list.anchorKey = rowKey;
  list.isSelectionMode = true;
}
