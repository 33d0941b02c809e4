// Runs, while they run and afterwards.

import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

import { address, onScreens } from "./harness.mjs";
import { folder, run, serve, shared, start, stop, write } from "./programs.mjs";
import { eventually } from "./user.mjs";

const OUTSIDE = `uci:${process.env.BEROLINA}-engine`;
const stored = (path) => readFileSync(join(folder, path), "utf8");

onScreens("two live boards of an outside engine are watched to their ends", async (user) => {
  const name = `runs/live-${user.screen}`;
  await user.open(`${address}#watch?run=${name}`);
  await user.sees("#watch-error", /^There is no run “runs\/live-/);
  // A queen mates, so both games are short, and long enough to be seen.
  write("queen.epd", "4k3/pp6/8/8/8/8/PP6/3QK3 w - -");
  const players = `${OUTSIDE},name=<i>new</i> xboard:sjaakii,name=old`;
  const match = start(
    `match ${players} --games 2 --tc 8+0.1 --margin 5000 --book queen.epd --threads 2 --out ${name}`,
  );
  await user.sees("#run-header", /Running/);
  await user.sees(".live time", /^(0:0\d\.\d ?){4}$/);
  await user.sees(".live .player", /<i>new<\/i>/);
  await user.hasInView(user.screen === "phone" ? ".live .board" : ".live:last-child");
  await user.photograph("two live boards");

  const live = await user.newTab(
    await user
      .find(".live a")
      .first()
      .evaluate((link) => link.href),
  );
  await live.sees("#game-status", /Being played|wins/);
  await match.ended;
  await live.sees("#game-status", /^Round 1\.\d · White wins: checkmate$/);
  await live.sees(".moves [aria-current]", /#/);
  await live.page.close();

  await user.sees(".ending", "1-0White wins: checkmate 1-0White wins: checkmate");
  assert.equal(await user.find(".live .check").count(), 2, "each board shows its mate");
  await user.sees(".state", "Finished");
  await user.sees("#games-title", "2 finished games");
});

onScreens("a match that is cut off, stopped or behind says so", async (user) => {
  const name = `halted-${user.screen}`;
  const line = `match builtin material --threads 1 --out ${name}`;
  const server = await serve(name);
  const match = start(`${line} --tc 600 --sprt 0,5`);
  await user.open(`${server.address}#watch`);
  await user.sees(".sprt", /still open.*−2\.94 accepts H0.*\+2\.94 accepts H1/);
  await user.hasInView(".live");
  await user.photograph("one live board");
  await stop(server);
  await user.sees(".state", "No connection");
  assert.equal(await user.find("time.running").count(), 0);
  await user.photograph("a match without a connection");
  await serve(name, server.port);
  await user.sees(".state", "Running");
  await stop(match);
  await user.sees(".state", "Unfinished");
  await user.sees(".ending", /^Stopped/);
  await user.sees(".live a:visible", "");

  rmSync(join(folder, name), { recursive: true });
  await run(`${line} --nodes 20 --games 2`);
  await user.sees(".state", "Finished");
  assert.doesNotMatch(await user.text(".ending"), /Stopped/);
  const longer = start(`${line} --nodes 20 --games 1000000`);
  await user.sees("#games-title", /^[\d,]{2,} finished games/);
  await stop(longer, "SIGKILL");
  // The page would wait ten seconds to disbelieve it.
  rmSync(join(folder, name, "live.json"), { force: true });
  await user.sees(".state", "Unfinished");
  await user.sees(
    "#run-caveat",
    /not reached its end.*These figures count [\d,]+ of the [\d,]+ finished games/,
  );
});

onScreens("a link to a game holds as its match grows", async (user) => {
  const name = `runs/grown-${user.screen}`;
  const line = `match builtin,nodes=2000 material,nodes=1 --games 24 --threads 1 --out ${name}`;
  await run(line);
  await user.open(`${address}#watch?run=${name}`);
  await user.sees("#games-title", "24 finished games");
  // Every game was won, so the report gives only a least lead.
  const [lead] = /at least \+\d+/.exec(stored(`${name}/report.html`));
  await user.sees(
    ".tiles",
    new RegExp(`Elo of builtin, from finished pairs${lead.replace("+", "\\+")}`),
  );
  await user.photograph("a finished match");
  await user.press("Older");
  await user.sees("#games-list a > :first-child", "4 3 2 1");
  await user.enter("#games-number", "23");
  await user.press(user.find("#games-list a:has-text('Round 12.1')"));
  await user.sees("#game-status", "Round 12.1 · White wins: checkmate");
  await user.hasInView(".frame");
  await user.photograph("a finished game");
  await user.press("Previous move (←)");
  await eventually(() => user.page.url(), /round=12\.1&white=builtin&black=material&ply=\d+$/);
  const [link, moves, current] = [
    user.page.url(),
    await user.text(".moves"),
    await user.text("[aria-current]"),
  ];

  await run(line.replace("--games 24", "builtin-0.1,nodes=1 --games 26"));
  await user.page.goto("about:blank");
  await user.open(link);
  await user.sees(".moves", moves);
  await user.sees("[aria-current]", current);
  await user.press("Analyse");
  await user.page.locator("#analyse-view").waitFor();
  await user.sees(".moves", moves);
  await user.open(link.replace("12.1", "14.1"));
  await user.sees("#game-cause", /^Round 14\.1, builtin – material: This run has no such game/);
  await user.press(user.find("#game-away"));
  await user.sees("#run-results tbody tr >> nth=0", /^builtinperfect score/);
  assert.deepEqual(await user.clippedTables(), []);
});

const manyRuns = shared(async () => {
  await run("match builtin material --games 2 --nodes 20 --out many/01");
  for (let number = 2; number <= 18; number++)
    cpSync(join(folder, "many/01"), join(folder, `many/${`${number}`.padStart(2, "0")}`), {
      recursive: true,
    });
  return serve("many");
});

onScreens(
  "the eighteenth run is shown in view, and a missing one is not replaced",
  async (user) => {
    const server = await manyRuns();
    await user.open(`${server.address}#watch`);
    await user.sees("h1:visible", "many/01");
    await user.press(user.find("#watch-runs a").last());
    await user.sees("h1:visible", "many/18");
    for (const part of ["#run-header", ".answer", "#watch-runs [aria-current]"])
      await user.hasInView(part);
    await user.photograph("the eighteenth run");

    // The second of each pair is in the form of version 0.1.
    for (const link of ["?run=many/07", "/0%2F08"]) {
      await user.open(`${server.address}#watch${link}`);
      await user.sees("h1:visible", `many/${link.slice(-2)}`);
    }
    for (const link of ["?run=many/19", "/0%2F20"]) {
      await user.open(`${server.address}#watch${link}`);
      await user.sees("#watch-error", new RegExp(`^There is no run “.*${link.slice(-2)}”`));
      await user.sees("h1:visible", "");
    }
  },
);
