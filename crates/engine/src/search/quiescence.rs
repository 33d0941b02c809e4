//! Past the nominal depth: only captures, promotions and answers to check, until all is quiet.

use berolina_rules::{Move, Position};

use super::exchange;
use super::node::Window;
use super::picker::Picker;
use super::table::{Bound, Entry};
use super::worker::Worker;
use crate::score::{FIRST_MATE, mated_at};

impl Worker<'_> {
    /// The score of `position` once the exchanges are over, or a bound on it outside the window.
    #[inline(always)]
    pub(super) fn quiesce(&mut self, position: &Position, window: Window) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || self.search_captures(position, window),
        )
    }

    #[inline(always)]
    fn search_captures(&mut self, position: &Position, mut window: Window) -> i32 {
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

        let evaluation = self.raw_evaluation(position, entry);
        let standing = self.adjusted(position, evaluation);
        // Out of check, the side to move may decline every capture.
        let mut best = if in_check {
            mated_at(ply)
        } else {
            entry.map_or(standing, |entry| entry.refine(standing))
        };
        if best >= window.beta {
            if entry.is_none() {
                let entry =
                    Entry { move_bits: 0, score: 0, evaluation, depth: 0, bound: Bound::None };
                self.table.store(position.hash(), ply, entry);
            }
            return best;
        }
        window.alpha = window.alpha.max(best);

        let mut picker = Picker::new(None, None);
        let context = self.context();
        let mut best_move = None;
        loop {
            if best > -FIRST_MATE {
                picker.skip_all_but_good_noisy_moves();
            }
            let Some(mv) = picker.next(position, &self.memory.history, context) else { break };
            self.table.prefetch(position.likely_hash_after(mv));
            let hope = standing
                + exchange::immediate_gain(position, mv)
                + self.constants.quiescence_margin();
            if !in_check && hope <= window.alpha {
                best = best.max(hope);
                continue;
            }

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
