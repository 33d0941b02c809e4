// The moves of a game in two columns, with its comments and variations between the rows.

import { capitalised, describeOutcome, moveNumberOf, numberBefore, turnOf } from "../format.js";
import { fill, html } from "../shared/dom.js";

/** @import { Tree, TreeNode } from "../tree.js" */

/** @type {Record<number, string | undefined>} The glyphs that judge a move. */
const MARKS = { 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!" };
/** @type {Record<number, string | undefined>} The usual others. The rest are saved, not shown. */
const SIGNS = { 7: "□", 10: "=", 13: "∞", 14: "⩲", 15: "⩱", 16: "±", 17: "∓", 18: "+−", 19: "−+" };
const JUDGED = { inaccuracy: 6, mistake: 2, blunder: 4 };

export class MoveList {
  /** @type {Map<TreeNode, HTMLElement>} */
  #buttons = new Map();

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
   * @returns {void}
   */
  draw(tree) {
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
      rows.push(this.#button(node, "", node.notes.evaluation?.text));
      interrupted = aside.length > 0;
      if (interrupted) rows.push(html("div", { class: "aside" }, ...aside));
    }
    const result = html(
      "div",
      { class: "result" },
      html("strong", {}, header.result),
      describeOutcome(header),
    );
    fill(this.list, ...rows, header.result !== "*" && result);
    this.#buttons.get(tree.current)?.setAttribute("aria-current", "true");
  }

  /**
   * Marks a move. The list scrolls only if that is out of sight, so a double click stays on it.
   * @param {TreeNode} node
   * @returns {void}
   */
  mark(node) {
    const [list, button] = [this.list, this.#buttons.get(node)];
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    button?.setAttribute("aria-current", "true");
    const top = button?.offsetTop ?? 0;
    const middle = top + (button?.offsetHeight ?? 0) / 2;
    const isSeen = middle > list.scrollTop && middle < list.scrollTop + list.clientHeight;
    if (!isSeen && !button?.matches(":hover")) list.scrollTop = top - list.clientHeight / 2;
  }

  /**
   * @param {TreeNode} node
   * @param {string} number
   * @param {string} [score]
   * @returns {HTMLElement}
   */
  #button(node, number, score) {
    const { judgement, glyphs = [] } = node.notes;
    // The author's mark stands, whatever a review finds.
    const mark = glyphs.find((glyph) => glyph in MARKS) ?? (judgement ? JUDGED[judgement] : 0);
    const [kind = ""] = Object.entries(JUDGED).find(([, glyph]) => glyph === mark) ?? [];
    const signs = glyphs.flatMap((glyph) => SIGNS[glyph] ?? []);
    const button = html(
      "button",
      { class: `move ${kind}`, tabindex: -1, onclick: () => this.onChoice(node) },
      number ? html("small", {}, number) : null,
      [node.step.san + (MARKS[mark] ?? ""), ...signs].join(" "),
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
      if (node.notes.comment) parts.push(html("em", {}, node.notes.comment));
      for (const other of others)
        parts.push(html("span", { class: "nested" }, ...this.#variation(other)));
      interrupted = others.length > 0 || node.notes.comment !== "";
    }
    return parts;
  }
}

/**
 * @param {TreeNode} node
 * @returns {HTMLElement[]}
 */
function remarksOn({ notes: { comment, judgement, better } }) {
  const remarks = comment ? [html("p", { class: "comment" }, comment)] : [];
  if (judgement && better) {
    remarks.push(
      html("p", { class: judgement }, `${capitalised(judgement)}. ${better.san} was best.`),
    );
  }
  return remarks;
}
