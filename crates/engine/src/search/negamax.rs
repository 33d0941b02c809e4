//! Principal variation search below the root.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use berolina_rules::{Move, Position, Role};

use super::picker::Picker;
use super::table::{Bound, Entry};
use super::worker::Worker;
use crate::endgame::{self, Verdict};
use crate::score::{FIRST_MATE, INFINITE, MAX_PLY, is_mate, mated_at};

/// 32 ln(n), in whole numbers so that every platform searches alike.
static LOGARITHMS: LazyLock<[i32; 64]> =
    LazyLock::new(|| std::array::from_fn(|n| (32.0 * libm::log(n.max(1) as f64)) as i32));

/// The scores that matter: those strictly between alpha and beta.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) alpha: i32,
    pub(super) beta: i32,
}

impl Window {
    pub(super) const FULL: Window = Window { alpha: -INFINITE, beta: INFINITE };

    /// Asks only whether the score exceeds `alpha`.
    fn above(alpha: i32) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    /// The same window from the other side.
    pub(super) fn flipped(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    /// Whether an exact score is wanted, as on the principal variation.
    pub(super) fn is_open(self) -> bool {
        self.beta - self.alpha > 1
    }
}

impl Worker<'_> {
    /// The score of `position` for the side to move, or a bound on it outside the window.
    fn negamax(&mut self, position: &Position, depth: i32, mut window: Window) -> i32 {
        if depth <= 0 {
            return self.quiesce(position, window);
        }
        let (ply, is_pv) = (self.ply, window.is_open());
        if let Some(score) = self.score_without_search(position) {
            return score;
        }
        // No line from here can beat a shorter mate already found.
        window.alpha = window.alpha.max(mated_at(ply));
        window.beta = window.beta.min(-mated_at(ply + 1));
        if window.alpha >= window.beta {
            return window.alpha;
        }

        let entry = self.table.probe(position.hash(), ply);
        if let Some(entry) = entry
            && !is_pv
            && entry.depth >= depth
            && entry.bound.decides(entry.score, window.alpha, window.beta)
            && position.halfmove_clock() < 90
        {
            return entry.score;
        }
        let evaluation = self.static_evaluation(position, entry);
        self.memory.frames[ply + 1].killer = None;
        if !is_pv && let Some(score) = self.try_null_move(position, depth, evaluation, window.beta)
        {
            return score;
        }

        let table_move = entry.and_then(|entry| position.move_from_bits(entry.move_bits));
        let killer = self.frame().killer;
        let mut picker = Picker::new(position, &self.memory.history, table_move, killer, true);
        let mut tried = ArrayVec::<Move, 32>::new();
        let (mut best, mut best_move, mut count) = (-INFINITE, None, 0);
        while let Some(mv) = picker.next() {
            let reduction = self.reduction(position, mv, count, depth, is_pv);
            let score = self.search_move(position, mv, count, depth - 1, reduction, window);
            if self.stopped {
                return 0;
            }
            count += 1;
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_move) = (score, Some(mv));
                if is_pv {
                    self.extend_best_line(mv);
                }
                if score >= window.beta {
                    self.learn_from_cutoff(position, mv, &tried, depth);
                    break;
                }
            }
            let _ = tried.try_push(mv);
        }
        if count == 0 {
            return if position.in_check() { mated_at(ply) } else { 0 };
        }

        let bound = match best_move {
            None => Bound::Upper,
            Some(_) if best >= window.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        let move_bits = best_move.map_or(0, Move::to_bits);
        self.table.store(
            position.hash(),
            ply,
            Entry { move_bits, score: best, evaluation, depth, bound },
        );
        best
    }

    /// Starts a node, and scores it if it is drawn, solved or too deep.
    #[inline(always)]
    pub(super) fn score_without_search(&mut self, position: &Position) -> Option<i32> {
        self.frame().best_line.clear();
        if self.stopped || self.is_drawn(position) {
            return Some(0);
        }
        if let Some(score) = self.solved_score(position) {
            return Some(score);
        }
        (self.ply >= MAX_PLY - 1).then(|| self.static_evaluation(position, None))
    }

    /// The exact score of a solved ending, unless the fifty-move rule might come first.
    #[inline(always)]
    fn solved_score(&self, position: &Position) -> Option<i32> {
        let (sign, plies) = match endgame::probe(position)? {
            Verdict::Draw => return Some(0),
            Verdict::Win { plies } => (-1, plies),
            Verdict::Loss { plies } => (1, plies),
        };
        let in_time = position.halfmove_clock() + u32::from(plies) <= 100;
        in_time.then(|| sign * mated_at(self.ply + usize::from(plies)))
    }

    /// The evaluation, from the table if it is there. A position in check has none worth the time.
    #[inline(always)]
    pub(super) fn static_evaluation(&mut self, position: &Position, entry: Option<Entry>) -> i32 {
        match entry {
            _ if position.in_check() => 0,
            Some(entry) => entry.evaluation,
            None => self.memory.evaluator.evaluate(position) + tie_break(position),
        }
    }

    /// If passing still beats beta, a real move will. Pawn endings are exempt, for zugzwang.
    fn try_null_move(
        &mut self,
        position: &Position,
        depth: i32,
        evaluation: i32,
        beta: i32,
    ) -> Option<i32> {
        let (board, constants) = (position.board(), self.constants);
        let has_pieces = (board.by_color(position.turn()) & !board.by_role(Role::Pawn)).several();
        let after_move = self.earlier_frame(1).is_some_and(|frame| frame.played.is_some());
        if depth < 2 || evaluation < beta || beta <= -FIRST_MATE || !has_pieces || !after_move {
            return None;
        }
        let passed = position.pass()?;
        let reduction = (constants.null_base() + constants.null_per_depth() * depth) / 100
            + ((evaluation - beta) / constants.null_margin()).min(3);
        self.descend(position, None);
        let score = -self.negamax(&passed, depth - 1 - reduction, Window::above(-beta));
        self.ascend();
        // A mate found after passing is not proven.
        (score >= beta).then_some(if is_mate(score) { beta } else { score })
    }

    /// How many plies to take off the first search of a late quiet move.
    fn reduction(
        &self,
        position: &Position,
        mv: Move,
        earlier_moves: usize,
        depth: i32,
        is_pv: bool,
    ) -> i32 {
        if depth < 3 || earlier_moves < 2 || position.is_noisy(mv) {
            return 0;
        }
        let constants = self.constants;
        let lateness = LOGARITHMS[depth.min(63) as usize] * LOGARITHMS[earlier_moves.min(63)];
        let hundredths = constants.reduction_base() + constants.reduction_slope() * lateness / 1024;
        hundredths / 100 - i32::from(is_pv)
    }

    pub(super) fn search_root_move(
        &mut self,
        position: &Position,
        mv: Move,
        earlier_moves: usize,
        depth: i32,
        window: Window,
    ) -> i32 {
        let reduction = self.reduction(position, mv, earlier_moves, depth, true);
        self.search_move(position, mv, earlier_moves, depth - 1, reduction, window)
    }

    /// Searches the first move in full. A later one must first show, cheaply, that it beats alpha.
    #[inline(always)]
    fn search_move(
        &mut self,
        position: &Position,
        mv: Move,
        earlier_moves: usize,
        depth: i32,
        reduction: i32,
        window: Window,
    ) -> i32 {
        let next = self.make(position, mv);
        let scout = Window::above(window.alpha).flipped();
        let mut score = INFINITE;
        if earlier_moves > 0 {
            let reduction = reduction - i32::from(next.in_check());
            let reduced = (depth - reduction).max(1).min(depth);
            score = -self.negamax(&next, reduced, scout);
            if score > window.alpha && reduced < depth {
                score = -self.negamax(&next, depth, scout);
            }
        }
        if earlier_moves == 0 || window.is_open() && score > window.alpha {
            score = -self.negamax(&next, depth, window.flipped());
        }
        self.unmake();
        score
    }

    /// Rewards the move that caused a cutoff, at the cost of those tried before it.
    fn learn_from_cutoff(&mut self, position: &Position, mv: Move, tried: &[Move], depth: i32) {
        if position.is_noisy(mv) {
            return;
        }
        let bonus = (self.constants.history_per_depth() * depth).min(self.constants.history_most());
        self.frame().killer = Some(mv);
        self.memory.history.reward_quiet(position, mv, bonus);
        for &failed in tried.iter().filter(|&&failed| !position.is_noisy(failed)) {
            self.memory.history.reward_quiet(position, failed, -bonus);
        }
    }
}

/// From -1 to 2 centipawns. Coarse weights, such as piece values alone, rate most moves alike and
/// would shuffle to a draw. A search that maximises noise prefers positions with more choices.
#[inline(always)]
fn tie_break(position: &Position) -> i32 {
    (position.hash() >> 20 & 3) as i32 - 1
}
