//! Shortcuts that give up a node, or a move, without searching it in full.

use berolina_rules::{Position, Role};

use super::node::{Node, Window};
use super::table::Entry;
use super::worker::Worker;
use crate::score::is_mate;

/// Without pieces, zugzwang is common and a quiet move is often the only good one.
#[inline(always)]
fn has_pieces(position: &Position) -> bool {
    let board = position.board();
    (board.by_color(position.turn()) & !board.by_role(Role::Pawn)).several()
}

impl Worker<'_> {
    /// The node's score, if it is far enough outside the window to need no move loop.
    #[inline(always)]
    pub(super) fn prune_node(
        &mut self,
        node: &Node<'_>,
        entry: Option<Entry>,
        window: Window,
    ) -> Option<i32> {
        if node.is_pv() || node.position.in_check() || is_mate(window.beta) {
            return None;
        }
        let estimate = entry.map_or(node.evaluation, |entry| entry.refine(node.evaluation));
        self.null_move(node, estimate, window.beta)
    }

    /// If passing still beats beta, a real move will.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<'_>, estimate: i32, beta: i32) -> Option<i32> {
        let after_move = self.earlier_frame(1).is_some_and(|frame| frame.played.is_some());
        if node.depth < 2 || estimate < beta || !has_pieces(node.position) || !after_move {
            return None;
        }
        let (passed, constants) = (node.position.pass()?, self.constants);
        let reduction = (constants.null_base() + constants.null_per_depth() * node.depth) / 100
            + ((estimate - beta) / constants.null_margin()).min(3);
        self.descend(node.position, None);
        let score = -self.negamax(
            &passed,
            node.depth - 1 - reduction,
            Window::above(-beta),
            node.expected.reply(),
        );
        self.ascend();
        // A mate found after passing is not proven.
        (score >= beta).then_some(if is_mate(score) { beta } else { score })
    }
}
