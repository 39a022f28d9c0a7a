// The browser's floor for `stream-short`: a bare page that appends the same stream as plain text, 20 times a second.
import { openApp } from '../app.js';
import { measureReply } from '../streaming.js';

export const HISTORY_SIZES = [0];

/** Runs in a shared worker, as Skein's requests do. */
function relayStream(modelUrl) {
  globalThis.onconnect = async ({ ports: [port] }) => {
    const body = JSON.stringify({
      model: 'scripted',
      stream: true,
      messages: [{ role: 'user', content: 'Go on' }]
    });
    const response = await fetch(`${modelUrl}/v1/chat/completions`, { method: 'POST', body });
    const decoder = new TextDecoder();
    let events = '';
    const postText = () => {
      const texts = events.match(/(?<="content":)"(\\.|[^"\\])*"/g);
      if (texts) port.postMessage(texts.map((text) => JSON.parse(text)).join(''));
      events = '';
    };
    setInterval(postText, 50);
    for await (const bytes of response.body) events += decoder.decode(bytes);
    postText();
  };
}

function showStream(workerSource) {
  document.body.innerHTML =
    '<main style="width: 760px; height: 750px; overflow: auto; font: 14px/1.6 sans-serif; white-space: pre-wrap">';
  const viewport = document.querySelector('main');
  const worker = new SharedWorker(URL.createObjectURL(new Blob([workerSource])));
  worker.port.onmessage = ({ data }) => {
    viewport.appendChild(document.createElement('div')).append(data);
    viewport.scrollTop = viewport.scrollHeight;
  };
}

export async function runScenario({ page, model }) {
  await openApp(page, [{ selector: 'body' }], '/manifest.webmanifest');
  const reply = model.hold();
  await page.evaluate(showStream, `(${relayStream})(${JSON.stringify(model.url)})`);
  await reply.started;
  return measureReply(page, reply, 'main');
}
