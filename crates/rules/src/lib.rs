//! Positions, legal moves, outcomes, FEN and SAN for chess with any pawn.
//!
//! A [`PawnKind`] is data: the directions in which a pawn steps and captures. [`Rules`] hold one
//! for each side and any [`Change`]s, and a [`Variant`] gives them their names. This crate reads and
//! writes no files.
//!
//! ```
//! use berolina_rules::{Game, Variant};
//!
//! let variant = Variant::parse("berolina", &[])?;
//! let mut game = Game::new(variant.start());
//! assert_eq!(game.position().legal_moves().len(), 30);
//!
//! let double_step = game.position().parse_move("ec4")?;
//! assert_eq!(game.position().san(double_step), "e2c4");
//! game.play(double_step);
//! assert_eq!(game.outcome(), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod attacks;
mod bitboard;
mod board;
mod castling;
mod change;
mod chess960;
mod color;
mod cpu;
mod describe;
mod fen;
mod game;
mod move_sets;
mod movegen;
mod moves;
mod pawn;
mod pawn_kind;
mod perft;
mod piece;
mod position;
mod rules;
mod san;
mod score;
mod setup;
mod square;
mod variant;
mod zobrist;

pub use bitboard::{Bitboard, Squares};
pub use board::Board;
pub use change::{Change, ChangeError, Changes};
pub use color::{ByColor, Color};
pub use cpu::{Cpu, Instructions};
pub use fen::FenError;
pub use game::{Game, GameResult, Outcome};
pub use moves::{MAX_MOVES, Move, MoveList};
pub use pawn::{Pawn, PawnError, PawnFileError};
pub use pawn_kind::{Direction, PawnKind};
pub use perft::perft;
pub use piece::{Piece, Role};
pub use position::Position;
pub use rules::Rules;
pub use san::MoveError;
pub use score::Score;
pub use setup::Setup;
pub use square::Square;
pub use variant::{Variant, VariantError};
