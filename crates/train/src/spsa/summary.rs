//! What an SPSA run found.

use berolina_stats::PairCounts;
use serde::{Deserialize, Serialize};

use crate::Elo;

/// The result of an SPSA run, as `summary.json` holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format.
    pub version: u32,
    /// The variant's name.
    pub variant: String,
    /// The seed.
    pub seed: u64,
    /// The games tuned with.
    pub games: u64,
    /// Those of them that a player forfeited. Nothing is learnt from their pairs.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub forfeits: u64,
    /// The name that an outside engine gave itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    /// The constants tuned.
    pub constants: Vec<Constant>,
    /// The fresh games of the tuned constants against the starting ones.
    pub pairs: PairCounts,
    /// The gain that those games show, if there were any.
    #[serde(flatten)]
    pub gain: Option<Elo>,
    /// Whether the result has the tuned values. If they measured worse, it has the starting ones.
    #[serde(default = "always")]
    pub kept: bool,
}

/// Where one constant started and ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Its value before.
    pub start: i32,
    /// Its value after.
    pub tuned: i32,
}

impl Summary {
    /// What the tuning came to, in a sentence or two.
    pub fn answer(&self) -> String {
        let Some(gain) = self.gain else {
            return "The tuned values were not measured against the starting ones.".to_owned();
        };
        let verdict = match gain.elo_low {
            Some(low) if low > 0.0 => "The tuned values are stronger than the starting ones",
            _ if !self.kept => "The tuned values did worse, so the starting ones are kept",
            _ if gain.is_a_loss() => "The tuned values did worse, so keep the starting ones",
            _ => "The tuned values are not shown to be stronger than the starting ones",
        };
        format!("{verdict}. They measure {gain}, in {} fresh pairs of games.", self.pairs.pairs())
    }
}

fn always() -> bool {
    true
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}
