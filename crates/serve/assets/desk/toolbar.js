// The buttons at the top of every view: Undo, Redo, the earlier games, and the link.

import { currentLink, parseAddress, visit } from "../address.js";
import { notify, offerUndo, tell, withdrawNotice } from "../notice.js";
import { byId } from "../shared/dom.js";
import { isForField } from "../widgets/navigation.js";
import { history, listeners, sheets } from "./desk.js";
import { offerEarlierGames } from "./earlier-games.js";

/** @type {("undo" | "redo")[]} */
const WAYS = ["undo", "redo"];

/** @returns {void} */
export function startToolbar() {
  for (const way of WAYS) byId(way).addEventListener("click", () => travel(way));
  byId("open-earlier").addEventListener("click", offerEarlierGames);
  byId("copy-link").addEventListener("click", copyLink);
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isForField(event)) return;
    event.preventDefault();
    travel(key === "y" || event.shiftKey ? "redo" : "undo");
  });
  listeners.push((sheet, change) => {
    if (change === "viewed") return;
    draw();
    if (!sheet.isStored) notify("This browser will not store the game, so a reload would lose it");
    else if (change === "edited") withdrawNotice();
    else offerUndo("The last game was put away.", () => travel("undo"));
  });
  draw();
}

/** @returns {void} */
function draw() {
  for (const way of WAYS) {
    const step = history.next(way);
    byId(way).toggleAttribute("disabled", !step);
    byId(way).title = step ? `${byId(way).textContent} ${step.label}` : "";
  }
}

/**
 * A step is never taken out of sight, so the page first goes to its view.
 * @param {"undo" | "redo"} way
 * @returns {void}
 */
function travel(way) {
  const step = history.next(way);
  if (!step) return;
  const isShown = parseAddress(location.hash).view === step.sheet && byId("missing-view").hidden;
  if (!isShown) visit(step.sheet);
  sheets[step.sheet].travel(way);
}

/** @returns {Promise<void>} */
async function copyLink() {
  try {
    await navigator.clipboard.writeText(currentLink());
    tell("The link is copied. It opens what you see here, with the same rules.");
  } catch {
    tell("This browser allows no copying. The address bar holds the same link.");
  }
}
