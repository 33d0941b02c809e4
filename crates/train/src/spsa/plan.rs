//! The settings of an SPSA run.

use std::collections::BTreeMap;

use berolina_io::InvalidSetting;
use berolina_play::{Limit, Referee, ResignRule};
use serde::{Deserialize, Serialize};

use crate::files::{MAX_GAMES, MAX_NODES};

/// What an SPSA run does. Nothing depends on the number of games, so that a run can be extended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Plan {
    /// How many games to tune with; an even number.
    pub games: u64,
    /// The limit on each move. Runs repeat exactly only if time plays no part in it.
    #[serde(skip_deserializing)]
    pub limit: Limit,
    /// The names of the constants or options to tune. For the built-in engine, none means all.
    pub only: Vec<String>,
    /// How far a constant is pushed each way, in its own steps.
    pub perturbation: f64,
    /// The step of each constant or option named here, in place of its own. An outside engine's
    /// option has a fortieth of its range.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub steps: BTreeMap<String, f64>,
    /// At first, the share of a push by which a constant moves for each game won.
    pub learning_rate: f64,
    /// The number of games after which the learning rate has halved.
    pub half_life: u64,
    /// How many games start from the same constants, and so can be played at once; an even number.
    pub batch: u64,
    /// When to call a game won.
    pub resign: Option<ResignRule>,
    /// Pairs of fresh games between the tuned and the starting constants; 0 for none.
    pub measure_pairs: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            games: 4000,
            limit: Limit::nodes(2000),
            only: Vec::new(),
            perturbation: 2.0,
            steps: BTreeMap::new(),
            learning_rate: 0.02,
            half_life: 4000,
            batch: 64,
            resign: Some(ResignRule::new(800, 3)),
            measure_pairs: 250,
        }
    }
}

impl Plan {
    /// Finds the first setting that cannot be used.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        for (key, games) in [("games", self.games), ("batch", self.batch)] {
            InvalidSetting::unless_within(key, games, 2..=MAX_GAMES)?;
            if games % 2 == 1 {
                return Err(InvalidSetting::new(key, "must be even, since games come in pairs"));
            }
        }
        if self.limit == Limit::default() {
            return Err(InvalidSetting::new("nodes", "or another limit is needed"));
        }
        InvalidSetting::unless_within("nodes", self.limit.nodes.unwrap_or(1), 1..=MAX_NODES)?;
        InvalidSetting::unless_within("perturbation", self.perturbation, 0.01..=100.0)?;
        InvalidSetting::unless_within("learning_rate", self.learning_rate, 1e-6..=1.0)?;
        InvalidSetting::unless_within("half_life", self.half_life, 1..=MAX_GAMES)?;
        for (name, &step) in &self.steps {
            InvalidSetting::unless_within(&format!("steps.{name}"), step, 0.01..=1e9)?;
        }
        InvalidSetting::unless_within("measure_pairs", self.measure_pairs, 0..=MAX_GAMES)
    }

    pub(super) fn referee(&self) -> Referee {
        let mut referee = Referee::default();
        (referee.resign, referee.time_margin) = (self.resign, self.limit.usual_margin());
        referee
    }
}
