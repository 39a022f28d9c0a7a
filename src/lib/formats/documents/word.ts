import { uniq } from 'es-toolkit';
import mammoth from 'mammoth';
import { DOCUMENT_LIMITS, formatTable, joinBlocks, type TextExtractor } from './document';
import { formatDrawingText } from './drawingText';
import { replaceEquations } from './equations';
import { packParts, readPackageParts } from './officePackage';
import { inlineListLabels } from './wordNumbering';
import { findElements, parseXml, type XmlElement, type XmlNode } from './xml';

/** Parts with text that mammoth does not read. */
const EXTRA_PART_PATTERN = /^word\/(?:charts\/|diagrams\/)?(header|footer|chart|data)\d*\.xml$/;
const EXTRA_PART_LABELS: Record<string, string> = {
  header: 'Header',
  footer: 'Footer',
  chart: 'Chart',
  data: 'Diagram'
};
const MAX_SPAN = 64;

/** Rewrites the breaks and tabs that mammoth drops, and unwraps the elements that it drops with their text. */
const exposeDroppedRuns = (xml: string): string =>
  xml
    .replace(/<w:(?:cr|br\s[^<>]*w:type="(?:page|column)"[^<>]*?)\s*\/>/g, '<w:br/>')
    .replace(/<w:ptab\b[^<>]*\/>/g, '<w:tab/>')
    .replace(/<\/?w:(?:fldSimple|dir|bdo|ruby|rubyBase)(?:\s(?:"[^"<]*"|[^<>"])*)?>/g, '');

/** A merged cell is followed by empty cells, so that the cells after and below it keep their columns. */
function readTableRows(table: XmlElement): string[][] {
  const coveredUntilRow: number[] = [];
  return findElements(table, 'tr').map((row, rowIndex) => {
    const cells: string[] = [];
    const skipCoveredColumns = () => {
      while ((coveredUntilRow[cells.length] ?? 0) > rowIndex) cells.push('');
    };
    for (const cell of findElements(row, 'td', 'th')) {
      skipCoveredColumns();
      const { colspan = 1, rowspan = 1 } = cell.attributes;
      const start = cells.length;
      for (let offset = 0; offset < Math.min(Number(colspan), MAX_SPAN); offset++)
        coveredUntilRow[start + offset] = rowIndex + Number(rowspan);
      cells.push(formatChildren(cell));
    }
    skipCoveredColumns();
    return cells;
  });
}

const formatChildren = ({ children }: XmlElement): string => children.map(formatNode).join('');

function formatList(list: XmlElement): string {
  const items = findElements(list, 'li').map((item, index) => {
    const text = formatChildren(item).trim().replace(/\n+/g, '\n  ');
    return `${list.name === 'ol' ? `${index + 1}.` : '-'} ${text}`;
  });
  return `\n${items.join('\n')}\n\n`;
}

/** Formats a node of mammoth's HTML as Markdown-like text. */
function formatNode(node: XmlNode): string {
  if (typeof node === 'string') return node;
  const { name, attributes } = node;
  if (name === 'table') return `${formatTable(readTableRows(node))}\n\n`;
  if (name === 'ul' || name === 'ol') return formatList(node);
  const text = formatChildren(node);
  if (/^h\d$/.test(name)) return `${'#'.repeat(Number(name[1]))} ${text}\n\n`;
  switch (name) {
    case 'p':
    case 'dt':
      return `${text}\n\n`;
    case 'br':
      return '\n';
    case 's':
      return `~~${text}~~`;
    case 'sup':
      return text.startsWith('[') ? text : `^${text}`;
    case 'img':
      return attributes.alt ? `[Image: ${attributes.alt}]` : '[Image]';
    case 'input':
      return attributes.checked ? '[x]' : '[ ]';
    case 'a':
      // A footnote ends in an arrow that links back to its reference.
      if (/^#\w+-ref-/.test(attributes.href ?? '')) return '';
      return /^https?:/.test(attributes.href ?? '') && attributes.href !== text
        ? `[${text}](${attributes.href})`
        : text;
    default:
      return text;
  }
}

export const extractWordText: TextExtractor = async (file, onProgress) => {
  const parts = await readPackageParts(file, DOCUMENT_LIMITS.xmlBytes.other);
  for (const [path, xml] of parts) parts.set(path, exposeDroppedRuns(replaceEquations(xml, 'w')));
  inlineListLabels(parts);
  const bytes = await packParts(parts);
  onProgress(0.2);
  // mammoth's browser build reads `arrayBuffer` and its Node build reads `buffer`.
  const input = { arrayBuffer: bytes.buffer, buffer: bytes };
  const { value: html } = await mammoth.convertToHtml(input, {
    styleMap: 'comment-reference => sup',
    includeEmbeddedStyleMap: false,
    convertImage: mammoth.images.imgElement(async () => ({ src: '' }))
  });
  const extras = [...parts].map(([path, xml]) => {
    const label = EXTRA_PART_LABELS[EXTRA_PART_PATTERN.exec(path)?.[1] ?? ''];
    const text = label && formatDrawingText(parseXml(xml));
    return text ? `[${label}]\n${text}` : '';
  });
  const root = parseXml(`<body>${html}</body>`);
  const body = formatChildren(root).replace(/\n{3,}/g, '\n\n');
  const text = joinBlocks([body.trim(), ...uniq(extras)]);
  return {
    text: text.replaceAll('[Image]', '').trim() ? text : '',
    pictureCount: findElements(root, 'img').length
  };
};
