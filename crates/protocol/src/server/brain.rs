//! What both protocols drive: the options, the game and a searcher that matches them.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use berolina_engine::{Limits, SearchInfo, Searcher, Weights};
use berolina_rules::{Game, Move};

use super::search_options::DEFAULT_HASH_MB;
use super::{Options, Output};
use crate::{OptionError, Request};

/// The first iterations take microseconds, so their lines wait to be sent together.
const QUIET_START: Duration = Duration::from_millis(10);

pub(super) struct Brain {
    options: Options,
    pub(super) game: Game,
    built: Option<Built>,
    options_changed: bool,
    /// Whether the searcher remembers an earlier game.
    stale: bool,
}

/// A searcher, and the settings that it cannot change.
struct Built {
    searcher: Searcher,
    weights: Weights,
    hash_mb: usize,
}

impl Brain {
    pub(super) fn new(options: Options) -> Brain {
        let game = Game::new(options.variant.start());
        Brain { options, game, built: None, options_changed: true, stale: false }
    }

    pub(super) fn options(&self) -> &Options {
        &self.options
    }

    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.options.set(name, value)?;
        self.options_changed = true;
        if self.game.start().kinds() != self.options.variant.kinds() {
            self.new_game();
        }
        Ok(())
    }

    pub(super) fn set_variant(&mut self, name: &str) -> Result<(), String> {
        self.options.choose_variant(name)?;
        self.options_changed = true;
        self.new_game();
        Ok(())
    }

    pub(super) fn new_game(&mut self) {
        self.game = Game::new(self.options.variant.start());
        self.stale = true;
    }

    /// Does the slow work that options and new games have left, so call it while no clock runs.
    /// Returns a complaint if the weights are not the ones asked for.
    pub(super) fn prepare(&mut self) -> Option<String> {
        let mut complaint = None;
        if std::mem::take(&mut self.options_changed) {
            let weights;
            (weights, complaint) = self.options.weights();
            let hash_mb = self.options.search.hash().unwrap_or(DEFAULT_HASH_MB);
            // Dropped first, so that two large tables never exist at once.
            self.built.take_if(|built| built.hash_mb != hash_mb || built.weights != weights);
            let built = self.built.get_or_insert_with(|| {
                // Clearing also makes the system commit the table's memory now.
                self.stale = true;
                Built { searcher: Searcher::new(&weights, hash_mb), weights, hash_mb }
            });
            built.searcher.set_threads(self.options.search.threads());
            built.searcher.set_multi_pv(self.options.multi_pv);
        }
        if let Some(built) = self.built.as_mut().filter(|_| std::mem::take(&mut self.stale)) {
            built.searcher.clear();
        }
        complaint
    }

    /// Searches the game's position, after [`prepare`](Self::prepare), and writes what `describe`
    /// makes of each line. The last of them may still be held in `output`.
    pub(super) fn search(
        &mut self,
        request: &Request,
        root_moves: &[Move],
        stop: &AtomicBool,
        output: &Output<'_>,
        mut describe: impl FnMut(&SearchInfo) -> Option<String>,
    ) -> Option<Move> {
        let mut limits = Limits::default();
        (limits.nodes, limits.depth) = (request.nodes, request.depth);
        (limits.move_time, limits.clock) = (request.move_time, request.clock);
        limits.move_overhead = self.options.move_overhead;
        limits.root_moves = root_moves.to_vec();
        let mut report = |info: &SearchInfo| match describe(info) {
            Some(line) if info.elapsed < QUIET_START => output.hold(line),
            Some(line) => output.say(line),
            None => {}
        };
        let built = self.built.as_mut().expect("a search follows `prepare`");
        built.searcher.search(&self.game, &limits, stop, &mut report).best_move
    }
}

pub(super) fn nodes_a_second(info: &SearchInfo) -> u128 {
    u128::from(info.nodes) * 1_000_000 / info.elapsed.as_micros().max(1)
}

pub(super) fn line_of(info: &SearchInfo) -> String {
    info.line.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}
