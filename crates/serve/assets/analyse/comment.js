// The user's own comment on the current move, and its mark.

import { numberBefore } from "../format.js";
import { byId, fill } from "../shared/dom.js";
import { MARKS } from "../widgets/marks.js";

/** @import { Sheet } from "../desk/sheet.js" */

export class CommentPanel {
  #text = /** @type {HTMLTextAreaElement} */ (byId("comment"));
  #mark = /** @type {HTMLSelectElement} */ (byId("comment-mark"));

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    const marks = Object.entries(MARKS).map(([glyph, mark]) => new Option(mark, glyph));
    fill(this.#mark, new Option("No mark", ""), ...marks);

    // All that is typed at one visit to the field is undone together.
    let visit = {};
    this.#text.addEventListener("focus", () => (visit = {}));
    this.#text.addEventListener("input", () =>
      sheet.edit("the comment", ({ current }) => (current.notes.comment = this.#text.value), visit),
    );
    this.#mark.addEventListener("change", () =>
      sheet.edit("the mark", ({ current: { notes } }) => {
        const others = (notes.glyphs ?? []).filter((glyph) => !(glyph in MARKS));
        notes.glyphs = this.#mark.value ? [Number(this.#mark.value), ...others] : others;
      }),
    );
  }

  draw() {
    const { parent, step, notes } = this.sheet.tree.current;
    if (this.#text.value !== notes.comment) this.#text.value = notes.comment;
    const subject = parent ? `${numberBefore(parent.step.fen, true)} ${step.san}` : "the start";
    this.#text.placeholder = `Comment on ${subject}`;
    this.#mark.value = `${notes.glyphs?.find((glyph) => glyph in MARKS) ?? ""}`;
    this.#mark.disabled = !parent;
  }
}
