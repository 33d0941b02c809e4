//! What a generation fits: linear weights, and from some generation on a network as well.

use std::path::PathBuf;

use berolina_engine::{Model, Weights};
use berolina_fit::Corpus;
use berolina_fit::linear::{Dataset, Evidence, Fit, Tuner};
use berolina_fit::network::{Trainer, Worth};
use berolina_io::remove_if_present;
use berolina_play::job::ModelId;
use berolina_records::{GamesReader, ReadOptions, Shard};
use serde::{Deserialize, Serialize};

use super::NetworkPlan;
use super::steps::{GAMES_FILE, Steps};
use super::test::TEST_FILE;
use crate::Error;
use crate::files::{read_model, read_weights};

/// A network that is trained further reads at most so many generations, which bounds the memory.
const MOST_ATTEMPTS: u32 = 4;

const WEIGHTS_FILE: &str = "candidate.toml";
const NETWORK_FILE: &str = "candidate.net";
const FIT_FILE: &str = "fit.json";
const NETWORK_FIT_FILE: &str = "network-fit.json";
const CHECKPOINT_FILE: &str = "candidate.net.checkpoint";
/// The key in a network's origin that holds the fingerprint of its generation's linear weights.
const LINEAR_KEY: &str = "linear_weights";

/// The start of a run, or the result of a generation's fits.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) linear: Weights,
    /// What plays: the network if there is one, and otherwise the linear weights.
    pub(super) model: Model,
}

/// How a generation's network was fitted, and what it makes of the pieces.
#[derive(Serialize, Deserialize)]
pub(super) struct NetworkFit {
    pub(super) summary: berolina_fit::network::Summary,
    pub(super) network: Worth,
    pub(super) linear: Worth,
}

/// The figures of a generation's fits.
pub(super) type Fits = (berolina_fit::linear::Summary, Option<berolina_fit::network::Summary>);

impl Steps<'_> {
    /// The candidate kept last before this generation, or the start.
    pub(super) fn best(&self) -> Result<Candidate, Error> {
        match self.parent() {
            0 => Ok(self.start()),
            parent => self.generation(parent).tested_candidate(),
        }
    }

    pub(super) fn start(&self) -> Candidate {
        let (start, tune) =
            (self.job.identity().model(&self.training.start), &self.training.plan.tune);
        let Some(network) = start.network() else {
            let linear = tune.starting_weights(start.linear().expect("a model is of two kinds"));
            return Candidate { model: (&linear).into(), linear };
        };
        let linear = network.base().cloned().unwrap_or_else(|| Weights::builtin(network.variant()));
        Candidate { linear: tune.starting_weights(&linear), model: start.clone() }
    }

    /// The plan for this generation's network, if it fits one.
    fn network_plan(&self) -> Option<&NetworkPlan> {
        let starts_with_one = self.training.start.network().is_some();
        let plan = self.training.plan.network.as_ref();
        plan.filter(|plan| starts_with_one || self.number >= plan.first_generation)
    }

    /// The candidate's files, if they hold what played the test.
    fn tested_candidate(&self) -> Result<Candidate, Error> {
        let damaged = |name| {
            let cause = format!("these are not the weights that played in {TEST_FILE}");
            Err(berolina_io::Error::Damaged { path: self.path(name), cause }.into())
        };
        let linear = read_weights(&self.path(WEIGHTS_FILE))?;
        let (model, name) = match self.network_plan() {
            Some(_) => (read_model(&self.path(NETWORK_FILE))?, NETWORK_FILE),
            None => ((&linear).into(), WEIGHTS_FILE),
        };
        let test = GamesReader::open(self.path(TEST_FILE))?;
        if !test.header().setting("first.weights").is_some_and(|hash| ModelId::of(&model).is(hash))
        {
            return damaged(name);
        }
        if model
            .network()
            .is_some_and(|it| it.origin().get(LINEAR_KEY) != Some(&fingerprint(&linear)))
        {
            return damaged(WEIGHTS_FILE);
        }
        Ok(Candidate { linear, model })
    }

    pub(super) fn stored_network_fit(&self) -> Result<Option<NetworkFit>, Error> {
        self.read_sealed(&self.path_in_folder(NETWORK_FIT_FILE))
    }

    /// Fits the candidate, unless its files are there and sound. One that has been tested stays,
    /// even if its figures have to be made again.
    pub(super) fn tune(&self, parent: &Candidate) -> Result<(Candidate, Fits), Error> {
        let stored = self.read_sealed(&self.path_in_folder(FIT_FILE))?;
        let network_fit = self.stored_network_fit()?.map(|fit| fit.summary);
        let tested = self.tested_candidate().ok();
        if network_fit.is_some() == self.network_plan().is_some()
            && let Some((candidate, fit)) = tested.clone().zip(stored)
        {
            return Ok((candidate, (fit, network_fit)));
        }
        let (_, fit) = self.fit(&self.tuner(&parent.linear)?)?;
        let mut linear = fit.weights().clone();
        linear.origin_mut().extend(self.origin());
        self.write_sealed(&self.path_in_folder(FIT_FILE), fit.summary())?;

        let network = self
            .network_plan()
            .map(|plan| self.fit_network(plan, &parent.model, &linear))
            .transpose()?;
        let (model, network_fit) = network.unzip();
        let model = model.unwrap_or_else(|| (&linear).into());
        if tested.is_none() {
            self.job.write(self.path_in_folder(WEIGHTS_FILE), linear.to_toml())?;
            if model.network().is_some() {
                self.job.write(self.path_in_folder(NETWORK_FILE), model.to_bytes())?;
            }
        }
        remove_if_present(self.path(CHECKPOINT_FILE))?;
        Ok((tested.unwrap_or(Candidate { linear, model }), (fit.summary().clone(), network_fit)))
    }

    /// Trains the `parent` further on the games that it has played, or else makes a new network over
    /// `linear`. Either way, no game is fitted more often than another.
    fn fit_network(
        &self,
        plan: &NetworkPlan,
        parent: &Model,
        linear: &Weights,
    ) -> Result<(Model, berolina_fit::network::Summary), Error> {
        let (training, linear_model) = (self.training, Model::from(linear));
        let goes_on = plan.further.is_some() || training.start.network().is_some();
        let continued = parent.network().filter(|_| goes_on);
        let (start, settings, window) = match continued {
            Some(network) => {
                let attempt = (self.number - self.parent()).min(MOST_ATTEMPTS);
                (parent, plan.further_fit(network.layout().hidden(), attempt), attempt)
            }
            None => (&linear_model, plan.fit.clone(), plan.window),
        };
        let trainer =
            Trainer::new(start, &settings, training.seed, training.threads)?.for_a_match();
        let (control, checkpoint) = (self.control("network"), self.path(CHECKPOINT_FILE));
        let data =
            trainer.read(Corpus::open(&self.games(window)?, &ReadOptions::default())?, &control)?;
        let fit = trainer.fit(&data, Some(&checkpoint), &control)?;

        let mut model = fit.network;
        model.origin_mut().extend(self.origin());
        model.origin_mut().insert(LINEAR_KEY.into(), fingerprint(linear));
        let [network, linear] = [&model, &linear_model].map(|model| Worth::measure(model, &data));
        let stored = NetworkFit { summary: fit.summary, network, linear };
        self.write_sealed(&self.path_in_folder(NETWORK_FIT_FILE), &stored)?;
        Ok((model, stored.summary))
    }

    fn origin(&self) -> [(String, String); 5] {
        [
            ("made_by", "berolina train".to_owned()),
            ("generation", self.number.to_string()),
            ("recipe", self.training.plan.recipe(self.number)),
            ("seed", self.training.seed.to_string()),
            ("search_signature", berolina_engine::search_signature().to_string()),
        ]
        .map(|(key, value)| (key.to_owned(), value))
    }

    /// Fits the linear weights again, and resamples their games for the report's intervals.
    pub(super) fn evidence(&self) -> Result<Evidence, Error> {
        let tuner = self.tuner(&self.best()?.linear)?;
        let (data, fit) = self.fit(&tuner)?;
        let resamples = self.training.plan.measure.resamples;
        Ok(tuner.evidence(&data, &fit, resamples, &self.control("intervals"))?)
    }

    /// One seed serves all generations, so that a held-out game stays held out.
    fn tuner(&self, parent: &Weights) -> Result<Tuner, Error> {
        let training = self.training;
        Ok(Tuner::new(parent, &training.plan.tune, training.seed, training.threads)?.for_a_match())
    }

    fn fit(&self, tuner: &Tuner) -> Result<(Dataset, Fit), Error> {
        let files = self.games(self.training.plan.selfplay.window)?;
        let data = tuner.read(&files, &ReadOptions::default(), &self.control("tuning"))?;
        let fit = tuner.fit(&data, &self.control("tuning"))?;
        Ok((data, fit))
    }

    /// The files of self-play of so many generations, up to this one.
    fn games(&self, window: u32) -> Result<Vec<PathBuf>, Error> {
        let file = |number| {
            let steps = self.generation(number);
            // It plays nothing unless games have gone missing.
            steps.play(&steps.best()?.model, Shard::WHOLE)?;
            Ok(steps.path(GAMES_FILE))
        };
        (self.number.saturating_sub(window) + 1..=self.number).map(file).collect()
    }
}

fn fingerprint(linear: &Weights) -> String {
    format!("{:.16}", Model::from(linear).fingerprint())
}
