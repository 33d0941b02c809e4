// The ways into the analysis board: a FEN, pasted PGN, or a file.

import { importGame } from "../api.js";
import { messageOf } from "../notice.js";
import { byId, fill } from "../shared/dom.js";
import { isForField } from "../widgets/navigation.js";

/** @import { GameData, Variant } from "../types.js" */

export class ImportPanel {
  #fen = /** @type {HTMLInputElement} */ (byId("import-fen"));
  #text = /** @type {HTMLTextAreaElement} */ (byId("import-text"));
  #file = /** @type {HTMLInputElement} */ (byId("import-file"));
  #games = /** @type {HTMLSelectElement} */ (byId("import-games"));
  /** @type {[Blob | string, Variant] | null} */
  #source = null;

  /**
   * @param {{variant: Variant}} board It gives the variant of text that names none.
   * @param {(game: GameData) => void} onGame
   */
  constructor(board, onGame) {
    this.onGame = onGame;
    for (const field of [this.#fen, this.#text]) {
      field.form?.addEventListener("submit", (event) => {
        event.preventDefault();
        this.#read(field.value, board.variant);
      });
    }
    this.#fen.addEventListener("focus", () => this.#fen.select());
    byId("import-open").addEventListener("click", () => this.#file.click());
    this.#file.addEventListener("change", () => {
      this.#text.value = "";
      for (const file of this.#file.files ?? []) this.#read(file, board.variant);
      this.#file.value = "";
    });
    this.#games.addEventListener(
      "change",
      () => this.#source && this.#read(...this.#source, this.#games.selectedIndex),
    );
    addEventListener("paste", (event) => {
      if (isForField(event) || this.#text.closest("[hidden]")) return;
      this.#text.value = event.clipboardData?.getData("text") ?? "";
      this.#read(this.#text.value, board.variant);
    });
  }

  /** @param {string} fen */
  showFen(fen) {
    this.#fen.value = fen;
  }

  /** Forgets the games and the message of the last text. */
  clear() {
    this.#games.hidden = true;
    byId("import-message").replaceChildren();
  }

  /**
   * @param {Blob | string} text
   * @param {Variant} variant
   * @param {number} [index]
   * @returns {Promise<void>}
   */
  async #read(text, variant, index = 0) {
    const message = byId("import-message");
    try {
      const { game, games, notes } = await importGame(text, variant, index);
      if (game) this.onGame(game);
      this.#source = [text, variant];
      fill(this.#games, ...games.map((label, at) => new Option(`${at + 1}. ${label}`)));
      this.#games.selectedIndex = index;
      this.#games.hidden = games.length < 2;
      message.className = game ? "quiet" : "error";
      message.textContent = notes.join("\n");
      if (!game) message.scrollIntoView({ block: "nearest" });
      if (games.length < 2) /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
      if (games.length < 2 && notes.length === 0) scrollTo(0, 0);
    } catch (error) {
      message.className = "error";
      message.textContent = messageOf(error);
      message.scrollIntoView({ block: "nearest" });
    }
  }
}
