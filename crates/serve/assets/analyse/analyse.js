// The analysis board: one game with its variations, and the panels that explain the position.

import { getInsight, setup } from "../api.js";
import { notify, offerUndo } from "../notice.js";
import { byId, fill, html } from "../shared/dom.js";
import { restore, store } from "../storage.js";
import { Task } from "../task.js";
import { Tree, checkedGame, emptyGame } from "../tree.js";
import { GameBoard, arrowOf } from "../widgets/game-board.js";
import { MoveList } from "../widgets/move-list.js";
import { addNavigation } from "../widgets/navigation.js";
import { VariantPicker, explainPawns } from "../widgets/pawns.js";
import { savePgn } from "../widgets/save.js";
import { EnginePanel } from "./engine.js";
import { drawExplorer } from "./explorer.js";
import { ImportPanel } from "./import.js";
import { ReviewPanel } from "./review.js";
import { drawTerms } from "./terms.js";

/** @import { Arrow } from "../shared/board.js" */
/** @import { TreeNode } from "../tree.js" */
/** @import { GameData, Handover, Start, Step, Variant } from "../types.js" */

/** @type {(stored: {game: GameData, place: number, flipped: boolean}) => object} */
const revive = ({ game, place, flipped }) => ({ tree: new Tree(game, place), flipped });

export class AnalyseView {
  tree = new Tree(emptyGame({ variant: setup.variant, fen: setup.start }));
  flipped = false;

  #board = new GameBoard(byId("analyse-board"), (step) => this.#play([step]));
  #moves = new MoveList(byId("analyse-moves"), (node) => this.goTo(node));
  #picker = new VariantPicker(byId("analyse-variant"), (variant) =>
    this.#changePawns(variant).catch(notify),
  );
  #engine = new EnginePanel({
    play: (steps) => this.#play(steps),
    point: (arrows) => this.#point(arrows),
  });
  #import = new ImportPanel(this.#picker, (game) => this.#load(game));
  #review = new ReviewPanel(this, () => this.#showReview());
  #lookUp = new Task();

  /** @param {Handover} handover */
  constructor(handover) {
    Object.assign(this, restore("analyse", revive));

    addNavigation(byId("analyse-navigation"), this);
    this.#board.acceptTyping(byId("analyse-typed"));
    const actions = {
      "analyse-promote": () => this.#edit(() => this.tree.promote()),
      "analyse-delete": () => {
        this.#allowUndo("The moves from there were deleted.");
        this.#edit(() => this.tree.remove(this.tree.current));
      },
      "analyse-reset": () => {
        this.#allowUndo("The game was cleared.");
        this.#load(emptyGame({ variant: this.tree.variant, fen: setup.start }));
      },
      "analyse-setup": () => handover.setUp(this.#here, this.flipped),
      "analyse-play": () => handover.play(this.#here),
      "analyse-save": () => savePgn(this.tree.toData()),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  }

  /**
   * Takes another game, to be shown by the next `enter`.
   * @param {GameData} game
   * @param {boolean} flipped
   * @returns {void}
   */
  open(game, flipped) {
    this.#review.stop();
    this.#import.clear();
    this.tree = new Tree(game);
    this.flipped = flipped;
  }

  enter() {
    const { variant, header } = this.tree;
    this.#picker.variant = variant;
    explainPawns(byId("analyse-pawns"), variant);
    const names = header.players.map((name, at) =>
      html("p", { class: `player ${at ? "black" : "white"}` }, name || "?"),
    );
    fill(byId("analyse-players"), ...(header.players.some(Boolean) ? names : []));
    this.#edit(() => {});
  }

  leave() {
    this.#lookUp.stop();
    this.#engine.stop();
    this.#review.stop();
  }

  /** @param {TreeNode} node */
  goTo(node) {
    const { tree } = this;
    tree.current = node;
    this.#showPosition();
    this.#engine.stop();
    this.#lookUp.start(async (signal) => {
      const prospects = await tree.prospectsOf(node, signal);
      this.#board.offer(prospects.legal);
      this.#engine.analyse(tree.soFar(node), prospects);
      const insight = await getInsight(tree.soFar(node), signal);
      drawTerms(insight.evaluation, prospects.outcome !== null);
      drawExplorer(insight, (step) => this.#play([step]));
    });
  }

  flip() {
    this.flipped = !this.flipped;
    this.#board.board.update({ flipped: this.flipped });
    byId("gauge").classList.toggle("flipped", this.flipped);
    this.#save();
  }

  /** @returns {Start} */
  get #here() {
    return { variant: this.tree.variant, fen: this.tree.current.step.fen };
  }

  /** @param {GameData} game */
  #load(game) {
    this.open(game, this.flipped);
    this.enter();
  }

  /**
   * The moves so far may mean nothing to other pawns, so only the position is kept.
   * @param {Variant} variant
   * @returns {Promise<void>}
   */
  async #changePawns(variant) {
    this.#picker.variant = this.tree.variant;
    const fields = this.#here.fen.split(" ");
    const game = await checkedGame({ variant, fen: fields.with(3, "-").join(" ") });
    this.#allowUndo("With other pawns, only the position is kept.");
    this.#load(game);
  }

  /**
   * Offers to bring back the game as it is now, unless it has no moves to lose.
   * @param {string} loss
   * @returns {void}
   */
  #allowUndo(loss) {
    const [game, place] = [this.tree.toData(), this.tree.place];
    if (game.moves.length === 0) return;
    offerUndo(loss, () => {
      this.#review.stop();
      this.tree = new Tree(game, place);
      this.enter();
    });
  }

  /** @param {Step[]} steps */
  #play(steps) {
    this.#edit(() => steps.forEach((step) => this.tree.play(step)));
  }

  /** @param {() => void} change */
  #edit(change) {
    change();
    this.#moves.draw(this.tree);
    this.goTo(this.tree.current);
  }

  /** @param {Arrow[]} arrows The engine's, to which a review adds the move that was missed. */
  #point(arrows) {
    const { better } = this.tree.current.notes;
    this.#board.board.update({
      arrows: better ? [arrowOf(better, "advice", 14), ...arrows] : arrows,
    });
  }

  #showPosition() {
    const { tree } = this;
    this.#board.show(tree.current.step, tree.variant, this.flipped);
    this.#point([]);
    this.#moves.mark(tree.current);
    this.#import.showFen(tree.current.step.fen);
    this.#review.draw();
    // Their moves are those of the last position, until the server has answered.
    byId("explorer").inert = true;
    byId("gauge").classList.toggle("flipped", this.flipped);
    byId("analyse-promote").toggleAttribute("disabled", tree.line().includes(tree.current));
    byId("analyse-delete").toggleAttribute("disabled", tree.current === tree.root);
    this.#save();
  }

  #showReview() {
    this.#moves.draw(this.tree);
    this.#moves.mark(this.tree.current);
    this.#save();
  }

  #save() {
    store("analyse", { game: this.tree.toData(), place: this.tree.place, flipped: this.flipped });
  }
}
