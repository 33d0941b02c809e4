//! Moves as Fairy-Stockfish writes them. Its PGN reader accepts no other spelling.

use berolina_rules::{Move, Position, Role};

/// To Fairy-Stockfish an unorthodox pawn is a piece with the letter P, so `e2c4` is `Pec4`.
pub(super) fn san(position: &Position, mv: Move) -> String {
    let standard = position.san(mv);
    let kind = position.pawn_kind(position.turn());
    if position.mover(mv) != Role::Pawn || kind.is_orthodox() && !kind.can_return() {
        return standard;
    }
    let is_rival = |other: &Move| {
        other.from() != mv.from()
            && position.mover(*other) == Role::Pawn
            && (other.to(), other.is_en_passant()) == (mv.to(), mv.is_en_passant())
    };
    let rivals: Vec<_> =
        position.legal_moves().iter().copied().filter(is_rival).map(Move::from).collect();
    // Our own spelling starts with the whole origin.
    let (origin, rest) = standard.split_at(2);
    let needed = if rivals.is_empty() {
        ""
    } else if rivals.iter().all(|rival| rival.file() != mv.from().file()) {
        &origin[..1]
    } else if rivals.iter().all(|rival| rival.rank() != mv.from().rank()) {
        &origin[1..]
    } else {
        origin
    };
    format!("P{needed}{rest}")
}
