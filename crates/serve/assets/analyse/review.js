// The review of a whole game: its graph, and each side's mistakes.

import { review } from "../api.js";
import { SIDES, capitalised, counted, numberBefore, turnOf } from "../format.js";
import { notify } from "../notice.js";
import { byId, fill, html, svg } from "../shared/dom.js";
import { Task } from "../task.js";

/** @import { Tree, TreeNode } from "../tree.js" */
/** @import { Judgement, Side } from "../types.js" */

/** @type {[Judgement, string][]} */
const KINDS = [
  ["inaccuracy", "inaccuracies"],
  ["mistake", "mistakes"],
  ["blunder", "blunders"],
];

export class ReviewPanel {
  #search = new Task();
  #isRunning = false;

  /**
   * @param {{tree: Tree, goTo: (node: TreeNode) => void}} view
   * @param {() => void} onFinding Called when the notes on a move have changed.
   */
  constructor(view, onFinding) {
    this.view = view;
    this.onFinding = onFinding;
    byId("review-start").addEventListener("click", () =>
      this.#isRunning ? this.stop() : this.#start(),
    );
    byId("review-graph").addEventListener("click", ({ clientX }) => {
      const { left, width } = byId("review-graph").getBoundingClientRect();
      const line = view.tree.line();
      const node = line[Math.round(((line.length - 1) * (clientX - left)) / width)];
      if (node) view.goTo(node);
    });
  }

  stop() {
    this.#search.stop();
    this.#isRunning = false;
    this.draw();
  }

  draw() {
    const { tree } = this.view;
    const line = tree.line();
    const button = byId("review-start");
    button.textContent = this.#isRunning ? "Stop the review" : "Review the game";
    button.toggleAttribute("disabled", line.length < 2 && !this.#isRunning);
    byId("review").hidden = !line.slice(1).some(({ notes }) => notes.evaluation);
    if (byId("review").hidden) return;
    drawGraph(line, line.indexOf(tree.current));
    fill(byId("review-counts"), ...SIDES.map((side) => this.#drawCounts(line, side)));
  }

  #start() {
    const { tree } = this.view;
    const line = tree.line();
    for (const node of line)
      node.notes = { comment: node.notes.comment, glyphs: node.notes.glyphs };
    this.#isRunning = true;
    this.draw();
    this.#search.start(
      async (signal) => {
        for await (const { ply, ...findings } of review(tree.soFar(tree.end()), signal)) {
          Object.assign(line[ply].notes, findings);
          this.draw();
          this.onFinding();
        }
        this.stop();
      },
      (error) => {
        this.stop();
        notify(error);
      },
    );
  }

  /**
   * A click on a count goes to the next such move.
   * @param {TreeNode[]} line
   * @param {Side} side
   * @returns {HTMLElement}
   */
  #drawCounts(line, side) {
    const { tree } = this.view;
    const buttons = KINDS.map(([kind, plural]) => {
      const moves = line.filter(
        ({ notes, step }) => notes.judgement === kind && turnOf(step.fen) !== side,
      );
      const next =
        moves.find((node) => line.indexOf(node) > line.indexOf(tree.current)) ?? moves[0];
      const attributes = { class: kind, disabled: !next, onclick: () => this.view.goTo(next) };
      return html("button", attributes, counted(moves.length, kind, plural));
    });
    const name = tree.header.players[SIDES.indexOf(side)] || capitalised(side);
    return html("div", {}, html("p", { class: `player ${side}` }, name), ...buttons);
  }
}

/**
 * White's share of the bar rises from the bottom.
 * @param {TreeNode[]} line
 * @param {number} currentPly -1 in a variation.
 * @returns {void}
 */
function drawGraph(line, currentPly) {
  /** @type {(ply: number) => number} */
  const xOf = (ply) => (100 * ply) / (line.length - 1);
  const points = line.flatMap((node, ply) => {
    const { evaluation } = node.notes;
    return evaluation ? [{ node, x: xOf(ply), y: 97 - 94 * evaluation.white }] : [];
  });
  const outline = [
    [0, 100],
    [0, points[0].y],
    ...points.map(({ x, y }) => [x, y]),
    [points.at(-1)?.x, 100],
  ];
  const area = svg("polygon", { points: outline.join(" ") });
  const dots = points
    .filter(({ node }) => node.notes.judgement)
    .map(({ node: { notes, step, parent }, x, y }) => {
      const title = svg(
        "title",
        {},
        `${numberBefore(parent?.step.fen ?? "", true)} ${step.san}: ${notes.judgement}`,
      );
      return svg(
        "circle",
        { cx: `${x}%`, cy: `${y}%`, r: 4.5, class: `${notes.judgement}` },
        title,
      );
    });
  const cursor = `${xOf(currentPly)}%`;
  fill(
    byId("review-graph"),
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, area),
    svg("line", { x1: 0, x2: "100%", y1: "50%", y2: "50%", class: "level" }),
    currentPly >= 0 && svg("line", { x1: cursor, x2: cursor, y1: 0, y2: "100%", class: "now" }),
    ...dots,
  );
}
