// The engine's lines as they deepen, with their arrows and the evaluation bar.

import { analyse } from "../api.js";
import { compact, describeOutcome, numberBefore } from "../format.js";
import { messageOf } from "../notice.js";
import { byId, fill, html } from "../shared/dom.js";
import { restore, store } from "../storage.js";
import { Task } from "../task.js";
import { arrowOf } from "../widgets/game-board.js";

/** @import { Arrow } from "../shared/board.js" */
/** @import { Analysis, Evaluation, GameSoFar, Line, Prospects, Step } from "../types.js" */

const USUAL_SECONDS = 10;
const DEEPER_SECONDS = 600;
/** A line that gives up more of the bar than this gets no arrow. */
const WORST_ARROW = 0.1;

export class EnginePanel {
  #switch = /** @type {HTMLInputElement} */ (byId("engine-switch"));
  #count = /** @type {HTMLSelectElement} */ (byId("engine-count"));
  #search = new Task();
  #frame = 0;
  /** @type {{game: GameSoFar, prospects: Prospects} | null} */
  #subject = null;

  /** @param {{play: (steps: Step[]) => void, point: (arrows: Arrow[]) => void}} board */
  constructor(board) {
    this.board = board;
    restore("engine", (/** @type {{on: boolean, lines: string}} */ { on, lines }) => {
      this.#switch.checked = on;
      this.#count.value = lines;
    });
    for (const control of [this.#switch, this.#count]) {
      control.addEventListener("change", () => {
        store("engine", { on: this.#switch.checked, lines: this.#count.value });
        this.#start(USUAL_SECONDS);
      });
    }
    byId("engine-deeper").addEventListener("click", () => this.#start(DEEPER_SECONDS));
  }

  /**
   * @param {GameSoFar} game
   * @param {Prospects} prospects
   * @returns {void}
   */
  analyse(game, prospects) {
    this.#subject = { game, prospects };
    this.#start(USUAL_SECONDS);
  }

  /** Forgets the position. The score stays until the next, so that the bar does not jump. */
  stop() {
    this.#subject = null;
    this.#clear();
  }

  #clear() {
    this.#search.stop();
    cancelAnimationFrame(this.#frame);
    const rows = this.#switch.checked ? Number(this.#count.value) : 0;
    byId("engine-lines").style.setProperty("--rows", `${rows}`);
    byId("engine-lines").replaceChildren();
    byId("engine-deeper").hidden = true;
    byId("engine").classList.remove("thinking");
    this.board.point([]);
  }

  /** @param {number} seconds */
  #start(seconds) {
    this.#clear();
    if (!this.#subject) return;
    const { game, prospects } = this.#subject;
    const { here, outcome } = prospects;
    if (outcome) {
      const white = { "1-0": 1, "0-1": 0 }[outcome.result] ?? 0.5;
      showVerdict(
        { text: outcome.result.replaceAll("1/2", "½"), white },
        "Game over",
        describeOutcome(outcome),
      );
    } else if (!this.#switch.checked) showVerdict(null, "Engine", "Switched off");
    else {
      this.#search.start(
        async (signal) => {
          byId("engine").classList.add("thinking");
          for await (const found of analyse(game, Number(this.#count.value), seconds, signal)) {
            // An engine may report much faster than a screen can show.
            cancelAnimationFrame(this.#frame);
            this.#frame = requestAnimationFrame(() => this.#show(found, here.fen));
          }
          byId("engine").classList.remove("thinking");
          byId("engine-deeper").hidden = seconds === DEEPER_SECONDS;
        },
        (error) => this.#showFailure(error, seconds),
      );
    }
  }

  /**
   * @param {unknown} error
   * @param {number} seconds
   * @returns {void}
   */
  #showFailure(error, seconds) {
    this.#clear();
    showVerdict(null, "Engine", "No analysis");
    const retry = html("button", { onclick: () => this.#start(seconds) }, "Try again");
    fill(
      byId("engine-lines"),
      html("p", { class: "error", role: "alert" }, messageOf(error), " ", retry),
    );
  }

  /**
   * @param {Analysis} analysis
   * @param {string} fen
   * @returns {void}
   */
  #show({ engine, depth, nodes, lines }, fen) {
    const best = lines[0].evaluation;
    showVerdict(
      best,
      engine,
      `${depth === null ? "" : `Depth ${depth} · `}${compact(nodes)} nodes`,
    );
    fill(byId("engine-lines"), ...lines.map((line) => this.#drawLine(line, fen)));
    const arrows = lines.flatMap(({ evaluation, steps }, rank) => {
      const closeness = 1 - Math.abs((best?.white ?? 0) - (evaluation?.white ?? 0)) / WORST_ARROW;
      if (rank === 0) return [arrowOf(steps[0], "best", 16)];
      return closeness > 0 ? [arrowOf(steps[0], "other", 5 + 7 * closeness)] : [];
    });
    this.board.point(arrows.toReversed());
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
      const onclick = () => this.board.play(steps.slice(0, at + 1));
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
  byId("engine-score").textContent = evaluation?.text ?? "";
  byId("engine-name").textContent = title;
  byId("engine-detail").textContent = detail;
  byId("gauge").classList.toggle("idle", !evaluation);
  byId("gauge").style.setProperty("--white", `${evaluation?.white ?? 0.5}`);
}
