//! A move that the user typed or dragged: what it is, or why it is none.

use berolina_rules::{MoveError, Position, Role, Square};
use serde::Deserialize;

use super::pawns::describe;
use super::position::{GameSoFar, Step};
use crate::error::Refusal;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Attempt {
    game: GameSoFar,
    text: String,
}

pub(crate) fn read_move(Attempt { game, text }: &Attempt) -> Result<Step, Refusal> {
    let position = game.game.position();
    match position.parse_move(text) {
        Ok(mv) => Ok(Step::new(position, mv)),
        Err(error @ MoveError::Illegal(_)) => {
            let reason = obstacle(position, text).map(str::to_owned).or_else(|| {
                is_a_pawns(position, text).then(|| describe(&game.variant, position.turn()))
            });
            Err(Refusal::invalid(format!("{error}. {}", reason.unwrap_or_default()).trim_end()))
        }
        Err(error) => Err(Refusal::invalid(error)),
    }
}

/// The square that a move in coordinates starts from.
fn origin(text: &str) -> Option<Square> {
    Square::from_name(text.trim().get(..2)?).filter(|_| text.trim().len() >= 4)
}

fn obstacle(position: &Position, text: &str) -> Option<&'static str> {
    if position.in_check() {
        Some("The king is in check.")
    } else {
        let is_pinned = origin(text).is_some_and(|from| position.pinned().contains(from));
        is_pinned.then_some("That piece is pinned to its king.")
    }
}

fn is_a_pawns(position: &Position, text: &str) -> bool {
    match origin(text) {
        Some(from) => position.board().pieces(position.turn(), Role::Pawn).contains(from),
        None => text.trim().starts_with(|file| ('a'..='h').contains(&file)),
    }
}
