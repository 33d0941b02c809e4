//! The rules against reference counts, hand-worked cases and an independent generator.

mod changes;
mod draws;
mod notation;
mod pawns;
mod perft;
mod properties;
mod setup;

use berolina_rules::{Game, Position, Variant};

fn position(variant: &str, fen: &str) -> Position {
    Position::from_fen(&Variant::parse(variant, &[]).unwrap(), fen).unwrap()
}

fn game(variant: &str, fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position(variant, fen));
    for text in moves.split_whitespace() {
        game.play(game.position().parse_move(text).unwrap());
    }
    game
}
