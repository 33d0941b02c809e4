//! Past the nominal depth: only captures, promotions and answers to check, until all is quiet.

use berolina_rules::{Move, Position};

use super::negamax::Window;
use super::picker::Picker;
use super::table::{Bound, Entry};
use super::worker::Worker;
use crate::score::mated_at;

impl Worker<'_> {
    pub(super) fn quiesce(&mut self, position: &Position, mut window: Window) -> i32 {
        if let Some(score) = self.score_without_search(position) {
            return score;
        }
        let (ply, in_check) = (self.ply, position.in_check());
        let entry = self.table.probe(position.hash(), ply);
        if let Some(entry) = entry
            && !window.is_open()
            && entry.bound.decides(entry.score, window.alpha, window.beta)
        {
            return entry.score;
        }

        let evaluation = self.static_evaluation(position, entry);
        // Out of check, the side to move may decline every capture.
        let mut best = if in_check { mated_at(ply) } else { evaluation };
        if best >= window.beta {
            if entry.is_none() {
                let entry =
                    Entry { move_bits: 0, score: 0, evaluation, depth: 0, bound: Bound::None };
                self.table.store(position.hash(), ply, entry);
            }
            return best;
        }
        window.alpha = window.alpha.max(best);

        let mut picker = Picker::new(position, &self.memory.history, None, None, in_check);
        let mut best_move = None;
        while let Some(mv) = picker.next() {
            let next = self.make(position, mv);
            let score = -self.quiesce(&next, window.flipped());
            self.unmake();
            if self.stopped {
                return 0;
            }
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_move) = (score, Some(mv));
                if score >= window.beta {
                    break;
                }
            }
        }

        let bound = if best >= window.beta { Bound::Lower } else { Bound::Upper };
        let move_bits = best_move.map_or(0, Move::to_bits);
        self.table.store(
            position.hash(),
            ply,
            Entry { move_bits, score: best, evaluation, depth: 0, bound },
        );
        best
    }
}
