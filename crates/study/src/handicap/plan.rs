//! What a user may set.

use berolina_io::InvalidSetting;
use berolina_play::{OpeningRule, ResignRule};
use serde::{Deserialize, Serialize};

use crate::Adaptation;

const MAX_GAMES: u64 = 1_000_000;

/// The settings of a search for a handicap. The default takes a few minutes at [`Plan::NODES`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Plan {
    /// How many games choose the handicap; an even number.
    pub games: u64,
    /// How many fresh games measure it; an even number. By default about half of `games`.
    pub fresh_games: Option<u64>,
    /// How far from ½ the fresh games may score before a runner-up is tried.
    pub tolerance: f64,
    /// The position that the men are taken from, in place of the usual start.
    pub fen: Option<String>,
    /// How many games are chosen at once, and so can be played at once; an even number.
    pub batch: u64,
    /// How each game's first moves are drawn.
    pub openings: OpeningRule,
    /// When to call a game won. By default every game is played to its end, since a lead in the
    /// score is no sure win at odds, for weak players or in an unfamiliar variant.
    pub resign: Option<ResignRule>,
    /// The training of a network, if a shipped model is to play a variant that none fits.
    #[serde(skip_serializing)]
    pub adaptation: Adaptation,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            games: 4000,
            fresh_games: None,
            tolerance: 0.02,
            fen: None,
            batch: 64,
            openings: OpeningRule::default(),
            resign: None,
            adaptation: Adaptation::default(),
        }
    }
}

impl Plan {
    /// The nodes a move for which the default is sized.
    pub const NODES: u64 = 1500;

    /// Finds the first setting that cannot be used.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        let counts =
            [("games", self.games), ("fresh_games", self.fresh_games()), ("batch", self.batch)];
        for (key, games) in counts {
            InvalidSetting::unless_within(key, games, 2..=MAX_GAMES)?;
            if games % 2 == 1 {
                return Err(InvalidSetting::new(key, "must be even, for the two colours"));
            }
        }
        InvalidSetting::unless_within("tolerance", self.tolerance, 0.0..=0.5)?;
        self.adaptation.check()?;
        self.openings.check_variety()
    }

    pub(crate) fn fresh_games(&self) -> u64 {
        self.fresh_games.unwrap_or(2 * self.games.div_ceil(4))
    }
}
