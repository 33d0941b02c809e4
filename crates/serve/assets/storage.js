// What survives a reload. Each tab keeps its own games, and a new tab starts from the latest.

import { setup } from "./api.js";
import { variantName } from "./format.js";

const FORMAT_VERSION = 1;

/**
 * A server that was started for another variant opens with that, and not with the last game.
 * @type {(name: string) => string}
 */
const keyOf = (name) => `berolina/${FORMAT_VERSION}/${variantName(setup.variant)}/${name}`;

/**
 * @param {string} name
 * @param {object} value
 * @returns {void}
 */
export function store(name, value) {
  try {
    for (const storage of [sessionStorage, localStorage])
      storage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // Storage is full or forbidden. The game goes on, until a reload.
  }
}

/**
 * @template Stored, T
 * @param {string} name
 * @param {(stored: Stored) => T} revive
 * @returns {T | null} Null if nothing usable is stored.
 */
export function restore(name, revive) {
  try {
    const text = sessionStorage.getItem(keyOf(name)) ?? localStorage.getItem(keyOf(name));
    return text === null ? null : revive(JSON.parse(text));
  } catch {
    return null;
  }
}
