import { tick } from 'svelte';
import type { SessionListFilter, SessionSummary } from '$lib/core/list';
import type { SessionGroup } from '$lib/model/group';
import type { MenuSection } from '../kit/menu';

const EMPTY_SELECTION: ReadonlySet<number> = new Set();

export interface SessionListHost {
  filter: () => SessionListFilter;
  open: (uuid: string) => unknown;
  extraMenu: () => MenuSection;
  focusSearch: () => void;
}

/** A row that can have keyboard focus. Several rows can show the same session. */
export interface FocusableRow {
  key: string;
  session?: SessionSummary;
  /** Set for the heading of a group. */
  group?: SessionGroup;
  /** The group under which the row is listed. */
  groupId?: string;
}

/** What is being dragged: sessions, with the group that they were listed under, or only a group's heading. */
export interface RowDrag {
  sessionIds?: number[];
  groupId?: string;
  /** The dragged row is in the Pinned section. */
  isPinned?: boolean;
}

/** Returns `key` if it is in `currentRows`, else the nearest following key that is, else the nearest preceding one. */
function findNextFocusKey(key: string, previousRows: FocusableRow[], currentRows: FocusableRow[]) {
  const listedKeys = new Set(currentRows.map((row) => row.key));
  if (listedKeys.has(key)) return key;
  const isStillListed = (row: FocusableRow) => listedKeys.has(row.key);
  const followingRows = previousRows.slice(previousRows.findIndex((row) => row.key === key));
  return (followingRows.find(isStillListed) ?? previousRows.findLast(isStillListed))?.key;
}

/** Keyboard focus, selection and dragging of session rows. The list and the search results each extend it. */
export abstract class SessionRowsModel {
  focusedKey = $state<string>();
  selection = $state.raw(EMPTY_SELECTION);
  /** Set by the Select menu item, for touch input. While true, every click toggles selection. */
  isSelectionMode = $state(false);
  drag = $state.raw<RowDrag>();
  /** Key of the row at which a Shift range selection starts. */
  anchorKey?: string;
  element?: HTMLElement;
  readonly host: SessionListHost;

  /** The loaded rows, in order. */
  abstract readonly focusableRows: FocusableRow[];
  /** Handles the End key. */
  abstract focusLastRow(): Promise<void>;
  /** Selects the matching sessions, loaded or not. */
  abstract selectAll(): Promise<void>;
  /**
   * Returns session ids that include all of those after the loaded rows, and no hidden ones before them. Returns
   * `undefined` if the query has changed meanwhile.
   */
  abstract readTrailingIds(): Promise<number[] | undefined>;
  protected abstract scrollToRow(key: string): void;

  constructor(host: SessionListHost) {
    this.host = host;
  }

  /** Resolves once every row between the two keys is loaded. */
  async loadRowsBetween(_key: string | undefined, _otherKey: string): Promise<void> {}

  /** Key of the only row in the tab order. */
  get tabStopKey(): string | undefined {
    return this.focusedKey ?? this.focusableRows[0]?.key;
  }

  /** Calls `replaceRows`, then moves focus if the focused row was removed or moved. */
  protected async updateRows(replaceRows: () => void): Promise<void> {
    const focusedRow = this.element?.querySelector('[data-row]:focus');
    const hadFocus = this.element?.contains(document.activeElement);
    const previousRows = this.focusableRows;
    replaceRows();
    this.focusedKey &&= findNextFocusKey(this.focusedKey, previousRows, this.focusableRows);
    await tick();
    const { activeElement } = document;
    if (hadFocus && (activeElement === document.body || activeElement === focusedRow)) this.#focusTabStop();
  }

  /** Removes the sessions that have no row from the selection. Call it only if every session has a row. */
  protected pruneSelection(): void {
    const { selection, focusableRows } = this;
    if (!selection.size) return;
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- a local lookup table
    const listedIds = new Set(focusableRows.map(({ session }) => session?.id));
    const keptIds = [...selection].filter((id) => listedIds.has(id));
    if (keptIds.length < selection.size) this.select(keptIds);
  }

  #focusTabStop(): void {
    const row = this.element?.querySelector<HTMLElement>('[data-row][tabindex="0"]');
    if (row) row.focus({ preventScroll: true });
    else this.host.focusSearch();
  }

  async focus(key: string | undefined): Promise<void> {
    if (!key) return;
    this.focusedKey = key;
    await tick();
    this.scrollToRow(this.focusedKey);
    this.#focusTabStop();
  }

  select(ids: number[] = []): void {
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- replaced whole, and may hold 100,000 ids
    this.selection = new Set(ids);
    if (!ids.length) this.isSelectionMode = false;
  }

  /** Returns the selection if it includes session `id`, else only `id`. */
  getTargetIds(id: number): number[] {
    return this.selection.has(id) ? [...this.selection] : [id];
  }
}
