// The board of every page. It draws what it is given, and knows no rules.

import { fill, svg } from "./dom.js";

/**
 * @typedef {object} Arrow
 * @property {string} from
 * @property {string} to
 * @property {string} kind A class that gives its colour.
 * @property {number} width In hundredths of a square.
 *
 * @typedef {object} BoardView
 * @property {Map<string, string>} pieces The FEN letter on each occupied square.
 * @property {boolean[]} inverted Whether White's pawns, and Black's, are drawn upside down.
 * @property {boolean} flipped Whether Black is at the bottom.
 * @property {string[]} moved The squares of the last move.
 * @property {string | null} check The square of a king in check.
 * @property {string | null} selected The square of the piece in hand.
 * @property {string[]} targets Where that piece may go.
 * @property {string | null} cursor The square under the keyboard's cursor.
 * @property {Arrow[]} arrows
 */

const FILES = "abcdefgh";
/** The side of a square, in the units of the drawing. */
export const SQUARE = 100;
const SLIDE = { duration: 140, easing: "ease-out" };
/** Castling changes two men's places. More than that is a jump to another position. */
const MOST_SLIDES = 2;

/**
 * @param {string} letter As in FEN.
 * @param {boolean[]} inverted
 * @param {import("./dom.js").Attributes} [attributes]
 * @returns {SVGElement}
 */
export function drawPiece(letter, inverted, attributes = {}) {
  const role = letter.toLowerCase();
  const side = letter === role ? 1 : 0;
  const href = `#piece-${role === "p" && inverted[side] ? "inverted" : role}`;
  return svg("use", { href, class: ["white", "black"][side], ...attributes });
}

export class Board {
  /** @type {BoardView} */
  view = {
    pieces: new Map(),
    inverted: [false, false],
    flipped: false,
    moved: [],
    check: null,
    selected: null,
    targets: [],
    cursor: null,
    arrows: [],
  };

  #squares = svg("g");
  #marks = svg("g");
  #pieces = svg("g");
  #arrows = svg("g");

  /** @param {Element} root An SVG element to draw in. */
  constructor(root) {
    this.root = root;
    root.setAttribute("viewBox", `0 0 ${8 * SQUARE} ${8 * SQUARE}`);
    root.classList.add("board");
    fill(root, this.#squares, this.#marks, this.#pieces, this.#arrows);
    this.#drawSquares();
  }

  /**
   * Changes part of the view. The pieces are left alone unless they are named or turned.
   * @param {Partial<BoardView>} changes
   * @returns {void}
   */
  update(changes) {
    const before = this.view;
    this.view = { ...before, ...changes };
    const turned = this.view.flipped !== before.flipped;
    if (turned) this.#drawSquares();
    if (turned || changes.pieces) this.#drawPieces(turned ? new Map() : before.pieces);
    this.#drawMarks();
    fill(this.#arrows, ...this.view.arrows.map((arrow) => this.#drawArrow(arrow)));
  }

  /**
   * The top left corner of a square.
   * @param {string} square
   * @returns {{x: number, y: number}}
   */
  cornerOf(square) {
    const [file, rank] = [FILES.indexOf(square[0]), Number(square[1]) - 1];
    const [column, row] = this.view.flipped ? [7 - file, rank] : [file, 7 - rank];
    return { x: SQUARE * column, y: SQUARE * row };
  }

  /**
   * The square at a point of the drawing, if that is on the board.
   * @param {{x: number, y: number}} point
   * @returns {string | null}
   */
  squareAt({ x, y }) {
    const [column, row] = [Math.floor(x / SQUARE), Math.floor(y / SQUARE)];
    if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return null;
    return this.view.flipped ? FILES[7 - column] + (row + 1) : FILES[column] + (8 - row);
  }

  /**
   * @param {string} square
   * @returns {SVGElement | null}
   */
  pieceOn(square) {
    return this.#pieces.querySelector(`[data-square="${square}"]`);
  }

  /** @returns {string[]} The squares as they are seen, from the top left. */
  #allSquares() {
    return Array.from({ length: 64 }, (_, index) => {
      return `${this.squareAt({ x: SQUARE * (index % 8), y: SQUARE * Math.floor(index / 8) })}`;
    });
  }

  /** @returns {void} */
  #drawSquares() {
    const parts = this.#allSquares().flatMap((square) => {
      const { x, y } = this.cornerOf(square);
      const [shade, ink] = ((x + y) / SQUARE) % 2 ? ["dark", "light"] : ["light", "dark"];
      return [
        svg("rect", { x, y, width: SQUARE, height: SQUARE, class: shade }),
        x === 0 && svg("text", { x: 4, y: y + 18, class: ink }, square[1]),
        y === 7 * SQUARE && svg("text", { x: x + 86, y: y + 95, class: ink }, square[0]),
      ];
    });
    fill(this.#squares, ...parts);
  }

  /** @returns {void} */
  #drawMarks() {
    const { pieces, moved, check, selected, targets, cursor } = this.view;
    /** @type {(square: string, kind: string) => SVGElement} */
    const tint = (square, kind) =>
      svg("rect", { ...this.cornerOf(square), width: SQUARE, height: SQUARE, class: kind });
    /** @type {(square: string, kind: string, r: number) => SVGElement} */
    const disc = (square, kind, r) => {
      const { x, y } = this.cornerOf(square);
      return svg("circle", { cx: x + SQUARE / 2, cy: y + SQUARE / 2, r, class: kind });
    };
    fill(
      this.#marks,
      ...moved.map((square) => tint(square, "moved")),
      check && tint(check, "check"),
      selected && tint(selected, "selected"),
      ...targets.map((to) =>
        pieces.has(to) ? disc(to, "target taken", 45) : disc(to, "target", 14),
      ),
      cursor && tint(cursor, "cursor"),
    );
  }

  /**
   * @param {Map<string, string>} before The pieces that were shown until now.
   * @returns {void}
   */
  #drawPieces(before) {
    const { pieces, inverted } = this.view;
    const drawn = this.#allSquares().map((square) => {
      const letter = pieces.get(square);
      return (
        letter && drawPiece(letter, inverted, { ...this.cornerOf(square), "data-square": square })
      );
    });
    fill(this.#pieces, ...drawn);

    const left = [...before].filter(([square, letter]) => pieces.get(square) !== letter);
    const arrived = [...pieces].filter(([square, letter]) => before.get(square) !== letter);
    if (arrived.length > MOST_SLIDES || matchMedia("(prefers-reduced-motion)").matches) return;
    for (const [square, letter] of arrived) {
      const origin = left.find(([, other]) => other === letter)?.[0];
      if (!origin) continue;
      const [from, to] = [this.cornerOf(origin), this.cornerOf(square)];
      const transform = [`translate(${from.x - to.x}px, ${from.y - to.y}px)`, "none"];
      this.pieceOn(square)?.animate({ transform }, SLIDE);
    }
  }

  /**
   * @param {Arrow} arrow
   * @returns {SVGElement}
   */
  #drawArrow({ from, to, kind, width }) {
    const [tail, tip] = [this.cornerOf(from), this.cornerOf(to)];
    const [dx, dy] = [tip.x - tail.x, tip.y - tail.y];
    const [length, half] = [Math.hypot(dx, dy), width / 2];
    const [head, barb] = [16 + 1.5 * width, 10 + 1.1 * width];
    const neck = length - head;
    const d = `M22 ${-half}H${neck}V${-barb}L${length} 0L${neck} ${barb}V${half}H22a1 1 0 0 1 0 ${-width}`;
    const angle = (Math.atan2(dy, dx) * 180) / Math.PI;
    const transform = `translate(${tail.x + SQUARE / 2} ${tail.y + SQUARE / 2}) rotate(${angle})`;
    return svg("path", { d, transform, class: `arrow ${kind}` });
  }
}
