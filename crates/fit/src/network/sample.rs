//! A training position in 32 bytes, and the network inputs that it unpacks to.

use berolina_engine::network::inputs::{self, input, views};
use berolina_engine::network::{CENTIPAWNS_PER_UNIT, Layout};
use berolina_io::derive_seed;
use berolina_records::LabelledPosition;
use berolina_rules::{Bitboard, Board, ByColor, Color, Position, Role, Square, Variant};

const MAX_MEN: usize = 32;

/// The expected score at an evaluation, in the network's own unit.
pub(crate) fn logistic(units: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-units))
}

fn in_units(centipawns: i32) -> f32 {
    centipawns as f32 / CENTIPAWNS_PER_UNIT as f32
}

/// A position and its labels, which are all for the side to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    occupied: u64,
    /// Four bits for each man, from a1 on: its input divided by 64.
    men: [u64; 2],
    /// The view of the side to move, and then the other's.
    views: [u8; 2],
    /// The expected score to learn, where `u16::MAX` is a win.
    target: u16,
    /// The linear base's evaluation, in centipawns.
    base: i16,
    half_points: u8,
    /// Whether White has the network's second army.
    pub(crate) is_swapped: bool,
}

const _: () = assert!(size_of::<Sample>() == 32);

impl Sample {
    pub(crate) fn new(
        labelled: &LabelledPosition,
        armies: ByColor<usize>,
        base: i32,
        score_share: f64,
    ) -> Sample {
        let (board, us) = (labelled.position.board(), labelled.position.turn());
        let mut men = [0; 2];
        let pieces = board.occupied().into_iter().filter_map(|at| Some((at, board.piece_at(at)?)));
        for (index, (square, man)) in pieces.enumerate() {
            let plane = input(armies, man.color, man.role, square) / 64;
            men[index / 16] |= u64::from(plane) << (4 * (index % 16));
        }
        let result = us.pick(labelled.result, 1.0 - labelled.result);
        let target = labelled.score.map_or(result, |for_white| {
            let expected = logistic(in_units(for_white) * us.pick(1.0, -1.0));
            score_share * f64::from(expected) + (1.0 - score_share) * result
        });
        let views = views(&labelled.position);
        Sample {
            occupied: board.occupied().0,
            men,
            views: [views[us] as u8, views[!us] as u8],
            target: (target * f64::from(u16::MAX) + 0.5) as u16,
            base: base as i16,
            half_points: (2.0 * result + 0.5) as u8,
            is_swapped: armies[Color::White] == 1,
        }
    }

    #[inline(always)]
    pub(crate) fn men(&self) -> usize {
        self.occupied.count_ones() as usize
    }

    /// The men, and the side to move.
    pub(crate) fn board(&self) -> (Board, Color) {
        let (features, mut board) = (self.unpack(), Board::EMPTY);
        for &input in features.inputs() {
            let (square, man) = inputs::man(input ^ u16::from(self.views[0]));
            board.set(square, Some(man));
        }
        (board, inputs::viewer(self.views[0].into()))
    }

    /// The position, without its rights to castle and to take en passant.
    pub(crate) fn position(&self, variant: &Variant) -> Option<Position> {
        let (board, turn) = self.board();
        let swapped = self.is_swapped.then(|| variant.swapped());
        Position::from_board(swapped.as_ref().unwrap_or(variant), &board, turn).ok()
    }

    /// The squared error of an evaluation for the side to move, in centipawns.
    pub(crate) fn squared_error(&self, centipawns: i32) -> f64 {
        f64::from(logistic(in_units(centipawns)) - self.unpack().target).powi(2)
    }

    /// Takes a share of the target from an evaluation for the side to move, in centipawns.
    pub(crate) fn blend(&mut self, centipawns: i32, share: f32) {
        let taught = logistic(in_units(centipawns)) * f32::from(u16::MAX);
        self.target = (share * taught + (1.0 - share) * f32::from(self.target) + 0.5) as u16;
    }

    /// Folds the sample into a running hash.
    pub(crate) fn digest(&self, hash: u64) -> u64 {
        let labels = u64::from(self.target) << 16 | u64::from(self.base as u16);
        derive_seed(hash ^ self.occupied ^ labels, self.men[0] ^ self.men[1].rotate_left(1))
    }

    #[inline(always)]
    pub(crate) fn unpack(&self) -> Features {
        let (mut inputs, mut on_plane) = ([0; MAX_MEN], [0; 16]);
        let mut men = u128::from(self.men[1]) << 64 | u128::from(self.men[0]);
        for (input, square) in inputs.iter_mut().zip(Bitboard(self.occupied)) {
            *input = (64 * (men as u16 & 15) + square.index() as u16) ^ u16::from(self.views[0]);
            on_plane[usize::from(*input / 64) % 16] = *input;
            men >>= 4;
        }
        let (kings, to_other_view) =
            (2 * Role::King as usize, u16::from(self.views[0] ^ self.views[1]));
        let kings = [on_plane[kings], on_plane[kings + 1] ^ to_other_view];
        Features {
            inputs,
            kings: kings.map(|input| Square::from_index(usize::from(input % 64))),
            men: self.men() as u8,
            half_points: self.half_points,
            to_other_view,
            base: in_units(self.base.into()),
            target: f32::from(self.target) / f32::from(u16::MAX),
        }
    }
}

/// A [`Sample`], ready for the network.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features {
    inputs: [u16; MAX_MEN],
    /// The square of each side's king as it sees it, the side to move first.
    kings: [Square; 2],
    men: u8,
    pub(crate) half_points: u8,
    /// What turns each input into the other side's, by exclusive or.
    pub(crate) to_other_view: u16,
    /// The linear base's evaluation, in the network's unit.
    pub(crate) base: f32,
    pub(crate) target: f32,
}

impl Features {
    /// The inputs of the side to move, one for each man.
    #[inline(always)]
    pub(crate) fn inputs(&self) -> &[u16] {
        &self.inputs[..usize::from(self.men)]
    }

    /// For each man, its row for the side to move and its row for the other.
    #[inline(always)]
    pub(crate) fn rows(&self, layout: &Layout) -> impl Iterator<Item = [usize; 2]> {
        let (ours, theirs) = (layout.first_row(self.kings[0]), layout.first_row(self.kings[1]));
        let to_other_view = self.to_other_view;
        self.inputs().iter().map(
            #[inline(always)]
            move |&input| [ours + usize::from(input), theirs + usize::from(input ^ to_other_view)],
        )
    }

    /// The output that the number of men chooses.
    #[inline(always)]
    pub(crate) fn bucket(&self) -> usize {
        inputs::bucket(self.men.into())
    }
}
