// The linear evaluation of the position, term by term.

import { capitalised, signed } from "../format.js";
import { byId, fill, html } from "../shared/dom.js";

/** @import { Explanation } from "../types.js" */

/** Bars are drawn to this scale at least, so that a level position looks level. */
const LEAST_SCALE = 50;

/** @type {(centipawns: number) => string} */
const inPawns = (centipawns) => signed(centipawns / 100, 2);

/**
 * @param {Explanation} explanation
 * @param {boolean} isOver
 * @returns {void}
 */
export function drawTerms({ weights, total, terms }, isOver) {
  if (isOver || !terms) {
    for (const id of ["terms-total", "terms"]) byId(id).replaceChildren();
    byId("terms-note").textContent = isOver
      ? "The game is over."
      : "This is a known ending, in which the weights play no part.";
    return;
  }
  const shown = terms.filter(({ value }) => Math.abs(value) >= 0.5);
  shown.sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const scale = Math.max(LEAST_SCALE, Math.abs(shown[0]?.value ?? 0));
  const rows = shown.map(({ name, description, value }) => {
    const bar = html("i", {
      class: value > 0 ? "white" : "black",
      style: `width: ${(50 * Math.abs(value)) / scale}%`,
    });
    const label = html("span", {}, capitalised(name.replaceAll("_", " ")));
    return html(
      "li",
      { title: description },
      label,
      html("span", { class: "bar" }, bar),
      html("span", {}, inPawns(value)),
    );
  });
  byId("terms-total").textContent = inPawns(total);
  byId("terms-note").textContent =
    `In pawns for White, without a search, by the linear weights “${weights}”.`;
  fill(byId("terms"), ...rows);
}
