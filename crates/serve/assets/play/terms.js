// The terms of a game against the engine, and the names and tags that follow from them.

import { setup } from "../api.js";
import { SIDES } from "../format.js";

/** @import { Saved, Terms } from "../desk/sheet.js" */
/** @import { GameData, Side } from "../types.js" */

/** @type {Terms} */
export const USUAL_TERMS = { side: "white", level: 3, seed: 0 };

/** @type {(engine: string, level: number) => string} */
export const engineName = (engine, level) =>
  `${engine}, level ${level} (${setup.levels[level - 1]})`;

/**
 * @param {GameData} game
 * @param {Side} [side]
 * @param {number} [level]
 * @returns {Saved}
 */
export function againstEngine(game, side = USUAL_TERMS.side, level = USUAL_TERMS.level) {
  const players = SIDES.map((each) => (each === side ? "You" : engineName("Engine", level)));
  const today = new Date().toLocaleDateString("sv").replaceAll("-", ".");
  const tags = [
    ["Event", "Casual game"],
    ["Date", today],
  ];
  const terms = { side, level, seed: Math.floor(Math.random() * 2 ** 32) };
  return { game: { ...game, players, tags }, terms, flipped: side === "black" };
}
