//! Iterative deepening at the root, for one best line or several.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use berolina_rules::{Move, Score};

use super::limits::Limits;
use super::node::{NodeType, Window};
use super::result::SearchInfo;
use super::threats::Threats;
use super::time::Stability;
use super::worker::Worker;
use crate::evaluate::Evaluate;
use crate::mate::MateSolver;
use crate::score::{INFINITE, MAX_PLY, is_mate, mated_at, published};

const MAX_DEPTH: u32 = MAX_PLY as u32 - 8;
/// The first iteration may use this many nodes whatever the limit, so that a move has a score.
const FIRST_ITERATION_NODES: u64 = 20_000;
/// From so many nodes on, the exact solver looks for short mates, with one of its much quicker
/// nodes for every few of the search's.
const SOLVER_FROM_NODES: u64 = 32_000;
const NODES_PER_SOLVER_NODE: u64 = 8;
const SHORT_MATE: u32 = 4;

/// A legal move at the root, and what its latest finished search found.
#[derive(Clone)]
pub(super) struct RootMove {
    pub(super) mv: Move,
    /// The best line that starts with it. Most moves never get one, and so allocate nothing.
    line: Vec<Move>,
    pub(super) score: i32,
    pub(super) depth: u32,
    /// The nodes spent on this move in all iterations.
    nodes: u64,
}

impl RootMove {
    pub(super) fn new(mv: Move, score: i32) -> RootMove {
        RootMove { mv, line: Vec::new(), score, depth: 0, nodes: 0 }
    }
}

impl<E: Evaluate> Worker<'_, E> {
    /// Searches ever deeper until a limit is met, keeping the best `lines` moves first in `moves`.
    /// Returns this thread's nodes.
    pub(super) fn deepen(
        &mut self,
        moves: &mut [RootMove],
        lines: usize,
        limits: &Limits,
        report: &mut dyn FnMut(Vec<SearchInfo>),
    ) -> u64 {
        let node_limit = limits.nodes.unwrap_or(u64::MAX);
        let mut stability = Stability::default();
        let (solver_limit, mut solver) = (Cell::new(0), None);
        let has_had_its_share = |nodes| nodes >= solver_limit.get();
        for depth in 1..=limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            self.node_limit =
                if depth == 1 { node_limit.max(FIRST_ITERATION_NODES) } else { node_limit };
            for settled in 0..lines {
                self.aspiration_search(&mut moves[settled..], depth);
                if self.stopped {
                    break;
                }
                moves[..=settled].sort_by_key(|root| -root.score);
            }
            if self.is_main && lines == 1 && self.nodes >= SOLVER_FROM_NODES && !self.must_stop() {
                let new = || MateSolver::new(self.shared.game, SHORT_MATE, &has_had_its_share);
                solver_limit.set(self.nodes / NODES_PER_SOLVER_NODE);
                self.prefer_shorter_mate(solver.get_or_insert_with(new), moves);
            }
            if self.is_main {
                report((1..=lines).map(|rank| self.info(rank, &moves[rank - 1])).collect());
            }
            stability.record(
                moves[0].mv,
                moves[0].score,
                moves[0].nodes as f64 / self.nodes as f64,
            );
            if self.stopped
                || self.is_main && (self.nodes >= node_limit || self.is_time_up(moves, &stability))
            {
                break;
            }
        }
        self.nodes
    }

    /// Pruning hides the quiet keys and sacrifices of chess problems for many iterations.
    fn prefer_shorter_mate(&self, solver: &mut MateSolver<'_>, moves: &mut [RootMove]) {
        let longest = match published(moves[0].score) {
            Score::Mate(known @ 1..) => SHORT_MATE.min(known.unsigned_abs() - 1),
            _ => SHORT_MATE,
        };
        let (root, mut keys) = (self.shared.game.position(), Vec::new());
        let candidates: Vec<Move> = moves.iter().map(|it| it.mv).collect();
        // Any key that it has found when it is interrupted is sound.
        let _ = solver.find_keys(root, &candidates, longest, &mut keys);
        let Some(&key) = keys.first() else { return };
        let index = candidates.iter().position(|&mv| mv == key.mv).expect("a key is a candidate");
        let (score, depth) = (-mated_at(2 * key.moves as usize - 1), moves[0].depth);
        moves[index] = RootMove { score, depth, line: vec![key.mv], ..moves[index] };
        moves[..=index].rotate_right(1);
    }

    fn is_time_up(&self, moves: &[RootMove], stability: &Stability) -> bool {
        let shared = self.shared;
        let enough = |soft| moves.len() == 1 || shared.start.elapsed() >= stability.stretch(soft);
        shared.budget().soft.is_some_and(enough) || self.must_stop()
    }

    /// Searches in a narrow window around the last score, and widens it until the score is inside.
    fn aspiration_search(&mut self, moves: &mut [RootMove], depth: u32) {
        let (guess, mut reach) = (moves[0].score, self.constants.aspiration_window());
        let mut window = match depth < 4 || is_mate(guess) {
            true => Window::FULL,
            false => Window { alpha: guess - reach, beta: guess + reach },
        };
        loop {
            let score = self.search_root(moves, depth, window);
            if self.stopped || window.alpha < score && score < window.beta {
                return;
            }
            reach += reach / 2;
            if score <= window.alpha {
                window.beta = (window.alpha + window.beta) / 2 + 1;
                window.alpha = (score - reach).max(-INFINITE);
            } else {
                window.beta = (score + reach).min(INFINITE);
            }
        }
    }

    /// Searches each move, and brings the best to the front. Returns its score.
    fn search_root(&mut self, moves: &mut [RootMove], depth: u32, mut window: Window) -> i32 {
        debug_assert!(window.is_valid() && self.ply == 0 && !moves.is_empty());
        let position = self.shared.game.position();
        let evaluation = self.evaluate(position);
        let mut root = self.open_node(position, depth as i32, NodeType::Pv, evaluation, None);
        root.context.threats = Threats::of(position);
        self.root_depth = root.depth;
        let mut best = -INFINITE;
        for index in 0..moves.len() {
            let mv = moves[index].mv;
            let nodes_before = self.nodes;
            let candidate = self.candidate(&root, mv, index as i32);
            let score = self.search_move(&root, candidate, 0, window);
            moves[index].nodes += self.nodes - nodes_before;
            if self.stopped {
                break;
            }
            best = best.max(score);
            if score > window.alpha {
                self.update_pv(mv);
                let found = &mut moves[index];
                self.frame().pv[..].clone_into(&mut found.line);
                (found.score, found.depth) = (score, depth);
                moves[..=index].rotate_right(1);
                window.alpha = score;
                if score >= window.beta {
                    break;
                }
            }
        }
        best
    }

    /// The nodes of all threads so far.
    fn total_nodes(&self) -> u64 {
        self.nodes + self.shared.helper_nodes.load(Relaxed)
    }

    fn info(&self, rank: usize, root: &RootMove) -> SearchInfo {
        SearchInfo {
            depth: root.depth,
            selective_depth: self.seldepth as u32,
            rank,
            score: published(root.score),
            is_certain_draw: false,
            nodes: self.total_nodes(),
            elapsed: self.shared.start.elapsed(),
            hash_full: self.tt.hashfull(self.total_nodes()),
            line: if root.line.is_empty() { vec![root.mv] } else { root.line.clone() },
        }
    }
}
