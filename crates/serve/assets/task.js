// Work that the user's next action makes pointless.

import { notify } from "./notice.js";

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
