// A review's graph. White's share of the bar rises from the bottom, and Black's fills the rest.

import { fill, svg } from "../shared/dom.js";

/** @import { TreeNode } from "../tree.js" */

/**
 * Where a move has no evaluation, nothing is drawn for either side.
 * @param {Element} graph
 * @param {TreeNode[]} line
 * @param {number} currentPly -1 in a variation.
 * @returns {void}
 */
export function drawGraph(graph, line, currentPly) {
  /** @type {(ply: number) => number} */
  const xOf = (ply) => (100 * ply) / (line.length - 1);
  /** @type {(ply: number) => number} */
  const yOf = (ply) =>
    97 - 94 * ((line[ply].notes.evaluation ?? line[ply + 1].notes.evaluation)?.white ?? 0);
  const known = [...line.keys()].filter((ply) => ply > 0 && line[ply].notes.evaluation);
  /** @type {(edge: number, side: string) => SVGElement} */
  const area = (edge, side) => {
    const strips = known.map(
      (ply) => `M${xOf(ply - 1)} ${edge}V${yOf(ply - 1)}L${xOf(ply)} ${yOf(ply)}V${edge}Z`,
    );
    return svg("path", { d: strips.join(""), class: side });
  };
  const dots = known
    .filter((ply) => line[ply].notes.judgement)
    .map((ply) =>
      svg("circle", {
        cx: `${xOf(ply)}%`,
        cy: `${yOf(ply)}%`,
        r: 4.5,
        class: `${line[ply].notes.judgement}`,
      }),
    );
  const cursor = `${xOf(currentPly)}%`;
  fill(
    graph,
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      area(0, "black"),
      area(100, "white"),
    ),
    svg("line", { x1: 0, x2: "100%", y1: "50%", y2: "50%", class: "level" }),
    currentPly >= 0 && svg("line", { x1: cursor, x2: cursor, y1: 0, y2: "100%", class: "now" }),
    ...dots,
  );
}
