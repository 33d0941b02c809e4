//! The scores that a node has before any search: by rule, by solved ending or by evaluation.

use berolina_endings::Verdict;
use berolina_rules::{Color, Move, Position};

use super::node::Node;
use super::tt::Bound;
use super::worker::Worker;
use crate::evaluate::Evaluate;
use crate::score::{MAX_EVALUATION, MAX_PLY, is_mate, mated_at};

/// An advantage fades as the fifty-move limit nears, and in so many last plies to nothing.
const LAST_PLIES: i32 = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Evaluation {
    pub(super) score: i32,
    /// The size of its correction. Where that is large, the evaluation is least to be trusted.
    pub(super) doubt: i32,
}

impl<E: Evaluate> Worker<'_, E> {
    /// Starts a node, and scores it if it is drawn, solved or too deep.
    #[inline(always)]
    pub(super) fn score_without_search(&mut self, position: &Position) -> Option<i32> {
        self.frame().pv.clear();
        if self.stopped || self.is_drawn(position) {
            return Some(0);
        }
        if let Some(score) = self.solved_score(position) {
            return Some(score);
        }
        (self.ply >= MAX_PLY - 1).then(|| self.evaluate(position).score)
    }

    /// The exact score of a solved ending, unless the fifty-move rule might come first.
    #[inline(always)]
    fn solved_score(&self, position: &Position) -> Option<i32> {
        self.shared.tables.certain_verdict(position).map(|verdict| match verdict {
            Verdict::Win { plies } => -mated_at(self.ply + usize::from(plies)),
            Verdict::Draw => 0,
            Verdict::Loss { plies } => mated_at(self.ply + usize::from(plies)),
        })
    }

    /// The static evaluation, corrected by experience. A position in check has none worth the time.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, position: &Position) -> Evaluation {
        if position.in_check() {
            return Evaluation::default();
        }
        let correction = self.data.corrections.get(position, self.previous(), self.constants);
        let raw_evaluation =
            self.data.eval_cache.evaluate(self.evaluator, position) + tie_break(position);
        debug_assert!(!is_mate(raw_evaluation), "an evaluation is never a mate");
        let clock = position.halfmove_clock().min(100) as i32;
        let in_time = |score: i32| score * (100 - clock).min(LAST_PLIES) / LAST_PLIES;
        // Against a bare king each step towards mate is worth little beside the whole score. Fading
        // all along would outweigh it.
        if Color::ALL.into_iter().any(|color| !position.board().by_color(color).several()) {
            return Evaluation { score: in_time(raw_evaluation), doubt: 0 };
        }
        let faded = raw_evaluation * (256 - clock) / 256;
        let score = in_time(faded + correction).clamp(-MAX_EVALUATION, MAX_EVALUATION);
        Evaluation { score, doubt: correction.abs() }
    }

    /// Learns from a search that proved the evaluation wrong for a reason other than tactics.
    #[inline(always)]
    pub(super) fn update_correction(
        &mut self,
        node: &Node<'_>,
        best_move: Option<Move>,
        score: i32,
        bound: Bound,
    ) {
        let is_tactical =
            node.position.in_check() || best_move.is_some_and(|mv| node.position.is_noisy(mv));
        if !is_tactical && !is_mate(score) && bound.corrects(score, node.static_eval) {
            let bonus = (score - node.static_eval) * node.depth * self.constants.correction_rate();
            self.data.corrections.learn(node.position, node.context.previous, bonus / 16);
        }
    }
}

/// From -1 to 2 centipawns. Coarse weights, such as piece values alone, rate most moves alike and
/// would shuffle to a draw. A search that maximises noise prefers positions with more choices.
#[inline(always)]
fn tie_break(position: &Position) -> i32 {
    (position.hash() >> 20 & 3) as i32 - 1
}
