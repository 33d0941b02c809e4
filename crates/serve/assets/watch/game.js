// One game of a match on a large board. If it is still being played, the board follows it.

import { showAddress } from "../address.js";
import { openInAnalysis } from "../analyse/open.js";
import { Refusal, getGame, listRuns, setup } from "../api.js";
import { numberIn } from "../desk/links.js";
import { describeOutcome, turnOf } from "../format.js";
import { messageOf } from "../notice.js";
import { byId } from "../shared/dom.js";
import { Task, poll } from "../task.js";
import { Tree, emptyGame } from "../tree.js";
import { GameBoard } from "../widgets/game-board.js";
import { Lessons } from "../widgets/lessons.js";
import { MoveList } from "../widgets/move-list.js";
import { addNavigation } from "../widgets/navigation.js";
import { showPlayers } from "../widgets/players.js";
import { savePgn } from "../widgets/save.js";
import { linkToGame, linkToRun, noSuchRun, runIn } from "./links.js";

/** @import { TreeNode } from "../tree.js" */
/** @import { GameData } from "../types.js" */

const [PLAYING_POLL_MS, MISSING_POLL_MS] = [300, 1500];

export class GameView {
  tree = new Tree(emptyGame({ variant: setup.variant, fen: setup.start }));
  #flipped = false;
  /** @type {{isFound: boolean, failure?: string}} */
  #sight = { isFound: false };
  #revision = 0;
  #wanted = new URLSearchParams();
  #board = new GameBoard(byId("game-board"), () => {});
  #moves = new MoveList(byId("game-moves"), (node) => this.goTo(node));
  #lessons = new Lessons(byId("game-lessons"));
  #looking = new Task();

  constructor() {
    addNavigation(byId("game-navigation"), this);
    byId("game-save").addEventListener("click", () => savePgn(this.tree.toData()));
    byId("game-analyse").addEventListener("click", () =>
      openInAnalysis({ game: this.tree.toData(), place: this.tree.place, flipped: this.#flipped }),
    );
  }

  /** @param {URLSearchParams} fields */
  enter(fields) {
    [this.#wanted, this.#sight] = [fields, { isFound: false }];
    this.#flipped = fields.get("view") === "black";
    let id = "";
    poll(this.#looking, async (signal) => {
      try {
        id ||= runIn(await listRuns(signal), fields)?.id ?? "";
        if (!id) throw new Error(noSuchRun(fields));
        this.#take(await getGame(id, this.#name, signal));
      } catch (error) {
        signal.throwIfAborted();
        const isDropped = this.#sight.isFound && error instanceof Refusal;
        this.#sight.failure = isDropped
          ? "The match stopped before this game ended."
          : messageOf(error);
        id = "";
      }
      this.draw();
      if (this.#sight.failure) return MISSING_POLL_MS;
      return this.#isOver ? null : PLAYING_POLL_MS;
    });
  }

  leave() {
    this.#looking.stop();
  }

  /** @param {TreeNode} node */
  goTo(node) {
    this.tree.current = node;
    this.draw();
  }

  flip() {
    this.#flipped = !this.#flipped;
    this.draw();
  }

  draw() {
    const [{ tree }, { isFound, failure }] = [this, this.#sight];
    const [run, { round, players }] = [this.#wanted.get("run") ?? "", this.#name];
    byId("game-found").hidden = !isFound;
    byId("game-missing").hidden = isFound || !failure;
    const asked = round && `Round ${round}, ${players.join(" – ")}: `;
    byId("game-cause").textContent = `${asked}${failure}`;
    for (const id of ["game-back", "game-away"]) byId(id).setAttribute("href", linkToRun(run));
    if (!isFound) return;

    this.#lessons.show(tree.variant);
    this.#board.show(tree, this.#flipped, false);
    this.#moves.show(tree, this.#revision);
    const toMove = !this.#isOver && !failure && turnOf(tree.end().step.fen);
    showPlayers("game", tree.header.players, this.#flipped, toMove);
    const news = failure ?? (this.#isOver ? describeOutcome(tree.header) : "Being played");
    byId("game-status").textContent = `Round ${round} · ${news}`;
    const ply = tree.current !== tree.end() && tree.place + 1;
    showAddress(
      linkToGame(run, this.#name, [
        ["ply", ply],
        ["view", this.#flipped && "black"],
      ]),
    );
  }

  get #name() {
    const [round, ...players] = ["round", "white", "black"].map(
      (key) => this.#wanted.get(key) ?? "",
    );
    return { round, players };
  }

  /** A game that reached a limit on its length has an ending, and no result. */
  get #isOver() {
    return this.tree.header.result !== "*" || this.tree.header.ending !== "";
  }

  /**
   * A user who is at the end of the game stays at the end.
   * @param {GameData} game
   * @returns {void}
   */
  #take(game) {
    const { tree } = this;
    const { isFound } = this.#sight;
    const kept = tree.current === tree.end() ? undefined : tree.place + 1;
    const ply = isFound ? kept : numberIn(this.#wanted, "ply", [0, game.moves.length]);
    const isSame = isFound && game.moves.length === tree.line().length - 1 && game.ending === "";
    this.#sight = { isFound: true };
    if (isSame) return;
    this.tree = new Tree(game, ply === undefined ? undefined : ply - 1);
    this.#revision++;
  }
}
