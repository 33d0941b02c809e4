//! A search with [`Limits::mate`]. The exact solver has the last word, but it is slow to reach a long
//! mate, so it takes turns with the usual search.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use berolina_rules::{Game, Move, Score};

use super::time::TimeBudget;
use super::{Limits, SearchInfo, SearchResult, Searcher};
use crate::mate::{Key, MAX_MATE_MOVES, MateSolver};

/// The solver's first turn takes about a second, and each further one as long as all before it.
const FIRST_TURN_NODES: u64 = 40_000_000;
/// The usual search, whose nodes are slower, gets one for so many of the solver's.
const NODE_RATIO: u64 = 50;
/// For a move to play where there is no mate.
const FALLBACK_NODES: u64 = 20_000;

impl Searcher {
    pub(super) fn search_for_mate(
        &mut self,
        game: &Game,
        moves: u32,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&SearchInfo),
    ) -> SearchResult {
        let (start, root, moves) = (Instant::now(), game.position(), moves.min(MAX_MATE_MOVES));
        let candidates: Vec<Move> = self.root_moves(root, limits).iter().map(|it| it.mv).collect();
        let (deadline, turn_ends) = (TimeBudget::new(limits).hard, Cell::new(FIRST_TURN_NODES));
        let is_over = |nodes| {
            stop.load(Relaxed)
                || limits.nodes.is_some_and(|limit| nodes >= limit)
                || deadline.is_some_and(|deadline| start.elapsed() >= deadline)
        };
        let must_stop = |nodes| nodes >= turn_ends.get() || is_over(nodes);
        let mut solver = MateSolver::new(game, moves, &must_stop);
        let usual = |nodes| Limits {
            nodes: Some(nodes),
            move_time: deadline.map(|deadline| deadline.saturating_sub(start.elapsed())),
            root_moves: limits.root_moves.clone(),
            depth: limits.depth,
            ..Limits::default()
        };

        let mut keys = Vec::new();
        let is_complete = loop {
            let is_complete = solver.find_keys(root, &candidates, moves, &mut keys).is_ok();
            if is_complete || !keys.is_empty() || is_over(solver.nodes) {
                break is_complete;
            }
            let found = self.search(game, &usual(solver.nodes / NODE_RATIO), stop, report);
            if matches!(found.score, Score::Mate(length @ 1..) if length.unsigned_abs() <= moves) {
                return found;
            }
            turn_ends.set(2 * solver.nodes);
        };
        let all_keys = is_complete.then(|| keys.iter().map(|key| key.mv).collect());
        if keys.is_empty() {
            let found = self.search(game, &usual(FALLBACK_NODES), stop, report);
            return SearchResult { nodes: found.nodes + solver.nodes, keys: all_keys, ..found };
        }

        turn_ends.set(u64::MAX);
        let mut lines = Vec::new();
        for (rank, &key @ Key { mv, moves }) in (1..=self.multi_pv).zip(&keys) {
            let line = solver.line_of(root, key).unwrap_or(vec![mv]);
            lines.push(SearchInfo {
                depth: 2 * moves - 1,
                selective_depth: 2 * moves - 1,
                rank,
                score: Score::Mate(moves as i32),
                is_certain_draw: false,
                nodes: solver.nodes,
                elapsed: start.elapsed(),
                hash_full: 0,
                line,
            });
        }
        lines.iter().for_each(report);
        let SearchInfo { score, depth, .. } = lines[0];
        let (best_move, nodes) = (Some(keys[0].mv), solver.nodes);
        SearchResult { best_move, score, depth, nodes, lines, keys: all_keys }
    }
}
