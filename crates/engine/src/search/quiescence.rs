//! Past the nominal depth: only captures, promotions and answers to check, until all is quiet.

use berolina_rules::{Move, Position};

use super::history::Context;
use super::move_picker::MovePicker;
use super::node::Window;
use super::see;
use super::threats::Threats;
use super::tt::{self, Bound, Entry};
use super::worker::Worker;
use crate::evaluate::Evaluate;
use crate::score::{FIRST_MATE, mated_at};

impl<E: Evaluate> Worker<'_, E> {
    /// The score of `position` once the exchanges are over, or a bound on it outside the window.
    #[inline(always)]
    pub(super) fn quiesce(&mut self, position: &Position, window: Window) -> i32 {
        self.cpu.run_on(
            self,
            position,
            #[inline(always)]
            move |worker, position| worker.search_captures(position, window),
        )
    }

    #[inline(always)]
    fn search_captures(&mut self, position: &Position, mut window: Window) -> i32 {
        debug_assert!(window.is_valid());
        let key = tt::key(position);
        if let Some(score) = self.score_without_search(position) {
            return score;
        }
        let (ply, in_check) = (self.ply, position.in_check());
        let standing = self.evaluate(position).score;
        // Out of check, the side to move may decline every capture.
        let mut best = if in_check { mated_at(ply) } else { standing };
        if best >= window.beta {
            return best;
        }
        // Most nodes end above, so the table is asked only now, when its memory has had time to load.
        let entry = self.tt.probe(key, ply);
        if let Some(entry) = entry {
            if !window.is_open() && entry.bound.decides(entry.score, window.alpha, window.beta) {
                return entry.score;
            }
            if !in_check {
                best = entry.refine(standing);
            }
            if best >= window.beta {
                return best;
            }
        }
        window.alpha = window.alpha.max(best);

        let mut picker = MovePicker::new(None, None);
        let threats = if in_check { Threats::of(position) } else { Threats::default() };
        let context = Context { previous: self.previous(), threats };
        let mut best_move = None;
        loop {
            if best > -FIRST_MATE {
                picker.skip_all_but_good_noisy_moves();
            }
            let Some(mv) = self.next_move(&mut picker, position, &context) else { break };
            debug_assert!(in_check || position.is_noisy(mv), "a quiet move only answers check");
            let futility_value =
                standing + see::immediate_gain(position, mv) + self.constants.quiescence_margin();
            if !in_check && futility_value <= window.alpha {
                best = best.max(futility_value);
                continue;
            }

            let mut next = *position;
            self.make(&mut next, mv);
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
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let move_bits = best_move.map_or(0, Move::to_bits);
        self.tt.store(key, ply, Entry { move_bits, score: best, depth: 0, bound, was_pv });
        best
    }
}
