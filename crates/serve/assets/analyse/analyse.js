// The analysis board: one game with its variations, and the panels that explain the position.

import { visit } from "../address.js";
import { getInsight } from "../api.js";
import { sheets } from "../desk/desk.js";
import { SIDES } from "../format.js";
import { messageOf, notify } from "../notice.js";
import { offerGame } from "../play/new-game.js";
import { byId, html } from "../shared/dom.js";
import { Task } from "../task.js";
import { emptyGame, newGame } from "../tree.js";
import { GameBoard, arrowOf } from "../widgets/game-board.js";
import { Lessons } from "../widgets/lessons.js";
import { MoveList } from "../widgets/move-list.js";
import { addNavigation } from "../widgets/navigation.js";
import { redraw } from "../widgets/redraw.js";
import { RulesPicker } from "../widgets/rules-picker.js";
import { savePgn } from "../widgets/save.js";
import { TypedMove } from "../widgets/typed-move.js";
import { CommentPanel } from "./comment.js";
import { EnginePanel } from "./engine.js";
import { drawExplorer } from "./explorer.js";
import { ImportPanel } from "./import.js";
import { underOtherRules } from "./other-rules.js";
import { ReviewPanel } from "./review.js";
import { drawTerms } from "./terms.js";

/** @import { Sheet } from "../desk/sheet.js" */
/** @import { TreeNode } from "../tree.js" */
/** @import { Insight, Start, Step, Variant } from "../types.js" */

/**
 * What the server has said of the position on the board.
 * @typedef {{node: TreeNode | null, insight?: Insight, failure?: string}} Inquiry
 */

export class AnalyseView {
  /** @type {Inquiry} */
  #inquiry = { node: null };
  #board = new GameBoard(byId("analyse-board"), (step) => this.#play([step]));
  #typed = new TypedMove(byId("analyse-typed"), (step) => this.#play([step]));
  #moves = new MoveList(byId("analyse-moves"), (node) => this.sheet.goTo(node));
  #lessons = new Lessons(byId("analyse-lessons"));
  #picker = new RulesPicker(byId("analyse-rules"), (variant) => this.#changeRules(variant));
  #engine = new EnginePanel({
    play: (steps) => this.#play(steps),
    point: () => this.#drawArrows(),
    retry: () => {
      this.#inquiry = { node: null };
      this.draw();
    },
  });
  #asking = new Task();
  #replacing = new Task();
  /** @type {Variant | null} The rules that the picker was last given. */
  #variant = null;
  #comment;
  #import;
  #review;

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    this.#comment = new CommentPanel(sheet);
    this.#import = new ImportPanel(sheet);
    this.#review = new ReviewPanel(sheet);
    addNavigation(byId("analyse-navigation"), sheet);
    const actions = {
      "analyse-promote": () => sheet.edit("changing the main line", (tree) => tree.promote()),
      "analyse-delete": () => sheet.edit("deleting moves", (tree) => tree.remove(tree.current)),
      "analyse-reset": () => this.#clear(),
      "analyse-setup": () => {
        visit("setup");
        sheets.setup.replace("setting up pieces", {
          game: emptyGame(this.#here),
          flipped: sheet.flipped,
        });
      },
      "analyse-play": () => offerGame(this.#here),
      "analyse-save": () => savePgn(sheet.tree.toData()),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  }

  draw() {
    const { tree, flipped, revision } = this.sheet;
    const { current, variant, header } = tree;
    if (this.#inquiry.node !== current) this.#inquire(current);
    if (this.#variant !== variant) this.#picker.variant = this.#variant = variant;
    this.#lessons.show(variant);
    this.#board.show(tree, flipped, true);
    this.#drawArrows();
    this.#typed.offer(tree, current);
    this.#drawInsight();
    this.#moves.show(tree, revision);
    for (const panel of [this.#comment, this.#import, this.#review]) panel.draw();
    redraw(byId("analyse-players"), header.players, () =>
      SIDES.filter(() => header.players.some(Boolean)).map((side, at) =>
        html("p", { class: `player ${side}` }, header.players[at] || "?"),
      ),
    );
    byId("gauge").classList.toggle("flipped", flipped);
    byId("analyse-promote").toggleAttribute("disabled", tree.line().includes(current));
    byId("analyse-delete").toggleAttribute("disabled", current === tree.root);
  }

  leave() {
    this.#inquiry = { node: null };
    for (const work of [this.#asking, this.#replacing, this.#engine, this.#review]) work.stop();
  }

  /** @returns {Start} */
  get #here() {
    const { variant, current } = this.sheet.tree;
    return { variant, fen: current.step.fen };
  }

  /** @param {TreeNode} node */
  #inquire(node) {
    const { tree } = this.sheet;
    this.#inquiry = { node };
    this.#engine.stop();
    this.#asking.start(
      async (signal) => {
        const prospects = await tree.prospectsOf(node, signal);
        signal.throwIfAborted();
        this.#engine.analyse(tree.soFar(node), prospects);
        this.draw();
        this.#inquiry = { node, insight: await getInsight(tree.soFar(node), signal) };
        this.draw();
      },
      (error) => {
        this.#inquiry = { node, failure: messageOf(error) };
        this.#engine.fail(error);
        this.draw();
      },
    );
  }

  /** Until the server answers, the last position's panels stay, so that the page does not jump. */
  #drawInsight() {
    const { node, insight, failure } = this.#inquiry;
    for (const id of ["explorer", "terms"]) byId(id).inert = !insight;
    if (!insight && !failure) return;
    const subject = { variant: this.sheet.tree.variant, outcome: node?.prospects?.outcome };
    drawTerms(failure ?? (subject.outcome ? "The game is over." : (insight?.evaluation ?? "")));
    drawExplorer(insight ?? null, subject, (step) => this.#play([step]));
  }

  /** The engine's, to which a review adds the move that was missed. */
  #drawArrows() {
    const { better } = this.sheet.tree.current.notes;
    const advice = better ? [arrowOf(better, "advice", 14)] : [];
    this.#board.board.update({ arrows: [...advice, ...this.#engine.arrows] });
  }

  /** @param {Step[]} steps */
  #play(steps) {
    const label = `the move ${steps.map(({ san }) => san).join(" ")}`;
    this.sheet.edit(label, (tree) => steps.forEach((step) => tree.play(step)));
  }

  #clear() {
    this.#replacing.start(async (signal) => {
      const game = await newGame(this.sheet.tree.variant);
      signal.throwIfAborted();
      this.sheet.replace("clearing the board", { game });
    });
  }

  /** @param {Variant} variant */
  #changeRules(variant) {
    this.#replacing.start(
      async (signal) => {
        const game = await underOtherRules(this.#here, variant);
        signal.throwIfAborted();
        this.sheet.replace("changing the rules", { game });
      },
      (error) => {
        this.#picker.variant = this.sheet.tree.variant;
        notify(error);
      },
    );
  }
}
