//! One line of a book.

use berolina_rules::{Game, Move, Position};

/// A position, and moves to play from it before the players take over.
#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    pub(super) start: Position,
    pub(super) moves: Box<[Move]>,
}

impl Opening {
    /// The position before the moves.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves. An opening from EPD has none.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position after the moves.
    pub fn position(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.play(mv))
    }

    /// A game with the moves played. It is not over.
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.start);
        for &mv in &self.moves {
            game.play(mv);
        }
        game
    }
}
