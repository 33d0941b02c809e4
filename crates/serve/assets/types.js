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
 * @property {string[]} [changes]
 *
 * @typedef {Record<Side, Pawn> & {changes?: string[]}} Variant
 * @typedef {{variant: Variant, fen: string}} Start
 * @typedef {Start & {moves: string[]}} GameSoFar
 *
 * @typedef {object} Setup
 * @property {Variant} variant
 * @property {Pawn[]} pawns
 * @property {string[]} builtin The names of the pawns that every server knows.
 * @property {{name: string, description: string, is_of_pawns: boolean}[]} changes
 * @property {string} start
 * @property {string[]} levels
 * @property {number} max_bytes
 */

/**
 * How a pawn moves. A mark's place is counted from the pawn.
 * @typedef {{kind: string, right: number, ahead: number}} Mark
 *
 * @typedef {object} Lesson
 * @property {string} moves
 * @property {Mark[]} marks
 * @property {string} more
 * @property {string} en_passant
 * @property {Mark[]} en_passant_marks
 *
 * @typedef {{variant: Variant, lessons: Lesson[]}} Explained
 */

/**
 * @typedef {object} Step A move, with the position after it.
 * @property {string} uci
 * @property {string} san
 * @property {string} fen
 * @property {string | null} check The square of a king that it checks.
 * @property {string} [also] Another square on which the king may be put, to castle.
 * @property {boolean} [en_passant]
 *
 * @typedef {{result: string, ending: string}} Outcome
 * @typedef {{here: Step, legal: Step[], outcome: Outcome | null}} Prospects
 *
 * @typedef {object} Notes What is known of a move.
 * @property {string} comment
 * @property {string} [data] The comments that are for programs.
 * @property {string} [score] What its player reported.
 * @property {number[]} [glyphs] PGN's numeric annotation glyphs.
 * @property {Judgement | null} [judgement]
 * @property {Evaluation} [evaluation]
 * @property {Step | null} [better]
 *
 * @typedef {object} GameData
 * @property {Variant} variant
 * @property {Step} start
 * @property {string} comment
 * @property {string} [data]
 * @property {(Notes & {parent: number | null, step: Step})[]} moves
 * @property {string[]} players
 * @property {string[][]} tags
 * @property {string} result
 * @property {string} ending
 * @property {string} [detail]
 *
 * @typedef {{game: GameData | null, games: string[], notes: string[]}} Imported
 */

/**
 * A score as text, and White's share of the bar.
 * @typedef {{text: string, white: number}} Evaluation
 * @typedef {{evaluation: Evaluation | null, steps: Step[]}} Line
 * @typedef {{engine: string, depth: number | null, nodes: number, lines: Line[]}} Analysis
 * @typedef {"inaccuracy" | "mistake" | "blunder"} Judgement
 * @typedef {{ply: number} & Required<Pick<Notes, "evaluation" | "judgement" | "better">>} Reviewed
 *
 * @typedef {{name: string, value: number}} Term
 * @typedef {{extra_pawn: number, extra_knight: number}} Yardstick
 * @typedef {Yardstick & {weights: string, total: number, terms: Term[] | null}} Explanation
 *
 * @typedef {object} Solution
 * @property {Side | null} winner
 * @property {number | null} mate_in
 * @property {boolean} certain
 * @property {string | null} drawn_by The rule that makes a draw of what would have been a win.
 *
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
 * @property {string | null} unsolved Why there is no ending, where one might be expected.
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
 *
 * @typedef {{round: string, players: string[]}} GameName
 * @typedef {GameName & Outcome & {plies: number}} Listing
 * @typedef {{total: number, size: number, last: number, games: Listing[]}} GamePage
 */

/**
 * @typedef {object} View One of the page's views.
 * @property {(fields: URLSearchParams) => void} [enter] It is given the fields of the address.
 * @property {() => void} draw Shows its state, and starts whatever work that calls for.
 * @property {() => void} leave
 */

// oxlint-disable-next-line require-module-specifiers -- it makes this file a module
export {};
