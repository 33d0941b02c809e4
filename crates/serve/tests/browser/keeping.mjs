// No work is lost.

import assert from "node:assert/strict";

import { address, onScreens } from "./harness.mjs";

const GAMES = "1. Nf3 *\n\n1. Nc3 *\n\n1. Nh3 *";

onScreens("whatever replaces an analysis can be undone, after a reload too", async (user) => {
  await user.open(`${address}#analyse`);
  await user.load("1. e2c4 {Mine} e7g5 (1... Nf6) 2. Nf3 *");
  const [moves, kings] = ["e2c4 e7g5 1…Nf6 Nf3", "4k3/8/8/8/8/8/8/4K3 w - - 0 1"];
  await user.seesMoves(moves);
  await user.find("#import-fen").focus();
  await user.type("Enter");
  await user.press("Set up pieces");
  await user.press("Kings only");
  await user.press("Cancel");
  await user.seesMoves(moves);

  for (const [replace, left] of [
    [() => user.enter("#import-fen", kings), ""],
    [() => user.load("1. Na3 *"), "Na3"],
    [() => user.paste("1. Nh3 *"), "Nh3"],
    [() => user.choosePawns("Crab"), ""],
    [() => user.press("New board"), ""],
    [() => user.button("Delete from here").dblclick(), "e2c4 e7g5 1…Nf6"],
    [() => user.press("Set up pieces").then(() => user.press("Analyse")), ""],
    [() => user.goTo("Play").then(() => user.press("Analyse")), ""],
  ]) {
    await replace();
    await user.page.locator("#analyse-view").waitFor();
    await user.seesMoves(left);
    await user.reload();
    await user.press("Undo");
    await user.seesMoves(moves);
  }
  await user.sees(".moves .comment", "Mine");
});

onScreens(
  "each game of a file keeps the work done on it, and Load opens the chosen one",
  async (user) => {
    await user.open(`${address}#analyse`);
    await user.load(GAMES);
    await user.move("g8", "f6");
    await user.find("#import-games").selectOption({ index: 2 });
    await user.seesMoves("Nh3");
    await user.press("Load");
    await user.settle();
    await user.seesMoves("Nh3");
    await user.find("#import-games").selectOption({ index: 0 });
    await user.seesMoves("Nf3 Nf6");
    await user.press("Undo");
    await user.seesMoves("Nh3");
    assert.match(await user.find("#import-games").inputValue(), /^3\./);
  },
);

onScreens("a new game puts the last one away, and so does another tab", async (user) => {
  await user.open(address);
  await user.move("g1", "f3");
  await user.seesMoves(/^Nf3 \S+$/);
  const first = await user.text(".moves .move");
  const other = await user.newTab(address);
  await other.seesMoves(first);
  await other.press("New game");
  await other.press("Start");
  await other.seesMoves("");
  await other.press("Bring it back");
  await other.seesMoves(first);
  await other.press("Redo");
  await other.move("b1", "c3");
  await other.seesMoves(/^Nc3 \S+$/);
  const second = await other.text(".moves .move");
  await other.page.close();

  // The older tab keeps its game, and looking at it does not displace the newer.
  await user.reload();
  await user.seesMoves(first);
  const third = await user.newTab(address);
  await third.seesMoves(second);
  await third.page.close();
  await user.move("b1", "a3");
  await user.press("Earlier games");
  await user.photograph("earlier games");
  await user.press(user.find(`button:has-text("${second}")`));
  await user.seesMoves(second);
});

onScreens("a result outlives the moves tried after it, and comments are written", async (user) => {
  await user.open(`${address}#analyse`);
  await user.load("1. e2c4! {+0.5 for White} e7g5?! $14 0-1");
  await user.move("g1", "f3");
  await user.find("#comment").fill("-1 {or so} <i>");
  await user.find("#comment-mark").selectOption("!?");
  await user.reload();
  await user.sees(".moves .result", "0-1Black wins");
  assert.equal(
    (await user.save()).moves,
    "1. e2c4! {+0.5 for White} 1... e7g5?! $14 (1... e7g5 2. Nf3!? {-1 (or so) <i>}) 0-1",
  );
  await user.press("Make this the main line");
  await user.sees(".moves em", "Black wins.");

  await user.load("1. e2c4 {book} (1. Nf3 {Book}) *");
  await user.sees(".moves :is(.score, em)", "book Book");
});

onScreens("what version 0.1 stored still opens", async (user) => {
  await user.open(address);
  const { pawns } = await (await fetch(`${address}api/setup`)).json();
  const sergeant = pawns.find(({ name }) => name === "sergeant");
  const variant = { white: sergeant, black: sergeant };
  const fen = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1";
  const step = { uci: "e8d8", san: "Kd8", fen: "3k4/8/8/8/8/8/4P3/4K3 w - - 1 2", check: null };
  const game = {
    variant,
    start: { uci: "", san: "", fen, check: null },
    comment: "",
    moves: [{ comment: "Old", glyphs: [1], step, parent: null }],
    players: ["You", "Engine"],
    tags: [],
    result: "*",
    ending: "",
  };
  const stored = {
    play: { game, terms: { side: "white", level: 2, seed: 7, flipped: true } },
    analyse: { game, place: -1, flipped: false },
    setup: { variant, fen, flipped: false },
  };
  await user.page.evaluate((sheets) => {
    for (const [name, value] of Object.entries(sheets))
      localStorage[`berolina/1/berolina/${name}`] = JSON.stringify(value);
  }, stored);
  const tab = await user.newTab(address);
  await tab.sees(".moves :is(.move, .comment)", "Kd8! Old");
  await tab.sees(".frame text >> nth=0", "1");
  await tab.move("e2", "e4");
  await tab.seesMoves(/^Kd8! e2e4/);
  await tab.goTo("Analyse");
  assert.equal(await tab.find("#import-fen").inputValue(), fen);
  await tab.open(`${address}#setup`);
  await tab.sees("#setup-fen", fen);
  await tab.page.close();
});
