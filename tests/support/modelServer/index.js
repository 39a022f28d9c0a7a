// A scripted model server on loopback, for tests, the demo and the benchmark. See docs/contributing.md.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { anthropicMockFormat } from './anthropic.js';
import { chatCompletionsMockFormat } from './chatCompletions.js';
import { geminiMockFormat } from './gemini.js';
import { getListingResponse } from './listings.js';
import { ollamaMockFormat } from './ollama.js';
import { ScriptedReply, playReplyScript } from './reply.js';
import { responsesMockFormat } from './responses.js';
import { findRestrictionError } from './restrictions.js';

const FORMATS = [
  chatCompletionsMockFormat,
  responsesMockFormat,
  anthropicMockFormat,
  geminiMockFormat,
  ollamaMockFormat
];

const DEFAULT_MODELS = [
  { id: 'scripted-a', contextLength: 128_000 },
  { id: 'scripted-b', contextLength: 32_000 }
];

const getApiKey = (headers) =>
  headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.replace('Bearer ', '');

function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/**
 * Options: `port`, `apiKey`, `cors`, `title`, `models` (ids or `{id, contextLength}`), `contextLength` (longer
 * prompts overflow, at four characters to a token), `kind` (whose model list to serve), `version` (Ollama's) and
 * `props` (llama.cpp's).
 * `missingRoute` is a chat path that returns 404. restrictions.js defines further options.
 */
export async function startModelServer(options = {}) {
  const { apiKey, cors = true, title = 'Scripted title', contextLength, kind = 'compatible' } = options;
  const models = (options.models ?? DEFAULT_MODELS).map((model) =>
    typeof model === 'string' ? { id: model } : model
  );
  const requests = [];
  const titleRequests = [];
  const otherRequests = [];
  const queue = [];
  let responder;
  let port = options.port ?? 0;

  async function handleChatRequest(format, entry, response, authorised) {
    const { body } = entry;
    const isTitle = format.system(body).startsWith('Write a title');
    (isTitle ? titleRequests : requests).push(entry);
    const sendError = (status, error, headers) =>
      sendJson(response, status, format.error(status, error), headers);

    if (!authorised) return sendError(401, 'Invalid API Key');
    const [validationError] = format.faults(body);
    if (validationError) return sendError(400, validationError);
    const tokens = Math.ceil(JSON.stringify(format.history(body)).length / 4);
    const overflow = tokens > contextLength && format.overflow(tokens, contextLength, body);
    if (overflow) return sendError(400, overflow);

    const restriction = findRestrictionError(options, body, tokens);
    if (restriction) return sendError(restriction.status, restriction.error);

    const next = isTitle
      ? title
      : (queue.shift() ?? (responder ? await responder(body) : `Echo: ${format.lastUserText(body)}`));
    if (next.status)
      return sendError(next.status, next.error ?? `Scripted error ${next.status}`, next.headers);
    const reply = next instanceof ScriptedReply ? next : new ScriptedReply();
    reply.attach(response, format, { entry, tokens, headers: next.headers });
    if (reply !== next) await playReplyScript(typeof next === 'string' ? { text: next } : next, reply);
  }

  async function handle(request, response) {
    const { method, headers, url: path } = request;
    // A pooled connection would outlive `stop()` in the client, and fail the first request after `start()`.
    response.setHeader('connection', 'close');
    if (cors) {
      response.setHeader('access-control-allow-origin', '*');
      response.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '*');
      response.setHeader('access-control-expose-headers', '*');
    }
    if (method === 'OPTIONS') return response.writeHead(204).end();

    const url = new URL(path, 'http://127.0.0.1');
    const entry = { path, headers, body: method === 'POST' ? await json(request) : undefined };
    const authorised = !apiKey || getApiKey(headers) === apiKey;
    const format =
      method === 'POST' &&
      url.pathname !== options.missingRoute &&
      FORMATS.find(({ route }) => route.test(url.pathname));
    if (format) return handleChatRequest(format, entry, response, authorised);
    otherRequests.push(entry);
    sendJson(
      response,
      ...getListingResponse(kind, {
        ...entry,
        url,
        authorised,
        models,
        version: options.version,
        props: options.props
      })
    );
  }

  const server = createServer((request, response) =>
    handle(request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, { error: { message: String(error) } });
    })
  );

  async function start() {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    port = server.address().port;
  }

  async function stop() {
    if (!server.listening) return;
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  }

  await start();
  return {
    url: `http://127.0.0.1:${port}`,
    /** Chat requests as `{path, headers, body}`. */
    requests,
    titleRequests,
    /** Model lists, key checks and anything unknown. */
    otherRequests,
    /** Queues a script (see `play`) for each of the next chat requests. */
    reply: (...scripts) => void queue.push(...scripts),
    /** Sets a function that creates a script from the request body whenever the queue is empty. */
    respondWith: (respond) => void (responder = respond),
    forgetQueue: () => void queue.splice(0),
    /** Queues and returns a reply that the caller writes manually. */
    hold() {
      const reply = new ScriptedReply();
      queue.push(reply);
      return reply;
    },
    start,
    stop,
    close: stop
  };
}
