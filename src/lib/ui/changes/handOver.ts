import type { Session, SessionTarget } from '$lib/model/session';
import { readOverlayEntries } from '$lib/db/files/worktrees';
import { runInCatalogWorker } from '$lib/workers/catalogClient';
import { showConfirmDialog } from '../kit/dialogs';
import { formatPathList, changesText } from './text';

/**
 * Hands `session` over to `target` and returns the new session's UUID. Returns `undefined` if the user cancels at
 * the unapplied-changes warning.
 */
export async function confirmAndHandOverSession(
  session: Session,
  target: SessionTarget,
  changes?: Partial<Session>
) {
  const unapplied = session.worktree ? await readOverlayEntries(session.worktree) : [];
  const message = `${changesText.handOverMessage}\n${formatPathList(unapplied.map(({ path }) => path))}`;
  if (
    unapplied.length &&
    !(await showConfirmDialog({ title: changesText.handOverTitle, message, action: changesText.proceed }))
  )
    return;
  return runInCatalogWorker((catalog) => catalog.forkSessionToTarget(session.id, target, changes));
}
