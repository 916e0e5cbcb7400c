// Drives headless Chromium with real input events, through its DevTools pipe.

import { spawn } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--remote-debugging-pipe",
];
const PATIENCE_MS = 120_000;

/** Runs `use` with a tab of 1440 by 900 pixels, and then ends the browser. */
export async function withTab(use) {
  const profile = mkdtempSync(join(tmpdir(), "samestep-chromium-"));
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const flags = [...FLAGS, ...asRoot, `--user-data-dir=${profile}`, "about:blank"];
  const browser = spawn("chromium", flags, {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const ended = new Promise((resolve) => browser.on("exit", resolve));
  const tab = new Tab(browser);
  try {
    await tab.attach();
    await use(tab);
  } finally {
    // A browser that is killed leaves helpers behind, which go on writing to its profile.
    tab.sessionId = undefined;
    tab.send("Browser.close").catch(() => browser.kill());
    await ended;
    await rm(profile, { recursive: true, force: true, maxRetries: 20 });
  }
}

class Tab {
  /** Exceptions, errors in the console, dialogs, and requests for anything but the page. */
  faults = [];
  #replies = new Map();
  #sent = 0;

  constructor(browser) {
    this.pipe = browser.stdio[3];
    let unread = "";
    browser.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      messages.forEach((message) => this.#receive(JSON.parse(message)));
    });
  }

  #receive({ id, result, error, method, params }) {
    this.#replies.get(id)?.(result, error);
    const url = method === "Network.requestWillBeSent" && params.request.url;
    const isFault =
      ["Runtime.exceptionThrown", "Page.javascriptDialogOpening"].includes(method) ||
      (method === "Log.entryAdded" && params.entry.level === "error") ||
      (url && url !== this.url && !/^(data|blob):/.test(url));
    if (isFault) this.faults.push(JSON.stringify(params));
    if (method === "Page.loadEventFired") this.onLoad?.();
    // An open dialog would stop the page, and whoever waits for it.
    if (method === "Page.javascriptDialogOpening") {
      this.send("Page.handleJavaScriptDialog", { accept: false });
    }
  }

  send(method, params = {}) {
    const id = ++this.#sent;
    this.pipe.write(`${JSON.stringify({ id, method, params, sessionId: this.sessionId })}\0`);
    return new Promise((resolve, reject) => {
      const fail = (cause) => reject(new Error(`${method}: ${cause} ${this.faults}`));
      setTimeout(() => fail("no reply"), PATIENCE_MS).unref();
      this.#replies.set(id, (result, error) => (error ? fail(error.message) : resolve(result)));
    });
  }

  async attach() {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    ({ sessionId: this.sessionId } = await this.send("Target.attachToTarget", {
      targetId,
      flatten: true,
    }));
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await this.send(`${domain}.enable`);
    const screen = { width: 1440, height: 900, deviceScaleFactor: 1, mobile: false };
    await this.send("Emulation.setDeviceMetricsOverride", screen);
  }

  async open(path) {
    this.url = pathToFileURL(path).href;
    const loaded = new Promise((resolve) => {
      this.onLoad = resolve;
      setTimeout(resolve, PATIENCE_MS).unref();
    });
    await this.send("Page.navigate", { url: this.url });
    await loaded;
    await this.until(() => window.viewer && document.getElementById("tick").textContent);
  }

  /** Calls a function in the page, once what is pending has been drawn. */
  async call(inPage, ...values) {
    const frame = "new Promise(requestAnimationFrame)";
    const expression = `${frame}.then(() => (${inPage})(...${JSON.stringify(values)}))`;
    const reply = await this.send("Runtime.evaluate", {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception.description);
    return reply.result.value;
  }

  async until(inPage, ...values) {
    const deadline = Date.now() + PATIENCE_MS / 2;
    while (!(await this.call(inPage, ...values))) {
      if (this.faults.length || Date.now() > deadline) {
        throw new Error(`never true: ${inPage} with ${JSON.stringify(values)} ${this.faults}`);
      }
    }
  }

  text(selector) {
    return this.call((selector) => document.querySelector(selector).textContent, selector);
  }

  untilText(selector, text) {
    const holds = (selector, text) => document.querySelector(selector).textContent.includes(text);
    return this.until(holds, selector, text);
  }

  /** The pixel so far across and down the first element that matches, and holds `text`. */
  pointIn(selector, { text = "", across = 0.5, down = 0.5 } = {}) {
    const locate = (selector, text, across, down) => {
      const found = [...document.querySelectorAll(selector)].find((it) =>
        it.textContent.includes(text),
      );
      const box = found.getBoundingClientRect();
      return [box.left + box.width * across, box.top + box.height * down];
    };
    return this.call(locate, selector, text, across, down);
  }

  /** The pixel at which the stage shows a point of the world. */
  pointAt(x, y) {
    const locate = (x, y) => {
      const box = document.getElementById("stage").getBoundingClientRect();
      const [across, down] = viewer.camera.toScreen(x, y);
      return [box.left + across, box.top + down];
    };
    return this.call(locate, x, y);
  }

  /** The opacity and `#rrggbb` of a layer of the stage, so many pixels above a point of the world. */
  colourAt(layer, x, y, above = 0) {
    const read = (layer, x, y, above) => {
      const [across, down] = viewer.camera.toScreen(x, y).map(Math.floor);
      const context = document.getElementById(layer).getContext("2d");
      const [red, green, blue, opacity] = context.getImageData(across, down - above, 1, 1).data;
      const hex = ((1 << 24) | (red << 16) | (green << 8) | blue).toString(16).replace("1", "#");
      return { hex, opacity, brightness: red + green + blue };
    };
    return this.call(read, layer, x, y, above);
  }

  mouse(type, [x, y], more = {}) {
    return this.send("Input.dispatchMouseEvent", { type, x, y, ...more });
  }

  async drag(from, to) {
    const held = { button: "left", buttons: 1, clickCount: 1 };
    await this.mouse("mousePressed", from, held);
    await this.mouse("mouseMoved", to, held);
    await this.mouse("mouseReleased", to, { ...held, buttons: 0 });
  }

  click(point) {
    return this.drag(point, point);
  }

  async clickOn(selector, where) {
    await this.click(await this.pointIn(selector, where));
  }

  async press(...keys) {
    for (const key of keys) {
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", key });
      await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
  }

  async screenshot(path) {
    await this.call(() => null);
    writeFileSync(path, Buffer.from((await this.send("Page.captureScreenshot")).data, "base64"));
  }
}
