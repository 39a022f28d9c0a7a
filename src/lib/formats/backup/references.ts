// A backup may reference only blobs that it contains, at paths inside a workspace. These functions remove all other
// references.
import type { ProfileBackup, SessionBackup } from '$lib/model/backup';
import type { WithheldDocument } from '$lib/model/backupState';
import { isWritablePath } from '$lib/core/paths';
import { isPortableSettingKey } from '$lib/core/settings';
import type { Attachment } from '$lib/model/attachment';
import { getToolCalls } from '$lib/model/turn';

export interface BlobResolver {
  /**
   * Includes the blob `hash` in the transfer and returns whether it exists. If `required` is false, a missing blob
   * is not reported as lost.
   */
  resolveBlob(hash: string, required: boolean): Promise<boolean>;
  /** Called when a reference is removed because `path` is unsafe. */
  onUnsafePath?(path: string): void;
  /** Whether `resolveBlob` refused `hash` because the blob contains a key. */
  isWithheld?(hash: string): boolean;
  /** Called when the reference to a document is removed because its extracted text contains a key. */
  onDocumentWithheld?(document: WithheldDocument): void;
}

function checkPathSafety(path: string, resolver: BlobResolver): boolean {
  if (isWritablePath(path)) return true;
  resolver.onUnsafePath?.(path);
  return false;
}

async function resolveAllBlobs(resolver: BlobResolver, ...hashes: (string | undefined)[]): Promise<boolean> {
  for (const hash of hashes) if (hash && !(await resolver.resolveBlob(hash, true))) return false;
  return true;
}

async function sanitizeAttachments(
  messages: { attachments: Attachment[] }[],
  resolver: BlobResolver
): Promise<void> {
  for (const file of messages.flatMap(({ attachments }) => attachments)) {
    if (file.extracted && !(await resolveAllBlobs(resolver, file.extracted.hash))) {
      // A document is usually compressed, so a key in it is visible only in its extracted text.
      if (file.hash && resolver.isWithheld?.(file.extracted.hash)) {
        resolver.onDocumentWithheld?.({ name: file.name, hash: file.hash });
        delete file.hash;
      }
      delete file.extracted;
    }
    if (!(await resolveAllBlobs(resolver, file.hash))) delete file.hash;
    if (file.path !== undefined && !checkPathSafety(file.path, resolver)) delete file.path;
  }
}

async function filterValidFiles<File extends { path: string; hash?: string }>(
  files: File[],
  resolver: BlobResolver
) {
  const validFiles = [];
  for (const file of files)
    if (checkPathSafety(file.path, resolver) && (await resolveAllBlobs(resolver, file.hash)))
      validFiles.push(file);
  return validFiles;
}

export async function sanitizeSessionReferences(
  session: SessionBackup,
  resolver: BlobResolver
): Promise<void> {
  await sanitizeAttachments(
    [...session.turns, ...session.waiting, ...(session.draft ? [session.draft] : [])],
    resolver
  );
  const parts = session.turns.flatMap(({ parts }) => parts);
  for (const part of parts)
    if (part.type === 'file' && !(await resolveAllBlobs(resolver, part.hash))) delete part.hash;
  const calls = getToolCalls(parts);
  for (const file of calls.flatMap(({ files = [] }) => files))
    if (!(await resolveAllBlobs(resolver, file.hash))) delete file.hash;
  for (const change of calls.flatMap(({ changes = [] }) => changes)) {
    const { path, before, after } = change;
    if (
      (!before && !after) ||
      (checkPathSafety(path, resolver) && (await resolveAllBlobs(resolver, before, after)))
    )
      continue;
    // Delete both hashes: with only one, a restore would treat the file as created or deleted.
    delete change.before;
    delete change.after;
  }
  session.unapplied = await filterValidFiles(session.unapplied, resolver);
  for (const entry of session.unapplied)
    if (entry.movedFrom !== undefined && !checkPathSafety(entry.movedFrom, resolver)) delete entry.movedFrom;
  const plannedChanges = calls.flatMap(({ ask }) => (ask && 'changes' in ask && ask.changes) || []);
  for (const hash of [
    ...plannedChanges.flatMap(({ before, after }) => [before, after]),
    ...session.unapplied.map(({ base }) => base),
    ...session.found.map(({ hash }) => hash)
  ])
    if (hash) await resolver.resolveBlob(hash, false);
}

export async function sanitizeProfileReferences(
  profile: ProfileBackup,
  resolver: BlobResolver
): Promise<void> {
  await sanitizeAttachments(profile.drafts, resolver);
  profile.copies = await filterValidFiles(profile.copies, resolver);
  profile.unsaved = await filterValidFiles(profile.unsaved, resolver);
  profile.settings = profile.settings.filter(({ key }) => isPortableSettingKey(key));
}
