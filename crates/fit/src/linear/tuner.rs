//! The entry point: starting weights and settings, checked once.

use std::path::Path;

use berolina_engine::{Term, Weights};
use berolina_io::Control;
use berolina_records::{LabelledPosition, ReadOptions};
use rayon::ThreadPool;

use crate::corpus::{Corpus, Games, in_memory};
use crate::linear::avx512::Avx512;
use crate::linear::data::{self, Dataset};
use crate::linear::evidence::{self, Evidence};
use crate::linear::fit::{self, Fit};
use crate::linear::settings::{Settings, Treatment};
use crate::linear::setup::Setup;
use crate::{Error, memory};

/// Fits weights to data. Its results depend on the seed, but not on the number of threads.
#[derive(Debug)]
pub struct Tuner {
    setup: Setup,
    /// If it is present, data is stored as tiles.
    pub(crate) avx512: Option<Avx512>,
    pool: ThreadPool,
}

impl Tuner {
    /// A tuner that starts from these weights, and fits data of their variant in either colour order.
    pub fn new(
        start: &Weights,
        settings: &Settings,
        seed: u64,
        threads: usize,
    ) -> Result<Self, Error> {
        let setup = Setup::new(start, settings, seed)?;
        Ok(Self {
            setup,
            avx512: Avx512::detect(),
            pool: memory::pool(threads, memory::READING_BYTES)?,
        })
    }

    /// For a result that a match will judge: the fit never falls back on its start. The loss favours
    /// the start a little when the scores are its own.
    #[must_use]
    pub fn for_a_match(mut self) -> Self {
        self.setup.falls_back = false;
        self
    }

    /// Reads any mixture of record files, PGN and labelled positions. Of games it takes the quiet
    /// positions. Labelled positions need the `options` to name a variant.
    pub fn read(
        &self,
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
        control: &Control,
    ) -> Result<Dataset, Error> {
        self.read_corpus(Corpus::open(paths, options)?, control)
    }

    /// Like [`read`](Self::read), for files that were opened to learn their variant.
    pub fn read_corpus(&self, corpus: Corpus, control: &Control) -> Result<Dataset, Error> {
        let games =
            corpus.games(&self.setup.start.variant(), self.setup.settings.lookahead, control);
        self.build(games, control)
    }

    /// Takes games from memory, each as its labelled positions.
    pub fn collect(
        &self,
        games: impl IntoIterator<Item = Vec<LabelledPosition>, IntoIter: Send>,
        control: &Control,
    ) -> Result<Dataset, Error> {
        self.build(in_memory(games.into_iter()), control)
    }

    fn build(&self, games: impl Games, control: &Control) -> Result<Dataset, Error> {
        self.pool.install(|| data::build(games, &self.setup, self.avx512, control))
    }

    /// Fits the weights. If they do worse than the starting ones on the held-out games, it warns
    /// through `control` and gives those.
    pub fn fit(&self, data: &Dataset, control: &Control) -> Result<Fit, Error> {
        check(data, &self.setup.start)?;
        Ok(self.pool.install(|| fit::run(&self.setup, data, control))?)
    }

    /// Finds how often each weight counted, its interval, and how well the weights predict.
    ///
    /// Each of the `resamples` costs eight epochs; see [`DEFAULT_RESAMPLES`](crate::linear::DEFAULT_RESAMPLES).
    pub fn evidence(
        &self,
        data: &Dataset,
        fit: &Fit,
        resamples: u32,
        control: &Control,
    ) -> Result<Evidence, Error> {
        check(data, &self.setup.start).and(check(data, fit.weights()))?;
        Ok(self.pool.install(|| evidence::gather(&self.setup, data, fit, resamples, control))?)
    }

    /// The terms that are not fitted, and yet count in the result with their starting values.
    pub fn kept_terms(&self) -> Vec<Term> {
        self.setup.terms(Treatment::Frozen).filter(|&term| self.setup.start.uses(term)).collect()
    }
}

fn check(data: &Dataset, weights: &Weights) -> Result<(), Error> {
    if data.variant != weights.variant() {
        return Err(Error::OtherPawns { weights: weights.variant().to_string() });
    }
    (data.is_tables == weights.is_tables()).then_some(()).ok_or(Error::OtherEvaluation)
}
