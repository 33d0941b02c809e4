// The linear evaluation of the position, term by term.

import { signed } from "../format.js";
import { byId, html } from "../shared/dom.js";
import { redraw } from "../widgets/redraw.js";
import { TERM_WORDS } from "./term-words.js";

/** @import { Explanation, Term } from "../types.js" */

/** Bars are drawn to this scale at least, so that a level position looks level. */
const LEAST_SCALE = 50;
const KNOWN_ENDING = "This is a known ending, in which the weights play no part.";

/** @type {(hundredths: number) => string} */
const inPoints = (hundredths) => signed(hundredths / 100, 2);

/** @param {Explanation | string} explanation Or else why there is none. */
export function drawTerms(explanation) {
  const { terms, total } =
    typeof explanation === "string" ? { terms: null, total: 0 } : explanation;
  const shown = (terms ?? []).filter(({ value }) => Math.abs(value) >= 0.5);
  shown.sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const scale = Math.max(LEAST_SCALE, Math.abs(shown[0]?.value ?? 0));
  const open = byId("terms").querySelector("[open]")?.id;
  redraw(byId("terms"), shown, () => shown.map((term) => drawTerm(term, scale, open)));
  byId("terms-total").textContent = terms ? inPoints(total) : "";
  byId("terms-note").textContent = noteOn(explanation);
}

/**
 * @param {Explanation | string} explanation
 * @returns {string}
 */
function noteOn(explanation) {
  if (typeof explanation === "string") return explanation;
  const { terms, weights, extra_pawn, extra_knight } = explanation;
  if (!terms) return KNOWN_ENDING;
  return (
    `In points for White, which are not pawns: at the start an extra pawn is ` +
    `${inPoints(extra_pawn)} and an extra knight ${inPoints(extra_knight)}, all terms counted. ` +
    `By the weights “${weights}”, with no search.`
  );
}

/**
 * A row that opens to say what the term means.
 * @param {Term} term
 * @param {number} scale
 * @param {string | undefined} open The id of the row that was open.
 * @returns {HTMLElement}
 */
function drawTerm({ name, value }, scale, open) {
  const [[title, meaning], id] = [TERM_WORDS[name], `term-${name}`];
  const style = `width: ${(50 * Math.abs(value)) / scale}%`;
  const bar = html(
    "span",
    { class: "bar" },
    html("i", { class: value > 0 ? "white" : "black", style }),
  );
  return html(
    "details",
    { id, name: "term", open: id === open },
    html("summary", {}, html("span", {}, title), bar, html("span", {}, inPoints(value))),
    html("p", { class: "quiet" }, meaning),
  );
}
