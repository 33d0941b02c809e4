//! Weights that fit: the nearest shipped network, trained a little on a variant that has none.

use berolina_engine::{Model, Network};
use berolina_io::InvalidSetting;
use berolina_play::job::{Identity, Job, SUMMARY_FILE};
use berolina_report::prose::counted;
use berolina_rules::Variant;
use berolina_train::{Plan, Schedule, Summary, Training};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The key of the settings, in a config and in a run's identity.
pub(crate) const KEY: &str = "adaptation";

const MAX_GENERATIONS: usize = 100;
const MAX_GAMES: u64 = 100_000_000;
const MAX_NODES: u64 = 1_000_000_000;

/// The short training that a job gives the nearest shipped network, before it judges a variant for
/// which none is shipped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Adaptation {
    /// The games of self-play in each generation. With none, borrowed weights play as they are.
    pub games: Vec<u64>,
    /// The nodes a move in them.
    pub nodes: u64,
    /// The nodes a move in the matches that test and measure each generation.
    pub test_nodes: u64,
}

impl Default for Adaptation {
    fn default() -> Self {
        Self { games: vec![6000, 12_000], nodes: 125, test_nodes: 300 }
    }
}

impl Adaptation {
    pub(crate) fn check(&self) -> Result<(), InvalidSetting> {
        if self.games.len() > MAX_GENERATIONS {
            let problem = format!("may list at most {MAX_GENERATIONS} generations");
            return Err(InvalidSetting::new("adaptation.games", problem));
        }
        for &games in &self.games {
            InvalidSetting::unless_within("adaptation.games", games, 1..=MAX_GAMES)?;
        }
        InvalidSetting::unless_within("adaptation.nodes", self.nodes, 1..=MAX_NODES)?;
        InvalidSetting::unless_within("adaptation.test_nodes", self.test_nodes, 1..=MAX_NODES)
    }

    pub(crate) fn is_needed_for(&self, variant: &Variant) -> bool {
        !self.games.is_empty() && Network::shipped(variant).is_none()
    }

    /// Adds the settings to an identity, and has the run keep the network that it starts from.
    pub(crate) fn identify(&self, identity: Identity, variant: &Variant) -> Identity {
        let copy = format!("{}.borrowed", folder(variant));
        identity.with(KEY, self).keeping(&start(variant), copy)
    }

    /// Trains the network in the job's folder, or resumes or checks the training that is there.
    pub(crate) fn run(
        &self,
        job: &Job,
        variant: &Variant,
        (seed, threads): (u64, usize),
    ) -> Result<Model, Error> {
        let (start, plan) = (job.identity().model(&start(variant)), self.plan());
        let mut training = Training::new(variant, start, &plan, seed);
        training.threads = threads;
        let control = job.control().part(&format!("Adapting to {variant}"));
        control.note(format!("{} is adapted to it", source(variant)));
        Ok(training.run(job.file(folder(variant)), &control)?.model().clone())
    }

    fn plan(&self) -> Plan {
        let games = Schedule::new(&*self.games).expect("some games are asked for");
        let mut plan = Plan::adapting(games);
        plan.selfplay.nodes = self.nodes.into();
        (plan.test.nodes, plan.measure.nodes) = (self.test_nodes, self.test_nodes);
        plan
    }
}

/// The network that an adaptation starts from.
pub(crate) fn start(variant: &Variant) -> Model {
    Network::nearest(variant).into()
}

/// That network in words.
fn source(variant: &Variant) -> String {
    match Network::shipped(variant) {
        Some(_) => format!("So that all entries are alike, the shipped network of {variant}"),
        None => format!("No network is shipped for {variant}, so the nearest one"),
    }
}

/// Where a run's folder holds the training of a variant's engine.
pub(crate) fn folder(variant: &Variant) -> String {
    format!("training/{variant}")
}

/// What came of the adaptation in a job's folder, for its report; `None` before its first result.
pub(crate) fn outcome(job: &Job, variant: &Variant) -> Result<Option<String>, Error> {
    let summary: Option<Summary> = job.read_json(format!("{}/{SUMMARY_FILE}", folder(variant)))?;
    Ok(summary.map(|Summary { generations, best_generation, strength, .. }| {
        let games = counted(generations.iter().map(|it| it.games).sum(), "game");
        let gain = match best_generation {
            0 => "That found nothing clearly stronger, so it played unchanged.".to_owned(),
            _ => format!("It then measured {strength} against the unchanged one."),
        };
        format!("{} was first adapted to it in {games}. {gain}", source(variant))
    }))
}
