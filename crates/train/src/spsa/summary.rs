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

fn is_zero(count: &u64) -> bool {
    *count == 0
}
