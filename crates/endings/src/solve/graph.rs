//! The moves that stay within a slice: those of kings and pieces that capture nothing. Each can be
//! played backwards, so one list of moves gives both successors and predecessors.

use std::ops::{ControlFlow, Range};

use arrayvec::ArrayVec;
use berolina_rules::{Bitboard, ByColor, Color, Role, attacks};

use crate::index::{Index, MAX_DIGITS, Squares};
use crate::symmetry::Symmetry;

/// The moves between the rows of a slice, which are counted from its first.
pub(super) struct Graph<'a> {
    index: &'a Index,
    squares: Vec<Squares>,
    movers: ByColor<ArrayVec<Mover, MAX_DIGITS>>,
}

struct Mover {
    role: Role,
    digit: usize,
    stride: usize,
}

/// A move from one row to another.
struct Edge {
    row: usize,
    /// What takes the black king's square to its place in the other row.
    symmetry: Symmetry,
    /// The black king's squares that do not block the move.
    clear: Bitboard,
}

impl<'a> Graph<'a> {
    pub(super) fn new(index: &'a Index, rows: Range<usize>) -> Graph<'a> {
        let movers = ByColor::from_fn(|color| {
            let men = index.men().iter().enumerate();
            men.filter(|(_, man)| man.color == color && man.role != Role::Pawn)
                .map(|(digit, man)| Mover { role: man.role, digit, stride: index.stride(digit) })
                .collect()
        });
        Graph { index, squares: rows.map(|row| index.squares(row)).collect(), movers }
    }

    /// Marks the positions from which a move leads to some of a row's.
    pub(super) fn mark_predecessors(
        &self,
        marks: &mut [Bitboard],
        mover: Color,
        row: usize,
        kings: Bitboard,
    ) {
        if mover == Color::Black {
            marks[row] |= king_steps(kings);
        }
        let _ = self.for_each_edge(mover, row, |edge| {
            marks[edge.row] |= edge.symmetry.squares(kings & edge.clear);
            ControlFlow::Continue(())
        });
    }

    /// Those of a row's positions from which no move leads into `targets`.
    pub(super) fn without_move_to(
        &self,
        targets: &[Bitboard],
        mover: Color,
        row: usize,
        mut kings: Bitboard,
    ) -> Bitboard {
        if mover == Color::Black {
            kings &= !king_steps(targets[row]);
        }
        if kings.any() {
            let _ = self.for_each_edge(mover, row, |edge| {
                kings &= !(edge.symmetry.inverse().squares(targets[edge.row]) & edge.clear);
                if kings.any() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        kings
    }

    /// Visits the moves of every man but the black king, whether or not they are legal.
    #[inline(always)]
    fn for_each_edge(
        &self,
        color: Color,
        row: usize,
        mut visit: impl FnMut(Edge) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let squares = self.squares[row];
        let occupied: Bitboard = squares[..self.index.men().len()].iter().copied().collect();
        for &Mover { role, digit, stride } in &self.movers[color] {
            let from = squares[digit];
            let targets = attacks::piece(role, from, occupied) & !occupied;
            if digit > 0 {
                let base = row - from.index() * stride;
                for to in targets {
                    let (row, clear) = (base + to.index() * stride, !attacks::between(from, to));
                    visit(Edge { row, symmetry: Symmetry::IDENTITY, clear })?;
                }
                continue;
            }
            // The white king leads, and may step out of its triangle.
            for to in targets {
                let mut moved = squares;
                moved[0] = to;
                let edge = |symmetry| Edge {
                    row: self.index.row(moved, symmetry),
                    symmetry,
                    clear: Bitboard::ALL,
                };
                let symmetry = Symmetry::to_triangle(to);
                visit(edge(symmetry))?;
                // With the king on the diagonal, a position and its reflection both have rows.
                let landing = symmetry.square(to);
                if landing.file() == landing.rank() {
                    visit(edge(Symmetry { diagonal: true, ..symmetry }))?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// The squares one king's step from any of these.
fn king_steps(kings: Bitboard) -> Bitboard {
    let beside = kings.east() | kings.west();
    let rank = kings | beside;
    beside | rank.forward(Color::White) | rank.forward(Color::Black)
}
