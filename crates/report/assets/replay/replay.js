// The page that replays games.

import { Board } from "../shared/board.js";
import { byId, html, svg } from "../shared/dom.js";

/**
 * The structs of the same names in `src/replay.rs`.
 * @typedef {[san: string, coordinates: string, changes: string, score: number | null, remark: string]} Move
 * @typedef {object} Game
 * @property {string} key
 * @property {string[]} players
 * @property {string} round
 * @property {string} variant
 * @property {string} result
 * @property {string} ending
 * @property {boolean[]} inverted
 * @property {string} start
 * @property {number} first_ply
 * @property {number} opening_plies
 * @property {Move[]} moves
 * @property {[plies: number, text: string][]} comments
 */

const FLIPPED = "-flipped";

const board = new Board(byId("board"));
/** @type {Game[]} */
const games = JSON.parse(byId("data").textContent);
const picker = /** @type {HTMLSelectElement} */ (byId("picker"));
const view = { index: -1, ply: 0, flipped: false };
let game = games[0];

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
/** @type {(game: Game, side: number) => string} */
const playerName = ({ players }, side) => players[side] || ["White", "Black"][side];
/** @type {(index: number) => number} */
const moveNumber = (index) => Math.floor((game.first_ply + index) / 2) + 1;
/** @type {(index: number) => boolean} */
const isBlackMove = (index) => (game.first_ply + index) % 2 === 1;
/** @type {(ply: number) => number} */
const graphX = (ply) => (1000 * ply) / Math.max(1, game.moves.length);
/**
 * Small advantages get most of the height, and a mate still fits.
 * @type {(centipawns: number) => number}
 */
const graphY = (centipawns) => 100 - (96 * centipawns) / (Math.abs(centipawns) + 300);
/** @type {() => string} */
const fragment = () =>
  `#${game.key || view.index + 1}${view.ply ? `.${view.ply}` : ""}${view.flipped ? FLIPPED : ""}`;

/** @returns {void} */
function drawPosition() {
  const played = game.moves.slice(0, view.ply);
  /** @type {Map<string, string>} */
  const pieces = new Map();
  const changes = game.start + played.map((move) => move[2]).join("");
  for (const [, square, letter] of changes.matchAll(/(..)(.)/g)) {
    if (letter === "-") pieces.delete(square);
    else pieces.set(square, letter);
  }
  const moved = played.at(-1)?.[1].match(/../g) ?? [];
  board.update({ pieces, moved, inverted: game.inverted, flipped: view.flipped });
  byId("top-player").textContent = playerName(game, view.flipped ? 0 : 1);
  byId("bottom-player").textContent = playerName(game, view.flipped ? 1 : 0);
}

/** @returns {void} */
function drawGraph() {
  const [graph, ticks] = [byId("graph"), byId("ticks")];
  const scores = game.moves.map((move) => move[3]);
  graph.replaceChildren();
  ticks.replaceChildren();
  for (const pawns of [-10, -3, -1, 0, 1, 3, 10]) {
    const y = graphY(100 * pawns);
    graph.append(svg("line", { x1: 0, x2: 1000, y1: y, y2: y, class: pawns ? "grid" : "zero" }));
    ticks.append(html("span", { style: `top: ${y / 2}%` }, pawns > 0 ? `+${pawns}` : pawns));
  }
  // One curve a player, since two engines that disagree would make one curve a saw.
  ["white", "black"].forEach((colour, side) => {
    const points = scores.flatMap((score, index) =>
      score !== null && +isBlackMove(index) === side ? [[graphX(index + 1), graphY(score)]] : [],
    );
    // The first point is doubled so that a lone score shows as a dot.
    const path = [...points.slice(0, 1), ...points].join(" ");
    graph.append(svg("polyline", { points: path, class: `curve ${colour}` }));
  });
  byId("evaluation").hidden = scores.every((score) => score === null);
  graph.append(svg("line", { id: "cursor", y1: 0, y2: 200, class: "cursor" }));
}

/** @returns {void} */
function listMoves() {
  const list = byId("moves");
  const comments = new Map(game.comments);
  list.replaceChildren();
  for (let index = 0; index <= game.moves.length; index++) {
    const comment = comments.get(index);
    if (comment) list.append(html("p", { class: "comment" }, comment));
    if (index === game.moves.length) break;

    const startsRow = index === 0 || comment || !isBlackMove(index);
    if (startsRow) list.append(html("span", {}, `${moveNumber(index)}.`));
    if (startsRow && isBlackMove(index)) list.append(html("span", { class: "gap" }, "…"));
    const kind = index < game.opening_plies ? "opening" : "";
    // The list stays still, or the second click of a double click would meet another move.
    const onclick = () => show(view.index, index + 1, false);
    list.append(html("button", { class: kind, tabindex: -1, onclick }, game.moves[index][0]));
  }
}

/**
 * @param {boolean} scroll Whether to bring the move to the middle of the list.
 * @returns {void}
 */
function markCurrentMove(scroll) {
  const list = byId("moves");
  const button = list.querySelectorAll("button")[view.ply - 1];
  list.querySelector(".current")?.classList.remove("current");
  button?.classList.add("current");
  // scrollIntoView would also scroll the page, and take the board off a phone's screen.
  if (scroll) list.scrollTop = button ? button.offsetTop - list.clientHeight / 2 : 0;
}

/**
 * @param {number} index
 * @returns {string}
 */
function describeMove(index) {
  const [san, , , , remark] = game.moves[index];
  const note = remark || (index < game.opening_plies ? "opening move" : "");
  return `${moveNumber(index)}${isBlackMove(index) ? "..." : "."} ${san}${note && ` (${note})`}`;
}

/**
 * @param {number} index
 * @returns {void}
 */
function openGame(index) {
  view.index = picker.selectedIndex = index;
  game = games[index];
  const reason = game.ending === "unknown" ? "" : `, ${game.ending}`;
  byId("outcome").textContent = `${game.result}${reason} (${game.variant})`;
  listMoves();
  drawGraph();
}

/**
 * Shows a game after so many plies, or the nearest that there is.
 * @param {number} index
 * @param {number} ply
 * @param {boolean} [scroll]
 * @returns {void}
 */
function show(index, ply, scroll = true) {
  const wanted = clamp(index, 0, games.length - 1);
  if (wanted !== view.index) openGame(wanted);
  view.ply = clamp(ply, 0, game.moves.length);
  drawPosition();
  markCurrentMove(scroll);
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, `${graphX(view.ply)}`);
  byId("status").textContent = view.ply === 0 ? "Start" : describeMove(view.ply - 1);
  for (const id of ["first", "back"]) byId(id).toggleAttribute("disabled", view.ply === 0);
  for (const id of ["last", "forward"]) {
    byId(id).toggleAttribute("disabled", view.ply === game.moves.length);
  }
  byId("copy").textContent = "Copy link";
  byId("link").hidden = true;
  try {
    history.replaceState(null, "", fragment());
  } catch {
    // Safari limits how often the address may change, and sandboxed frames forbid it.
  }
}

/** @returns {void} */
function followAddress() {
  const [name, plies = "0"] = location.hash.slice(1).replace(FLIPPED, "").split(".");
  const keyed = games.findIndex(({ key }) => key !== "" && key === name);
  const [index, ply] = [keyed >= 0 ? keyed : Number(name || 1) - 1, Number(plies)];
  const length = games[index]?.moves.length;
  const isFound = Number.isInteger(ply) && ply >= 0 && ply <= length;
  byId("viewer").hidden = !isFound;
  byId("missing").hidden = isFound;
  byId("missing-cause").textContent =
    length === undefined
      ? `The link names game “${name}”, which is not among this page’s ${games.length}.`
      : `The link names ply ${plies} of a game that has ${length}, so this page lacks it.`;
  view.flipped = location.hash.endsWith(FLIPPED);
  if (isFound) show(index, ply);
}

/** @returns {Promise<void>} */
async function copyLink() {
  const address = location.href.split("#")[0] + fragment();
  try {
    await navigator.clipboard.writeText(address);
    byId("copy").textContent = "Copied";
  } catch {
    // A page that came over plain HTTP has no clipboard, so the reader copies by hand.
    const link = /** @type {HTMLInputElement} */ (byId("link"));
    link.value = address;
    link.hidden = false;
    link.select();
  }
}

/** @type {Record<string, () => unknown>} */
const actions = {
  first: () => show(view.index, 0),
  back: () => show(view.index, view.ply - 1),
  forward: () => show(view.index, view.ply + 1),
  last: () => show(view.index, Infinity),
  flip() {
    view.flipped = !view.flipped;
    show(view.index, view.ply, false);
  },
  copy: copyLink,
};

/** @type {Record<string, (() => unknown) | undefined>} */
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  End: actions.last,
  f: actions.flip,
  F: actions.flip,
  ArrowUp: () => view.index > 0 && show(view.index - 1, 0),
  ArrowDown: () => view.index < games.length - 1 && show(view.index + 1, 0),
};

/** @returns {void} */
function start() {
  games.forEach((each, index) => {
    const players = `${playerName(each, 0)} - ${playerName(each, 1)}`;
    const round = each.round === `${index + 1}` ? "" : `, round ${each.round}`;
    picker.add(new Option(`${index + 1}. ${players}, ${each.result} (${each.variant}${round})`));
  });
  picker.onchange = () => show(picker.selectedIndex, 0);
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("graph").onclick = (event) => {
    const box = byId("graph").getBoundingClientRect();
    show(view.index, Math.round((game.moves.length * (event.clientX - box.left)) / box.width));
  };
  addEventListener("keydown", (event) => {
    const action = keys[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || byId("viewer").hidden) return;
    event.preventDefault();
    action();
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}

byId(games.length > 0 ? "viewer" : "empty").hidden = false;
if (games.length > 0) start();
