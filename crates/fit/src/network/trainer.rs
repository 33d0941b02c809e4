//! The entry point: a starting model and settings, checked once.

use std::path::Path;

use berolina_engine::Model;
use berolina_io::Control;
use berolina_records::LabelledPosition;
use rayon::ThreadPool;

use crate::corpus::{Corpus, in_memory};
use crate::network::dataset::Dataset;
use crate::network::fit::{self, Fit};
use crate::network::settings::Settings;
use crate::network::setup::Setup;
use crate::{Error, memory};

/// Fits a network to data. Its results depend on the seed, but not on the number of threads or on
/// the processor.
#[derive(Debug)]
pub struct Trainer {
    pub(super) setup: Setup,
    pub(super) pool: ThreadPool,
}

impl Trainer {
    /// A trainer that continues `start` if it is a network, and otherwise makes a new network with
    /// `start` as its linear base. It takes the search constants that `start` has had tuned, and
    /// otherwise those of the nearest shipped network.
    pub fn new(
        start: &Model,
        settings: &Settings,
        seed: u64,
        threads: usize,
    ) -> Result<Self, Error> {
        let setup = Setup::new(start, settings, seed)?;
        Ok(Self { pool: memory::pool(threads, setup.working_bytes())?, setup })
    }

    /// For a result that a match will judge: the fit never falls back on its start. The loss favours
    /// the start a little when the scores are its own.
    #[must_use]
    pub fn for_a_match(mut self) -> Self {
        self.setup.falls_back = false;
        self
    }

    /// Reads the quiet positions of the corpus.
    pub fn read(&self, corpus: Corpus, control: &Control) -> Result<Dataset, Error> {
        let Setup { blank, settings, .. } = &self.setup;
        let games = corpus.games(blank.variant(), settings.lookahead, control);
        self.pool.install(|| Dataset::load(games, &self.setup, control))
    }

    /// Takes games from memory, each as its labelled positions.
    pub fn collect(
        &self,
        games: impl IntoIterator<Item = Vec<LabelledPosition>, IntoIter: Send>,
        control: &Control,
    ) -> Result<Dataset, Error> {
        let games = in_memory(games.into_iter());
        self.pool.install(|| Dataset::load(games, &self.setup, control))
    }

    /// Fits the network. Given a `checkpoint`, it writes that file after each epoch, and goes on from
    /// one that it finds, to the same result. Delete the file once the network is stored.
    pub fn fit(
        &self,
        data: &Dataset,
        checkpoint: Option<&Path>,
        control: &Control,
    ) -> Result<Fit, Error> {
        let blank = &self.setup.blank;
        if data.variant != *blank.variant() || data.base.as_ref() != blank.base() {
            return Err(Error::OtherEvaluation);
        }
        self.pool.install(|| fit::run(&self.setup, data, checkpoint, control))
    }
}
