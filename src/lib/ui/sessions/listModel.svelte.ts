import { untrack } from 'svelte';
import type { VirtualizerHandle } from 'virtua/svelte';
import type { SessionListPage } from '$lib/core/list';
import { getDayStart } from '$lib/core/calendar';
import { runInCatalogWorker, watchSessionList } from '$lib/workers/catalogClient';
import { getFirstWeekday } from '../i18n/format';
import { getNowByMinute } from '../kit/clock';
import { acquirePaintLockIfPending } from '../kit/firstScreen.svelte';
import { reportFailure } from '../kit/toasts.svelte';
import { waitUntil } from '../kit/waitUntil.svelte';
import { sessionListFilter } from './filter.svelte';
import { groupView } from './groups/view.svelte';
import { SessionRowsModel, type SessionListHost } from './rowsModel.svelte';

const INITIAL_PAGE_SIZE = 40;
const INITIAL_TAIL_SIZE = 80;
const PREFETCH_DISTANCE_PX = 1200;

interface ListPosition extends Pick<SessionListModel, 'filter' | 'limit' | 'tailLimit'> {
  scrollOffset: number;
  rowSizes: ReturnType<VirtualizerHandle['getCache']>;
}

/** Position of this window's list. Compact mode unmounts the list while a session is open, as does a search. */
let savedPosition: ListPosition | undefined;

/** State of one rendered session list: its loaded rows and its scroll position. */
export class SessionListModel extends SessionRowsModel {
  limit = $state(INITIAL_PAGE_SIZE);
  /** Set by End, which loads the last sessions without those before them. */
  tailLimit = $state(0);
  page = $state.raw<SessionListPage & { limit: number; tailLimit: number; filter: string }>();
  /** Whether the view keeps its distance from the end of the list, because new rows are inserted above it. */
  isAnchoredToEnd = $state(false);
  view = $state.raw<VirtualizerHandle>();
  readonly rows = $derived(this.page?.rows ?? []);
  readonly focusableRows = $derived(this.rows.filter((row) => !('heading' in row || 'isPlaceholder' in row)));
  readonly hasGroupRows = $derived(this.rows.some((row) => 'group' in row));
  /** The filter serialized as JSON, so an equal filter does not trigger a new query. */
  readonly filter = $derived.by(() => JSON.stringify(this.host.filter()));
  /** True if End was pressed before the last row was loaded. */
  #shouldFocusLastRow = false;
  readonly #rendered = acquirePaintLockIfPending();

  constructor(host: SessionListHost) {
    super(host);
    const today = $derived(getDayStart(getNowByMinute()));
    // A filter lists its matches by date, so that a collapsed group hides none of them.
    const uncappedIds = $derived(
      groupView.isShown && !sessionListFilter.active ? groupView.uncappedIds : undefined
    );
    // `$effect.pre` sends the query before the view renders, so the worker reads the page meanwhile.
    $effect.pre(() => {
      if (savedPosition?.filter !== this.filter) savedPosition = undefined;
      this.limit = savedPosition?.limit ?? INITIAL_PAGE_SIZE;
      this.tailLimit = savedPosition?.tailLimit ?? 0;
      this.focusedKey = undefined;
      this.#shouldFocusLastRow = false;
      this.select();
      if (!savedPosition) untrack(() => this.view?.scrollTo(0));
    });
    $effect.pre(() => {
      const { filter, limit, tailLimit } = this;
      const query = {
        filter: JSON.parse(filter),
        limit,
        tailLimit,
        today,
        firstWeekday: getFirstWeekday(),
        uncappedIds
      };
      return watchSessionList(
        query,
        (page) => void this.#show({ ...page, limit, tailLimit, filter }),
        reportFailure
      );
    });
  }

  async #show(page: NonNullable<typeof this.page>): Promise<void> {
    await this.updateRows(() => {
      this.isAnchoredToEnd = page.tailLimit > 0 && this.#getScrollOffsetInTail() >= 0;
      this.page = page;
      this.#rendered();
      if (!page.hasMore && !this.hasGroupRows) this.pruneSelection();
    });
    if (this.#shouldFocusLastRow && page.tailLimit) await this.focusLastRow();
    this.updateLimit();
  }

  getRowIndex = (key: string | undefined): number => this.rows.findIndex((row) => row.key === key);

  protected scrollToRow(key: string): void {
    this.#shouldFocusLastRow = false;
    this.view?.scrollToIndex(key === this.focusableRows[0]?.key ? 0 : this.getRowIndex(key), {
      align: 'nearest'
    });
  }

  async focusLastRow(): Promise<void> {
    if (!this.page?.hasMore || (this.tailLimit && this.page.tailLimit))
      return this.focus(this.focusableRows.at(-1)?.key);
    this.#shouldFocusLastRow = true;
    this.tailLimit ||= INITIAL_TAIL_SIZE;
  }

  #isInTail = (key: string | undefined): boolean =>
    this.getRowIndex(key) >= (this.page?.tailIndex ?? Infinity);

  /** Negative if the top of the view is above the tail, or if there is no tail. */
  #getScrollOffsetInTail(): number {
    const { view, page } = this;
    if (!view || page?.tailIndex === undefined) return -Infinity;
    return view.getScrollOffset() - view.getItemOffset(page.tailIndex);
  }

  override async loadRowsBetween(key: string | undefined, otherKey: string): Promise<void> {
    if (this.#isInTail(key) === this.#isInTail(otherKey)) return;
    this.limit = Infinity;
    await waitUntil(() => this.page?.tailIndex === undefined);
  }

  async #readMatchingIds(): Promise<number[] | undefined> {
    const { filter } = this;
    const ids = await runInCatalogWorker((catalog) => catalog.readMatches(JSON.parse(filter)));
    return filter === this.filter ? ids : undefined;
  }

  async selectAll(): Promise<void> {
    const ids = await this.#readMatchingIds();
    if (ids) this.select(ids);
  }

  async readTrailingIds(): Promise<number[] | undefined> {
    if (!this.page?.hasMore || this.#isInTail(this.anchorKey)) return [];
    if (!this.hasGroupRows) return this.#readMatchingIds();
    return runInCatalogWorker((catalog) => catalog.readUngroupedSessionIds(this.host.filter().workspace));
  }

  /** The position that a newly mounted view restores. */
  getSavedPosition = (): ListPosition | undefined => savedPosition;

  /** Call it after the view has scrolled. */
  savePosition(): void {
    const { view, filter, limit, tailLimit } = this;
    if (view)
      savedPosition = {
        filter,
        limit,
        tailLimit,
        scrollOffset: view.getScrollOffset(),
        rowSizes: view.getCache()
      };
  }

  /**
   * Doubles `limit` or `tailLimit` near the rows that are not loaded. Back at the top, caps `limit` at
   * `4 * INITIAL_PAGE_SIZE` and drops the tail.
   */
  updateLimit = (): void => {
    const { view, page, limit, tailLimit } = this;
    if (!view?.getViewportSize() || page?.limit !== limit || page.tailLimit !== tailLimit) return;
    const offsetInTailPx = this.#getScrollOffsetInTail();
    const headSizePx =
      page.tailIndex === undefined ? view.getScrollSize() : view.getItemOffset(page.tailIndex);
    const remainingPx = headSizePx - view.getScrollOffset() - view.getViewportSize();
    if (offsetInTailPx >= 0) {
      if (offsetInTailPx < PREFETCH_DISTANCE_PX) this.tailLimit *= 2;
    } else if (page.hasMore && remainingPx < PREFETCH_DISTANCE_PX) this.limit *= 2;
    else if (
      !view.getScrollOffset() &&
      !savedPosition?.scrollOffset &&
      this.getRowIndex(this.focusedKey) < 4 * INITIAL_PAGE_SIZE &&
      !this.#isInTail(this.focusedKey)
    ) {
      this.limit = Math.min(tailLimit && !page.hasMore ? Infinity : limit, 4 * INITIAL_PAGE_SIZE);
      this.tailLimit = 0;
    }
  };
}
