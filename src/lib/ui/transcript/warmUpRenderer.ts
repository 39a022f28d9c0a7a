import { flushSync, mount, unmount } from 'svelte';
import Rehearsal from './WarmUpRender.svelte';

const MARKDOWN_SAMPLES = [
  'a',
  '## A\n\nA **b** *c* `d`.\n\n- f\n\n1. g\n\n> h',
  '```\na\n```\n\n| b |\n| - |\n| c |'
];

function renderSample(text: string): void {
  const target = document.body.appendChild(document.createElement('div'));
  const view = mount(Rehearsal, { target, props: { text } });
  flushSync();
  void unmount(view);
  target.remove();
}

/**
 * Renders sample turns in advance. Code and fonts are several times slower on first use, which would delay opening
 * the first session.
 */
export async function warmUpRenderer(): Promise<void> {
  for (const text of MARKDOWN_SAMPLES) {
    await new Promise((resolve) => setTimeout(resolve));
    renderSample(text);
  }
}
