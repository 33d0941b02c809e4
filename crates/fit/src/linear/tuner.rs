//! The entry point: starting weights and settings, checked once.

use std::path::Path;

use berolina_engine::{Term, Weights};
use berolina_io::Control;
use berolina_records::{LabelledPosition, ReadOptions};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::corpus::{Corpus, TrainingGame};
use crate::linear::avx512::Avx512;
use crate::linear::settings::Treatment;
use crate::linear::{Dataset, Error, Evidence, Fit, Settings, data, evidence, fit};

/// Fits weights to data. Its results depend on the seed, but not on the number of threads.
#[derive(Debug)]
pub struct Tuner {
    pub(crate) start: Weights,
    pub(crate) settings: Settings,
    pub(crate) treatments: Vec<(Term, Treatment)>,
    pub(crate) seed: u64,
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
        let settings =
            Settings { tables: settings.tables || start.is_tables(), ..settings.clone() };
        settings.check()?;
        let treatments = settings.treatments()?;
        let mut start = settings.starting_weights(start);
        for &(term, _) in treatments.iter().filter(|(_, how)| *how == Treatment::Zeroed) {
            for army in 0..start.armies().len() {
                start.values_mut(army, term).fill(Default::default());
            }
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads.max(1)).build();
        let pool = pool.map_err(|error| Error::Threads { threads, cause: error.to_string() })?;
        Ok(Self { start, settings, treatments, seed, avx512: Avx512::detect(), pool })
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
        let games = corpus.games(&self.start.variant(), self.settings.lookahead, control);
        self.build(games, control)
    }

    /// Takes games from memory, each as its labelled positions.
    pub fn collect(
        &self,
        games: impl IntoIterator<Item = Vec<LabelledPosition>, IntoIter: Send>,
        control: &Control,
    ) -> Result<Dataset, Error> {
        let games = games.into_iter().map(|positions| Ok(positions.into()));
        self.build(games, control)
    }

    fn build(
        &self,
        games: impl Iterator<Item = Result<TrainingGame, Error>> + Send,
        control: &Control,
    ) -> Result<Dataset, Error> {
        let Self { start, settings, avx512, .. } = self;
        self.pool.install(|| data::build(games, start, settings.validation, *avx512, control))
    }

    /// Fits the weights. It warns through `control` if they do worse than the starting weights on
    /// the held-out games.
    pub fn fit(&self, data: &Dataset, control: &Control) -> Result<Fit, Error> {
        check(data, &self.start)?;
        Ok(self.pool.install(|| fit::run(self, data, control))?)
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
        check(data, &self.start).and(check(data, fit.weights()))?;
        Ok(self.pool.install(|| evidence::gather(self, data, fit, resamples, control))?)
    }

    /// The terms that are not fitted, and yet count in the result with their starting values.
    pub fn kept_terms(&self) -> Vec<Term> {
        let frozen = self.treatments.iter().filter(|(_, how)| *how == Treatment::Frozen);
        frozen.map(|&(term, _)| term).filter(|&term| self.start.uses(term)).collect()
    }
}

fn check(data: &Dataset, weights: &Weights) -> Result<(), Error> {
    if data.variant != weights.variant() {
        return Err(Error::OtherPawns { weights: weights.variant().to_string() });
    }
    (data.is_tables == weights.is_tables()).then_some(()).ok_or(Error::OtherEvaluation)
}
