// Whole turns against the scripted server, with content that the server does not accept.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { planContext } from '$lib/core/omissions';
import { getUsedTokens, measureContext } from '$lib/core/tokens';
import { readBlob, storeBlobs } from '$lib/db/files/blobs';
import { db } from '$lib/db/schema/database';
import { updateModelCorrections } from '$lib/db/settings/modelPreferences';
import { listProviders } from '$lib/db/settings/providers';
import { hashBytes } from '$lib/model/bytes';
import { createProviderModel } from '$lib/providers/connect';
import {
  addTestProvider,
  readSessionBranch,
  sendAndWaitUntilIdle,
  startTestRunner,
  TEST_MODEL
} from '../../support/harness';
import { startTestModelServer } from '../../support/providers';

const OTHER_MODEL = { ...TEST_MODEL, id: 'other' };
const peekTool = {
  name: 'peek',
  description: 'Looks',
  parameters: { type: 'object' },
  review: async () => ({ run: async () => ({ output: 'seen' }) })
};

async function startSession(serverOptions = {}, providerOptions = {}, tools = []) {
  const server = await startTestModelServer(serverOptions);
  server.respondWith(() => 'ok');
  await addTestProvider(providerOptions);
  await db.providers.update('local', { baseUrl: `${server.url}/v1` });
  const createAgent = async (_, turn) => ({ system: 'system', tools: turn.tools ?? tools });
  startTestRunner({ createModel: createProviderModel, createAgent });
  return server;
}

async function storeAttachment(name, mediaType, content, fields = {}) {
  const bytes = new TextEncoder().encode(content);
  const hash = await hashBytes(bytes);
  await storeBlobs(0, [{ hash, bytes }]);
  return { name, mediaType, size: bytes.length, hash, ...fields };
}
const storeImage = (name, content) => storeAttachment(name, 'image/png', content);

/** Returns each turn's status, followed by its omission notices. */
const readOutcomes = async () =>
  (await readSessionBranch('a')).map(({ status, parts }) =>
    [
      status,
      ...parts.flatMap(({ omitted }) => (omitted ? `${omitted.reason} ${omitted.name ?? ''}`.trim() : []))
    ].join(', ')
  );
const getLastBody = ({ requests }) => JSON.stringify(requests.at(-1).body);

test('only the refused file is left out, and it is not sent again', async () => {
  const server = await startSession({ refusedFileSignature: 'BAD' });
  const attachments = [await storeImage('good.png', 'GOODLARGE'), await storeImage('bad.png', 'BAD')];
  await sendAndWaitUntilIdle('a', 'look', { attachments });
  await sendAndWaitUntilIdle('a', 'next');
  expect(await readOutcomes()).toEqual(['done, refused bad.png', 'done']);
  expect(server.requests).toHaveLength(4);
  expect(getLastBody(server)).toContain(btoa('GOODLARGE'));
  expect(getLastBody(server)).toContain('bad.png');
});

test('a refused file is sent again if it is attached again, or to another model', async () => {
  const server = await startSession();
  const attachments = [await storeImage('a.png', 'ONE')];
  const countImages = () => getLastBody(server).split(btoa('ONE')).length - 1;
  server.reply({ status: 400 });
  await sendAndWaitUntilIdle('a', 'look', { attachments });
  await sendAndWaitUntilIdle('a', 'again', { attachments });
  expect(countImages()).toBe(1);
  await sendAndWaitUntilIdle('a', 'other', { model: OTHER_MODEL });
  expect(countImages()).toBe(2);
});

test('a refused PDF is sent as its text', async () => {
  const server = await startSession({ refusedFileSignature: '%PD' }, { accepts: { image: true, pdf: true } });
  const { hash } = await storeAttachment('', 'text/plain', 'Page one');
  const pdf = await storeAttachment('a.pdf', 'application/pdf', '%PDF', {
    extracted: { hash, tokens: 2, pageCount: 1 }
  });
  await sendAndWaitUntilIdle('a', 'read', { attachments: [pdf] });
  await sendAndWaitUntilIdle('a', 'next');
  expect(await readOutcomes()).toEqual(['done, sentAsText a.pdf', 'done']);
  expect(getLastBody(server)).toContain('Page one');
});

test('an error that no file caused is shown, and no file is blamed', async () => {
  const server = await startSession();
  server.reply({ status: 400, error: 'First' }, { status: 400, error: 'Second' }, { status: 401 });
  const attachments = [await storeImage('a.png', 'ONE')];
  await sendAndWaitUntilIdle('a', 'look', { attachments });
  await sendAndWaitUntilIdle('a', 'next');
  expect(await readSessionBranch('a')).toMatchObject([
    { parts: [], error: { message: 'First' } },
    { parts: [], error: { code: 'badKey' } }
  ]);
  expect(server.requests).toHaveLength(3);
});

test('a file that makes the request too large is left out', async () => {
  await startSession({ maxRequestBytes: 2000 });
  await sendAndWaitUntilIdle('a', 'look', { attachments: [await storeImage('big.png', 'x'.repeat(3000))] });
  await sendAndWaitUntilIdle('a', 'next');
  expect(await readOutcomes()).toEqual(['done, tooLarge big.png', 'done']);
});

test('the newest files get the size budget of a request', () => {
  const createTurn = (hash) => ({
    status: 'done',
    prompt: '',
    parts: [{ type: 'text', text: 'ok' }],
    attachments: [{ name: hash, hash, mediaType: 'image/png', size: 9_000_000 }]
  });
  const { newOmissions } = planContext([...'abcdefgh'].map(createTurn), TEST_MODEL, { contextLength: 1e6 });
  expect(newOmissions.map(({ name }) => name)).toEqual(['a', 'b']);
});

test('a text-only model says once that an image was left out', async () => {
  await startSession({}, { accepts: { image: false, pdf: false } });
  await sendAndWaitUntilIdle('a', 'look', { attachments: [await storeImage('a.png', 'ONE')] });
  await sendAndWaitUntilIdle('a', 'next');
  expect(await readOutcomes()).toEqual(['done, unsupported a.png', 'done']);
});

test.each([
  [
    'log',
    async (text) => ['read', { attachments: [await storeAttachment('a.log', 'text/plain', text)] }],
    'tooLarge a.log'
  ],
  ['prompt', async (text) => [text], 'tooLarge']
])(
  'a %s that does not fit costs one rejected request, and the next prompt one request',
  async (_, createMessage, notice) => {
    const server = await startSession({ contextLength: 1000 }, { contextLength: 1000 });
    await sendAndWaitUntilIdle('a', 'hello');
    await sendAndWaitUntilIdle('a', ...(await createMessage('line\n'.repeat(20_000))));
    await sendAndWaitUntilIdle('a', 'What is 2+2?');
    expect(await readOutcomes()).toEqual(['done', 'failed', `done, ${notice}`]);
    expect(server.requests).toHaveLength(3);
    expect(getLastBody(server)).toContain('hello');
  }
);

test('the provider’s count of a large PDF decides both the meter and compaction', async () => {
  const server = await startSession({}, { contextLength: 100_000 });
  server.reply({ text: 'Read', usage: { input: 2990, output: 10 } });
  const pdf = await storeAttachment('a.pdf', 'application/pdf', '%PDF', { size: 9_000_000 });
  await sendAndWaitUntilIdle('a', 'read', { attachments: [pdf] });
  expect(getUsedTokens(measureContext(await readSessionBranch('a')))).toBe(3000);
  await sendAndWaitUntilIdle('a', 'next');
  expect(server.requests).toHaveLength(2);
  expect(getLastBody(server)).toContain(btoa('%PDF'));
});

test('a model that refuses tools answers without them, says so, and is not sent tools again', async () => {
  const server = await startSession({ refusesTools: true }, {}, [peekTool]);
  await sendAndWaitUntilIdle('a', 'hi');
  await sendAndWaitUntilIdle('a', 'next');
  expect(await readOutcomes()).toEqual(['done, tools', 'done']);
  expect(server.requests.map(({ body }) => 'tools' in body)).toEqual([true, false, false]);
  expect((await listProviders())[0].models[0].supportsTools).toBe(false);
});

test('a refusal does not override the user’s correction', async () => {
  await startSession({ refusesTools: true }, {}, [peekTool]);
  await updateModelCorrections(TEST_MODEL, { supportsTools: true });
  await sendAndWaitUntilIdle('a', 'hi');
  expect((await readSessionBranch('a'))[0].error.message).toBe('model does not support tools');
});

test('a model gets its own call ids back, and another model gets portable ones', async () => {
  const server = await startSession({}, {}, [peekTool]);
  const getCallIds = () =>
    server.requests.at(-1).body.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
  const callScript = (id) => ({ toolCalls: [{ name: 'peek', id }] });
  server.reply(...['functions.peek:1', 'functions.peek:0', 'functions.peek:0'].map(callScript));
  await sendAndWaitUntilIdle('a', 'look');
  expect(getCallIds()).toEqual(['functions.peek:1', 'functions.peek:0', 'functions.peek:2']);
  await sendAndWaitUntilIdle('a', 'next', { model: OTHER_MODEL });
  expect(getCallIds()).toEqual(['call_0', 'call_1', 'call_2']);
});

test('a generated image is stored, and is sent with the next prompt', async () => {
  const server = await startSession();
  server.reply({ raw: readFileSync('tests/fixtures/regressions/stream-generated-image.sse', 'utf8') });
  await sendAndWaitUntilIdle('a', 'draw');
  await sendAndWaitUntilIdle('a', 'make it blue');
  const [, image] = (await readSessionBranch('a'))[0].parts;
  expect(image).toMatchObject({ type: 'file', name: 'image-1.png' });
  expect(getLastBody(server)).toContain(
    `data:image/png;base64,${Buffer.from(await readBlob(image.hash)).toString('base64')}`
  );
});
