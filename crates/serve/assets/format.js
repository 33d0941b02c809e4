// Notation and numbers, to and from text.

/** @import { Interval, Outcome, Side, Variant } from "./types.js" */

/** @type {Side[]} */
export const SIDES = ["white", "black"];
export const FILES = "abcdefgh";

/** @type {Record<string, string>} */
const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @type {(name: string) => string} A pawn's or a rule change's, as lists show it. */
export const titleOf = (name) => name.split("-").map(capitalised).join(" ");
/** @type {(side: Side) => Side} */
export const opposite = (side) => (side === "white" ? "black" : "white");
/** @type {(letter: string) => string} */
export const pieceName = (letter) =>
  `${letter in ROLES ? "black" : "white"} ${ROLES[letter.toLowerCase()]}`;
/** @type {(fen: string) => Side} */
export const turnOf = (fen) => (fen.split(" ")[1] === "b" ? "black" : "white");
/** @type {(fen: string) => number} */
export const moveNumberOf = (fen) => Number(fen.split(" ")[5]);
/** @type {(uci: string) => string[]} */
export const squaresOf = (uci) => uci.match(/[a-h][1-8]/g) ?? [];

/**
 * The number to write before the move that is played in a position, or nothing.
 * @param {string} fen
 * @param {boolean} startsLine
 * @returns {string}
 */
export function numberBefore(fen, startsLine) {
  if (turnOf(fen) === "white") return `${moveNumberOf(fen)}.`;
  return startsLine ? `${moveNumberOf(fen)}…` : "";
}

/**
 * @param {string} fen
 * @returns {Map<string, string>} The letter on each occupied square.
 */
export function piecesOf(fen) {
  const cells = fen
    .split(" ")[0]
    .replace(/\d/g, (gap) => " ".repeat(Number(gap)))
    .replaceAll("/", "");
  const entries = cells
    .split("")
    .map((letter, at) => [FILES[at % 8] + (8 - Math.floor(at / 8)), letter]);
  return new Map(
    /** @type {[string, string][]} */ (entries).filter(([, letter]) => letter !== " "),
  );
}

/**
 * @param {Map<string, string>} pieces
 * @returns {string} The first field of a FEN.
 */
export function placementOf(pieces) {
  /** @type {(rank: number) => string} */
  const row = (rank) => Array.from(FILES, (file) => pieces.get(file + rank) ?? " ").join("");
  return [8, 7, 6, 5, 4, 3, 2, 1]
    .map(row)
    .join("/")
    .replace(/ +/g, (gap) => `${gap.length}`);
}

/** @type {(variant: Variant) => string} */
export const variantName = ({ white, black, changes = [] }) =>
  [white.name === black.name ? white.name : `${white.name}-vs-${black.name}`, ...changes].join("+");

/**
 * Whether each side's pawns are drawn upside down, as all but the orthodox one are.
 * @type {(variant: Variant) => boolean[]}
 */
export const invertedPawns = (variant) =>
  SIDES.map((side) => {
    const { steps, captures, takes_en_passant } = variant[side];
    return [steps, captures, takes_en_passant].join("/") !== "forward/diagonal/true";
  });

/**
 * @param {Outcome & {detail?: string}} outcome
 * @returns {string}
 */
export function describeOutcome({ result, ending, detail }) {
  const verdict = { "1-0": "White wins", "0-1": "Black wins", "*": "No result" }[result] ?? "Draw";
  return `${verdict}${ending ? `: ${ending}` : ""}${detail ? ` (${detail})` : ""}`;
}

/** @type {(result: string) => string} */
export const resultText = (result) => result.replaceAll("1/2", "½");

/** @type {(value: number, digits?: number) => string} */
export const signed = (value, digits = 0) =>
  value
    .toLocaleString("en", {
      signDisplay: "exceptZero",
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    })
    .replace("-", "−");
/** @type {(value: number) => string} */
export const whole = (value) => value.toLocaleString("en");
/** @type {(value: number) => string} */
export const compact = (value) => value.toLocaleString("en", { notation: "compact" });
/** @type {(share: number) => string} Halves are rounded as in the reports. */
export const percent = (share) =>
  share.toLocaleString("en", {
    style: "percent",
    minimumFractionDigits: 1,
    roundingMode: "halfEven",
  });
/** @type {(count: number, one: string, several?: string) => string} */
export const counted = (count, one, several = `${one}s`) =>
  `${whole(count)} ${count === 1 ? one : several}`;

/**
 * @param {Interval} interval
 * @param {(value: number) => string} write
 * @returns {string}
 */
export function describeInterval([low, high], write) {
  if (low !== null && high !== null) return `${write(low)} to ${write(high)}`;
  if (low !== null) return `at least ${write(low)}`;
  return high === null ? "unbounded" : `at most ${write(high)}`;
}
