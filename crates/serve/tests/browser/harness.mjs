// Gives each test a browser's window at each width. `.ci/browser.sh` provides the environment.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { after, before, describe, test } from "node:test";

import { cleanUp, serve, write } from "./programs.mjs";
import { IS_FIREFOX, PATIENCE_MS, User, instrument } from "./user.mjs";

// Only `require` looks in NODE_PATH.
const { chromium, firefox } = createRequire(import.meta.url)("playwright-core");

const executablePath = process.env.BROWSER;
/** The hash of a style that Firefox's driver adds for a screenshot, and the page's policy refuses. */
const DRIVERS_STYLE = "sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=";
const SCREENS = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 390, height: 740 }, hasTouch: !IS_FIREFOX, isMobile: !IS_FIREFOX },
};

write(
  "crab.toml",
  `name = "crab"
  steps = ["forward"]
  captures = ["sideways"]
  double_steps = []
  takes_en_passant = false`,
);
/** The server that most tests share. */
export const { address } = await serve("runs --pawn crab.toml --variant berolina");

const tests = [];

/** A test on each of these screens. A script error, or a page wider than the screen, fails it. */
export function onScreens(title, body, screens = Object.keys(SCREENS)) {
  tests.push(...screens.map((screen) => ({ title, body, screen })));
}

/** Runs the tests whose names match `ONLY`, in one browser. */
export function runTests() {
  let browser;
  describe(executablePath, { concurrency: IS_FIREFOX ? 1 : 2 }, () => {
    before(async () => {
      // The channel drives an ordinary Firefox, by WebDriver BiDi.
      browser = await (IS_FIREFOX
        ? firefox.launch({ executablePath, channel: "moz-firefox" })
        : chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] }));
    });
    after(() => Promise.all([browser?.close(), cleanUp()]));
    for (const each of tests) {
      const name = `${each.title} (${each.screen})`;
      if (name.match(process.env.ONLY ?? "")) test(name, () => runTest(browser, each));
    }
  });
}

async function runTest(browser, { title, body, screen }) {
  const context = await browser.newContext(SCREENS[screen]);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().message));
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addInitScript(instrument);
  const user = new User(await context.newPage(), screen);
  try {
    await body(user);
    assert.deepEqual(
      errors.filter((error) => !error.includes(DRIVERS_STYLE)),
      [],
    );
    const width = await user.page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(width <= SCREENS[screen].viewport.width, `the page is ${width} pixels wide`);
  } finally {
    await user.photograph(title);
    await context.close();
  }
}
