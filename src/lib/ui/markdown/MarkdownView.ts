import { isUserTyping, TYPING_PAUSE_MS } from '../kit/typing';
import type { LinkReferences } from './parser';
import { normaliseMarkdown, readMarkdownChunks, type ChunkBoundary, type MarkdownChunk } from './pieces';
import { PieceView } from './PieceView';
import { notifyStreamUpdate } from './scheduler';

/** Characters rendered per task. Each piece costs its length plus `PIECE_OVERHEAD_LENGTH`. */
const TASK_BUDGET_LENGTH = { first: 30_000, later: 10_000, streaming: 2500, whileTyping: 600 };
const PIECE_OVERHEAD_LENGTH = 150;
/**
 * Source length per group of pieces. A small group repaints quickly while it grows. Later groups skip rendering
 * when off-screen, and are larger because each group has a small per-frame cost.
 */
const GROUP_LENGTH = { first: 2000, later: 8000 };
const EAGER_GROUP_COUNT = 32;
/** Matches a last line that may still become a list item or a closing fence, and would flicker if rendered now. */
const AMBIGUOUS_LINE_PATTERN = /^[ \t]*[-=`~*#]{1,3} ?$/;

/** Incrementally renders mostly append-only Markdown, at a cost proportional to the appended text. */
export class MarkdownView {
  #root: HTMLElement;
  #source = '';
  #isStreaming = false;
  #views: PieceView[] = [];
  #groups = new Map<number, HTMLElement>();
  #settled: { count: number; end: ChunkBoundary } = { count: 0, end: { offset: 0 } };
  #references: LinkReferences = {};
  #definitionsChanged = false;
  #stale: PieceView[] = [];
  #timer?: ReturnType<typeof setTimeout>;

  constructor(root: HTMLElement) {
    this.#root = root;
  }

  show(text: string, streaming: boolean): void {
    let source = normaliseMarkdown(text);
    if (streaming) {
      const lastLine = source.lastIndexOf('\n') + 1;
      if (AMBIGUOUS_LINE_PATTERN.test(source.slice(lastLine))) source = source.slice(0, lastLine);
    }
    if (source.slice(0, this.#source.length) !== this.#source)
      this.#settled = { count: 0, end: { offset: 0 } };
    this.#source = source;
    this.#isStreaming = streaming;
    this.#renderPending();
    if (streaming) notifyStreamUpdate();
  }

  destroy(): void {
    clearTimeout(this.#timer);
    for (const view of this.#views) view.destroyWidgets();
  }

  #renderPending(): void {
    clearTimeout(this.#timer);
    const phase = this.#getRenderPhase();
    const done = this.#showPieces(TASK_BUDGET_LENGTH[phase]) && this.#resolveLinks();
    if (!done)
      this.#timer = setTimeout(() => this.#renderPending(), phase === 'whileTyping' ? TYPING_PAUSE_MS : 0);
  }

  #getRenderPhase(): keyof typeof TASK_BUDGET_LENGTH {
    if (!this.#settled.count) return 'first';
    if (!this.#isStreaming) return 'later';
    return isUserTyping() ? 'whileTyping' : 'streaming';
  }

  #showPieces(budget: number): boolean {
    let index = this.#settled.count;
    for (const piece of readMarkdownChunks(this.#source, this.#settled.end)) {
      this.#showPiece(index++, piece);
      if (!piece.settled) continue;
      this.#settled = { count: index, end: piece.end };
      budget -= piece.source.length + PIECE_OVERHEAD_LENGTH;
      if (budget < 0) return false;
    }
    this.#removeFrom(index);
    // The last group needs its actual height while the user follows the end of the text.
    this.#root.lastElementChild?.classList.remove('skippable');
    return true;
  }

  #showPiece(index: number, piece: MarkdownChunk): void {
    const { within, offset } = piece.start;
    const findParent = () =>
      within?.kind === 'code' ? this.#views[index - 1]!.code : this.#getOrCreateGroup(offset);
    const parent = this.#views[index]?.parent;
    if (parent && parent !== findParent()) this.#removeFrom(index);
    const view = (this.#views[index] ??= new PieceView(findParent()));
    const { defined } = view;
    view.show(piece, this.#references);
    if (view.defined !== defined) this.#definitionsChanged = true;
  }

  #getOrCreateGroup(offset: number): HTMLElement {
    const length = offset < EAGER_GROUP_COUNT * GROUP_LENGTH.first ? GROUP_LENGTH.first : GROUP_LENGTH.later;
    const key = offset - (offset % length);
    if (!this.#groups.has(key)) {
      if (this.#groups.size > EAGER_GROUP_COUNT) this.#root.lastElementChild!.className = 'skippable';
      const group = this.#root.appendChild(document.createElement('div'));
      if (key === 0) group.className = 'opening';
      if (this.#groups.size >= EAGER_GROUP_COUNT) group.className = 'skippable';
      this.#groups.set(key, group);
    }
    return this.#groups.get(key)!;
  }

  #removeFrom(index: number): void {
    if (index >= this.#views.length) return;
    for (const view of this.#views.splice(index)) view.remove();
    this.#definitionsChanged = true;
    const inUse = new Set(this.#views.map((view) => view.parent));
    for (const [key, group] of this.#groups) {
      if (inUse.has(group)) continue;
      group.remove();
      this.#groups.delete(key);
    }
  }

  /**
   * Re-renders pieces with stale link references: a definition may come long after its link. The first definition
   * of a label wins.
   */
  #resolveLinks(): boolean {
    if (this.#definitionsChanged) {
      this.#references = this.#views.reduceRight((all, view) => Object.assign(all, view.defined), {});
      this.#stale = this.#views.filter((view) => view.isStale(this.#references));
      this.#definitionsChanged = false;
    }
    for (const view of this.#stale.splice(0, 20)) view.render(this.#references);
    return !this.#stale.length;
  }
}
