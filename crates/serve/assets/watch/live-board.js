// One board of a match: its game's moves and clocks, then its last moves and its result.

import { Refusal, getGame } from "../api.js";
import {
  SIDES,
  describeOutcome,
  invertedPawns,
  moveNumberOf,
  piecesOf,
  resultText,
  squaresOf,
  turnOf,
} from "../format.js";
import { messageOf } from "../notice.js";
import { Board } from "../shared/board.js";
import { html, svg } from "../shared/dom.js";
import { Task, pause } from "../task.js";
import { redraw } from "../widgets/redraw.js";
import { linkToGame } from "./links.js";

/** @import { GameData, LiveGame, RunLabel, Side, Variant } from "../types.js" */

/** With less time than this, a player has probably moved since its clock was read. */
const LEAST_TICKING_MS = 5000;
/** The moves that were made since the last look are played over, or the last so many of them. */
const [LAST_MOVES, MOVE_MS] = [6, 200];
const RESULT_MS = 2500;
/** A game leaves its board a moment before it is stored. */
const STORING_MS = 700;

/** @typedef {"playing" | "unseen" | "ending" | "ended"} Phase */

export class LiveBoard {
  /** @type {Phase} */
  #phase = "playing";
  #board = new Board(svg("svg", { role: "img", "aria-label": "A game of the match" }));
  #seats = SIDES.map(() => html("div", { class: "seat" }));
  #verdict = html("p", { class: "ending", role: "status" });
  #caption = html("span");
  #link = html("a", { class: "button" }, "Open");
  #ending = new Task();
  #isDropped = false;
  #fen = "";
  #seenAt = 0;
  #card;

  /**
   * @param {HTMLElement} parent
   * @param {RunLabel} run
   * @param {Variant} variant
   * @param {LiveGame} game
   * @param {number} seenAt
   */
  constructor(parent, run, variant, game, seenAt) {
    this.run = run;
    this.game = game;
    this.#board.update({ inverted: invertedPawns(variant) });
    const footer = html("footer", {}, this.#verdict, this.#caption, this.#link);
    this.#card = html(
      "article",
      { class: "card live" },
      this.#seats[1],
      this.#board.root,
      this.#seats[0],
      footer,
    );
    parent.append(this.#card);
    this.follow(game, seenAt);
  }

  /** Whether the match stopped without finishing its game. */
  get isDropped() {
    return this.#isDropped;
  }

  /** Whether its game's end has been shown for long enough. */
  get isFree() {
    return this.#phase === "ended";
  }

  /**
   * @param {LiveGame} game
   * @param {number} seenAt When its clocks were read, by `performance.now()`.
   * @returns {void}
   */
  follow(game, seenAt) {
    this.#ending.stop();
    [this.game, this.#seenAt, this.#isDropped] = [game, seenAt, false];
    this.#link.href = linkToGame(this.run.name, game);
    this.#showPosition(game.fen, game.moves.at(-1) ?? "");
    this.#enter("playing");
  }

  /** Stops the clocks, for as long as nothing is known. */
  freeze() {
    if (this.#phase === "playing") this.#enter("unseen");
  }

  /** Shows how the game ended, now that it is no longer being played. */
  finish() {
    if (this.#phase === "ending" || this.#phase === "ended") return;
    this.#enter("ending");
    this.#ending.start(
      async (signal) => {
        const game = await this.#fetch(signal);
        this.#isDropped = !game;
        if (game) await this.#playOut(game, signal);
        else this.#enter("ending", ["Stopped", "This game was not finished"]);
        await pause(RESULT_MS, signal);
        this.#phase = "ended";
      },
      (error) => this.#enter("unseen", ["Unknown", messageOf(error)]),
    );
  }

  tick() {
    const { players, scores, clocks_ms, fen } = this.game;
    SIDES.forEach((side, at) => {
      const [isRunning, clock] = [this.#phase === "playing" && turnOf(fen) === side, clocks_ms[at]];
      const spent =
        isRunning && Number(clock) > LEAST_TICKING_MS ? performance.now() - this.#seenAt : 0;
      // Once the game is over, the last reading of its scores and clocks is out of date.
      const isOver = this.#phase === "ending" || this.#phase === "ended";
      const score = isOver ? undefined : forWhite(scores[at], side);
      const time = clock !== null && !isOver && clockText(clock - spent);
      redraw(this.#seats[at], [players[at], score, time, isRunning], () => [
        html("p", { class: `player ${side}` }, players[at]),
        !!score && html("small", {}, `${score} for White`),
        time && html("time", { class: isRunning && "running" }, time),
      ]);
    });
  }

  remove() {
    this.#ending.stop();
    this.#card.remove();
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<GameData | null>} Null if the match dropped the game.
   */
  async #fetch(signal) {
    const ask = () =>
      getGame(this.run.id, this.game, signal).catch((error) =>
        error instanceof Refusal ? null : Promise.reject(error),
      );
    return (await ask()) ?? pause(STORING_MS, signal).then(ask);
  }

  /**
   * @param {GameData} game
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  async #playOut(game, signal) {
    const unseen = Math.max(this.game.moves.length, game.moves.length - LAST_MOVES);
    for (const { step } of game.moves.slice(Math.min(unseen, game.moves.length - 1))) {
      this.#showPosition(step.fen, step.uci, step.check);
      await pause(MOVE_MS, signal);
    }
    this.#enter("ending", [resultText(game.result), describeOutcome(game)]);
  }

  /**
   * @param {Phase} phase
   * @param {string[]} [verdict] A title and a sentence.
   * @returns {void}
   */
  #enter(phase, verdict = []) {
    this.#phase = phase;
    this.#caption.hidden = verdict.length > 0;
    // A game that was dropped is stored nowhere.
    this.#link.hidden = this.#isDropped;
    this.#card.classList.toggle("unseen", phase === "unseen");
    redraw(this.#verdict, verdict, () =>
      verdict.map((text, at) => (at ? text : html("strong", {}, text))),
    );
    this.tick();
  }

  /**
   * @param {string} fen
   * @param {string} uci The move that led there.
   * @param {string | null} [check]
   * @returns {void}
   */
  #showPosition(fen, uci, check = null) {
    if (fen !== this.#fen || check)
      this.#board.update({ pieces: piecesOf(fen), moved: squaresOf(uci), check });
    this.#fen = fen;
    this.#caption.textContent = `Round ${this.game.round} · move ${moveNumberOf(fen)}`;
  }
}

/**
 * @param {string | null} score A player's own, such as `+0.25` or `-M3`.
 * @param {Side} side
 * @returns {string | undefined}
 */
function forWhite(score, side) {
  const isZero = Number(score) === 0;
  return score
    ?.replace(/^[+-]/, (sign) => (isZero || (sign === "+") === (side === "white") ? "+" : "−"))
    .replace(/^\+?(−?)M/, "#$1");
}

/**
 * @param {number} milliseconds
 * @returns {string}
 */
function clockText(milliseconds) {
  const tenths = Math.max(0, Math.floor(milliseconds / 100));
  const seconds = ((tenths % 600) / 10).toFixed(1).padStart(4, "0");
  return `${Math.floor(tenths / 600)}:${seconds}`;
}
