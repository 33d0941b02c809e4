// A game with its variations, and the place in it that is on the board.

import { describe, drawStart, getSteps } from "./api.js";
import { describeOutcome } from "./format.js";

/** @import { GameData, GameSoFar, Notes, Prospects, Start, Step, Variant } from "./types.js" */

/**
 * A position, with the move that led to it. The first child continues the line.
 * @typedef {object} TreeNode
 * @property {Step} step
 * @property {Notes} notes
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children
 * @property {Prospects} [prospects] Once the server has been asked.
 */

/** @type {(step: Step, parent: TreeNode | null, notes?: Notes) => TreeNode} */
const newNode = (step, parent, notes = { comment: "" }) => ({ step, notes, parent, children: [] });

/**
 * A game without moves.
 * @param {Start} start
 * @param {string | null} [check]
 * @returns {GameData}
 */
export function emptyGame({ variant, fen }, check = null) {
  const start = { uci: "", san: "", fen, check };
  return {
    variant,
    start,
    comment: "",
    moves: [],
    players: ["", ""],
    tags: [],
    result: "*",
    ending: "",
  };
}

/**
 * A game from a FEN and moves that the server must first accept.
 * @param {Start & {moves?: string[]}} line
 * @returns {Promise<GameData>}
 */
export async function checkedGame({ variant, fen, moves = [] }) {
  const [start, ...steps] = await getSteps({ variant, fen, moves });
  const line = steps.map((step, at) => ({ parent: at > 0 ? at - 1 : null, step, comment: "" }));
  return { ...emptyGame({ variant, fen: start.fen }, start.check), moves: line };
}

/** @type {(variant: Variant) => Promise<GameData>} */
export const newGame = async (variant) =>
  emptyGame({ variant, fen: (await drawStart(variant)).fen });

export class Tree {
  /**
   * @param {GameData} game
   * @param {number} [place] What `place` was, or else the end of the main line.
   */
  constructor(
    { variant, start, comment, data, moves, players, tags, result, ending, detail },
    place,
  ) {
    this.variant = variant;
    this.header = { players, tags, result, ending, detail };
    this.root = newNode(start, null, { comment, data });
    /** @type {TreeNode[]} */
    const nodes = [];
    for (const { parent, step, ...notes } of moves) {
      const before = parent === null ? this.root : nodes[parent];
      nodes.push(newNode(step, before, notes));
      before.children.push(nodes[nodes.length - 1]);
    }
    this.current = place === undefined ? this.end() : (nodes[place] ?? this.root);
  }

  /** The current node's place among the moves of `toData`, or -1 at the start. */
  get place() {
    return this.#moves().indexOf(this.current);
  }

  /** @returns {GameData} */
  toData() {
    const nodes = this.#moves();
    const places = new Map(nodes.map((node, place) => [node, place]));
    const moves = nodes.map(({ step, notes, parent }) => {
      return { parent: places.get(parent ?? this.root) ?? null, step, ...notes };
    });
    const { comment, data } = this.root.notes;
    return { variant: this.variant, start: this.root.step, comment, data, moves, ...this.header };
  }

  /** @returns {TreeNode[]} Every node but the root, each after its parent. */
  #moves() {
    const nodes = [...this.root.children];
    for (const node of nodes) nodes.push(...node.children);
    return nodes;
  }

  /**
   * @param {TreeNode} [from]
   * @returns {TreeNode[]} That node, and its line to the end.
   */
  line(from = this.root) {
    const nodes = [from];
    for (const node of nodes) nodes.push(...node.children.slice(0, 1));
    return nodes;
  }

  /**
   * @param {TreeNode} [from]
   * @returns {TreeNode}
   */
  end(from = this.root) {
    return this.line(from).at(-1) ?? from;
  }

  /**
   * @param {TreeNode} [node]
   * @returns {GameSoFar}
   */
  soFar(node = this.current) {
    const moves = [];
    for (let at = node; at.parent; at = at.parent) moves.push(at.step.uci);
    return { variant: this.variant, fen: this.root.step.fen, moves: moves.toReversed() };
  }

  /**
   * @param {TreeNode} node
   * @param {AbortSignal} signal
   * @returns {Promise<Prospects>}
   */
  async prospectsOf(node, signal) {
    node.prospects ??= await describe(this.soFar(node), signal);
    signal.throwIfAborted();
    return node.prospects;
  }

  /**
   * Goes on from the current node, by a new branch if need be.
   * @param {Step} step
   * @returns {void}
   */
  play(step) {
    if (this.header.result !== "*" && this.current === this.end()) this.#leaveMainLine();
    const { children } = this.current;
    const next =
      children.find((child) => child.step.uci === step.uci) ?? newNode(step, this.current);
    if (!children.includes(next)) this.#edit(() => children.push(next));
    this.current = next;
  }

  /** A game that has ended stays so. What might have followed is a variation on its last move. */
  #leaveMainLine() {
    const { parent, step } = this.current;
    if (!parent) return;
    const twin = parent.children.slice(1).find((other) => other.step.uci === step.uci);
    this.current = twin ?? newNode(step, parent);
    if (!twin) parent.children.push(this.current);
  }

  /**
   * Deletes a move and all that follows it.
   * @param {TreeNode} node
   * @returns {void}
   */
  remove(node) {
    const { parent } = node;
    if (!parent) return;
    this.#edit(() => parent.children.splice(parent.children.indexOf(node), 1));
    this.current = parent;
  }

  /** Makes the way to the current node the main line. */
  promote() {
    this.#edit(() => {
      for (let node = this.current; node.parent; node = node.parent) {
        node.parent.children = [node, ...node.parent.children.filter((other) => other !== node)];
      }
    });
  }

  /**
   * The result belongs to the main line's last position, and becomes its comment if that changes.
   * @param {() => unknown} change
   * @returns {void}
   */
  #edit(change) {
    const end = this.end();
    change();
    if (this.end() === end || this.header.result === "*") return;
    end.notes.comment = `${end.notes.comment} ${describeOutcome(this.header)}.`.trim();
    Object.assign(this.header, { result: "*", ending: "", detail: "" });
  }
}
