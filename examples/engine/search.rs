//! Alpha-beta with a quiescence search, deepened step by step, and the evaluation that it uses.

use std::time::Instant;

use crate::board::{Board, EMPTY, Move};
use crate::tables::{MATERIAL_EG, MATERIAL_MG, PHASE, SQUARES_EG, SQUARES_MG, TEMPO_EG, TEMPO_MG};

pub const MATE: i32 = 30_000;
const PIECE_VALUES: [i32; 6] = [100, 300, 300, 500, 900, 0];

fn piece(kind: u8) -> Option<usize> {
    b"pnbrqk".iter().position(|&letter| letter == kind)
}

/// In centipawns for the side to move: the exported `evaluate`, on this engine's own board.
pub fn evaluate(board: &Board, use_tables: bool) -> i32 {
    let (mut mg, mut eg, mut phase, mut material) = (TEMPO_MG, TEMPO_EG, 0, 0);
    for square in (0..64).filter(|&square| board.squares[square] != EMPTY) {
        let Some(piece) = piece(board.kind(square)) else { continue };
        let is_white = board.squares[square].is_ascii_uppercase();
        let sign = if is_white == board.white_to_move { 1 } else { -1 };
        let seen = if is_white { square } else { square ^ 56 };
        mg += sign * (MATERIAL_MG[piece] + SQUARES_MG[piece][seen]);
        eg += sign * (MATERIAL_EG[piece] + SQUARES_EG[piece][seen]);
        phase += PHASE[piece];
        material += sign * PIECE_VALUES[piece];
    }
    let phase = phase.min(24);
    if use_tables { (mg * phase + eg * (24 - phase)) / 24 } else { material }
}

pub struct Search {
    pub use_tables: bool,
    pub most_nodes: u64,
    pub deadline: Instant,
    /// The positions of the game before the one being searched.
    pub history: Vec<Board>,
    pub nodes: u64,
}

impl Search {
    /// The best move and its score, unless a limit is reached. The move `first` is tried first.
    pub fn root(&mut self, board: &Board, depth: i32, first: Move) -> Option<(Move, i32)> {
        let (mut best, mut alpha) = (first, -MATE);
        for mv in [first].into_iter().chain(ordered(board).into_iter().filter(|&mv| mv != first)) {
            let Some(next) = board.play(mv) else { continue };
            let score = self.after(board, &next, depth, 0, alpha, MATE)?;
            if score > alpha {
                (best, alpha) = (mv, score);
            }
        }
        Some((best, alpha))
    }

    /// The score of the move from `board` to `next`, for its player.
    fn after(
        &mut self,
        board: &Board,
        next: &Board,
        depth: i32,
        ply: i32,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        self.history.push(*board);
        let score = self.negamax(next, depth - 1, ply + 1, -beta, -alpha);
        self.history.pop();
        score.map(|score| -score)
    }

    /// The score for the side to move, or none once a limit is reached. From depth 0 down, only
    /// captures and promotions are tried.
    fn negamax(
        &mut self,
        board: &Board,
        depth: i32,
        ply: i32,
        mut alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        self.nodes += 1;
        if self.nodes > self.most_nodes || self.nodes % 256 == 0 && Instant::now() > self.deadline {
            return None;
        }
        if self.history.iter().rev().take(12).any(|earlier| earlier == board) {
            return Some(0);
        }
        let in_check = board.in_check(board.white_to_move);
        let is_quiescent = depth <= 0 && !in_check;
        let mut best = if is_quiescent { evaluate(board, self.use_tables) } else { -MATE };
        if best >= beta {
            return Some(best);
        }
        for mv in ordered(board).into_iter().take_while(|&mv| !is_quiescent || gain(board, mv) > 0)
        {
            let Some(next) = board.play(mv) else { continue };
            alpha = alpha.max(best);
            best = best.max(self.after(board, &next, depth, ply, alpha, beta)?);
            if best >= beta {
                break;
            }
        }
        let cannot_move = best == -MATE;
        Some(match (cannot_move, in_check) {
            (true, true) => ply - MATE,
            (true, false) => 0,
            (false, _) => best,
        })
    }
}

/// Most for the dearest victim and the cheapest attacker, and 0 for a quiet move.
fn gain(board: &Board, mv: Move) -> i32 {
    let worth = |kind: u8| piece(kind).map_or(0, |piece| PIECE_VALUES[piece]);
    let won = worth(board.kind(mv.to)) + mv.promotion.map_or(0, worth);
    (10 * won - worth(board.kind(mv.from))).max(0)
}

pub fn ordered(board: &Board) -> Vec<Move> {
    let mut moves = board.moves();
    moves.sort_by_cached_key(|&mv| -gain(board, mv));
    moves
}
