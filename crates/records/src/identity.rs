//! What makes two games the same game.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::GameRecord;

/// Equal for games with the same pawns, start, moves and result, in whatever format they are kept.
///
/// Names, rounds, scores and tags play no part. It is a hash for use within one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameId(u64);

impl GameId {
    pub(crate) fn of(parts: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        parts.hash(&mut hasher);
        Self(hasher.finish())
    }
}

impl GameRecord {
    /// What tells this game from any other.
    pub fn id(&self) -> GameId {
        let moves: Vec<u16> = self.plies().iter().map(|ply| ply.mv.to_bits()).collect();
        GameId::of((self.start().rules(), self.start().hash(), moves, self.result()))
    }
}

/// Counts each game once. For games in files, see [`GameFiles::distinct`](crate::GameFiles::distinct).
///
/// ```
/// use berolina_records::{DistinctGames, GameRecord};
/// use berolina_rules::{Color, Variant};
///
/// let game = GameRecord::new(Variant::berolina(), Variant::berolina().start());
/// let mut twin = game.clone();
/// twin.set_player(Color::White, "another name");
///
/// let mut distinct = DistinctGames::default();
/// assert!(distinct.insert(&game) && !distinct.insert(&twin));
/// assert_eq!(distinct.len(), 1);
/// ```
#[derive(Clone, Debug, Default)]
pub struct DistinctGames(HashSet<GameId>);

impl DistinctGames {
    /// Adds a game, and tells whether it is new.
    pub fn insert(&mut self, game: &GameRecord) -> bool {
        self.0.insert(game.id())
    }

    /// The number of different games.
    #[expect(clippy::len_without_is_empty, reason = "it only counts")]
    pub fn len(&self) -> usize {
        self.0.len()
    }
}
