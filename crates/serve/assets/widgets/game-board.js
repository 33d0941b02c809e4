// A board on which the user may make the moves that the server has offered.

import { invertedPawns, piecesOf, squaresOf } from "../format.js";
import { Board } from "../shared/board.js";
import { byId, svg } from "../shared/dom.js";
import { BoardInput } from "./board-input.js";
import { choosePromotion } from "./promotion.js";

/** @import { Arrow } from "../shared/board.js" */
/** @import { Step, Variant } from "../types.js" */

/** @type {(step: Step, kind: string, width: number) => Arrow} */
export const arrowOf = ({ uci }, kind, width) => ({
  from: uci.slice(0, 2),
  to: uci.slice(2, 4),
  kind,
  width,
});

export class GameBoard {
  /** @type {Step[]} */
  #legal = [];
  /** @type {HTMLElement | null} */
  #chooser = null;

  /**
   * @param {HTMLElement} frame
   * @param {(step: Step) => void} onMove
   */
  constructor(frame, onMove) {
    this.frame = frame;
    this.onMove = onMove;
    this.board = new Board(frame.appendChild(svg("svg")));
    this.input = new BoardInput(this.board, {
      lift: (square) => {
        const targets = new Set(this.#movesBetween(square, "").map(({ uci }) => squaresOf(uci)[1]));
        return targets.size > 0 ? [...targets] : null;
      },
      drop: (from, to) => {
        const steps = to ? this.#movesBetween(from, to) : [];
        if (steps.length > 1) this.#chooser = choosePromotion(this.board, steps, onMove);
        else if (steps.length === 1) onMove(steps[0]);
        return steps.length > 0;
      },
    });
  }

  /**
   * Shows the position after a step. Nothing can be moved until `offer` is called.
   * @param {Step} step
   * @param {Variant} variant
   * @param {boolean} flipped
   * @returns {void}
   */
  show({ uci, san, fen, check }, variant, flipped) {
    this.input.reset();
    this.#chooser?.remove();
    this.offer([]);
    const position = { pieces: piecesOf(fen), moved: squaresOf(uci), check };
    this.board.update({ ...position, inverted: invertedPawns(variant), flipped, arrows: [] });
    byId("spoken").textContent = san;
  }

  /**
   * @param {Step[]} legal
   * @returns {void}
   */
  offer(legal) {
    this.#legal = legal;
    this.frame.classList.toggle("movable", legal.length > 0);
  }

  /**
   * Makes the move that is typed into a form's field, in SAN or as coordinates.
   * @param {HTMLElement} form
   * @returns {void}
   */
  acceptTyping(form) {
    const field = /** @type {HTMLInputElement} */ (form.querySelector("input"));
    field.addEventListener("input", () => field.setCustomValidity(""));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const step = findTyped(this.#legal, field.value);
      if (step) {
        field.value = "";
        this.onMove(step);
      } else {
        field.setCustomValidity("That is not a move that you can make here.");
        field.reportValidity();
      }
    });
  }

  /**
   * @param {string} from
   * @param {string} to Empty for any square.
   * @returns {Step[]}
   */
  #movesBetween(from, to) {
    return this.#legal.filter((step) =>
      [step.uci, kingToRook(step)].some((squares) => squares.startsWith(from + to)),
    );
  }
}

/**
 * @param {Step} step
 * @returns {string} The squares of the king and the rook that castle, or else nothing.
 */
function kingToRook({ uci, san }) {
  if (!san.startsWith("O-O")) return "";
  return `${uci.slice(0, 2)}${san.startsWith("O-O-O") ? "a" : "h"}${uci[1]}`;
}

/** @type {(text: string) => string} */
const bare = (text) => text.replaceAll("0", "O").replace(/[^a-z1-8]|x/gi, "");

/**
 * Case counts only where it must, as between `Bc4` and `bxc4`.
 * @param {Step[]} legal
 * @param {string} text
 * @returns {Step | undefined}
 */
function findTyped(legal, text) {
  const spellings = legal.map(({ uci, san }) => [uci, bare(san)]);
  const exact = spellings.findIndex((names) => names.includes(bare(text)));
  const loose = spellings.findIndex((names) =>
    names.some((it) => it.toLowerCase() === bare(text).toLowerCase()),
  );
  return legal[exact >= 0 ? exact : loose];
}
