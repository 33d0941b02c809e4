"use strict";

/**
 * @typedef {object} BoardView
 * @property {Map<string, string>} pieces The FEN letter on each occupied square.
 * @property {string[]} marked The squares of the last move.
 * @property {boolean[]} inverted Whether White's pawns, and Black's, are drawn upside down.
 * @property {boolean} flipped Whether Black is at the bottom.
 */

/**
 * Appends an element of the parent's own kind, HTML or SVG. Its text is never read as markup.
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {string | number} [text]
 * @returns {Element}
 */
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = `${text}`;
  return parent.appendChild(element);
}

/**
 * Fills an SVG element that is 800 units square.
 * @param {Element} board
 * @param {BoardView} view
 * @returns {void}
 */
function drawBoard(board, { pieces, marked, inverted, flipped }) {
  board.replaceChildren();
  for (let row = 0; row < 8; row++) {
    for (let column = 0; column < 8; column++) {
      const file = "abcdefgh"[flipped ? 7 - column : column];
      const rank = flipped ? row + 1 : 8 - row;
      const square = file + rank;
      const [x, y] = [100 * column, 100 * row];
      const box = { x, y, width: 100, height: 100 };
      add(board, "rect", { ...box, class: (row + column) % 2 ? "dark" : "light" });
      if (marked.includes(square)) add(board, "rect", { ...box, class: "moved" });
      if (column === 0) add(board, "text", { x: 3, y: y + 19 }, rank);
      if (row === 7) add(board, "text", { x: x + 85, y: 795 }, file);

      const letter = pieces.get(square);
      if (!letter) continue;
      const role = letter.toLowerCase();
      const side = letter === role ? 1 : 0;
      const href = `#piece-${role === "p" && inverted[side] ? "inverted" : role}`;
      add(board, "use", { href, class: ["white", "black"][side], x, y, "data-square": square });
    }
  }
}
