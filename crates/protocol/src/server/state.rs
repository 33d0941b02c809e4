//! What both protocols drive: the options, the game and a searcher that matches them.

use std::sync::atomic::Ordering;
use std::time::Duration;

use berolina_endings::Tables;
use berolina_engine::{Limits, Model, SearchInfo, SearchResult, Searcher};
use berolina_rules::{Game, Move, Variant};

use super::search_options::{DEFAULT_HASH_MB, takes_memory};
use super::{Options, Output, Signal};
use crate::OptionError;

/// The first iterations take microseconds, so their lines wait to be sent together.
const QUIET_START: Duration = Duration::from_millis(10);

pub(super) struct State {
    options: Options,
    pub(super) game: Game,
    built: Option<Built>,
    /// The solved endings, with the folder and the variant that they were read for.
    tables: Option<(Tables, String, Variant)>,
    options_changed: bool,
    /// Why the engine cannot play as the options ask, as of the last `prepare`.
    refusal: Option<String>,
    /// Whether the searcher remembers an earlier game.
    stale: bool,
}

/// A searcher, and the settings that it cannot change.
struct Built {
    searcher: Searcher,
    model: Model,
    hash_mb: usize,
}

impl State {
    pub(super) fn new(options: Options) -> State {
        let game = Game::new(options.variant.start());
        State {
            options,
            game,
            built: None,
            tables: None,
            options_changed: true,
            refusal: None,
            stale: false,
        }
    }

    pub(super) fn options(&self) -> &Options {
        &self.options
    }

    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.options_changed = true;
        match self.options.set(name, value) {
            // The memory that is lacking may be what the present searcher holds.
            Err(_) if takes_memory(name) && self.built.take().is_some() => {
                self.options.set(name, value)?;
            }
            outcome => outcome?,
        }
        if self.game.start().rules() != self.options.variant.rules() {
            self.new_game();
        }
        Ok(())
    }

    pub(super) fn set_pondering(&mut self, allowed: bool) {
        self.options.ponder = allowed;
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
    /// It fails for as long as the rules, the weights or the tables are not those asked for.
    pub(super) fn prepare(&mut self) -> Result<(), String> {
        if std::mem::take(&mut self.options_changed) {
            self.refusal = self.build().err();
        }
        if let Some(built) = self.built.as_mut().filter(|_| std::mem::take(&mut self.stale)) {
            built.searcher.clear();
        }
        self.refusal.clone().map_or(Ok(()), Err)
    }

    fn build(&mut self) -> Result<(), String> {
        let model = self.options.model()?;
        let tables = self.tables().map_err(|error| error.to_string())?;
        let hash_mb = self.options.search.hash().unwrap_or(DEFAULT_HASH_MB);
        // Dropped first, so that two large tables never exist at once.
        self.built.take_if(|built| built.hash_mb != hash_mb || built.model != model);
        let built = self.built.get_or_insert_with(|| {
            // Clearing also makes the system commit the table's memory now.
            self.stale = true;
            Built { searcher: Searcher::new(&model, hash_mb), model, hash_mb }
        });
        built.searcher.set_threads(self.options.search.threads());
        built.searcher.set_tables(&tables);
        built.searcher.set_multi_pv(self.options.multi_pv);
        Ok(())
    }

    /// The tables that the options name, which are read again only if those have changed.
    fn tables(&mut self) -> Result<Tables, berolina_endings::Error> {
        let Options { tables_path, variant, .. } = &self.options;
        let tables = match self.tables.take() {
            _ if tables_path.is_empty() => return Ok(Tables::default()),
            Some((tables, path, read_for)) if path == *tables_path && read_for == *variant => {
                tables
            }
            _ => Tables::open(tables_path, [variant])?,
        };
        self.tables = Some((tables.clone(), tables_path.clone(), variant.clone()));
        Ok(tables)
    }

    /// The model that plays, after [`prepare`](Self::prepare).
    pub(super) fn model(&self) -> &Model {
        &self.built.as_ref().expect("the model is read after `prepare`").model
    }

    /// Searches the game's position, after [`prepare`](Self::prepare), and writes what `describe`
    /// makes of each line. The last of them may still be held in `output`.
    pub(super) fn search(
        &mut self,
        mut limits: Limits,
        signal: &Signal,
        output: &Output<'_>,
        mut describe: impl FnMut(&SearchInfo) -> Option<String>,
    ) -> SearchResult {
        limits.move_overhead = self.options.move_overhead;
        let mut report = |info: &SearchInfo| match describe(info) {
            Some(line) if info.elapsed < QUIET_START => output.hold(line),
            Some(line) => output.say(line),
            None => {}
        };
        let built = self.built.as_mut().expect("a search follows `prepare`");
        built.searcher.ponder(&self.game, &limits, &signal.pondering, &signal.stop, &mut report)
    }

    /// Fills the table for the position after `guess`, until it is stopped.
    pub(super) fn think_ahead(&mut self, guess: Move, signal: &Signal, output: &Output<'_>) {
        let is_wanted = !signal.stop.load(Ordering::SeqCst) && self.refusal.is_none();
        if is_wanted && self.game.position().is_legal(guess) {
            self.game.play(guess);
            self.search(Limits::default(), signal, output, |_| None);
            self.game.undo();
        }
    }
}

/// The answer that the search expects to its best move.
pub(super) fn expected_reply(result: &SearchResult) -> Option<Move> {
    match result.lines.first()?.line[..] {
        [best, reply, ..] if Some(best) == result.best_move => Some(reply),
        _ => None,
    }
}

pub(super) fn nodes_a_second(info: &SearchInfo) -> u128 {
    u128::from(info.nodes) * 1_000_000 / info.elapsed.as_micros().max(1)
}

pub(super) fn line_of(info: &SearchInfo) -> String {
    info.line.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}
