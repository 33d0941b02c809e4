//! A study that plays its own games: its folder, and the steps from plan to report.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use berolina_engine::{Weights, search_signature};
use berolina_job::{ContentHash, Control, RunFolder, Settings};
use berolina_records::{Book, Shard};
use berolina_rules::Variant;
use berolina_selfplay::{OpeningSource, Openings, all_cores};
use serde::Deserialize;

use crate::design::Design;
use crate::engines::{Engines, Pedigree, is_stored};
use crate::measure::Analysis;
use crate::play::{self, Session};
use crate::report::{self, Origin};
use crate::{Error, Plan, Summary};

const JOB: &str = "study";

/// A balance study. The same settings give the same bytes in every file, however the work is spread
/// over threads, shards and restarts.
#[non_exhaustive]
pub struct Study {
    design: Design,
    engines: Engines,
    books: Vec<Book>,
    book_file: Option<PathBuf>,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
}

/// What a report needs from the settings in a study's folder.
#[derive(Deserialize)]
struct StoredEngines {
    engines: BTreeMap<String, Pedigree>,
}

impl Study {
    /// A study of these variants. Orthodox chess, if it is among them, is the control.
    ///
    /// # Errors
    /// [`Error::Setting`] names the first setting that cannot be used.
    pub fn new(variants: &[Variant], plan: &Plan, seed: u64) -> Result<Self, Error> {
        let (design, engines) =
            (Design::new(variants, plan, seed)?, Engines::new(plan.engines, &plan.training));
        Ok(Self { design, engines, books: Vec::new(), book_file: None, threads: all_cores() })
    }

    /// Has these weights play every variant that they fit, in place of the plan's engines.
    pub fn add_weights(&mut self, weights: Weights) {
        self.engines.given.push(weights);
    }

    /// Starts the games from a book, which must be playable in every variant.
    pub fn read_book(&mut self, path: impl AsRef<Path>, control: &Control) -> Result<(), Error> {
        if self.design.fen.is_some() {
            return Err(Error::setting("fen", "cannot be given together with a book"));
        }
        let books = self.design.variants.iter().map(|variant| Book::read(&path, variant));
        self.books = books.collect::<Result<_, _>>()?;
        self.books
            .iter()
            .take(1)
            .flat_map(Book::notes)
            .for_each(|note| control.warn(note.to_string()));
        self.design.book_lines = self.books.iter().map(|book| book.openings().len() as u64).min();
        self.book_file = Some(path.as_ref().to_owned());
        Ok(())
    }

    /// The number of games in the whole study, training aside.
    pub fn games(&self) -> u64 {
        self.design.batches().iter().map(|batch| batch.games).sum()
    }

    /// A hash of all that decides the study, its size included.
    pub fn fingerprint(&self) -> ContentHash {
        let engines = self.engines.pedigrees(&self.design.variants);
        self.complete(Settings::of(&self.design).with("weights", engines)).fingerprint()
    }

    /// Starts, resumes or extends the study in `folder`, and writes its report there. Any shards
    /// that [`play_shard`](Self::play_shard) left are merged first.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        let folder = self.open_with_engines(folder.as_ref(), control)?;
        self.session(&folder, Shard::WHOLE).play(control)?;
        write_report(
            self.design.clone(),
            self.engines.pedigrees(&self.design.variants),
            &folder,
            control,
        )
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
        self.open_with_engines(folder.as_ref(), control).map(drop)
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
        if !self.design.variants.iter().all(|variant| is_stored(variant, path)) {
            return Err(Error::NotReady { path: path.to_owned() });
        }
        self.session(&RunFolder::join(path, JOB, &self.settings())?, shard).play(control)
    }

    /// Writes the report of the study in `folder` from the games that are there, playing none. It
    /// works on an unfinished study, and on one that another version of the search played.
    pub fn report_stored(folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        let path = folder.as_ref();
        if RunFolder::stored_job(path)?.as_deref() != Some(JOB) {
            return Err(Error::NoStudy { path: path.to_owned() });
        }
        let design: Design = RunFolder::stored_settings(path)?;
        let StoredEngines { mut engines } = RunFolder::stored_settings(path)?;
        let engines = design
            .variants
            .iter()
            .filter_map(|variant| engines.remove(&variant.to_string()))
            .collect();
        let unchanged: serde_json::Map<_, _> = RunFolder::stored_settings(path)?;
        write_report(
            design,
            engines,
            &RunFolder::open(path, JOB, &Settings::of(&unchanged))?,
            control,
        )
    }

    fn open(&self, path: &Path, control: &Control) -> Result<RunFolder, Error> {
        let earlier: Option<Design> = RunFolder::stored_settings(path).ok();
        let folder = RunFolder::open(path, JOB, &self.settings())?;
        let design = &self.design;
        if earlier.is_some_and(|earlier| earlier.primary_games() < design.primary_games()) {
            control.warn(
                "the primary sample has been enlarged; if the earlier result prompted that, the \
                 intervals and p-values promise more than they should",
            );
        }
        if design.budgets.values().any(|&games| games > design.most_openings()) {
            let most = design.most_openings();
            control.warn(format!(
                "with no opening plies drawn, more games than the {most} starts would only repeat"
            ));
        }
        Ok(folder)
    }

    fn open_with_engines(&self, path: &Path, control: &Control) -> Result<RunFolder, Error> {
        let folder = self.open(path, control)?;
        self.engines.provide(
            &self.design.variants,
            &folder,
            (self.design.seed, self.threads),
            control,
        )?;
        Ok(folder)
    }

    fn session<'a>(&'a self, folder: &'a RunFolder, shard: Shard) -> Session<'a> {
        Session { design: &self.design, books: &self.books, folder, shard, threads: self.threads }
    }

    fn settings(&self) -> Settings {
        let settings =
            self.complete(self.engines.settings(self.design.settings(), &self.design.variants));
        self.book_file.iter().fold(settings, |settings, path| settings.read_from("book", path))
    }

    /// Adds the settings that are neither the design's nor the engines'.
    fn complete(&self, settings: Settings) -> Settings {
        let book = self.books.first().map(|book| Openings::book(book, None).description());
        settings.with("book", book).with("search_signature", search_signature())
    }
}

fn write_report(
    design: Design,
    engines: Vec<Pedigree>,
    folder: &RunFolder,
    control: &Control,
) -> Result<Summary, Error> {
    let (evidence, missing) = play::read(&design, folder, control)?;
    let analysis = Analysis::new(evidence, design.margin);
    report::write(&analysis, &Origin::Played { design: Box::new(design), engines, missing }, folder)
}
