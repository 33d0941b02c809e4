//! Material and piece-square tables: the terms that the search updates move by move.

use berolina_rules::{Color, Move, Position, Role, Square};

use super::sink::Sink;
use crate::terms::Slot;
use crate::terms::{MATERIAL, PAWN_SQUARES};

#[inline(always)]
fn piece(sink: &mut impl Sink, color: Color, role: Role, square: Square, count: i32) {
    let first_table = PAWN_SQUARES.at(square.relative_to(color).index());
    sink.add(color, Slot(first_table.0 + 64 * role as usize), count);
}

#[inline(always)]
fn worth(sink: &mut impl Sink, color: Color, role: Role, count: i32) {
    sink.add(color, MATERIAL.at(role as usize), count);
}

#[inline(always)]
pub(super) fn count(position: &Position, sink: &mut impl Sink) {
    for color in Color::ALL {
        for role in Role::ALL {
            for square in position.board().pieces(color, role) {
                piece(sink, color, role, square, 1);
                if role != Role::King {
                    worth(sink, color, role, 1);
                }
            }
        }
    }
}

/// Reports what `mv` changes in the counts of `position`.
#[inline(always)]
pub(super) fn count_change(position: &Position, mv: Move, sink: &mut impl Sink) {
    let (us, from, to) = (position.turn(), mv.from(), mv.landing());
    let role = position.mover(mv);
    piece(sink, us, role, from, -1);
    piece(sink, us, mv.promotion().unwrap_or(role), to, 1);

    if let Some(victim) = position.captured(mv) {
        let square = position.en_passant_pawn().filter(|_| mv.is_en_passant()).unwrap_or(to);
        piece(sink, !us, victim, square, -1);
        worth(sink, !us, victim, -1);
    }
    if let Some(promoted) = mv.promotion() {
        worth(sink, us, Role::Pawn, -1);
        worth(sink, us, promoted, 1);
    }
    if let Some((rook_from, rook_to)) = mv.castling_rook() {
        piece(sink, us, Role::Rook, rook_from, -1);
        piece(sink, us, Role::Rook, rook_to, 1);
    }
}
