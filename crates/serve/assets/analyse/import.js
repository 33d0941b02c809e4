// The ways into the analysis board: a FEN, pasted PGN, a pasted link, or a file.

import { importGame } from "../api.js";
import { history } from "../desk/desk.js";
import { messageOf, tell } from "../notice.js";
import { byId, fill } from "../shared/dom.js";
import { Task } from "../task.js";
import { isForField } from "../widgets/navigation.js";

/** @import { Saved, Sheet } from "../desk/sheet.js" */
/** @import { Variant } from "../types.js" */

/**
 * A text that has been read, and may hold several games.
 * @typedef {{id: string, text: Blob | string, variant: Variant}} Source
 */

export class ImportPanel {
  #fen = /** @type {HTMLInputElement} */ (byId("import-fen"));
  #text = /** @type {HTMLTextAreaElement} */ (byId("import-text"));
  #file = /** @type {HTMLInputElement} */ (byId("import-file"));
  #games = /** @type {HTMLSelectElement} */ (byId("import-games"));
  #reading = new Task();
  /** @type {Source | null} That of the list of games. */
  #source = null;
  /** The FEN and the game that the fields were last drawn for. */
  #drawn = { fen: "", tree: {} };

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    this.#fen.form?.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#fen.value.trim() !== sheet.tree.current.step.fen) this.#take(this.#fen.value);
    });
    this.#text.form?.addEventListener("submit", (event) => {
      event.preventDefault();
      const [source, text] = [this.#source, this.#text.value];
      const isSame = source?.text === text || (source?.text instanceof Blob && text === "");
      if (source && isSame && !this.#games.hidden) this.#read(source, this.#games.selectedIndex);
      else this.#take(text);
    });
    this.#fen.addEventListener("focus", () => this.#fen.select());
    byId("import-open").addEventListener("click", () => this.#file.click());
    this.#file.addEventListener("change", () => {
      this.#text.value = "";
      for (const file of this.#file.files ?? []) this.#take(file);
      this.#file.value = "";
    });
    this.#games.addEventListener("change", () => this.#choose(this.#games.selectedIndex));
    addEventListener("paste", (event) => {
      if (isForField(event) || this.#text.closest("[hidden]")) return;
      this.#text.value = event.clipboardData?.getData("text") ?? "";
      this.#take(this.#text.value);
    });
  }

  draw() {
    const { tree, extras } = this.sheet;
    const { fen } = tree.current.step;
    if (fen !== this.#drawn.fen || tree !== this.#drawn.tree) this.#fen.value = fen;
    if (tree !== this.#drawn.tree) {
      const [id, index] = extras.origin?.split("/") ?? [];
      this.#games.hidden = id !== this.#source?.id || this.#games.length < 2;
      this.#games.selectedIndex = Number(index);
      byId("import-message").replaceChildren();
    }
    this.#drawn = { fen, tree };
  }

  /** @param {Blob | string} text */
  #take(text) {
    const link = typeof text === "string" && /^https?:\/\/\S*?(#\S+)$/.exec(text.trim());
    if (link) location.hash = link[1];
    else this.#read({ id: crypto.randomUUID(), text, variant: this.sheet.tree.variant }, 0);
  }

  /**
   * A game that the user has left comes back with the work that was done on it.
   * @param {number} index
   * @returns {void}
   */
  #choose(index) {
    if (!this.#source) return;
    const origin = `${this.#source.id}/${index}`;
    const json = [...history.statesOf(this.sheet.name)].find((state) => state.includes(origin));
    this.#reading.stop();
    if (json) this.sheet.replace("choosing another game", /** @type {Saved} */ (JSON.parse(json)));
    else this.#read(this.#source, index);
  }

  /**
   * @param {Source} source
   * @param {number} index
   * @returns {void}
   */
  #read(source, index) {
    this.#reading.start(
      async (signal) => {
        const { game, games, notes } = await importGame(source.text, source.variant, index);
        signal.throwIfAborted();
        this.#source = source;
        fill(this.#games, ...games.map((label, at) => new Option(`${at + 1}. ${label}`)));
        const label = games.length > 0 ? "loading a game" : "loading a position";
        if (game) this.sheet.replace(label, { game, origin: `${source.id}/${index}` });
        this.#games.selectedIndex = index;
        this.#games.hidden = games.length < 2;
        say(notes.join("\n"), !game);
        if (games.length > 1) return;
        /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
        scrollTo(0, 0);
        if (notes.length > 0) tell(notes.join(" "));
      },
      (error) => say(messageOf(error), true),
    );
  }
}

/**
 * @param {string} text
 * @param {boolean} isError
 * @returns {void}
 */
function say(text, isError) {
  const message = byId("import-message");
  message.className = isError ? "error" : "quiet";
  message.textContent = text;
  if (isError) message.scrollIntoView({ block: "nearest" });
}
