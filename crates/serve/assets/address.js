// The address bar. An address is a view's name and some fields, as in `#analyse?variant=chess`.

import { THIS_TAB, restore, store } from "./desk/storage.js";

/** It marks the entries of the browser's history that this page wrote, as opposed to links. */
const OWN = "own";
/** Browsers limit how often a page may change its address. */
const REST_MS = 100;

let [latest, restsUntil, timer] = ["", 0, 0];
/** The address that the view knows of. The bar has another from a click until `hashchange`. */
let known = "";

/**
 * @param {string} view
 * @param {(string | number | false | undefined)[][]} [fields] Those without a value are left out.
 * @returns {string}
 */
export function addressOf(view, fields = []) {
  const given = fields.filter(([, value]) => value || value === 0);
  const query = given.map(([key, value]) => `${key}=${encodeURIComponent(`${value}`)}`).join("&");
  return `#${view}${query && "?"}${query.replace(/%2[BCF]/g, decodeURIComponent)}`;
}

/**
 * @param {string} address
 * @returns {{view: string, fields: URLSearchParams}}
 */
export function parseAddress(address) {
  // Version 0.1 named a run by its id, after a slash.
  const modern = address.replace(/^#watch\/(.*)/, "#watch?id=$1");
  const [, view, query] = /^#?([^?]*)\??(.*)/.exec(modern) ?? [];
  return { view: view || "play", fields: new URLSearchParams(query.replaceAll("+", "%2B")) };
}

/** @type {() => boolean} */
export const isOwnAddress = () => history.state === OWN;

/**
 * Whether the page was loaded from an address that this tab wrote. A reload that overtakes a change
 * of address gets the outgoing one, without its mark.
 * @returns {boolean}
 */
export function isLoadedFromOwnAddress() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const outgoing = restore("address", String, THIS_TAB);
  return isOwnAddress() || (load?.type === "reload" && location.hash === outgoing);
}

/** @type {() => string} The whole address of what is shown. */
export const currentLink = () => new URL(latest || location.hash, location.href).href;

/**
 * Makes the address say what the view now shows.
 * @param {string} address
 * @returns {void}
 */
export function showAddress(address) {
  const write = () => {
    const { hash } = location;
    if (hash !== known || (hash === address && isOwnAddress())) return;
    restsUntil = performance.now() + REST_MS;
    store("address", JSON.stringify(hash), THIS_TAB);
    history.replaceState(OWN, "", address);
    known = location.hash;
  };
  latest = address;
  clearTimeout(timer);
  if (performance.now() >= restsUntil) write();
  else timer = setTimeout(write, restsUntil - performance.now());
}

/** Drops what the last view said of itself. */
export function forgetAddress() {
  clearTimeout(timer);
  [latest, restsUntil, known] = ["", 0, location.hash];
}

/**
 * Goes to a view, with whatever it holds.
 * @param {string} view
 * @returns {void}
 */
export function visit(view) {
  if (parseAddress(location.hash).view !== view || !isOwnAddress())
    history.pushState(OWN, "", addressOf(view));
  dispatchEvent(new HashChangeEvent("hashchange"));
}
