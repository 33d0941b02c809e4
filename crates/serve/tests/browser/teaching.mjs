// The answer is on the first screen, in a chess player's words.

import assert from "node:assert/strict";

import { address, onScreens } from "./harness.mjs";

onScreens("a newcomer sees how the pawn moves, and why e2-e4 did nothing", async (user) => {
  await user.open(address);
  await user.sees(".lessons", /steps diagonally \(●\) and captures straight ahead/);
  for (const part of [".lesson > svg", ".lesson figcaption", ".frame", "#play-status"])
    await user.hasInView(part);
  await user.move("e2", "e4");
  await user.isTold(/^e2e4 is illegal.*The Berolina pawn steps diagonally/);
  await user.photograph("why e2-e4 did nothing");
  await user.press(user.find(".lessons summary"));
  await user.sees(
    ".lesson details[open]",
    /En passant: .*after e7–c5, a pawn on d5 takes it by going to d6/,
  );
  await user.hasInView(".lesson details svg");
  await user.photograph("en passant explained");

  await user.press("New game");
  await user.choosePawns("Sergeant");
  await user.sees(".lesson", /Sergeant pawn steps straight ahead or diagonally/);
  await user.hasInView(".lesson > svg");
});

onScreens("the terms have plain names, a meaning on a tap, and a unit", async (user) => {
  const fen = "rnbqkbnr/ppppppp1/8/8/8/8/PPPPPPPP/RNBQKBNR_w_KQkq_-_0_1";
  await user.open(`${address}#analyse?variant=berolina&fen=${fen}`);
  await user.sees(
    "#terms-note",
    /^In points for White.*an extra pawn is \+\d\.\d\d and an extra knight \+\d/,
  );
  await user.press(user.find("#terms summary:has-text('Material')"));
  await user.find("#terms [open] p").scrollIntoViewIfNeeded();
  await user.sees("#terms [open] p", /^The base value of the pieces/);
  await user.hasInView("#terms [open] p");
});

onScreens("the solved table is in view, starts at its top, and says why it goes", async (user) => {
  await user.open(`${address}#analyse?variant=chess&fen=8/8/8/4k3/8/8/8/KQ6_b_-_-_0_1`);
  await user.move("e5", "d5");
  await user.sees("#explorer h2", /^Solved: White mates/);
  await user.hasInView("#explorer tbody tr");
  await user.photograph("a solved ending");
  await user.press(user.find("#explorer .move").last());
  await user.press(user.find("#explorer:not([inert]) .move").last());
  await user.settle();
  assert.equal(await user.find("#explorer").evaluate((panel) => panel.scrollTop), 0);

  await user.open(`${address}#analyse?variant=chess&fen=7r/8/8/4k3/8/8/8/KQ6_w_-_-_0_1`);
  await user.sees("#explorer", /^Not solved.*four men.*--tables/);
  await user.hasInView("#explorer p");
});
