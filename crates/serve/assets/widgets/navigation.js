// The buttons and keys that step through a game and turn the board.

import { fill, html, svg } from "../shared/dom.js";

/** @import { Tree, TreeNode } from "../tree.js" */

/**
 * @typedef {object} Navigable
 * @property {Tree} tree
 * @property {(node: TreeNode) => void} goTo
 * @property {() => void} flip
 */

/** @type {(node: TreeNode, offset: number) => TreeNode | undefined} */
const sibling = (node, offset) =>
  node.parent?.children[node.parent.children.indexOf(node) + offset];

/**
 * @typedef {(tree: Tree) => TreeNode | null | undefined} Destination
 * @type {{key: string, to: Destination, icon?: string, label?: string}[]}
 */
const JUMPS = [
  { key: "Home", to: (tree) => tree.root, icon: "first", label: "Start (Home)" },
  { key: "ArrowLeft", to: (tree) => tree.current.parent, icon: "back", label: "Previous move (←)" },
  {
    key: "ArrowRight",
    to: (tree) => tree.current.children[0],
    icon: "forward",
    label: "Next move (→)",
  },
  { key: "End", to: (tree) => tree.end(tree.current), icon: "last", label: "End (End)" },
  { key: "ArrowUp", to: (tree) => sibling(tree.current, -1) },
  { key: "ArrowDown", to: (tree) => sibling(tree.current, 1) },
];

/** @type {(icon: string, label: string | undefined, onclick: () => void) => HTMLElement} */
const iconButton = (icon, label, onclick) =>
  html(
    "button",
    { title: label, "aria-label": label, onclick },
    svg("svg", {}, svg("use", { href: `#icon-${icon}` })),
  );

/**
 * Whether a key or a paste is meant for a field or a dialog, and not for the game.
 * @type {(event: Event) => boolean}
 */
export const isForField = ({ target }) =>
  target instanceof Element &&
  target.closest("input:not([type=checkbox]), textarea, select, dialog") !== null;

/**
 * Fills a bar with the buttons. The keys work while the bar is shown.
 * @param {HTMLElement} bar
 * @param {Navigable} view
 * @returns {void}
 */
export function addNavigation(bar, view) {
  /** @type {Map<string, () => void>} */
  const keys = new Map(["f", "F"].map((key) => [key, () => view.flip()]));
  const buttons = JUMPS.map(({ key, to, icon, label }) => {
    const jump = () => {
      const node = to(view.tree);
      if (node && node !== view.tree.current) view.goTo(node);
    };
    keys.set(key, jump);
    return icon && iconButton(icon, label, jump);
  });
  bar.toggleAttribute("data-repeats", true);
  fill(
    bar,
    iconButton("flip", "Turn the board (F)", () => view.flip()),
    ...buttons,
  );

  addEventListener("keydown", (event) => {
    const action = keys.get(event.key);
    const isTaken =
      event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || isForField(event);
    if (!action || isTaken || bar.closest("[hidden]")) return;
    event.preventDefault();
    action();
  });
}
