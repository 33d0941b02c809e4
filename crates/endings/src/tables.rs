//! The handle on a set of tables, and looking positions up in it.

use std::fmt;
use std::sync::Arc;

use berolina_io::ContentHash;
use berolina_rules::{Bitboard, Color, GameResult, Move, Piece, Position, Role, Square};

use crate::index::WHITE_KING;
use crate::placement::Placement;
use crate::symmetry::Symmetry;
use crate::table::EndingTable;
use crate::value::{self, DRAW, NONE, Row};
use crate::{Material, Verdict};

/// Solved endings, of one variant or several. Clones share the same memory.
///
/// The default has no tables, and knows only that bare kings draw. Two handles are equal if they hold the same
/// endings with the same values.
#[derive(Clone, Default)]
pub struct Tables {
    /// Sorted by the material's signature.
    tables: Arc<[(Material, Arc<EndingTable>)]>,
    men: usize,
}

impl Tables {
    /// The most men in any of the endings, or 0 if there is none.
    #[inline(always)]
    pub fn men(&self) -> usize {
        self.men
    }

    /// Whether the handle has no tables.
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// Identifies the endings and their values, wherever the files are kept.
    pub fn fingerprint(&self) -> ContentHash {
        let line = |(material, table): &(Material, Arc<EndingTable>)| {
            format!("{} {:08x}\n", material.table_name(), table.checksum())
        };
        let mut lines: Vec<String> = self.tables.iter().map(line).collect();
        lines.sort();
        ContentHash::of(lines.concat())
    }

    /// The result of best play, were there no fifty-move rule; see
    /// [`certain_verdict`](Self::certain_verdict).
    ///
    /// It is `None` if the ending is not among the tables, or if a side may still castle.
    #[inline(always)]
    pub fn probe(&self, position: &Position) -> Option<Verdict> {
        if position.board().occupied().count() > self.men.max(2) {
            return None;
        }
        self.look_up(position)
    }

    /// The verdict under the fifty-move rule, if the tables settle it.
    #[inline(always)]
    pub fn certain_verdict(&self, position: &Position) -> Option<Verdict> {
        let (verdict, board) = (self.probe(position)?, position.board());
        if verdict.is_certain(position.halfmove_clock()) {
            return Some(verdict);
        }
        // The mate comes too late, and with a lone piece only its loss would restart the count.
        let has_lone_piece = board.occupied().count() == 3 && board.by_role(Role::Pawn).is_empty();
        has_lone_piece.then_some(Verdict::Draw)
    }

    /// The result of the [`certain_verdict`](Self::certain_verdict).
    pub fn adjudicate(&self, position: &Position) -> Option<GameResult> {
        Some(self.certain_verdict(position)?.result(position.turn()))
    }

    /// A move that keeps the verdict: the quickest mate, a draw, or the longest defence.
    pub fn best_move(&self, position: &Position) -> Option<Move> {
        let verdict = self.probe(position)?;
        let keeps_it = |&mv: &Move| self.worth_of(position, mv) == Some(verdict);
        position.legal_moves().iter().copied().find(keeps_it)
    }

    /// Best play up to mate. A draw goes on for ever, so its line has one move.
    pub fn best_line(&self, position: &Position) -> Vec<Move> {
        let plies = self.probe(position).map_or(0, |verdict| verdict.plies().unwrap_or(1));
        let line = (0..plies)
            .scan(*position, |now, _| self.best_move(now).inspect(|&mv| now.play_in_place(mv)));
        line.collect()
    }

    fn worth_of(&self, position: &Position, mv: Move) -> Option<Verdict> {
        self.look_up(&position.play(mv)).map(Verdict::for_mover)
    }

    #[inline(never)]
    fn look_up(&self, position: &Position) -> Option<Verdict> {
        if position.has_castling_rights() {
            return None;
        }
        if position.en_passant_pawn().is_some() {
            // Tables hold no such right, but they hold what each move leads to.
            let moves = position.legal_moves();
            let mut worths = moves.iter().map(|&mv| self.worth_of(position, mv));
            return worths.try_fold(None, |best, worth| Some(best.max(Some(worth?))))?;
        }
        let material = Material::of(position);
        if material.men() == 2 {
            return Some(Verdict::Draw);
        }
        // `side` has the men that are White's in the table.
        let (table, side) = self.find(material)?;
        let squares = table.index().arrange(|Piece { color, role }| {
            position.board().pieces(side.pick(color, !color), role).relative_to(side)
        });
        let (row, symmetry) = table.index().locate(squares);
        let turn = side.pick(position.turn(), !position.turn());
        let king = symmetry.square(position.king(!side).relative_to(side));
        value::verdict(table.row(turn, row)[king.index()])
    }

    /// The values of a placement for these legal squares of the black king, and any for the rest.
    pub(crate) fn row(&self, placement: &Placement, turn: Color, kings: Bitboard) -> Row {
        let material = placement.material();
        match self.find(material) {
            None => [if material.men() == 2 { DRAW } else { NONE }; 64],
            Some((table, Color::White)) => {
                let index = table.index();
                let (row, symmetry) = index.locate(index.arrange(|it| placement.squares_of(it)));
                reflected(table.row(turn, row), symmetry)
            }
            Some((table, Color::Black)) => row_with_colors_swapped(table, placement, turn, kings),
        }
    }

    /// The table of an ending, and the side whose men are White's in it.
    #[inline(always)]
    pub(crate) fn find(&self, material: Material) -> Option<(&EndingTable, Color)> {
        let side = if material.is_canonical() { Color::White } else { Color::Black };
        let stored = side.pick(material, material.swapped());
        let first = self.tables.partition_point(|(it, _)| it.signature() < stored.signature());
        self.tables[first..].iter().find(|(it, _)| *it == stored).map(|(_, table)| (&**table, side))
    }

    /// A handle on the endings of both.
    #[must_use]
    pub fn union(&self, other: &Tables) -> Tables {
        let more = other.tables.iter().filter(|&&(material, _)| self.find(material).is_none());
        Tables::of(self.tables.iter().chain(more).cloned().collect())
    }

    /// These tables and some more.
    pub(crate) fn with(&self, more: Vec<EndingTable>) -> Tables {
        let more = more.into_iter().map(|table| (table.index().material(), Arc::new(table)));
        Tables::of(self.tables.iter().cloned().chain(more).collect())
    }

    fn of(mut tables: Vec<(Material, Arc<EndingTable>)>) -> Tables {
        tables.sort_by_key(|&(material, _)| (material.signature(), material));
        let men = tables.iter().map(|(material, _)| material.men()).max().unwrap_or(0);
        Tables { tables: tables.into(), men }
    }
}

impl PartialEq for Tables {
    fn eq(&self, other: &Tables) -> bool {
        Arc::ptr_eq(&self.tables, &other.tables) || self.fingerprint() == other.fingerprint()
    }
}

impl Eq for Tables {}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.tables.iter().map(|(it, _)| it.table_name())).finish()
    }
}

/// A row as it was before `symmetry` was applied to its placement.
pub(crate) fn reflected(row: &Row, symmetry: Symmetry) -> Row {
    if symmetry == Symmetry::IDENTITY {
        return *row;
    }
    std::array::from_fn(|at| row[symmetry.square(Square::from_index(at)).index()])
}

/// The black king is the table's white one, so each of its squares lies in a row of its own.
fn row_with_colors_swapped(
    table: &EndingTable,
    placement: &Placement,
    turn: Color,
    kings: Bitboard,
) -> Row {
    let (index, mut values) = (table.index(), [NONE; 64]);
    let turned = |piece: Piece| placement.squares_of(piece).relative_to(Color::Black);
    let other_king = turned(WHITE_KING).first().expect("White has a king");
    let digit = index.men().iter().take_while(|man| man.role != Role::King).count();
    let mut squares = index.arrange(|piece| turned(Piece { color: !piece.color, ..piece }));
    for king in kings {
        squares[digit] = king.relative_to(Color::Black);
        let (row, symmetry) = index.locate(squares);
        values[king.index()] = table.row(!turn, row)[symmetry.square(other_king).index()];
    }
    values
}
