import { PROMPT_PART_INDEX } from '$lib/core/find';
import type { Turn } from '$lib/model/turn';
import { countCodeBlocks } from '../markdown/codeBlocks';
import { renderParts } from './partGroups';

/** The interface of the turn list that find and keyboard navigation use. */
export interface TranscriptView {
  getViewportElement(): HTMLElement;
  isFollowing(): boolean;
  /** Returns the index in `path` of the turn at the top of the viewport. */
  getTopIndex(): number;
  /** Mounts turn `seq` without scrolling to it. */
  renderTurn(seq: number): Promise<HTMLElement | undefined>;
  /** Scrolls so that `target`, inside turn `seq`, is `margin` pixels below the top of the viewport. */
  scrollToTarget(seq: number, target: Element | Range, margin: number): void;
}

const MARGIN_PX = 8;

const JUMP_TARGETS = {
  prompt: { listPartIndexes: () => [PROMPT_PART_INDEX], within: (article: HTMLElement) => [article] },
  code: {
    listPartIndexes: ({ parts }: Turn) =>
      parts.flatMap((part, index) => (part.type === 'text' && countCodeBlocks(part.text) > 0 ? index : [])),
    within: (article: HTMLElement) => [...article.querySelectorAll<HTMLElement>('.code-block:not(details *)')]
  }
};

export type JumpTargetKind = keyof typeof JUMP_TARGETS;

/** Scrolls to and focuses the next or previous prompt or code block, rendering its turn if necessary. */
export async function jumpToTarget(
  view: TranscriptView,
  branch: Turn[],
  targetKind: JumpTargetKind,
  step: 1 | -1
): Promise<void> {
  const { listPartIndexes, within } = JUMP_TARGETS[targetKind];
  const start = getJumpOrigin(view, branch, step);

  for (let index = start.index, turn; (turn = branch[index]); index += step) {
    const partIndexes = listPartIndexes(turn);
    const article = (index === start.index || partIndexes.length > 0) && (await view.renderTurn(turn.seq));
    if (!article) continue;
    await renderParts(article, partIndexes);
    const { top } = article.getBoundingClientRect();
    const isAhead = (element: HTMLElement) =>
      index !== start.index || (element.getBoundingClientRect().top - top - start.offset) * step > 1;
    const target = within(article)
      .filter(isAhead)
      .at(step === 1 ? 0 : -1);
    if (!target) continue;
    view.scrollToTarget(turn.seq, target, MARGIN_PX);
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    return;
  }
}

/**
 * Returns the position of the focused element if it is in view, because the last targets cannot scroll to the top.
 * Otherwise returns an edge of the viewport.
 */
function getJumpOrigin(
  view: TranscriptView,
  branch: Turn[],
  step: number
): { index: number; offset: number } {
  const bounds = view.getViewportElement().getBoundingClientRect();
  const getTop = (element: Element | null | undefined) => element?.getBoundingClientRect().top ?? bounds.top;
  const focused = document.activeElement;
  const article = view.getViewportElement().contains(focused) && focused?.closest<HTMLElement>('article');
  if (article && getTop(focused) >= bounds.top && getTop(focused) < bounds.bottom) {
    const index = branch.findIndex(({ seq }) => seq === Number(article.dataset.seq));
    return { index, offset: getTop(focused) - getTop(article) };
  }
  if (step < 0 && view.isFollowing()) return { index: branch.length - 1, offset: Infinity };
  const index = view.getTopIndex();
  return {
    index,
    offset: bounds.top - getTop(view.getViewportElement().querySelector(`[data-index="${index}"]`))
  };
}
