//! How a pawn moves: in a sentence, on a board and in a terminal.

use berolina_report::Diagram;
use berolina_report::prose::series;
use berolina_rules::Color::White;
use berolina_rules::{Bitboard, Board, Direction, Pawn, PawnKind, Piece, Role, Square};

/// `steps diagonally, ..., and captures straight ahead`, after the pawn's name.
pub(super) fn sentence(pawn: &Pawn) -> String {
    let kind = pawn.kind();
    let ways = |directions: Vec<Direction>| {
        let words = directions.into_iter().map(|direction| match direction {
            Direction::Forward => "straight ahead".to_owned(),
            Direction::Diagonal => "diagonally".to_owned(),
            other => other.to_string(),
        });
        series(words).replace(" and ", " or ")
    };
    let double_step = match kind.double_step_directions() {
        none if none.is_empty() => "has no double step".to_owned(),
        all if all == kind.step_directions() => "may step twice from its first square".to_owned(),
        some => format!("may step twice {} from its first square", ways(some)),
    };
    format!(
        "The {} pawn steps {}, and captures {}. It {double_step}, and {} en passant.",
        pawn.name(),
        ways(kind.step_directions()),
        ways(kind.capture_directions()),
        if kind.takes_en_passant() { "takes" } else { "never takes" },
    )
}

/// One pawn on its first square with its steps, and one further on with its captures.
pub(super) fn diagram(pawn: &Pawn) -> Diagram {
    let (kind, stepping, capturing) = (pawn.kind(), Square::new(2, 1), Square::new(5, 4));
    let mut board = Board::EMPTY;
    for square in [stepping, capturing] {
        board.set(square, Some(Piece { color: White, role: Role::Pawn }));
    }
    let diagram = Diagram::new(format!("How the {} pawn moves", pawn.name()), &board.placement())
        .inverted_pawns(kind != PawnKind::CHESS, false);
    let squares = |squares: Bitboard| squares.into_iter().map(Square::index);
    let diagram = squares(steps(kind, stepping)).fold(diagram, Diagram::dot);
    squares(kind.attacks(White, Bitboard::of(capturing))).fold(diagram, Diagram::cross)
}

/// The same for a terminal, with one pawn and a key beside it.
pub(super) fn sketch(pawn: &Pawn) -> String {
    let (kind, home) = (pawn.kind(), Square::new(2, 1));
    let (steps, captures) = (steps(kind, home), kind.attacks(White, Bitboard::of(home)));
    let mark = |square| match (steps.contains(square), captures.contains(square)) {
        _ if square == home => " P",
        (true, true) => " *",
        (true, false) => " o",
        (false, true) => " x",
        (false, false) => " .",
    };
    let both = if steps.meets(captures) { "    * does both" } else { "" };
    let ranks = [(3, "    o steps"), (2, "    x captures"), (1, both)].map(|(rank, key)| {
        let squares: String = (0..5).map(|file| mark(Square::new(file, rank))).collect();
        format!("   {squares}{key}\n")
    });
    ranks.concat()
}

fn steps(kind: PawnKind, from: Square) -> Bitboard {
    let pawn = Bitboard::of(from);
    kind.steps(White, pawn) | kind.double_steps(White, pawn, Bitboard::ALL)
}
