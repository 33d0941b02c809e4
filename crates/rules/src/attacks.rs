//! The squares that pieces attack. For pawns, see [`PawnKind`](crate::PawnKind).
//!
//! Sliders use kindergarten bitboards: a multiplication gathers the six inner squares of a line
//! into an index. The tables take 8 KB, so they stay in the first-level cache, and the compiler
//! builds them from plain ray walks.

use crate::{Bitboard, Role, Square};

type Step = (i8, i8);

const KNIGHT_STEPS: [Step; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const KING_STEPS: [Step; 8] =
    [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

const A_FILE: u64 = Bitboard::file(0).0;
const B_FILE: u64 = Bitboard::file(1).0;
/// Multiplying by the diagonal from c2 to h7 moves a2 to a7 into the top six bits.
const C2_H7: u64 = 0x0080_4020_1008_0400;

/// The squares from `from` along `step`, up to and including the first occupied one.
const fn ray(from: Square, step: Step, occupied: u64) -> u64 {
    let (mut reached, mut square) = (0, from);
    while let Some(next) = square.offset(step.0, step.1) {
        reached |= Bitboard::of(next).0;
        if Bitboard(occupied).contains(next) {
            break;
        }
        square = next;
    }
    reached
}

const fn both_rays(from: Square, step: Step, occupied: u64) -> u64 {
    ray(from, step, occupied) | ray(from, (-step.0, -step.1), occupied)
}

/// The squares reached from each square along any of `steps`, with `occupied` in the way.
const fn reach_table(steps: &[Step], occupied: u64) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut i = 0;
    while i < 64 * steps.len() {
        table[i % 64].0 |= ray(Square::from_index(i % 64), steps[i / 64], occupied);
        i += 1;
    }
    table
}

static KNIGHT: [Bitboard; 64] = reach_table(&KNIGHT_STEPS, !0);
static KING: [Bitboard; 64] = reach_table(&KING_STEPS, !0);
static RISING: [Bitboard; 64] = reach_table(&[(1, 1), (-1, -1)], 0);
static FALLING: [Bitboard; 64] = reach_table(&[(1, -1), (-1, 1)], 0);

/// For a king's square: where an enemy piece must stand to attack a square next to it.
#[derive(Clone, Copy)]
pub(crate) struct Approaches {
    pub(crate) knight: Bitboard,
    pub(crate) diagonal: Bitboard,
    pub(crate) straight: Bitboard,
}

static APPROACHES: [Approaches; 64] = {
    let none = Bitboard::EMPTY;
    let mut table = [Approaches { knight: none, diagonal: none, straight: none }; 64];
    let mut i = 0;
    while i < 64 * 8 {
        let (files, ranks) = KING_STEPS[i % 8];
        if let Some(next) = Square::from_index(i / 8).offset(files, ranks) {
            let approaches = &mut table[i / 8];
            approaches.knight.0 |= KNIGHT[next.index()].0;
            approaches.diagonal.0 |= RISING[next.index()].0 | FALLING[next.index()].0;
            approaches.straight.0 |= both_rays(next, (1, 0), 0) | both_rays(next, (0, 1), 0);
        }
        i += 1;
    }
    table
};

#[inline(always)]
pub(crate) fn approaches(king: Square) -> &'static Approaches {
    &APPROACHES[king.index()]
}

/// By file and inner occupancy: the files that a slider reaches, repeated on every rank.
static FILES_REACHED: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut i = 0;
    while i < 8 * 64 {
        let (file, inner) = (i / 64, i % 64);
        let from = Square::new(file as u8, 0);
        table[file][inner] = both_rays(from, (1, 0), (inner as u64) << 1) * A_FILE;
        i += 1;
    }
    table
};

/// By rank and inner occupancy: what a slider on the a-file reaches along it.
static RANKS_REACHED: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut i = 0;
    while i < 8 * 64 {
        let (rank, inner) = (i / 64, i as u64 % 64);
        let (mut occupied, mut bit) = (0, 0);
        while bit < 6 {
            occupied |= (inner >> bit & 1) << (8 * (bit + 1));
            bit += 1;
        }
        table[rank][a_file_index(occupied)] =
            both_rays(Square::new(0, rank as u8), (0, 1), occupied);
        i += 1;
    }
    table
};

/// By two squares: the ray from the first through the second, or the part strictly between them.
const fn pair_table(stop_at_second: bool) -> [[Bitboard; 64]; 64] {
    let mut table = [[Bitboard::EMPTY; 64]; 64];
    let mut i = 0;
    while i < 64 * 8 {
        let (from, step) = (Square::from_index(i / 8), KING_STEPS[i % 8]);
        let whole = ray(from, step, 0);
        let (mut square, mut passed) = (from, 0);
        while let Some(next) = square.offset(step.0, step.1) {
            table[from.index()][next.index()].0 = if stop_at_second { passed } else { whole };
            passed |= Bitboard::of(next).0;
            square = next;
        }
        i += 1;
    }
    table
}

static BETWEEN: [[Bitboard; 64]; 64] = pair_table(true);
static RAY_THROUGH: [[Bitboard; 64]; 64] = pair_table(false);

#[inline(always)]
const fn a_file_index(occupied: u64) -> usize {
    ((occupied & A_FILE).wrapping_mul(C2_H7) >> 58) as usize
}

/// Attacks along a line that has at most one square on each file.
#[inline(always)]
fn along(line: Bitboard, from: Square, occupied: Bitboard) -> Bitboard {
    let inner = (line & occupied).0.wrapping_mul(B_FILE) >> 58;
    line & Bitboard(FILES_REACHED[from.file() as usize][inner as usize])
}

/// The squares that a knight attacks.
#[inline(always)]
pub fn knight(from: Square) -> Bitboard {
    KNIGHT[from.index()]
}

/// The squares that a king attacks.
#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    KING[from.index()]
}

/// The squares that a bishop attacks, the first occupied one of each ray included.
#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    along(rising_diagonal(from), from, occupied) | along(falling_diagonal(from), from, occupied)
}

/// The squares that a rook attacks, the first occupied one of each ray included.
#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (from.file() as usize, from.rank() as usize);
    let inner = (occupied.0 >> (8 * rank + 1)) as usize & 63;
    let on_rank = (FILES_REACHED[file][inner] & 0xFF) << (8 * rank);
    let on_file = RANKS_REACHED[rank][a_file_index(occupied.0 >> file)] << file;
    Bitboard(on_rank | on_file)
}

/// The squares that a piece attacks; none for a pawn, whose attacks depend on its kind.
#[inline(always)]
pub fn piece(role: Role, from: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => Bitboard::EMPTY,
        Role::Knight => knight(from),
        Role::Bishop => bishop(from, occupied),
        Role::Rook => rook(from, occupied),
        Role::Queen => bishop(from, occupied) | rook(from, occupied),
        Role::King => king(from),
    }
}

/// The squares strictly between two squares of one line; none if they share no line.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    BETWEEN[a.index()][b.index()]
}

/// The ray that leaves `from` and passes through `through`; none if they share no line.
#[inline(always)]
pub(crate) fn ray_through(from: Square, through: Square) -> Bitboard {
    RAY_THROUGH[from.index()][through.index()]
}

/// The other squares of the diagonal that runs like a1 to h8.
#[inline(always)]
pub(crate) fn rising_diagonal(square: Square) -> Bitboard {
    RISING[square.index()]
}

/// The other squares of the diagonal that runs like a8 to h1.
#[inline(always)]
pub(crate) fn falling_diagonal(square: Square) -> Bitboard {
    FALLING[square.index()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::zobrist::scramble;

    #[test]
    fn slider_tables_agree_with_ray_walks() {
        for seed in 0..200 {
            let occupied = scramble(seed) & scramble(seed + 1000);
            for from in Square::all() {
                let walk = |a, b| both_rays(from, a, occupied) | both_rays(from, b, occupied);
                assert_eq!(rook(from, Bitboard(occupied)).0, walk((1, 0), (0, 1)));
                assert_eq!(bishop(from, Bitboard(occupied)).0, walk((1, 1), (1, -1)));
            }
        }
    }
}
