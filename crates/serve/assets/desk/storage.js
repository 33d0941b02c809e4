// What survives a reload. Each tab keeps its own, and a new tab starts from what was changed last.

import { setup } from "../api.js";
import { variantName } from "../format.js";

const FORMAT_VERSION = 1;
/** A browser gives a site about five million characters, and two lists share them. */
const LIST_CHARACTERS = 1_500_000;

/** @typedef {"sessionStorage" | "localStorage"} Place */
/** @type {Place[][]} */
export const [THIS_TAB, ALL_TABS, BOTH] = [
  ["sessionStorage"],
  ["localStorage"],
  ["sessionStorage", "localStorage"],
];

/**
 * A server that was started for another variant opens with that, and not with the last game.
 * @type {(name: string) => string}
 */
const keyOf = (name) => `berolina/${FORMAT_VERSION}/${variantName(setup.variant)}/${name}`;

/**
 * @param {string} name
 * @param {string} json
 * @param {Place[]} places
 * @returns {boolean} False if storage is full or forbidden.
 */
export function store(name, json, places = BOTH) {
  try {
    for (const place of places) window[place].setItem(keyOf(name), json);
    return true;
  } catch {
    return false;
  }
}

/**
 * Stores as much of a list as there is room for.
 * @param {string} name
 * @param {number} length
 * @param {(length: number) => object} shortened
 * @param {Place[]} places
 * @returns {void}
 */
export function storeList(name, length, shortened, places) {
  for (let kept = length; kept >= 0; kept = Math.ceil(0.75 * kept) - 1) {
    const json = JSON.stringify(shortened(kept));
    if (json.length <= LIST_CHARACTERS && store(name, json, places)) return;
  }
}

/**
 * @template Stored, T
 * @param {string} name
 * @param {(stored: Stored) => T} revive
 * @param {Place[]} places The first that has it counts.
 * @returns {T | null} Null if nothing usable is stored.
 */
export function restore(name, revive, places = BOTH) {
  try {
    const json = places.map((place) => window[place].getItem(keyOf(name))).find(Boolean);
    return json ? revive(JSON.parse(json)) : null;
  } catch {
    return null;
  }
}
