// Setting up a position, piece by piece.

import { setup } from "../api.js";
import { invertedPawns, pieceName, piecesOf, placementOf } from "../format.js";
import { messageOf } from "../notice.js";
import { Board } from "../shared/board.js";
import { byId, fill, html, svg } from "../shared/dom.js";
import { restore, store } from "../storage.js";
import { checkedGame } from "../tree.js";
import { BoardInput } from "../widgets/board-input.js";
import { VariantPicker, pieceIcon } from "../widgets/pawns.js";

/** @import { GameData, Handover, Start } from "../types.js" */

/** The tools that place no piece. */
const [MOVE, ERASE] = ["move", "erase"];
/** @type {Record<string, string[]>} The squares of the king and the rook behind each right. */
const CASTLING = { K: ["e1", "h1"], Q: ["e1", "a1"], k: ["e8", "h8"], q: ["e8", "a8"] };

export class SetupView {
  #board = new Board(byId("setup-board").appendChild(svg("svg")));
  #input = new BoardInput(this.#board, {
    lift: (square) => this.#lift(square),
    drop: (from, to) => this.#drop(from, to),
  });
  #picker = new VariantPicker(byId("setup-variant"), () => this.enter());
  #turn = /** @type {HTMLSelectElement} */ (byId("setup-turn"));
  #rights = [...byId("setup-castling").querySelectorAll("input")];
  #tool = MOVE;

  /** @param {Handover} handover */
  constructor(handover) {
    this.open({ variant: setup.variant, fen: setup.start }, false);
    restore("setup", (/** @type {Start & {flipped: boolean}} */ stored) =>
      this.open(stored, stored.flipped),
    );
    const actions = {
      "setup-start": () => this.#place(piecesOf(setup.start), "KQkq"),
      "setup-clear": () =>
        this.#place(
          new Map([
            ["e1", "K"],
            ["e8", "k"],
          ]),
        ),
      "setup-flip": () => this.#board.update({ flipped: !this.#board.view.flipped }),
      "setup-analyse": () =>
        this.#finish((game) => handover.analyse(game, this.#board.view.flipped)),
      "setup-play": () =>
        this.#finish(({ variant, start }) => handover.play({ variant, fen: start.fen })),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    byId("setup-palette").addEventListener("pointerdown", (event) => this.#dragFromPalette(event));
    for (const field of [this.#turn, ...this.#rights])
      field.addEventListener("change", () => this.enter());
  }

  /**
   * @param {Start} start
   * @param {boolean} flipped
   * @returns {void}
   */
  open({ variant, fen }, flipped) {
    const [, turn, rights] = fen.split(" ");
    this.#picker.variant = variant;
    this.#turn.value = turn;
    for (const box of this.#rights) box.checked = rights.includes(box.value);
    this.#board.update({ pieces: piecesOf(fen), flipped });
  }

  enter() {
    const inverted = invertedPawns(this.#picker.variant);
    const buttons = [MOVE, ..."KQRBNP".split(""), ERASE, ..."kqrbnp".split("")].map((tool) => {
      const label = { [MOVE]: "Move pieces", [ERASE]: "Remove pieces" }[tool] ?? pieceName(tool);
      const icon =
        tool.length > 1
          ? svg("svg", { class: "icon" }, svg("use", { href: `#icon-${tool}` }))
          : pieceIcon(tool, inverted);
      const attributes = {
        type: "radio",
        name: "tool",
        value: tool,
        "aria-label": label,
        checked: tool === this.#tool,
      };
      return html(
        "label",
        { title: label },
        html("input", { ...attributes, onchange: () => this.#take(tool) }),
        icon,
      );
    });
    fill(byId("setup-palette"), ...buttons);
    this.#place(this.#board.view.pieces);
  }

  leave() {
    this.#input.reset();
  }

  /** @returns {Start} */
  get #start() {
    const rights = this.#rights.filter((box) => box.checked).map((box) => box.value);
    const placement = placementOf(this.#board.view.pieces);
    const fen = `${placement} ${this.#turn.value} ${rights.toSorted().join("") || "-"} - 0 1`;
    return { variant: this.#picker.variant, fen };
  }

  /** @param {string} tool */
  #take(tool) {
    this.#tool = tool;
    this.#input.reset();
  }

  /** @param {PointerEvent} event */
  #dragFromPalette(event) {
    const { target } = event;
    if (!(target instanceof HTMLInputElement) || [MOVE, ERASE].includes(target.value)) return;
    const icon = pieceIcon(target.value, invertedPawns(this.#picker.variant));
    this.#input.carry(event, icon, (square) =>
      this.#place(new Map(this.#board.view.pieces).set(square, target.value)),
    );
  }

  /**
   * With a piece as the tool, a press places it, or removes it if it is there already.
   * @param {string} square
   * @returns {string[] | null}
   */
  #lift(square) {
    const pieces = new Map(this.#board.view.pieces);
    if (this.#tool === MOVE) return pieces.has(square) ? [] : null;
    if (this.#tool === ERASE || pieces.get(square) === this.#tool) pieces.delete(square);
    else pieces.set(square, this.#tool);
    this.#place(pieces);
    return null;
  }

  /**
   * @param {string} from
   * @param {string | null} to
   * @returns {boolean}
   */
  #drop(from, to) {
    const pieces = new Map(this.#board.view.pieces);
    if (to) pieces.set(to, pieces.get(from) ?? "");
    pieces.delete(from);
    this.#place(pieces);
    return true;
  }

  /**
   * @param {Map<string, string>} pieces
   * @param {string} [granted] Castling rights to tick.
   * @returns {void}
   */
  #place(pieces, granted = "") {
    const usual = piecesOf(setup.start);
    this.#board.update({ pieces, inverted: invertedPawns(this.#picker.variant) });
    for (const box of this.#rights) {
      box.disabled = CASTLING[box.value].some((square) => pieces.get(square) !== usual.get(square));
      box.checked = !box.disabled && (box.checked || granted.includes(box.value));
    }
    byId("setup-fen").textContent = this.#start.fen;
    byId("setup-error").replaceChildren();
    store("setup", { ...this.#start, flipped: this.#board.view.flipped });
  }

  /**
   * @param {(game: GameData) => void} next Called if the position is legal.
   * @returns {Promise<void>}
   */
  async #finish(next) {
    try {
      next(await checkedGame(this.#start));
    } catch (error) {
      byId("setup-error").textContent = messageOf(error);
    }
  }
}
