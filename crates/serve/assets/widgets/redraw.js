// Drawing an element only when its data have changed, so that its text can be selected and clicked.

import { fill } from "../shared/dom.js";

/** @import { Child } from "../shared/dom.js" */

/** @type {WeakMap<Element, string>} What each element was last drawn from. */
const drawn = new WeakMap();

/**
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child[]} draw
 * @returns {boolean} Whether it was drawn.
 */
export function redraw(element, data, draw) {
  const json = JSON.stringify([data]);
  if (drawn.get(element) === json) return false;
  drawn.set(element, json);
  fill(element, ...draw());
  return true;
}
