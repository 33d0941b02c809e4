//! Who played and who won, in games of any variant.

use berolina_rules::{ByColor, Color, GameResult, Variant};

use super::item::Item;
use super::repeats::Marks;
use super::source::Stored;
use super::stream::Files;
use crate::error::Result;
use crate::likeness::FEWEST_PLIES;
use crate::{Ending, GameId, GameRecord, Likeness, ReadOptions, pgn};

/// Streams the players and results of games of any variant, refusing no PGN move. Games are
/// duplicates only if they also have the same White and Black.
pub type ResultFiles = Files<GameSummary>;

/// Who played a game and how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameSummary {
    /// The name of its variant and a hash of the rules, unless nothing shows which it is.
    pub variant: Option<(String, GameId)>,
    /// Why it ended, as far as its file says.
    pub ending: Ending,
    /// What tells whether it repeats another game, or shares its opening.
    pub likeness: Likeness,
    /// In a record file, its [index](GameRecord::index).
    pub index: Option<u64>,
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

    fn of_record(game: &GameRecord, tags: Vec<(String, String)>) -> Self {
        Self {
            variant: Some(named(game.variant())),
            ending: game.ending(),
            likeness: game.likeness(),
            index: None,
            players: players_in(&tags),
            result: game.result(),
            tags,
            id: game.id(),
            plies: game.plies().len(),
        }
    }

    /// For a game that our rules cannot replay.
    fn of_text(entry: &pgn::Entry, tags: Vec<(String, String)>, options: &ReadOptions) -> Self {
        let (moves, book, result) =
            (entry.moves().collect::<Vec<_>>(), entry.book_plies(), entry.result());
        let (name, fen) = (entry.tag("Variant").map(str::to_lowercase), entry.tag("FEN"));
        let start = (&name, fen);
        // Without the rules, a FEN alone may be the usual start.
        let given = (book > 0).then(|| (GameId::of((start, &moves[..book])), book));
        let black_starts = fen.is_some_and(|fen| fen.contains(" b "));
        let turn = Color::ALL[(moves.len() + usize::from(black_starts)) % 2];
        let foreign = || name.as_ref().map(|name| (name.clone(), GameId::of(name)));
        let variant = entry.variant(options).ok().map(|it| named(&it)).or_else(foreign);
        Self {
            variant: variant.filter(|_| entry.names_variant()),
            ending: entry.stated_ending(turn).unwrap_or(Ending::Unknown),
            likeness: Likeness::new(start, &moves, given, result),
            index: None,
            players: players_in(&tags),
            result,
            tags,
            id: GameId::of((start, &moves, result)),
            plies: moves.len(),
        }
    }
}

fn named(variant: &Variant) -> (String, GameId) {
    (variant.to_string(), GameId::of(variant.start().rules()))
}

fn players_in(tags: &[(String, String)]) -> ByColor<String> {
    ByColor::new(Color::White, Color::Black).map(|color| {
        let tag = tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(pgn::player_tag(color)));
        pgn::known(tag.map(|(_, value)| value.as_str())).unwrap_or_default().to_owned()
    })
}

impl Item for GameSummary {
    fn read(stored: Stored, options: &ReadOptions) -> Result<Self> {
        let Stored::Pgn(entry) = stored else {
            let game = GameRecord::read(stored, options)?;
            let summary = Self::of_record(&game, pgn::tags_of(&game));
            return Ok(Self { index: Some(game.index()), ..summary });
        };
        let tags = entry.tags().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let Ok(game) = entry.replay(options) else {
            return Ok(Self::of_text(&entry, tags, options));
        };
        let mut summary = Self::of_record(&game, tags);
        // A few moves are legal in any variant.
        summary.variant.take_if(|_| !entry.names_variant() && summary.plies < FEWEST_PLIES);
        Ok(summary)
    }

    fn marks(&self, indexed: bool) -> Option<Marks> {
        let players = Color::ALL.map(|color| self.player(color));
        let copy = GameId::of((self.id, players, self.tag("Round")));
        Some(Marks { game: GameId::of((self.id, players)), copy, plies: self.plies, indexed })
    }
}
