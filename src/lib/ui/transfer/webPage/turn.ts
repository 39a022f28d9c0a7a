import { getAttachmentKind } from '$lib/core/attachments';
import { decodeText } from '$lib/core/textEncoding';
import { formatCallInput } from '$lib/core/toolText';
import type { TurnRecord } from '$lib/model/record';
import type { Attachment } from '$lib/model/attachment';
import type { ToolPart, TurnPart } from '$lib/model/turn';
import type { ChatPage } from '$lib/transfer/exportDocument';
import { getVisiblePromptText } from '$lib/core/find';
import { formatToolCallLabel } from '../../agents/describe';
import { formatBytes } from '../../i18n/format';
import { describeTurnError } from '../../transcript/errorText';
import { describeOmission } from '../../transcript/requestText';
import { transcriptText } from '../../transcript/text';
import { exportText } from '../exportText';
import { escapeHtml, type HtmlWriter } from './htmlWriter';
import { writeMarkdown } from './staticMarkdown';

/** A larger text file is a download link. */
const MAX_INLINE_TEXT_BYTES = 1_000_000;
/** The HTML parser drops a line break that directly follows `<pre>`. */
const PRE_TAG = '<pre class="plain">\n';

const formatStepStart = (label: string) => `<details class="step"><summary>${escapeHtml(label)}</summary>`;

async function writeFile(file: Attachment, files: ChatPage['files'], writer: HtmlWriter): Promise<void> {
  const bytes = files.get(file.hash ?? '');
  const name = escapeHtml(file.name);
  if (!bytes?.length) return writer.writeHtml(`<p class="file muted">${name}</p>`);
  const kind = getAttachmentKind(file);
  const text = kind === 'text' && bytes.length <= MAX_INLINE_TEXT_BYTES && decodeText(bytes);
  if (text) return writer.writeText(formatStepStart(file.name) + PRE_TAG, text, '</pre></details>');
  // An image has one of four fixed media types. Any other file is opaque, so that a browser never renders it.
  const [open, close] =
    kind === 'image'
      ? [`<img alt="${name}" src="data:${file.mediaType};base64,`, '">']
      : [
          `<a class="file" download="${name}" href="data:application/octet-stream;base64,`,
          `">${name} (${formatBytes(bytes.length)})</a>`
        ];
  await writer.writeHtml(open);
  await writer.writeBase64(bytes);
  await writer.writeHtml(close);
}

async function writeToolCall(call: ToolPart, writer: HtmlWriter): Promise<void> {
  const label = [formatToolCallLabel(call), transcriptText.toolState[call.state]].filter(Boolean).join(' · ');
  const input = formatCallInput(call);
  if (!input && !call.output) return writer.writeText('<p class="muted">', label, '</p>');
  await writer.writeHtml(formatStepStart(label));
  await writer.writeText(`<small>${transcriptText.input}</small>${PRE_TAG}`, input, '</pre>');
  await writer.writeText(`<small>${transcriptText.output}</small>${PRE_TAG}`, call.output, '</pre>');
  await writer.writeHtml('</details>');
}

async function writePart(part: TurnPart, files: ChatPage['files'], writer: HtmlWriter): Promise<void> {
  switch (part.type) {
    case 'text':
      return writeMarkdown(part.text, writer);
    case 'reasoning':
    case 'summary':
      if (!part.text) return;
      await writer.writeHtml(
        formatStepStart(part.type === 'summary' ? transcriptText.summary : transcriptText.thinking)
      );
      await writeMarkdown(part.text, writer);
      return writer.writeHtml('</details>');
    case 'tool':
      return writeToolCall(part, writer);
    case 'file':
      return writeFile(part, files, writer);
    case 'notice':
      return writer.writeText(
        '<p class="muted">',
        part.omitted ? describeOmission(part.omitted) : part.text,
        '</p>'
      );
    case 'unknown':
      return;
  }
}

function describeOutcome({ status, error }: TurnRecord): string {
  if (status === 'stopped' || status === 'interrupted') return transcriptText[status];
  return status === 'failed' ? describeTurnError(error) || transcriptText.failed : '';
}

export async function writeTurn(
  turn: TurnRecord,
  files: ChatPage['files'],
  writer: HtmlWriter
): Promise<void> {
  await writer.writeHtml(`<article><section class="prompt"><h2>${exportText.user}</h2>`);
  for (const attachment of turn.attachments) await writeFile(attachment, files, writer);
  await writer.writeText('<p dir="auto">', getVisiblePromptText(turn), '</p>');
  const responder = [exportText.assistant, turn.model?.id].filter(Boolean).join(' · ');
  await writer.writeHtml(`</section><section class="response"><h2>${escapeHtml(responder)}</h2>`);
  for (const part of turn.parts) await writePart(part, files, writer);
  const outcomeClass = turn.status === 'failed' ? 'callout error' : 'muted';
  await writer.writeText(`<p class="${outcomeClass}">`, describeOutcome(turn), '</p>');
  await writer.writeHtml('</section></article>\n');
}
