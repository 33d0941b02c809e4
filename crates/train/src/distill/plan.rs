//! The settings of a distillation.

use berolina_fit::network::{Lessons, Settings};
use berolina_io::InvalidSetting;
use berolina_play::{RandomOpenings, ResignRule};
use serde::{Deserialize, Serialize};

use crate::Schedule;

/// How to teach a network to Fairy-Stockfish. The preset `distill-default` has the defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Plan {
    /// The teacher's games of self-play.
    pub games: u64,
    /// The nodes for each of their moves.
    pub nodes: u64,
    /// How they start.
    pub openings: RandomOpenings,
    /// When they are called won.
    pub resign: ResignRule,
    /// For a variant that has no network, the games of each generation that adapts the nearest one.
    pub teacher_games: Schedule,
    /// The share of each target that is the teacher's evaluation. The games give the rest.
    pub teacher_share: f64,
    /// For each position of a game, the positions a few random moves on that the teacher labels too.
    pub neighbours: usize,
    /// The regions of its own king for which each side has separate inputs.
    pub king_buckets: usize,
    /// The passes over the games.
    pub epochs: u32,
    /// The positions in each step.
    pub batch: usize,
    /// The first step size.
    pub learning_rate: f64,
}

impl Default for Plan {
    fn default() -> Self {
        let mut openings = RandomOpenings::default();
        // A search meets lopsided positions too.
        openings.max_imbalance = 400;
        Self {
            games: 200_000,
            nodes: 200,
            openings,
            resign: ResignRule::new(1000, 2),
            teacher_games: Schedule::new([10_000, 30_000]).expect("it is not empty"),
            teacher_share: 0.5,
            neighbours: 3,
            king_buckets: 4,
            epochs: 3,
            batch: 8192,
            learning_rate: 0.001,
        }
    }
}

impl Plan {
    /// Finds the first setting that cannot be used.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        InvalidSetting::unless_within("games", self.games, 1..=1_000_000_000)?;
        InvalidSetting::unless_within("nodes", self.nodes, 1..=1_000_000_000)?;
        self.lessons().check()?;
        for games in self.teacher_games.values() {
            InvalidSetting::unless_within("teacher_games", games, 1..=1_000_000_000)?;
        }
        self.fit().check("")
    }

    pub(super) fn lessons(&self) -> Lessons {
        Lessons { teacher_share: self.teacher_share, neighbours: self.neighbours }
    }

    pub(super) fn fit(&self) -> Settings {
        let mut fit = Settings::default();
        (fit.epochs, fit.batch, fit.learning_rate) = (self.epochs, self.batch, self.learning_rate);
        (fit.king_buckets, fit.dropout, fit.lookahead) = (Some(self.king_buckets), 0.0, 0.65);
        fit.validation = 0.01;
        fit
    }
}
