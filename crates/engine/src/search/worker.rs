//! One thread's state during a search, and the bookkeeping of making moves.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use arrayvec::ArrayVec;
use berolina_rules::{Cpu, Game, Move, Position};

use super::correction::CorrectionHistory;
use super::history::{Context, History, PieceTo, PreviousMoves, QuietKey};
use super::move_list::MoveLists;
use super::move_picker::MovePicker;
use super::time::TimeBudget;
use super::tt::{self, TranspositionTable};
use crate::Tables;
use crate::constants::Constants;
use crate::evaluate::{EvalCache, Evaluate};
use crate::score::MAX_PLY;

/// The clock and the stop flags are read once in this many nodes.
const POLL_INTERVAL: u64 = 512;

/// What all threads of one search see.
pub(super) struct Shared<'a> {
    pub(super) cpu: Cpu,
    pub(super) tt: &'a TranspositionTable,
    pub(super) tables: &'a Tables,
    pub(super) constants: &'a Constants,
    pub(super) game: &'a Game,
    pub(super) start: Instant,
    pub(super) budget: TimeBudget,
    /// While the caller keeps this set, the budget does not hold.
    pub(super) pondering: &'a AtomicBool,
    /// Set by the caller.
    pub(super) stop: &'a AtomicBool,
    /// Set by the main thread when it is done.
    pub(super) finished: AtomicBool,
    /// The helper threads' nodes, as of their last poll.
    pub(super) helper_nodes: AtomicU64,
}

impl Shared<'_> {
    /// The budget that holds now.
    pub(super) fn budget(&self) -> TimeBudget {
        if self.pondering.load(Relaxed) { TimeBudget::default() } else { self.budget }
    }
}

/// What a thread remembers about one ply of the current line.
#[derive(Clone, Default)]
pub(super) struct StackEntry {
    /// The move being searched from here; none for a null move.
    pub(super) played: Option<Move>,
    pub(super) piece_to: PieceTo,
    /// That move's counters, if it is a quiet one of the main search.
    pub(super) quiet: Option<QuietKey>,
    /// How many moves came before it.
    pub(super) order: i32,
    /// Whether its present search is a reduced one.
    pub(super) is_reduced: bool,
    /// The static evaluation; none in check.
    pub(super) static_eval: Option<i32>,
    /// The last quiet move that caused a cutoff at this ply.
    pub(super) killer: Option<Move>,
    pub(super) pv: ArrayVec<Move, MAX_PLY>,
    pub(super) lists: MoveLists,
}

/// What a thread keeps from one search to the next.
pub(super) struct ThreadData {
    pub(super) history: History,
    pub(super) corrections: CorrectionHistory,
    pub(super) eval_cache: EvalCache,
    pub(super) stack: Box<[StackEntry; MAX_PLY + 2]>,
    /// The hashes of the game's positions and then the line's, up to the current node's parent.
    hashes: Vec<u64>,
}

impl ThreadData {
    pub(super) fn new() -> ThreadData {
        ThreadData {
            history: History::new(),
            corrections: CorrectionHistory::new(),
            eval_cache: EvalCache::new(),
            stack: crate::memory::boxed_array(StackEntry::default()),
            hashes: Vec::new(),
        }
    }
}

pub(super) struct Worker<'a, E> {
    pub(super) cpu: Cpu,
    pub(super) shared: &'a Shared<'a>,
    pub(super) tt: &'a TranspositionTable,
    pub(super) constants: &'a Constants,
    pub(super) evaluator: &'a mut E,
    pub(super) data: &'a mut ThreadData,
    pub(super) is_main: bool,
    pub(super) root_depth: i32,
    /// The distance from the root.
    pub(super) ply: usize,
    pub(super) seldepth: usize,
    /// While a null move's cutoff is being verified, no node nearer the root than this may pass.
    pub(super) first_null_ply: usize,
    pub(super) nodes: u64,
    pub(super) node_limit: u64,
    /// Once set, every score on the way back to the root is meaningless.
    pub(super) stopped: bool,
}

impl<'a, E: Evaluate> Worker<'a, E> {
    pub(super) fn new(
        shared: &'a Shared<'a>,
        evaluator: &'a mut E,
        data: &'a mut ThreadData,
        is_main: bool,
    ) -> Self {
        let (root, positions) = (shared.game.position(), shared.game.positions());
        let earlier = &positions[..positions.len() - 1];
        let reversible = &earlier[earlier.len().saturating_sub(root.halfmove_clock() as usize)..];
        data.hashes.clear();
        data.hashes.extend(reversible.iter().map(Position::hash));
        evaluator.reset(root);
        data.stack[..2].iter_mut().for_each(|frame| frame.killer = None);
        Worker {
            cpu: shared.cpu,
            shared,
            tt: shared.tt,
            constants: shared.constants,
            evaluator,
            data,
            is_main,
            root_depth: 0,
            ply: 0,
            seldepth: 0,
            first_null_ply: 0,
            nodes: 0,
            node_limit: u64::MAX,
            stopped: false,
        }
    }

    #[inline(always)]
    pub(super) fn frame(&mut self) -> &mut StackEntry {
        &mut self.data.stack[self.ply]
    }

    /// The frame so many plies nearer the root, if there is one.
    #[inline(always)]
    pub(super) fn earlier_frame(&self, plies: usize) -> Option<&StackEntry> {
        self.data.stack.get(self.ply.wrapping_sub(plies))
    }

    #[inline(always)]
    pub(super) fn previous(&self) -> PreviousMoves {
        let piece_to =
            |plies| self.earlier_frame(plies).map(|frame| frame.piece_to).unwrap_or_default();
        [piece_to(1), piece_to(2)]
    }

    #[inline(always)]
    pub(super) fn next_move(
        &mut self,
        picker: &mut MovePicker,
        position: &Position,
        context: &Context,
    ) -> Option<Move> {
        let lists = &mut self.data.stack[self.ply].lists;
        picker.next(self.cpu, position, lists, &self.data.history, context)
    }

    /// Steps down the tree, on a copy of the node's position. Each call is one node.
    #[inline(always)]
    pub(super) fn make(&mut self, position: &mut Position, mv: Move) {
        self.cpu.run_on(
            self,
            position,
            #[inline(always)]
            move |worker, next| {
                worker.record_move(next, mv);
                next.play_in_place(mv);
                worker.tt.prefetch(tt::key(next));
            },
        );
    }

    #[inline(always)]
    fn record_move(&mut self, position: &Position, mv: Move) {
        debug_assert!(position.board().by_color(position.turn()).contains(mv.from()));
        self.evaluator.push(position, mv);
        self.descend(position, Some(mv));
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL_INTERVAL) {
            self.poll();
        }
        self.stopped |= self.nodes >= self.node_limit;
    }

    #[inline(always)]
    pub(super) fn unmake(&mut self) {
        self.evaluator.pop();
        self.ascend();
    }

    /// The part of making a move that a null move shares.
    #[inline(always)]
    pub(super) fn descend(&mut self, position: &Position, played: Option<Move>) {
        debug_assert!(self.ply < MAX_PLY, "the stack has room for the line");
        let frame = self.frame();
        (frame.played, frame.quiet, frame.is_reduced) = (played, None, false);
        self.frame().piece_to = played.map(|mv| PieceTo::of(position, mv)).unwrap_or_default();
        self.data.hashes.push(position.hash());
        self.ply += 1;
        self.seldepth = self.seldepth.max(self.ply);
    }

    #[inline(always)]
    pub(super) fn ascend(&mut self) {
        debug_assert!(self.ply > 0, "the root has no parent");
        self.data.hashes.pop();
        self.ply -= 1;
    }

    #[cold]
    fn poll(&mut self) {
        let shared = self.shared;
        if self.is_main {
            self.stopped |= self.must_stop();
        } else {
            shared.helper_nodes.fetch_add(POLL_INTERVAL, Relaxed);
            self.stopped |= shared.finished.load(Relaxed);
        }
    }

    pub(super) fn must_stop(&self) -> bool {
        let shared = self.shared;
        shared.stop.load(Relaxed)
            || shared.budget().hard.is_some_and(|hard| shared.start.elapsed() >= hard)
    }

    /// Makes `mv`, followed by the best line of the next ply, the best line of this one.
    pub(super) fn update_pv(&mut self, mv: Move) {
        let (here, deeper) = self.data.stack.split_at_mut(self.ply + 1);
        let line = &mut here[self.ply].pv;
        line.clear();
        line.push(mv);
        line.extend(deeper[0].pv.iter().copied());
    }

    /// Whether the rules draw the current node, or either side can force them to.
    #[inline(always)]
    pub(super) fn is_drawn(&self, position: &Position) -> bool {
        let clock = position.halfmove_clock() as usize;
        if clock >= 100 {
            return !position.is_lost();
        }
        clock >= 4 && self.repeats(position.hash(), clock) || position.is_insufficient_material()
    }

    /// One repetition inside the tree can be repeated again. Before the root it takes two.
    fn repeats(&self, hash: u64, reversible_plies: usize) -> bool {
        let hashes = &self.data.hashes;
        let mut seen_before_root = false;
        for distance in (4..=reversible_plies.min(hashes.len())).step_by(2) {
            if hashes[hashes.len() - distance] == hash {
                let mut stack = (1..=distance).map_while(|plies| self.earlier_frame(plies));
                if stack.any(|frame| frame.played.is_none()) {
                    return false;
                }
                if distance < self.ply || seen_before_root {
                    return true;
                }
                seen_before_root = true;
            }
        }
        false
    }
}
