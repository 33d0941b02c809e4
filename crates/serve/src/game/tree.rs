//! A game with its variations, as the page stores it and as PGN is made from it and into it.

use berolina_rules::Variant;
use serde::{Deserialize, Serialize};

use super::notes::Notes;
use super::position::Step;

#[derive(Serialize, Deserialize)]
pub(crate) struct GameTree {
    pub(super) variant: Variant,
    pub(super) start: Step,
    /// The prose before the first move.
    pub(super) comment: String,
    /// What comments there say to programs.
    #[serde(default)]
    pub(super) data: String,
    /// Each after its parent. Of the moves with one parent, the first is the main one.
    pub(super) moves: Vec<Branch>,
    pub(super) players: [String; 2],
    pub(super) tags: Vec<(String, String)>,
    /// As PGN writes it.
    pub(super) result: String,
    /// Why the game ended, or nothing.
    pub(super) ending: String,
    /// More about that, such as the illegal move.
    #[serde(default)]
    pub(super) detail: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Branch {
    /// The place of the move before it, unless it is played from the start.
    pub(super) parent: Option<usize>,
    pub(super) step: Step,
    #[serde(flatten)]
    pub(super) notes: Notes,
}
