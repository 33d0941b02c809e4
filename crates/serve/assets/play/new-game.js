// The dialog in which a game's pawns, side, level and start are chosen.

import { setup } from "../api.js";
import { SIDES } from "../format.js";
import { messageOf } from "../notice.js";
import { byId, fill } from "../shared/dom.js";
import { checkedGame } from "../tree.js";
import { VariantPicker } from "../widgets/pawns.js";

/** @import { GameData, Side, Start } from "../types.js" */

export class NewGameDialog {
  #dialog = /** @type {HTMLDialogElement} */ (byId("new-game"));
  #form = /** @type {HTMLFormElement} */ (byId("new-game-form"));
  #level = /** @type {HTMLSelectElement} */ (byId("new-game-level"));
  #fen = /** @type {HTMLInputElement} */ (byId("new-game-fen"));
  #picker = new VariantPicker(byId("new-game-variant"));

  /** @param {(game: GameData, side: Side, level: number) => void} onStart */
  constructor(onStart) {
    fill(this.#level, ...setup.levels.map((name, at) => new Option(`${at + 1} · ${name}`)));
    byId("new-game-cancel").addEventListener("click", () => this.#dialog.close());
    this.#form.addEventListener("submit", async (event) => {
      event.preventDefault();
      try {
        const game = await checkedGame({
          variant: this.#picker.variant,
          fen: this.#fen.value.trim() || setup.start,
        });
        const chosen = SIDES.find((side) => side === new FormData(this.#form).get("side"));
        this.#dialog.close();
        onStart(game, chosen ?? SIDES[Math.round(Math.random())], this.#level.selectedIndex + 1);
      } catch (error) {
        byId("new-game-error").textContent = messageOf(error);
      }
    });
  }

  /**
   * @param {Start} start
   * @param {Side} side
   * @param {number} level
   * @returns {void}
   */
  open({ variant, fen }, side, level) {
    this.#picker.variant = variant;
    this.#fen.value = fen === setup.start ? "" : fen;
    this.#level.selectedIndex = level - 1;
    /** @type {RadioNodeList} */ (this.#form.elements.namedItem("side")).value = side;
    byId("new-game-error").replaceChildren();
    this.#dialog.showModal();
  }
}
