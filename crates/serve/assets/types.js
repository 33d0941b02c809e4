// What the server sends and takes. The browser never loads this file.

/**
 * @typedef {"white" | "black"} Side
 * @typedef {"forward" | "diagonal" | "sideways"} Direction
 * @typedef {[low: number | null, high: number | null]} Interval
 *
 * @typedef {object} Pawn
 * @property {string} name
 * @property {Direction[]} steps
 * @property {Direction[]} captures
 * @property {Direction[]} double_steps
 * @property {boolean} takes_en_passant
 *
 * @typedef {Record<Side, Pawn>} Variant
 * @typedef {{variant: Variant, fen: string}} Start
 * @typedef {Start & {moves: string[]}} GameSoFar
 *
 * @typedef {object} Setup
 * @property {Variant} variant
 * @property {Pawn[]} pawns
 * @property {string} start
 * @property {string[]} levels
 * @property {number} max_bytes
 */

/**
 * A move, with the position after it and the square of any king that it checks.
 * @typedef {{uci: string, san: string, fen: string, check: string | null}} Step
 * @typedef {{result: string, ending: string}} Outcome
 * @typedef {{here: Step, legal: Step[], outcome: Outcome | null}} Prospects
 *
 * @typedef {object} Notes What is known of a move.
 * @property {string} comment
 * @property {number[]} [glyphs] PGN's numeric annotation glyphs.
 * @property {Judgement | null} [judgement]
 * @property {Evaluation} [evaluation]
 * @property {Step | null} [better]
 *
 * @typedef {object} GameData
 * @property {Variant} variant
 * @property {Step} start
 * @property {string} comment
 * @property {(Notes & {parent: number | null, step: Step})[]} moves
 * @property {string[]} players
 * @property {string[][]} tags
 * @property {string} result
 * @property {string} ending
 *
 * @typedef {{game: GameData | null, games: string[], notes: string[]}} Imported
 */

/**
 * A score as text, and White's share of the bar.
 * @typedef {{text: string, white: number}} Evaluation
 * @typedef {{evaluation: Evaluation | null, steps: Step[]}} Line
 * @typedef {{engine: string, depth: number | null, nodes: number, lines: Line[]}} Analysis
 * @typedef {"inaccuracy" | "mistake" | "blunder"} Judgement
 * @typedef {{ply: number} & Required<Omit<Notes, "comment" | "glyphs">>} Reviewed
 *
 * @typedef {{name: string, description: string, value: number}} Term
 * @typedef {{weights: string, total: number, terms: Term[] | null}} Explanation
 * @typedef {{winner: Side | null, mate_in: number | null, certain: boolean}} Solution
 * @typedef {Solution & {moves: (Solution & {step: Step})[]}} SolvedEnding
 *
 * @typedef {object} MoveScore
 * @property {string} san
 * @property {number} games
 * @property {number} white_wins
 * @property {number} draws
 * @property {number} black_wins
 * @property {number} white_score
 * @property {Interval} white_score_interval
 *
 * @typedef {{name: string, moves: (MoveScore & {step: Step})[]}} OpeningTree
 *
 * @typedef {object} Insight
 * @property {Explanation} evaluation
 * @property {SolvedEnding | null} ending
 * @property {OpeningTree[]} openings
 */

/**
 * @typedef {"waiting" | "running" | "idle" | "finished" | "unreadable"} RunState
 * @typedef {{id: string, name: string, job: string | null, state: RunState}} RunLabel
 * @typedef {{stage: string, done: number, total: number}} Progress
 *
 * @typedef {object} LiveGame Pairs have White's first.
 * @property {string} round
 * @property {string[]} players
 * @property {string} start
 * @property {string[]} moves
 * @property {string} fen
 * @property {(string | null)[]} scores
 * @property {(number | null)[]} clocks_ms
 *
 * @typedef {{progress: Progress | null, details: {variant?: Variant, boards?: LiveGame[]}}} Live
 *
 * @typedef {object} RunDetails
 * @property {Live | null} live
 * @property {number} age_ms
 * @property {unknown} summary The job's `summary.json`.
 * @property {[number, number] | null} llr_bounds
 * @property {boolean} has_report
 *
 * @typedef {RunLabel & RunDetails} Run
 */

/**
 * One of the page's views, and the ways in which it hands over to another.
 * @typedef {{enter: (detail: string) => void, leave: () => void}} View
 *
 * @typedef {object} Handover
 * @property {(game: GameData, flipped?: boolean) => void} analyse
 * @property {(start: Start) => void} play
 * @property {(start: Start, flipped: boolean) => void} setUp
 */

// oxlint-disable-next-line require-module-specifiers -- it makes this file a module
export {};
