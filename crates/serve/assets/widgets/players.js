// The players' names, above and below a board.

import { SIDES } from "../format.js";
import { byId } from "../shared/dom.js";

/** @import { Side } from "../types.js" */

/**
 * @param {string} view
 * @param {string[]} players
 * @param {boolean} flipped
 * @param {Side | false} toMove
 * @returns {void}
 */
export function showPlayers(view, players, flipped, toMove) {
  (flipped ? SIDES : SIDES.toReversed()).forEach((side, row) => {
    const bar = byId(`${view}-${row ? "bottom" : "top"}`);
    bar.className = `player ${row ? "bottom" : "top"} ${side} ${side === toMove ? "to-move" : ""}`;
    bar.textContent = players[SIDES.indexOf(side)];
  });
}
