//! Late move reductions (LMR), their revisions, and internal iterative reductions (IIR).

use berolina_rules::Position;

use super::node::{Candidate, Node, NodeType};
use super::worker::Worker;
use crate::evaluate::Evaluate;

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

impl<E: Evaluate> Worker<'_, E> {
    /// The reduction that a move's place in the order earns it, in hundredths of a ply.
    #[inline(always)]
    pub(super) fn base_lmr(&self, node: &Node<'_>, candidate: Candidate) -> i32 {
        let logarithm = |n: i32| LOGARITHMS[n.clamp(0, 63) as usize];
        let product = logarithm(node.depth) * logarithm(candidate.order + 1);
        self.constants.reduction_base() + self.constants.reduction_slope() * product / 1024
    }

    /// How many plies to take off the first search of a late move, which leads to `next`.
    #[inline(always)]
    pub(super) fn lmr(&self, node: &Node<'_>, candidate: Candidate, next: &Position) -> i32 {
        if node.depth < 3 || candidate.order <= i32::from(node.is_pv()) {
            return 0;
        }
        let constants = self.constants;
        let when = |condition: bool, hundredths: i32| i32::from(condition) * hundredths;
        let hundredths = self.base_lmr(node, candidate)
            + when(node.node_type == NodeType::Cut, constants.reduction_cutoff())
            + when(!node.improving, constants.reduction_worsening())
            - when(node.is_pv(), constants.reduction_pv())
            - when(next.in_check(), constants.reduction_check())
            - when(!candidate.is_quiet, constants.reduction_noisy())
            - candidate.history * constants.reduction_history() / 8192;
        hundredths / 100
    }

    /// One more ply off a reduced move, now that its evaluation shows it to be poor.
    #[inline(always)]
    pub(super) fn hindsight(&self, node: &Node<'_>) -> i32 {
        let reduced = self.earlier_frame(1).filter(|parent| parent.is_reduced);
        let Some(before) = reduced.and_then(|parent| parent.static_eval) else { return 0 };
        let is_poor = node.static_eval + before > self.constants.hindsight_margin();
        i32::from(is_poor && node.depth >= 2 && !node.was_pv && !node.position.in_check())
    }

    /// A node that should have a good move, but has none in the table, is searched shallower first.
    #[inline(always)]
    pub(super) fn iir(&self, node: &Node<'_>) -> i32 {
        i32::from(node.tt_move.is_none() && node.depth >= 4 && node.node_type != NodeType::All)
    }
}
