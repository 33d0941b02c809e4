//! The settings of an SPSA run.

use berolina_engine::SearchConstant;
use berolina_rules::toml_text::nearest;
use berolina_selfplay::{Limit, Referee, ResignRule};
use serde::Serialize;

use crate::InvalidSetting;
use crate::error::require_within;
use crate::files::{MAX_GAMES, MAX_NODES};

/// What an SPSA run does. Nothing depends on the number of games, so that a run can be extended.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// How many games to tune with; an even number.
    pub games: u64,
    /// The limit on each move. Runs repeat exactly only if time plays no part in it.
    pub limit: Limit,
    /// The names of the constants to tune; all of them if empty.
    pub only: Vec<String>,
    /// How far a constant is pushed each way, in its own steps.
    pub perturbation: f64,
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
            require_within(key, games, 2, MAX_GAMES)?;
            if games % 2 == 1 {
                return Err(InvalidSetting::new(key, "must be even, since games come in pairs"));
            }
        }
        if self.limit == Limit::default() {
            return Err(InvalidSetting::new("nodes", "or another limit is needed"));
        }
        require_within("nodes", self.limit.nodes.unwrap_or(1), 1, MAX_NODES)?;
        require_within("perturbation", self.perturbation, 0.01, 100.0)?;
        require_within("learning_rate", self.learning_rate, 1e-6, 1.0)?;
        require_within("half_life", self.half_life, 1, MAX_GAMES)?;
        require_within("measure_pairs", self.measure_pairs, 0, MAX_GAMES)?;

        let names = || SearchConstant::all().map(|constant| constant.name());
        match self.only.iter().find(|name| !names().any(|known| known == *name)) {
            Some(stranger) => {
                let near = nearest(stranger, names()).unwrap_or_default();
                let problem =
                    format!("has `{stranger}`, no search constant; did you mean `{near}`?");
                Err(InvalidSetting::new("only", problem))
            }
            None => Ok(()),
        }
    }

    pub(super) fn constants(&self) -> Vec<SearchConstant> {
        let wanted = |name: &str| self.only.is_empty() || self.only.iter().any(|only| only == name);
        SearchConstant::all().filter(|constant| wanted(constant.name())).collect()
    }

    pub(super) fn referee(&self) -> Referee {
        let mut referee = Referee::default();
        referee.resign = self.resign;
        referee
    }
}
