//! What a user may set.

use serde::{Deserialize, Serialize};

/// The settings of a study. The default is a preview that takes a few minutes.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Plan {
    /// How far from ½ White's score may lie in a balanced game.
    pub margin: f64,
    /// The searches at which each variant is played.
    pub budgets: Vec<Budget>,
    /// The nodes of the budget that the main findings rest on; the middle one if not set.
    pub primary_nodes: Option<u64>,
    /// A position to start from in place of the usual one.
    pub fen: Option<String>,
    /// How each game's first moves are drawn.
    pub openings: OpeningRule,
    /// Games at material odds, for each variant whose armies are alike. By default at the primary
    /// budget.
    pub odds: Experiment,
    /// Games against a search twice as long. The shorter is by default half the primary budget.
    pub doubling: Experiment,
    /// Games after each legal first move, so many for each. By default at a quarter of the primary
    /// budget.
    pub first_moves: Experiment,
    /// Where the engines' weights come from.
    pub engines: EngineSource,
    /// The training that each engine gets, if the study trains them.
    pub training: berolina_train::Plan,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            margin: 0.05,
            budgets: vec![Budget::new(250, 400), Budget::new(1000, 500), Budget::new(4000, 100)],
            primary_nodes: None,
            fen: None,
            openings: OpeningRule::default(),
            odds: Experiment { games: 500, nodes: None },
            doubling: Experiment { games: 100, nodes: None },
            first_moves: Experiment { games: 6, nodes: None },
            engines: EngineSource::default(),
            training: quick_training(),
        }
    }
}

impl Plan {
    /// Plays this many games at every budget, and no more than that in any other experiment.
    pub fn set_games(&mut self, games: u64) {
        const FIRST_MOVES: u64 = 20;
        self.budgets.iter_mut().for_each(|budget| budget.games = games);
        self.odds.games = self.odds.games.min(games);
        self.doubling.games = self.doubling.games.min(games - games % 2);
        self.first_moves.games = self.first_moves.games.min(games / FIRST_MOVES);
    }

    /// Replaces the budgets. Each gets the games of the old primary one, and the middle one becomes
    /// primary.
    pub fn set_nodes(&mut self, nodes: &[u64]) {
        let games = self.primary().map_or(0, |budget| budget.games);
        self.budgets = nodes.iter().map(|&nodes| Budget::new(nodes, games)).collect();
        self.primary_nodes = None;
        for experiment in [&mut self.odds, &mut self.doubling, &mut self.first_moves] {
            experiment.nodes = None;
        }
    }

    pub(crate) fn primary(&self) -> Option<Budget> {
        let mut budgets = self.budgets.clone();
        budgets.sort_by_key(|budget| budget.nodes);
        match self.primary_nodes {
            Some(nodes) => budgets.into_iter().find(|budget| budget.nodes == nodes),
            None => budgets.get(budgets.len() / 2).copied(),
        }
    }
}

/// The usual quick training, without the costly figures that only its own report needs.
fn quick_training() -> berolina_train::Plan {
    let mut plan = berolina_train::Plan::default();
    plan.measure.resamples = 0;
    plan
}

/// A number of games at one size of search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Budget {
    /// The nodes searched for each move.
    pub nodes: u64,
    /// The games.
    pub games: u64,
}

impl Budget {
    /// `games` games at `nodes` nodes a move.
    pub fn new(nodes: u64, games: u64) -> Self {
        Self { nodes, games }
    }
}

/// The size of one of the smaller experiments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Experiment {
    /// The games; 0 leaves the experiment out.
    pub games: u64,
    /// The nodes searched for each move, if not the experiment's default.
    pub nodes: Option<u64>,
}

/// The one rule by which every variant's openings are drawn: each of the first moves is chosen
/// evenly among those that a search finds nearly as good as the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OpeningRule {
    /// How many plies are drawn.
    pub plies: u8,
    /// How many centipawns below the best a move may score.
    pub margin: u16,
    /// The depth of the search that scores them.
    pub depth: u8,
}

impl Default for OpeningRule {
    fn default() -> Self {
        Self { plies: 8, margin: 30, depth: 4 }
    }
}

/// The weights for variants that were given none of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineSource {
    /// [`Train`](Self::Train) if one of them has a pawn of the user's own, and otherwise
    /// [`Builtin`](Self::Builtin).
    #[default]
    Auto,
    /// The shipped weights.
    Builtin,
    /// Piece values alone.
    Material,
    /// Weights trained from piece values alone, by one recipe for all.
    Train,
}
