// How a variant's pawns move, in the server's words and diagrams.

import { explainRules, setup } from "../api.js";
import { SIDES, capitalised, invertedPawns, titleOf, variantName } from "../format.js";
import { messageOf } from "../notice.js";
import { SQUARE, drawPiece } from "../shared/board.js";
import { fill, html, svg } from "../shared/dom.js";
import { Task } from "../task.js";

/** @import { Explained, Mark, Variant } from "../types.js" */

const COLUMNS = 5;

/** @type {(variant: Variant, signal?: AbortSignal) => Promise<Explained>} */
export const explain = (variant, signal) =>
  explainRules(variantName(variant), [variant.white, variant.black], signal);

export class Lessons {
  #asking = new Task();
  /** The variant that is shown or asked for, as JSON. */
  #subject = "";

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.parent = parent;
  }

  /** @param {Variant} variant */
  show(variant) {
    if (JSON.stringify(variant) === this.#subject) return;
    this.#subject = JSON.stringify(variant);
    this.#asking.start(
      async (signal) => fill(this.parent, ...drawLessons(await explain(variant, signal))),
      (error) => {
        this.#subject = "";
        fill(this.parent, html("p", { class: "error" }, messageOf(error)));
      },
    );
  }
}

/**
 * @param {Explained} explained
 * @returns {HTMLElement[]}
 */
function drawLessons({ variant, lessons }) {
  const isShared = variant.white.name === variant.black.name;
  const changes = setup.changes.filter(({ name }) => variant.changes?.includes(name));
  const others = changes.filter((change) => !change.is_of_pawns);
  return lessons.slice(0, isShared ? 1 : 2).map((lesson, at) => {
    /** @type {(marks: Mark[]) => SVGElement} */
    const draw = (marks) => diagram(marks, at ? "pP" : "Pp", invertedPawns(variant));
    const moves = lesson.moves
      .replace(", and captures", " (●) and captures")
      .replace(/\.$/, " (✕).");
    const more = html(
      "details",
      {},
      html(
        "summary",
        {},
        `${changes.map(({ name }) => titleOf(name)).join(", ") || "Double step"} and en passant`,
      ),
      html("p", {}, lesson.more.replace("step twice", "$& (○)")),
      ...others.map(({ description }) => html("p", {}, description)),
      html("p", {}, lesson.en_passant),
      lesson.en_passant_marks.length > 0 && draw(lesson.en_passant_marks),
    );
    const owner = !isShared && html("strong", {}, `${capitalised(SIDES[at])}: `);
    return html(
      "figure",
      { class: "lesson" },
      draw(lesson.marks),
      html("figcaption", {}, owner, moves, more),
    );
  });
}

/**
 * @param {Mark[]} marks
 * @param {string} letters The pawn's, and its enemy's.
 * @param {boolean[]} inverted
 * @returns {SVGElement}
 */
function diagram(marks, letters, inverted) {
  const ranks = [0, ...marks.map(({ ahead }) => ahead)];
  const [top, rows] = [Math.max(...ranks), 1 + Math.max(...ranks) - Math.min(...ranks)];
  const files = [0, ...marks.map(({ right }) => right)];
  const left = Math.round((Math.max(...files) + Math.min(...files) - COLUMNS + 1) / 2);
  /** @type {(place: {right: number, ahead: number}) => {x: number, y: number}} */
  const cornerOf = ({ right, ahead }) => ({
    x: SQUARE * (right - left),
    y: SQUARE * (top - ahead),
  });

  const squares = Array.from({ length: COLUMNS * rows }, (_, at) => {
    const corner = { x: SQUARE * (at % COLUMNS), y: SQUARE * Math.floor(at / COLUMNS) };
    return svg("rect", {
      ...corner,
      width: SQUARE,
      height: SQUARE,
      class: at % 2 ? "dark" : "light",
    });
  });
  const drawn = marks.map((mark) =>
    mark.kind.startsWith("enemy")
      ? drawPiece(letters[1], inverted, {
          ...cornerOf(mark),
          opacity: mark.kind === "enemy" ? 1 : 0.3,
        })
      : svg("use", { ...cornerOf(mark), href: `#mark-${mark.kind}` }),
  );
  return svg(
    "svg",
    { class: "board", viewBox: `0 0 ${COLUMNS * SQUARE} ${rows * SQUARE}`, "aria-hidden": true },
    ...squares,
    ...drawn,
    drawPiece(letters[0], inverted, cornerOf({ right: 0, ahead: 0 })),
  );
}
