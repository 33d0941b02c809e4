// The page as its users meet it. It is one file, so that one browser serves every test.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { User, eventually, folder, onScreens, serve, start, stop } from "./harness.mjs";

const CRAB = `name = "crab"
steps = ["forward"]
captures = ["sideways"]
double_steps = []
takes_en_passant = false`;

const GAME = `[White "<img src=x onerror=alert(1)>"]
[Black "Zoë \\"the rook\\""]
[Variant "chess"]

1. e4 {<b>Best</b> by test} e5 (1... c5 2. Nf3 (2. c3 d5) d6) 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0`;

writeFileSync(join(folder, "crab.toml"), CRAB);
const address = await serve("runs --pawn crab.toml --variant berolina");
const searches = async () => (await (await fetch(`${address}api/searches`)).json()).running;

onScreens("a game with en passant, castling and an under-promotion", async (user) => {
  await user.page.goto(address);
  await user.press("New game");
  await user.find("#new-game-fen").fill("8/8/8/8/8/8/8/8 w - - 0 1");
  await user.press("Start");
  await user.sees("#new-game-error", /king/);
  // Black has just played h7f5, and is left with a king that is too far away to interfere.
  await user.find("#new-game-fen").fill("k7/4P3/8/5pP1/8/8/8/4K2R w K g6f5 0 1");
  await user.press("Start");

  await user.find(".movable").waitFor();
  await user.tap("e7");
  assert.equal(await user.find(".frame .target").count(), 2, "d8 and f8");
  await user.move("g5", "g6");
  assert.deepEqual(await user.pieces("f5", "g5", "g6"), [null, null, "white inverted"]);
  await user.move("e1", "g1");
  assert.deepEqual(await user.pieces("e1", "f1", "g1", "h1"), [null, "white r", "white k", null]);
  await user.move("e7", "f8");
  await user.press("white queen");
  await user.press("Take back");
  await user.move("e7", "f8");
  await user.press("white knight");
  assert.deepEqual(await user.pieces("e7", "f8"), [null, "white n"]);

  await user.page.reload();
  await user.sees(".moves .move", /^g5xg6 K.. O-O K.. e7f8=N K..$/);
  await user.press("Hint");
  await user.find(".arrow.advice").waitFor();
  await user.press("Resign");
  await user.press("Really?");
  await user.sees("#play-status", "Black wins: resignation");
  const pgn = await user.savedPgn();
  assert.match(pgn, /\[Variant "berolina"][^]*\n1\. g5xg6 K.. 2\. O-O K.. 3\. e7f8=N K.. 0-1\n$/);
});

onScreens("a pasted game is analysed, reviewed and saved", async (user) => {
  await user.page.goto(`${address}#analyse`);
  await user.load("1. e2c4 e7c5 2. Ke3");
  await user.sees("#import-message", /line 1.*White's move 2.*Ke3/);
  await user.load("4k3/8/8/8/8/8/8/P3K3 w - - 0 1");
  await user.sees("#import-message", /^This position cannot be used: .*pawn/);

  await user.load(GAME);
  await user.sees("#analyse-players p", '<img src=x onerror=alert(1)> Zoë "the rook"');
  await user.sees(".moves .comment", "<b>Best</b> by test");
  assert.equal(await user.find(":is(img, b)").count(), 0);
  await user.sees("#engine-detail", "White wins: checkmate");
  await user.sees("#terms-note", "The game is over.");

  await user.press("Previous move (←)");
  await user.sees("#engine-score", "#1");
  await user.sees(".line:first-child .move", "4.Qxf7#");
  assert.deepEqual(
    [await user.find(".line").count(), await user.find(".arrow.best").count()],
    [3, 1],
  );
  await user.sees("#terms li", /squares/);

  await user.move("h5", "e5");
  await user.find("#engine-switch").uncheck();
  await user.press("Review the game");
  await user.sees(".moves .move.blunder", /Nf6\?\?/);
  await user.sees("#review-start", "Review the game");
  assert.equal(await user.find("#review-graph circle.blunder").count(), 1);
  const moves = (await user.savedPgn())
    .split("\n\n")[1]
    .replace(/\?!|(?<!\?)\?(?!\?)/g, "")
    .replace(/\s/g, " ");
  const opening = "1. e4 {<b>Best</b> by test} 1... e5 (1... c5 2. Nf3 (2. c3 d5) 2... d6)";
  assert.equal(moves, `${opening} 2. Qh5 Nc6 3. Bc4 Nf6?? 4. Qxf7# (4. Qxe5+) 1-0 `);
});

onScreens("marks are shown, and a game that was thrown away comes back", async (user) => {
  await user.page.goto(`${address}#analyse`);
  await user.find("#engine-switch").uncheck();
  await user.load("1. e4 Ke3 *\n\n1. e4! e5 2. Nf3 Nc6 3. Bc4 Bc5?! $14 *");
  await user.sees("#import-message", /As chess.*Ke3/);
  await user.find("#import-games").selectOption({ index: 1 });
  // The king is put on its rook.
  await user.move("e1", "h1");
  const moves = "e4! e5 Nf3 Nc6 Bc4 Bc5?! ⩲ O-O";
  await user.sees(".moves .move", moves);

  await user.page.getByLabel("White’s pawns").and(user.find("select")).selectOption("Crab");
  await user.sees(".moves .move", "");
  await user.photograph("an offer to undo");
  await user.press("Undo");
  await user.sees(".moves .move", moves);
  for (const button of ["Delete from here", "New board"]) {
    await user.press(button);
    await user.press("Undo");
    await user.sees(".moves .move", moves);
  }
});

onScreens("a match is watched while it runs", async (user) => {
  await user.page.goto(`${address}#watch/${encodeURIComponent(`0/${user.screen}`)}`);
  const players = "builtin,name=<i>new</i> builtin,name=old";
  const match = start(
    `match ${players} --tc 0.3+0.003 --margin 9 --sprt 0,5 --threads 1 --out runs/${user.screen}`,
  );
  await user.sees("#run-header", new RegExp(`${user.screen}Running`));
  await user.sees(".live .player", /<i>new<\/i>/);
  await user.sees(".live time", /^0:0\d\.\d 0:0\d\.\d$/);
  const picture = () =>
    user.find("#run-boards").evaluate((boards) => boards.querySelector(".board")?.innerHTML);
  const first = await picture();
  await eventually(async () => (await picture()) !== first, true);
  await user.sees(".tiles", /in \d+ gamesElo.*95%/);
  await user.sees(".sprt", /still open.*−2\.94 accepts H0.*\+2\.94 accepts H1/);
  await user.photograph("a running match");

  await stop(match);
  await user.sees(".state", "Unfinished");
  await user.page.getByRole("link", { name: "Open the report" }).click();
  await user.page.locator("a[href^='games.html']").first().click();
  await user.page.locator("#board use").first().waitFor();
  await user.page.getByRole("link", { name: "Back to the report" }).click();
  await user.page.waitForURL(/report\.html$/);
});

onScreens("a position with a pawn of one's own is set up and solved", async (user) => {
  await user.page.goto(`${address}#setup`);
  await user.page.getByLabel("White’s pawns").and(user.find("select")).selectOption("Crab");
  await user.press("Kings only");
  await user.page.getByRole("radio", { name: "white pawn" }).check();
  await user.tap("a8");
  await user.press("Analyse");
  await user.sees("#setup-error", /pawn/);
  await user.tap("a8");
  await user.tap("a7");
  await user.press("Analyse");
  await user.sees("#analyse-pawns", /Crab pawn steps straight ahead.*captures sideways/);
  await user.sees("#explorer h2", /White mates in \d+/);
  await user.sees("#explorer tr:has-text('=N')", /Draw$/);
});

onScreens(
  "a piece is dragged from the palette",
  async (user) => {
    await user.page.goto(`${address}#setup`);
    await user.page.getByRole("radio", { name: "black rook" }).hover();
    await user.page.mouse.down();
    await user.page.mouse.move(...(await user.centreOf("d5")), { steps: 2 });
    await user.photograph("a piece in hand");
    await user.page.mouse.up();
    assert.deepEqual(await user.pieces("d5"), ["black r"]);
    await user.sees("#setup-fen", "rnbqkbnr/pppppppp/8/3r4/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
  },
  ["desktop"],
);

onScreens(
  "the board works by keyboard",
  async (user) => {
    await user.page.goto(`${address}#analyse`);
    await user.find(".movable").waitFor();
    // Past the four links to the board, whose cursor starts on e2.
    await user.type(
      ...Array(5).fill("Tab"),
      "Enter",
      "ArrowUp",
      "ArrowUp",
      "ArrowLeft",
      "ArrowLeft",
      "Enter",
    );
    await user.sees(".moves .move", "e2c4");
    await user.find(".movable").waitFor();
    await user.find("#analyse-typed input").fill("nf6");
    await user.type("Enter");
    await user.sees(".moves .move", "e2c4 Nf6");
    await user.find("#engine-switch").focus();
    await user.type("ArrowLeft", "f");
    await user.sees(".moves [aria-current]", "e2c4");
    await user.sees(".frame text >> nth=0", "1");
  },
  ["desktop"],
);

onScreens(
  "each tab has its own game and search, which a reload or closing stops",
  async (user) => {
    const other = new User(await user.page.context().newPage(), user.screen);
    await user.page.goto(`${address}#analyse`);
    await user.move("g1", "f3");
    await other.page.goto(`${address}#analyse`);
    await other.move("g8", "f6");
    await user.page.reload();
    await user.sees(".moves .move", "Nf3");
    await Promise.all([user, other].map((each) => each.find(".line").first().waitFor()));
    await eventually(searches, 2);

    await other.page.close();
    await user.page.goto("about:blank");
    // Left alone, each would go on for most of its ten seconds.
    await eventually(searches, 0, 2000);
    await user.page.goto(address);
  },
  ["desktop"],
);
