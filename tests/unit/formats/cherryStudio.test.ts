import sqlite3InitModule from '@sqlite.org/sqlite-wasm';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { db } from '$lib/db/schema/database';
import { setSqliteLoader } from '$lib/formats/input/sqliteFile';
import { runImport } from '$lib/transfer/import/pipeline';
import {
  cherryStudioBuilders,
  formatVisibleBranch,
  HISTORY_START_TIMESTAMP,
  readHistoryFile,
  readHistoryWithSiblings,
  SAMPLE_PNG_BYTES
} from '../../support/histories';
import { createZipBytes } from '../../support/zip';

const { backup, message } = cherryStudioBuilders;
const API_KEY = 'sk-4fT9xQ2mZ7pL1vB8nK3cW6yH';
const FILE_ID = '11111111-1111-4111-8111-111111111111';
const METADATA = JSON.stringify({ version: 7, appName: 'Cherry Studio' });

const importZip = async (files) => runImport([new File([await createZipBytes(files)], 'backup.zip')]);
const dumpDatabase = async () => JSON.stringify(await Promise.all(db.tables.map((table) => table.toArray())));

describe('data.json', () => {
  test('answers to one prompt are branches, and the useful one is continued', async () => {
    const { session } = await readHistoryFile(
      backup(
        [
          message(1, 'user', 'Go'),
          message(2, 'assistant', 'First', { askId: 'm1', model: { id: 'a' } }),
          message(3, 'assistant', 'Second', {
            askId: 'm1',
            useful: true,
            usage: { prompt_tokens: 7, completion_tokens: 2 }
          }),
          message(4, 'user', [], { type: 'clear' }),
          message(5, 'user', 'More'),
          message(6, 'assistant', 'Third', { askId: 'm5', status: 'paused' })
        ],
        { pinned: true }
      )
    );
    expect(session).toMatchObject({ title: 'Kiln', shelf: 'pinned', groups: ['Pottery'] });
    expect(session.turns).toMatchObject([
      { model: { id: 'a' } },
      { usage: { input: 7, output: 2 } },
      { status: 'stopped' }
    ]);
    expect(formatVisibleBranch(session)).toEqual([
      ['Go', 'Second'],
      ['More', 'Third']
    ]);
  });

  test.each(
    [
      { results: [{ url: 'https://a.example/', title: 'A' }] },
      { groundingChunks: [{ web: { uri: 'https://a.example/', title: 'A' } }] },
      [{ url_citation: { url: 'https://a.example/', title: 'A' } }]
    ].map((results) => [results])
  )('lists the web sources of %j', async (results) => {
    const blocks = [
      { type: 'citation', response: { results } },
      { type: 'main_text', content: 'Hot [1]' }
    ];
    const { session } = await readHistoryFile(
      backup([message(1, 'user', 'Go'), message(2, 'assistant', blocks)])
    );
    expect(formatVisibleBranch(session)).toEqual([['Go', 'Hot [1]', '- \\[1\\] [A](<https://a.example/>)']]);
  });

  test.each([1, 3])('reads the inline content of file version %i', async (version) => {
    const metadata = {
      mcpTools: [
        {
          id: 't',
          tool: { name: 'peek' },
          status: 'done',
          response: { content: [{ type: 'text', text: 'seen' }] }
        }
      ],
      generateImage: { images: [SAMPLE_PNG_BYTES.toString('base64')] }
    };
    const data = backup([
      message(1, 'user', undefined, { content: 'Go' }),
      message(2, 'assistant', undefined, { content: 'Found', reasoning_content: 'Hm', metadata })
    ]);
    const indexedDB =
      version === 1 ? [{ key: 'topic:kiln', value: data.indexedDB.topics[0] }] : data.indexedDB;
    const { session } = await readHistoryFile({ ...data, version, indexedDB });
    expect(session.turns[0].parts).toMatchObject([
      { type: 'reasoning', text: 'Hm' },
      { name: 'peek', output: 'seen' },
      { text: 'Found' },
      { type: 'file', mediaType: 'image/png' }
    ]);
  });

  test('a zip gives its attachments, and no key, setting or other file', async () => {
    const file = { id: FILE_ID, ext: '.json', origin_name: 'glaze.json', type: 'text' };
    const error = { message: `Invalid key ${API_KEY}`, requestHeaders: { authorization: API_KEY } };
    const tool = { name: 'peek', env: { TOKEN: API_KEY } };
    const messages = [
      message(1, 'user', [{ type: 'file', file }], { enabledMCPs: [tool] }),
      message(2, 'assistant', [
        {
          type: 'tool',
          metadata: { rawMcpToolResponse: { tool, status: 'error', response: error.message } }
        },
        { type: 'future', apiKey: API_KEY },
        { type: 'error', error }
      ])
    ];
    const data = backup(messages, {}, { llm: JSON.stringify({ providers: [{ apiKey: API_KEY }] }) });
    const report = await importZip({
      'data.json': JSON.stringify(data),
      [`Data/Files/${FILE_ID}.json`]: '{ glaze',
      'Data/Notes/chat.json': JSON.stringify({ messages: [{ role: 'user', content: API_KEY }] })
    });
    expect([report.added.length, report.skipped]).toEqual([1, []]);
    expect(await db.blobs.count()).toBe(1);
    const stored = await dumpDatabase();
    expect(stored).toContain('glaze.json');
    expect(stored).toContain('Invalid key •••');
    expect(stored).not.toContain(API_KEY);
  });
});

describe('cherrystudio.sqlite', async () => {
  setSqliteLoader(sqlite3InitModule);
  const { oo1, capi } = await sqlite3InitModule();

  /** `tables` maps each table's name to its rows. */
  function createDatabase(tables, extraSql = '') {
    const database = new oo1.DB();
    for (const [table, rows] of Object.entries(tables)) {
      const columns = [...new Set(rows.flatMap(Object.keys))];
      database.exec(`CREATE TABLE "${table}" (${columns})`);
      for (const row of rows)
        database.exec(`INSERT INTO "${table}" VALUES (${columns.map(() => '?')})`, {
          bind: columns.map((column) =>
            typeof row[column] === 'object' ? JSON.stringify(row[column]) : row[column]
          )
        });
    }
    if (extraSql) database.exec(extraSql);
    // Cherry Studio uses WAL mode.
    return Buffer.from(capi.sqlite3_js_db_export(database)).fill(2, 18, 20);
  }

  const createRow = (n, parent, role, parts, columns = {}) => ({
    id: `m${n}`,
    parent_id: parent === undefined ? undefined : `m${parent}`,
    topic_id: 'kiln',
    role,
    status: 'success',
    data: { parts: typeof parts === 'string' ? [{ type: 'text', text: parts }] : parts },
    created_at: HISTORY_START_TIMESTAMP + n * 1000,
    ...columns
  });

  const database = createDatabase({
    topic: [
      { id: 'kiln', name: 'Kiln', assistant_id: 'a', group_id: 'g', active_node_id: 'm2' },
      { id: 'deleted', deleted_at: 1 }
    ],
    message: [
      createRow(0, undefined, 'root', []),
      createRow(1, 0, 'user', [
        { type: 'text', text: 'Go' },
        { type: 'file', url: `file:///C:/Cherry/Data/Files/${FILE_ID}.png`, filename: 'pot.png' }
      ]),
      createRow(
        2,
        1,
        'assistant',
        [
          { type: 'step-start' },
          { type: 'reasoning', text: 'Hm' },
          {
            type: 'dynamic-tool',
            toolName: 'peek',
            toolCallId: 't',
            state: 'output-available',
            output: 'seen'
          },
          { type: 'tool-poke', toolCallId: 'u', state: 'output-denied' },
          { type: 'text', text: 'Found' }
        ],
        { model_id: 'openai::m1', stats: { inputTokens: 7, outputTokens: 2 } }
      ),
      createRow(3, 1, 'assistant', [{ type: 'data-error', data: { message: 'Busy' } }], { status: 'error' }),
      createRow(4, 1, 'assistant', 'Deleted', { deleted_at: 1 })
    ],
    assistant: [{ id: 'a', name: 'Pottery' }],
    group: [{ id: 'g', name: 'Hobbies' }],
    pin: [{ entity_type: 'topic', entity_id: 'kiln' }],
    agent_session: [{ id: 's', name: 'Fix', workspace_id: 'w' }],
    agent_session_message: [
      createRow(2, undefined, 'assistant', undefined, { session_id: 's' }),
      createRow(1, undefined, 'user', 'Fix it', { session_id: 's' })
    ],
    agent_session_message_part: [
      { message_id: 'm2', seq: 1, payload: { type: 'text', text: 'Fixed' } },
      { message_id: 'm2', seq: 0, payload: { type: 'reasoning', text: 'Hm' } }
    ],
    agent_workspace: [{ id: 'w', path: '/work/studio' }],
    user_provider: [{ api_keys: [{ key: API_KEY }] }]
  });

  const createBackupFiles = (bytes) => ({
    'metadata.json': METADATA,
    'cache.json': '{}',
    'Data/cherrystudio.sqlite': bytes,
    [`Data/Files/${FILE_ID}.png`]: SAMPLE_PNG_BYTES
  });

  test('gives topics with their branches and groups, and the sessions of agents', async () => {
    const { sessions, problems } = await readHistoryWithSiblings(createBackupFiles(database));
    expect(problems).toEqual([]);
    expect(sessions.map(formatVisibleBranch)).toEqual([
      [['Go', 'reasoning: Hm', 'peek done: seen', 'poke denied: ', 'Found']],
      [['Fix it', 'reasoning: Hm', 'Fixed']]
    ]);
    expect(sessions).toMatchObject([
      {
        title: 'Kiln',
        shelf: 'pinned',
        groups: ['Hobbies', 'Pottery'],
        turns: [
          {
            attachments: [{ name: 'pot.png', size: SAMPLE_PNG_BYTES.length }],
            model: { id: 'm1' },
            usage: { input: 7 }
          },
          { status: 'failed', error: { message: 'Busy' } }
        ]
      },
      { title: 'Fix', workspace: 'studio' }
    ]);
  });

  async function readAgentSession(parts, { tables = {}, files = {}, columns = {}, session = {} } = {}) {
    const bytes = createDatabase({
      topic: [{ id: 'deleted', deleted_at: 1 }],
      agent_session: [{ id: 's', name: 'Fix', ...session }],
      agent_session_message: [
        createRow(1, undefined, 'user', 'Fix it', { session_id: 's' }),
        createRow(2, 1, 'assistant', parts, { session_id: 's', ...columns })
      ],
      ...tables
    });
    const { sessions, problems } = await readHistoryWithSiblings({ ...createBackupFiles(bytes), ...files });
    expect(problems).toEqual([]);
    return sessions[0];
  }

  const createCall = (toolCallId, output) => ({
    type: 'tool-peek',
    state: 'output-available',
    toolCallId,
    output
  });

  test('reads tool output that is stored in its own table', async () => {
    const createReference = (partId = undefined) => ({ $deferredToolResult: { partId } });
    const createOutputRow = (tool_call_id, part_id, output) => ({
      message_id: 'm2',
      tool_call_id,
      part_id,
      output: JSON.stringify(output)
    });
    const parts = [
      createCall('a', createReference()),
      createCall('b', { ...createReference('second'), archivedProviderMetadata: true }),
      {
        ...createCall('c', undefined),
        state: 'output-error',
        errorText: 'Cut',
        resultProviderMetadata: { cherry: { deferredToolOutput: createReference() } }
      }
    ];
    const agent_session_tool_output = [
      createOutputRow('a', '', 'Plain'),
      createOutputRow('b', 'first', { output: 'Other' }),
      createOutputRow('b', 'second', { output: 'Wrapped' }),
      createOutputRow('c', '', { isError: true, content: [{ type: 'text', text: 'Whole error' }] })
    ];
    expect(
      formatVisibleBranch(await readAgentSession(parts, { tables: { agent_session_tool_output } }))
    ).toEqual([['Fix it', 'peek done: Plain', 'peek done: Wrapped', 'peek error: Whole error']]);
  });

  test('reads tool output and images that are stored as files, or the excerpt if a file is missing', async () => {
    const excerpt = { fileEntryId: FILE_ID, head: 'Head', tail: 'Tail' };
    const entities = {
      shape: 'entities',
      skeleton: [{ content: 'He' }],
      blobRefs: [{ ...excerpt, key: '/0/content' }]
    };
    const { turns } = await readAgentSession(
      [
        createCall('a', { $persistedToolOutput: { shape: 'text', ...excerpt } }),
        createCall('b', { $persistedToolOutput: { shape: 'text', ...excerpt, fileEntryId: 'missing' } }),
        createCall('c', { $persistedToolOutput: entities }),
        createCall('d', { content: [{ type: 'image_ref', fileEntryId: FILE_ID, mimeType: 'image/png' }] })
      ],
      {
        tables: { file_entry: [{ id: FILE_ID, ext: 'png' }] },
        files: { [`Data/Files/${FILE_ID}.txt`]: 'Whole' }
      }
    );
    expect(turns[0].parts).toMatchObject([
      { output: 'Whole' },
      { output: 'Head\n[...]\nTail' },
      { output: '{"content":"Whole"}' },
      { state: 'done' },
      { type: 'file', size: SAMPLE_PNG_BYTES.length }
    ]);
  });

  test('keeps the cached and reasoning tokens, and takes a total for neither one request nor the context', async () => {
    const stats = {
      inputTokens: 900_000,
      outputTokens: 50,
      inputTokenDetails: { cacheReadTokens: 800_000, cacheWriteTokens: 1000 },
      outputTokenDetails: { reasoningTokens: 20 },
      requestCount: 30
    };
    expect((await readAgentSession('Fixed', { columns: { stats } })).turns[0].usage).toEqual({
      ...{ input: 900_000, output: 50, cacheRead: 800_000, cacheWrite: 1000, reasoning: 20 },
      ...{ requestCount: 30, context: 0 }
    });
  });

  test('archives the session of a subagent', async () => {
    expect((await readAgentSession('Fixed', { session: { owner_session_id: 'parent' } })).shelf).toBe(
      'archived'
    );
  });

  test('reads a backup with the database at its root', async () => {
    const files = {
      'metadata.json': METADATA,
      'cherrystudio.sqlite': database,
      '.claude/settings.json': '{}'
    };
    expect(await importZip(files)).toMatchObject({ added: { length: 2 }, skipped: [] });
  });

  test('imports no key, adds nothing twice, and continues a topic from an earlier JSON backup', async () => {
    await importZip({ 'data.json': JSON.stringify(backup([message(1, 'user', 'Go')])) });
    const files = createBackupFiles(database);
    expect(await importZip(files)).toMatchObject({
      added: { length: 1 },
      updated: { length: 1 },
      skipped: []
    });
    expect(await importZip(files)).toMatchObject({ added: [], updated: [] });
    expect(await dumpDatabase()).not.toContain(API_KEY);
  });

  test('a view in place of a table is not queried', async () => {
    const bytes = createDatabase({ pin: [{ id: 1 }] }, "CREATE VIEW topic AS SELECT 'kiln' AS id");
    expect((await readHistoryWithSiblings(createBackupFiles(bytes))).problems).toEqual([
      { code: 'damaged', detail: 'topic' }
    ]);
  });

  test('a truncated or corrupt database yields sessions or a problem, and no crash', async () => {
    const offset = fc.nat(database.length - 1);
    const property = fc.property(offset, fc.boolean(), async (start, isTruncated) => {
      const bytes = isTruncated
        ? database.subarray(0, start)
        : Buffer.from(database).fill(7, start, Math.min(start + 5000, database.length));
      const { sessions, problems } = await readHistoryWithSiblings(createBackupFiles(bytes));
      expect(sessions.length + problems.length).toBeGreaterThan(0);
      expect(problems.map(({ code }) => code)).not.toContain('unreadable');
    });
    await fc.assert(property, { seed: 8, numRuns: 20 });
  });
});
