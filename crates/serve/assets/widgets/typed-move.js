// The field into which a move is typed. The server's rules read it.

import { readMove } from "../api.js";
import { messageOf } from "../notice.js";
import { fill, html } from "../shared/dom.js";
import { Task } from "../task.js";

/** @import { Tree, TreeNode } from "../tree.js" */
/** @import { Step } from "../types.js" */

/**
 * The position that a move is for, or why none can be made.
 * @typedef {TreeNode | "wait" | "over"} Opening
 */

const EXCUSES = { wait: "It will be played when it is your move.", over: "The game is over." };

export class TypedMove {
  #field = html("input", {
    "aria-label": "Type a move",
    placeholder: "Type a move, such as Nf3",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
  });
  #message = html("p", { class: "quiet", role: "status" });
  #reading = new Task();
  /** Whether the field holds a move that was entered, and has been neither played nor refused. */
  #isPending = false;
  /** @type {{tree: Tree, opening: Opening} | null} */
  #offer = null;

  /**
   * @param {HTMLElement} form
   * @param {(step: Step) => void} onMove
   */
  constructor(form, onMove) {
    this.onMove = onMove;
    fill(form, this.#field, this.#message);
    this.#field.addEventListener("input", () => this.#settle(""));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#isPending = this.#field.value.trim() !== "";
      this.#proceed();
    });
  }

  /**
   * @param {Tree} tree
   * @param {Opening} opening
   * @returns {void}
   */
  offer(tree, opening) {
    const last = this.#offer;
    if (tree === last?.tree && opening === last.opening) return;
    this.#offer = { tree, opening };
    if (this.#isPending && tree === last?.tree && last.opening === "wait") this.#proceed();
    else this.#settle("");
  }

  #proceed() {
    if (!this.#isPending || !this.#offer) return;
    const { tree, opening } = this.#offer;
    this.#message.className = "quiet";
    this.#message.textContent = typeof opening === "string" ? EXCUSES[opening] : "";
    if (typeof opening === "string") return;
    this.#reading.start(
      async (signal) => {
        const step = await readMove(tree.soFar(opening), this.#field.value, signal);
        this.#field.value = "";
        this.#isPending = false;
        this.onMove(step);
      },
      (error) => this.#settle(messageOf(error)),
    );
  }

  /** @param {string} refusal */
  #settle(refusal) {
    this.#reading.stop();
    this.#isPending = false;
    this.#message.className = "error";
    this.#message.textContent = refusal;
  }
}
