// The server, as functions. Each fails with a message that is fit to show.

/** @import { Analysis, GameData, GameSoFar, Imported, Insight, Prospects } from "./types.js" */
/** @import { Explained, GameName, GamePage, Pawn } from "./types.js" */
/** @import { Reviewed, Run, RunLabel, Setup, Step, Variant } from "./types.js" */

const GONE = "The server does not answer. Is “berolina serve” still running?";

/** The server's answer that a request cannot be met, as opposed to no answer. */
export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {RequestInit} init
 * @returns {Promise<Response>}
 */
async function request(path, init) {
  const response = await fetch(`/api/${path}`, init).catch(() => null);
  if (!response) throw new Error(GONE);
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/** @type {(body: object, signal?: AbortSignal) => RequestInit} */
const posting = (body, signal) => ({ method: "POST", body: JSON.stringify(body), signal });

/**
 * @template T
 * @param {string} path
 * @param {RequestInit} init
 * @returns {Promise<T>}
 */
async function ask(path, init) {
  const response = await request(path, init);
  const answer = await response.json().catch(() => Promise.reject(new Error(GONE)));
  init.signal?.throwIfAborted();
  return answer;
}

/**
 * The findings of a search, as they come. Aborting the request stops the search.
 * @template T
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<T>}
 */
async function* search(path, body, signal) {
  const response = await request(path, posting(body, signal));
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => null);
    if (!chunk) throw new Error(GONE);
    if (chunk.done) return;
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const finding of lines.map((line) => JSON.parse(line))) {
      signal.throwIfAborted();
      if (finding.error) throw new Error(finding.error);
      yield finding;
    }
  }
}

/** @type {(id: string) => string} */
const encodeId = (id) => id.split("/").map(encodeURIComponent).join("/");

/** @type {Setup} */
export const setup = await ask("setup", {});

/** @type {(game: GameSoFar, signal?: AbortSignal) => Promise<Prospects>} */
export const describe = (game, signal) => ask("position", posting(game, signal));

/** @type {(game: GameSoFar) => Promise<Step[]>} The start, and then each move. */
export const getSteps = (game) => ask("steps", posting(game));

/** @type {(game: GameSoFar, text: string, signal?: AbortSignal) => Promise<Step>} */
export const readMove = (game, text, signal) => ask("attempt", posting({ game, text }, signal));

/** @type {(name: string, pawns: Pawn[], signal?: AbortSignal) => Promise<Explained>} */
export const explainRules = (name, pawns, signal) => ask("rules", posting({ name, pawns }, signal));

/** @type {(variant: Variant) => Promise<Step>} One of its starts, if it has several. */
export const drawStart = (variant) =>
  ask("start", posting({ variant, number: Math.floor(Math.random() * 2 ** 32) }));

/** @type {(game: GameSoFar, signal: AbortSignal) => Promise<Insight>} */
export const getInsight = (game, signal) => ask("insight", posting(game, signal));

/** @type {(game: GameData) => Promise<{pgn: string}>} */
export const exportGame = (game) => ask("export", posting(game));

/**
 * Reads a FEN, or one of the games in a PGN.
 * @param {Blob | string} text
 * @param {Variant} variant That of a position, or of a game that names none.
 * @param {number} [index]
 * @returns {Promise<Imported>}
 */
export async function importGame(text, variant, index = 0) {
  const body = new Blob([text]);
  // A browser may not hear the refusal of a request that it is still sending.
  if (body.size > setup.max_bytes)
    throw new Error(
      `the text is past the limit of ${setup.max_bytes} bytes. Copy the game that you want from it`,
    );
  const query = encodeURIComponent(JSON.stringify({ variant, index }));
  return ask(`import?${query}`, { method: "POST", body });
}

/**
 * @param {GameSoFar} game
 * @param {number} lines
 * @param {number} seconds
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Analysis>}
 */
export const analyse = (game, lines, seconds, signal) =>
  search("analyse", { game, lines, seconds }, signal);

/** @type {(game: GameSoFar, signal: AbortSignal) => AsyncGenerator<Reviewed>} */
export const review = (game, signal) => search("review", { game }, signal);

/**
 * @param {GameSoFar} game
 * @param {{level: number, seed: number}} opponent
 * @param {AbortSignal} signal
 * @returns {Promise<{engine: string, step: Step}>}
 */
export async function chooseMove(game, { level, seed }, signal) {
  const { value } = await search("move", { game, level, seed }, signal).next();
  if (!value) throw new Error("the engine gave no move");
  return value;
}

/** @type {(signal: AbortSignal) => Promise<RunLabel[]>} */
export const listRuns = (signal) => ask("runs", { signal });

/** @type {(id: string, signal: AbortSignal) => Promise<Run>} */
export const viewRun = (id, signal) => ask(`runs/${encodeId(id)}`, { signal });

/** @type {(run: string, last: number | null, signal: AbortSignal) => Promise<GamePage>} */
export const listGames = (run, last, signal) => ask("games", posting({ run, last }, signal));

/** @type {(run: string, game: GameName, signal: AbortSignal) => Promise<GameData>} */
export const getGame = (run, { round, players }, signal) =>
  ask("game", posting({ run, game: { round, players } }, signal));

/** @type {(id: string) => string} */
export const reportAddress = (id) => `/runs/${encodeId(id)}/report.html`;
