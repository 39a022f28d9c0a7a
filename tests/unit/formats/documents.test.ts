import { describe, expect, test } from 'vitest';
import { getAttachmentRepresentation } from '$lib/core/attachments';
import { extractDocument } from '$lib/formats/documents/extract';
import { formatPageText } from '$lib/formats/documents/pdfLayout';
import {
  CELL_STYLES,
  createExcelFile,
  createPdf,
  createPowerPointFile,
  createSlideParagraph,
  createWordFile,
  createWordParagraph
} from '../../support/documents';

async function extract(format, content, onProgress = () => {}) {
  const { bytes, ...result } = await extractDocument(new Blob([await content]), format, onProgress);
  return bytes ? { ...result, text: new TextDecoder().decode(bytes) } : result;
}

describe('a PDF', () => {
  test('keeps its pages, table rows, empty cells and CJK text, and reports progress', async () => {
    const table = [
      ['Item', 'Debit', 'Credit'],
      ['Rent', '900', ''],
      ['Salary', '', '2,500']
    ];
    const progress = [];
    const pdf = createPdf([['Statement for March', ...table, 'End of list'], [], ['季度報告']]);
    expect(await extract('pdf', pdf, (fraction) => progress.push(fraction))).toMatchObject({
      text:
        '[Page 1]\nStatement for March\n| Item | Debit | Credit |\n| Rent | 900 |  |\n| Salary |  | 2,500 |\nEnd of list' +
        '\n\n[Page 2]\n(no text)\n\n[Page 3]\n季度報告',
      pageCount: 3,
      textlessPageCount: 1
    });
    expect(progress).toEqual([1 / 3, 2 / 3, 1]);
  });

  test('marks a superscript', () => {
    const runs = [
      { str: '10', width: 10, transform: [10, 0, 0, 10, 0, 0] },
      { str: '6', width: 4, transform: [7, 0, 0, 7, 10, 4] },
      { str: 'cells', width: 20, transform: [10, 0, 0, 10, 17, 0] }
    ];
    expect(formatPageText(runs)).toBe('10^6 cells');
  });

  test('includes the values of form fields', async () => {
    const annotations = '<< /Subtype /Widget /FT /Tx /T (City) /V (Tainan) /Rect [0 0 90 20] >>';
    expect((await extract('pdf', createPdf([['Form']], { annotations }))).text).toContain('City: Tainan');
  });

  test('without text has no tokens', async () => {
    expect(await extract('pdf', createPdf([[], []]))).toMatchObject({ text: '', tokens: 0, pageCount: 2 });
  });
});

test('a Word file keeps merged and empty cells, equations and headers', async () => {
  const createCell = (text, properties = '') =>
    `<w:tc><w:tcPr>${properties}</w:tcPr>${createWordParagraph(text)}</w:tc>`;
  const rows = [
    createCell('A &amp; B', '<w:vMerge w:val="restart"/>') + createCell('Wide', '<w:gridSpan w:val="2"/>'),
    createCell('', '<w:vMerge/>') + createCell('') + createCell('x|y')
  ];
  const fraction = '<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>';
  const body = `${createWordParagraph('Terms')}<w:tbl><w:tr>${rows.join('</w:tr><w:tr>')}</w:tr></w:tbl><w:p><m:oMath>${fraction}</m:oMath></w:p>`;
  const file = createWordFile(body, { 'word/header1.xml': `<w:hdr>${createWordParagraph('Draft')}</w:hdr>` });
  expect((await extract('word', file)).text).toBe(
    'Terms\n\n| A & B | Wide |  |\n|  |  | x\\|y |\n\n(1)/(2)\n\n[Header]\nDraft'
  );
});

test('a Word file keeps its clause numbers across other paragraphs', async () => {
  const createLevel = (index, format, text) =>
    `<w:lvl w:ilvl="${index}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const createList = (id, override = '') =>
    `<w:num w:numId="${id}"><w:abstractNumId w:val="0"/>${override}</w:num>`;
  const createClause = (level, list = 1) =>
    `<w:p><w:pPr><w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr></w:pPr><w:r><w:t>x</w:t></w:r></w:p>`;
  const numbering = [
    `<w:abstractNum w:abstractNumId="0">${createLevel(0, 'upperRoman', '%1.')}${createLevel(1, 'lowerLetter', '%1(%2)')}</w:abstractNum>`,
    createList(1),
    createList(2, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>')
  ];
  const body = [[0], [1], [1], [0], [1], [0, 2], [0, 2]].map((clause) => createClause(...clause));
  const file = createWordFile(body.join(createWordParagraph('x')), {
    'word/numbering.xml': `<w:numbering>${numbering.join('')}</w:numbering>`
  });
  expect((await extract('word', file)).text.match(/\S+(?= x)/g).join(' ')).toBe(
    'I. I(a) I(b) II. II(a) IX. X.'
  );
});

test('an Excel file keeps every sheet, with its dates, empty cells, empty rows and errors', async () => {
  const styled = (style, value) => (address) =>
    `<c r="${address}" s="${CELL_STYLES[style]}"><v>${value}</v></c>`;
  const file = createExcelFile({
    Orders: [
      ['007', null, 0.1 + 0.2],
      [],
      [styled('date', 45352), styled('dateTime', 45352.5625), styled('duration', 1.5)],
      [
        (address) => `<c r="${address}" t="e"><v>#DIV/0!</v></c>`,
        (address) => `<c r="${address}"><f>C1*2</f><v/></c>`
      ]
    ],
    Notes: [['two\nlines']]
  });
  expect((await extract('excel', file)).text.split('\n')).toEqual([
    '[Sheet: Orders]',
    '| 007 |  | 0.3 |',
    '|  |  |  |',
    '| 2024-03-01 | 2024-03-01 13:30:00 | 36:00:00 |',
    '| #DIV/0! | =C1*2 |  |',
    '',
    '[Sheet: Notes]',
    '| two<br>lines |'
  ]);
});

test('a Word file keeps the text of fields, ruby and bidirectional runs, and every kind of break', async () => {
  const createRun = (text) => `<w:r><w:t>${text}</w:t></w:r>`;
  const paragraphs = [
    `${createRun('Table ')}<w:fldSimple w:instr="IF 2 > 1">${createRun(3)}</w:fldSimple>`,
    `<w:r><w:ruby><w:rubyPr/><w:rt>${createRun('ㄏㄢˋ')}</w:rt><w:rubyBase>${createRun('漢')}</w:rubyBase></w:ruby></w:r>`,
    `<w:dir w:val="rtl">${createRun('a')}</w:dir><w:bdo w:val="ltr">${createRun('b')}</w:bdo>`,
    '<w:r><w:t>c</w:t><w:cr/><w:t>d</w:t><w:br w:type="page"/><w:t>e</w:t><w:ptab w:leader="none"/><w:t>f</w:t></w:r>'
  ];
  const file = createWordFile(paragraphs.map((xml) => `<w:p>${xml}</w:p>`).join(''));
  expect((await extract('word', file)).text).toBe('Table 3\n\n漢\n\nab\n\nc\nd\ne\tf');
});

test('an Excel file may have references above U+FFFF, CDATA, ISO dates, NaN and cells without an address', async () => {
  const createCell = (attributes, value) => () => `<c${attributes}><v>${value}</v></c>`;
  const rows = [
    ['&#128512;&#x20BB7;', '<![CDATA[a<b&#128512;]]>'],
    [createCell(' t="d"', '2024-03-01T09:00:00'), createCell('', 'NaN'), createCell(' t="b"', 'true')],
    [null, 2, createCell('', 3)]
  ];
  expect((await extract('excel', createExcelFile({ Data: rows }))).text).toBe(
    '[Sheet: Data]\n| 😀𠮷 | a<b&#128512; |  |\n| 2024-03-01T09:00:00 | NaN | true |\n|  | 2 | 3 |'
  );
});

test('a PowerPoint file keeps its slide order, tables and notes', async () => {
  const cells = ['a', '', 'c'].map((text) => `<a:tc>${createSlideParagraph(text)}</a:tc>`).join('');
  const file = createPowerPointFile([
    { xml: createSlideParagraph('Plan'), notes: 'Speak slowly' },
    { xml: `<a:tbl><a:tr>${cells}</a:tr></a:tbl>` }
  ]);
  expect((await extract('powerPoint', file)).text).toBe(
    '[Slide 1]\nPlan\n\nNotes: Speak slowly\n\n[Slide 2]\n| a |  | c |'
  );
});

test('an Excel file omits hidden sheets and pictures, and reports their counts', async () => {
  const file = createExcelFile(
    { 'Pay &amp; bonus': [['secret']], Orders: [['Rent']], Macros: [['secret']] },
    {
      states: { 'Pay &amp; bonus': 'hidden', Macros: 'veryHidden' },
      extraParts: { 'xl/drawings/drawing1.xml': '<xdr:wsDr><xdr:pic/></xdr:wsDr>' }
    }
  );
  expect(await extract('excel', file)).toMatchObject({
    text: '[Sheet: Orders]\n| Rent |\n\n[Left out: 2 hidden sheets, 1 picture]',
    hiddenSheetCount: 2,
    pictureCount: 1
  });
});

test('a PowerPoint file omits hidden slides and pictures, and keeps its slide numbers', async () => {
  const file = createPowerPointFile([
    { xml: createSlideParagraph('secret'), notes: 'secret', isHidden: true },
    { xml: `${createSlideParagraph('Plan')}<p:pic/><p:pic/><mc:Fallback><p:pic/></mc:Fallback>` }
  ]);
  expect(await extract('powerPoint', file)).toMatchObject({
    text: '[Slide 2]\nPlan\n\n[Left out: 1 hidden slide, 2 pictures]',
    hiddenSlideCount: 1,
    pictureCount: 2
  });
});

test('a Word file reports its picture count', async () => {
  const namespaces =
    'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"';
  const picture = `<w:p><w:r><w:pict><v:imagedata ${namespaces} r:id="image"/></w:pict></w:r></w:p>`;
  const file = createWordFile(createWordParagraph('Terms') + picture, {
    'word/_rels/document.xml.rels':
      '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="image" Type="image" Target="media/a.png"/></Relationships>'
  });
  expect(await extract('word', file)).toMatchObject({
    text: 'Terms\n\n[Image]\n\n[Left out: 1 picture]',
    pictureCount: 1
  });
});

const COMPOUND_FILE = Buffer.from('d0cf11e0a1b11ae1', 'hex');
const PASSWORD_HASH = `<${'ab'.repeat(32)}>`;
const ENCRYPTION = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${PASSWORD_HASH} /U ${PASSWORD_HASH} >>`;

test.each([
  ['pdf', 'damaged', () => '%PDF-1.7'],
  ['pdf', 'encrypted', () => createPdf([['a']], { trailer: ENCRYPTION })],
  ['pdf', 'tooManyPages', () => createPdf(Array(2001).fill([]))],
  ['word', 'damaged', async () => (await createWordFile('')).subarray(0, 100)],
  ['word', 'noText', () => createWordFile('')],
  ['word', 'legacyFormat', () => COMPOUND_FILE],
  ['word', 'tooMuchContent', () => createWordFile(' '.repeat(50_000_001))],
  ['excel', 'encrypted', () => Buffer.concat([COMPOUND_FILE, Buffer.from('EncryptedPackage', 'utf16le')])],
  ['excel', 'tooManyCells', () => createExcelFile({ Sparse: [[() => '<c r="XFD1048576"><v>1</v></c>']] })],
  ['powerPoint', 'damaged', () => createWordFile('')]
])('refuses a %s file as %s', async (format, code, createFile) => {
  expect(await extract(format, createFile())).toMatchObject({ code });
});

const PDF_MODEL = { accepts: { image: true, pdf: true }, contextLength: 200_000 };
const TEXT_MODEL = { accepts: { image: false, pdf: false }, contextLength: 200_000 };

test.each([
  ['a model that takes it', PDF_MODEL, {}, 'native'],
  ['a text-only model', TEXT_MODEL, {}, 'text'],
  ['a model of unknown support', { contextLength: 200_000 }, {}, 'text'],
  ['a small window', { ...PDF_MODEL, contextLength: 16_000 }, {}, 'text'],
  ['more pages than providers take', { ...PDF_MODEL, contextLength: 1e7 }, { pageCount: 601 }, 'text'],
  ['no text', PDF_MODEL, { tokens: 0 }, 'native'],
  ['no text and a text-only model', TEXT_MODEL, { tokens: 0 }, 'unsupported']
])('the form of a PDF, given %s', (_, model, counts, expectedForm) => {
  const extracted = { hash: 'b', tokens: 5000, pageCount: 10, ...counts };
  const pdf = { name: 'a.pdf', mediaType: 'application/pdf', size: 1e6, hash: 'a', extracted };
  expect(getAttachmentRepresentation(pdf, model)).toBe(expectedForm);
});
