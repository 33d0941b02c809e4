//! A study that plays its own games: its folder, and the steps from plan to report.

use std::path::{Path, PathBuf};

use berolina_engine::{Model, Tables, search_signature};
use berolina_io::{ContentHash, Control};
use berolina_io::{Live, RunFolder, Settings};
use berolina_play::{Limit, OpeningSource, Openings, PlayerSpec, all_cores};
use berolina_records::{Book, Shard};
use berolina_rules::{Game, Variant};

use crate::balance::design::{Design, Purpose};
use crate::balance::engines::{Chosen, Engines, Lineup, StoredEngines};
use crate::balance::measure::Analysis;
use crate::balance::play::{self, Session};
use crate::balance::report::{self, Origin};
use crate::balance::{Error, Plan, Summary};

const JOB: &str = "study";

/// A balance study. The same settings give the same bytes in every file, however the work is spread
/// over threads, shards and restarts.
#[non_exhaustive]
pub struct Study {
    design: Design,
    engines: Engines,
    second_engine: Vec<(Variant, PlayerSpec)>,
    books: Vec<Book>,
    book_file: Option<PathBuf>,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
    /// Endgame tables for all the variants, which end a game that reaches them and which built-in
    /// players probe; none by default. The engines are trained without them.
    pub tables: Tables,
}

impl Study {
    /// A study of these variants. Orthodox chess, if it is among them, is the control.
    ///
    /// # Errors
    /// [`Error::Setting`] names the first setting that cannot be used.
    pub fn new(variants: &[Variant], plan: &Plan, seed: u64) -> Result<Self, Error> {
        let (design, engines) =
            (Design::new(variants, plan, seed)?, Engines::new(plan.engines, &plan.training));
        Ok(Self {
            design,
            engines,
            second_engine: Vec::new(),
            books: Vec::new(),
            book_file: None,
            threads: all_cores(),
            tables: Tables::default(),
        })
    }

    /// Has these weights, or this network, play every variant that they fit, in place of the plan's
    /// engines.
    pub fn add_weights(&mut self, weights: impl Into<Model>) {
        self.engines.given.push(weights.into());
    }

    /// Has any player play a variant, at the study's budgets. The built-in engine still draws the
    /// openings of an outside one, so that the two play the same openings. Call it after
    /// [`read_book`](Self::read_book).
    ///
    /// # Errors
    /// If the player cannot play the variant by nodes, or from the study's starts.
    pub fn set_player(
        &mut self,
        variant: &Variant,
        player: PlayerSpec,
        control: &Control,
    ) -> Result<(), Error> {
        let name = self.try_out(variant, &player, false, control)?;
        let player = player.with_limit(Limit::default());
        let (variant, identity) = (variant.clone(), player.identity()?);
        self.engines.chosen.push(Chosen { variant, player, identity, name });
        Ok(())
    }

    /// The variants for which the plan's [`replication`](Plan::replication) has games.
    pub fn replicated_variants(&self) -> Vec<Variant> {
        self.design.variants_for(Purpose::Replication).into_iter().cloned().collect()
    }

    /// Has a second engine play one of the [`replicated_variants`](Self::replicated_variants). Until
    /// it is given, the study plays everything else, and its report says what is lacking.
    ///
    /// # Errors
    /// As for [`set_player`](Self::set_player).
    pub fn set_second_engine(
        &mut self,
        variant: &Variant,
        player: PlayerSpec,
        control: &Control,
    ) -> Result<(), Error> {
        if !self.replicated_variants().contains(variant) {
            return Err(Error::setting("replication", format!("has no games of {variant}")));
        }
        self.try_out(variant, &player, true, control)?;
        self.second_engine.push((variant.clone(), player));
        Ok(())
    }

    /// Has a player make a move from the hardest of its starts, and returns the name that it gave.
    fn try_out(
        &self,
        variant: &Variant,
        player: &PlayerSpec,
        is_second: bool,
        control: &Control,
    ) -> Result<Option<String>, Error> {
        let trial = player.clone().with_limit(Limit::nodes(self.design.primary_nodes));
        let hardest = play::hardest_start(&self.design, variant, self.books.first(), is_second)?;
        Ok(trial.try_out(variant, &Game::new(hardest), control)?.map(|said| said.name))
    }

    /// Starts the games from a book, which must be playable in every variant.
    pub fn read_book(&mut self, path: impl AsRef<Path>, control: &Control) -> Result<(), Error> {
        if self.design.fen.is_some() {
            return Err(Error::setting("fen", "cannot be given together with a book"));
        }
        self.books = Book::read_for(&path, &self.design.variants, None)?;
        self.books
            .iter()
            .take(1)
            .flat_map(Book::notes)
            .for_each(|note| control.warn(note.to_string()));
        self.design.book_lines = self.books.iter().map(|book| book.len() as u64).min();
        self.book_file = Some(path.as_ref().to_owned());
        Ok(())
    }

    /// The number of games in the whole study, training aside.
    pub fn games(&self) -> u64 {
        self.design.batches().iter().map(|batch| batch.games).sum()
    }

    /// A hash of all that decides the study, its size included.
    pub fn fingerprint(&self) -> ContentHash {
        let lineup = self.engines.lineup(&self.design.variants);
        self.complete(lineup.identify_in(Settings::of(&self.design))).fingerprint()
    }

    /// The settings that name a folder for the study, and those by which version 0.1 named one.
    #[doc(hidden)]
    pub fn folder_names(&self) -> [Settings; 2] {
        let (settings, variants) = (Settings::of(&self.design), &self.design.variants);
        let today = self.engines.lineup(variants).name_in(settings.clone());
        let former = self.engines.former_lineup(variants).identify_in(settings);
        [today, former].map(|settings| self.complete(settings))
    }

    /// Starts, resumes or extends the study in `folder`, and writes its report there. Any shards
    /// that [`play_shard`](Self::play_shard) left are merged first.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        let (folder, lineup) = self.open(folder.as_ref(), control)?;
        let live = Live::start(&folder, control);
        let control = live.control();
        if folder.check_search().is_ok() {
            lineup.provide(&folder, (self.design.seed, self.threads), control)?;
            self.session(&folder, &lineup, Shard::WHOLE).play(control)?;
        }
        write_report(&folder, control)
    }

    /// Only stores the plan in `folder`, or checks it against the one that is there.
    pub fn set_up(&self, folder: impl AsRef<Path>, control: &Control) -> Result<(), Error> {
        self.open(folder.as_ref(), control).map(drop)
    }

    /// Sets the study up and puts its engines' weights in `folder`, training any that need it.
    pub fn provide_engines(
        &self,
        folder: impl AsRef<Path>,
        control: &Control,
    ) -> Result<(), Error> {
        let (folder, lineup) = self.open(folder.as_ref(), control)?;
        folder.check_search()?;
        lineup.provide(&folder, (self.design.seed, self.threads), control)
    }

    /// Plays one shard, after [`provide_engines`](Self::provide_engines), beside other processes
    /// that play the rest.
    pub fn play_shard(
        &self,
        folder: impl AsRef<Path>,
        shard: Shard,
        control: &Control,
    ) -> Result<(), Error> {
        let path = folder.as_ref();
        let lineup = self.engines.lineup_in(path, &self.design.variants);
        if !lineup.is_provided(path) {
            return Err(Error::NotReady { path: path.to_owned() });
        }
        let folder = RunFolder::join(path, JOB, &self.settings(&lineup))?;
        self.session(&folder, &lineup, shard).play(control)
    }

    /// Writes the report of the study in `folder` from the games that are there, playing none. It
    /// works on a study that is unfinished or running, and on one that another search played.
    pub fn report_stored(folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        let path = folder.as_ref();
        if RunFolder::stored_job(path)?.as_deref() != Some(JOB) {
            return Err(Error::NoStudy { path: path.to_owned() });
        }
        write_report(&RunFolder::visit(path)?, control)
    }

    fn open(&self, path: &Path, control: &Control) -> Result<(RunFolder, Lineup), Error> {
        let earlier: Option<Design> = RunFolder::stored_settings(path).ok();
        let lineup = self.engines.lineup_in(path, &self.design.variants);
        let folder = RunFolder::open(path, JOB, &self.settings(&lineup))?;
        if folder.check_search().is_ok() {
            lineup.store_shipped(&folder)?;
        }
        self.warn(earlier.as_ref(), control);
        Ok((folder, lineup))
    }

    fn warn(&self, earlier: Option<&Design>, control: &Control) {
        let design = &self.design;
        let is_smaller = |earlier: &Design| {
            earlier.primary_games().zip(design.primary_games()).any(|(was, is)| was < is)
        };
        if earlier.is_some_and(is_smaller) {
            control.warn(
                "the primary sample has been enlarged; if the earlier result prompted that, the \
                 intervals and p-values promise more than they should",
            );
        }
        let most = design.most_openings();
        let mut sizes = design.variants.iter().flat_map(|it| design.budgets_of(it).into_values());
        if sizes.any(|games| games > most) {
            control.warn(format!(
                "with no opening plies drawn, more games than the {most} starts would only repeat"
            ));
        }
        design.exceptions().iter().chain(&design.absent).for_each(|warning| control.warn(warning));
    }

    fn session<'a>(
        &'a self,
        folder: &'a RunFolder,
        lineup: &'a Lineup,
        shard: Shard,
    ) -> Session<'a> {
        let Self { design, second_engine, books, threads, tables, .. } = self;
        Session { design, lineup, second_engine, books, tables, folder, shard, threads: *threads }
    }

    /// The second engine is not among them, so that it can join later. Its files of games name it.
    fn settings(&self, lineup: &Lineup) -> Settings {
        let settings = self.complete(lineup.settings(self.design.settings()));
        self.book_file.iter().fold(settings, |settings, path| settings.read_from("book", path))
    }

    /// Adds the settings that are neither the design's nor the engines'.
    fn complete(&self, settings: Settings) -> Settings {
        let book = self.books.first().map(|book| Openings::book(book, None).description());
        let settings = settings.with("book", book).with_search(search_signature());
        if self.tables.is_empty() {
            settings
        } else {
            settings.with("tables", self.tables.fingerprint())
        }
    }
}

/// Reports on the folder's games by the plan that it holds.
fn write_report(folder: &RunFolder, control: &Control) -> Result<Summary, Error> {
    let design: Design = RunFolder::stored_settings(folder.path())?;
    let StoredEngines { mut engines } = RunFolder::stored_settings(folder.path())?;
    let engines = design.variants.iter().filter_map(|it| engines.remove(&it.to_string())).collect();
    let (evidence, missing) = play::read(&design, folder, control)?;
    if missing > 0 {
        folder.check_search()?;
    }
    let analysis = Analysis::new(evidence, design.margin);
    report::write(&analysis, &Origin::Played { design: Box::new(design), engines, missing }, folder)
}
