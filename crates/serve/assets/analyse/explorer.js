// What the solved endings and the opening trees know of the position.

import { capitalised, describeOutcome } from "../format.js";
import { byId, html } from "../shared/dom.js";
import { openingTable, table } from "../widgets/figures.js";
import { redraw } from "../widgets/redraw.js";

/** @import { Insight, Outcome, Solution, Step, Variant } from "../types.js" */

/** @typedef {{variant: Variant, outcome?: Outcome | null}} Subject The rules, and how the game has ended. */

/**
 * @param {Solution} solution
 * @param {Variant} variant
 * @returns {string}
 */
function describeSolution({ winner, mate_in, certain, drawn_by }, { changes }) {
  if (!winner) return drawn_by ? `Draw by ${drawn_by}` : "Draw";
  const verb = changes?.includes("stalemate-wins") ? "wins" : "mates";
  const doubt = certain ? "" : ", if the fifty-move rule allows";
  return `${capitalised(winner)} ${verb} in ${mate_in}${doubt}`;
}

/**
 * @param {Insight | null} insight
 * @param {Subject} subject
 * @param {(step: Step) => void} onMove
 * @returns {void}
 */
export function drawExplorer(insight, subject, onMove) {
  const panel = byId("explorer");
  const draw = () => (insight ? drawParts(insight, subject, onMove) : []);
  if (redraw(panel, [insight, subject], draw)) panel.scrollTop = 0;
}

/**
 * @param {Insight} insight
 * @param {Subject} subject
 * @param {(step: Step) => void} onMove
 * @returns {HTMLElement[]}
 */
function drawParts({ ending, unsolved, openings }, { variant, outcome }, onMove) {
  /** @type {(move: {step: Step}) => HTMLElement} */
  const button = ({ step }) =>
    html("button", { class: "move", onclick: () => onMove(step) }, step.san);
  if (outcome && (ending || unsolved)) return [html("h2", {}, describeOutcome(outcome))];
  if (unsolved) return [html("h2", {}, "Not solved"), html("p", { class: "quiet" }, unsolved)];
  if (ending) {
    const rows = ending.moves.map((move) => [
      button(move),
      html("span", { class: `verdict ${move.winner ?? "draw"}` }, describeSolution(move, variant)),
    ]);
    return [
      html("h2", {}, `Solved: ${describeSolution(ending, variant)}`),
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
