// Finds the sessions that read or changed a file of a workspace.
import { listWorkspaces } from '$lib/db/files/workspaces';
import { readSessions } from '$lib/db/sessions/outbox';
import { NO_WORKSPACE, type Session } from '$lib/model/session';
import { toForwardSlashPath } from './fileUses';
import { readRowFields } from './hits';
import { readPostings } from './postings';
import type { FileSession } from './results';
import type { SearchIndex } from './searchIndex';
import { readIndexedSessions, selectWorkspaceMask } from './sessionMasks';
import { createSearchTerm } from './terms';

const MAX_FILE_SESSIONS = 50;

interface WorkspaceFile {
  path: string;
  workspace: string;
  /** The lowercase names that the workspace's directory may have in an absolute path. */
  directoryNames: string[];
}

/** Whether `usedPath`, in a session of `sessionWorkspace`, is `file`. */
function isSameFile(usedPath: string, sessionWorkspace: string, file: WorkspaceFile): boolean {
  // Without a workspace, a bare file name is too likely to be from another project.
  const isSameProject =
    sessionWorkspace === file.workspace || (sessionWorkspace === NO_WORKSPACE && file.path.includes('/'));
  const hasDriveLetter = /^\/?[a-z]:\//i.test(usedPath);
  if (!hasDriveLetter && !/^~?\//.test(usedPath)) return isSameProject && usedPath === file.path;
  // Windows paths are case-insensitive.
  const [actual, expected] = [usedPath, `/${file.path}`].map((path) =>
    hasDriveLetter ? path.toLowerCase() : path
  );
  if (!actual!.endsWith(expected!)) return false;
  const directories = actual!.slice(0, -expected!.length).toLowerCase().split('/');
  const rootIndex = directories.findLastIndex((name) => file.directoryNames.includes(name));
  // Below the workspace's directory, a longer path is another file with the same name.
  return rootIndex < 0 ? isSameProject : rootIndex === directories.length - 1;
}

const readFilePostings = (index: SearchIndex, path: string) =>
  readPostings(index, { ...createSearchTerm(path, false)!, scope: 'file' });

async function findLastUse(
  { parents: _, edits: __, ...session }: Session,
  rows: number[],
  file: WorkspaceFile
) {
  const uses: FileSession[] = [];
  for (const row of rows)
    for (const { seq, getFields } of await readRowFields(session.id, row))
      for (const { path, access } of getFields().flatMap(({ fileUses = [] }) => fileUses))
        if (isSameFile(path, session.workspace, file)) uses.push({ session, access, seq });
  uses.sort((a, b) => a.seq - b.seq);
  return uses.findLast(({ access }) => access === 'changed') ?? uses.at(-1);
}

/** `path` is relative to `workspace`, which is an ID. Returns the 50 most recently active sessions, newest first. */
export async function findSessionsByFile(
  index: SearchIndex,
  path: string,
  workspace: string
): Promise<FileSession[]> {
  await index.prepareForQuery();
  if (!createSearchTerm(path, false)) return [];
  const { name, folder } = (await listWorkspaces()).find(({ id }) => id === workspace) ?? {};
  const directoryNames = [name, typeof folder === 'object' ? folder.name : undefined].flatMap(
    (name) => name?.toLowerCase() ?? []
  );
  const file = { path: toForwardSlashPath(path), workspace, directoryNames };

  // The index has the words of each path, so it also finds similar paths. The stored turns decide.
  const postings = readFilePostings(index, path);
  const candidateMasks = [
    selectWorkspaceMask(index, workspace),
    selectWorkspaceMask(index, NO_WORKSPACE),
    ...directoryNames.map((name) => readFilePostings(index, `${name}/${path}`).mask)
  ];
  const isCandidate = (id: number) => postings.mask[id] && candidateMasks.some((mask) => mask[id]);
  const fileSessions: FileSession[] = [];
  for (const id of readIndexedSessions(index).ids.filter(isCandidate)) {
    const [session] = await readSessions([id]);
    const use =
      session &&
      (await findLastUse(
        session,
        postings.listRows(id).map(({ row }) => row),
        file
      ));
    if (use && fileSessions.push(use) === MAX_FILE_SESSIONS) break;
  }
  return fileSessions;
}
