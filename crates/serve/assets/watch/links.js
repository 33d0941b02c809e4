// The addresses of runs and of their games. They go by names, which stay as a run grows.

import { addressOf } from "../address.js";

/** @import { GameName, RunLabel } from "../types.js" */

/** @type {(run: string) => string} */
export const linkToRun = (run) => addressOf("watch", [["run", run]]);

/** @type {(run: string, game: GameName, more?: Parameters<typeof addressOf>[1]) => string} */
export const linkToGame = (run, { round, players: [white, black] }, more = []) =>
  addressOf("game", [["run", run], ["round", round], ["white", white], ["black", black], ...more]);

/**
 * @param {RunLabel[]} runs
 * @param {URLSearchParams} fields
 * @returns {RunLabel | undefined} The run that a link names.
 */
export function runIn(runs, fields) {
  return runs.find(({ name, id }) => name === fields.get("run") || id === fields.get("id"));
}

/**
 * @param {URLSearchParams} fields
 * @returns {string}
 */
export function noSuchRun(fields) {
  const name = fields.get("run") ?? fields.get("id");
  if (name === null) return "The link names no run.";
  return `There is no run “${name}” in the folders that this server watches.`;
}
