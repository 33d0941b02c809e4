//! Finds the labelled positions that come again, in whatever order.

use std::collections::HashSet;

use berolina_io::derive_seed;
use berolina_records::LabelledPosition;

use crate::Error;

#[derive(Default)]
pub(super) struct Repeats {
    seen: HashSet<u64>,
    /// The current file's lines that have neither a score nor a move number. Different games give
    /// such lines alike, and how often they do is evidence, so only a later file repeats them.
    bare: Vec<u64>,
}

impl Repeats {
    /// Whether no earlier line had this position, move number, result and score.
    pub(super) fn is_new(&mut self, line: &LabelledPosition) -> Result<bool, Error> {
        let (number, score) = (line.position.fullmove_number(), line.score.map(i64::from));
        let parts = [number.into(), line.result.to_bits(), score.unwrap_or(i64::MIN) as u64];
        let key = parts.into_iter().fold(line.position.hash(), derive_seed);
        if number <= 1 && score.is_none() {
            self.bare.try_reserve(1)?;
            self.bare.push(key);
            return Ok(!self.seen.contains(&key));
        }
        self.seen.try_reserve(1)?;
        Ok(self.seen.insert(key))
    }

    pub(super) fn start_file(&mut self) -> Result<(), Error> {
        self.seen.try_reserve(self.bare.len())?;
        self.seen.extend(self.bare.drain(..));
        Ok(())
    }
}
