//! Who played and who won, in games of any variant.

use berolina_rules::{ByColor, Color, GameResult};

use super::item::Item;
use super::repeats::Marks;
use super::source::Stored;
use super::stream::Files;
use crate::error::Result;
use crate::{GameId, GameRecord, ReadOptions, pgn};

/// Streams the players and results of games of any variant, refusing no PGN move. Games are
/// duplicates only if they also have the same White and Black.
pub type ResultFiles = Files<GameSummary>;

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
        let copy = GameId::of((self.id, players, self.tag("Round")));
        Some(Marks { game: GameId::of((self.id, players)), copy, plies: self.plies, indexed })
    }
}
