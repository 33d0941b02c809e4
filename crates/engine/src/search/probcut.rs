//! ProbCut: a capture that beats beta by far in a shallow search would beat it in the full one.

use berolina_rules::Move;

use super::move_picker::MovePicker;
use super::node::{Node, Window};
use super::see;
use super::tt::{self, Bound, Entry};
use super::worker::Worker;
use crate::evaluate::Evaluate;
use crate::score::is_mate;

const LEAST_DEPTH: i32 = 4;
const REDUCTION: i32 = 3;

impl<E: Evaluate> Worker<'_, E> {
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        node: &Node<'_>,
        entry: Option<Entry>,
        beta: i32,
    ) -> Option<i32> {
        let margin = self.constants.probcut_margin() * (4 - i32::from(node.improving)) / 4;
        if node.depth < LEAST_DEPTH || entry.is_some_and(|entry| entry.score < beta + margin) {
            return None;
        }
        let (mv, score) = self.cpu.run(
            #[inline(always)]
            || self.find_capture_above(node, beta + margin),
        )?;
        let (depth, was_pv) = (node.depth - REDUCTION, node.was_pv);
        let entry = Entry { move_bits: mv.to_bits(), score, depth, bound: Bound::Lower, was_pv };
        self.tt.store(tt::key(node.position), self.ply, entry);
        Some(if is_mate(score) { score } else { score - margin })
    }

    #[inline(always)]
    fn find_capture_above(&mut self, node: &Node<'_>, bar: i32) -> Option<(Move, i32)> {
        let mut picker = MovePicker::new(None, None);
        picker.skip_all_but_good_noisy_moves();
        let (window, depth) = (Window::above(-bar), node.depth - 1 - REDUCTION);
        while let Some(mv) = self.next_move(&mut picker, node.position, &node.context) {
            if !see::ge(self.cpu, node.position, mv, bar - node.static_eval) {
                continue;
            }
            let mut next = *node.position;
            self.make(&mut next, mv);
            let mut score = -self.quiesce(&next, window);
            if score >= bar && depth > 0 {
                score = -self.negamax(&next, depth, window, node.node_type.reply());
            }
            self.unmake();
            if self.stopped {
                break;
            }
            if score >= bar {
                return Some((mv, score));
            }
        }
        None
    }
}
