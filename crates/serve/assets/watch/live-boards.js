// The games that a match is playing now, with their clocks.

import { importGame } from "../api.js";
import { SIDES, invertedPawns, moveNumberOf, piecesOf, squaresOf, turnOf } from "../format.js";
import { notify } from "../notice.js";
import { Board } from "../shared/board.js";
import { fill, html, svg } from "../shared/dom.js";

/** @import { Handover, LiveGame, Run, Side, Variant } from "../types.js" */

const TICK_MS = 100;
/** With less time than this, a player has probably moved since its clock was read. */
const LEAST_TICKING_MS = 5000;

export class LiveBoards {
  /** @type {LiveBoard[]} */
  #boards = [];
  #ticker = 0;

  /**
   * @param {HTMLElement} parent
   * @param {Handover} handover
   */
  constructor(parent, handover) {
    this.parent = parent;
    this.handover = handover;
  }

  /** @param {Run} run */
  show({ live, age_ms }) {
    const { variant, boards: games = [] } = live?.details ?? {};
    if (!variant) return this.clear();
    for (const spare of this.#boards.splice(games.length)) spare.card.remove();
    games.forEach((game, at) => {
      this.#boards[at] ??= new LiveBoard(this.parent, this.handover);
      this.#boards[at].show(game, variant, performance.now() - age_ms);
    });
    this.#ticker ||= setInterval(() => this.#boards.forEach((board) => board.tick()), TICK_MS);
  }

  clear() {
    clearInterval(this.#ticker);
    this.#ticker = 0;
    this.#boards = [];
    this.parent.replaceChildren();
  }
}

class LiveBoard {
  #board = new Board(svg("svg", { role: "img", "aria-label": "A game in progress" }));
  #rows = SIDES.map(() => html("div", { class: "seat" }));
  #caption = html("span");
  /** @type {{game: LiveGame, variant: Variant, seenAt: number} | null} */
  #shown = null;

  /**
   * @param {HTMLElement} parent
   * @param {Handover} handover
   */
  constructor(parent, handover) {
    const button = html(
      "button",
      { onclick: () => this.#analyse(handover).catch(notify) },
      "Analyse",
    );
    const footer = html("footer", {}, this.#caption, button);
    this.card = html(
      "article",
      { class: "card live" },
      this.#rows[1],
      this.#board.root,
      this.#rows[0],
      footer,
    );
    parent.append(this.card);
  }

  /**
   * @param {LiveGame} game
   * @param {Variant} variant
   * @param {number} seenAt When its clocks were read, by `performance.now()`.
   * @returns {void}
   */
  show(game, variant, seenAt) {
    if (game.fen !== this.#shown?.game.fen) {
      const moved = squaresOf(game.moves.at(-1) ?? "");
      this.#board.update({ pieces: piecesOf(game.fen), moved, inverted: invertedPawns(variant) });
    }
    this.#shown = { game, variant, seenAt };
    this.#caption.textContent = `Round ${game.round} · move ${moveNumberOf(game.fen)}`;
    this.tick();
  }

  tick() {
    if (!this.#shown) return;
    const { game, seenAt } = this.#shown;
    SIDES.forEach((side, at) => {
      const isRunning = turnOf(game.fen) === side;
      const clock = game.clocks_ms[at];
      const spent = isRunning && Number(clock) > LEAST_TICKING_MS ? performance.now() - seenAt : 0;
      fill(
        this.#rows[at],
        html("p", { class: `player ${side}` }, game.players[at]),
        html("small", { title: "Its latest score, for White" }, forWhite(game.scores[at], side)),
        clock !== null && html("time", { class: isRunning && "running" }, clockText(clock - spent)),
      );
    });
  }

  /**
   * @param {Handover} handover
   * @returns {Promise<void>}
   */
  async #analyse(handover) {
    if (!this.#shown) return;
    const { start, moves, players } = this.#shown.game;
    const { game } = await importGame(`[FEN "${start}"] ${moves.join(" ")}`, this.#shown.variant);
    if (game) handover.analyse({ ...game, players });
  }
}

/**
 * @param {string | null} score A player's own, such as `+0.25` or `-M3`.
 * @param {Side} side
 * @returns {string | undefined}
 */
function forWhite(score, side) {
  const isZero = Number(score) === 0;
  return score?.replace(/^[+-]/, (sign) =>
    isZero || (sign === "+") === (side === "white") ? "+" : "−",
  );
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
