// The moves of a game in two columns, with its comments and variations between the rows.

import {
  capitalised,
  describeOutcome,
  moveNumberOf,
  numberBefore,
  resultText,
  turnOf,
} from "../format.js";
import { fill, html } from "../shared/dom.js";
import { kindOf, signsOf } from "./marks.js";

/** @import { Tree, TreeNode } from "../tree.js" */

export class MoveList {
  /** @type {Map<TreeNode, HTMLElement>} */
  #buttons = new Map();
  #revision = -1;
  /** @type {TreeNode | null} */
  #marked = null;

  /**
   * @param {HTMLElement} list
   * @param {(node: TreeNode) => void} onChoice
   */
  constructor(list, onChoice) {
    this.list = list;
    this.onChoice = onChoice;
  }

  /**
   * @param {Tree} tree
   * @param {number} revision The moves are drawn again only when this changes.
   * @returns {void}
   */
  show(tree, revision) {
    const isChanged = revision !== this.#revision;
    // Remarks that appear above the current move must not push it out of sight.
    const isFollowed = tree.current !== this.#marked || (isChanged && this.#isSeen(tree.current));
    if (isChanged) this.#draw(tree);
    if (isFollowed) this.#mark(tree.current, tree.current === tree.end());
    [this.#revision, this.#marked] = [revision, tree.current];
  }

  /** @param {Tree} tree */
  #draw(tree) {
    const { root, header } = tree;
    this.#buttons.clear();
    /** @type {HTMLElement[]} */
    const rows = root.notes.comment ? [html("div", { class: "aside" }, root.notes.comment)] : [];
    let interrupted = true;
    for (const parent of tree.line().slice(0, -1)) {
      const [node, ...others] = parent.children;
      const isWhite = turnOf(parent.step.fen) === "white";
      if (isWhite || interrupted)
        rows.push(html("div", { class: "number" }, moveNumberOf(parent.step.fen)));
      if (!isWhite && interrupted) rows.push(html("div", { class: "gap" }, "…"));
      const aside = [
        ...remarksOn(node),
        ...others.map((other) => html("p", {}, ...this.#variation(other))),
      ];
      const score = node.notes.evaluation?.text ?? node.notes.score ?? bookMarkOf(node);
      rows.push(this.#button(node, "", score));
      interrupted = aside.length > 0;
      if (interrupted) rows.push(html("div", { class: "aside" }, ...aside));
    }
    const result = html(
      "div",
      { class: "result" },
      html("strong", {}, resultText(header.result)),
      describeOutcome(header),
    );
    fill(this.list, ...rows, header.result !== "*" && result);
    this.#buttons.get(tree.current)?.setAttribute("aria-current", "true");
  }

  /**
   * Marks a move. The list scrolls only if that is out of sight, so a double click stays on it.
   * @param {TreeNode} node
   * @param {boolean} isLast Whether the result, if there is one, should come into view too.
   * @returns {void}
   */
  #mark(node, isLast) {
    const [list, button] = [this.list, this.#buttons.get(node)];
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    button?.setAttribute("aria-current", "true");
    if (button?.matches(":hover") || (this.#isSeen(node) && !isLast)) return;
    list.scrollTop = (button?.offsetTop ?? 0) - list.clientHeight / (isLast ? 4 : 2);
  }

  /**
   * @param {TreeNode} node
   * @returns {boolean}
   */
  #isSeen(node) {
    const [{ scrollTop, clientHeight }, button] = [this.list, this.#buttons.get(node)];
    const middle = button ? button.offsetTop + button.offsetHeight / 2 : 0;
    return middle > scrollTop && middle < scrollTop + clientHeight;
  }

  /**
   * @param {TreeNode} node
   * @param {string} number
   * @param {string} [score]
   * @returns {HTMLElement}
   */
  #button(node, number, score) {
    const button = html(
      "button",
      { class: `move ${kindOf(node.notes)}`, tabindex: -1, onclick: () => this.onChoice(node) },
      number ? html("small", {}, number) : null,
      node.step.san + signsOf(node.notes),
      score ? html("small", { class: "score" }, score) : null,
    );
    this.#buttons.set(node, button);
    return button;
  }

  /**
   * A line as running text, with its own variations in parentheses.
   * @param {TreeNode} first
   * @returns {HTMLElement[]}
   */
  #variation(first) {
    const parts = [];
    let interrupted = true;
    for (let choices = [first]; choices.length > 0; choices = choices[0].children) {
      const [node, ...others] = choices;
      parts.push(this.#button(node, numberBefore(node.parent?.step.fen ?? "", interrupted)));
      const remark = [bookMarkOf(node), node.notes.comment, adviceOn(node)]
        .filter(Boolean)
        .join(" ");
      if (remark) parts.push(html("em", {}, remark));
      for (const other of others)
        parts.push(html("span", { class: "nested" }, ...this.#variation(other)));
      interrupted = others.length > 0 || remark !== "";
    }
    return parts;
  }
}

/**
 * The comment "book" is read as a program's, but a person may have written it, so it stays in sight.
 * @type {(node: TreeNode) => string}
 */
const bookMarkOf = ({ notes }) => /\bbook\b/i.exec(notes.data ?? "")?.[0] ?? "";

/**
 * @param {TreeNode} node
 * @returns {HTMLElement[]}
 */
function remarksOn(node) {
  const [{ comment, judgement }, advice] = [node.notes, adviceOn(node)];
  return [
    ...(comment ? [html("p", { class: "comment" }, comment)] : []),
    ...(advice ? [html("p", { class: `${judgement}` }, advice)] : []),
  ];
}

/**
 * @param {TreeNode} node
 * @returns {string}
 */
function adviceOn({ notes: { judgement, better } }) {
  return judgement && better ? `${capitalised(judgement)}. ${better.san} was best.` : "";
}
