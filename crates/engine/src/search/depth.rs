//! How deep to search each move: reductions for the unpromising, extensions for the forcing.

use berolina_rules::Position;

use super::exchange;
use super::node::{Candidate, Expected, Node, Window};
use super::seam::Evaluate;
use super::table::{Bound, Entry};
use super::worker::Worker;
use crate::score::{INFINITE, is_mate};

/// 32 ln(n), as 32 × (1/1.5 + 1/2.5 + ...) in whole numbers, so that every platform searches alike.
const LOGARITHMS: [i32; 64] = {
    let (mut table, mut sum, mut n) = ([0; 64], 0, 2);
    while n < 64 {
        sum += (64 << 16) / (2 * n as i32 - 1);
        table[n] = sum >> 16;
        n += 1;
    }
    table
};

/// What the test for a singular move found.
pub(super) enum Extension {
    /// Search the table's move this much deeper, or shallower.
    Plies(i32),
    /// Another move beats beta too, so the node needs no more search.
    Cutoff(i32),
}

impl<E: Evaluate> Worker<'_, E> {
    /// The reduction that a move's place in the order earns it, in hundredths of a ply.
    #[inline(always)]
    pub(super) fn lateness(&self, node: &Node<'_>, candidate: Candidate) -> i32 {
        let logarithm = |n: i32| LOGARITHMS[n.clamp(0, 63) as usize];
        let product = logarithm(node.depth) * logarithm(candidate.order + 1);
        self.constants.reduction_base() + self.constants.reduction_slope() * product / 1024
    }

    /// How many plies to take off the first search of a late move, which leads to `next`.
    #[inline(always)]
    pub(super) fn reduction(&self, node: &Node<'_>, candidate: Candidate, next: &Position) -> i32 {
        if node.depth < 3 || candidate.order <= i32::from(node.is_pv()) {
            return 0;
        }
        let constants = self.constants;
        let when = |condition: bool, hundredths: i32| i32::from(condition) * hundredths;
        let hundredths = self.lateness(node, candidate)
            + when(node.expected == Expected::Cutoff, constants.reduction_cutoff())
            + when(!node.improving, constants.reduction_worsening())
            - when(node.is_pv(), constants.reduction_pv())
            - when(next.in_check(), constants.reduction_check())
            - when(!candidate.is_quiet, constants.reduction_noisy())
            - candidate.history * constants.reduction_history() / 8192;
        hundredths / 100
    }

    /// A node that should have a good move, but has none in the table, is searched shallower first.
    #[inline(always)]
    pub(super) fn reduction_without_table_move(&self, node: &Node<'_>) -> i32 {
        i32::from(
            node.table_move.is_none() && node.depth >= 4 && node.expected != Expected::FailLow,
        )
    }

    /// Extensions stop at twice the iteration's depth, so that forcing lines cannot run away.
    #[inline(always)]
    fn may_extend(&self) -> bool {
        (self.ply as i32) < 2 * self.root_depth
    }

    /// One more ply for a check that loses nothing, unless the move is extended already.
    #[inline(always)]
    pub(super) fn check_extension(
        &self,
        node: &Node<'_>,
        candidate: Candidate,
        next: &Position,
        extension: i32,
    ) -> i32 {
        let is_forcing = next.in_check() && extension == 0 && self.may_extend();
        i32::from(is_forcing && exchange::wins_at_least(self.cpu, node.position, candidate.mv, 0))
    }

    /// Searches the other moves at half depth, to learn whether the table's move stands alone.
    #[inline(always)]
    pub(super) fn test_singularity(
        &mut self,
        node: &Node<'_>,
        entry: Option<Entry>,
        beta: i32,
    ) -> Extension {
        let constants = self.constants;
        let is_credible = |entry: &Entry| {
            matches!(entry.bound, Bound::Lower | Bound::Exact)
                && entry.depth >= node.depth - 3
                && !is_mate(entry.score)
        };
        let is_worth_testing = node.depth >= constants.singular_depth()
            && node.table_move.is_some()
            && self.may_extend();
        let Some(entry) = entry.filter(|entry| is_worth_testing && is_credible(entry)) else {
            return Extension::Plies(0);
        };

        let bar = entry.score - constants.singular_margin() * node.depth / 16;
        let others = self.search_other_moves(node, bar);
        if others < bar {
            let by_far = others > -INFINITE && others < bar - constants.singular_double_margin();
            Extension::Plies(1 + i32::from(by_far && !node.is_pv()))
        } else if bar >= beta && !node.is_pv() {
            Extension::Cutoff(bar)
        } else {
            Extension::Plies(-i32::from(entry.score >= beta || node.expected == Expected::Cutoff))
        }
    }

    /// Whether any move but the table's reaches `bar`, as a bound on their best score.
    fn search_other_moves(&mut self, node: &Node<'_>, bar: i32) -> i32 {
        let expected = if node.is_pv() { Expected::FailLow } else { node.expected };
        let shallow = Node { depth: (node.depth - 1) / 2, expected, ..*node };
        self.cpu.run(
            #[inline(always)]
            || self.search_moves(&shallow, Window::above(bar - 1), 0, node.table_move).0,
        )
    }
}
