// What a user can do and see.

// A function that is sent to the page must hold all that it uses.
/* oxlint-disable consistent-function-scoping */

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE_MS = 20_000;
export const IS_FIREFOX = process.env.BROWSER.includes("firefox");

/** Runs in each page before its own scripts, and notes what the tests must wait for or read. */
export function instrument() {
  if (!location.protocol.startsWith("http")) return;
  // The engine is off until a test wants it.
  localStorage["berolina/1/berolina/engine"] ??= '{"on":false,"lines":"3"}';
  addEventListener("pointerdown", (event) => (window.lastPress = event), true);
  const [{ json }, { fetch }, { createObjectURL }] = [Response.prototype, window, URL];
  window.requests = 0;
  const counted = (promise) => {
    window.requests++;
    return promise.finally(() => setTimeout(() => window.requests--));
  };
  window.fetch = (...request) => counted(fetch(...request));
  Response.prototype.json = function () {
    return counted(json.call(this));
  };
  URL.createObjectURL = (blob) => createObjectURL((window.savedFile = blob));
}

/** Waits until `read` gives what is expected. */
export async function eventually(read, expected, patience = PATIENCE_MS) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (const deadline = Date.now() + patience; ; await sleep(40)) {
    try {
      return check(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class User {
  constructor(page, screen) {
    this.page = page;
    this.screen = screen;
    // Firefox's driver ignores a touch, so its phone is a narrow window with a mouse.
    this.hasTouch = screen === "phone" && !IS_FIREFOX;
  }

  async open(address) {
    await this.page.goto(address);
    await this.page.locator("main:not([hidden])").waitFor();
  }

  async reload() {
    await this.page.reload();
    await this.page.locator("main:not([hidden])").waitFor();
  }

  /** The same user in another tab. */
  async newTab(address) {
    const other = new User(await this.page.context().newPage(), this.screen);
    await other.open(address);
    return other;
  }

  /** What matches in the view that is shown, or in the dialog over it. */
  find(selector) {
    const scope = ":is(body:not(:has(dialog[open])) main:not([hidden]), dialog[open])";
    return this.page.locator(`${scope} ${selector}`);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true }).last();
  }

  /** A second press of one spot waits, or it would be a double click. */
  async press(name) {
    const button = typeof name === "string" ? this.button(name) : name;
    await button.evaluate(async (element) => {
      element.scrollIntoView({ block: "nearest" });
      const [box, last] = [element.getBoundingClientRect(), window.lastPress];
      const gap = Math.hypot(box.x + box.width / 2 - last?.x, box.y + box.height / 2 - last?.y);
      if (gap < 20 && !element.closest("[data-repeats]"))
        await new Promise((done) => setTimeout(done, last.timeStamp + 520 - performance.now()));
    });
    await button.click();
  }

  async goTo(view) {
    await this.page.locator("header").getByRole("link", { name: view, exact: true }).click();
    await this.page.locator(`#${view.toLowerCase()}-view`).waitFor();
  }

  async type(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async enter(selector, text) {
    await this.find(selector).fill(text);
    await this.type("Enter");
  }

  async text(selector) {
    return (await this.find(selector).allTextContents()).join(" ");
  }

  sees(selector, expected) {
    return eventually(() => this.text(selector), expected);
  }

  seesMoves(expected) {
    return this.sees(".moves .move", expected);
  }

  isTold(expected) {
    return eventually(() => this.page.locator("#notice").textContent(), expected);
  }

  /** Waits until all of it is on the screen, and clipped by nothing. */
  hasInView(selector) {
    const share = (element) =>
      new Promise((done) =>
        new IntersectionObserver(([seen]) => done(seen.intersectionRatio)).observe(element),
      );
    const look = async () => [selector, (await this.find(selector).first().evaluate(share)) > 0.98];
    return eventually(look, [selector, true], 5000);
  }

  /** The headings of the tables that hide columns beyond their edge. */
  clippedTables() {
    return this.find(".table").evaluateAll((tables) =>
      tables
        .filter((it) => it.scrollWidth > it.clientWidth)
        .map((it) => it.querySelector("tr").textContent),
    );
  }

  /** Waits until the server has answered everything, and the engine has moved. */
  settle() {
    const isBusy = () =>
      window.requests > 0 ||
      document.querySelector("main:not([hidden]) .status")?.textContent.includes("thinking");
    return eventually(async () => !!(await this.page.evaluate(isBusy)), false);
  }

  /** What stands on some squares, as in `white inverted`. */
  pieces(...squares) {
    return this.find(".frame > .board").evaluate((board, names) => {
      const pieces = names.map((name) => board.querySelector(`[data-square=${name}]`));
      return pieces.map(
        (piece) => piece && `${piece.classList} ${piece.href.baseVal.replace("#piece-", "")}`,
      );
    }, squares);
  }

  centreOf(square) {
    return this.find(".frame > .board").evaluate((board, [file, rank]) => {
      board.scrollIntoView({ block: "nearest" });
      const { x, y, width } = board.getBoundingClientRect();
      const flipped = board.querySelector("text").textContent === "1";
      const [column, row] = [file.charCodeAt(0) - 97, 8 - rank].map((at) =>
        flipped ? 7 - at : at,
      );
      return [x + ((column + 0.5) * width) / 8, y + ((row + 0.5) * width) / 8].map(Math.round);
    }, square);
  }

  async tap(square) {
    const point = await this.centreOf(square);
    await (this.hasTouch ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point));
  }

  /** With two taps on a phone, and by dragging at a desk. */
  async move(from, to) {
    await this.find(".movable").waitFor();
    if (this.screen === "phone") return this.tap(from).then(() => this.tap(to));
    const [origin, target] = [await this.centreOf(from), await this.centreOf(to)];
    await this.page.mouse.move(...origin);
    await this.page.mouse.down();
    await this.page.mouse.move(...target, { steps: 2 });
    return this.page.mouse.up();
  }

  choosePawns(title) {
    return this.find("label:has-text('White’s pawns') select").selectOption(title);
  }

  async toggleChange(name) {
    await this.find(".changes").evaluate((list) => (list.open = true));
    await this.find(`.changes [value='${name}']`).click();
  }

  /** Outside any field. Firefox gives a made-up event no clipboard, so it is added by hand. */
  paste(text) {
    return this.page.evaluate((pasted) => {
      const event = new Event("paste", { bubbles: true });
      document.body.dispatchEvent(
        Object.assign(event, { clipboardData: { getData: () => pasted } }),
      );
    }, text);
  }

  async load(text) {
    await this.find("#import-text").fill(text);
    await this.press("Load");
    await this.settle();
  }

  /** The moves of the saved PGN, on one line, and the whole of it. */
  async save() {
    await this.page.evaluate(() => delete window.savedFile);
    // Firefox saves the file too, but its driver does not say so.
    await Promise.all([IS_FIREFOX || this.page.waitForEvent("download"), this.press("Save PGN")]);
    await eventually(() => this.page.evaluate(() => "savedFile" in window), true);
    const pgn = await this.page.evaluate(() => window.savedFile.text());
    return { pgn, moves: pgn.split("\n\n")[1].trim().replaceAll("\n", " ") };
  }

  /** What is in the window, which is what a user sees. */
  photograph(title) {
    const name = `${title.slice(0, 40).replace(/\W+/g, "-")}-${this.screen}.png`;
    return this.page.screenshot({ path: join(process.env.SCREENSHOTS, name) });
  }
}
