//! The hidden layer's sums along a line of play, brought up to date only when they are needed.

use berolina_rules::{Bitboard, ByColor, Color, Move, Position, Role, Square};

use super::inputs::{self, input};
use super::matrix::{Block, Layout, Matrix};
use super::simd::Arithmetic;
use crate::score::MAX_PLY;

/// The inputs that a move turns on and off, as White sees them.
#[derive(Clone, Copy)]
enum Change {
    None,
    Quiet { to: u16, from: u16 },
    Capture { to: u16, from: u16, victim: u16 },
    Castling { to: [u16; 2], from: [u16; 2] },
}

impl Change {
    /// Makes the last accumulator of `sums` from the one before, and shows `each` its blocks.
    #[inline(always)]
    fn apply(
        self,
        sums: &mut [Block],
        (matrix, view): (&Matrix, View),
        arithmetic: impl Arithmetic,
        mut each: impl FnMut(usize, Block),
    ) {
        let (width, row) = (matrix.width(), |input: u16| matrix.row(view.row(input)));
        match self {
            Change::None => {
                for (index, &block) in sums[sums.len() - width..].iter().enumerate() {
                    each(index, block);
                }
            }
            Change::Quiet { to, from } => {
                update((sums, width), [row(to)], [row(from)], arithmetic, each);
            }
            Change::Capture { to, from, victim } => {
                update((sums, width), [row(to)], [row(from), row(victim)], arithmetic, each);
            }
            Change::Castling { to, from } => {
                update((sums, width), to.map(row), from.map(row), arithmetic, each);
            }
        }
    }
}

/// What turns an input, as White sees it, into one side's row of the matrix.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct View {
    /// See [`inputs::view`].
    flip: u16,
    first_row: u16,
}

impl View {
    #[inline(always)]
    fn new(layout: &Layout, color: Color, king: Square) -> View {
        let first_row = layout.first_row(king.relative_to(color)) as u16;
        View { flip: inputs::view(color, king), first_row }
    }

    #[inline(always)]
    fn row(self, input: u16) -> usize {
        usize::from(self.first_row + (input ^ self.flip))
    }
}

/// One position of the line.
#[derive(Clone, Copy)]
struct Ply {
    /// How it differs from the one before.
    change: Change,
    views: ByColor<View>,
    /// Whether each side's accumulator is up to date.
    is_current: ByColor<bool>,
}

/// The last accumulator that was rebuilt for one view, and the men that it counts. When a king
/// crosses the middle or leaves its bucket every input changes, but few men have moved since it was
/// last there.
#[derive(Clone)]
struct Rebuilt {
    men: ByColor<[Bitboard; Role::ALL.len()]>,
    sums: Vec<Block>,
}

pub(super) struct Accumulators {
    matrix: Matrix,
    armies: ByColor<usize>,
    line: Box<[Ply; MAX_PLY + 1]>,
    ply: usize,
    /// For each side, one accumulator for each ply.
    sums: ByColor<Vec<Block>>,
    /// For each side and bucket, with its king on the queen's side and on the king's.
    rebuilt: ByColor<Vec<[Rebuilt; 2]>>,
}

impl Accumulators {
    pub(super) fn new(matrix: Matrix, armies: ByColor<usize>) -> Accumulators {
        let empty = Rebuilt {
            men: ByColor::from_fn(|_| [Bitboard::EMPTY; Role::ALL.len()]),
            sums: matrix.row(matrix.layout.bias_row()).to_vec(),
        };
        let root = Ply {
            change: Change::None,
            views: ByColor::from_fn(|_| View::default()),
            is_current: ByColor::new(false, false),
        };
        let buckets = matrix.layout.king_buckets().count();
        Accumulators {
            armies,
            line: crate::memory::boxed_array(root),
            ply: 0,
            sums: ByColor::from_fn(|_| vec![Block::default(); (MAX_PLY + 1) * matrix.width()]),
            rebuilt: ByColor::from_fn(|_| vec![[empty.clone(), empty.clone()]; buckets]),
            matrix,
        }
    }

    /// Starts a new line at `root`.
    #[inline(always)]
    pub(super) fn reset(&mut self, root: &Position, arithmetic: impl Arithmetic) {
        self.ply = 0;
        for color in Color::ALL {
            self.line[0].views[color] = View::new(&self.matrix.layout, color, root.king(color));
            self.rebuild(color, root, arithmetic);
        }
    }

    /// Extends the line, which ends in `position`, by `mv`.
    #[inline(always)]
    pub(super) fn push(&mut self, position: &Position, mv: Move) {
        let (us, role, armies) = (position.turn(), position.mover(mv), self.armies);
        let from = input(armies, us, role, mv.from());
        let to = input(armies, us, mv.promotion().unwrap_or(role), mv.landing());
        let change = if let Some(victim) = position.captured(mv) {
            let square = position.en_passant_pawn().filter(|_| mv.is_en_passant());
            let victim = input(armies, !us, victim, square.unwrap_or(mv.to()));
            Change::Capture { to, from, victim }
        } else if let Some((rook_from, rook_to)) = mv.castling_rook() {
            let rook = |square| input(armies, us, Role::Rook, square);
            Change::Castling { to: [to, rook(rook_to)], from: [from, rook(rook_from)] }
        } else {
            Change::Quiet { to, from }
        };
        let views = self.line[self.ply].views;
        self.ply += 1;
        let next = &mut self.line[self.ply];
        *next = Ply { change, views, is_current: ByColor::new(false, false) };
        if role == Role::King {
            next.views[us] = View::new(&self.matrix.layout, us, mv.landing());
        }
    }

    /// Takes back the line's last move.
    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.ply -= 1;
    }

    /// The output layer's sum for `position`, which ends the line.
    #[inline(always)]
    pub(super) fn output(&mut self, position: &Position, arithmetic: impl Arithmetic) -> i64 {
        let bucket = inputs::bucket(position.board().occupied().count());
        let (first_row, mut sum) = (self.matrix.layout.output_row(bucket), arithmetic.zero());
        for color in Color::ALL {
            let change = self.catch_up(color, position, arithmetic);
            let weights = self.matrix.row(first_row + usize::from(color != position.turn()));
            let (sums, view) = (&mut self.sums[color], self.line[self.ply].views[color]);
            let end = (self.ply + 1) * self.matrix.width();
            // The last move is made while its neurons are in registers.
            change.apply(
                &mut sums[..end],
                (&self.matrix, view),
                arithmetic,
                #[inline(always)]
                |index, neurons| sum = arithmetic.activate(sum, neurons, weights[index]),
            );
        }
        arithmetic.total(sum)
    }

    /// Replays the moves since `color`'s accumulator was last current, as the root's always is.
    /// It leaves the last one to the caller.
    #[inline(always)]
    fn catch_up(
        &mut self,
        color: Color,
        position: &Position,
        arithmetic: impl Arithmetic,
    ) -> Change {
        let (view, mut current) = (self.line[self.ply].views[color], self.ply);
        while !self.line[current].is_current[color] {
            current -= 1;
            if self.line[current].views[color] != view {
                self.rebuild(color, position, arithmetic);
                return Change::None;
            }
        }
        for ply in current + 1..self.ply + 1 {
            let Ply { change, is_current, .. } = &mut self.line[ply];
            is_current[color] = true;
            if ply == self.ply {
                return *change;
            }
            let sums = &mut self.sums[color][..(ply + 1) * self.matrix.width()];
            change.apply(sums, (&self.matrix, view), arithmetic, |_, _| ());
        }
        Change::None
    }

    /// Computes `viewer`'s accumulator for the end of the line without the earlier ones.
    #[inline(always)]
    fn rebuild(&mut self, viewer: Color, position: &Position, arithmetic: impl Arithmetic) {
        let (view, width) = (self.line[self.ply].views[viewer], self.matrix.width());
        let bucket =
            self.matrix.layout.king_buckets().of(position.king(viewer).relative_to(viewer));
        let rebuilt = &mut self.rebuilt[viewer][bucket][usize::from(view.flip & 1)];
        for color in Color::ALL {
            for role in Role::ALL {
                let now = position.board().pieces(color, role);
                let then = std::mem::replace(&mut rebuilt.men[color][role as usize], now);
                let row =
                    |square| self.matrix.row(view.row(input(self.armies, color, role, square)));
                for square in now & !then {
                    for (sum, &weights) in rebuilt.sums.iter_mut().zip(row(square)) {
                        *sum = arithmetic.add(*sum, weights);
                    }
                }
                for square in then & !now {
                    for (sum, &weights) in rebuilt.sums.iter_mut().zip(row(square)) {
                        *sum = arithmetic.sub(*sum, weights);
                    }
                }
            }
        }
        self.sums[viewer][self.ply * width..][..width].copy_from_slice(&rebuilt.sums);
        self.line[self.ply].is_current[viewer] = true;
    }
}

/// Sets the last `width` blocks to those before them, plus the rows `added` and less the rows
/// `removed`.
#[inline(always)]
fn update<const ADDED: usize, const REMOVED: usize>(
    (sums, width): (&mut [Block], usize),
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
    arithmetic: impl Arithmetic,
    mut each: impl FnMut(usize, Block),
) {
    let start = sums.len() - 2 * width;
    let (before, after) = sums[start..].split_at_mut(width);
    let after = &mut after[..width];
    for index in 0..width {
        let mut sum = before[index];
        for row in added {
            sum = arithmetic.add(sum, row[index]);
        }
        for row in removed {
            sum = arithmetic.sub(sum, row[index]);
        }
        after[index] = sum;
        each(index, sum);
    }
}
