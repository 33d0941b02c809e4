// A match's boards. Each follows one game to its end, and only then takes another.

import { LiveBoard } from "./live-board.js";

/** @import { GameName, Run } from "../types.js" */

const TICK_MS = 100;

/** @type {(a: GameName, b: GameName) => boolean} */
const isSame = (a, b) => a.round === b.round && a.players.every((it, at) => it === b.players[at]);

export class LiveBoards {
  /** @type {LiveBoard[]} */
  #boards = [];
  /** @type {Run | undefined} */
  #run;
  #ticker = 0;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.parent = parent;
  }

  /**
   * @param {Run | undefined} run
   * @param {boolean} isCutOff Whether the run is only as it was last seen.
   * @returns {void}
   */
  show(run, isCutOff) {
    if (run?.id !== this.#run?.id) this.clear();
    if (isCutOff) this.#boards.forEach((board) => board.freeze());
    if (!run || run === this.#run) return;
    // A match that goes on after a stop plays its dropped games again.
    const isResumed = this.#run?.state === "idle" && run.state !== "idle";
    if (isResumed && this.#boards.some((board) => board.isDropped)) this.clear();
    this.#run = run;

    const { variant, boards: games = [] } = run.live?.details ?? {};
    const seenAt = performance.now() - run.age_ms;
    const unshown = games.filter((game) => !this.#boards.some((it) => isSame(it.game, game)));
    for (const board of this.#boards) {
      const same = games.find((game) => isSame(board.game, game));
      const game = same ?? (board.isFree ? unshown.shift() : undefined);
      if (game) board.follow(game, seenAt);
      else board.finish();
    }
    for (const game of unshown.slice(0, Math.max(0, games.length - this.#boards.length))) {
      if (variant) this.#boards.push(new LiveBoard(this.parent, run, variant, game, seenAt));
      this.#ticker ||= setInterval(() => this.#boards.forEach((board) => board.tick()), TICK_MS);
    }
  }

  clear() {
    clearInterval(this.#ticker);
    for (const board of this.#boards) board.remove();
    [this.#boards, this.#run, this.#ticker] = [[], undefined, 0];
  }
}
