//! The entry point: a starting model and settings, checked once.

use std::path::Path;

use crate::corpus::Corpus;
use berolina_engine::{Model, Network};
use berolina_io::{Control, InvalidSetting};
use berolina_records::{LabelledPosition, ReadOptions};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::network::{Dataset, Error, Fit, Settings, fit};

/// Fits a network to data. Its results depend on the seed, but not on the number of threads or on
/// the processor.
#[derive(Debug)]
pub struct Trainer {
    pub(crate) start: Model,
    /// A network of zeros with the pawns, size and base of the one to be fitted.
    pub(crate) blank: Network,
    pub(crate) settings: Settings,
    pub(crate) seed: u64,
    pool: ThreadPool,
}

impl Trainer {
    /// A trainer that continues `start` if it is a network, and otherwise makes a new network with
    /// `start` as its linear base. Either way the network takes the search constants of `start`.
    pub fn new(
        start: &Model,
        settings: &Settings,
        seed: u64,
        threads: usize,
    ) -> Result<Self, Error> {
        settings.check("")?;
        let had = start.network().map(|network| network.layout().hidden());
        let hidden = settings.hidden.or(had).unwrap_or(Settings::USUAL_HIDDEN);
        if let Some(had) = had.filter(|&had| had > hidden) {
            let problem = format!("must be at least the starting network's {had}, not {hidden}");
            return Err(InvalidSetting::new("hidden", problem).into());
        }
        let base = start.network().map_or(start.linear(), Network::base);
        let blank = Network::zero(&start.variant(), base.filter(|_| !settings.standalone), hidden)
            .expect("the size has been checked");

        let pool = ThreadPoolBuilder::new().num_threads(threads.max(1)).build();
        let pool = pool
            .map_err(|error| crate::linear::Error::Threads { threads, cause: error.to_string() })?;
        Ok(Self { start: start.clone(), blank, settings: settings.clone(), seed, pool })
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

    /// Like [`read`](Self::read), for files that are already open.
    pub fn read_corpus(&self, corpus: Corpus, control: &Control) -> Result<Dataset, Error> {
        let games = corpus.games(self.blank.variant(), self.settings.lookahead, control);
        self.pool.install(|| Dataset::load(games, &self.blank, &self.settings, control))
    }

    /// Takes games from memory, each as its labelled positions.
    pub fn collect(
        &self,
        games: impl IntoIterator<Item = Vec<LabelledPosition>, IntoIter: Send>,
        control: &Control,
    ) -> Result<Dataset, Error> {
        let games = games.into_iter().map(|game| Ok(game.into()));
        self.pool.install(|| Dataset::load(games, &self.blank, &self.settings, control))
    }

    /// Fits the network.
    pub fn fit(&self, data: &Dataset, control: &Control) -> Result<Fit, Error> {
        self.run(data, None, control)
    }

    /// Like [`fit`](Self::fit), but writes a checkpoint after each epoch, and goes on from one that
    /// it finds. The result is the same. Delete the checkpoint once the network is stored.
    pub fn fit_with_checkpoint(
        &self,
        data: &Dataset,
        checkpoint: &Path,
        control: &Control,
    ) -> Result<Fit, Error> {
        self.run(data, Some(checkpoint), control)
    }

    fn run(
        &self,
        data: &Dataset,
        checkpoint: Option<&Path>,
        control: &Control,
    ) -> Result<Fit, Error> {
        if data.variant != *self.blank.variant() || data.base.as_ref() != self.blank.base() {
            return Err(Error::OtherData);
        }
        self.pool.install(|| fit::run(self, data, checkpoint, control))
    }
}
