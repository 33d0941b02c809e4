// A board on which the user may make the moves that the server has offered.

import { readMove } from "../api.js";
import { invertedPawns, pieceName, piecesOf, squaresOf, turnOf } from "../format.js";
import { messageOf, tell } from "../notice.js";
import { Board } from "../shared/board.js";
import { byId, svg } from "../shared/dom.js";
import { Task } from "../task.js";
import { BoardInput } from "./board-input.js";
import { choosePromotion } from "./promotion.js";

/** @import { Arrow } from "../shared/board.js" */
/** @import { Tree, TreeNode } from "../tree.js" */
/** @import { Step } from "../types.js" */

/** @type {(step: Step, kind: string, width: number) => Arrow} */
export const arrowOf = ({ uci }, kind, width) => ({
  from: uci.slice(0, 2),
  to: uci.slice(2, 4),
  kind,
  width,
});

export class GameBoard {
  /** @type {{tree: Tree, node: TreeNode} | null} */
  #shown = null;
  /** @type {Step[]} */
  #legal = [];
  /** @type {HTMLElement | null} */
  #chooser = null;
  #explaining = new Task();

  /**
   * @param {HTMLElement} frame
   * @param {(step: Step) => void} onMove
   */
  constructor(frame, onMove) {
    this.frame = frame;
    this.onMove = onMove;
    this.board = new Board(frame.appendChild(svg("svg")));
    this.input = new BoardInput(this.board, {
      lift: (square) => (this.#isMovers(square) ? this.#targetsOf(square) : null),
      drop: (from, to) => to !== null && this.#drop(from, to),
    });
  }

  /**
   * Shows a tree's current position. A piece in hand stays there unless that changes.
   * @param {Tree} tree
   * @param {boolean} flipped
   * @param {boolean} isMovable It takes effect once the node has its prospects.
   * @returns {void}
   */
  show(tree, flipped, isMovable) {
    const { current: node, variant } = tree;
    this.#legal = (isMovable && node.prospects?.legal) || [];
    this.frame.classList.toggle("movable", this.#legal.length > 0);
    const isSame = node === this.#shown?.node && flipped === this.board.view.flipped;
    if (!isSame || this.#legal.length === 0) {
      this.input.reset();
      this.#chooser?.remove();
      this.#explaining.stop();
    }
    if (isSame) return;
    this.#shown = { tree, node };
    const { uci, san, fen, check } = node.step;
    const position = { pieces: piecesOf(fen), moved: squaresOf(uci), check };
    this.board.update({ ...position, inverted: invertedPawns(variant), flipped, arrows: [] });
    byId("spoken").textContent = san;
  }

  /**
   * @param {string} square
   * @returns {boolean} Whether a piece that the user may now try to move stands there.
   */
  #isMovers(square) {
    const letter = this.board.view.pieces.get(square);
    if (!letter || !this.#shown || this.#legal.length === 0) return false;
    return pieceName(letter).startsWith(turnOf(this.#shown.node.step.fen));
  }

  /**
   * @param {string} from
   * @returns {string[]}
   */
  #targetsOf(from) {
    const steps = this.#legal.filter(({ uci }) => uci.startsWith(from));
    return [...new Set(steps.map(({ uci }) => squaresOf(uci)[1]))];
  }

  /**
   * @param {string} from
   * @param {string} to
   * @returns {boolean} Whether that is a move.
   */
  #drop(from, to) {
    const steps = this.#legal.filter(({ uci }) => uci.startsWith(from + to));
    const step =
      steps[0] ?? this.#legal.find(({ uci, also }) => uci.startsWith(from) && also === to);
    if (steps.length > 1) this.#chooser = choosePromotion(this.board, steps, this.onMove);
    else if (step) this.onMove(step);
    else if (this.#shown && !this.#isMovers(to)) {
      const game = this.#shown.tree.soFar(this.#shown.node);
      this.#explaining.start(
        async (signal) => this.onMove(await readMove(game, from + to, signal)),
        (error) => tell(messageOf(error)),
      );
    }
    return step !== undefined;
  }
}
