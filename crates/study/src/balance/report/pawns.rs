//! How an army's pawn moves: in words, on a board and in a terminal.

use berolina_report::Diagram;
use berolina_rules::Color::White;
use berolina_rules::{Bitboard, Board, Piece, Role, Square, Variant};

/// The pawn's moves, and any other change to the rules.
pub(super) fn sentences(army: &Variant) -> String {
    let pawn = army.rules().pawn(White).description(army.pawn(White));
    let others = army.changes().iter().filter(|change| !change.is_of_pawns());
    others.fold(pawn, |text, change| format!("{text} {}", change.description()))
}

/// One pawn with its steps, and one further on with its captures.
pub(super) fn diagram(army: &Variant) -> Diagram {
    let kind = army.rules().pawn(White);
    let ((stepping, steps), capturing) = (kind.example(), Square::new(6, 4));
    let mut board = Board::EMPTY;
    for square in [stepping, capturing] {
        board.set(square, Some(Piece { color: White, role: Role::Pawn }));
    }
    let diagram = Diagram::new(format!("How the {army} pawn moves"), &board.placement())
        .inverted_pawns(!kind.is_orthodox(), false);
    let squares = |squares: Bitboard| squares.into_iter().map(Square::index);
    let diagram = squares(steps).fold(diagram, Diagram::dot);
    squares(kind.attacks(White, Bitboard::of(capturing))).fold(diagram, Diagram::cross)
}

pub(super) fn in_a_terminal(army: &Variant) -> String {
    format!("{}\n\n{}", sentences(army), army.rules().pawn(White).sketch())
}
