// Page object for user actions, driven through Puppeteer.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { PRECACHE_TIMEOUT_MS } from '../e2e/steps';

export const FIREFOX_COMPOSER_SELECTOR = 'textarea[aria-label="Chat input"]';
export const FIREFOX_TURN_SELECTOR = '[role=log] article';
export const FIREFOX_SESSION_SELECTOR = 'nav[aria-label=Sessions] a';

const CONTROL_SELECTOR = 'button, a, summary, input, select, textarea, [role=menuitem]';

/** Runs in the page: the last enabled control with this label, or this text. */
const findControl = (selector, name) =>
  [...document.querySelectorAll(selector)].findLast(
    (control) =>
      control.checkVisibility() &&
      !control.disabled &&
      [control.ariaLabel, control.title, control.labels?.[0]?.innerText, control.innerText].some(
        (text) => text?.trim().split('\n')[0] === name
      )
  );

export class FirefoxTab {
  constructor(page, downloads) {
    this.page = page;
    this.downloads = downloads;
  }

  /** Polls the text of each element that matches. */
  pollTextContents(selector) {
    const readTextContents = (selector) =>
      [...document.querySelectorAll(selector)].map((element) => element.textContent);
    return expect.poll(() => this.page.evaluate(readTextContents, selector), selector);
  }

  expectText(selector, text) {
    return this.pollTextContents(selector).toContainEqual(expect.stringContaining(text));
  }

  async waitForControl(name) {
    let control;
    const queryControl = async () =>
      (control = (await this.page.evaluateHandle(findControl, CONTROL_SELECTOR, name)).asElement());
    await expect.poll(async () => Boolean(await queryControl()), `a control named ${name}`).toBe(true);
    return control;
  }

  async click(name) {
    await (await this.waitForControl(name)).asLocator().click();
  }

  async type(name, text) {
    await (await this.waitForControl(name)).evaluate((input) => (input.focus(), input.select()));
    await (text ? this.page.keyboard.type(text) : this.page.keyboard.press('Backspace'));
  }

  async select(name, label) {
    const select = await this.waitForControl(name);
    const getOptionValue = ({ options }, label) => [...options].find(({ text }) => text === label).value;
    await select.select(await select.evaluate(getOptionValue, label));
  }

  async runCommand(title) {
    await this.waitForControl('Chat input');
    await this.page.keyboard.press('F1');
    await this.pollTextContents('dialog input:focus').toHaveLength(1);
    await this.page.keyboard.type(`${title}\n`);
  }

  async connectModelServer(model) {
    await this.runCommand('Chat: Add Model Provider...');
    await this.select('Provider', 'OpenAI-compatible');
    await this.type('Base URL', `${model.url}/v1`);
    await this.click('Connect');
    await this.pollTextContents('dialog[open]').toEqual([]);
  }

  async sendPrompt(prompt) {
    await this.type('Chat input', `${prompt}\n`);
    await this.waitUntilSent();
  }

  waitUntilSent() {
    return expect.poll(() => this.page.$eval(FIREFOX_COMPOSER_SELECTOR, ({ value }) => value)).toBe('');
  }

  waitUntilIdle() {
    return this.pollTextContents('button[aria-label=Stop]').toEqual([]);
  }

  /** Waits until the service worker has precached the app and controls the page. */
  waitForServiceWorker() {
    const isControlled = () => this.page.evaluate(() => Boolean(navigator.serviceWorker.controller));
    return expect.poll(isControlled, { timeout: PRECACHE_TIMEOUT_MS }).toBe(true);
  }

  async sendAndWaitForEcho(prompt) {
    await this.sendPrompt(prompt);
    await this.expectText(FIREFOX_TURN_SELECTOR, `Echo: ${prompt}`);
    await this.waitUntilIdle();
  }

  async startReply(model, prompt, initialText) {
    const reply = model.hold();
    await this.sendPrompt(prompt);
    reply.text(initialText);
    await this.expectText(FIREFOX_TURN_SELECTOR, initialText);
    return reply;
  }

  /** Calls `trigger` and selects `path` in the file picker that it opens. */
  async chooseFile(path, trigger) {
    // The driver dismisses the system's dialog before it sets the files.
    await this.page.evaluate(() =>
      addEventListener('cancel', (event) => event.stopPropagation(), { capture: true, once: true })
    );
    const [chooser] = await Promise.all([this.page.waitForFileChooser(), trigger()]);
    await chooser.accept([path]);
  }

  /** Returns the bytes of the file that `trigger` downloads. */
  async readDownload(trigger) {
    await trigger();
    const getCompletedDownloadName = () => {
      const names = readdirSync(this.downloads);
      const isDone = names.length === 1 && !names[0].endsWith('.part');
      return isDone && readFileSync(join(this.downloads, names[0])).length ? names[0] : undefined;
    };
    await expect.poll(getCompletedDownloadName).toBeDefined();
    const path = join(this.downloads, getCompletedDownloadName());
    const bytes = readFileSync(path);
    rmSync(path);
    return bytes;
  }
}
