// Building elements. Text goes in as text, and is never read as markup.

/**
 * A function is a listener, as in `onclick`. False and undefined leave the attribute out.
 * @typedef {Record<string, string | number | boolean | undefined | (() => unknown)>} Attributes
 * @typedef {Node | string | number | false | null | undefined} Child
 */

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes = {}, ...children) {
  // Every page holds the drawings of the pieces.
  const element = document.createElementNS(byId("pieces").namespaceURI, tag);
  return furnish(/** @type {SVGElement} */ (element), attributes, children);
}

/**
 * Replaces an element's children, leaving out those that are false, null or undefined.
 * @param {Element} parent
 * @param {...Child} children
 * @returns {void}
 */
export function fill(parent, ...children) {
  const present = children.filter((child) => child !== false && (child ?? null) !== null);
  parent.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
}

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {T}
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    // A content security policy forbids the attribute, and allows this.
    else if (name === "style") element.style.cssText = `${value}`;
    else element.setAttribute(name, value === true ? "" : `${value}`);
  }
  fill(element, ...children);
  return element;
}
