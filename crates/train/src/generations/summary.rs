//! What a training run found, as `summary.json` holds it.

use std::fmt;

use berolina_stats::PairCounts;
use serde::{Deserialize, Serialize};

use crate::Elo;

/// The result of a training run so far. It holds no timings, so equal runs give equal bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format.
    pub version: u32,
    /// The variant's name.
    pub variant: String,
    /// The seed.
    pub seed: u64,
    /// The search that played the games.
    pub search_signature: u64,
    /// How many generations the run has in all.
    pub planned_generations: u32,
    /// The generation whose weights are the result; 0 for the starting weights.
    pub best_generation: u32,
    /// How much stronger those are than the starting weights.
    #[serde(flatten)]
    pub strength: Elo,
    /// The finished generations.
    pub generations: Vec<Generation>,
}

/// One round of play, tune and test.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Generation {
    /// Its number, from 1.
    pub generation: u32,
    /// The generation whose weights played the games and started the fit; 0 for the start.
    pub parent: u32,
    /// The games of self-play.
    pub games: u64,
    /// The positions in them.
    pub positions: u64,
    /// The nodes a move in them.
    pub nodes: u64,
    /// The share of them that was drawn.
    pub draw_rate: f64,
    /// The fit of the linear weights.
    pub fit: berolina_fit::linear::Summary,
    /// The fit of the network, if the candidate was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub network: Option<berolina_fit::network::Summary>,
    /// The candidate's match against its parent.
    pub test: PairCounts,
    /// Whether the candidate won it clearly enough to be kept.
    pub kept: bool,
    /// The fresh games that measured the candidate, if it was kept.
    pub measure: Option<PairCounts>,
    /// How much stronger than the starting weights the best ones now are.
    #[serde(flatten)]
    pub strength: Elo,
}

impl Generation {
    /// The positions that the candidate was fitted to.
    pub(super) fn positions_fitted(&self) -> u64 {
        self.network.as_ref().map_or(self.fit.positions, |network| network.positions)
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = if self.network.is_some() { "a network to " } else { "" };
        write!(
            f,
            "Generation {}: fitted {what}{} positions",
            self.generation,
            self.positions_fitted()
        )?;
        if let Some(test) = self.test.estimate() {
            write!(f, "; test {test}, LOS {:.1}%", 100.0 * test.los())?;
        }
        if self.kept { write!(f, "; kept, now {}", self.strength) } else { write!(f, "; rejected") }
    }
}
