// A minimal XML tree, because workers have no DOMParser.
import { mapValues } from 'es-toolkit';
import { Parser } from 'saxen';

export interface XmlElement {
  /** Without the namespace prefix. */
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlNode[];
}

export type XmlNode = XmlElement | string;

/** Returns a nameless element that contains the top-level nodes. Throws if `xml` is malformed. */
export function parseXml(xml: string): XmlElement {
  const root: XmlElement = { name: '', attributes: {}, children: [] };
  const openElements = [root];
  const parser = new Parser();
  parser.on('openTag', (name, getAttributes, decode) => {
    const attributes = mapValues(getAttributes(), (value) => decode(value));
    const element = { name: name.slice(name.indexOf(':') + 1), attributes, children: [] };
    openElements.at(-1)!.children.push(element);
    openElements.push(element);
  });
  parser.on('closeTag', () => openElements.pop());
  parser.on('text', (text, decode) => openElements.at(-1)!.children.push(decode(text)));
  parser.on('cdata', (text) => openElements.at(-1)!.children.push(text));
  parser.parse(xml);
  return root;
}

/** Returns the outermost descendants of `parent` that have one of `names`. */
export const findElements = (parent: XmlElement, ...names: string[]): XmlElement[] =>
  parent.children.flatMap((child) =>
    typeof child === 'string' ? [] : names.includes(child.name) ? [child] : findElements(child, ...names)
  );

export const getTextContent = (node: XmlNode): string =>
  typeof node === 'string' ? node : node.children.map(getTextContent).join('');

export const escapeXml = (text: string): string =>
  text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
