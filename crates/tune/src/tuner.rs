//! The entry point: starting weights and settings, checked once.

use std::path::Path;

use berolina_engine::{Term, Weights};
use berolina_job::Control;
use berolina_records::{LabelledPosition, ReadOptions};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::settings::Treatment;
use crate::{Dataset, Error, Evidence, Fit, Settings, data, evidence, fit};

/// Fits weights to data. Its results depend on the seed, but not on the number of threads.
#[derive(Debug)]
pub struct Tuner {
    pub(crate) start: Weights,
    pub(crate) settings: Settings,
    pub(crate) treatments: Vec<(Term, Treatment)>,
    pub(crate) seed: u64,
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
        settings.check()?;
        let treatments = settings.treatments()?;
        let mut start = start.clone();
        for &(term, _) in treatments.iter().filter(|(_, how)| *how == Treatment::Zeroed) {
            for army in 0..start.armies().len() {
                start.values_mut(army, term).fill(Default::default());
            }
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads.max(1)).build();
        let pool = pool.map_err(|error| Error::Threads { threads, cause: error.to_string() })?;
        Ok(Self { start, settings: settings.clone(), treatments, seed, pool })
    }

    /// Reads any mixture of record files, PGN and labelled positions. Of games it takes the quiet
    /// positions. Labelled positions need the `options` to name a variant.
    pub fn read(
        &self,
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
        control: &Control,
    ) -> Result<Dataset, Error> {
        let games =
            data::games_in_files(paths, options, &self.start, self.settings.lookahead, control)?;
        self.pool.install(|| data::build(games, &self.start, self.settings.validation, control))
    }

    /// Takes games from memory, each as its labelled positions.
    pub fn collect(
        &self,
        games: impl IntoIterator<Item = Vec<LabelledPosition>, IntoIter: Send>,
        control: &Control,
    ) -> Result<Dataset, Error> {
        let games = games.into_iter().map(Ok);
        self.pool.install(|| data::build(games, &self.start, self.settings.validation, control))
    }

    /// Fits the weights. It warns through `control` if they do worse than the starting weights on
    /// the held-out games.
    pub fn fit(&self, data: &Dataset, control: &Control) -> Result<Fit, Error> {
        self.check(data.variant == self.start.variant())?;
        Ok(self.pool.install(|| fit::run(self, data, control))?)
    }

    /// Finds how often each weight counted, its interval, and how well the weights predict.
    ///
    /// Each of the `resamples` costs eight epochs; see [`DEFAULT_RESAMPLES`](crate::DEFAULT_RESAMPLES).
    pub fn evidence(
        &self,
        data: &Dataset,
        fit: &Fit,
        resamples: u32,
        control: &Control,
    ) -> Result<Evidence, Error> {
        self.check(
            data.variant == self.start.variant() && data.variant == fit.weights().variant(),
        )?;
        Ok(self.pool.install(|| evidence::gather(self, data, fit, resamples, control))?)
    }

    fn check(&self, same_variant: bool) -> Result<(), Error> {
        let other = || Error::OtherPawns { weights: self.start.variant().to_string() };
        same_variant.then_some(()).ok_or_else(other)
    }
}
