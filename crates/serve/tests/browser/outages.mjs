// When the server or a search stops, the page says so.

import assert from "node:assert/strict";

import { onScreens } from "./harness.mjs";
import { serve, stop } from "./programs.mjs";

onScreens("a server that is gone does not look like an engine that thinks", async (user) => {
  const server = await serve("");
  await user.open(server.address);
  await user.find(".movable").waitFor();
  await stop(server);
  await user.move("g1", "f3");
  await user.sees("#play-status", /does not answer/);
  await user.press("Previous move (←)");
  await user.press("Turn the board (F)");
  assert.match(await user.text("#play-status"), /does not answer/);
  await user.photograph("no server");

  await user.press("Analyse");
  await user.sees("#engine-lines", /does not answer/);
  await user.sees("#terms-note", /does not answer/);
  await serve("", server.port);
  await user.press("Try again");
  await user.sees("#terms-note", /^In points/);
  await user.goTo("Play");
  await user.seesMoves(/^Nf3 \S+$/);
});

onScreens("an interrupted review draws only what it has seen", async (user) => {
  const server = await serve("");
  await user.open(`${server.address}#analyse`);
  await user.load(`${"Nf3 Nf6 Nc3 Nc6 Ng1 Ng8 Nb1 Nb8 ".repeat(50)} *`);
  await user.press("Review the game");
  await user.sees("#review-state", /^Reviewing: [1-9]/);
  await stop(server, "SIGKILL");
  await user.sees("#review-state", /^Only \d+ of 400 plies are reviewed\. .*does not answer/);
  const done = Number(/\d+/.exec(await user.text("#review-state")));
  const widths = await user
    .find("#review-graph path")
    .evaluateAll((areas) => areas.map((area) => area.getBBox().width));
  assert.deepEqual(
    widths.map((width) => Math.round(4 * width)),
    [done, done],
  );
  await user.find(".moves").scrollIntoViewIfNeeded();
  await user.hasInView(".moves [aria-current]");
  await user.find("#review").scrollIntoViewIfNeeded();
});
