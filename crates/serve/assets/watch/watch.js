// The run folders: a list of them, and the chosen one as it changes.

import { showAddress } from "../address.js";
import { Refusal, listRuns, reportAddress, viewRun } from "../api.js";
import { whole } from "../format.js";
import { messageOf } from "../notice.js";
import { byId, html } from "../shared/dom.js";
import { Task, poll } from "../task.js";
import { redraw } from "../widgets/redraw.js";
import { GameList } from "./game-list.js";
import { drawResults } from "./jobs.js";
import { linkToRun, noSuchRun, runIn } from "./links.js";
import { LiveBoards } from "./live-boards.js";

/** @import { Progress, Run, RunLabel, RunState } from "../types.js" */

/**
 * All that the view is drawn from. After a failure, the rest is as it was last seen.
 * @typedef {object} Sight
 * @property {RunLabel[]} [runs]
 * @property {RunLabel} [label] The chosen run's.
 * @property {Run} [run]
 * @property {string} [failure]
 * @property {boolean} [isCutOff] Whether the server does not answer.
 */

const BOARDS_POLL_MS = 200;
const RUN_POLL_MS = 1000;
const LIST_POLL_MS = 2000;

/** @type {Record<RunState | "unknown", string>} */
const STATES = {
  waiting: "No run yet",
  running: "Running",
  idle: "Unfinished",
  finished: "Finished",
  unreadable: "Unreadable",
  unknown: "No connection",
};

export class WatchView {
  /** @type {Sight} */
  #sight = {};
  #wanted = new URLSearchParams();
  #listedAt = -Infinity;
  #looking = new Task();
  #boards = new LiveBoards(byId("run-boards"));
  #games = new GameList(() => this.draw());

  /** @param {URLSearchParams} fields Without any, the first run that is running is chosen. */
  enter(fields) {
    [this.#wanted, this.#listedAt] = [fields, -Infinity];
    this.#sight = { runs: this.#sight.runs };
    poll(this.#looking, async (signal) => {
      await this.#look(signal).catch((error) => {
        signal.throwIfAborted();
        const isCutOff = !(error instanceof Refusal);
        const run = isCutOff ? this.#sight.run : undefined;
        this.#sight = { ...this.#sight, run, failure: messageOf(error), isCutOff };
        this.#listedAt = -Infinity;
      });
      this.draw();
      const { run, failure } = this.#sight;
      return run?.live?.details.boards && !failure ? BOARDS_POLL_MS : RUN_POLL_MS;
    });
  }

  leave() {
    this.#looking.stop();
    this.#boards.clear();
    this.#games.show(undefined);
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  async #look(signal) {
    if (performance.now() > this.#listedAt + LIST_POLL_MS) {
      this.#sight.runs = await listRuns(signal);
      this.#listedAt = performance.now();
    }
    const { runs = [] } = this.#sight;
    const isFree = this.#wanted.size === 0;
    const label = isFree
      ? (runs.find((it) => it.state === "running") ?? runs[0])
      : runIn(runs, this.#wanted);
    // A folder that holds no run yet may turn out to hold several.
    if (label && !(isFree && label.state === "waiting")) {
      this.#wanted = new URLSearchParams({ run: label.name });
      showAddress(linkToRun(label.name));
    }
    this.#sight.label = label;
    const run = label && (await viewRun(label.id, signal));
    this.#sight = {
      runs,
      label,
      run,
      failure: label || isFree ? undefined : noSuchRun(this.#wanted),
    };
  }

  draw() {
    const { runs, label, run, failure = "", isCutOff = false } = this.#sight;
    byId("watch-error").textContent = failure;
    byId("watch-nothing").hidden = runs?.length !== 0;
    this.#drawList();
    byId("run").hidden = !label;
    this.#boards.show(run, isCutOff);
    this.#games.show(run?.job === "match" ? run : undefined);
    if (!label) return;

    const state = isCutOff ? "unknown" : (run ?? label).state;
    redraw(byId("run-header"), [label.id, label.name, state, run?.has_report], () => [
      html("h1", {}, label.name),
      html("span", { class: `state ${state}` }, STATES[state]),
      !!run?.has_report &&
        html("a", { class: "button", href: reportAddress(label.id) }, "Open the report"),
    ]);
    const progress = isCutOff ? null : run?.live?.progress;
    redraw(byId("run-progress"), progress, () => (progress ? drawProgress(progress) : []));
    byId("run-caveat").textContent = run ? this.#caveat(run) : "";
    redraw(byId("run-results"), [run?.id, run?.state, run?.summary], () =>
      run ? drawResults(run) : [],
    );
  }

  /**
   * @param {Run} run
   * @returns {string} Why its results are not the whole truth, if they are not.
   */
  #caveat({ job, state, summary, live }) {
    if (!summary) return "";
    const counted = job === "match" ? /** @type {{games: number}} */ (summary).games : Infinity;
    const played = Math.max(this.#games.total, live?.progress?.done ?? 0);
    const lag = `These figures count ${whole(counted)} of the ${whole(played)} finished games.`;
    return [
      this.#sight.isCutOff && "This is what was last seen.",
      state === "idle" &&
        "The run has not reached its end. These are the last results that it stored.",
      played > counted && lag,
    ]
      .filter(Boolean)
      .join(" ");
  }

  #drawList() {
    const { runs = [], label, run, isCutOff } = this.#sight;
    const list = byId("watch-runs");
    list.hidden = runs.length < (label ? 2 : 1);
    const rows = runs.map(({ name, job, state }) => {
      const latest = name === run?.name ? run.state : state;
      return { name, job, state: isCutOff ? /** @type {const} */ ("unknown") : latest };
    });
    const last = list.querySelector("[aria-current]")?.getAttribute("href");
    redraw(list, [rows, label?.name], () =>
      rows.map(({ name, job, state }) => {
        const detail = [job, STATES[state].toLowerCase()].filter(Boolean).join(" · ");
        const attributes = {
          href: linkToRun(name),
          "aria-current": name === label?.name && "page",
        };
        return html("a", attributes, name, html("small", { class: state }, detail));
      }),
    );
    // scrollIntoView would scroll the page too, and take the results out of sight.
    const link = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
    if (link && link.getAttribute("href") !== last) {
      const [left, top] = [link.offsetLeft, link.offsetTop];
      list.scrollTo(left - (list.clientWidth - link.clientWidth) / 2, top - list.clientHeight / 2);
    }
  }
}

/**
 * @param {Progress} progress
 * @returns {HTMLElement[]}
 */
function drawProgress({ stage, done, total }) {
  const count = total > 0 ? `${whole(done)} of ${whole(total)}` : `${whole(done)} so far`;
  const bar = html("progress", { "aria-label": stage, value: done, max: total });
  return [html("p", {}, stage, html("span", {}, count)), ...(total > 0 ? [bar] : [])];
}
