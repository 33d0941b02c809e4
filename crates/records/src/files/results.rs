//! Who played and who won, in games of any variant.

use std::path::Path;

use berolina_rules::{ByColor, Color, GameResult};

use super::repeats::{Marks, Policy};
use super::source::Stored;
use super::walk::{Item, Walk};
use crate::error::Result;
use crate::{GameId, GameRecord, Note, ReadOptions, pgn};

/// Who played a game and how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameSummary {
    players: ByColor<String>,
    result: Option<GameResult>,
    tags: Vec<(String, String)>,
    id: GameId,
    plies: usize,
}

impl GameSummary {
    /// The name of a player. It is empty if the file gives none, or `?`.
    pub fn player(&self, color: Color) -> &str {
        &self.players[color]
    }

    /// The result, or `None` for `*`.
    pub fn result(&self) -> Option<GameResult> {
        self.result
    }

    /// The value of a PGN tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    /// The game's [id](GameRecord::id). Moves that our rules cannot replay are compared as text.
    pub fn id(&self) -> GameId {
        self.id
    }

    fn new(
        result: Option<GameResult>,
        tags: Vec<(String, String)>,
        id: GameId,
        plies: usize,
    ) -> Self {
        let mut summary = Self { players: ByColor::default(), result, tags, id, plies };
        for color in Color::ALL {
            summary.players[color] =
                pgn::known(summary.tag(pgn::player_tag(color))).unwrap_or_default().to_owned();
        }
        summary
    }
}

/// Streams the players and results of record and PGN files of any variant, refusing no PGN move.
///
/// A copy of a game, which an earlier file holds with the same players and round, is left out and
/// noted.
pub struct ResultFiles(Walk);

impl ResultFiles {
    /// Each file, pipe or `-` is opened when its turn comes.
    pub fn new(paths: &[impl AsRef<Path>]) -> Self {
        Self(Walk::new(paths, ReadOptions::default()))
    }

    /// Reads with these options, such as [`with_skip_bad`](ReadOptions::with_skip_bad).
    #[must_use]
    pub fn with_options(mut self, options: ReadOptions) -> Self {
        self.0.options = options;
        self
    }

    /// As [`GameFiles::distinct`](crate::GameFiles::distinct), among the games of the same White
    /// and Black. The same game between other players says something new about them.
    #[must_use]
    pub fn distinct(mut self) -> Self {
        self.0.repeats.policy = Policy::LeaveOut;
        self
    }

    /// Notes the games that [`distinct`](Self::distinct) would leave out, and keeps them.
    #[must_use]
    pub fn noting_duplicates(mut self) -> Self {
        self.0.repeats.policy = Policy::KeepAndNote;
        self
    }

    /// The file that the last game came from.
    pub fn path(&self) -> Option<&Path> {
        self.0.path()
    }

    /// How many unreadable games were [passed over](ReadOptions::with_skip_bad) so far.
    pub fn skipped(&self) -> u64 {
        self.0.skipped
    }

    /// The warnings since the last call, about the files that have been read to their end.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.0.notes)
    }
}

impl Iterator for ResultFiles {
    type Item = Result<GameSummary>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl Item for GameSummary {
    fn read(stored: Stored, options: &ReadOptions) -> Result<Self> {
        let Stored::Pgn(entry) = stored else {
            let game = GameRecord::read(stored, options)?;
            return Ok(Self::new(
                game.result(),
                pgn::tags_of(&game),
                game.id(),
                game.plies().len(),
            ));
        };
        let as_text = |_| {
            let moves: Vec<&str> = entry.moves().collect();
            GameId::of((entry.tag("Variant"), entry.tag("FEN"), moves, entry.result()))
        };
        let id = entry.replay(options).map_or_else(as_text, |game| game.id());
        let tags = entry.tags().map(|(name, value)| (name.to_owned(), value.to_owned()));
        Ok(Self::new(entry.result(), tags.collect(), id, entry.moves().len()))
    }

    fn marks(&self, indexed: bool) -> Option<Marks> {
        let players = Color::ALL.map(|color| self.player(color));
        let copy = Marks::copy_of(self.id, players, self.tag("Round").unwrap_or_default());
        Some(Marks { game: GameId::of((self.id, players)), copy, plies: self.plies, indexed })
    }
}
