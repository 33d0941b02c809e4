// An address opens the thing that it names, or gives a message.

import assert from "node:assert/strict";

import { address, onScreens } from "./harness.mjs";
import { serve } from "./programs.mjs";
import { eventually } from "./user.mjs";

onScreens(
  "a link carries the rules, the position and the moves to another server",
  async (user) => {
    const elsewhere = await serve("--variant chess");
    await user.open(`${address}#analyse`);
    await user.enter("#import-fen", "4k3/3p4/8/8/8/8/4P3/4K3 w - - 0 1");
    await user.isTold(/A FEN does not name its rules, so it was read as berolina/);
    await user.choosePawns("Sergeant");
    await user.settle();
    await user.find("label:has-text('Black’s pawns') select").selectOption("Crab");
    await user.settle();
    await user.toggleChange("torpedo");
    await user.settle();
    await user.move("e2", "e3");
    await user.move("d7", "d6");
    await user.move("e3", "e5");
    await user.press("Previous move (←)");
    await user.press("Turn the board (F)");
    await eventually(() => user.page.url(), /ply=2&view=black$/);
    await user.page.evaluate(() => {
      navigator.clipboard.writeText = async (text) => void (window.copied = text);
    });
    await user.press("Copy link");
    const link = await user.page.evaluate(() => window.copied);
    assert.equal(link, user.page.url());

    await user.open(link.replace(address, elsewhere.address));
    await user.seesMoves("e2e3 d7d6 e3e5");
    await user.sees(".moves [aria-current]", "d7d6");
    await user.sees(".frame text >> nth=0", "1");
    await user.sees(".lessons", /White: The Sergeant.*any rank.*Black: The Crab/);

    await user.open(`${address}#play?variant=sergeant&moves=e2e4,e7e5&side=white&level=1`);
    await user.seesMoves("e2e4 e7e5");
    await user.sees("#play-top", /level 1/);
    await user.move("e4", "e5");
    await user.seesMoves(/^e2e4 e7e5 e4xe5/);
  },
);

onScreens("a link is followed even if the page draws itself at that moment", async (user) => {
  await user.open(`${address}#analyse?variant=chess&moves=e2e4`);
  await user.seesMoves("e4");
  await user.settle();
  await user.button("Previous move (←)").evaluate(async (button) => {
    // The address bar rests between changes.
    await new Promise((done) => setTimeout(done, 200));
    location.hash = "#analyse?variant=chess&moves=d2d4";
    button.click();
  });
  await user.seesMoves("d4");
});

onScreens("a link to what is not there gives a message, and costs no work", async (user) => {
  await user.open(`${address}#analyse`);
  await user.load("1. Nf3 (1. Nc3) *");
  for (const [link, cause] of [
    ["analyse?variant=atomic", /^Unknown variant "atomic"/],
    ["analyse?variant=berolina&moves=e2e4", /e2e4 is illegal/],
    ["analyse?variant=berolina&moves=e2c4&ply=2", /ply is “2”, but must be from 0 to 1/],
    ["analyse?fen=4k3/8/8/8/8/8/8/4K3_w", /names no variant/],
    ["play?variant=chess&level=9", /level is “9”/],
    ["setup?variant=chess&fen=x", /not a FEN/],
    ["setup?variant=chess&fen=4k3/8/8/8/8/8/8/4K3RR_w_-_-_0_1", /not a FEN/],
    ['analyse?variant=crab&pawn={"name":"cr', /^The link’s pawn, .* is cut short/],
    ["study", /no view called “study”/],
  ]) {
    await user.page.goto(`${address}#${link}`);
    await user.sees("#missing-cause", cause);
  }
  await user.photograph("a link that cannot be opened");
  await user.open(`${address}#game`);
  await user.sees("#game-cause", "The link names no run.");
  await user.goTo("Analyse");
  await user.seesMoves("Nf3 1.Nc3");
  // The browser's Back returns to a view as it now is.
  await user.goTo("Play");
  await user.page.goBack();
  await user.seesMoves("Nf3 1.Nc3");
});
