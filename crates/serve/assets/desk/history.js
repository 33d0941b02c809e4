// The one history of undo: each state that a view had before a change, kept through a reload.

import { BOTH, THIS_TAB, restore, storeList } from "./storage.js";

/**
 * A state is JSON, cut into pieces that are each about a move. Successive states share most of them.
 * @typedef {{sheet: string, label: string, pieces: string[]}} Entry
 * @typedef {{sheet: string, label: string, places: number[]}} Packed
 */

const MOST_STEPS = 500;

/** @type {(sheet: string, label: string, json: string) => Entry} */
const entryOf = (sheet, label, json) => ({
  sheet,
  label,
  pieces: json.split(/(?="(?:parent|step)":)/),
});

export class History {
  /** @type {Record<"undo" | "redo", Entry[]>} The next of each is last. */
  #stacks = { undo: [], redo: [] };
  /** @type {object | null} */
  #series = null;

  constructor() {
    restore("history", (/** @type {{pool: string[], undo: Packed[], redo: Packed[]}} */ stored) => {
      /** @type {(packed: Packed) => Entry} */
      const unpack = ({ places, ...rest }) => ({
        ...rest,
        pieces: places.map((at) => stored.pool[at]),
      });
      this.#stacks = { undo: stored.undo.map(unpack), redo: stored.redo.map(unpack) };
    });
    this.#store(THIS_TAB);
  }

  /**
   * @param {string} sheet
   * @param {string} label What was done, in words that can follow "Undo".
   * @param {string} before
   * @param {object | null} series Successive changes with the same one are undone together.
   * @returns {void}
   */
  record(sheet, label, before, series) {
    if (series && series === this.#series) return;
    this.#series = series;
    const undo = [...this.#stacks.undo, entryOf(sheet, label, before)].slice(-MOST_STEPS);
    this.#stacks = { undo, redo: [] };
    this.#store(BOTH);
  }

  /**
   * @param {"undo" | "redo"} way
   * @returns {{sheet: string, label: string} | undefined}
   */
  next(way) {
    return this.#stacks[way].at(-1);
  }

  /**
   * Takes a step that `next` has shown to exist.
   * @param {"undo" | "redo"} way
   * @param {string} present The state of that step's sheet.
   * @returns {string} The state that it is to have.
   */
  travel(way, present) {
    const [{ sheet, label, pieces }] = this.#stacks[way].splice(-1);
    this.#stacks[way === "undo" ? "redo" : "undo"].push(entryOf(sheet, label, present));
    this.#series = null;
    this.#store(BOTH);
    return pieces.join("");
  }

  /**
   * @param {string} sheet
   * @returns {Generator<string>} Its earlier states, from the latest back.
   */
  *statesOf(sheet) {
    for (const entry of this.#stacks.undo.toReversed())
      if (entry.sheet === sheet) yield entry.pieces.join("");
  }

  /** @param {import("./storage.js").Place[]} places */
  #store(places) {
    const { undo, redo } = this.#stacks;
    /** @type {(length: number) => object} */
    const shortened = (length) => {
      /** @type {Map<string, number>} */
      const pool = new Map();
      /** @type {(piece: string) => number} */
      const placeOf = (piece) => pool.get(piece) ?? pool.set(piece, pool.size).size - 1;
      /** @type {(stack: Entry[]) => Packed[]} */
      const pack = (stack) =>
        stack
          .slice(Math.max(0, stack.length - length))
          .map(({ sheet, label, pieces }) => ({ sheet, label, places: pieces.map(placeOf) }));
      return { undo: pack(undo), redo: pack(redo), pool: [...pool.keys()] };
    };
    storeList("history", Math.max(undo.length, redo.length), shortened, places);
  }
}
