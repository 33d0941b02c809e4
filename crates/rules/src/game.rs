use std::fmt;

use crate::{Change, Color, Move, Position};

/// The score of a finished game. It prints as in PGN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0`
    WhiteWins,
    /// `1/2-1/2`
    Draw,
    /// `0-1`
    BlackWins,
}

impl GameResult {
    /// A win for `color`.
    pub const fn win_for(color: Color) -> GameResult {
        color.pick(GameResult::WhiteWins, GameResult::BlackWins)
    }

    /// The side that won.
    pub const fn winner(self) -> Option<Color> {
        match self {
            GameResult::WhiteWins => Some(Color::White),
            GameResult::Draw => None,
            GameResult::BlackWins => Some(Color::Black),
        }
    }

    /// The points of one side: 1, ½ or 0.
    pub fn points(self, color: Color) -> f64 {
        self.winner().map_or(0.5, |winner| f64::from(winner == color))
    }

    /// `1-0`, `1/2-1/2` or `0-1`.
    pub const fn as_str(self) -> &'static str {
        ["1-0", "1/2-1/2", "0-1"][self as usize]
    }

    /// Reads what [`as_str`](Self::as_str) writes.
    pub fn parse(text: &str) -> Option<GameResult> {
        [GameResult::WhiteWins, GameResult::Draw, GameResult::BlackWins]
            .into_iter()
            .find(|result| result.as_str() == text)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// How the rules end a game. Draws need no claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The side to move is mated.
    Checkmate {
        /// The side that gave mate.
        winner: Color,
    },
    /// The side to move has no move and is not in check.
    Stalemate,
    /// The same, under rules by which that loses.
    StalemateWin {
        /// The side that gave stalemate.
        winner: Color,
    },
    /// The position has occurred three times.
    Repetition,
    /// The [half-move clock](Position::halfmove_clock) has reached 100.
    FiftyMoves,
    /// See [`Position::is_insufficient_material`].
    InsufficientMaterial,
}

impl Outcome {
    /// The score.
    pub const fn result(self) -> GameResult {
        match self {
            Outcome::Checkmate { winner } | Outcome::StalemateWin { winner } => {
                GameResult::win_for(winner)
            }
            _ => GameResult::Draw,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::Checkmate { winner } => winner.pick("White mates", "Black mates"),
            Outcome::Stalemate => "stalemate",
            Outcome::StalemateWin { winner } => {
                winner.pick("White wins by stalemate", "Black wins by stalemate")
            }
            Outcome::Repetition => "threefold repetition",
            Outcome::FiftyMoves => "fifty-move rule",
            Outcome::InsufficientMaterial => "insufficient material",
        })
    }
}

impl Position {
    /// Whether the side to move would have lost if it had no legal move.
    #[inline(always)]
    pub fn loses_if_stuck(&self) -> bool {
        self.in_check() || self.rules().has(Change::StalemateWins)
    }

    /// Whether the side to move has lost: it is mated, or stalemated where that loses.
    #[inline]
    pub fn is_lost(&self) -> bool {
        self.loses_if_stuck() && self.count_moves() == 0
    }

    /// How the rules end the game here, repetition aside. Mate outranks the fifty-move rule.
    pub fn outcome(&self) -> Option<Outcome> {
        match (self.count_moves(), self.in_check()) {
            (0, true) => Some(Outcome::Checkmate { winner: !self.turn() }),
            (0, false) if self.loses_if_stuck() => {
                Some(Outcome::StalemateWin { winner: !self.turn() })
            }
            (0, false) => Some(Outcome::Stalemate),
            _ if self.is_insufficient_material() => Some(Outcome::InsufficientMaterial),
            _ if self.halfmove_clock() >= 100 => Some(Outcome::FiftyMoves),
            _ => None,
        }
    }

    /// Like [`outcome`](Self::outcome), with repetition. `earlier` are the [hashes](Self::hash) of
    /// the game's positions before this one, from the first.
    pub fn outcome_after(&self, earlier: impl DoubleEndedIterator<Item = u64>) -> Option<Outcome> {
        self.outcome().or_else(|| {
            let reversible = earlier.rev().take(self.halfmove_clock() as usize);
            let repeats = reversible.filter(|&hash| hash == self.hash()).count();
            (repeats >= 2).then_some(Outcome::Repetition)
        })
    }
}

/// A starting position and the moves played from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// Never empty: one more than there are moves.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Game {
        Game { positions: vec![start], moves: Vec::new() }
    }

    /// The starting position.
    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position so far, from the start to the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move, even if a draw rule has already ended the game.
    ///
    /// # Panics
    ///
    /// If the move is not legal in the current position.
    pub fn play(&mut self, mv: Move) {
        let position = self.position();
        assert!(position.is_legal(mv), "{mv} is not legal in {}", position.fen());
        self.positions.push(position.play(mv));
        self.moves.push(mv);
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// How the rules end the game in the current position, if they do.
    pub fn outcome(&self) -> Option<Outcome> {
        let earlier = &self.positions[..self.moves.len()];
        self.position().outcome_after(earlier.iter().map(Position::hash))
    }
}
