// Reads the XML parts of a Word, Excel or PowerPoint file.
import { TextReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js/lib/zip-core-native.js';
import { sumBy } from 'es-toolkit';
import { decodeText, stripBom } from '$lib/core/textEncoding';
import { listZipEntries } from '../input/zip';
import { createFileEntry } from '../source';
import { DocumentError } from './document';
import { escapeXml } from './xml';

/** XML by path in the package. */
export type PackageParts = Map<string, string>;

const COMPOUND_FILE_SIGNATURE = 0xd0cf11e0;

/** Office 97-2003 files and password-protected files of later versions are both compound files. */
async function assertNotCompoundFile(file: Blob): Promise<void> {
  if (new DataView(await file.slice(0, 4).arrayBuffer()).getUint32(0) !== COMPOUND_FILE_SIGNATURE) return;
  const isEncrypted = new TextDecoder('utf-16le')
    .decode(await file.arrayBuffer())
    .includes('EncryptedPackage');
  throw new DocumentError({ code: isEncrypted ? 'encrypted' : 'legacyFormat' });
}

/**
 * Rewrites what saxen, which read-excel-file uses too, would lose: it truncates a character reference to 16 bits, and
 * that library ignores CDATA sections.
 */
const normalizeCharacterData = (xml: string): string =>
  xml
    .replace(/<!\[CDATA\[([^]*?)(?:\]\]>|$)/g, (_, text: string) => escapeXml(text))
    .replace(/&#(x[\da-f]+|\d+);/gi, (reference, digits: string) => {
      const codePoint = Number(`0${digits}`);
      return codePoint > 0xffff && codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : reference;
    });

/** Throws before unpacking anything if the parts total more than `maxBytes`. */
export async function readPackageParts(file: Blob, maxBytes: number): Promise<PackageParts> {
  await assertNotCompoundFile(file);
  const entries = (await listZipEntries(file, createFileEntry(new File([], '')))).filter(({ path }) =>
    /\.(xml|rels)$/i.test(path)
  );
  if (sumBy(entries, ({ size }) => size) > maxBytes)
    throw new DocumentError({ code: 'tooMuchContent', limit: maxBytes });
  const parts: PackageParts = new Map();
  for (const { path, chunks } of entries) {
    const content = await new Blob(await Array.fromAsync(chunks())).arrayBuffer();
    const xml = decodeText(new Uint8Array(content));
    if (xml !== undefined) parts.set(path.slice(1), normalizeCharacterData(stripBom(xml)));
  }
  return parts;
}

/**
 * Zips `parts` without compression, for a library that takes a whole file. It then has nothing to inflate, which it
 * would do without a size limit, or in a `blob:` worker that the CSP blocks.
 */
export async function packParts(parts: PackageParts): Promise<Uint8Array<ArrayBuffer>> {
  const options = { useWebWorkers: false, level: 0, zip64: false, dataDescriptor: false };
  const zip = new ZipWriter(new Uint8ArrayWriter(), options);
  for (const [path, xml] of parts) await zip.add(path, new TextReader(xml));
  return zip.close();
}
