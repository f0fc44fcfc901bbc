// Exports pages with the built command, and opens them from disk in Chromium, offline.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

const command = path.resolve(process.env.RETAKE_BUILD_DIR ?? 'build', 'bin/retake');
const FLAGS = [
  '--disable-background-networking', '--disable-component-update', '--disable-sync',
  '--enable-unsafe-swiftshader',
];
// Tests wait for states, so this only bounds a failure on a slow machine.
const PATIENCE = Number(process.env.RETAKE_WEB_PATIENCE ?? 120) * 1000;

let launched;
after(async () => (await launched)?.close());

class Scene {
  faults = [];

  constructor(folder, page) {
    Object.assign(this, { folder, page });
    page.on('request', (request) => /^(file|blob|data):/.test(request.url()) || this.faults.push(request.url()));
    page.on('pageerror', (error) => this.faults.push(error.message));
    // WebGL reports a wrong call only as a warning.
    page.on('console', (message) => {
      const isFault = ['error', 'warning'].includes(message.type());
      if (isFault && !/GPU stall|AudioContext was not allowed/.test(message.text())) this.faults.push(message.text());
    });
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(files) {
    for (const [name, bytes] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), bytes);
    }
  }

  retake(...words) {
    return execFileSync(command, words, { cwd: this.folder, encoding: 'utf8' });
  }

  /** The page is opened from a folder that holds nothing else. */
  async open(...words) {
    fs.mkdirSync(this.path('alone'), { recursive: true });
    this.retake('export', '-o', 'alone/page.html', ...words);
    await this.page.goto(pathToFileURL(this.path('alone/page.html')).href);
    await this.page.waitForSelector('body:not([data-view=loading])');
    assert.deepEqual(this.faults, []);
  }

  /** Waits until the viewer's title, such as "scene.lua: paused at tick 3, version 1", matches. */
  async titled(pattern) {
    const found = await this.page.waitForFunction(
      (wanted) => document.getElementById('canvas').dataset.title?.match(wanted), pattern);
    return found.jsonValue();
  }

  /** Waits until the script has printed a line that matches. */
  async printed(pattern) {
    const found = await this.page.waitForFunction(
      (wanted) => retake.output.map((line) => line.match(wanted)).findLast(Boolean), pattern);
    return found.jsonValue();
  }

  moment() {
    return this.page.evaluate(() => ({ ...retake.run('moment') }));
  }

  async pause() {
    await this.page.keyboard.press('p');
    return Number((await this.titled(/paused at tick (\d+)/))[1]);
  }

  /** Selects some of the script's text, and types over it. */
  async replace(old, typed) {
    await this.page.evaluate((wanted) => {
      const { view } = retake.editor, at = view.getValue().indexOf(wanted);
      if (at < 0) throw new Error(`the script has no "${wanted}"`);
      view.focus();
      view.setSelection(view.posFromIndex(at), view.posFromIndex(at + wanted.length));
    }, old);
    await this.page.keyboard.insertText(typed);
  }

  async downloaded(act) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), act()]);
    return fs.readFileSync(await download.path());
  }

  /** Drags files from the disk onto the page, as the browser would be told by the desktop. */
  async drop(...names) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: names.map((name) => this.path(name)), dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await session.send('Input.dispatchDragEvent', { type, x: 700, y: 200, data });
    }
  }

  /** The RGBA of a PNG, or of the canvas. */
  async pixels(png) {
    png ??= await this.page.locator('#canvas').screenshot();
    const { width, height, data } = await this.page.evaluate(async (base64) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
      pen.drawImage(image, 0, 0);
      return { width: image.width, height: image.height, data: pen.getImageData(0, 0, image.width, image.height).data };
    }, png.toString('base64'));
    return { width, height, data };
  }
}

/** A test with a folder and a tab of its own. Any request, error or warning fails it. */
function pageTest(name, body, options) {
  test(name, async () => {
    launched ??= chromium.launch({ executablePath: '/usr/bin/chromium', args: FLAGS, timeout: PATIENCE });
    const context = await (await launched).newContext({
      offline: true, viewport: { width: 900, height: 480 }, ...options,
    });
    context.setDefaultTimeout(PATIENCE);
    const scene = new Scene(fs.mkdtempSync(path.join(os.tmpdir(), 'retake-')), await context.newPage());
    try {
      await body(scene, scene.page);
      assert.deepEqual(scene.faults, []);
    } catch (error) {
      console.error(scene.faults, await scene.page.evaluate(
        () => [document.getElementById('canvas')?.dataset.title, window.retake?.output.slice(-5)]));
      throw error;
    } finally {
      await context.close();
      fs.rmSync(scene.folder, { recursive: true });
    }
  });
}

const WORLD = 'local retake = require "retake"\nlocal world = retake.world()\n';

module.exports = { WORLD, pageTest };
