//! Where each game lies in a file that is still growing, so that a look reads only what is new.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use berolina_records::{ErrorKind, GameRecord, GamesReader};
use berolina_rules::{Color, GameResult};
use serde::{Deserialize, Serialize};

use crate::error::Refusal;

/// What names a game of a match, however many games and players are added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct GameName {
    round: String,
    players: [String; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Listing {
    #[serde(flatten)]
    pub(super) name: GameName,
    result: &'static str,
    ending: &'static str,
    plies: usize,
    #[serde(skip)]
    offset: u64,
}

#[derive(Debug, Default)]
pub(super) struct Catalogue {
    /// In the file's order.
    pub(super) games: Vec<Listing>,
}

impl Catalogue {
    pub(super) fn update(&mut self, path: &Path) -> Result<(), Refusal> {
        // The last known game is read again, which shows whether this is still the same file.
        let known = self.games.pop();
        let mut reader = Cursor::open(path, known.as_ref().map(|game| game.offset))?;
        if known.is_some() {
            match reader.listing() {
                Ok(Some(game)) if Some(&game) == known.as_ref() => self.games.push(game),
                _ => {
                    self.games.clear();
                    reader = Cursor::open(path, None)?;
                }
            }
        }
        while let Some(game) = reader.listing()? {
            self.games.push(game);
        }
        Ok(())
    }

    pub(super) fn read(&self, path: &Path, name: &GameName) -> Result<Option<GameRecord>, Refusal> {
        let Some(game) = self.games.iter().rfind(|game| game.name == *name) else {
            return Ok(None);
        };
        Cursor::open(path, Some(game.offset))?.game()
    }
}

/// A reader that is given the file's header, and then its games from some offset.
struct Cursor {
    reader: GamesReader<Box<dyn Read>>,
    skipped: u64,
}

impl Cursor {
    fn open(path: &Path, offset: Option<u64>) -> Result<Self, Refusal> {
        let header_bytes = GamesReader::open(path).map_err(Refusal::failed)?.offset();
        let offset = offset.unwrap_or(header_bytes).max(header_bytes);
        let source = || {
            let mut rest = File::open(path)?;
            rest.seek(SeekFrom::Start(offset))?;
            std::io::Result::Ok(File::open(path)?.take(header_bytes).chain(rest))
        };
        let source: Box<dyn Read> = Box::new(source().map_err(Refusal::failed)?);
        let reader = GamesReader::new(source, path).map_err(Refusal::failed)?;
        Ok(Self { reader, skipped: offset - header_bytes })
    }

    fn game(&mut self) -> Result<Option<GameRecord>, Refusal> {
        match self.reader.next() {
            Some(Err(error)) if matches!(error.kind(), ErrorKind::HalfWritten) => Ok(None),
            other => other.transpose().map_err(Refusal::failed),
        }
    }

    fn listing(&mut self) -> Result<Option<Listing>, Refusal> {
        let offset = self.reader.offset() + self.skipped;
        Ok(self.game()?.map(|game| Listing {
            name: GameName {
                round: game.tag("Round").unwrap_or_default().to_owned(),
                players: Color::ALL.map(|color| game.player(color).to_owned()),
            },
            result: game.result().map_or("*", GameResult::as_str),
            ending: game.ending().name(),
            plies: game.plies().len(),
            offset,
        }))
    }
}
