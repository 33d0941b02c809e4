// The dialog that lists the shelf's games, and opens one.

import { visit } from "../address.js";
import { counted, resultText, variantName } from "../format.js";
import { byId, fill, html } from "../shared/dom.js";
import { Tree } from "../tree.js";
import { sheets } from "./desk.js";
import { shelvedGames } from "./shelf.js";

/** @import { Shelved } from "./shelf.js" */

const MOVES_SHOWN = 8;

const dialog = /** @type {HTMLDialogElement} */ (byId("earlier"));
byId("earlier-close").addEventListener("click", () => dialog.close());

/** @returns {void} */
export function offerEarlierGames() {
  fill(byId("earlier-games"), ...shelvedGames().map(drawGame));
  dialog.showModal();
}

/**
 * @param {Shelved} shelved
 * @returns {HTMLElement}
 */
function drawGame({ sheet, time, saved }) {
  const { variant, players, result, moves } = saved.game;
  const line = new Tree(saved.game).line().slice(1);
  const opening = line.slice(0, MOVES_SHOWN).map(({ step }) => step.san);
  const facts = [
    variantName(variant),
    counted(moves.length, "ply", "plies"),
    result !== "*" && resultText(result),
    sheet !== "play" && players.some(Boolean) && players.join(" – "),
    new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  ];
  const onclick = () => {
    dialog.close();
    visit(sheet);
    sheets[sheet].replace("opening an earlier game", saved);
  };
  return html(
    "button",
    { onclick },
    html("strong", {}, sheet === "play" ? "Played: " : "Analysed: "),
    opening.join(" "),
    line.length > MOVES_SHOWN && " …",
    html("small", {}, facts.filter(Boolean).join(" · ")),
  );
}
