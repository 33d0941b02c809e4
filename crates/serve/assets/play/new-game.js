// The dialog in which a game's rules, side, level and start are chosen.

import { visit } from "../address.js";
import { setup } from "../api.js";
import { sheets } from "../desk/desk.js";
import { SIDES, turnOf } from "../format.js";
import { messageOf } from "../notice.js";
import { byId, fill } from "../shared/dom.js";
import { Task } from "../task.js";
import { checkedGame, newGame } from "../tree.js";
import { Lessons } from "../widgets/lessons.js";
import { RulesPicker } from "../widgets/rules-picker.js";
import { USUAL_TERMS, againstEngine } from "./terms.js";

/** @import { Variant } from "../types.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("new-game"));
const form = /** @type {HTMLFormElement} */ (byId("new-game-form"));
const levels = /** @type {HTMLSelectElement} */ (byId("new-game-level"));
const fenField = /** @type {HTMLInputElement} */ (byId("new-game-fen"));
const lessons = new Lessons(byId("new-game-lessons"));
const picker = new RulesPicker(byId("new-game-rules"), (variant) => lessons.show(variant));
const starting = new Task();

fill(levels, ...setup.levels.map((name, at) => new Option(`${at + 1} · ${name}`)));
byId("new-game-cancel").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => dialog.open || starting.stop());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  starting.start(start, (error) => (byId("new-game-error").textContent = messageOf(error)));
});

/**
 * Opens the dialog. From a given position, the user is offered the side to move.
 * @param {{variant: Variant, fen?: string}} start
 * @returns {void}
 */
export function offerGame({ variant, fen = "" }) {
  const { side, level } = sheets.play.extras.terms ?? USUAL_TERMS;
  picker.variant = variant;
  lessons.show(variant);
  fenField.value = fen;
  levels.selectedIndex = level - 1;
  /** @type {RadioNodeList} */ (form.elements.namedItem("side")).value = fen ? turnOf(fen) : side;
  byId("new-game-error").replaceChildren();
  dialog.showModal();
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
async function start(signal) {
  const [{ variant }, fen] = [picker, fenField.value.trim()];
  const game = await (fen ? checkedGame({ variant, fen }) : newGame(variant));
  signal.throwIfAborted();
  const chosen = SIDES.find((side) => side === new FormData(form).get("side"));
  const side = chosen ?? SIDES[Math.round(Math.random())];
  dialog.close();
  visit("play");
  sheets.play.replace("the new game", againstEngine(game, side, levels.selectedIndex + 1));
}
