// Telling the user what went wrong.

import { byId } from "./shared/dom.js";

const SHOWN_MS = 8000;
let timer = 0;

/**
 * An error's message as a sentence. One that starts with a move or a name keeps its case.
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  const text = error instanceof Error ? error.message : `${error}`;
  return text.replace(/^t(?=h(e|is|ere) )/, "T").replace(/[^.?]$/, "$&.");
}

/**
 * For an error that has no place of its own in the page.
 * @param {unknown} error
 * @returns {void}
 */
export function notify(error) {
  const notice = byId("notice");
  notice.textContent = messageOf(error);
  clearTimeout(timer);
  timer = setTimeout(() => notice.replaceChildren(), SHOWN_MS);
}
