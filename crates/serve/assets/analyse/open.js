// Taking a game to the analysis board from another view.

import { visit } from "../address.js";
import { sheets } from "../desk/desk.js";

/** @import { Saved } from "../desk/sheet.js" */

/**
 * @param {Saved} saved
 * @returns {void}
 */
export function openInAnalysis({ game, place, flipped = false }) {
  visit("analyse");
  sheets.analyse.replace("opening a game for analysis", { game, place, flipped });
}
