// A piece on its own, as on a button.

import { SQUARE, drawPiece } from "../shared/board.js";
import { svg } from "../shared/dom.js";

/** @type {(letter: string, inverted?: boolean[]) => SVGElement} */
export const pieceIcon = (letter, inverted = []) =>
  svg(
    "svg",
    { viewBox: `0 0 ${SQUARE} ${SQUARE}`, "aria-hidden": true },
    drawPiece(letter, inverted),
  );
