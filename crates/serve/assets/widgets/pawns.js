// Choosing the pawns, and showing how they move.

import { setup } from "../api.js";
import { SIDES, capitalised, invertedPawns } from "../format.js";
import { SQUARE, drawPiece } from "../shared/board.js";
import { fill, html, svg } from "../shared/dom.js";

/** @import { Direction, Pawn, Variant } from "../types.js" */

/** @type {Record<Direction, {words: string, offsets: number[][]}>} */
const DIRECTIONS = {
  forward: { words: "straight ahead", offsets: [[0, 1]] },
  diagonal: {
    words: "diagonally",
    offsets: [
      [-1, 1],
      [1, 1],
    ],
  },
  sideways: {
    words: "sideways",
    offsets: [
      [-1, 0],
      [1, 0],
    ],
  },
};

/** @type {(pawn: Pawn) => string} */
const titleOf = ({ name }) => name.split("-").map(capitalised).join(" ");

/** @type {(letter: string, inverted?: boolean[]) => SVGElement} */
export const pieceIcon = (letter, inverted = []) =>
  svg(
    "svg",
    { viewBox: `0 0 ${SQUARE} ${SQUARE}`, "aria-hidden": true },
    drawPiece(letter, inverted),
  );

/** A list of pawns for each side. Black's follows White's for as long as they are the same. */
export class VariantPicker {
  #pawns = [...setup.pawns];
  #selects = SIDES.map(() => html("select"));
  #variant = setup.variant;

  /**
   * @param {HTMLElement} parent
   * @param {(variant: Variant) => void} [onChange]
   */
  constructor(parent, onChange) {
    fill(
      parent,
      ...SIDES.map((side, at) =>
        html("label", {}, `${capitalised(side)}’s pawns`, this.#selects[at]),
      ),
    );
    parent.addEventListener("change", ({ target }) => {
      const [white, black] = this.#selects.map((select) => this.#pawns[select.selectedIndex]);
      const follows =
        target === this.#selects[0] && this.#variant.white.name === this.#variant.black.name;
      this.variant = { white, black: follows ? white : black };
      onChange?.(this.#variant);
    });
    this.variant = setup.variant;
  }

  /** @returns {Variant} */
  get variant() {
    return this.#variant;
  }

  /** @param {Variant} variant It may have a pawn that came with a PGN. */
  set variant(variant) {
    this.#variant = variant;
    const chosen = SIDES.map((side) => {
      const known = this.#pawns.findIndex(
        (pawn) => JSON.stringify(pawn) === JSON.stringify(variant[side]),
      );
      return known >= 0 ? known : this.#pawns.push(variant[side]) - 1;
    });
    this.#selects.forEach((select, at) => {
      fill(select, ...this.#pawns.map((pawn) => new Option(titleOf(pawn))));
      select.selectedIndex = chosen[at];
    });
  }
}

/**
 * A diagram and a sentence for each kind of pawn in the variant.
 * @param {HTMLElement} parent
 * @param {Variant} variant
 * @returns {void}
 */
export function explainPawns(parent, variant) {
  const isShared = variant.white.name === variant.black.name;
  const inverted = invertedPawns(variant);
  const figures = SIDES.slice(0, isShared ? 1 : 2).map((side) => {
    const pawn = variant[side];
    const owner = isShared ? "The" : `${capitalised(side)}’s`;
    const caption = html("figcaption", {}, `${owner} ${titleOf(pawn)} pawn ${describeMoves(pawn)}`);
    return html(
      "figure",
      { class: "pawn" },
      diagram(pawn, side === "white" ? "P" : "p", inverted),
      caption,
    );
  });
  fill(parent, ...figures);
}

/**
 * @param {Pawn} pawn
 * @returns {string}
 */
function describeMoves({ steps, captures, double_steps, takes_en_passant }) {
  const [step, capture, double] = [steps, captures, double_steps].map((directions) =>
    directions.map((direction) => DIRECTIONS[direction].words).join(" or "),
  );
  const first =
    double && ` Its first step may be of two squares${double === step ? "" : `, ${double}`}.`;
  const passant = takes_en_passant ? "" : " It cannot take en passant.";
  return `steps ${step} (●) and captures ${capture} (✕).${first}${passant}`;
}

/**
 * @param {Pawn} pawn
 * @param {string} letter
 * @param {boolean[]} inverted
 * @returns {SVGElement}
 */
function diagram(pawn, letter, inverted) {
  const [columns, rows] = [5, 3];
  const squares = Array.from({ length: columns * rows }, (_, at) => {
    const corner = { x: SQUARE * (at % columns), y: SQUARE * Math.floor(at / columns) };
    return svg("rect", {
      ...corner,
      width: SQUARE,
      height: SQUARE,
      class: at % 2 ? "dark" : "light",
    });
  });
  return svg(
    "svg",
    { class: "board", viewBox: `0 0 ${columns * SQUARE} ${rows * SQUARE}`, "aria-hidden": true },
    ...squares,
    ...marks(pawn.captures, 1, "capture"),
    ...marks(pawn.steps, 1, "step"),
    ...marks(pawn.double_steps, 2, "double-step"),
    drawPiece(letter, inverted, { x: 2 * SQUARE, y: 2 * SQUARE }),
  );
}

/**
 * @param {Direction[]} directions
 * @param {number} distance From the diagram's pawn.
 * @param {string} kind
 * @returns {SVGElement[]}
 */
function marks(directions, distance, kind) {
  const offsets = directions.flatMap((direction) => DIRECTIONS[direction].offsets);
  return offsets.map(([right, up]) => {
    const corner = { x: SQUARE * (2 + right * distance), y: SQUARE * (2 - up * distance) };
    return svg("use", { ...corner, href: `#mark-${kind}` });
  });
}
