// Playing, analysing and setting up, by pointer and by keyboard.

import assert from "node:assert/strict";

import { address, onScreens } from "./harness.mjs";
import { serve } from "./programs.mjs";
import { eventually } from "./user.mjs";

const GAME = `[White "<img src=x onerror=alert(1)>"]
[Black "Zoë \\"the rook\\""]
[Variant "chess"]

1. e4 {<b>Best</b> by test} e5 (1... c5 2. Nf3 (2. c3 d5) d6) 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0`;

onScreens("a game with en passant, castling and an under-promotion", async (user) => {
  await user.open(address);
  await user.press("New game");
  await user.enter("#new-game-fen", "8/8/8/8/8/8/8/8 w - - 0 1");
  await user.sees("#new-game-error", /king/);
  // Black has just played h7f5, and is left with a king that is too far away to interfere.
  await user.enter("#new-game-fen", "k7/4P3/8/5pP1/8/8/8/4K2R w K g6f5 0 1");
  await user.sees("#play-status", "Your move. You may take en passant, by g5xg6.");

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

  await user.reload();
  await user.seesMoves(/^g5xg6 K.. O-O K.. e7f8=N K..$/);
  await user.press("Hint");
  await user.find(".arrow.advice").waitFor();
  await user.press("Resign");
  await user.press("Yes, resign");
  await user.sees("#play-status", "Black wins: resignation");
  assert.match((await user.save()).moves, /^1\. g5xg6 K.. 2\. O-O K.. 3\. e7f8=N K.. 0-1$/);
});

onScreens("a pasted game is analysed, reviewed and saved whole", async (user) => {
  await user.open(`${address}#analyse`);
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
  await user.find("#engine-switch").check();
  await user.sees("#engine-score", "#1");
  await user.sees(".line:first-child .move", "4.Qxf7#");
  assert.equal(await user.find(".line").count(), 3);
  assert.equal(await user.find(".arrow.best").count(), 1);
  await user.photograph("the engine's lines");
  await user.find("#engine-switch").uncheck();

  await user.move("h5", "e5");
  await user.press("Review the game");
  await user.sees(".moves .move.blunder", /Nf6\?\?/);
  await user.sees("#review-start", "Review the game");
  assert.equal(await user.find("#review-graph circle.blunder").count(), 1);
  const [shown, { pgn, moves }] = [await user.text(".moves"), await user.save()];
  assert.match(moves, /\(1\.\.\. c5 2\. Nf3 \(2\. c3 d5\) 2\.\.\. d6\)/);
  assert.match(
    moves,
    /Nf6\?\? \{\[%eval #1]} \{Blunder\. \S+ was best\.} 4\. Qxf7# \(4\. Qxe5\+\) 1-0$/,
  );
  await user.press("New board");
  await user.seesMoves("");
  await user.load(pgn);
  await user.sees(".moves", shown);
});

onScreens("a double click answers one question", async (user) => {
  const doubleClick = async (point) => {
    if (!user.hasTouch) return user.page.mouse.dblclick(...point);
    return Promise.all([0, 1].map(() => user.page.touchscreen.tap(...point)));
  };
  await user.open(`${address}#play?variant=berolina&fen=k7/4P3/8/8/8/8/8/4K3_w_-_-_0_1`);
  await user.find(".movable").waitFor();
  await user.button("Resign").dblclick();
  await user.sees("#play-status", /^Resign this game\?/);
  await user.press("Play on");
  await user.tap("e7");
  await doubleClick(await user.centreOf("f8"));
  await user.hasInView(".promotion button");
  await user.seesMoves("");
  await user.press("white rook");
  await user.seesMoves(/^e7f8=R\+/);
});

onScreens("typed moves are read by the rules", async (user) => {
  const attempt = async (fen, text, expected) => {
    await user.open(`${address}#analyse?variant=berolina&fen=${fen}`);
    await user.seesMoves("");
    await user.enter(".typed input", text);
    await user.seesMoves(expected);
  };
  await attempt("4k3/8/8/8/8/1P6/8/4KB2_w_-_-_0_1", "bc4", "b3c4");
  await attempt("4k3/8/8/8/8/1P6/8/4KB2_w_-_-_0_2", "Bc4", "Bc4");
  await attempt("4k3/8/8/8/8/8/6P1/4K3_w_-_-_0_1", "h3", "g2h3");
  await attempt("4k3/8/8/8/8/8/P3P3/4K3_w_-_-_0_1", "ec4", "e2c4");
  await attempt("4k3/8/3p4/3P4/8/8/8/4K3_w_-_-_0_1", "dxd6", "d5xd6");

  await user.goTo("Play");
  await user.enter(".typed input", "e2e4");
  await user.sees(".typed p", /^e2e4 is illegal.*steps diagonally/);
  // The engine's reply is held back, so that the next move is surely typed while it thinks.
  await user.page.evaluate(() => {
    const [{ fetch }, held] = [window, new Promise((done) => (window.release = done))];
    window.fetch = async (path, init) => {
      if (path === "/api/move") await held;
      return fetch(path, init);
    };
  });
  await user.enter(".typed input", "nf3");
  await user.sees("#play-status", /thinking/);
  await user.enter(".typed input", "Nc3");
  await user.sees(".typed p", "It will be played when it is your move.");
  await user.page.evaluate(() => window.release());
  await user.seesMoves(/^Nf3 \S+ Nc3/);
});

onScreens("a position with a pawn of one's own is set up and solved", async (user) => {
  await user.open(`${address}#setup`);
  await user.choosePawns("Crab");
  await user.press("Kings only");
  await user.page.getByRole("radio", { name: "white pawn" }).check();
  await user.tap("a8");
  await user.press("Analyse");
  await user.sees("#setup-error", /pawn/);
  await user.photograph("setting up");
  await user.tap("a8");
  await user.tap("a7");
  await user.press("Analyse");
  await user.sees(".lessons", /Crab pawn steps straight ahead.*captures sideways/);
  await user.sees("#explorer h2", /White mates in \d+/);
  await user.sees("#explorer tr:has-text('=N')", /Draw$/);
});

onScreens(
  "a piece is dragged from the palette",
  async (user) => {
    await user.open(`${address}#setup`);
    await user.page.getByRole("radio", { name: "black rook" }).hover();
    await user.page.mouse.down();
    await user.page.mouse.move(...(await user.centreOf("d5")), { steps: 2 });
    await user.page.mouse.up();
    assert.deepEqual(await user.pieces("d5"), ["black r"]);
    await user.sees("#setup-fen", "rnbqkbnr/pppppppp/8/3r4/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
  },
  ["desktop"],
);

onScreens(
  "the board works by keyboard",
  async (user) => {
    await user.open(`${address}#analyse`);
    await user.find(".movable").waitFor();
    // The board follows the toolbar, and its cursor starts on e2.
    await user.button("Copy link").focus();
    await user.type("Tab", "Enter", "ArrowUp", "ArrowUp", "ArrowLeft", "ArrowLeft", "Enter");
    await user.seesMoves("e2c4");
    await user.enter(".typed input", "Nf6");
    await user.seesMoves("e2c4 Nf6");
    await user.find("#engine-switch").focus();
    await user.type("ArrowLeft", "f");
    await user.sees(".moves [aria-current]", "e2c4");
    await user.sees(".frame text >> nth=0", "1");
    await user.type("Control+z");
    await user.seesMoves("e2c4");
    await user.type("Control+Shift+Z");
    await user.seesMoves("e2c4 Nf6");
  },
  ["desktop"],
);

onScreens(
  "each tab has its own search, which leaving or closing stops",
  async (user) => {
    const server = await serve("");
    const searches = async () =>
      (await (await fetch(`${server.address}api/searches`)).json()).running;
    await user.open(`${server.address}#analyse`);
    await user.find("#engine-switch").check();
    const other = await user.newTab(`${server.address}#analyse`);
    await eventually(searches, 2);
    await other.page.close();
    await user.page.goto("about:blank");
    // Left alone, each would go on for most of its ten seconds.
    await eventually(searches, 0, 3000);
  },
  ["desktop"],
);
