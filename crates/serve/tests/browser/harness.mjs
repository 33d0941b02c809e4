// Runs the real program, and opens its page in Chromium. `.ci/browser.sh` provides the environment.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

// Only `require` looks in NODE_PATH.
const { chromium } = createRequire(import.meta.url)("playwright-core");

const SCREENS = {
  desktop: { viewport: { width: 1366, height: 800 } },
  phone: { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true },
};
const PATIENCE_MS = 20_000;

export const folder = mkdtempSync(join(tmpdir(), "berolina-"));
const programs = [];
let browser;

before(async () => {
  const args = ["--disable-gpu", "--disable-quic"];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
});

after(async () => {
  await browser.close();
  await Promise.all(programs.map(stop));
  rmSync(folder, { recursive: true });
});

export function start(line) {
  const program = spawn(process.env.BEROLINA, line.split(" "), {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  program.ended = once(program, "exit");
  programs.push(program);
  return program;
}

export function stop(program) {
  program.kill();
  return program.ended;
}

export async function serve(flags = "") {
  const program = start(`serve --port 0 ${flags}`.trim());
  const failure = program.ended.then(([status]) =>
    assert.fail(`serve ${flags} exited with ${status}`),
  );
  const [address] = await Promise.race([once(createInterface(program.stdout), "line"), failure]);
  return address;
}

/** A test on each of these screens. A script error, or a page wider than the screen, fails it. */
export function onScreens(title, body, screens = Object.keys(SCREENS)) {
  for (const screen of screens) {
    test(`${title} (${screen})`, async () => {
      const context = await browser.newContext({ ...SCREENS[screen], reducedMotion: "reduce" });
      const errors = [];
      context.on("weberror", (error) => errors.push(error.error().message));
      context.setDefaultTimeout(PATIENCE_MS);
      const user = new User(await context.newPage(), screen);
      try {
        await body(user);
        assert.deepEqual(errors, []);
        const width = await user.page.evaluate(() => document.documentElement.scrollWidth);
        assert.equal(width, SCREENS[screen].viewport.width);
      } finally {
        await user.photograph(title);
        await context.close();
      }
    });
  }
}

/** Waits until `read` gives what is expected. */
export async function eventually(read, expected, patience = PATIENCE_MS) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (
    const deadline = Date.now() + patience;
    ;
    await new Promise((done) => setTimeout(done, 25))
  ) {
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
  }

  /** What matches in the view that is shown. */
  find(selector) {
    return this.page.locator(`:is(main:not([hidden]), dialog[open]) ${selector}`);
  }

  async type(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  press(name) {
    return this.page
      .getByRole("button", { name, exact: true })
      .and(this.page.locator(":visible"))
      .last()
      .click();
  }

  sees(selector, expected) {
    return eventually(
      async () => (await this.find(selector).allTextContents()).join(" "),
      expected,
    );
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

  async centreOf(square) {
    const board = this.find(".frame > .board");
    await board.evaluate((element) => element.scrollIntoView({ block: "nearest" }));
    const { x, y, width } = await board.boundingBox();
    const flipped = (await board.locator("text").first().textContent()) === "1";
    const [column, row] = [square.charCodeAt(0) - 97, 8 - square[1]].map((at) =>
      flipped ? 7 - at : at,
    );
    return [x + ((column + 0.5) * width) / 8, y + ((row + 0.5) * width) / 8];
  }

  async tap(square) {
    const point = await this.centreOf(square);
    await (this.screen === "phone"
      ? this.page.touchscreen.tap(...point)
      : this.page.mouse.click(...point));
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

  photograph(title) {
    const name = `${title.slice(0, 40).replace(/\W+/g, "-")}-${this.screen}.png`;
    return this.page.screenshot({ path: join(process.env.SCREENSHOTS, name), fullPage: true });
  }

  async load(text) {
    await this.find("#import-text").fill(text);
    await this.press("Load");
  }

  async savedPgn() {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.press("Save PGN"),
    ]);
    return readFileSync(await download.path(), "utf8");
  }
}
