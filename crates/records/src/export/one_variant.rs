//! The check that a file of positions holds one variant.

use std::path::Path;

use berolina_rules::Variant;

use crate::error::{Error, Result};
use crate::{GameFiles, GameRecord};

/// Keeps two variants out of a file that has no place to name one.
#[derive(Default)]
pub(crate) struct OneVariant(Option<Variant>);

impl OneVariant {
    pub(crate) fn check(&mut self, game: &GameRecord, from: &GameFiles) -> Result<()> {
        let (first, own) = (self.0.get_or_insert_with(|| game.variant().clone()), game.variant());
        if first.rules() == own.rules() {
            return Ok(());
        }
        let cause = format!(
            "the games mix {first} and {own}, and a file of positions can be of only one variant"
        );
        Err(Error::unusable(cause).in_file(from.path().unwrap_or(Path::new(""))))
    }
}
