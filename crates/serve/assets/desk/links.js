// A sheet as a link, and back: its rules, its start, and the line that is on the board.

import { addressOf } from "../address.js";
import { explainRules, setup } from "../api.js";
import { SIDES, variantName } from "../format.js";
import { USUAL_TERMS, againstEngine } from "../play/terms.js";
import { checkedGame, emptyGame } from "../tree.js";

/** @import { Pawn } from "../types.js" */
/** @import { Saved, Sheet } from "./sheet.js" */

const RESULTS = ["1-0", "0-1", "1/2-1/2", "*"];

/**
 * The setup of a position may not be legal, so the server cannot be asked.
 * @param {string} fen
 * @returns {boolean}
 */
function hasFormOfFen(fen) {
  const spelledOut = fen.replace(/[1-8]/g, (gap) => "-".repeat(Number(gap)));
  return /^([-pnbrqkPNBRQK]{8}\/){7}[-pnbrqkPNBRQK]{8} [wb] \S+/.test(spelledOut);
}

/**
 * @param {string} json
 * @returns {Pawn}
 */
function readPawn(json) {
  try {
    return JSON.parse(json);
  } catch {
    throw new Error(`the link’s pawn, “${json}”, is cut short or damaged`);
  }
}

/**
 * @param {Sheet} sheet
 * @returns {string}
 */
export function linkTo({ name, tree, flipped, extras: { terms } }) {
  const { variant, fen, moves } = tree.soFar(tree.end(tree.current));
  const own = SIDES.map((side) => variant[side]).filter((it) => !setup.builtin.includes(it.name));
  const hasEnded = tree.header.result !== "*" && tree.end(tree.current) === tree.end();
  return addressOf(name, [
    ["variant", variantName(variant)],
    ...[...new Set(own.map((pawn) => JSON.stringify(pawn)))].map((pawn) => ["pawn", pawn]),
    ["fen", fen !== setup.start && fen.replaceAll(" ", "_")],
    ["moves", moves.join(",")],
    ["ply", tree.current.children.length > 0 && tree.soFar().moves.length],
    ["result", hasEnded && tree.header.result],
    ["ending", hasEnded && tree.header.ending],
    ["side", terms?.side],
    ["level", terms?.level],
    ["view", flipped && "black"],
  ]);
}

/**
 * A whole number from a link, which must lie in a range.
 * @param {URLSearchParams} fields
 * @param {string} key
 * @param {[least: number, most: number]} range
 * @returns {number | undefined}
 */
export function numberIn(fields, key, [least, most]) {
  const text = fields.get(key);
  if (text === null) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`the link’s ${key} is “${text}”, but must be from ${least} to ${most}`);
}

/**
 * @param {URLSearchParams} fields
 * @param {string} key
 * @param {string[]} choices
 * @returns {number} The place of the value among the choices, or -1 if there is none.
 */
function choiceIn(fields, key, choices) {
  const text = fields.get(key);
  if (text === null || choices.includes(text)) return choices.indexOf(`${text}`);
  throw new Error(`the link’s ${key} is “${text}”, but must be one of ${choices.join(", ")}`);
}

/**
 * @param {string} name The sheet's.
 * @param {URLSearchParams} fields
 * @returns {Promise<Saved>}
 */
export async function readLink(name, fields) {
  const rules = fields.get("variant");
  if (!rules) throw new Error("the link names no variant");
  const pawns = fields.getAll("pawn").map(readPawn);
  const { variant } = await explainRules(rules, pawns);
  const fen = fields.get("fen")?.replaceAll("_", " ") ?? setup.start;
  const flipped = SIDES[choiceIn(fields, "view", SIDES)] === "black";
  if (name === "setup") {
    if (!hasFormOfFen(fen)) throw new Error(`the link’s position, “${fen}”, is not a FEN`);
    return { game: emptyGame({ variant, fen }), flipped };
  }

  const moves = fields.get("moves")?.split(",") ?? [];
  const game = await checkedGame({ variant, fen, moves });
  game.result = RESULTS[choiceIn(fields, "result", RESULTS)] ?? "*";
  game.ending = fields.get("ending") ?? "";
  const place = (numberIn(fields, "ply", [0, moves.length]) ?? moves.length) - 1;
  if (name === "analyse") return { game, place, flipped };
  const side = SIDES[choiceIn(fields, "side", SIDES)] ?? USUAL_TERMS.side;
  const level = numberIn(fields, "level", [1, setup.levels.length]);
  return { ...againstEngine(game, side, level), place, flipped };
}
