//! A check of the tables that shares nothing with the solver but the rules.
//!
//! It sets up each position on a board, plays each legal move, and probes as any user does. If
//! every verdict follows from those of its successors, and mates and stalemates are right, then by
//! induction on the distance to mate every verdict is right.
//!
//! Some twenty moves lead to each position, so the answer to each probe is remembered, under a
//! numbering of the verifier's own that knows no symmetry.

mod memo;

use berolina_io::Control;
use berolina_rules::{Bitboard, Board, Color, Cpu, Move, Piece, Position, Role, Square, Variant};
use rayon::prelude::*;

use crate::{Error, Material, Tables, Verdict};
use memo::{Memo, Rank};

/// Checks every position of one of a variant's endings against its successors, on the threads of
/// rayon's current pool. Returns how many it checked, which is about one for all the reflections of
/// each.
///
/// ```
/// use berolina_endings::{Material, Tables, verify};
/// use berolina_io::Control;
/// use berolina_rules::Variant;
///
/// let (variant, control) = (Variant::berolina(), Control::default());
/// let ending = Material::parse("KPvK", &variant)?;
/// let checked = verify(&Tables::solve(ending, &control)?, &variant, ending, &control)?;
/// assert_eq!(2 * checked, 165_326 + 168_024);
/// # Ok::<(), berolina_endings::Error>(())
/// ```
pub fn verify(
    tables: &Tables,
    variant: &Variant,
    material: Material,
    control: &Control,
) -> Result<u64, Error> {
    let [white_king, black_king] = Color::ALL.map(|color| Piece { color, role: Role::King });
    let (pawns, pieces): (Vec<_>, Vec<_>) = material.pieces().partition(|it| it.role == Role::Pawn);
    let men = [pawns, vec![white_king], pieces, vec![black_king]].concat();

    // The rules are symmetric, so the first man need only stand on a part of the board.
    let is_enough = |at: &Square| at.file() < 4 && (material.pawns() > 0 || at.rank() <= at.file());
    let firsts: Vec<Square> = squares_for(men[0]).into_iter().filter(is_enough).collect();
    let (cpu, memo) = (Cpu::detect(), Memo::new(1 + 6 * men.len()));
    let verifier = Verifier { tables, variant, material, control, cpu, memo };
    let counts = firsts.into_par_iter().with_max_len(1).map(|first| {
        let mut setup = Setup { board: Board::EMPTY, number: 0, shifts: [0; 64] };
        verifier.place(&mut setup, &men, Bitboard::of(first))
    });
    counts.sum()
}

struct Verifier<'a> {
    tables: &'a Tables,
    variant: &'a Variant,
    material: Material,
    control: &'a Control,
    cpu: Cpu,
    memo: Memo,
}

/// Some men on a board.
struct Setup {
    board: Board,
    /// Six bits for each man's square, above one that is left for the side to move.
    number: usize,
    /// For each occupied square, where its man's bits are.
    shifts: [u8; 64],
}

impl Verifier<'_> {
    /// Checks every way to add these men to the board, with the first on one of `squares`.
    fn place(&self, setup: &mut Setup, men: &[Piece], squares: Bitboard) -> Result<u64, Error> {
        let Some((&man, rest)) = men.split_first() else {
            return Color::ALL.into_iter().map(|turn| self.check(setup, turn)).sum();
        };
        self.control.check()?;
        let (twins, number) = (setup.board.pieces(man.color, man.role), setup.number);
        let squares = (squares & squares_for(man) & !setup.board.occupied()).into_iter();
        let shift = 1 + 6 * rest.len() as u8;
        let mut checked = 0;
        for square in squares.filter(|&square| twins.into_iter().all(|twin| twin < square)) {
            setup.board.set(square, Some(man));
            setup.number = number | square.index() << shift;
            setup.shifts[square.index()] = shift;
            checked += self.place(setup, rest, Bitboard::ALL)?;
            setup.board.set(square, None);
        }
        setup.number = number;
        Ok(checked)
    }

    fn check(&self, setup: &Setup, turn: Color) -> Result<u64, Error> {
        let Ok(position) = Position::from_board(self.variant, &setup.board, turn) else {
            return Ok(0);
        };
        let number = setup.number | turn as usize;
        let stored = self.memo.get_or(number, || self.tables.probe(&position)).verdict();
        let derived = self.cpu.run(
            #[inline(always)]
            || self.by_moves(&position, number, &setup.shifts),
        );
        if stored.is_some() && stored == derived {
            return Ok(1);
        }
        let [stored, derived] = [stored, derived]
            .map(|verdict| verdict.map_or("nothing".to_owned(), |verdict| verdict.to_string()));
        Err(Error::Wrong { material: self.material, fen: position.fen(), stored, derived })
    }

    /// The verdict that follows from the successors', if the tables have them all.
    #[inline(always)]
    fn by_moves(&self, position: &Position, number: usize, shifts: &[u8; 64]) -> Option<Verdict> {
        let board = position.board();
        let (pawns, occupied) = (board.by_role(Role::Pawn), board.occupied());
        // The best move leaves the opponent the worst verdict.
        let (mut worst, mut can_move) = (Rank::HIGHEST, false);
        position.for_each_move(
            #[inline(always)]
            |mv| {
                let probe = || self.probe_after(position, mv);
                // These may change the ending, or give a right to take en passant.
                let reply = if pawns.contains(mv.from()) || occupied.contains(mv.to()) {
                    Rank::of(probe())
                } else {
                    let step = (mv.from().index() ^ mv.to().index()) << shifts[mv.from().index()];
                    self.memo.get_or(number ^ step ^ 1, probe)
                };
                (worst, can_move) = (worst.min(reply), true);
            },
        );
        let stuck =
            if position.loses_if_stuck() { Verdict::Loss { plies: 0 } } else { Verdict::Draw };
        if can_move { worst.verdict().map(Verdict::for_mover) } else { Some(stuck) }
    }

    #[inline(never)]
    fn probe_after(&self, position: &Position, mv: Move) -> Option<Verdict> {
        self.tables.probe(&position.play(mv))
    }
}

fn squares_for(man: Piece) -> Bitboard {
    let edges = Bitboard::rank(Color::White, 0) | Bitboard::rank(Color::Black, 0);
    !edges.only_if(man.role == Role::Pawn)
}

#[cfg(test)]
mod tests {
    use berolina_rules::ByColor;

    use super::*;
    use crate::table::EndingTable;

    #[test]
    fn one_wrong_distance_is_found() {
        let (variant, control) = (Variant::chess(), Control::default());
        let material = Material::parse("KRvK", &variant).unwrap();
        let sound = Tables::solve(material, &control).unwrap();
        let (table, _) = sound.find(material).unwrap();
        let index = table.index();
        let mut values: ByColor<Vec<_>> =
            ByColor::from_fn(|turn| (0..index.rows()).map(|row| *table.row(turn, row)).collect());

        // The king on b1 and the rook on c3, against a king on h8.
        values[Color::White][64 + 18][63] -= 1;
        let spoilt =
            Tables::default().with(vec![EndingTable::new(index, values, crate::table::UNPACKED)]);
        assert!(verify(&sound, &variant, material, &control).is_ok());
        assert!(matches!(verify(&spoilt, &variant, material, &control), Err(Error::Wrong { .. })));
    }
}
