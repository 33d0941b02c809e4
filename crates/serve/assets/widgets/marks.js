// The signs that follow a move, by PGN's numeric annotation glyphs.

/** @import { Judgement, Notes } from "../types.js" */

/** @type {Record<number, string | undefined>} The glyphs that judge a move. */
export const MARKS = { 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!" };
/** @type {Record<number, string | undefined>} The usual others. The rest are saved, not shown. */
const SIGNS = { 7: "□", 10: "=", 13: "∞", 14: "⩲", 15: "⩱", 16: "±", 17: "∓", 18: "+−", 19: "−+" };
/** @type {Record<Judgement, number>} */
const JUDGED = { inaccuracy: 6, mistake: 2, blunder: 4 };

/** @type {(notes: Notes) => number} The author's mark stands, whatever a review finds. */
const markOf = ({ glyphs = [], judgement }) =>
  glyphs.find((glyph) => glyph in MARKS) ?? (judgement ? JUDGED[judgement] : 0);

/** @type {(notes: Notes) => string} The judgement that a move's mark stands for, or nothing. */
export const kindOf = (notes) =>
  Object.entries(JUDGED).find(([, glyph]) => glyph === markOf(notes))?.[0] ?? "";

/** @type {(notes: Notes) => string} */
export const signsOf = (notes) =>
  [MARKS[markOf(notes)] ?? "", ...(notes.glyphs ?? []).flatMap((it) => SIGNS[it] ?? [])].join(" ");
