//! What a user may set.

use std::collections::BTreeMap;

use berolina_play::OpeningRule;
use serde::{Deserialize, Serialize};

use crate::Adaptation;
use crate::balance::Opening;

/// The settings of a study. The default is a preview that takes a few minutes.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Plan {
    /// How far from ½ White's score may lie in a balanced game.
    pub margin: f64,
    /// The searches at which each variant is played.
    pub budgets: Vec<Budget>,
    /// Further budgets for some variants, by their names. One with the nodes of a common budget
    /// raises that budget's games.
    pub variant_budgets: BTreeMap<String, Vec<Budget>>,
    /// The nodes of the budget that the main findings rest on; the middle one if not set.
    pub primary_nodes: Option<u64>,
    /// A position to start from in place of the usual one.
    pub fen: Option<String>,
    /// The name of the variant that every other is set against. The study then ranks them, confirms
    /// the best in fresh games, and plays none of the smaller experiments.
    pub baseline: Option<String>,
    /// Other starts of the baseline to rank with them, as FENs by their names.
    pub starts: BTreeMap<String, String>,
    /// How the first moves are drawn in the smaller experiments, and in all games if there are no
    /// `opening_rules`.
    pub openings: OpeningRule,
    /// The rules that take turns to open the ordinary games. If not set there are three, unless
    /// `openings` was changed or a book is read, and a study that has begun keeps its own.
    pub opening_rules: Option<Vec<Opening>>,
    /// Games at material odds, for each variant whose armies are alike. By default at the primary
    /// budget.
    pub odds: Experiment,
    /// Games against a search twice as long. The shorter is by default half the primary budget.
    pub doubling: Experiment,
    /// Games after each legal first move, so many for each. By default at a quarter of the primary
    /// budget.
    pub first_moves: Experiment,
    /// Games in which White has two moves beforehand, for unlike armies and for each of them against
    /// its own kind. There are none by default, and otherwise they are at the primary budget.
    pub extra_moves: Experiment,
    /// The games of a second engine.
    pub replication: Replication,
    /// Where the engines' weights come from.
    pub engines: EngineSource,
    /// The training of a network for each variant that has none, if networks play.
    pub adaptation: Adaptation,
    /// The training that each engine gets, if the study trains linear weights.
    pub training: berolina_train::Plan,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            margin: 0.05,
            budgets: vec![Budget::new(250, 400), Budget::new(1000, 500), Budget::new(4000, 100)],
            variant_budgets: BTreeMap::new(),
            primary_nodes: None,
            fen: None,
            baseline: None,
            starts: BTreeMap::new(),
            openings: OpeningRule::default(),
            opening_rules: None,
            odds: Experiment { games: 500, nodes: None },
            doubling: Experiment { games: 100, nodes: None },
            first_moves: Experiment { games: 6, nodes: None },
            extra_moves: Experiment { games: 0, nodes: None },
            replication: Replication::default(),
            engines: EngineSource::default(),
            adaptation: Adaptation::default(),
            training: quick_training(),
        }
    }
}

impl Plan {
    /// Plays this many games at every budget, and no more than that in any other experiment.
    pub fn set_games(&mut self, games: u64) {
        const FIRST_MOVES: u64 = 20;
        let budgets = self.budgets.iter_mut().chain(self.variant_budgets.values_mut().flatten());
        budgets.for_each(|budget| budget.games = games);
        for most in [&mut self.odds.games, &mut self.extra_moves.games, &mut self.replication.games]
        {
            *most = games.min(*most);
        }
        self.doubling.games = self.doubling.games.min(games - games % 2);
        self.first_moves.games = self.first_moves.games.min(games / FIRST_MOVES);
    }

    /// Replaces every variant's budgets. Each gets the games of the old primary one, and the middle one becomes
    /// primary.
    pub fn set_nodes(&mut self, nodes: &[u64]) {
        let games = self.primary().map_or(0, |budget| budget.games);
        self.budgets = nodes.iter().map(|&nodes| Budget::new(nodes, games)).collect();
        self.variant_budgets.clear();
        (self.primary_nodes, self.replication.nodes) = (None, None);
        let Self { odds, doubling, first_moves, extra_moves, .. } = self;
        for experiment in [odds, doubling, first_moves, extra_moves] {
            experiment.nodes = None;
        }
    }

    /// Gives a second engine as many games as the primary budget has, unless it has some already.
    pub fn replicate(&mut self) {
        if self.replication.games == 0 {
            self.replication.games = self.primary().map_or(0, |budget| budget.games);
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

/// The ordinary games that a [second engine](crate::balance::Study::set_second_engine) plays, to see whether
/// the findings depend on the engine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Replication {
    /// The games of each variant; none by default.
    pub games: u64,
    /// The nodes searched for each move, if not those of the primary budget.
    pub nodes: Option<u64>,
    /// The variants' names; if there are none, all the variants whose armies are alike.
    pub variants: Vec<String>,
}

/// The weights for variants that were given none of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineSource {
    /// [`Network`](Self::Network), unless some variant was given linear weights. The others then get
    /// [`Builtin`](Self::Builtin) if those fit them all, and else [`Train`](Self::Train). A study
    /// that has begun keeps its choice.
    #[default]
    Auto,
    /// The shipped linear weights.
    Builtin,
    /// Piece values alone.
    Material,
    /// Weights trained from piece values alone, by one recipe for all.
    Train,
    /// The shipped networks, and for a variant that has none, the nearest one adapted to it.
    Network,
}
