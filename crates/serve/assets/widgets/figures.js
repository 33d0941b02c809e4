// Tables, tiles and bars, for the panels that show numbers.

import { describeInterval, percent, whole } from "../format.js";
import { html } from "../shared/dom.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { MoveScore } from "../types.js" */

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @returns {HTMLElement}
 */
export function table(headings, rows) {
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell))));
  return html(
    "div",
    { class: "table" },
    html("table", {}, html("thead", {}, head), html("tbody", {}, ...body)),
  );
}

/**
 * Large figures, each with its name and a remark.
 * @param {[name: string, figure: string, remark?: string][]} figures
 * @returns {HTMLElement}
 */
export function tiles(figures) {
  const items = figures.map(([name, figure, remark]) =>
    html(
      "div",
      {},
      html("dt", {}, name),
      html("dd", {}, figure, remark && html("small", {}, remark)),
    ),
  );
  return html("dl", { class: "tiles" }, ...items);
}

/**
 * White's wins, the draws and Black's wins, as parts of one bar.
 * @param {MoveScore} score
 * @returns {HTMLElement}
 */
function resultsBar({ games, white_wins, draws, black_wins }) {
  const parts = Object.entries({ white_wins, draws, black_wins }).map(([kind, count]) => {
    const label = count / games >= 0.16 ? `${Math.round((100 * count) / games)}%` : "";
    return html("span", { class: kind, style: `flex-grow: ${count}` }, label);
  });
  const title = `White won ${white_wins}, ${draws} were drawn, and Black won ${black_wins}`;
  return html("div", { class: "results", role: "img", title }, ...parts);
}

/**
 * The moves of a position in an opening tree.
 * @template {MoveScore} Move
 * @param {Move[]} moves
 * @param {(move: Move) => Child} label
 * @returns {HTMLElement}
 */
export function openingTable(moves, label) {
  const rows = moves.map((move) => {
    const interval = describeInterval(move.white_score_interval, (end) => (100 * end).toFixed(0));
    const score = html(
      "span",
      {},
      percent(move.white_score),
      " ",
      html("small", {}, `(${interval})`),
    );
    return [label(move), whole(move.games), score, resultsBar(move)];
  });
  return table(["Move", "Games", "White’s score (95%)", "1-0, ½, 0-1"], rows);
}
