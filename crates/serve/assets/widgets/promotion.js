// The choice of a promoted piece, in a column over the board.

import { pieceName, squaresOf, turnOf } from "../format.js";
import { SQUARE } from "../shared/board.js";
import { html } from "../shared/dom.js";
import { pieceIcon } from "./piece-icon.js";

/** @import { Board } from "../shared/board.js" */
/** @import { Step } from "../types.js" */

const ORDER = ["q", "n", "r", "b"];

/**
 * Opens the chooser. Escape, or a click beside it, closes it with no move.
 * @param {Board} board
 * @param {Step[]} steps One for each piece.
 * @param {(step: Step) => void} onChoice
 * @returns {HTMLElement}
 */
export function choosePromotion(board, steps, onChoice) {
  const opener = /** @type {HTMLElement | null} */ (document.activeElement);
  const close = () => {
    chooser.remove();
    opener?.focus();
  };
  const isWhite = turnOf(steps[0].fen) === "black";
  const buttons = ORDER.map((role) => {
    const letter = isWhite ? role.toUpperCase() : role;
    const step = steps.find(({ uci }) => uci.endsWith(role));
    const onclick = () => step && onChoice(step);
    return html("button", { "aria-label": pieceName(letter), onclick }, pieceIcon(letter));
  });

  const { x, y } = board.cornerOf(squaresOf(steps[0].uci)[1]);
  const style = `left: ${(12.5 * x) / SQUARE}%`;
  const column = html("div", { class: y === 0 ? "from-top" : "from-bottom", style }, ...buttons);
  const chooser = html(
    "div",
    { class: "promotion", role: "dialog", "aria-label": "Promote to" },
    column,
  );
  chooser.addEventListener("click", close);
  chooser.addEventListener("keydown", (event) => {
    const turn = { ArrowDown: 1, ArrowUp: ORDER.length - 1 }[event.key];
    const focused = buttons.findIndex((button) => button === document.activeElement);
    if (turn) buttons[(focused + (y === 0 ? turn : ORDER.length - turn)) % ORDER.length].focus();
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  board.root.after(chooser);
  buttons[0].focus();
  return chooser;
}
