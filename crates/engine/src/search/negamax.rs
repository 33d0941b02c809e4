//! Principal variation search below the root. Its shortcuts are in `pruning.rs`, and its choice of
//! depth for each move in `reductions.rs` and `extensions.rs`.

use arrayvec::ArrayVec;
use berolina_rules::{Move, Position};

use super::extensions::Extension;
use super::history::{Context, QuietKey};
use super::move_picker::MovePicker;
use super::node::{Candidate, Node, NodeType, Window};
use super::pruning::Pruning;
use super::scoring::Evaluation;
use super::threats::Threats;
use super::tt::{self, Bound, Entry};
use super::worker::Worker;
use crate::evaluate::Evaluate;
use crate::score::{FIRST_MATE, INFINITE, MAX_PLY, is_mate, mated_at};

/// Up to this depth, a stored cutoff is not trusted where none was expected.
const DOUBTED_DEPTH: i32 = 5;

#[inline(always)]
fn is_cutoff(entry: Entry, depth: i32, window: Window, node_type: NodeType) -> bool {
    let is_credible = match node_type {
        NodeType::Pv => false,
        NodeType::Cut => true,
        NodeType::All => entry.score <= window.alpha || depth > DOUBTED_DEPTH,
    };
    is_credible
        && entry.depth >= depth
        && entry.bound.decides(entry.score, window.alpha, window.beta)
}

impl<E: Evaluate> Worker<'_, E> {
    /// The score of `position` for the side to move, or a bound on it outside the window.
    #[inline(always)]
    pub(super) fn negamax(
        &mut self,
        position: &Position,
        depth: i32,
        window: Window,
        node_type: NodeType,
    ) -> i32 {
        if depth <= 0 {
            return self.quiesce(position, window);
        }
        self.cpu.run_on(
            self,
            position,
            #[inline(always)]
            move |worker, position| worker.search_node(position, depth, window, node_type),
        )
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        position: &Position,
        depth: i32,
        mut window: Window,
        node_type: NodeType,
    ) -> i32 {
        debug_assert!(window.is_valid() && depth > 0 && self.ply > 0);
        debug_assert!(node_type == NodeType::Pv || !window.is_open(), "only PV nodes are open");
        let key = tt::key(position);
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
        let entry = self.tt.probe(key, self.ply);
        if let Some(entry) = entry
            && is_cutoff(entry, depth, window, node_type)
        {
            if entry.score >= window.beta {
                self.reward_tt_move(position, entry, depth);
            }
            return entry.score;
        }

        let mut node = self.open_node(position, depth, node_type, evaluation, entry);
        node.depth = depth.min(MAX_PLY as i32) - self.hindsight(&node);
        if let Some(score) = self.prune_node(&node, entry, window) {
            return score;
        }
        node.depth -= self.iir(&node);
        node.context.threats = Threats::of(position);
        node.improving |= node.static_eval >= window.beta && !position.in_check();
        let extension = match self.singular_extension(&node, entry, window.beta) {
            Extension::Plies(plies) => plies,
            Extension::MultiCut(score) => return score,
        };

        let (score, best_move) = self.search_moves(node, window, extension, None);
        if self.stopped {
            return 0;
        }
        if score == -INFINITE {
            return if position.loses_if_stuck() { mated_at(self.ply) } else { 0 };
        }

        debug_assert!(score.abs() < INFINITE);
        debug_assert_eq!(best_move.is_some(), score > window.alpha);
        let bound = match best_move {
            None => Bound::Upper,
            Some(_) if score >= window.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        if bound == Bound::Upper {
            self.reward_fail_low(&node, score);
        }
        self.update_correction(&node, best_move, score, bound);
        let move_bits = best_move.map_or(0, Move::to_bits);
        let entry = Entry { move_bits, score, depth: node.depth, bound, was_pv: node.was_pv };
        self.tt.store(key, self.ply, entry);
        score
    }

    /// Gathers what the later steps need, and leaves this node's evaluation for its descendants.
    #[inline(always)]
    pub(super) fn open_node<'p>(
        &mut self,
        position: &'p Position,
        depth: i32,
        node_type: NodeType,
        Evaluation { score: static_eval, doubt }: Evaluation,
        entry: Option<Entry>,
    ) -> Node<'p> {
        let earlier = |plies| self.earlier_frame(plies).and_then(|frame| frame.static_eval);
        let improving = !position.in_check()
            && earlier(2).or_else(|| earlier(4)).is_none_or(|old| static_eval > old);
        self.frame().static_eval = (!position.in_check()).then_some(static_eval);
        self.data.stack[self.ply + 1].killer = None;
        let tt_move = entry.and_then(|entry| position.move_from_bits(entry.move_bits));
        Node {
            position,
            depth,
            node_type,
            tt_move,
            static_eval,
            improving,
            doubt,
            was_pv: node_type == NodeType::Pv || entry.is_some_and(|entry| entry.was_pv),
            context: Context { previous: self.previous(), threats: Threats::default() },
        }
    }

    /// The best score among the node's moves, or `-INFINITE` if there are none, and the move if it
    /// beat alpha.
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        mut node: Node<'_>,
        mut window: Window,
        tt_move_extension: i32,
        excluded: Option<Move>,
    ) -> (i32, Option<Move>) {
        let mut picker = MovePicker::new(node.tt_move, self.frame().killer);
        let mut failed = ArrayVec::<Move, 32>::new();
        let (mut best, mut best_move, mut order) = (-INFINITE, None, 0);

        while let Some(mv) = self.next_move(&mut picker, node.position, &node.context) {
            if Some(mv) == excluded {
                continue;
            }
            let candidate = self.candidate(&node, mv, order);
            order += 1;
            // Until some move avoids mate, every move must be tried.
            if best > -FIRST_MATE {
                match self.prune_move(&node, candidate, window.alpha) {
                    Pruning::Search => {}
                    Pruning::Skip => continue,
                    Pruning::SkipQuietMoves => {
                        picker.skip_quiet_moves();
                        continue;
                    }
                }
            }

            let extension = if Some(mv) == node.tt_move { tt_move_extension } else { 0 };
            let score = self.search_move(&node, candidate, extension, window);
            if self.stopped {
                break;
            }
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_move) = (score, Some(mv));
                if node.is_pv() {
                    self.update_pv(mv);
                }
                if score >= window.beta {
                    self.reward_cutoff(&node, candidate, &failed);
                    break;
                }
                // With a good move in hand, the rest deserve less.
                node.depth -= i32::from(node.depth > 2 && !is_mate(score));
            } else {
                let _ = failed.try_push(mv);
            }
        }
        (best, best_move)
    }

    #[inline(always)]
    pub(super) fn candidate(&self, node: &Node<'_>, mv: Move, order: i32) -> Candidate {
        let (is_quiet, history) = (!node.position.is_noisy(mv), &self.data.history);
        let history = if is_quiet {
            history.quiet(node.position.turn(), &node.context).of(node.position.mover(mv), mv)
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
        debug_assert!((-1..=2).contains(&extension));
        let (ply, next) = (self.ply, &mut { *node.position });
        self.make(next, candidate.mv);
        let depth =
            node.depth - 1 + extension + self.check_extension(node, candidate, next, extension);
        let reduced = (depth - self.lmr(node, candidate, next)).max(1);
        let frame = &mut self.data.stack[ply];
        frame.quiet =
            candidate.is_quiet.then(|| QuietKey::new(node.position, candidate.mv, &node.context));
        frame.order = candidate.order;
        let scout = Window::above(window.alpha).flipped();

        let mut score = INFINITE;
        if reduced < depth {
            frame.is_reduced = true;
            score = -self.negamax(next, reduced, scout, NodeType::Cut);
            self.data.stack[ply].is_reduced = false;
        }
        if score > window.alpha && (candidate.order > 0 || !node.is_pv()) {
            score = -self.negamax(next, depth, scout, node.node_type.reply());
        }
        if score > window.alpha && node.is_pv() {
            score = -self.negamax(next, depth, window.flipped(), NodeType::Pv);
        }
        self.unmake();
        score
    }
}
