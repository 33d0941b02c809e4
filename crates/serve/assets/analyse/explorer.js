// What the solved endings and the opening trees know of the position.

import { capitalised } from "../format.js";
import { byId, html } from "../shared/dom.js";
import { openingTable, table } from "../widgets/figures.js";
import { redraw } from "../widgets/redraw.js";

/** @import { Insight, Solution, Step } from "../types.js" */

/**
 * @param {Solution} solution
 * @returns {string}
 */
function describeSolution({ winner, mate_in, certain }) {
  if (!winner) return "Draw";
  const doubt = certain ? "" : ", if the fifty-move rule allows";
  return `${capitalised(winner)} mates in ${mate_in}${doubt}`;
}

/**
 * @param {Insight | null} insight
 * @param {(step: Step) => void} onMove
 * @returns {void}
 */
export function drawExplorer(insight, onMove) {
  const panel = byId("explorer");
  if (redraw(panel, insight, () => (insight ? drawParts(insight, onMove) : [])))
    panel.scrollTop = 0;
}

/**
 * @param {Insight} insight
 * @param {(step: Step) => void} onMove
 * @returns {HTMLElement[]}
 */
function drawParts({ ending, unsolved, openings }, onMove) {
  /** @type {(move: {step: Step}) => HTMLElement} */
  const button = ({ step }) =>
    html("button", { class: "move", onclick: () => onMove(step) }, step.san);
  if (unsolved) return [html("h2", {}, "Not solved"), html("p", { class: "quiet" }, unsolved)];
  if (ending?.moves.length === 0)
    return [html("h2", {}, `Solved: ${ending.winner ? "checkmate" : "stalemate"}`)];
  if (ending) {
    const rows = ending.moves.map((move) => [
      button(move),
      html("span", { class: `verdict ${move.winner ?? "draw"}` }, describeSolution(move)),
    ]);
    return [
      html("h2", {}, `Solved: ${describeSolution(ending)}`),
      table(["Move", "With best play"], rows),
    ];
  }
  return openings.flatMap(({ name, moves }) => [
    html("h2", {}, "Opening tree ", html("small", {}, name)),
    moves.length > 0
      ? openingTable(moves, button)
      : html("p", { class: "quiet" }, "This position is not in the tree."),
  ]);
}
