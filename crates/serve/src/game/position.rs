//! The position that a request is about, and the moves that may be made in it.

use berolina_rules::{Color, Game, Move, Position, Variant};
use serde::{Deserialize, Serialize};

use crate::error::Refusal;

/// The most moves in one game, its variations included.
const MAX_MOVES: usize = 4000;

/// A game up to the position that a request is about, with every move checked.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Unchecked")]
pub(crate) struct GameSoFar {
    pub(crate) variant: Variant,
    pub(crate) game: Game,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    variant: Variant,
    fen: String,
    moves: Vec<String>,
}

impl TryFrom<Unchecked> for GameSoFar {
    type Error = String;

    fn try_from(Unchecked { variant, fen, moves }: Unchecked) -> Result<Self, String> {
        check_length(moves.len())?;
        let mut game = Game::new(read_fen(&variant, &fen)?);
        for text in &moves {
            game.play(game.position().parse_move(text).map_err(|error| error.to_string())?);
        }
        Ok(Self { variant, game })
    }
}

impl GameSoFar {
    pub(crate) fn check_has_moves(&self) -> Result<(), Refusal> {
        match self.game.position().legal_moves().is_empty() {
            true => Err(Refusal::invalid("there is no legal move")),
            false => Ok(()),
        }
    }
}

pub(super) fn read_fen(variant: &Variant, fen: &str) -> Result<Position, String> {
    Position::from_fen(variant, fen).map_err(unusable)
}

pub(super) fn unusable(cause: impl std::fmt::Display) -> String {
    format!("this position cannot be used: {cause}")
}

pub(super) fn check_length(moves: usize) -> Result<(), String> {
    if moves > MAX_MOVES {
        return Err(format!(
            "the game is past the limit of {MAX_MOVES} plies, variations included"
        ));
    }
    Ok(())
}

/// A move, with all that the page needs to show it before it asks anything more.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Step {
    pub(super) uci: String,
    pub(super) san: String,
    /// The position after the move.
    pub(super) fen: String,
    /// The square of the king that it checks.
    check: Option<String>,
    /// For castling, the square other than that in `uci` on which the king may be put.
    #[serde(skip_serializing_if = "Option::is_none")]
    also: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    en_passant: bool,
}

impl Step {
    pub(crate) fn new(before: &Position, mv: Move) -> Self {
        let uci = mv.to_string();
        let squares = mv.castling_rook().into_iter().flat_map(|(rook, _)| [rook, mv.landing()]);
        let also = squares.map(|square| square.to_string()).find(|it| !uci.ends_with(it));
        let (san, en_passant) = (before.san(mv), mv.is_en_passant());
        Self { uci, san, also, en_passant, ..Self::start(&before.play(mv)) }
    }

    /// A position that no move led to.
    pub(super) fn start(position: &Position) -> Self {
        let check = position.in_check().then(|| position.king(position.turn()).to_string());
        Self { fen: position.fen(), check, ..Self::default() }
    }

    pub(crate) fn line(start: &Position, moves: &[Move]) -> Vec<Self> {
        let step = |position: &mut Position, &mv| {
            Some(Self::new(&std::mem::replace(position, position.play(mv)), mv))
        };
        moves.iter().scan(*start, step).collect()
    }
}

/// The start, and then each move.
pub(crate) fn steps(game: &Game) -> Vec<Step> {
    [vec![Step::start(game.start())], Step::line(game.start(), game.moves())].concat()
}

/// What may happen in a position.
#[derive(Serialize)]
pub(crate) struct Prospects {
    here: Step,
    /// Moves remain after a draw by rule, since a pasted game may play on.
    legal: Vec<Step>,
    outcome: Option<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    result: &'static str,
    ending: String,
}

pub(crate) fn describe(game: &Game) -> Prospects {
    let position = game.position();
    Prospects {
        here: Step::start(position),
        legal: position.legal_moves().iter().map(|&mv| Step::new(position, mv)).collect(),
        outcome: game.outcome().map(|outcome| Outcome {
            result: outcome.result().as_str(),
            ending: berolina_records::Ending::from(outcome).to_string(),
        }),
    }
}

/// `12.` before a move of White's, and `12...` before one of Black's.
pub(super) fn move_number(position: &Position) -> String {
    let dots = if position.turn() == Color::White { "." } else { "..." };
    format!("{}{dots}", position.fullmove_number())
}
