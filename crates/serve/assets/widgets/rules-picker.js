// Choosing the rules: each side's pawns, and any changes.

import { setup } from "../api.js";
import { SIDES, capitalised, titleOf } from "../format.js";
import { fill, html } from "../shared/dom.js";

/** @import { Variant } from "../types.js" */

/** Black's pawns follow White's for as long as they are the same. */
export class RulesPicker {
  #pawns = [...setup.pawns];
  #selects = SIDES.map(() => html("select"));
  #boxes = setup.changes.map(({ name }) => html("input", { type: "checkbox", value: name }));
  #summary = html("summary");
  #variant = setup.variant;

  /**
   * @param {HTMLElement} parent
   * @param {(variant: Variant) => void} onChange The server may yet refuse that variant.
   */
  constructor(parent, onChange) {
    const lists = SIDES.map((side, at) =>
      html("label", {}, `${capitalised(side)}’s pawns`, this.#selects[at]),
    );
    const changes = setup.changes.map(({ name, description }, at) =>
      html("label", {}, this.#boxes[at], titleOf(name), html("small", {}, description)),
    );
    fill(
      parent,
      html("div", { class: "pair" }, ...lists),
      html("details", { class: "changes" }, this.#summary, ...changes),
    );
    parent.addEventListener("change", ({ target }) => {
      const [white, black] = this.#selects.map((select) => this.#pawns[select.selectedIndex]);
      const follows =
        target === this.#selects[0] && this.#variant.white.name === this.#variant.black.name;
      const ticked = this.#boxes.filter((box) => box.checked).map((box) => box.value);
      this.variant = {
        white,
        black: follows ? white : black,
        ...(ticked[0] && { changes: ticked }),
      };
      onChange(this.#variant);
    });
    this.#draw();
  }

  /** @returns {Variant} */
  get variant() {
    return this.#variant;
  }

  /** @param {Variant} variant It may have a pawn that came with a PGN or a link. */
  set variant(variant) {
    if (variant === this.#variant) return;
    this.#variant = variant;
    this.#draw();
  }

  #draw() {
    const chosen = SIDES.map((side) => {
      const json = JSON.stringify(this.#variant[side]);
      const known = this.#pawns.findIndex((pawn) => JSON.stringify(pawn) === json);
      return known >= 0 ? known : this.#pawns.push(this.#variant[side]) - 1;
    });
    this.#selects.forEach((select, at) => {
      fill(select, ...this.#pawns.map(({ name }) => new Option(titleOf(name))));
      select.selectedIndex = chosen[at];
    });
    const { changes = [] } = this.#variant;
    for (const box of this.#boxes) box.checked = changes.includes(box.value);
    this.#summary.textContent = `Rule changes: ${changes.map(titleOf).join(", ") || "none"}`;
  }
}
