//! The search. [`Searcher`] owns the table and the threads' memory; `deepening.rs` drives the root,
//! `negamax.rs` the tree and `quiescence.rs` its leaves.

mod constants;
mod correction;
mod deepening;
mod depth;
mod exchange;
mod history;
mod limits;
mod negamax;
mod node;
mod picker;
mod pruning;
mod quiescence;
mod ranked;
mod scoring;
mod seam;
mod solved;
mod table;
mod time;
mod worker;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::{Duration, Instant};

use berolina_rules::{Color, Cpu, Game, Move, Position, Rules};

pub(crate) use constants::Constants;
pub use constants::{ConstantError, SearchConstant};
use deepening::RootMove;
pub use limits::{Clock, Limits};
use seam::AnyEvaluator;
pub(crate) use seam::Evaluate;
use table::Table;
use time::TimeBudget;
use worker::{Memory, Shared, Worker};

use crate::network::Simd;
use crate::score::published;
use crate::{Model, Score, Tables, Weights, endgame};

/// One line of an iteration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchInfo {
    /// The iteration that found the line.
    pub depth: u32,
    /// The length of the longest line tried so far.
    pub selective_depth: u32,
    /// 1 for the best line, 2 for the next, and so on.
    pub rank: usize,
    /// The line's score.
    pub score: Score,
    /// The moves made so far, by all threads.
    pub nodes: u64,
    /// The time so far.
    pub elapsed: Duration,
    /// The share of the table that this search has filled, in thousandths.
    pub hash_full: u32,
    /// The principal variation; never empty.
    pub line: Vec<Move>,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchResult {
    /// The move to play; none only if there is no legal move.
    pub best_move: Option<Move>,
    /// Its score.
    pub score: Score,
    /// The iteration that found it.
    pub depth: u32,
    /// The moves made, by all threads.
    pub nodes: u64,
    /// The best lines, as many as [`Searcher::set_multi_pv`] asks for. If a limit cut the last
    /// iteration short, the later ones come from the iteration before.
    pub lines: Vec<SearchInfo>,
}

/// Finds good moves. On one thread and without a time limit, the same calls give the same results.
pub struct Searcher {
    cpu: Cpu,
    simd: Simd,
    model: Model,
    /// The pawns that the evaluators and the table are set up for.
    rules: Rules,
    table: Table,
    tables: Tables,
    /// Never empty.
    threads: Vec<SearchThread>,
    multi_pv: usize,
}

impl Searcher {
    /// The largest transposition table, in megabytes.
    pub const MAX_HASH_MB: usize = 65_536;
    /// The most threads.
    pub const MAX_THREADS: usize = 1024;

    /// A searcher on one thread, with a table of `hash_mb` megabytes, kept within 1 and
    /// [`MAX_HASH_MB`](Self::MAX_HASH_MB).
    pub fn with_model(model: &Model, hash_mb: usize) -> Searcher {
        Searcher::on_cpu(model, hash_mb, Cpu::detect(), Simd::detect())
    }

    /// Like [`with_model`](Searcher::with_model), for linear weights.
    pub fn new(weights: &Weights, hash_mb: usize) -> Searcher {
        Searcher::with_model(&weights.into(), hash_mb)
    }

    pub(crate) fn on_cpu(model: &Model, hash_mb: usize, cpu: Cpu, simd: Simd) -> Searcher {
        let rules = model.variant().rules();
        solve_endings(rules);
        Searcher {
            cpu,
            simd,
            model: model.clone(),
            rules,
            table: Table::new(hash_mb.clamp(1, Searcher::MAX_HASH_MB)),
            tables: Tables::default(),
            threads: vec![SearchThread::new(model, rules, cpu, simd)],
            multi_pv: 1,
        }
    }

    /// Forgets all earlier searches, as between games.
    pub fn clear(&mut self) {
        self.table.clear();
        for SearchThread { memory, .. } in &mut self.threads {
            memory.history.clear();
            memory.corrections.clear();
        }
    }

    /// Sets how many threads search together, kept within 1 and [`MAX_THREADS`](Self::MAX_THREADS).
    pub fn set_threads(&mut self, threads: usize) {
        let threads = threads.clamp(1, Searcher::MAX_THREADS);
        self.threads.resize_with(threads, || {
            SearchThread::new(&self.model, self.rules, self.cpu, self.simd)
        });
    }

    /// Sets how many best lines a search finds, at least 1.
    pub fn set_multi_pv(&mut self, lines: usize) {
        self.multi_pv = lines.max(1);
    }

    /// Sets the endgame tables to probe. The search then knows the result of each of their endings
    /// that it reaches, and mates in the fewest moves once the game is in one.
    pub fn set_tables(&mut self, tables: &Tables) {
        self.tables = tables.clone();
    }

    /// Searches the game's current position until a limit is met or `stop` is set, and calls
    /// `report` for each line of each iteration.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&SearchInfo),
    ) -> SearchResult {
        self.ponder(game, limits, &AtomicBool::new(false), stop, report)
    }

    /// Like [`search`](Self::search), but no limit on time holds until `pondering` is cleared. The
    /// time until then counts as spent on the move, so a long wait is followed by a quick answer.
    pub fn ponder(
        &mut self,
        game: &Game,
        limits: &Limits,
        pondering: &AtomicBool,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&SearchInfo),
    ) -> SearchResult {
        let (start, position) = (Instant::now(), game.position());
        self.prepare_for(position);
        let mut moves = self.root_moves(position, limits);
        if moves.is_empty() {
            let score = if position.in_check() { Score::Mate(0) } else { Score::Centipawns(0) };
            return SearchResult { best_move: None, score, depth: 0, nodes: 0, lines: Vec::new() };
        }
        if self.multi_pv == 1 {
            solved::keep_best_results(&self.tables, position, &mut moves);
        }
        let limits = &solved::limits(&self.tables, position, limits);
        let shared = &Shared {
            cpu: self.cpu,
            table: &self.table,
            tables: &self.tables,
            constants: self.model.constants(),
            game,
            start,
            budget: TimeBudget::new(limits),
            pondering,
            stop,
            finished: AtomicBool::new(false),
            helper_nodes: AtomicU64::new(0),
        };
        let line_count = self.multi_pv.min(moves.len());
        let (main, helpers) = self.threads.split_at_mut(1);
        let mut lines = Vec::new();

        let main_nodes = thread::scope(|scope| {
            // Helpers search the same tree, and help only by what they leave in the table. So a
            // helper that the system cannot start costs strength, not correctness.
            for helper in helpers {
                let mut moves = moves.clone();
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    helper.deepen(shared, false, &mut moves, 1, &Limits::default(), &mut drop)
                });
            }
            let nodes = main[0].deepen(shared, true, &mut moves, line_count, limits, &mut |best| {
                lines = best;
                lines.iter_mut().for_each(|info| solved::extend(shared.tables, position, info));
                lines.iter().for_each(&mut *report);
            });
            shared.finished.store(true, Relaxed);
            nodes
        });

        let (best, nodes) = (&moves[0], main_nodes + shared.helper_nodes.load(Relaxed));
        let (best_move, score) = (Some(best.mv), published(best.score));
        SearchResult { best_move, score, depth: best.depth, nodes, lines }
    }

    fn prepare_for(&mut self, position: &Position) {
        if self.rules != position.rules() {
            self.rules = position.rules();
            // Hashes do not include the pawns' kinds.
            self.clear();
            for thread in &mut self.threads {
                thread.evaluator = AnyEvaluator::new(&self.model, self.rules, self.cpu, self.simd);
            }
        }
        self.table.grow_older();
    }

    /// The moves to choose among, likeliest first, each scored by the static evaluation for now.
    fn root_moves(&mut self, position: &Position, limits: &Limits) -> Vec<RootMove> {
        let SearchThread { evaluator, memory } = &mut self.threads[0];
        let score = evaluator.evaluate_root(position);
        let entry = self.table.probe(position.hash(), 0);
        let table_move = entry.and_then(|entry| position.move_from_bits(entry.move_bits));
        let mut picker = picker::Picker::new(table_move, None);

        let restricted = limits.root_moves.iter().any(|&mv| position.is_legal(mv));
        std::iter::from_fn(|| {
            picker.next(
                self.cpu,
                position,
                &mut memory.frames[0].lists,
                &memory.history,
                Default::default(),
            )
        })
        .filter(|mv| !restricted || limits.root_moves.contains(mv))
        .map(|mv| RootMove::new(mv, score))
        .collect()
    }
}

/// What one thread keeps from search to search.
struct SearchThread {
    evaluator: AnyEvaluator,
    memory: Memory,
}

impl SearchThread {
    fn new(model: &Model, rules: Rules, cpu: Cpu, simd: Simd) -> SearchThread {
        SearchThread {
            evaluator: AnyEvaluator::new(model, rules, cpu, simd),
            memory: Memory::new(),
        }
    }

    /// [`Worker::deepen`]. This is the one place where the search asks which kind the model is.
    fn deepen(
        &mut self,
        shared: &Shared<'_>,
        is_main: bool,
        moves: &mut [RootMove],
        lines: usize,
        limits: &Limits,
        report: &mut dyn FnMut(Vec<SearchInfo>),
    ) -> u64 {
        let memory = &mut self.memory;
        match &mut self.evaluator {
            AnyEvaluator::Linear(evaluator) => {
                Worker::new(shared, &mut **evaluator, memory, is_main)
                    .deepen(moves, lines, limits, report)
            }
            AnyEvaluator::Network(evaluator) => {
                Worker::new(shared, &mut **evaluator, memory, is_main)
                    .deepen(moves, lines, limits, report)
            }
        }
    }
}

/// Solves the endings that the search probes now, rather than on the clock.
fn solve_endings(rules: Rules) {
    for color in Color::ALL {
        endgame::king_and_pawn(rules.pawn(color));
    }
}
