// What becomes of the position on the board when other rules are chosen.

import { Refusal, setup } from "../api.js";
import { checkedGame, newGame } from "../tree.js";

/** @import { GameData, Start, Variant } from "../types.js" */

const ANY_START = /^[a-z]{8}\/p{8}\/8\/8\/8\/8\/P{8}\/[A-Z]{8} w \S+ - 0 1$/;

/**
 * The moves so far may mean nothing under other rules, so only the position is kept. A start sheds
 * what the old rules did to it: a shuffled array, or the loss of castling.
 * @param {Start} here
 * @param {Variant} variant
 * @returns {Promise<GameData>}
 */
export async function underOtherRules(here, variant) {
  /** @type {(change: string) => boolean} */
  const sheds = (change) =>
    ANY_START.test(here.fen) &&
    !!here.variant.changes?.includes(change) &&
    !variant.changes?.includes(change);
  const fields = here.fen.split(" ").with(3, "-");
  /** @type {(rights: string) => string} */
  const fenWith = (rights) => fields.with(2, rights).join(" ");
  const fen = fenWith(sheds("no-castling") ? "KQkq" : fields[2]);
  if (fen === setup.start || sheds("960")) return newGame(variant);
  return checkedGame({ variant, fen }).catch((error) =>
    error instanceof Refusal ? checkedGame({ variant, fen: fenWith("-") }) : Promise.reject(error),
  );
}
