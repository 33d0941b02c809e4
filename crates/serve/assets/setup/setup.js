// Setting up a position, piece by piece. It may be illegal until it leaves this view.

import { visit } from "../address.js";
import { openInAnalysis } from "../analyse/open.js";
import { setup } from "../api.js";
import { invertedPawns, piecesOf, placementOf } from "../format.js";
import { messageOf } from "../notice.js";
import { offerGame } from "../play/new-game.js";
import { Board } from "../shared/board.js";
import { byId, svg } from "../shared/dom.js";
import { Task } from "../task.js";
import { checkedGame, emptyGame } from "../tree.js";
import { BoardInput } from "../widgets/board-input.js";
import { Lessons, explain } from "../widgets/lessons.js";
import { pieceIcon } from "../widgets/piece-icon.js";
import { RulesPicker } from "../widgets/rules-picker.js";
import { fieldOf, possibleRights, rightsIn } from "./castling.js";
import { ERASE, MOVE, drawPalette } from "./palette.js";

/** @import { Sheet } from "../desk/sheet.js" */
/** @import { GameData, Variant } from "../types.js" */

/** @typedef {{variant: Variant, pieces: Map<string, string>, turn: string, rights: string[]}} Draft */

const KINGS_ONLY = "4k3/8/8/8/8/8/8/4K3";

export class SetupView {
  #board = new Board(byId("setup-board").appendChild(svg("svg")));
  #input = new BoardInput(this.#board, {
    lift: (square) => this.#lift(square),
    drop: (from, to) => this.#drop(from, to),
  });
  #picker = new RulesPicker(byId("setup-rules"), (variant) =>
    this.#check(explain(variant), () => this.#change({ variant })),
  );
  #lessons = new Lessons(byId("setup-lessons"));
  #turn = /** @type {HTMLSelectElement} */ (byId("setup-turn"));
  #rights = [...byId("setup-castling").querySelectorAll("input")];
  #checking = new Task();
  #tool = MOVE;

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    const actions = {
      "setup-start": () => this.#change({ pieces: piecesOf(setup.start), rights: [..."KQkq"] }),
      "setup-clear": () => this.#change({ pieces: piecesOf(KINGS_ONLY) }),
      "setup-flip": () => sheet.flip(),
      "setup-cancel": () => visit("analyse"),
      "setup-analyse": () =>
        this.#finish((game) => openInAnalysis({ game, flipped: sheet.flipped })),
      "setup-play": () =>
        this.#finish(({ variant, start }) => offerGame({ variant, fen: start.fen })),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    byId("setup-palette").addEventListener("pointerdown", (event) => this.#dragFromPalette(event));
    byId("setup-palette").addEventListener("change", ({ target }) => {
      this.#tool = /** @type {HTMLInputElement} */ (target).value;
      this.draw();
    });
    this.#turn.addEventListener("change", () => this.#change({ turn: this.#turn.value }));
    byId("setup-castling").addEventListener("change", () =>
      this.#change({ rights: this.#rights.filter((box) => box.checked).map((box) => box.value) }),
    );
  }

  draw() {
    const { variant, pieces, turn, rights } = this.#draft;
    const [inverted, possible] = [invertedPawns(variant), possibleRights(pieces, variant)];
    this.#input.reset();
    this.#board.update({ pieces, inverted, flipped: this.sheet.flipped });
    drawPalette(this.#tool, inverted);
    this.#picker.variant = variant;
    this.#lessons.show(variant);
    this.#turn.value = turn;
    for (const box of this.#rights) {
      box.disabled = !possible.includes(box.value);
      box.checked = rights.includes(box.value);
    }
    byId("setup-fen").textContent = this.sheet.tree.root.step.fen;
    byId("setup-error").replaceChildren();
  }

  leave() {
    this.#input.reset();
    this.#checking.stop();
  }

  /** @returns {Draft} */
  get #draft() {
    const { variant, fen } = this.sheet.tree.soFar();
    const [pieces, [, turn, castling]] = [piecesOf(fen), fen.split(" ")];
    return { variant, pieces, turn, rights: rightsIn(castling, pieces) };
  }

  /** @param {Partial<Draft>} changes */
  #change(changes) {
    const { variant, pieces, turn, rights } = { ...this.#draft, ...changes };
    const castling = possibleRights(pieces, variant).filter((right) => rights.includes(right));
    const before = variant.changes?.includes("960")
      ? this.sheet.tree.root.step.fen.split(" ")[2]
      : "";
    const fen = `${placementOf(pieces)} ${turn} ${fieldOf(castling, pieces, before)} - 0 1`;
    this.sheet.replace("the change to the position", { game: emptyGame({ variant, fen }) });
  }

  /** @param {PointerEvent} event */
  #dragFromPalette(event) {
    const { target } = event;
    if (!(target instanceof HTMLInputElement) || [MOVE, ERASE].includes(target.value)) return;
    const icon = pieceIcon(target.value, this.#board.view.inverted);
    this.#input.carry(event, icon, (square) =>
      this.#change({ pieces: this.#draft.pieces.set(square, target.value) }),
    );
  }

  /**
   * With a piece as the tool, a press places it, or removes it if it is there already.
   * @param {string} square
   * @returns {string[] | null}
   */
  #lift(square) {
    const { pieces } = this.#draft;
    if (this.#tool === MOVE) return pieces.has(square) ? [] : null;
    if (this.#tool === ERASE || pieces.get(square) === this.#tool) pieces.delete(square);
    else pieces.set(square, this.#tool);
    this.#change({ pieces });
    return null;
  }

  /**
   * @param {string} from
   * @param {string | null} to
   * @returns {boolean}
   */
  #drop(from, to) {
    const { pieces } = this.#draft;
    if (to) pieces.set(to, pieces.get(from) ?? "");
    pieces.delete(from);
    this.#change({ pieces });
    return true;
  }

  /** @param {(game: GameData) => void} next Called if the position is legal. */
  #finish(next) {
    this.#check(checkedGame({ ...this.sheet.tree.soFar(), variant: this.#picker.variant }), next);
  }

  /**
   * @template T
   * @param {Promise<T>} answer The server's.
   * @param {(answer: T) => void} next
   * @returns {void}
   */
  #check(answer, next) {
    this.#checking.start(
      async (signal) => {
        const value = await answer;
        signal.throwIfAborted();
        next(value);
      },
      (error) => {
        this.draw();
        byId("setup-error").textContent = messageOf(error);
        byId("setup-error").scrollIntoView({ block: "nearest" });
      },
    );
  }
}
