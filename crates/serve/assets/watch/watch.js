// The run folders: a list of them, and the chosen one as it changes.

import { listRuns, reportAddress, viewRun } from "../api.js";
import { whole } from "../format.js";
import { messageOf } from "../notice.js";
import { byId, fill, html } from "../shared/dom.js";
import { Task, pause } from "../task.js";
import { drawResults } from "./jobs.js";
import { LiveBoards } from "./live-boards.js";

/** @import { Handover, Progress, Run, RunLabel, RunState } from "../types.js" */

const BOARDS_POLL_MS = 200;
const RUN_POLL_MS = 1000;
const LIST_POLL_MS = 2000;

/** @type {Record<RunState, string>} */
const STATES = {
  waiting: "No run yet",
  running: "Running",
  idle: "Unfinished",
  finished: "Finished",
  unreadable: "Unreadable",
};

export class WatchView {
  #listing = new Task();
  #watching = new Task();
  #chosen = "";
  /** @type {Map<string, string>} What each element was last drawn from. */
  #drawn = new Map();

  /** @param {Handover} handover */
  constructor(handover) {
    this.handover = handover;
    this.boards = new LiveBoards(byId("run-boards"), handover);
  }

  /** @param {string} id Encoded, or empty for the first run that is running. */
  enter(id) {
    this.#chosen = "";
    poll(this.#listing, async (signal) => {
      const runs = await listRuns(signal);
      const wanted = runs.find((run) => encodeURIComponent(run.id) === id);
      const fallback =
        runs.find((run) => run.id === this.#chosen) ?? runs.find((run) => run.state === "running");
      const chosen = wanted ?? fallback ?? runs[0];
      byId("watch-nothing").hidden = runs.length > 0;
      byId("watch-runs").hidden = runs.length < 2;
      const isNewChoice = chosen && chosen.id !== this.#chosen;
      if (isNewChoice) this.#watch(chosen);
      this.#redraw("watch-runs", [runs, this.#chosen], () =>
        runs.map((run) => this.#drawLink(run)),
      );
      const link = byId("watch-runs").querySelector("[aria-current]");
      if (isNewChoice) link?.scrollIntoView({ block: "nearest", inline: "nearest" });
      return LIST_POLL_MS;
    });
  }

  leave() {
    this.#listing.stop();
    this.#watching.stop();
    this.boards.clear();
  }

  /** @param {RunLabel} label */
  #watch(label) {
    this.#chosen = label.id;
    this.#show({
      ...label,
      live: null,
      age_ms: 0,
      summary: null,
      llr_bounds: null,
      has_report: false,
    });
    poll(this.#watching, async (signal) => {
      const run = await viewRun(label.id, signal);
      this.#show(run);
      byId("watch-error").replaceChildren();
      return run.live?.details.boards ? BOARDS_POLL_MS : RUN_POLL_MS;
    });
  }

  /** @param {Run} run */
  #show(run) {
    const { id, name, state, live, summary, has_report } = run;
    byId("run").hidden = false;
    this.#redraw("run-header", [id, state, has_report], () => [
      html("h1", {}, name),
      html("span", { class: `state ${state}` }, STATES[state]),
      ...(has_report
        ? [html("a", { class: "button", href: reportAddress(id) }, "Open the report")]
        : []),
    ]);
    this.#redraw("run-progress", live?.progress ?? null, () =>
      live?.progress ? drawProgress(live.progress) : [],
    );
    this.#redraw("run-results", [id, state, summary], () => drawResults(run, this.handover));
    this.boards.show(run);
  }

  /**
   * Leaves an element alone while its data stay the same, so that its text can be selected.
   * @param {string} id
   * @param {unknown} data
   * @param {() => Element[]} draw
   * @returns {void}
   */
  #redraw(id, data, draw) {
    const text = JSON.stringify(data);
    if (this.#drawn.get(id) !== text) fill(byId(id), ...draw());
    this.#drawn.set(id, text);
  }

  /**
   * @param {RunLabel} run
   * @returns {HTMLElement}
   */
  #drawLink({ id, name, job, state }) {
    const attributes = {
      href: `#watch/${encodeURIComponent(id)}`,
      "aria-current": id === this.#chosen && "page",
    };
    const detail = html(
      "small",
      { class: state },
      [job, STATES[state].toLowerCase()].filter(Boolean).join(" · "),
    );
    return html("a", attributes, name, detail);
  }
}

/**
 * Repeats some work while the tab is in sight. An error is shown, and the work is tried again.
 * @param {Task} task
 * @param {(signal: AbortSignal) => Promise<number>} work It gives the milliseconds to wait.
 * @returns {void}
 */
function poll(task, work) {
  /** @type {(signal: AbortSignal) => Promise<void>} */
  const round = async (signal) => {
    const wait = document.hidden
      ? RUN_POLL_MS
      : await work(signal).catch((error) => {
          signal.throwIfAborted();
          byId("watch-error").textContent = messageOf(error);
          return LIST_POLL_MS;
        });
    await pause(wait, signal);
    task.start(round);
  };
  task.start(round);
}

/**
 * @param {Progress} progress
 * @returns {HTMLElement[]}
 */
function drawProgress({ stage, done, total }) {
  const count = total > 0 ? `${whole(done)} of ${whole(total)}` : `${whole(done)} so far`;
  const bar = html("progress", {
    "aria-label": stage,
    value: total > 0 && done,
    max: total > 0 && total,
  });
  return [html("p", {}, stage, html("span", {}, count)), ...(total > 0 ? [bar] : [])];
}
