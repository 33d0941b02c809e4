// The engine's lines as they deepen, with their arrows and the evaluation bar.

import { analyse } from "../api.js";
import { compact, describeOutcome, numberBefore, resultText } from "../format.js";
import { messageOf } from "../notice.js";
import { byId, fill, html } from "../shared/dom.js";
import { restore, store } from "../desk/storage.js";
import { Task } from "../task.js";
import { arrowOf } from "../widgets/game-board.js";

/** @import { Arrow } from "../shared/board.js" */
/** @import { Analysis, Evaluation, GameSoFar, Line, Prospects, Step } from "../types.js" */

const USUAL_SECONDS = 10;
const DEEPER_SECONDS = 600;
/** A line that gives up more of the bar than this gets no arrow. */
const WORST_ARROW = 0.1;

/**
 * All that the panel is drawn from, beside its switch.
 * @typedef {object} Search
 * @property {{game: GameSoFar, prospects: Prospects}} [subject]
 * @property {number} [seconds]
 * @property {boolean} [isThinking]
 * @property {Analysis} [found]
 * @property {string} [failure]
 */

export class EnginePanel {
  /** @type {Search} */
  #search = {};
  #switch = /** @type {HTMLInputElement} */ (byId("engine-switch"));
  #count = /** @type {HTMLSelectElement} */ (byId("engine-count"));
  #work = new Task();
  #frame = 0;

  /** @param {{play: (steps: Step[]) => void, point: () => void, retry: () => void}} view */
  constructor(view) {
    this.view = view;
    restore("engine", (/** @type {{on: boolean, lines: string}} */ { on, lines }) => {
      this.#switch.checked = on;
      this.#count.value = lines;
    });
    for (const control of [this.#switch, this.#count]) {
      control.addEventListener("change", () => {
        store("engine", JSON.stringify({ on: this.#switch.checked, lines: this.#count.value }));
        if (this.#search.subject) this.#start(this.#search.subject, USUAL_SECONDS);
        else view.retry();
      });
    }
    byId("engine-deeper").addEventListener(
      "click",
      () => this.#search.subject && this.#start(this.#search.subject, DEEPER_SECONDS),
    );
  }

  /** @returns {Arrow[]} The best is last, and so on top. */
  get arrows() {
    const lines = this.#search.found?.lines ?? [];
    const best = lines[0]?.evaluation?.white ?? 0;
    const arrows = lines.flatMap(({ evaluation, steps }, rank) => {
      const closeness = 1 - Math.abs(best - (evaluation?.white ?? 0)) / WORST_ARROW;
      if (rank === 0) return [arrowOf(steps[0], "best", 16)];
      return closeness > 0 ? [arrowOf(steps[0], "other", 5 + 7 * closeness)] : [];
    });
    return arrows.toReversed();
  }

  /**
   * @param {GameSoFar} game
   * @param {Prospects} prospects
   * @returns {void}
   */
  analyse(game, prospects) {
    this.#start({ game, prospects }, USUAL_SECONDS);
  }

  stop() {
    this.#reset({});
  }

  /** @param {unknown} error */
  fail(error) {
    this.#reset({ failure: messageOf(error) });
  }

  /** @param {Search} search */
  #reset(search) {
    this.#work.stop();
    this.#search = search;
    this.#draw();
  }

  /**
   * @param {{game: GameSoFar, prospects: Prospects}} subject
   * @param {number} seconds
   * @returns {void}
   */
  #start(subject, seconds) {
    const isThinking = this.#switch.checked && !subject.prospects.outcome;
    this.#reset({ subject, seconds, isThinking });
    if (!isThinking) return;
    this.#work.start(
      async (signal) => {
        for await (const found of analyse(
          subject.game,
          Number(this.#count.value),
          seconds,
          signal,
        )) {
          this.#search.found = found;
          // An engine may report much faster than a screen can show.
          this.#frame ||= requestAnimationFrame(() => this.#draw());
        }
        signal.throwIfAborted();
        this.#reset({ ...this.#search, isThinking: false });
      },
      (error) => this.fail(error),
    );
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const { subject, seconds, isThinking = false, found, failure } = this.#search;
    const rows = this.#switch.checked ? Number(this.#count.value) : 0;
    const retry = html("button", { onclick: this.view.retry }, "Try again");
    byId("engine-lines").style.setProperty("--rows", `${rows}`);
    fill(
      byId("engine-lines"),
      ...(found?.lines ?? []).map((line) => this.#drawLine(line, `${subject?.prospects.here.fen}`)),
      failure !== undefined && html("p", { class: "error", role: "alert" }, failure, " ", retry),
    );
    byId("engine").classList.toggle("thinking", isThinking);
    byId("engine-deeper").hidden = !found || isThinking || seconds === DEEPER_SECONDS;
    this.#drawVerdict();
    this.view.point();
  }

  #drawVerdict() {
    const { subject, found, failure } = this.#search;
    const outcome = subject?.prospects.outcome;
    if (failure) showVerdict(null, "Engine", "No analysis");
    else if (outcome) {
      const white = { "1-0": 1, "0-1": 0 }[outcome.result] ?? 0.5;
      showVerdict(
        { text: resultText(outcome.result), white },
        "Game over",
        describeOutcome(outcome),
      );
    } else if (!this.#switch.checked) showVerdict(null, "Engine", "Switched off");
    else if (found) {
      const depth = found.depth === null ? "" : `Depth ${found.depth} · `;
      showVerdict(found.lines[0].evaluation, found.engine, `${depth}${compact(found.nodes)} nodes`);
    } else {
      // The bar stays until the next score, so that it does not jump.
      showText("…", "Engine", "Starting");
    }
  }

  /**
   * A click on a move plays the line up to there.
   * @param {Line} line
   * @param {string} fen
   * @returns {HTMLElement}
   */
  #drawLine({ evaluation, steps }, fen) {
    const moves = steps.map((step, at) => {
      const number = numberBefore(steps[at - 1]?.fen ?? fen, at === 0);
      const onclick = () => this.view.play(steps.slice(0, at + 1));
      return html(
        "button",
        { class: "move", tabindex: at > 0 && -1, onclick },
        number ? html("small", {}, number) : null,
        step.san,
      );
    });
    const leader = (evaluation?.white ?? 1) >= 0.5 ? "white" : "black";
    return html(
      "div",
      { class: "line" },
      html("strong", { class: leader }, evaluation?.text ?? "?"),
      ...moves,
    );
  }
}

/**
 * @param {Evaluation | null} evaluation
 * @param {string} title
 * @param {string} detail
 * @returns {void}
 */
function showVerdict(evaluation, title, detail) {
  showText(evaluation?.text ?? "", title, detail);
  byId("gauge").classList.toggle("idle", !evaluation);
  byId("gauge").style.setProperty("--white", `${evaluation?.white ?? 0.5}`);
}

/**
 * @param {...string} texts The score, the title and the detail.
 * @returns {void}
 */
function showText(...texts) {
  ["score", "name", "detail"].forEach(
    (part, at) => (byId(`engine-${part}`).textContent = texts[at]),
  );
}
