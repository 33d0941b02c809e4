//! Principal variation search below the root. Its shortcuts are in `pruning.rs`, and its choice of
//! depth for each move in `depth.rs`.

use arrayvec::ArrayVec;
use berolina_rules::{Move, Position};

use super::depth::Extension;
use super::node::{Candidate, Expected, Node, Window};
use super::picker::Picker;
use super::pruning::Verdict;
use super::seam::Evaluate;
use super::table::{Bound, Entry};
use super::worker::Worker;
use crate::score::{FIRST_MATE, INFINITE, mated_at};

/// Near the fifty-move limit, a score from another path to the same position cannot be trusted.
const TRUSTED_CLOCK: u32 = 90;

impl<E: Evaluate> Worker<'_, E> {
    /// The score of `position` for the side to move, or a bound on it outside the window.
    #[inline(always)]
    pub(super) fn negamax(
        &mut self,
        position: &Position,
        depth: i32,
        window: Window,
        expected: Expected,
    ) -> i32 {
        if depth <= 0 {
            return self.quiesce(position, window);
        }
        self.cpu.run_on(
            self,
            position,
            #[inline(always)]
            move |worker, position| worker.search_node(position, depth, window, expected),
        )
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        position: &Position,
        depth: i32,
        mut window: Window,
        expected: Expected,
    ) -> i32 {
        self.table.prefetch(position.hash());
        if let Some(score) = self.score_without_search(position) {
            return score;
        }
        // No line from here can beat a shorter mate already found.
        window.alpha = window.alpha.max(mated_at(self.ply));
        window.beta = window.beta.min(-mated_at(self.ply + 1));
        if window.alpha >= window.beta {
            return window.alpha;
        }

        // The evaluation comes first, to fill the wait for the table's memory.
        let evaluation = self.evaluate(position);
        let entry = self.table.probe(position.hash(), self.ply);
        if let Some(entry) = entry
            && expected != Expected::Exact
            && entry.depth >= depth
            && entry.bound.decides(entry.score, window.alpha, window.beta)
            && position.halfmove_clock() < TRUSTED_CLOCK
        {
            return entry.score;
        }

        let mut node = self.open_node(position, depth, expected, evaluation, entry);
        if let Some(score) = self.prune_node(&node, entry, window) {
            return score;
        }
        node.depth -= self.reduction_without_table_move(&node);
        let extension = match self.test_singularity(&node, entry, window.beta) {
            Extension::Plies(plies) => plies,
            Extension::Cutoff(score) => return score,
        };

        let (score, best_move) = self.search_moves(&node, window, extension, None);
        if self.stopped {
            return 0;
        }
        if score == -INFINITE {
            return if position.in_check() { mated_at(self.ply) } else { 0 };
        }

        let bound = match best_move {
            None => Bound::Upper,
            Some(_) if score >= window.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        self.learn_correction(&node, best_move, score, bound);
        let move_bits = best_move.map_or(0, Move::to_bits);
        let entry = Entry { move_bits, score, depth: node.depth, bound };
        self.table.store(position.hash(), self.ply, entry);
        score
    }

    /// Gathers what the later steps need, and leaves this node's evaluation for its descendants.
    #[inline(always)]
    pub(super) fn open_node<'p>(
        &mut self,
        position: &'p Position,
        depth: i32,
        expected: Expected,
        evaluation: i32,
        entry: Option<Entry>,
    ) -> Node<'p> {
        let earlier = |plies| self.earlier_frame(plies).and_then(|frame| frame.evaluation);
        let improving = !position.in_check()
            && earlier(2).or_else(|| earlier(4)).is_none_or(|old| evaluation > old);
        self.frame().evaluation = (!position.in_check()).then_some(evaluation);
        self.memory.frames[self.ply + 1].killer = None;
        let table_move = entry.and_then(|entry| position.move_from_bits(entry.move_bits));
        Node {
            position,
            depth,
            expected,
            table_move,
            evaluation,
            improving,
            context: self.context(),
        }
    }

    /// The best score among the node's moves, or `-INFINITE` if there are none, and the move if it
    /// beat alpha.
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        node: &Node<'_>,
        mut window: Window,
        table_move_extension: i32,
        excluded: Option<Move>,
    ) -> (i32, Option<Move>) {
        let mut picker = Picker::new(node.table_move, self.frame().killer);
        let mut failed = ArrayVec::<Move, 32>::new();
        let (mut best, mut best_move, mut order) = (-INFINITE, None, 0);

        while let Some(mv) = self.next_move(&mut picker, node.position, node.context) {
            if Some(mv) == excluded {
                continue;
            }
            let candidate = self.candidate(node, mv, order);
            order += 1;
            // Until some move avoids mate, every move must be tried.
            if best > -FIRST_MATE {
                match self.prune_move(node, candidate, window.alpha) {
                    Verdict::Search => {}
                    Verdict::Skip => continue,
                    Verdict::SkipQuietMoves => {
                        picker.skip_quiet_moves();
                        continue;
                    }
                }
            }

            let extension = if Some(mv) == node.table_move { table_move_extension } else { 0 };
            let score = self.search_move(node, candidate, extension, window);
            if self.stopped {
                break;
            }
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_move) = (score, Some(mv));
                if node.is_pv() {
                    self.extend_best_line(mv);
                }
                if score >= window.beta {
                    self.learn_from_cutoff(node, candidate, &failed);
                    break;
                }
            } else {
                let _ = failed.try_push(mv);
            }
        }
        (best, best_move)
    }

    #[inline(always)]
    pub(super) fn candidate(&self, node: &Node<'_>, mv: Move, order: i32) -> Candidate {
        let (is_quiet, history) = (!node.position.is_noisy(mv), &self.memory.history);
        let history = if is_quiet {
            history.quiet(node.position.turn(), node.context).of(node.position.mover(mv), mv)
        } else {
            history.noisy(node.position, mv)
        };
        Candidate { mv, order, is_quiet, history }
    }

    /// Searches the first move in full. A later one must first show, cheaply, that it beats alpha.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: &Node<'_>,
        candidate: Candidate,
        extension: i32,
        window: Window,
    ) -> i32 {
        let next = &mut { *node.position };
        self.make(next, candidate.mv);
        let depth =
            node.depth - 1 + extension + self.check_extension(node, candidate, next, extension);
        let scout = Window::above(window.alpha).flipped();

        let mut score = INFINITE;
        let reduced = (depth - self.reduction(node, candidate, next)).max(1);
        if reduced < depth {
            score = -self.negamax(next, reduced, scout, Expected::Cutoff);
        }
        if score > window.alpha && (candidate.order > 0 || !node.is_pv()) {
            score = -self.negamax(next, depth, scout, node.expected.reply());
        }
        if score > window.alpha && node.is_pv() {
            score = -self.negamax(next, depth, window.flipped(), Expected::Exact);
        }
        self.unmake();
        score
    }

    /// Rewards the move that caused a cutoff, at the cost of those that failed before it.
    fn learn_from_cutoff(&mut self, node: &Node<'_>, best: Candidate, failed: &[Move]) {
        let (position, constants) = (node.position, self.constants);
        let bonus = (constants.history_per_depth() * node.depth).min(constants.history_most());
        if best.is_quiet {
            self.frame().killer = Some(best.mv);
        }
        self.memory.history.reward(position, best.mv, node.context, bonus);
        // A quiet move is not at fault for failing where a capture works.
        for &mv in failed.iter().filter(|&&mv| best.is_quiet || position.is_noisy(mv)) {
            self.memory.history.reward(position, mv, node.context, -bonus);
        }
    }
}
