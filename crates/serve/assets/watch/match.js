// A match's standings, and where its sequential test stands.

import { counted, describeInterval, percent, signed, whole } from "../format.js";
import { html } from "../shared/dom.js";
import { table, tiles } from "../widgets/figures.js";

/** @import { Interval } from "../types.js" */

/**
 * The keys of a match's summary that are shown. Those from `first` on are for two players only.
 * @typedef {{elo: number | null, elo_interval?: Interval | null, unrated?: string | null}} Rating
 * @typedef {object} MatchFields
 * @property {string[]} [answer] Version 0.1 stored none.
 * @property {number} games
 * @property {(Rating & {name: string, games: number, points: number})[]} players
 * @property {number | unknown[]} forfeits A count while the match runs.
 * @property {string} [first]
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number | null} [superiority]
 * @property {number} llr
 * @property {"H0" | "H1" | "open"} verdict
 * @property {{elo0: number, elo1: number, model: string}} sprt
 *
 * @typedef {Rating & MatchFields} Match
 */

/**
 * With a one-sided score, the interval's one end is the figure, as in the report.
 * @param {Rating} rating
 * @returns {string}
 */
function eloOf({ elo, elo_interval, unrated }) {
  const isOneSided = elo_interval?.filter((end) => end === null).length === 1;
  if (elo_interval && isOneSided) return describeInterval(elo_interval, signed);
  return elo === null ? (unrated ?? "–") : signed(elo);
}

/** @type {(rating: Rating) => string} */
const intervalOf = ({ elo_interval }) =>
  elo_interval ? describeInterval(elo_interval, signed) : "";

/**
 * @param {Match} match
 * @param {[number, number] | null} llrBounds
 * @returns {HTMLElement[]}
 */
export function drawMatch(match, llrBounds) {
  const forfeits = Array.isArray(match.forfeits) ? match.forfeits.length : match.forfeits;
  // The match's own sentences know what the figures rest on, such as forfeits or repeats.
  const { answer = [`The standings after ${counted(match.games, "game")}.`] } = match;
  return [
    html("p", { class: "answer" }, answer.join(" ")),
    match.first === undefined ? drawStandings(match) : drawDuel(match),
    ...(llrBounds ? [drawTest(match, llrBounds)] : []),
    ...(forfeits > 0 && !match.answer
      ? [html("p", { class: "error" }, `${counted(forfeits, "game")} ended in a forfeit.`)]
      : []),
  ];
}

/**
 * @param {Match} match
 * @returns {HTMLElement}
 */
function drawDuel(match) {
  const { first, wins, draws, losses, superiority } = match;
  const [games, elo, interval] = [wins + draws + losses, eloOf(match), intervalOf(match)];
  return tiles([
    ["Wins, draws, losses", [wins, draws, losses].map(whole).join(" · "), `for ${first}`],
    [
      "Score",
      games > 0 ? percent((wins + draws / 2) / games) : "–",
      `in ${counted(games, "game")}`,
    ],
    [
      // The answer speaks of whoever leads, who may be the other player.
      `Elo of ${first}, from finished pairs`,
      elo,
      interval === elo ? "with 95% confidence" : interval && `95%: ${interval}`,
    ],
    ["Likelihood", likelihood(superiority), `that ${first} is the stronger`],
  ]);
}

/**
 * @param {Match} match
 * @returns {HTMLElement}
 */
function drawStandings({ players }) {
  const rows = players.map((player) => [
    player.name,
    player.games > 0 ? eloOf(player) : "–",
    intervalOf(player),
    player.games > 0 ? percent(player.points / player.games) : "–",
    whole(player.games),
  ]);
  return table(["Player", "Elo", "95% interval", "Score", "Games"], rows);
}

/**
 * @param {Match} match
 * @param {[number, number]} bounds
 * @returns {HTMLElement}
 */
function drawTest({ llr, verdict, sprt }, [lower, upper]) {
  const place = Math.min(1, Math.max(0, (llr - lower) / (upper - lower)));
  const state = verdict === "open" ? "is still open" : `has accepted ${verdict}`;
  return html(
    "figure",
    { class: "sprt" },
    html(
      "figcaption",
      {},
      `The sequential test (SPRT) ${state}. Its log-likelihood ratio is `,
      html("strong", {}, signed(llr, 2)),
      ".",
    ),
    html("div", { class: "track" }, html("i", { style: `left: ${100 * place}%` })),
    html("small", {}, `${signed(lower, 2)} accepts H0 (${sprt.elo0} ${sprt.model} Elo)`),
    html("small", {}, `${signed(upper, 2)} accepts H1 (${sprt.elo1} ${sprt.model} Elo)`),
  );
}

/**
 * @param {number | null | undefined} chance
 * @returns {string} It never rounds to certainty.
 */
function likelihood(chance) {
  if (typeof chance !== "number") return "–";
  if (chance < 0.001) return "under 0.1%";
  return chance > 0.999 ? "over 99.9%" : percent(chance);
}
