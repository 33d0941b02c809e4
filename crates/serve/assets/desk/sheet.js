// What one view holds. Its methods are the only ways to change that, so each change can be undone.

import { Tree } from "../tree.js";
import { shelve } from "./shelf.js";
import { BOTH, THIS_TAB, store } from "./storage.js";

/** @import { TreeNode } from "../tree.js" */
/** @import { GameData, Side } from "../types.js" */
/** @import { History } from "./history.js" */

/**
 * @typedef {{side: Side, level: number, seed: number}} Terms The user's side, and the engine's settings.
 *
 * @typedef {object} Saved
 * @property {GameData} game
 * @property {number} [place] The default is the end of the main line.
 * @property {boolean} [flipped]
 * @property {Terms} [terms] Those of a game against the engine.
 * @property {string} [origin] Which game of which text it was read from.
 * @property {string} [stamp] What the shelf knows this form of it by.
 *
 * @typedef {"viewed" | "edited" | "displaced"} Change The last is the replacement of some work.
 */

/** @type {(game: GameData) => boolean} */
const holdsWork = ({ moves, comment }) => moves.length > 0 || comment !== "";

export class Sheet {
  /** It grows whenever the game changes. */
  revision = 0;
  /** False if the browser would not keep the last change. */
  isStored = true;
  #history;
  #onChange;

  /**
   * @param {string} name That of its view.
   * @param {Saved} saved
   * @param {History} history
   * @param {(sheet: Sheet, change: Change) => void} onChange
   */
  constructor(name, { game, place, ...rest }, history, onChange) {
    this.name = name;
    this.tree = new Tree(game, place);
    this.extras = rest;
    this.#history = history;
    this.#onChange = onChange;
    store(name, this.json, THIS_TAB);
  }

  get flipped() {
    return this.extras.flipped ?? false;
  }

  /** @returns {Saved} */
  get saved() {
    return { game: this.tree.toData(), place: this.tree.place, ...this.extras };
  }

  get json() {
    return JSON.stringify(this.saved);
  }

  /** @param {TreeNode} node */
  goTo(node) {
    this.tree.current = node;
    this.#publish("viewed");
  }

  flip() {
    this.extras.flipped = !this.flipped;
    this.#publish("viewed");
  }

  /**
   * Changes the game, as a step that can be undone.
   * @param {string} label What is done, in words that can follow "Undo".
   * @param {(tree: Tree) => void} change
   * @param {object | null} [series] Successive changes with the same one are undone together.
   * @returns {void}
   */
  edit(label, change, series = null) {
    const before = this.json;
    this.#apply(change, () => this.#history.record(this.name, label, before, series));
  }

  /**
   * Changes the game as a consequence of the last step, as the engine's reply does.
   * @param {(tree: Tree) => void} change
   * @returns {void}
   */
  amend(change) {
    this.#apply(change, () => {});
  }

  /**
   * Takes another game, as a step that can be undone.
   * @param {string} label
   * @param {Saved} saved
   * @returns {void}
   */
  replace(label, saved) {
    const before = this.saved;
    this.#load({ flipped: this.flipped, ...saved });
    const [old, now] = [before, this.saved].map(({ game, terms }) => JSON.stringify([game, terms]));
    if (old === now) return this.#publish("viewed");
    this.#history.record(this.name, label, JSON.stringify(before), null);
    this.#shelve(before);
    this.#stamp();
    return this.#publish(holdsWork(before.game) ? "displaced" : "edited");
  }

  /** @param {"undo" | "redo"} way The history's next step that way must be this sheet's. */
  travel(way) {
    this.#load(JSON.parse(this.#history.travel(way, this.json)));
    this.#publish("edited");
  }

  /**
   * @param {(tree: Tree) => void} change
   * @param {() => void} record
   * @returns {void}
   */
  #apply(change, record) {
    const before = JSON.stringify(this.tree.toData());
    change(this.tree);
    if (JSON.stringify(this.tree.toData()) === before) return this.#publish("viewed");
    this.revision++;
    record();
    this.#stamp();
    return this.#publish("edited");
  }

  /** @param {Saved} saved */
  #load({ game, place, ...rest }) {
    this.tree = new Tree(structuredClone(game), place);
    this.extras = rest;
    this.revision++;
  }

  #stamp() {
    const superseded = this.extras.stamp;
    this.extras.stamp = crypto.randomUUID();
    this.#shelve(this.saved, superseded);
  }

  /**
   * @param {Saved} saved
   * @param {string} [superseded]
   * @returns {void}
   */
  #shelve(saved, superseded) {
    if (holdsWork(saved.game)) shelve(this.name, saved, superseded);
  }

  /** @param {Change} change Looking at a game does not make it the one that a new tab opens. */
  #publish(change) {
    this.isStored = store(this.name, this.json, change === "viewed" ? THIS_TAB : BOTH);
    this.#onChange(this, change);
  }
}
