// The review of a whole game: how far it has come, and each side's mistakes.

import { review } from "../api.js";
import { SIDES, capitalised, counted, turnOf } from "../format.js";
import { messageOf } from "../notice.js";
import { byId, fill, html } from "../shared/dom.js";
import { Task } from "../task.js";
import { kindOf } from "../widgets/marks.js";
import { drawGraph } from "./graph.js";

/** @import { Sheet } from "../desk/sheet.js" */
/** @import { Tree, TreeNode } from "../tree.js" */
/** @import { Judgement, Reviewed, Side } from "../types.js" */

/** @type {[Judgement, string][]} */
const KINDS = [
  ["inaccuracy", "inaccuracies"],
  ["mistake", "mistakes"],
  ["blunder", "blunders"],
];
/** Findings are entered together, since each entry stores and draws the whole game. */
const BATCH_MS = 200;

export class ReviewPanel {
  /** @type {{tree: Tree, failure?: string} | null} The review that is running, or that failed. */
  #run = null;
  #work = new Task();

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    byId("review-start").addEventListener("click", () => {
      if (this.#isRunning) this.stop();
      else this.#start();
      this.draw();
    });
    byId("review-graph").addEventListener("click", ({ clientX }) => {
      const { left, width } = byId("review-graph").getBoundingClientRect();
      const line = sheet.tree.line();
      const node = line[Math.round(((line.length - 1) * (clientX - left)) / width)];
      if (node) sheet.goTo(node);
    });
  }

  stop() {
    this.#work.stop();
    this.#run = null;
  }

  draw() {
    const { tree } = this.sheet;
    if (this.#run?.tree !== tree) this.stop();
    const line = tree.line();
    const [done, plies] = [
      line.slice(1).filter(({ notes }) => notes.evaluation).length,
      line.length - 1,
    ];
    const button = byId("review-start");
    button.textContent = this.#isRunning ? "Stop the review" : "Review the game";
    button.toggleAttribute("disabled", plies === 0 && !this.#isRunning);
    byId("review").hidden = plies === 0 || (done === 0 && !this.#run);
    if (byId("review").hidden) return;

    const extent = done < plies ? `Only ${done} of ${plies} plies are reviewed.` : "";
    const news = this.#isRunning ? `Reviewing: ${done} of ${plies} plies.` : extent;
    byId("review-state").textContent = `${news} ${this.#run?.failure ?? ""}`.trim();
    drawGraph(byId("review-graph"), line, line.indexOf(tree.current));
    fill(byId("review-counts"), ...SIDES.map((side) => this.#drawCounts(line, side)));
  }

  get #isRunning() {
    return this.#run !== null && !this.#run.failure;
  }

  #start() {
    const { tree } = this.sheet;
    const [line, run] = [tree.line(), { tree }];
    /** @type {Reviewed[]} */
    const findings = [];
    const enter = () =>
      findings.splice(0).forEach(({ ply, ...found }) => Object.assign(line[ply].notes, found));
    const note = () => findings.length > 0 && this.sheet.edit("the review", enter, run);
    this.#run = run;
    this.#work.start(
      async (signal) => {
        try {
          for await (const finding of review(tree.soFar(tree.end()), signal)) {
            if (findings.push(finding) === 1) setTimeout(() => signal.aborted || note(), BATCH_MS);
          }
        } finally {
          if (!signal.aborted) note();
        }
        signal.throwIfAborted();
        this.stop();
        this.draw();
      },
      (error) => {
        this.#run = { tree, failure: messageOf(error) };
        this.draw();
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
    const { tree } = this.sheet;
    const buttons = KINDS.map(([kind, plural]) => {
      const moves = line.filter(
        ({ notes, step }) =>
          (notes.judgement ?? kindOf(notes)) === kind && turnOf(step.fen) !== side,
      );
      const next =
        moves.find((node) => line.indexOf(node) > line.indexOf(tree.current)) ?? moves[0];
      const attributes = { class: kind, disabled: !next, onclick: () => this.sheet.goTo(next) };
      return html("button", attributes, counted(moves.length, kind, plural));
    });
    const name = tree.header.players[SIDES.indexOf(side)] || capitalised(side);
    return html("div", {}, html("p", { class: `player ${side}` }, name), ...buttons);
  }
}
