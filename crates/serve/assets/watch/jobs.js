// What each kind of job has stored so far. The types are the parts of its summary that are shown.

import { openInAnalysis } from "../analyse/open.js";
import {
  counted,
  describeInterval,
  invertedPawns,
  percent,
  piecesOf,
  signed,
  variantName,
  whole,
} from "../format.js";
import { notify } from "../notice.js";
import { offerGame } from "../play/new-game.js";
import { Board } from "../shared/board.js";
import { html, svg } from "../shared/dom.js";
import { checkedGame } from "../tree.js";
import { openingTable, table } from "../widgets/figures.js";
import { drawMatch } from "./match.js";

/** @import { Interval, MoveScore, Run, Start, Variant } from "../types.js" */
/** @import { Match } from "./match.js" */

/**
 * @typedef {{elo?: number | null, elo_low?: number | null, elo_high?: number | null}} Gain
 * @typedef {Gain & {generation: number, games: number, kept: boolean}} Generation
 * @typedef {Gain & {planned_generations: number, generations: Generation[]}} Training
 * @typedef {{name: string, start: number, tuned: number}} Constant
 * @typedef {Gain & {games: number, kept?: boolean, constants: Constant[]}} Spsa
 * @typedef {{white_score: number | null, white_score_interval: Interval}} Score
 * @typedef {{variant: string, nodes: number | null, games: number}} SampleSize
 * @typedef {SampleSize & Score & {draw_rate: number | null}} Sample
 * @typedef {{findings: string[], cautions: string[], samples: Sample[]}} Study
 * @typedef {{answer: string, starts: {variant: string, fen: string}[], pawns: Variant}} Handicap
 * @typedef {{answer: string, pawns: Variant, fen: string, moves: MoveScore[]}} Openings
 */

/** @type {(text: string) => HTMLElement} */
const answer = (text) => html("p", { class: "answer" }, text);
/** @type {(text: string) => HTMLElement} */
const remark = (text) => html("p", { class: "quiet" }, text);
/** @type {(share: number | null) => string} */
const shareOf = (share) => (share === null ? "–" : percent(share));

/**
 * @param {Run} run
 * @returns {HTMLElement[]}
 */
export function drawResults({ job, state, summary, llr_bounds }) {
  if (state === "waiting")
    return [remark("This folder holds no run yet. It will appear here once it starts.")];
  if (!summary) return state === "unreadable" ? [] : [remark("The run has stored no results yet.")];
  switch (job) {
    case "match":
      return drawMatch(/** @type {Match} */ (summary), llr_bounds);
    case "train":
      return drawTraining(/** @type {Training} */ (summary));
    case "spsa":
      return drawSpsa(/** @type {Spsa} */ (summary));
    case "study":
    case "study --from":
      return drawStudy(/** @type {Study} */ (summary));
    case "handicap":
      return drawHandicap(/** @type {Handicap} */ (summary));
    case "openings":
      return drawOpenings(/** @type {Openings} */ (summary));
    default:
      return [remark("The report has this run’s results.")];
  }
}

/**
 * @param {Gain} gain
 * @returns {string} Empty if it was not measured.
 */
function describeGain({ elo, elo_low = null, elo_high = null }) {
  if (typeof elo !== "number") return "";
  const interval = describeInterval([elo_low, elo_high], signed);
  return elo_low === null || elo_high === null
    ? `${interval} Elo (95%)`
    : `${signed(elo)} Elo (95%: ${interval})`;
}

/**
 * @param {Training} training
 * @returns {HTMLElement[]}
 */
function drawTraining(training) {
  const { generations, planned_generations } = training;
  const done = `${generations.length} of ${counted(planned_generations, "generation")}`;
  const gain = describeGain(training);
  const rows = generations.map((it) => [
    it.generation,
    describeGain(it) || "–",
    it.kept ? "kept" : "dropped",
    whole(it.games),
  ]);
  return [
    answer(
      gain
        ? `After ${done}, the gain over the start is ${gain}.`
        : `After ${done}, no gain has been measured.`,
    ),
    table(["Generation", "Gain over the start", "Candidate", "Games"], rows),
  ];
}

/**
 * @param {Spsa} spsa
 * @returns {HTMLElement[]}
 */
function drawSpsa(spsa) {
  const rows = spsa.constants.map(({ name, start, tuned }) => [name, tuned, start]);
  const gain = describeGain(spsa) || "not measured";
  const fate = spsa.kept === false ? " The tuned constants were not kept." : "";
  return [
    answer(`After ${counted(spsa.games, "game")}, the gain is ${gain}.${fate}`),
    table(["Constant", "Tuned", "Start"], rows),
  ];
}

/**
 * @param {Study} study
 * @returns {HTMLElement[]}
 */
function drawStudy({ findings, cautions, samples }) {
  const rows = samples.map((sample) => [
    sample.variant,
    shareOf(sample.white_score),
    describeInterval(sample.white_score_interval, percent),
    shareOf(sample.draw_rate),
    sample.nodes === null ? "–" : whole(sample.nodes),
    whole(sample.games),
  ]);
  return [
    ...findings.slice(0, 1).map(answer),
    table(["Variant", "White’s score", "95% interval", "Draws", "Nodes a move", "Games"], rows),
    ...cautions.map(remark),
  ];
}

/**
 * @param {Handicap} handicap
 * @returns {HTMLElement[]}
 */
function drawHandicap(handicap) {
  const { starts, pawns } = handicap;
  const orders = [pawns, { ...pawns, white: pawns.black, black: pawns.white }];
  const cards = starts.map(({ variant, fen }) => {
    return drawStart({
      variant: orders.find((order) => variantName(order) === variant) ?? pawns,
      fen,
    });
  });
  return [answer(handicap.answer), html("div", { class: "boards" }, ...cards)];
}

/**
 * @param {Openings} openings
 * @returns {HTMLElement[]}
 */
function drawOpenings(openings) {
  const { pawns, fen, moves } = openings;
  const onclick = () => analyseFrom({ variant: pawns, fen });
  return [
    answer(openings.answer),
    html("p", {}, html("button", { onclick }, "Explore the tree on the analysis board")),
    openingTable(moves, ({ san }) => san),
  ];
}

/** @type {(start: Start) => Promise<void>} */
const analyseFrom = (start) => checkedGame(start).then((game) => openInAnalysis({ game }), notify);

/**
 * @param {Start} start
 * @returns {HTMLElement}
 */
function drawStart(start) {
  const board = new Board(svg("svg", { role: "img", "aria-label": start.fen }));
  board.update({ pieces: piecesOf(start.fen), inverted: invertedPawns(start.variant) });
  const play = html("button", { onclick: () => offerGame(start) }, "Play");
  const analyse = html("button", { onclick: () => analyseFrom(start) }, "Analyse");
  const footer = html("footer", {}, html("span", {}, variantName(start.variant)), play, analyse);
  return html("article", { class: "live" }, board.root, footer);
}
