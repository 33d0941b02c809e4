// All of the user's work in this tab: a sheet for each view with a board, and their one history.

import { setup } from "../api.js";
import { againstEngine } from "../play/terms.js";
import { Tree, emptyGame, newGame } from "../tree.js";
import { History } from "./history.js";
import { Sheet } from "./sheet.js";
import { THIS_TAB, restore } from "./storage.js";

/** @import { Start } from "../types.js" */
/** @import { Change, Saved } from "./sheet.js" */

/** Whether this tab has shown the page before. */
export const isReloaded = restore("history", () => true, THIS_TAB) ?? false;
export const history = new History();

/** @type {((sheet: Sheet, change: Change) => void)[]} */
export const listeners = [];

/**
 * Version 0.1 stored a setup as a bare position, and the way that Play's board faced in its terms.
 * @param {Saved & Start & {terms?: {flipped?: boolean}}} stored
 * @returns {Saved}
 */
function revive({ variant, fen, ...saved }) {
  const game = new Tree(saved.game ?? emptyGame({ variant, fen })).toData();
  return { flipped: saved.terms?.flipped, ...saved, game };
}

/** @type {(name: string, fresh: Saved) => Sheet} */
const open = (name, fresh) =>
  new Sheet(name, restore(name, revive) ?? fresh, history, (...event) =>
    listeners.forEach((listener) => listener(...event)),
  );

const game = await newGame(setup.variant);

/** @type {Record<string, Sheet>} */
export const sheets = {
  play: open("play", againstEngine(game)),
  analyse: open("analyse", { game: structuredClone(game) }),
  setup: open("setup", { game: structuredClone(game) }),
};
