//! The search. [`Searcher`] owns the table and the threads' memory; `deepening.rs` drives the root,
//! `negamax.rs` the tree and `quiescence.rs` its leaves.

mod correction;
mod deepening;
mod extensions;
mod history;
mod limits;
mod mates;
mod move_list;
mod move_picker;
mod negamax;
mod node;
mod probcut;
mod pruning;
mod quiescence;
mod reductions;
mod result;
mod rewards;
mod scoring;
mod see;
mod solved;
mod threats;
mod time;
mod tt;
mod worker;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::Instant;

use berolina_rules::{Cpu, Game, Position, Rules};

use deepening::RootMove;
use history::Context;
pub use limits::{Clock, Limits};
use move_picker::MovePicker;
pub use result::{SearchInfo, SearchResult};
use threats::Threats;
use time::TimeBudget;
use tt::TranspositionTable;
use worker::{Shared, ThreadData, Worker};

use crate::evaluate::EvalCache;
use crate::model::AnyEvaluator;
use crate::score::published;
use crate::{Model, Score, Tables};

/// Finds good moves. On one thread and without a time limit, the same calls give the same results.
pub struct Searcher {
    cpu: Cpu,
    model: Model,
    /// The rules that the evaluators and the table are set up for.
    rules: Rules,
    tt: TranspositionTable,
    /// The tables that the caller has given.
    tables: Tables,
    /// Those, and the endings of three men.
    solved: Tables,
    /// Never empty.
    threads: Vec<SearchThread>,
    multi_pv: usize,
}

impl Searcher {
    /// The largest transposition table, in megabytes.
    pub const MAX_HASH_MB: usize = 65_536;
    /// The most threads.
    pub const MAX_THREADS: usize = 1024;

    /// A searcher on one thread, with a table of `hash_mb` megabytes, up to
    /// [`MAX_HASH_MB`](Self::MAX_HASH_MB). With 0 it has a few kilobytes, which are quick to clear.
    pub fn new(model: impl Into<Model>, hash_mb: usize) -> Searcher {
        Searcher::on_cpu(&model.into(), hash_mb, Cpu::detect())
    }

    pub(crate) fn on_cpu(model: &Model, hash_mb: usize, cpu: Cpu) -> Searcher {
        let rules = model.variant().rules();
        Searcher {
            cpu,
            model: model.clone(),
            rules,
            tt: TranspositionTable::new(hash_mb.min(Searcher::MAX_HASH_MB)),
            tables: Tables::default(),
            solved: Tables::of_three_men(rules),
            threads: vec![SearchThread::new(model, rules, cpu)],
            multi_pv: 1,
        }
    }

    /// Forgets all earlier searches, as between games.
    pub fn clear(&mut self) {
        self.tt.clear();
        for SearchThread { data, .. } in &mut self.threads {
            data.history.clear();
            data.corrections.clear();
        }
    }

    /// Sets how many threads search together, kept within 1 and [`MAX_THREADS`](Self::MAX_THREADS).
    pub fn set_threads(&mut self, threads: usize) {
        let threads = threads.clamp(1, Searcher::MAX_THREADS);
        self.threads.resize_with(threads, || SearchThread::new(&self.model, self.rules, self.cpu));
    }

    /// Sets how many best lines a search finds, at least 1.
    pub fn set_multi_pv(&mut self, lines: usize) {
        self.multi_pv = lines.max(1);
    }

    /// Sets the endgame tables to probe. The search then knows the result of each of their endings
    /// that it reaches, and mates in the fewest moves once the game is in one.
    pub fn set_tables(&mut self, tables: &Tables) {
        self.tables = tables.clone();
        self.solved = tables.union(&Tables::of_three_men(self.rules));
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
        if let Some(moves) = limits.mate {
            return self.search_for_mate(game, moves, limits, stop, report);
        }
        let mut moves = self.root_moves(position, limits);
        if moves.is_empty() {
            let score =
                if position.loses_if_stuck() { Score::Mate(0) } else { Score::Centipawns(0) };
            let lines = Vec::new();
            return SearchResult { best_move: None, score, depth: 0, nodes: 0, lines, keys: None };
        }
        if self.multi_pv == 1 {
            solved::keep_best_results(&self.solved, position, &mut moves);
        }
        let limits = &solved::limits(&self.tables, position, limits);
        let shared = &Shared {
            cpu: self.cpu,
            tt: &self.tt,
            tables: &self.solved,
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
                let earlier = std::mem::replace(&mut lines, best);
                for (place, info) in lines.iter_mut().enumerate() {
                    solved::complete(&self.solved, game, info, earlier.get(place));
                }
                lines.iter().for_each(&mut *report);
            });
            shared.finished.store(true, Relaxed);
            nodes
        });

        let (best, nodes) = (&moves[0], main_nodes + shared.helper_nodes.load(Relaxed));
        let (best_move, score) = (Some(best.mv), published(best.score));
        SearchResult { best_move, score, depth: best.depth, nodes, lines, keys: None }
    }

    fn prepare_for(&mut self, position: &Position) {
        if self.rules != position.rules() {
            self.rules = position.rules();
            // Hashes do not include the rules.
            self.clear();
            for thread in &mut self.threads {
                thread.evaluator = self.model.evaluator(self.rules, self.cpu);
                thread.data.eval_cache = EvalCache::new();
            }
            self.set_tables(&self.tables.clone());
        }
        self.tt.new_search();
    }

    /// The moves to choose among, likeliest first, each scored by the static evaluation for now.
    fn root_moves(&mut self, position: &Position, limits: &Limits) -> Vec<RootMove> {
        let SearchThread { evaluator, data } = &mut self.threads[0];
        let score = evaluator.evaluate_root(position);
        let entry = self.tt.probe(tt::key(position), 0);
        let tt_move = entry.and_then(|entry| position.move_from_bits(entry.move_bits));
        let mut picker = MovePicker::new(tt_move, None);
        let context = Context { threats: Threats::of(position), ..Context::default() };

        let restricted = limits.root_moves.iter().any(|&mv| position.is_legal(mv));
        std::iter::from_fn(|| {
            picker.next(self.cpu, position, &mut data.stack[0].lists, &data.history, &context)
        })
        .filter(|mv| !restricted || limits.root_moves.contains(mv))
        .map(|mv| RootMove::new(mv, score))
        .collect()
    }
}

/// What one thread keeps from search to search.
struct SearchThread {
    evaluator: AnyEvaluator,
    data: ThreadData,
}

impl SearchThread {
    fn new(model: &Model, rules: Rules, cpu: Cpu) -> SearchThread {
        SearchThread { evaluator: model.evaluator(rules, cpu), data: ThreadData::new() }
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
        let data = &mut self.data;
        match &mut self.evaluator {
            AnyEvaluator::Linear(evaluator) => Worker::new(shared, &mut **evaluator, data, is_main)
                .deepen(moves, lines, limits, report),
            AnyEvaluator::Network(evaluator) => {
                Worker::new(shared, &mut **evaluator, data, is_main)
                    .deepen(moves, lines, limits, report)
            }
        }
    }
}
