// A passing message at the foot of the screen.

import { capitalised } from "./format.js";
import { byId, fill, html } from "./shared/dom.js";

const SHOWN_MS = 10_000;
let timer = 0;

/**
 * An error's message as a sentence. One that starts with a move or a name keeps its case.
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  const text = error instanceof Error ? error.message : `${error}`;
  return text.replace(/^(th(e|is|ere)|unknown) /, capitalised).replace(/[^.?]$/, "$&.");
}

/**
 * For an error that has no place of its own in the page.
 * @param {unknown} error
 * @returns {void}
 */
export function notify(error) {
  show("failure", messageOf(error));
}

/** @type {(text: string) => void} */
export const tell = (text) => show("", text);

/**
 * @param {string} loss What has just been thrown away, as a sentence.
 * @param {() => void} undo
 * @returns {void}
 */
export function offerUndo(loss, undo) {
  show("", loss, html("button", { onclick: undo }, "Bring it back"));
}

/** @returns {void} */
export function withdrawNotice() {
  byId("notice").replaceChildren();
}

/**
 * @param {string} kind
 * @param {...(string | HTMLElement)} content
 * @returns {void}
 */
function show(kind, ...content) {
  byId("notice").className = kind;
  fill(byId("notice"), ...content);
  clearTimeout(timer);
  timer = setTimeout(withdrawNotice, SHOWN_MS);
}
