// The latest form of each game that any tab has worked on, so that no tab can lose another's.

import { ALL_TABS, restore, storeList } from "./storage.js";

/** @import { Saved } from "./sheet.js" */

/** @typedef {{sheet: string, time: number, saved: Saved}} Shelved */

const MOST_GAMES = 50;

/** @type {() => Shelved[]} The latest first. */
export const shelvedGames = () =>
  restore("shelf", (/** @type {Shelved[]} */ games) => [...games], ALL_TABS) ?? [];

/**
 * @param {string} sheet
 * @param {Saved} saved
 * @param {string} [superseded] The stamp of the form from which it was made.
 * @returns {void}
 */
export function shelve(sheet, saved, superseded) {
  const game = JSON.stringify(saved.game);
  /** @type {(other: Shelved) => boolean} */
  const isOutdated = (other) =>
    other.sheet === sheet &&
    ((!!superseded && other.saved.stamp === superseded) ||
      (other.saved.game.moves.length === saved.game.moves.length &&
        JSON.stringify(other.saved.game) === game));
  const games = [
    { sheet, time: Date.now(), saved },
    ...shelvedGames().filter((it) => !isOutdated(it)),
  ];
  storeList(
    "shelf",
    Math.min(games.length, MOST_GAMES),
    (length) => games.slice(0, length),
    ALL_TABS,
  );
}
