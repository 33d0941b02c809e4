// The tools with which a position is set up: each piece, a hand and an eraser.

import { capitalised, pieceName } from "../format.js";
import { byId, html, svg } from "../shared/dom.js";
import { pieceIcon } from "../widgets/piece-icon.js";
import { redraw } from "../widgets/redraw.js";

/** The tools that place no piece. */
export const [MOVE, ERASE] = ["move", "erase"];

/** @type {Record<string, string[] | undefined>} */
const WORDS = {
  [MOVE]: [
    "Move pieces",
    "Drag a piece to the board, or off it. Or choose one, and tap its squares.",
  ],
  [ERASE]: ["Remove pieces", "Tap a piece to remove it."],
};

/**
 * @param {string} chosen
 * @param {boolean[]} inverted
 * @returns {void}
 */
export function drawPalette(chosen, inverted) {
  redraw(byId("setup-palette"), inverted, () =>
    [MOVE, ..."KQRBNP", ERASE, ..."kqrbnp"].map((tool) => {
      const label = WORDS[tool]?.[0] ?? pieceName(tool);
      const icon = WORDS[tool]
        ? svg("svg", { class: "icon" }, svg("use", { href: `#icon-${tool}` }))
        : pieceIcon(tool, inverted);
      const attributes = { type: "radio", name: "tool", value: tool, checked: tool === chosen };
      return html("label", {}, html("input", { ...attributes, "aria-label": label }), icon);
    }),
  );
  byId("setup-help").textContent =
    WORDS[chosen]?.[1] ?? `${capitalised(pieceName(chosen))}: tap a square to place or remove one.`;
}
