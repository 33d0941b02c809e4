// Lifting and dropping pieces: by dragging, by two taps, or with the keyboard.

import { pieceName } from "../format.js";
import { SQUARE } from "../shared/board.js";
import { byId, html } from "../shared/dom.js";

/** @import { Board } from "../shared/board.js" */

/**
 * What a view does with pieces. `lift` gives the squares to mark, or null if nothing is lifted.
 * `drop` says whether that was a move, and gets null for a place off the board.
 * @typedef {object} Hand
 * @property {(square: string) => string[] | null} lift
 * @property {(from: string, to: string | null) => boolean} drop
 */

/** @typedef {"pointermove" | "pointerup" | "lostpointercapture"} PointerEventName */

/** @type {Record<string, [number, number] | undefined>} */
const CURSOR_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class BoardInput {
  /** @type {{from: string, wasSelected: boolean} | null} */
  #drag = null;
  #lastPressCounted = false;
  /** @type {string | null} */
  #lastCursor = null;

  /**
   * @param {Board} board
   * @param {Hand} hand
   */
  constructor(board, hand) {
    this.board = board;
    this.hand = hand;
    const root = /** @type {SVGElement} */ (board.root);
    root.tabIndex = 0;
    root.role = "application";
    root.ariaLabel = "Board. The arrow keys choose a square, and Enter lifts or drops a piece.";
    root.addEventListener("pointerdown", (event) => this.#pointerDown(event));
    root.addEventListener("pointermove", (event) => this.#pointerMove(event));
    root.addEventListener("pointerup", (event) => this.#pointerUp(event));
    root.addEventListener("pointercancel", () => this.reset());
    // A finger on an idle square scrolls the page.
    root.addEventListener(
      "touchstart",
      (event) => this.#lastPressCounted && event.preventDefault(),
    );
    // A click gives the board no focus, so that the arrow keys go on stepping through the game.
    root.addEventListener("mousedown", (event) => event.preventDefault());
    root.addEventListener("keydown", (event) => this.#keyDown(event));
    root.addEventListener("focus", () =>
      this.#moveCursor(this.#lastCursor ?? (board.view.flipped ? "e7" : "e2")),
    );
    root.addEventListener("blur", () => board.update({ cursor: null }));
  }

  /** Puts back any piece that is in hand. */
  reset() {
    if (this.#drag) this.#endDrag(this.#drag.from);
    this.board.update({ selected: null, targets: [] });
  }

  /**
   * Drags a picture from outside the board, until the pointer that was pressed is released.
   * @param {PointerEvent} press
   * @param {Element} picture
   * @param {(square: string) => void} onDrop
   * @returns {void}
   */
  carry({ pointerId, target }, picture, onDrop) {
    if (!(target instanceof HTMLElement)) return;
    const size = this.board.root.getBoundingClientRect().width / 8;
    const ghost = html("div", { id: "carried", style: `width: ${size}px` }, picture);
    const drag = new AbortController();
    /** @type {(type: PointerEventName, listener: (event: PointerEvent) => void) => void} */
    const on = (type, listener) => target.addEventListener(type, listener, { signal: drag.signal });
    on("pointermove", ({ clientX, clientY }) => {
      Object.assign(ghost.style, { left: `${clientX}px`, top: `${clientY}px` });
      document.body.append(ghost);
    });
    on("pointerup", (event) => {
      const square = this.board.squareAt(this.#pointOf(event));
      if (square) onDrop(square);
    });
    on("lostpointercapture", () => {
      ghost.remove();
      drag.abort();
    });
    target.setPointerCapture(pointerId);
  }

  /**
   * Drops the selected piece on a square, or else lifts what stands there.
   * @param {string} square
   * @returns {void}
   */
  #press(square) {
    const { selected } = this.board.view;
    this.reset();
    if (selected && selected !== square && this.hand.drop(selected, square)) return;
    const targets = this.hand.lift(square);
    if (targets) this.board.update({ selected: square, targets });
  }

  /**
   * @param {PointerEvent} event
   * @returns {{x: number, y: number}}
   */
  #pointOf(event) {
    const { left, top, width } = this.board.root.getBoundingClientRect();
    const scale = (8 * SQUARE) / width;
    return { x: scale * (event.clientX - left), y: scale * (event.clientY - top) };
  }

  /** @param {PointerEvent} event */
  #pointerDown(event) {
    const square = this.board.squareAt(this.#pointOf(event));
    if (!event.isPrimary || event.button !== 0 || !square) return;
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    const before = this.board.view.selected;
    this.#press(square);
    this.#lastPressCounted = before !== null || this.board.view.selected !== null;
    if (this.board.view.selected !== square) return;
    this.#drag = { from: square, wasSelected: before === square };
    this.board.root.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #pointerMove(event) {
    const piece = this.#drag && this.board.pieceOn(this.#drag.from);
    if (!piece || !event.isPrimary) return;
    const { x, y } = this.#pointOf(event);
    place(piece, { x: x - SQUARE / 2, y: y - SQUARE / 2 });
    // The last is drawn on top.
    if (piece.nextSibling) piece.parentNode?.append(piece);
  }

  /** @param {PointerEvent} event */
  #pointerUp(event) {
    if (!this.#drag || !event.isPrimary) return;
    const { from, wasSelected } = this.#drag;
    const to = this.board.squareAt(this.#pointOf(event));
    this.#endDrag(from);
    if (to !== from || wasSelected) this.reset();
    if (to === from || !this.hand.drop(from, to) || !to) return;
    // It is there already, and need not slide.
    for (const slide of this.board.pieceOn(to)?.getAnimations() ?? []) slide.finish();
  }

  /** @param {string} from */
  #endDrag(from) {
    const piece = this.board.pieceOn(from);
    if (piece) place(piece, this.board.cornerOf(from));
    this.#drag = null;
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const { cursor, selected } = this.board.view;
    const step = CURSOR_KEYS[event.key];
    if (!cursor || event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) {
      const { x, y } = this.board.cornerOf(cursor);
      this.#moveCursor(
        this.board.squareAt({ x: x + SQUARE * step[0], y: y + SQUARE * step[1] }) ?? cursor,
      );
    } else if (event.key === "Enter" || event.key === " ") {
      if (selected === cursor) this.reset();
      else this.#press(cursor);
    } else if (event.key === "Escape") this.reset();
    else return;
    event.preventDefault();
  }

  /** @param {string} cursor */
  #moveCursor(cursor) {
    this.#lastCursor = cursor;
    this.board.update({ cursor });
    const letter = this.board.view.pieces.get(cursor);
    const isTarget = this.board.view.targets.includes(cursor);
    const parts = [cursor, letter && pieceName(letter), isTarget && "legal move"];
    byId("spoken").textContent = parts.filter(Boolean).join(", ");
  }
}

/**
 * @param {SVGElement} piece
 * @param {{x: number, y: number}} corner
 * @returns {void}
 */
function place(piece, { x, y }) {
  piece.setAttribute("x", `${x}`);
  piece.setAttribute("y", `${y}`);
}
