//! What a user may set.

use berolina_io::InvalidSetting;
use berolina_play::{OpeningRule, ResignRule};
use serde::{Deserialize, Serialize};

use crate::Adaptation;

const MAX_GAMES: u64 = 1_000_000;
const MAX_PLIES: usize = 40;
const MAX_REPLIES: usize = 256;
const MAX_NODES: u64 = 1_000_000_000;

/// The settings of an opening tree. The default takes a few minutes at [`Plan::NODES`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Plan {
    /// How many games grow the tree.
    pub games: u64,
    /// How many fresh games measure it. By default as many again.
    pub fresh_games: Option<u64>,
    /// The position to start from, in place of the usual one.
    pub fen: Option<String>,
    /// The most plies in a line of the tree.
    pub plies: usize,
    /// Which moves join the tree after the first.
    pub replies: Replies,
    /// How many games are chosen at once, and so can be played at once.
    pub batch: u64,
    /// How the moves that follow a line are drawn.
    pub openings: OpeningRule,
    /// When to call a game won. By default every game is played to its end, since a lead in the
    /// score is no sure win at odds, for weak players or in an unfamiliar variant.
    pub resign: Option<ResignRule>,
    /// The training of a network, if a shipped model is to play a variant that none fits.
    #[serde(skip_serializing)]
    pub adaptation: Adaptation,
}

/// Every legal first move is in the tree. In later positions a search proposes the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Replies {
    /// The most moves in a position.
    pub count: usize,
    /// How many centipawns below the best a move may score.
    pub margin: u16,
    /// The nodes of that search, for each move.
    pub nodes: u64,
}

impl Default for Plan {
    fn default() -> Self {
        let mut openings = OpeningRule::default();
        openings.plies = 4;
        Self {
            games: 4800,
            fresh_games: None,
            fen: None,
            plies: 8,
            replies: Replies::default(),
            batch: 64,
            openings,
            resign: None,
            adaptation: Adaptation::default(),
        }
    }
}

impl Default for Replies {
    fn default() -> Self {
        Self { count: 4, margin: 50, nodes: 20_000 }
    }
}

impl Plan {
    /// The nodes a move for which the default is sized.
    pub const NODES: u64 = 1000;

    /// Finds the first setting that cannot be used.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        InvalidSetting::unless_within("games", self.games, 1..=MAX_GAMES)?;
        InvalidSetting::unless_within("fresh_games", self.fresh_games(), 1..=MAX_GAMES)?;
        InvalidSetting::unless_within("batch", self.batch, 1..=MAX_GAMES)?;
        InvalidSetting::unless_within("plies", self.plies, 1..=MAX_PLIES)?;
        InvalidSetting::unless_within("replies.count", self.replies.count, 1..=MAX_REPLIES)?;
        InvalidSetting::unless_within("replies.nodes", self.replies.nodes, 1..=MAX_NODES)?;
        self.adaptation.check()?;
        self.openings.check_variety()
    }

    pub(crate) fn fresh_games(&self) -> u64 {
        self.fresh_games.unwrap_or(self.games)
    }
}
