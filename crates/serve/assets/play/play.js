// A game against the engine.

import { openInAnalysis } from "../analyse/open.js";
import { chooseMove, setup } from "../api.js";
import { SIDES, describeOutcome, opposite, turnOf } from "../format.js";
import { messageOf } from "../notice.js";
import { byId, html } from "../shared/dom.js";
import { Task, pause } from "../task.js";
import { GameBoard, arrowOf } from "../widgets/game-board.js";
import { Lessons } from "../widgets/lessons.js";
import { MoveList } from "../widgets/move-list.js";
import { addNavigation } from "../widgets/navigation.js";
import { showPlayers } from "../widgets/players.js";
import { redraw } from "../widgets/redraw.js";
import { savePgn } from "../widgets/save.js";
import { TypedMove } from "../widgets/typed-move.js";
import { offerGame } from "./new-game.js";
import { USUAL_TERMS, engineName } from "./terms.js";

/** @import { Sheet } from "../desk/sheet.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { Step } from "../types.js" */

/**
 * What is going on at the end of the game. With the sheet, it is all that the view is drawn from.
 * @typedef {object} Turn
 * @property {number} revision That of the game which it belongs to.
 * @property {string} [failure] Why the game cannot go on.
 * @property {Step} [hint]
 * @property {boolean} [isAskedToResign]
 */

/** The strongest level that answers at once. */
const HINT_LEVEL = setup.levels.length - 1;
/** An instant reply would hide the user's own move. */
const SHORTEST_THOUGHT_MS = 350;
const NO_TURN = { revision: -1 };

export class PlayView {
  /** @type {Turn} */
  #turn = NO_TURN;
  #board = new GameBoard(byId("play-board"), (step) => this.#play(step));
  #typed = new TypedMove(byId("play-typed"), (step) => this.#play(step));
  #moves = new MoveList(byId("play-moves"), (node) => this.sheet.goTo(node));
  #lessons = new Lessons(byId("play-lessons"));
  #work = new Task();
  #hinting = new Task();

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    addNavigation(byId("play-navigation"), sheet);
    const actions = {
      "play-new": () => offerGame({ variant: sheet.tree.variant }),
      "play-undo": () =>
        sheet.edit("taking back", (tree) => tree.remove(this.#lastOwnMove ?? tree.root)),
      "play-hint": () => this.#giveHint(),
      "play-resign": () => this.#update({ isAskedToResign: true }),
      "play-save": () => savePgn(sheet.tree.toData()),
      "play-analyse": () => openInAnalysis(sheet.saved),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  }

  draw() {
    const { tree, flipped, revision } = this.sheet;
    if (this.#turn.revision !== revision) this.#beginTurn();
    const [end, { hint }] = [tree.end(), this.#turn];
    this.#lessons.show(tree.variant);
    this.#board.show(tree, flipped, this.#isUsersTurn && tree.current === end);
    const arrows = hint && tree.current === end ? [arrowOf(hint, "advice", 16)] : [];
    this.#board.board.update({ arrows });
    this.#typed.offer(tree, this.#isOver ? "over" : this.#isUsersTurn ? end : "wait");
    this.#moves.show(tree, revision);
    showPlayers("play", tree.header.players, flipped, !this.#isOver && turnOf(end.step.fen));
    redraw(byId("play-status"), [this.#turn, this.#news()], () => this.#drawStatus());
    byId("play-undo").toggleAttribute("disabled", !this.#lastOwnMove);
    byId("play-hint").toggleAttribute("disabled", !this.#isUsersTurn);
    byId("play-resign").toggleAttribute("disabled", this.#isOver);
  }

  leave() {
    this.#work.stop();
    this.#hinting.stop();
    this.#turn = NO_TURN;
  }

  get #terms() {
    return this.sheet.extras.terms ?? USUAL_TERMS;
  }

  get #isOver() {
    return this.sheet.tree.header.result !== "*";
  }

  get #isUsersTurn() {
    return !this.#isOver && turnOf(this.sheet.tree.end().step.fen) === this.#terms.side;
  }

  get #lastOwnMove() {
    const line = this.sheet.tree.line();
    return line.findLast(({ parent }) => parent && turnOf(parent.step.fen) === this.#terms.side);
  }

  /** @param {Partial<Turn>} changes */
  #update(changes) {
    this.#turn = { ...this.#turn, ...changes };
    this.draw();
  }

  /** @param {Step} step */
  #play(step) {
    this.sheet.edit(`the move ${step.san}`, (tree) => {
      tree.current = tree.end();
      tree.play(step);
    });
  }

  #beginTurn() {
    this.#turn = { revision: this.sheet.revision };
    this.#hinting.stop();
    this.#work.start(
      (signal) => this.#goOn(signal),
      (error) => this.#update({ failure: messageOf(error) }),
    );
  }

  /**
   * Ends the game, or lets the user move, or makes the engine's move.
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  async #goOn(signal) {
    if (this.#isOver) return;
    const [{ tree }, terms] = [this.sheet, this.#terms];
    const { outcome } = await tree.prospectsOf(tree.end(), signal);
    signal.throwIfAborted();
    if (outcome) this.sheet.amend(() => Object.assign(tree.header, outcome));
    else if (this.#isUsersTurn) this.draw();
    else {
      const thought = chooseMove(tree.soFar(tree.end()), terms, signal);
      const [{ engine, step }] = await Promise.all([thought, pause(SHORTEST_THOUGHT_MS, signal)]);
      signal.throwIfAborted();
      this.sheet.amend(() => {
        const name = engineName(`Engine “${engine}”`, terms.level);
        tree.header.players = tree.header.players.with(SIDES.indexOf(opposite(terms.side)), name);
        tree.current = tree.end();
        tree.play(step);
      });
    }
  }

  #giveHint() {
    const { tree } = this.sheet;
    this.sheet.goTo(tree.end());
    this.#hinting.start(async (signal) => {
      const { step } = await chooseMove(
        tree.soFar(),
        { ...this.#terms, level: HINT_LEVEL },
        signal,
      );
      this.#update({ hint: step });
    });
  }

  #resign() {
    const result = this.#terms.side === "white" ? "0-1" : "1-0";
    this.sheet.edit("resigning", ({ header }) =>
      Object.assign(header, { result, ending: "resignation" }),
    );
  }

  /** @returns {Child[]} */
  #drawStatus() {
    const { failure, isAskedToResign } = this.#turn;
    if (isAskedToResign) {
      return [
        "Resign this game?",
        html("button", { class: "danger", onclick: () => this.#resign() }, "Yes, resign"),
        html("button", { onclick: () => this.#update({ isAskedToResign: false }) }, "Play on"),
      ];
    }
    if (!failure) return [this.#news()];
    const retry = html("button", { onclick: () => this.#update(NO_TURN) }, "Try again");
    return [html("span", { class: "error" }, failure), retry];
  }

  /** @returns {string} */
  #news() {
    const [{ header, current }, { hint }] = [this.sheet.tree, this.#turn];
    if (this.#isOver) return describeOutcome(header);
    if (!this.#isUsersTurn) return "The engine is thinking…";
    if (current.children.length > 0) return "Your move, once you return to the end of the game";
    if (hint) return `Your move. Try ${hint.san}.`;
    if (current.step.check) return "Your move. You are in check.";
    const passant = current.prospects?.legal.find((step) => step.en_passant);
    return passant ? `Your move. You may take en passant, by ${passant.san}.` : "Your move";
  }
}
