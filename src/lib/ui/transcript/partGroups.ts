// A long response renders its parts in groups, and only those near the viewport.
import { tick } from 'svelte';

export const PART_GROUP_SIZE = 16;
/** Less than the height of `NEIGHBOUR_GROUP_COUNT` groups of one-line steps. */
const RENDER_MARGIN = '400px 0px';
const NEIGHBOUR_GROUP_COUNT = 2;

const listeners = new WeakMap<Element, (isNear: boolean) => void>();
let observer: IntersectionObserver | undefined;

/** Calls `onChange` when the group `element` comes near the viewport or leaves it. Returns a function that stops. */
export function watchPartGroup(element: Element, onChange: (isNear: boolean) => void): () => void {
  observer ??= new IntersectionObserver(
    (entries) => entries.forEach(({ target, isIntersecting }) => listeners.get(target)?.(isIntersecting)),
    { rootMargin: RENDER_MARGIN, scrollMargin: RENDER_MARGIN }
  );
  listeners.set(element, onChange);
  observer.observe(element);
  return () => observer?.unobserve(element);
}

/** Renders the parts of `article` at `indexes`, and enough around each that it stays in place when scrolled to. */
export async function renderParts(article: Element, indexes: number[]): Promise<void> {
  const groups = [...article.querySelectorAll('[data-part-group]')];
  for (const index of indexes) {
    const groupIndex = Math.floor(index / PART_GROUP_SIZE);
    const start = Math.max(0, groupIndex - NEIGHBOUR_GROUP_COUNT);
    for (const group of groups.slice(start, groupIndex + NEIGHBOUR_GROUP_COUNT + 1))
      listeners.get(group)?.(true);
  }
  await tick();
}
