// Saving a game as a PGN file.

import { exportGame } from "../api.js";
import { variantName } from "../format.js";
import { notify } from "../notice.js";
import { html } from "../shared/dom.js";

/** @import { GameData } from "../types.js" */

/**
 * @param {GameData} game
 * @returns {Promise<void>}
 */
export async function savePgn(game) {
  try {
    const { pgn } = await exportGame(game);
    const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
    html("a", { href, download: `${variantName(game.variant)}.pgn` }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    notify(error);
  }
}
