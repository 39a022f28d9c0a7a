import { sumBy } from 'es-toolkit';
import readWorkbook from 'read-excel-file/universal';
import { DOCUMENT_LIMITS, DocumentError, formatTable, joinBlocks, type TextExtractor } from './document';
import { countPictures } from './drawingText';
import { packParts, readPackageParts, type PackageParts } from './officePackage';
import { findElements, parseXml } from './xml';

const WORKBOOK_PATH = 'xl/workbook.xml';
const DRAWING_PATH_PATTERN = /^xl\/drawings\/[^/]+\.xml$/;
const SHEET_ELEMENT_PATTERN = /<(?:\w+:)?sheet\s(?:"[^"<]*"|'[^'<]*'|[^<>"'])*>(?:\s*<\/(?:\w+:)?sheet>)?/g;
const DAY_MS = 86_400_000;
/** The time of serial number 0. A cell that holds only a time or a duration is a small offset from it. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);
const MAX_DURATION_MS = 366 * DAY_MS;
/** Excel's precision. Further digits are binary rounding noise, as in 0.30000000000000004. */
const SIGNIFICANT_DIGITS = 15;

function formatDate(date: Date): string {
  const time = Math.round(date.getTime() / 1000) * 1000;
  const [day = '', clock = ''] = new Date(time).toISOString().slice(0, -5).split('T');
  const duration = time - SERIAL_EPOCH;
  if (duration >= 0 && duration < MAX_DURATION_MS)
    return String(Math.floor(duration / 3_600_000)).padStart(2, '0') + clock.slice(2);
  return clock === '00:00:00' ? day : `${day} ${clock}`;
}

function formatValue(value: unknown): string {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '#NUM!' : formatDate(value);
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  const isFraction = typeof value === 'number' && !Number.isInteger(value);
  return String(isFraction ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : (value ?? ''));
}

const parseColumnName = (name: string): number =>
  [...name].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);

const formatColumnName = (number: number): string =>
  number
    ? formatColumnName(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + ((number - 1) % 26))
    : '';

/** The `r` attribute of a row or a cell is optional and defaults to the next position, but the library requires it. */
function addMissingAddresses(xml: string): string {
  if (!/<(?:\w+:)?c(?=[\s/>])(?![^<>]*\sr\s*=)/.test(xml)) return xml;
  let [row, column] = [0, 0];
  return xml.replace(
    /<(?:\w+:)?(row|c)(?=[\s/>])(?=([^<>]*))/g,
    (start, name: string, attributes: string) => {
      const [address, letters = '', digits] = /\sr\s*=\s*["']([A-Z]{0,3})(\d+)/.exec(attributes) ?? [];
      if (name === 'row') [row, column] = [address ? Number(digits) : row + 1, 0];
      else column = address ? parseColumnName(letters) : column + 1;
      return address ? start : `${start} r="${formatColumnName(column)}${row}"`;
    }
  );
}

/** Returns the size of the grid that holds every value of a sheet. The library allocates all of it. */
function countGridCells(xml: string): number {
  let [rowCount, columnCount] = [0, 0];
  for (const [, column = '', row] of xml.matchAll(
    /<(?:\w+:)?c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!\/)>(?!<\/)/g
  )) {
    [rowCount, columnCount] = [
      Math.max(rowCount, Number(row)),
      Math.max(columnCount, parseColumnName(column))
    ];
  }
  return rowCount * columnCount;
}

/** Turns errors such as #DIV/0!, and formulas without a stored result, into text. The library reads both as empty. */
const exposeValuelessCells = (xml: string): string =>
  xml
    .replace(/(<(?:\w+:)?c\s[^>]*\bt=)"e"/g, '$1"str"')
    .replace(
      /<c (r="\w+")(?![^>]*t="str")[^>]*><f>([^<]+)<\/f>(?:<v ?\/>|<v><\/v>)?<\/c>/g,
      '<c $1 t="str"><v>=$2</v></c>'
    );

/**
 * Turns into text the values that the library misreads: an ISO date, which it takes for local time, and a word such as
 * `NaN` or `true` in a number or a boolean, for which it rejects the workbook.
 */
const convertMisreadCells = (xml: string): string =>
  xml
    .replace(/(<(?:\w+:)?c\s[^<>]*\bt=)"d"/g, '$1"str"')
    .replace(
      /<c (?![^<>]*\bt="(?![nb]"))([^<>]*)>(?=(?:<f[^<>]*>[^<]*<\/f>)?<v>-?[A-Za-z])/g,
      (_, attributes: string) => `<c t="str" ${attributes.replace(/\bt="\w"/, '')}>`
    );

/** Removes hidden sheets from the workbook's list, so that the library skips them. Returns their number. */
function removeHiddenSheets(parts: PackageParts): number {
  let hiddenSheetCount = 0;
  const workbookXml = parts.get(WORKBOOK_PATH)?.replace(SHEET_ELEMENT_PATTERN, (element) => {
    const state = findElements(parseXml(element), 'sheet')[0]?.attributes.state;
    if (state !== 'hidden' && state !== 'veryHidden') return element;
    hiddenSheetCount++;
    return '';
  });
  if (workbookXml) parts.set(WORKBOOK_PATH, workbookXml);
  return hiddenSheetCount;
}

export const extractExcelText: TextExtractor = async (file, onProgress) => {
  const parts = await readPackageParts(file, DOCUMENT_LIMITS.xmlBytes.spreadsheet);
  onProgress(0.2);
  const hiddenSheetCount = removeHiddenSheets(parts);
  const pictureCount = sumBy([...parts], ([path, xml]) =>
    DRAWING_PATH_PATTERN.test(path) ? countPictures(parseXml(xml)) : 0
  );
  let cellCount = 0;
  for (const [path, part] of parts) {
    if (!part.includes('sheetData>')) continue;
    const xml = addMissingAddresses(part);
    if ((cellCount += countGridCells(xml)) > DOCUMENT_LIMITS.cellCount)
      throw new DocumentError({ code: 'tooManyCells', limit: DOCUMENT_LIMITS.cellCount });
    parts.set(path, convertMisreadCells(exposeValuelessCells(xml)));
  }
  const bytes = await packParts(parts);
  onProgress(0.4);
  const sheets = await readWorkbook(bytes.buffer);
  onProgress(0.8);
  const sections = sheets.map(
    ({ sheet, data }) =>
      data.length && `[Sheet: ${sheet}]\n${formatTable(data.map((row) => row.map(formatValue)))}`
  );
  return { text: joinBlocks(sections.map((section) => section || '')), hiddenSheetCount, pictureCount };
};
