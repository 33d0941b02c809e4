// Work that the user's next action makes pointless.

import { notify } from "./notice.js";

const HIDDEN_POLL_MS = 500;

/** Runs one piece of work at a time: starting another aborts the last. */
export class Task {
  #controller = new AbortController();

  /**
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @param {(error: unknown) => void} [onError] It hears nothing from work that was aborted.
   * @returns {void}
   */
  start(work, onError = notify) {
    this.stop();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    work(signal).catch((error) => signal.aborted || onError(error));
  }

  /** @returns {void} */
  stop() {
    this.#controller.abort();
  }
}

/**
 * Waits, and then fails if the work has been aborted meanwhile.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/**
 * Repeats some work while the tab is in sight, until it gives no time to wait.
 * @param {Task} task
 * @param {(signal: AbortSignal) => Promise<number | null>} work It gives the milliseconds to wait.
 * @returns {void}
 */
export function poll(task, work) {
  /** @type {(isFirst: boolean) => void} */
  const round = (isFirst) =>
    task.start(async (signal) => {
      const wait = document.hidden && !isFirst ? HIDDEN_POLL_MS : await work(signal);
      if (wait === null) return;
      await pause(wait, signal);
      round(false);
    });
  round(true);
}
