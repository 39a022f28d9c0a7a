import * as fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { highlightRuns } from '$lib/ui/markdown/code/colour';
import { countCodeBlocks } from '$lib/ui/markdown/codeBlocks';
import { MarkdownView } from '$lib/ui/markdown/MarkdownView';
import { markdownParser } from '$lib/ui/markdown/parser';
import { normaliseMarkdown, readMarkdownChunks } from '$lib/ui/markdown/pieces';

// jsdom has no workers.
vi.mock('$lib/ui/markdown/code/highlightInWorker', () => ({ highlightInWorker: highlightRuns }));
vi.mock('$lib/ui/markdown/math/typeset', () => ({ typesetFormula() {} }));

beforeEach(async () => {
  await highlightRuns(['a'], 'js');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
});
afterEach(async () => {
  await vi.runAllTimersAsync();
  vi.useRealTimers();
  document.body.replaceChildren();
});

function open() {
  const root = document.body.appendChild(document.createElement('div'));
  return { root, view: new MarkdownView(root) };
}

async function renderStreamed(...texts) {
  const { root, view } = open();
  for (const text of texts) {
    view.show(text, true);
    await vi.advanceTimersByTimeAsync(100);
  }
  view.show(texts.at(-1), false);
  await vi.runAllTimersAsync();
  view.destroy();
  return root;
}

const generateLines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
const LINES = [
  ...[
    '',
    '',
    '',
    '',
    'plain words',
    '**bold** and *more',
    'end* `code`',
    '**注意：**這是',
    '# Title',
    '#tag'
  ],
  ...['===', '---', '-', '- item', '* other', '  - nested', '  indented', '    deep', '1. one', '7) seven'],
  ...['- [x] done', '> quote', '> ```', '>', '```', '```js', '  ```', '~~~', 'const a = "b"; /* c', '*/'],
  ...[
    '| a | b |',
    '|---|:-:|',
    'a | b',
    '- | -',
    '[link][ref] [REF]',
    '[ref]: https://a.example/1',
    '[ref]:'
  ],
  ...[
    'https://b.example',
    '"title',
    'over lines"',
    '$$',
    'x^2 $$',
    '\\[',
    '\\]',
    '$a$ for $5',
    '<b>',
    'so $$a +',
    '\\begin{align}',
    '\\end{align}',
    '| $a|b$ | c | d |',
    '```math',
    '<details>',
    '<summary>More</summary>',
    '</details>',
    '[^n]: note [^n]',
    '> [!NOTE]',
    'שלום',
    '\ttab'
  ]
];
const LONG_BLOCKS = [
  generateLines(205, (index) => `1. item ${index}`),
  '| a | b |\n|-|-|\n' + generateLines(101, (index) => `| ${index} | [ref] |`),
  '```js\n/*\n' + generateLines(199, (index) => `line ${index}`)
];
const createTextArbitrary = (line, maxLength) =>
  fc
    .tuple(fc.array(line, { maxLength, size: 'max' }), fc.constantFrom('\n', '\r\n'))
    .map(([lines, newline]) => lines.join('\n').replaceAll('\n', newline));
const shortTextArbitrary = createTextArbitrary(fc.constantFrom(...LINES), 25);
const longTextArbitrary = createTextArbitrary(
  fc.oneof(fc.constantFrom(...LINES), fc.constantFrom(...LINES, ...LONG_BLOCKS, ...LONG_BLOCKS)),
  14
);
const getPrefixes = (text, cutOffsets) => [
  ...cutOffsets
    .map((cutOffset) => text.slice(0, cutOffset % (text.length + 1)))
    .sort((a, b) => a.length - b.length),
  text
];

describe('any text', () => {
  it.each([
    ['short', shortTextArbitrary, 150],
    ['long', longTextArbitrary, 12]
  ])('ends the same however it is chunked: %s', async (_, texts, numRuns) => {
    const property = fc.property(texts, fc.array(fc.nat(), { minLength: 8 }), async (text, cutOffsets) => {
      const whole = await renderStreamed(text);
      expect((await renderStreamed(...getPrefixes(text, cutOffsets))).innerHTML).toBe(whole.innerHTML);
      expect(whole.querySelectorAll('.code-block')).toHaveLength(countCodeBlocks(text));
      document.body.replaceChildren();
    });
    await fc.assert(property, { seed: 1, numRuns });
  });

  it('can be replaced by any other', async () => {
    const property = fc.property(shortTextArbitrary, shortTextArbitrary, async (first, second) => {
      expect((await renderStreamed(first, second)).innerHTML).toBe((await renderStreamed(second)).innerHTML);
      document.body.replaceChildren();
    });
    await fc.assert(property, { seed: 2, numRuns: 60 });
  });

  it('renders the same in pieces as whole, and never changes a settled piece', async () => {
    const renderHtml = (source) => markdownParser.render(source, { known: {} });
    const property = fc.property(shortTextArbitrary.map(normaliseMarkdown), (text) => {
      const pieces = [...readMarkdownChunks(text)];
      expect(pieces.map(({ source }) => renderHtml(source)).join('')).toBe(renderHtml(text));
      for (let length = 0; length < text.length; length += 3) {
        const settled = [...readMarkdownChunks(text.slice(0, length))].filter((piece) => piece.settled);
        expect(settled.map(({ source }) => source)).toEqual(
          pieces.slice(0, settled.length).map(({ source }) => source)
        );
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 1000 });
  });
});

describe('a long block', () => {
  it.each([
    ['code', '```js\n' + generateLines(5000, (index) => `call(${index});`)],
    ['list', generateLines(5000, (index) => `- item ${index}`)],
    ['table', '| a | b |\n|-|-|\n' + generateLines(5000, (index) => `| ${index} | x |`)]
  ])('leaves only its last lines to be read again: %s', (_, text) => {
    const open = [...readMarkdownChunks(text)].filter((piece) => !piece.settled);
    expect(
      open
        .map(({ source }) => source)
        .join('')
        .split('\n').length
    ).toBeLessThan(110);
  });

  it('is one code block, coloured across its runs', async () => {
    const code = `/*\n${generateLines(250, (index) => `a < ${index}`)}\n*/\nlet b;\n`;
    const root = await renderStreamed('```js\n' + code + '```');
    expect([...root.querySelectorAll('pre')].map((pre) => pre.textContent)).toEqual([code]);
    expect(root.querySelector('.run:last-child .hljs-comment').textContent).toContain('a < 249');
    expect(root.querySelector('.hljs-keyword').textContent).toBe('let');
  });

  it('continues the numbering of an ordered list', async () => {
    const root = await renderStreamed(generateLines(250, () => '3. item'));
    expect([...root.querySelectorAll('ol')].map((list) => list.start)).toEqual([3, 103, 203]);
  });

  it('preserves all of a very long line', async () => {
    const line = '字😀'.repeat(30_000);
    expect((await renderStreamed(line)).textContent).toBe(line);
    expect((await renderStreamed('```\n' + line + '\n```\nafter')).querySelector('pre').textContent).toBe(
      line + '\n'
    );
  });

  it('stays one block inside a list item', async () => {
    const root = await renderStreamed(
      '1. Run:\n   ```\n' + generateLines(5000, (index) => `   call(${index});`) + '\n   ```\n2. Done'
    );
    expect(root.querySelectorAll('li')).toHaveLength(2);
    expect(root.querySelectorAll('li .code-block')).toHaveLength(1);
  });
});

describe('a selection', () => {
  it.each([
    ['a growing paragraph', 'Some chosen words', ' and more.\n\nNext'],
    ['text that turns bold', 'Some **very chosen words', '** and more'],
    ['a list that turns loose', '- one\n- the chosen words', '\n\n- three'],
    ['a line that turns into a table', '| a | chosen words', ' |\n|-|-|\n| 1 | 2 |'],
    ['code that is coloured later', '```js\nlet a = "chosen words', '";\nlet b;\n```\n']
  ])('survives in %s', async (_, start, rest) => {
    const { root, view } = open();
    view.show(start, true);
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes('chosen'));
    const node = walker.currentNode;
    const offset = node.data.indexOf('chosen');
    getSelection().setBaseAndExtent(node, offset, node, offset + 9);
    document.dispatchEvent(new Event('selectionchange'));
    for (let length = 1; length <= rest.length; length++) view.show(start + rest.slice(0, length), true);
    view.show(start + rest, false);
    await vi.runAllTimersAsync();
    expect(getSelection().toString()).toBe('chosen wo');
  });
});

it('while the user types, a stream renders a little at a time, and all of it after the last key', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  const root = document.createElement('div');
  const view = new MarkdownView(root);
  const createText = (count) =>
    Array.from({ length: count }, (_, index) => `Paragraph ${index}`).join('\n\n');
  view.show(createText(5), true);

  dispatchEvent(new Event('input'));
  view.show(createText(100), true);
  vi.advanceTimersByTime(100);
  expect(root.querySelectorAll('p').length).toBeGreaterThan(5);
  expect(root.querySelectorAll('p').length).toBeLessThan(10);

  vi.advanceTimersByTime(400);
  expect(root.querySelectorAll('p')).toHaveLength(100);
});
