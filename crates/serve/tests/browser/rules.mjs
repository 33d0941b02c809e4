// Rule changes, and the results that the rules make certain.

import assert from "node:assert/strict";

import { address, onScreens } from "./harness.mjs";
import { eventually } from "./user.mjs";

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

onScreens("rule changes are chosen wherever pawns are", async (user) => {
  await user.open(address);
  await user.press("New game");
  await user.toggleChange("single-step");
  await user.toggleChange("torpedo");
  await user.sees("#new-game-lessons", /contradict/);
  await user.toggleChange("single-step");
  await user.toggleChange("960");
  await user.sees("#new-game-lessons", /from any rank.*Chess960/);
  await user.photograph("rule changes in a new game");
  await user.press("Start");
  await eventually(() => user.page.url(), /variant=berolina\+torpedo\+960&fen=/);

  await user.goTo("Analyse");
  await user.toggleChange("sideways");
  await user.settle();
  await user.move("e2", "c4");
  await user.move("e7", "g5");
  await user.move("c4", "d4");
  await user.seesMoves("e2c4 e7g5 c4d4");
  assert.match((await user.save()).pgn, /Variant "berolina\+sideways"/);
  await user.press("Set up pieces");
  await user.toggleChange("no-castling");
  await user.sees("#setup-fen", / b - - 0 1$/);

  // The king may be put on its rook, or where it lands.
  await user.open(`${address}#analyse?variant=chess+960&fen=1k5r/8/8/8/8/8/8/1K5R_w_Hh_-_0_1`);
  await user.move("b1", "h1");
  await user.move("b8", "c7");
  await user.seesMoves("O-O Kc7");
  await user.press("Start (Home)");
  await user.move("b1", "g1");
  await user.sees(".moves [aria-current]", "O-O");

  // The right of an inner rook does not pass to the outer one.
  await user.open(`${address}#setup?variant=chess+960&fen=4k3/8/8/8/8/8/8/RR2K3_w_B_-_0_1`);
  await user.find("#setup-turn").selectOption("b");
  await user.sees("#setup-fen", / b B - 0 1$/);
});

onScreens("a start gets back what a rule change took from it", async (user) => {
  await user.open(`${address}#analyse`);
  const fen = () => user.find("#import-fen").inputValue();
  await user.toggleChange("no-castling");
  await eventually(fen, START.replace("KQkq", "-"));
  await user.toggleChange("no-castling");
  await eventually(fen, START);

  const array = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR";
  await user.open(`${address}#analyse?variant=berolina+960&fen=${array}_w_KQkq_-_0_1`);
  await user.sees(".changes summary", "Rule changes: 960");
  await user.toggleChange("back");
  await user.sees(".lesson summary", /Back, 960/);
  assert.ok((await fen()).startsWith(array));
  await user.toggleChange("960");
  await eventually(fen, START);
});

onScreens("the move that a rule change allows is played against the engine", async (user) => {
  const pawn = "4k3/7p/8/8/3P4/8/8/4K3 w - - 0 1";
  await user.open(address);
  for (const [change, fen, [from, to], moves] of [
    ["torpedo", pawn, ["d4", "b6"], /^d4b6 \S+$/],
    ["sideways", pawn, ["d4", "e4"], /^d4e4 \S+$/],
    ["back", pawn, ["d4", "c3"], /^d4c3 \S+$/],
    ["960", "4k3/7p/8/8/8/8/8/RK6 w A - 0 1", ["b1", "a1"], /^O-O-O \S+$/],
    ["stalemate-wins", "k7/8/8/1Q6/8/8/8/4K3 w - - 0 1", ["b5", "b6"], "Qb6"],
  ]) {
    await user.press("New game");
    for (const ticked of await user.find(".changes :checked").all()) await ticked.uncheck();
    await user.toggleChange(change);
    await user.enter("#new-game-fen", fen);
    await eventually(() => user.page.url(), new RegExp(`variant=berolina\\+${change}&`));
    await user.move(from, to);
    await user.seesMoves(moves);
  }
  await user.sees("#play-status", "White wins: stalemate");
  const { pgn } = await user.save();
  await user.goTo("Analyse");
  await user.load(pgn);
  await user.sees("#explorer", "White wins: stalemate");
  await user.press("Previous move (←)");
  await user.sees("#explorer h2", "Solved: White wins in 1");
});

onScreens("a certain draw or mate is shown as one", async (user) => {
  const open = (fen, more = "") =>
    user.open(`${address}#analyse?variant=chess${more}&fen=${fen.replaceAll(" ", "_")}`);
  // Five moves are left, and the king is in the centre.
  await open("8/8/4k3/8/8/3K4/8/R7 w - - 90 100");
  await user.find("#engine-switch").check();
  await user.sees("#engine-score", "0.00");
  await user.sees("#explorer h2", "Solved: Draw by the fifty-move rule");
  await user.photograph("a draw by the fifty-move rule");

  // A mate on the hundredth ply stands.
  await open("7k/8/6K1/8/8/8/8/R7 w - - 99 100");
  await user.sees("#engine-score", "#1");
  await user.sees("#explorer tbody tr >> nth=0", "Ra8#White mates in 1");
  await user.sees("#explorer tbody tr >> nth=1", /Draw by the fifty-move rule$/);
  await user.find("#engine-switch").uncheck();

  // A pawn's move restarts the count.
  await open("8/1P6/8/8/8/8/4k3/K7 w - - 98 100");
  await user.sees("#explorer h2", /^Solved: White mates in \d+$/);

  await open("4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "&moves=a1a2,e8e7,a2a1,e7e8,a1a2,e8e7,a2a1");
  await user.sees("#explorer h2", "Solved: Draw by repetition");
  await user.press(user.find("#explorer .move").first());
  await user.sees("#explorer", "Draw: threefold repetition");

  await open("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", "+sideways");
  await user.sees("#explorer", /^Not solved.*steps sideways or back/);
});
