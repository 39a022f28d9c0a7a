// Three-way merge of draft changes, so that a write based on an outdated draft never erases newer content.
import type { ChatDraft } from '$lib/model/draft';
import type { Attachment } from '$lib/model/attachment';

export type DraftChanges = Partial<Omit<ChatDraft, 'uuid'>>;
export type DraftEdits = NonNullable<ChatDraft['edits']>;
/** The content of the composer or of an in-place editor. */
export type MessageContent = DraftEdits[string];

export const createEmptyDraft = (uuid: string): ChatDraft => ({ uuid, text: '', attachments: [] });

export const isSameValue = (a: unknown, b: unknown): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b);

export const joinParagraphs = (...texts: (string | false)[]): string => texts.filter(Boolean).join('\n\n');

/** If both `stored` and `changed` differ from `base`, keeps both as paragraphs. */
function mergeText(stored: string, base: string, changed: string): string {
  if (changed === base) return stored;
  if (stored === base || changed.startsWith(stored)) return changed;
  // The previous keystroke was merged too, so `base` is the last paragraph of `stored`.
  const suffix = `\n\n${base}`;
  return joinParagraphs(base && stored.endsWith(suffix) ? stored.slice(0, -suffix.length) : stored, changed);
}

function mergeAttachments(stored: Attachment[], base: Attachment[], changed: Attachment[]): Attachment[] {
  // The hash of an attached session changes whenever it is cut for another prompt.
  const isIn = (files: Attachment[], { name, hash, session }: Attachment) =>
    files.some((other) =>
      session ? other.session?.uuid === session.uuid : other.name === name && other.hash === hash
    );
  return [
    ...changed.filter((file) => isIn(stored, file) || !isIn(base, file)),
    ...stored.filter((file) => !isIn(base, file) && !isIn(changed, file))
  ];
}

function mergeEdits(stored: DraftEdits, base: DraftEdits, changed: DraftEdits): DraftEdits {
  const merged = { ...stored };
  for (const key of Object.keys({ ...base, ...changed })) {
    const [storedEdit, baseEdit, changedEdit] = [stored[key], base[key], changed[key]];
    if (isSameValue(baseEdit, changedEdit)) continue;
    if (!changedEdit) {
      if (storedEdit?.text === baseEdit?.text) delete merged[key];
    } else if (!storedEdit) merged[key] = changedEdit;
    else
      merged[key] = {
        text: mergeText(storedEdit.text, baseEdit?.text ?? '', changedEdit.text),
        attachments: mergeAttachments(
          storedEdit.attachments,
          baseEdit?.attachments ?? [],
          changedEdit.attachments
        )
      };
  }
  return merged;
}

/** Applies `changes` to `stored`. `base` holds the values that `changes` replaced in the writer's copy. */
export function applyDraftChanges(stored: ChatDraft, changes: DraftChanges, base: DraftChanges): ChatDraft {
  const { text, attachments, edits } = changes;
  const merged = { ...stored, ...changes };
  if (text !== undefined) merged.text = mergeText(stored.text, base.text ?? '', text);
  if (attachments)
    merged.attachments = mergeAttachments(stored.attachments, base.attachments ?? [], attachments);
  if ('edits' in changes) merged.edits = mergeEdits(stored.edits ?? {}, base.edits ?? {}, edits ?? {});
  return merged;
}

/** Indentation on the first line is kept, as it matters in pasted code. */
export const trimPrompt = (text: string): string => text.trimEnd().replace(/^\s*\n/, '');
