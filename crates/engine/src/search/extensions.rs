//! Check and singular extensions.

use berolina_rules::Position;

use super::node::{Candidate, Node, NodeType, Window};
use super::see;
use super::tt::{Bound, Entry};
use super::worker::Worker;
use crate::evaluate::Evaluate;
use crate::score::{INFINITE, is_mate};

/// What the test for a singular move found.
pub(super) enum Extension {
    /// Search the table's move this much deeper, or shallower.
    Plies(i32),
    /// Another move beats beta too, so the node needs no more search.
    MultiCut(i32),
}

impl<E: Evaluate> Worker<'_, E> {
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
        i32::from(is_forcing && see::ge(self.cpu, node.position, candidate.mv, 0))
    }

    /// Searches the other moves at half depth, to learn whether the table's move stands alone.
    #[inline(always)]
    pub(super) fn singular_extension(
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
        let is_worth_testing =
            node.depth >= constants.singular_depth() && node.tt_move.is_some() && self.may_extend();
        let Some(entry) = entry.filter(|entry| is_worth_testing && is_credible(entry)) else {
            return Extension::Plies(self.looks_singular(node, entry, beta).into());
        };

        let bar = entry.score - constants.singular_margin() * node.depth / 16;
        let others = self.search_other_moves(node, bar);
        if others < bar {
            let by_far = others > -INFINITE && others < bar - constants.singular_double_margin();
            Extension::Plies(1 + i32::from(by_far && !node.is_pv()))
        } else if bar >= beta && !node.is_pv() {
            Extension::MultiCut(bar)
        } else {
            Extension::Plies(-i32::from(entry.score >= beta || node.node_type == NodeType::Cut))
        }
    }

    /// Too shallow for the test, a cutoff that the evaluation did not foresee stands in for it.
    #[inline(always)]
    fn looks_singular(&self, node: &Node<'_>, entry: Option<Entry>, beta: i32) -> bool {
        node.node_type == NodeType::Cut
            && node.depth < self.constants.singular_depth()
            && entry.is_some_and(|entry| entry.bound == Bound::Lower)
            && !node.position.in_check()
            && node.static_eval < beta - self.constants.singular_shallow_margin()
            && self.may_extend()
    }

    /// Whether any move but the table's reaches `bar`, as a bound on their best score.
    fn search_other_moves(&mut self, node: &Node<'_>, bar: i32) -> i32 {
        let node_type = if node.is_pv() { NodeType::All } else { node.node_type };
        let shallow = Node { depth: (node.depth - 1) / 2, node_type, ..*node };
        self.cpu.run(
            #[inline(always)]
            || self.search_moves(shallow, Window::above(bar - 1), 0, node.tt_move).0,
        )
    }
}
