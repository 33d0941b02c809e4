// The rights to castle that a position being set up could have.

import { FILES } from "../format.js";

/** @import { Variant } from "../types.js" */

/** @type {(pieces: Map<string, string>, letter: string) => number[]} Its files on its first rank. */
const filesOf = (pieces, letter) =>
  [...FILES]
    .map((_, file) => file)
    .filter((file) => pieces.get(FILES[file] + (letter < "a" ? 1 : 8)) === letter);

/**
 * @param {Map<string, string>} pieces
 * @param {Variant} variant
 * @returns {string[]} Those of `KQkq` whose king and rook are in place.
 */
export function possibleRights(pieces, { changes = [] }) {
  if (changes.includes("no-castling")) return [];
  return [..."KQkq"].filter((right) => {
    const [[king], rooks] = [...(right < "a" ? "KR" : "kr")].map((it) => filesOf(pieces, it));
    const isShort = "Kk".includes(right);
    if (!changes.includes("960")) return king === 4 && rooks.includes(isShort ? 7 : 0);
    return rooks.some((rook) => (isShort ? rook > king : rook < king));
  });
}

/**
 * @param {string} field A FEN's, which may name the rooks' files.
 * @param {Map<string, string>} pieces
 * @returns {string[]} The same rights among `KQkq`.
 */
export function rightsIn(field, pieces) {
  return [...field.replace("-", "")].map((letter) => {
    const [file, [short, long]] = [FILES.indexOf(letter.toLowerCase()), letter < "a" ? "KQ" : "kq"];
    if (file < 0) return letter;
    return file > filesOf(pieces, short)[0] ? short : long;
  });
}

/**
 * A right that named its rook's file keeps it while that rook stands, since `K` and `Q` mean the outermost.
 * @param {string[]} rights Among `KQkq`.
 * @param {Map<string, string>} pieces
 * @param {string} before The FEN's field before the change.
 * @returns {string}
 */
export function fieldOf(rights, pieces, before) {
  const named = [...before].filter((letter) =>
    filesOf(pieces, letter < "a" ? "R" : "r").includes(FILES.indexOf(letter.toLowerCase())),
  );
  /** @type {(right: string) => string} */
  const letterOf = (right) => named.find((it) => rightsIn(it, pieces)[0] === right) ?? right;
  return rights.map(letterOf).join("") || "-";
}
