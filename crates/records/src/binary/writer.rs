//! Writes a record file in one go.

use std::io::Write;

use berolina_rules::Variant;

use super::frame::{self, MAGIC, VERSION};
use super::{Header, codec};
use crate::GameRecord;
use crate::error::Result;

/// Writes games to any sink. A run that must survive a crash wants a [`GameLog`](crate::GameLog).
pub struct GamesWriter<W> {
    sink: W,
    variant: Variant,
}

impl<W: Write> GamesWriter<W> {
    /// Writes the header.
    pub fn new(mut sink: W, header: &Header) -> Result<Self> {
        sink.write_all(&header_bytes(header)?)?;
        Ok(Self { sink, variant: header.variant().clone() })
    }

    /// Writes one game. If its variant is not the header's, the game carries its own.
    pub fn write(&mut self, game: &GameRecord) -> Result<()> {
        Ok(self.sink.write_all(&game_bytes(game, &self.variant)?)?)
    }
}

pub(super) fn header_bytes(header: &Header) -> Result<Vec<u8>> {
    let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
    frame::write(&mut bytes, &codec::encode_header(header)?)?;
    Ok(bytes)
}

pub(super) fn game_bytes(game: &GameRecord, file_variant: &Variant) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    frame::write(&mut bytes, &codec::encode_game(game, file_variant)?)?;
    Ok(bytes)
}
