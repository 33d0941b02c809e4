//! Shortcuts that give up a node, or a move, without searching it in full.

use berolina_rules::{Position, Role};

use super::move_picker::checking_squares;
use super::node::{Candidate, Node, NodeType, Window};
use super::see;
use super::tt::{self, Entry};
use super::worker::Worker;
use crate::evaluate::Evaluate;
use crate::score::is_mate;

/// Beyond this lead the game is decided, and what is left to find is the mate. Margins of material
/// say nothing about that, so near the root none of the leader's chances is pruned by them. Further on
/// they are, or the search of a won game would never get deep.
const DECIDED: i32 = 1200;
const NEAR_THE_ROOT: usize = 5;

const VERIFIED_DEPTH: i32 = 6;
const ALWAYS_VERIFIED_DEPTH: i32 = 10;
const FEW_MOVES: usize = 16;

/// What to do with a move.
pub(super) enum Pruning {
    Search,
    Skip,
    /// Skip it, and every quiet move after it.
    SkipQuietMoves,
}

/// Without pieces, zugzwang is common and a quiet move is often the only good one.
#[inline(always)]
fn has_pieces(position: &Position) -> bool {
    let board = position.board();
    (board.by_color(position.turn()) & !board.by_role(Role::Pawn)).several()
}

impl<E: Evaluate> Worker<'_, E> {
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
        let estimate = entry.map_or(node.static_eval, |entry| entry.refine(node.static_eval));
        if self.seeks_mate(window.beta.abs()) {
            return self.null_move(node, estimate, window.beta);
        }
        if let Some(score) = self.reverse_futility(node, estimate, window.beta) {
            return Some(score);
        }
        if let Some(score) = self.razoring(node, estimate, window) {
            return Some(score);
        }
        if let Some(score) = self.null_move(node, estimate, window.beta) {
            return Some(score);
        }
        self.probcut(node, entry, window.beta)
    }

    #[inline(always)]
    fn seeks_mate(&self, lead: i32) -> bool {
        lead >= DECIDED && (self.ply < NEAR_THE_ROOT || is_mate(lead))
    }

    /// A large lead will not vanish in a few plies.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node<'_>, estimate: i32, beta: i32) -> Option<i32> {
        let constants = self.constants;
        let margin = constants.reverse_futility_margin() * node.depth
            - constants.reverse_futility_improving() * i32::from(node.improving)
            + constants.reverse_futility_correction() * node.doubt / 100;
        // A quiet move in the table shows that an earlier search had to work for its cutoff.
        let holds = node.depth <= constants.reverse_futility_depth()
            && estimate - margin.max(0) >= beta
            && !node.was_pv
            && node.tt_move.is_none_or(|mv| node.position.is_noisy(mv));
        holds.then_some((estimate + beta) / 2)
    }

    /// Far behind, only a capture can help.
    #[inline(always)]
    fn razoring(&mut self, node: &Node<'_>, estimate: i32, window: Window) -> Option<i32> {
        if estimate + self.constants.razoring_margin() * node.depth * node.depth > window.alpha {
            return None;
        }
        Some(self.quiesce(node.position, window)).filter(|&score| score <= window.alpha)
    }

    /// If passing still beats beta, a real move will.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<'_>, estimate: i32, beta: i32) -> Option<i32> {
        let may_pass = node.node_type == NodeType::Cut
            && self.ply >= self.first_null_ply
            && self.earlier_frame(1).is_some_and(|frame| frame.played.is_some());
        if node.depth < 2 || estimate < beta || !has_pieces(node.position) || !may_pass {
            return None;
        }
        let (passed, constants) = (node.position.pass()?, self.constants);
        let reduction = (constants.null_base() + constants.null_per_depth() * node.depth) / 100
            + ((estimate - beta) / constants.null_margin()).min(3);
        debug_assert!(!node.is_pv() && !is_mate(beta));
        self.tt.prefetch(tt::key(&passed));
        self.descend(node.position, None);
        let score = -self.negamax(
            &passed,
            node.depth - 1 - reduction,
            Window::above(-beta),
            node.node_type.reply(),
        );
        self.ascend();
        let holds = score >= beta && !self.is_zugzwang(node, node.depth - reduction, beta);
        // A mate found after passing is not proven.
        holds.then_some(if is_mate(score) { beta } else { score })
    }

    /// Verifies a null move's cutoff by a search of real moves, where a mistake would cost the most:
    /// deep in the tree's trunk, or with few moves to choose from.
    #[inline(always)]
    fn is_zugzwang(&mut self, node: &Node<'_>, depth: i32, beta: i32) -> bool {
        let is_worth_verifying = node.depth >= ALWAYS_VERIFIED_DEPTH
            || node.depth >= VERIFIED_DEPTH && node.position.count_moves() <= FEW_MOVES;
        if !is_worth_verifying || self.first_null_ply > 0 {
            return false;
        }
        let depth = depth.max(2);
        self.first_null_ply = self.ply + 1 + depth as usize / 2;
        let score = self.negamax(node.position, depth, Window::above(beta - 1), NodeType::All);
        self.first_null_ply = 0;
        score < beta
    }

    /// Move-count, futility and exchange pruning.
    #[inline(always)]
    pub(super) fn prune_move(&self, node: &Node<'_>, candidate: Candidate, alpha: i32) -> Pruning {
        debug_assert!(candidate.order > 0, "the first move is never pruned");
        let (position, depth, constants) = (node.position, node.depth, self.constants);
        if !has_pieces(position) || self.seeks_mate(alpha) {
            return Pruning::Search;
        }
        let reduced = (depth - self.base_lmr(node, candidate) / 100).max(0);
        let may_be_futile = reduced <= constants.futility_depth() && !position.in_check();
        // A check is forcing, whatever the evaluation says.
        let checks = || {
            let role = position.mover(candidate.mv);
            checking_squares(position)[role as usize].contains(candidate.mv.to())
        };
        let affordable_loss = if candidate.is_quiet {
            let enough_moves = (constants.move_count_base()
                + constants.move_count_slope() * depth * depth)
                / if node.improving { 100 } else { 200 };
            let futility_value = node.static_eval
                + constants.futility_base()
                + constants.futility_margin() * reduced
                + constants.futility_history() * candidate.history / 8192;
            let is_futile = may_be_futile && futility_value <= alpha;
            // The picker offers checks early, so few are skipped with the rest.
            if (candidate.order > enough_moves || is_futile) && !checks() {
                return Pruning::SkipQuietMoves;
            }
            if candidate.history < -constants.history_pruning() * depth {
                return Pruning::Skip;
            }
            constants.exchange_quiet() * reduced * reduced
        } else {
            let futility_value = node.static_eval
                + see::immediate_gain(position, candidate.mv)
                + constants.futility_noisy() * (reduced + 1);
            if may_be_futile && futility_value <= alpha && !checks() {
                return Pruning::Skip;
            }
            constants.exchange_noisy() * depth
                + constants.exchange_history() * candidate.history / 8192
        };
        if see::ge(self.cpu, position, candidate.mv, -affordable_loss) {
            Pruning::Search
        } else {
            Pruning::Skip
        }
    }
}
