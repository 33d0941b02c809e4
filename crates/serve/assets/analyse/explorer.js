// What the solved endings and the opening trees know of the position.

import { capitalised } from "../format.js";
import { byId, fill, html } from "../shared/dom.js";
import { openingTable, table } from "../widgets/figures.js";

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
 * @param {Insight} insight
 * @param {(step: Step) => void} onMove
 * @returns {void}
 */
export function drawExplorer({ ending, openings }, onMove) {
  /** @type {(move: {step: Step}) => HTMLElement} */
  const button = ({ step }) =>
    html("button", { class: "move", onclick: () => onMove(step) }, step.san);
  const parts = openings.flatMap(({ name, moves }) => [
    html("h2", {}, "Opening tree ", html("small", {}, name)),
    moves.length > 0
      ? openingTable(moves, button)
      : html("p", { class: "quiet" }, "This position is not in the tree."),
  ]);
  if (ending && ending.moves.length > 0) {
    const rows = ending.moves.map((move) => [
      button(move),
      html("span", { class: `verdict ${move.winner ?? "draw"}` }, describeSolution(move)),
    ]);
    parts.splice(
      0,
      Infinity,
      html("h2", {}, `Solved: ${describeSolution(ending)}`),
      table(["Move", "With best play"], rows),
    );
  }
  fill(byId("explorer"), ...parts);
  byId("explorer").inert = false;
}
