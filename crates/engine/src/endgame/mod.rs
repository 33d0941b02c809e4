//! Exact play in king and pawn against king, for any pawn.
//!
//! An ending is solved when it is first asked for, in some milliseconds, and kept for the life of
//! the process. The fifty-move rule is ignored: from a fresh count, no mate here takes that long.
//! Larger endings need [`Tables`](crate::Tables).
//!
//! ```
//! use berolina_engine::endgame::{self, Verdict};
//! use berolina_rules::{Position, Variant};
//!
//! // A king in front of a rook's pawn draws only if the pawn must stay on that file.
//! let fen = "k7/8/1K6/P7/8/8/8/8 w - - 0 1";
//! let verdict = |variant| Position::from_fen(&variant, fen).map(|it| endgame::probe(&it));
//! assert_eq!(verdict(Variant::chess())?, Some(Verdict::Draw));
//! assert!(matches!(verdict(Variant::berolina())?, Some(Verdict::Win { .. })));
//! # Ok::<(), berolina_rules::FenError>(())
//! ```

mod solver;
mod table;
#[cfg(test)]
mod tests;

use std::sync::{LazyLock, OnceLock};

use berolina_rules::{Bitboard, Color, Move, PawnKind, Position, Role};

pub use berolina_endings::Verdict;
use solver::Attacker;
pub use table::{Census, Table};

static QUEEN: LazyLock<Table> = LazyLock::new(|| solver::solve(Attacker::Piece(Role::Queen), &[]));
static ROOK: LazyLock<Table> = LazyLock::new(|| solver::solve(Attacker::Piece(Role::Rook), &[]));

/// The solved ending of a white king and this pawn against a black king.
pub fn king_and_pawn(kind: PawnKind) -> &'static Table {
    static TABLES: LazyLock<Vec<(PawnKind, OnceLock<Table>)>> = LazyLock::new(|| {
        let mut tables: Vec<_> = PawnKind::all().map(|kind| (kind, OnceLock::new())).collect();
        tables.sort_by_key(|&(kind, _)| kind);
        tables
    });
    let (_, table) = &TABLES[TABLES.partition_point(|&(other, _)| other < kind)];
    // A bishop or a knight cannot mate, so only these promotions can win.
    table.get_or_init(|| solver::solve(Attacker::Pawn(kind), &[&QUEEN, &ROOK]))
}

/// The verdict on a position of at most three men, whichever side has the third; otherwise `None`.
///
/// Promotions are covered too, so a search can follow a won ending all the way to mate. A rook that
/// may still castle is not.
#[inline(always)]
pub fn probe(position: &Position) -> Option<Verdict> {
    let board = position.board();
    let others = board.occupied() ^ board.by_role(Role::King);
    if others.several() || position.has_castling_rights() {
        return None;
    }
    look_up(position, others)
}

fn look_up(position: &Position, others: Bitboard) -> Option<Verdict> {
    let board = position.board();
    let Some(square) = others.first() else { return Some(Verdict::Draw) };
    let piece = board.piece_at(square)?;
    let strong = piece.color;
    let table = match piece.role {
        Role::Pawn => king_and_pawn(position.pawn_kind(strong)),
        Role::Queen => &QUEEN,
        Role::Rook => &ROOK,
        _ => return Some(Verdict::Draw),
    };
    let [man, king, defender] = [square, position.king(strong), position.king(!strong)]
        .map(|square| square.relative_to(strong));
    table.verdict(
        man,
        king,
        defender,
        if position.turn() == strong { Color::White } else { Color::Black },
    )
}

/// A move that keeps the [`probe`]'s verdict: the quickest mate, or the longest defence.
pub fn best_move(position: &Position) -> Option<Move> {
    probe(position)?;
    let moves = position.legal_moves();
    moves.iter().copied().min_by_key(|&mv| probe(&position.play(mv)).unwrap_or(Verdict::Draw))
}
