"use strict";

const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("data").textContent);
const FILES = "abcdefgh";
const view = { index: -1, ply: 0, flipped: false };
let game, moves;

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const playerName = (game, side) => game.players[side] || ["White", "Black"][side];
const moveNumber = (index) => Math.floor((game.first_ply + index) / 2) + 1;
const isBlackMove = (index) => (game.first_ply + index) % 2 === 1;

function piecesAfter(plies) {
  const pieces = new Map();
  const changes = game.start + moves.slice(0, plies).map((move) => move.changes).join("");
  for (const [, square, letter] of changes.matchAll(/(..)(.)/g)) {
    if (letter === "-") pieces.delete(square);
    else pieces.set(square, letter);
  }
  return pieces;
}

function drawPiece(board, square, letter, x, y) {
  const role = letter.toLowerCase();
  const side = letter === role ? 1 : 0;
  const shape = role === "p" && game.inverted[side] ? "inverted" : role;
  const colour = ["white", "black"][side];
  add(board, "use", { href: `#piece-${shape}`, class: colour, x, y, "data-square": square });
}

function drawBoard() {
  const board = byId("board");
  const pieces = piecesAfter(view.ply);
  const moved = moves[view.ply - 1]?.coordinates.match(/../g) ?? [];
  board.replaceChildren();
  for (let row = 0; row < 8; row++) {
    for (let column = 0; column < 8; column++) {
      const file = FILES[view.flipped ? 7 - column : column];
      const rank = view.flipped ? row + 1 : 8 - row;
      const square = file + rank;
      const box = { x: 100 * column, y: 100 * row, width: 100, height: 100 };
      add(board, "rect", { ...box, class: (row + column) % 2 ? "dark" : "light" });
      if (moved.includes(square)) add(board, "rect", { ...box, class: "moved" });
      if (column === 0) add(board, "text", { x: 3, y: box.y + 19 }, rank);
      if (row === 7) add(board, "text", { x: box.x + 85, y: 795 }, file);
      if (pieces.has(square)) drawPiece(board, square, pieces.get(square), box.x, box.y);
    }
  }
  byId("top-player").textContent = playerName(game, view.flipped ? 0 : 1);
  byId("bottom-player").textContent = playerName(game, view.flipped ? 1 : 0);
}

const graphX = (ply) => (1000 * ply) / Math.max(1, moves.length);
// Small advantages get most of the height, and a mate still fits.
const graphY = (centipawns) => 100 - (96 * centipawns) / (Math.abs(centipawns) + 300);

function drawGraph() {
  const [graph, ticks] = [byId("graph"), byId("ticks")];
  graph.replaceChildren();
  ticks.replaceChildren();
  for (const pawns of [-10, -3, -1, 0, 1, 3, 10]) {
    const y = graphY(100 * pawns);
    add(graph, "line", { x1: 0, x2: 1000, y1: y, y2: y, class: pawns ? "grid" : "zero" });
    add(ticks, "span", { style: `top: ${y / 2}%` }, pawns > 0 ? `+${pawns}` : pawns);
  }
  // One curve a player, since two engines that disagree would make one curve a saw.
  ["white", "black"].forEach((colour, side) => {
    const points = moves.flatMap(({ score }, index) =>
      score !== null && +isBlackMove(index) === side ? [[graphX(index + 1), graphY(score)]] : [],
    );
    // The first point is doubled so that a lone score shows as a dot.
    const path = [...points.slice(0, 1), ...points].join(" ");
    add(graph, "polyline", { points: path, class: `curve ${colour}` });
  });
  byId("evaluation").hidden = moves.every(({ score }) => score === null);
  add(graph, "line", { id: "cursor", y1: 0, y2: 200, class: "cursor" });
}

function listMoves() {
  const list = byId("moves");
  list.replaceChildren();
  moves.forEach((move, index) => {
    if (index === 0 || !isBlackMove(index)) add(list, "span", {}, `${moveNumber(index)}.`);
    if (index === 0 && isBlackMove(index)) add(list, "span");
    const kind = index < game.opening_plies ? "opening" : "";
    move.button = add(list, "button", { class: kind, tabindex: -1 }, move.san);
    move.button.onclick = () => show(view.index, index + 1);
  });
}

function markCurrentMove() {
  const list = byId("moves");
  const button = moves[view.ply - 1]?.button;
  list.querySelector(".current")?.classList.remove("current");
  button?.classList.add("current");
  // scrollIntoView would also scroll the page, and take the board off a phone's screen.
  list.scrollTop = button ? button.offsetTop - list.clientHeight / 2 : 0;
}

function describeMove(index) {
  const { san, remark } = moves[index];
  const note = remark || (index < game.opening_plies ? "opening move" : "");
  return `${moveNumber(index)}${isBlackMove(index) ? "..." : "."} ${san}${note && ` (${note})`}`;
}

function openGame(index) {
  view.index = index;
  game = games[index];
  moves = game.moves.map(([san, coordinates, changes, score, remark]) => ({
    san, coordinates, changes, score, remark,
  }));
  byId("picker").selectedIndex = index;
  const reason = game.ending === "unknown" ? "" : `, ${game.ending}`;
  byId("outcome").textContent = `${game.result}${reason} (${game.variant})`;
  listMoves();
  drawGraph();
}

function show(index, ply) {
  index = clamp(index, 0, games.length - 1);
  if (index !== view.index) openGame(index);
  view.ply = clamp(ply, 0, moves.length);
  drawBoard();
  markCurrentMove();
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, graphX(view.ply));
  byId("status").textContent = view.ply === 0 ? "Start" : describeMove(view.ply - 1);
  byId("first").disabled = byId("back").disabled = view.ply === 0;
  byId("last").disabled = byId("forward").disabled = view.ply === moves.length;
  try {
    history.replaceState(null, "", `#${index + 1}${view.ply ? `.${view.ply}` : ""}`);
  } catch {
    // Safari limits how often the address may change, and sandboxed frames forbid it.
  }
}

function followAddress() {
  const [number, ply] = location.hash.slice(1).split(".").map((part) => parseInt(part, 10));
  show((number || 1) - 1, ply || 0);
}

const actions = {
  first: () => show(view.index, 0),
  back: () => show(view.index, view.ply - 1),
  forward: () => show(view.index, view.ply + 1),
  last: () => show(view.index, Infinity),
  flip() {
    view.flipped = !view.flipped;
    drawBoard();
  },
};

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

function start() {
  games.forEach((game, index) => {
    const players = `${playerName(game, 0)} - ${playerName(game, 1)}`;
    const round = game.round === `${index + 1}` ? "" : `, round ${game.round}`;
    const label = `${index + 1}. ${players}, ${game.result} (${game.variant}${round})`;
    add(byId("picker"), "option", {}, label);
  });
  byId("picker").onchange = (event) => show(event.target.selectedIndex, 0);
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("graph").onclick = (event) => {
    const box = byId("graph").getBoundingClientRect();
    show(view.index, Math.round((moves.length * (event.clientX - box.left)) / box.width));
  };
  addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}

byId(games.length > 0 ? "viewer" : "empty").hidden = false;
if (games.length > 0) start();
