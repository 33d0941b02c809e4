// A game against the engine.

import { chooseMove, setup } from "../api.js";
import { SIDES, describeOutcome, opposite, turnOf } from "../format.js";
import { messageOf } from "../notice.js";
import { byId, fill, html } from "../shared/dom.js";
import { restore, store } from "../storage.js";
import { Task, pause } from "../task.js";
import { Tree, emptyGame } from "../tree.js";
import { GameBoard, arrowOf } from "../widgets/game-board.js";
import { MoveList } from "../widgets/move-list.js";
import { addNavigation } from "../widgets/navigation.js";
import { explainPawns } from "../widgets/pawns.js";
import { savePgn } from "../widgets/save.js";
import { NewGameDialog } from "./new-game.js";

/** @import { TreeNode } from "../tree.js" */
/** @import { GameData, Handover, Side, Start, Step } from "../types.js" */

/**
 * The user's side, and the engine's settings.
 * @typedef {{side: Side, level: number, seed: number, flipped: boolean}} Terms
 */

const FIRST_LEVEL = 3;
/** The strongest level that answers at once. */
const HINT_LEVEL = setup.levels.length - 1;
/** An instant reply would hide the user's own move. */
const SHORTEST_THOUGHT_MS = 350;
const CONFIRM_MS = 3000;

/** @type {(stored: {game: GameData, terms: Terms}) => {tree: Tree, terms: Terms}} */
const revive = ({ game, terms }) => ({ tree: new Tree(game), terms });

export class PlayView {
  #board = new GameBoard(byId("play-board"), (step) => this.#play(step));
  #moves = new MoveList(byId("play-moves"), (node) => this.goTo(node));
  #dialog = new NewGameDialog((game, side, level) => {
    Object.assign(this, newGame(game, side, level));
    askToResign(false);
    this.enter();
  });
  #turn = new Task();
  #hint = new Task();

  /** @param {Handover} handover */
  constructor(handover) {
    const usual = emptyGame({ variant: setup.variant, fen: setup.start });
    const { tree, terms } = restore("play", revive) ?? newGame(usual, "white", FIRST_LEVEL);
    this.tree = tree;
    this.terms = terms;

    addNavigation(byId("play-navigation"), this);
    this.#board.acceptTyping(byId("play-typed"));
    const actions = {
      "play-new": () =>
        this.offerGame({ variant: this.tree.variant, fen: setup.start }, this.terms.side),
      "play-undo": () => this.#takeBack(),
      "play-hint": () => this.#giveHint(),
      "play-resign": () => this.#resign(),
      "play-save": () => savePgn(this.tree.toData()),
      "play-analyse": () => handover.analyse(this.tree.toData(), this.terms.flipped),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  }

  enter() {
    explainPawns(byId("play-pawns"), this.tree.variant);
    this.#advance();
  }

  leave() {
    this.#turn.stop();
    this.#hint.stop();
  }

  /**
   * Opens the dialog for a new game.
   * @param {Start} start
   * @param {Side} [side]
   * @returns {void}
   */
  offerGame(start, side = turnOf(start.fen)) {
    this.#dialog.open(start, side, this.terms.level);
  }

  /** @param {TreeNode} node */
  goTo(node) {
    this.tree.current = node;
    this.#showPosition();
  }

  flip() {
    this.terms.flipped = !this.terms.flipped;
    this.#save();
    this.#showPosition();
  }

  get #isOver() {
    return this.tree.header.result !== "*";
  }

  get #isUsersTurn() {
    return !this.#isOver && turnOf(this.tree.end().step.fen) === this.terms.side;
  }

  /** The user's latest move. */
  get #lastOwnMove() {
    return this.tree
      .line()
      .findLast(({ parent }) => parent && turnOf(parent.step.fen) === this.terms.side);
  }

  /** @param {Step} step */
  #play(step) {
    this.tree.current = this.tree.end();
    this.tree.play(step);
    this.#advance();
  }

  /** Shows the game as it stands, and sets about whatever comes next. */
  #advance() {
    this.#showGame();
    this.#turn.start(
      async (signal) => {
        const end = this.tree.end();
        const { outcome } = await this.tree.prospectsOf(end, signal);
        if (outcome) {
          Object.assign(this.tree.header, outcome);
          this.#showGame();
        } else if (this.#isUsersTurn) this.#offerMoves();
        else if (!this.#isOver) {
          const thought = chooseMove(this.tree.soFar(end), this.terms, signal);
          const [{ engine, step }] = await Promise.all([
            thought,
            pause(SHORTEST_THOUGHT_MS, signal),
          ]);
          this.tree.header.players[SIDES.indexOf(opposite(this.terms.side))] = engineName(
            `Engine “${engine}”`,
            this.terms.level,
          );
          this.#play(step);
        }
      },
      (error) => {
        const retry = html("button", { onclick: () => this.#advance() }, "Try again");
        fill(byId("play-status"), html("span", { class: "error" }, messageOf(error)), retry);
      },
    );
  }

  #takeBack() {
    const move = this.#lastOwnMove;
    if (move) this.tree.remove(move);
    this.#advance();
  }

  #giveHint() {
    this.goTo(this.tree.end());
    this.#hint.start(async (signal) => {
      const { step } = await chooseMove(
        this.tree.soFar(),
        { ...this.terms, level: HINT_LEVEL },
        signal,
      );
      this.#board.board.update({ arrows: [arrowOf(step, "advice", 16)] });
      byId("play-status").textContent = `Your move. Try ${step.san}.`;
    });
  }

  /** The first click asks, and a second soon after resigns. */
  #resign() {
    const isAsking = !byId("play-resign").matches(".danger");
    askToResign(isAsking);
    if (isAsking) {
      setTimeout(() => askToResign(false), CONFIRM_MS);
    } else {
      Object.assign(this.tree.header, {
        result: this.terms.side === "white" ? "0-1" : "1-0",
        ending: "resignation",
      });
      this.#advance();
    }
  }

  #save() {
    store("play", { game: this.tree.toData(), terms: this.terms });
  }

  #showGame() {
    this.#save();
    this.#moves.draw(this.tree);
    byId("play-undo").toggleAttribute("disabled", !this.#lastOwnMove);
    byId("play-hint").toggleAttribute("disabled", !this.#isUsersTurn);
    byId("play-resign").toggleAttribute("disabled", this.#isOver);
    this.#showPosition();
  }

  #showPosition() {
    const { tree, terms } = this;
    this.#hint.stop();
    this.#board.show(tree.current.step, tree.variant, terms.flipped);
    this.#moves.mark(tree.current);
    this.#offerMoves();
    const toMove = !this.#isOver && turnOf(tree.end().step.fen);
    (terms.flipped ? SIDES : SIDES.toReversed()).forEach((side, row) => {
      const bar = byId(["play-top", "play-bottom"][row]);
      bar.className = `player ${side} ${side === toMove ? "to-move" : ""}`;
      bar.textContent = tree.header.players[SIDES.indexOf(side)];
    });
    byId("play-status").textContent = this.#status();
  }

  #offerMoves() {
    const { prospects, children } = this.tree.current;
    if (prospects && children.length === 0 && this.#isUsersTurn) this.#board.offer(prospects.legal);
  }

  /** @returns {string} */
  #status() {
    const { header, current } = this.tree;
    if (this.#isOver) return describeOutcome(header);
    if (!this.#isUsersTurn) return "The engine is thinking…";
    if (current.children.length > 0) return "Your move, once you return to the end of the game";
    return current.step.check ? "Your move. You are in check." : "Your move";
  }
}

/**
 * @param {boolean} isAsking
 * @returns {void}
 */
function askToResign(isAsking) {
  byId("play-resign").classList.toggle("danger", isAsking);
  byId("play-resign").textContent = isAsking ? "Really?" : "Resign";
}

/** @type {(engine: string, level: number) => string} */
const engineName = (engine, level) => `${engine}, level ${level} (${setup.levels[level - 1]})`;

/**
 * @param {GameData} game
 * @param {Side} side
 * @param {number} level
 * @returns {{tree: Tree, terms: Terms}}
 */
function newGame(game, side, level) {
  const players = SIDES.map((each) => (each === side ? "You" : engineName("Engine", level)));
  const today = new Date().toLocaleDateString("sv").replaceAll("-", ".");
  const tags = [
    ["Event", "Casual game"],
    ["Date", today],
  ];
  const seed = Math.floor(Math.random() * 2 ** 32);
  return {
    tree: new Tree({ ...game, players, tags }),
    terms: { side, level, seed, flipped: side === "black" },
  };
}
