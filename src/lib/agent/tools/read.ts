import * as v from 'valibot';
import type { WorkspaceFiles } from '$lib/workspace/files';
import { normalisePath } from '$lib/core/paths';
import { normalizeBomAndLineEndings } from '$lib/workspace/text';
import { listUnignoredEntries } from '$lib/workspace/walk';
import { ToolCallError } from '../failures';
import {
  MAX_READ_FILE_BYTES,
  readVersionWithinLimit,
  decodeTextOrThrow,
  describeMissingFile
} from './content';
import { defineTool, FilePathSchema, createOptionalIntegerSchema, createStringSchema } from './define';
import { formatPage, PAGINATION_FIELDS } from './paging';
import { getReadApprovalRequest } from '$lib/core/secretPaths';

const FILE_CHANGED_NOTICE =
  '\n\n(The file has changed since you last read it, perhaps in lines that are not shown here.)';

export const createReadFileTool = (files: WorkspaceFiles) =>
  defineTool(
    'read_file',
    'Read a text file. A long one comes in pages.',
    {
      path: FilePathSchema,
      ...PAGINATION_FIELDS,
      column: createOptionalIntegerSchema('Character of the first line to start at, counting from 1')
    },
    ({ path: rawPath, ...paging }, { findLastSeenHash }) => {
      const path = normalisePath(rawPath);
      async function run() {
        const version = await readVersionWithinLimit(files, path, MAX_READ_FILE_BYTES);
        if (!version) throw new ToolCallError(await describeMissingFile(files, path), { saw: [{ path }] });
        const content = normalizeBomAndLineEndings(decodeTextOrThrow(path, version));
        const lines = content ? content.split('\n') : [];
        const page = await formatPage(lines, paging, {
          maxLines: 2000,
          emptyMessage: '(The file is empty.)'
        });
        const lastSeenHash = content && page !== content && (await findLastSeenHash(path));
        const output = lastSeenHash && lastSeenHash !== version.hash ? page + FILE_CHANGED_NOTICE : page;
        return { output, saw: [{ path, hash: version.hash }] };
      }
      return { ask: getReadApprovalRequest(path), isRepeatable: true, run };
    }
  );

export const OptionalDirectorySchema = v.optional(
  createStringSchema('Folder, relative to the workspace root. By default, the root')
);

export const createListTool = (files: WorkspaceFiles) =>
  defineTool(
    'list',
    'List a folder, less what .gitignore names. Folders end in a slash.',
    { path: OptionalDirectorySchema, ...PAGINATION_FIELDS },
    ({ path = '', ...paging }) => ({
      async run() {
        if (await files.open(path)) throw new Error(`${path} is a file. Use read_file.`);
        const entries = await listUnignoredEntries(files, path);
        const names = entries.map(({ name, kind }) => (kind === 'file' ? name : `${name}/`));
        const empty = '(The folder is empty, is ignored or does not exist.)';
        return { output: await formatPage(names, paging, { maxLines: 500, emptyMessage: empty }) };
      }
    })
  );
