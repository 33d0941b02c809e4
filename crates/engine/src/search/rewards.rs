//! What the histories learn from each node.

use berolina_rules::{Move, Position};

use super::history::{Context, LIMIT, QuietKey};
use super::node::{Candidate, Node};
use super::threats::Threats;
use super::tt::Entry;
use super::worker::Worker;
use crate::evaluate::Evaluate;

/// A score this far below the evaluation shows that the last move was better than it looked.
const SURPRISE: i32 = 80;

impl<E: Evaluate> Worker<'_, E> {
    #[inline(always)]
    fn history_bonus(&self, depth: i32) -> i32 {
        (self.constants.history_per_depth() * depth).min(self.constants.history_most())
    }

    /// Rewards the move that caused a cutoff, at the cost of those that failed before it.
    pub(super) fn reward_cutoff(&mut self, node: &Node<'_>, best: Candidate, failed: &[Move]) {
        debug_assert!(!failed.contains(&best.mv), "no move is searched twice");
        let (position, bonus) = (node.position, self.history_bonus(node.depth));
        let malus = -bonus * self.constants.history_malus() / 100;
        if best.is_quiet {
            self.frame().killer = Some(best.mv);
        }
        let history = &mut self.data.history;
        let mut reward = |mv, bonus| {
            if position.is_noisy(mv) {
                history.reward_noisy(position, mv, bonus);
            } else if best.is_quiet {
                // A quiet move is not at fault for failing where a capture works.
                history.reward_quiet(QuietKey::new(position, mv, &node.context), bonus);
            }
        };
        reward(best.mv, bonus);
        failed.iter().for_each(|&mv| reward(mv, malus));
    }

    /// Every move failed low, so the quiet move that led here was a good one.
    #[inline(always)]
    pub(super) fn reward_fail_low(&mut self, node: &Node<'_>, score: i32) {
        let Some(parent) = self.earlier_frame(1) else { return };
        let Some(key) = parent.quiet else { return };
        let is_surprise = !node.position.in_check() && score <= node.static_eval - SURPRISE;
        let gained = parent.static_eval.is_some_and(|before| score <= -before - SURPRISE);
        let reasons = i32::from(is_surprise) + i32::from(gained) + i32::from(parent.order > 7);
        let bonus = self.history_bonus(node.depth) * self.constants.history_fail_low() * reasons;
        self.data.history.reward_quiet(key, (bonus / 200).min(LIMIT));
    }

    /// The table's move cuts off again, though it is not searched.
    #[inline(always)]
    pub(super) fn reward_tt_move(&mut self, position: &Position, entry: Entry, depth: i32) {
        let mv = position.move_from_bits(entry.move_bits);
        let Some(mv) = mv.filter(|&mv| !position.is_noisy(mv)) else { return };
        let context = Context { previous: self.previous(), threats: Threats::of(position) };
        let bonus = self.history_bonus(depth) / 2;
        self.data.history.reward_quiet(QuietKey::new(position, mv, &context), bonus);
    }
}
