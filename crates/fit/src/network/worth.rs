//! What a model makes of each piece on each square, measured by taking the piece away.

use berolina_engine::Model;
use berolina_io::Random;
use berolina_rules::{Board, Color, Piece, Position, Role, Square};
use serde::{Deserialize, Serialize};

use crate::network::dataset::Dataset;
use crate::network::sample::Sample;
use crate::network::shuffle::Shuffle;

/// The most positions that are measured, and how many at a time.
const POSITIONS: usize = 20_000;
const AT_A_TIME: usize = 1000;
/// A square on which a piece stood less often has no figure.
const ENOUGH: u64 = 10;

/// The average worth of each piece on each square, in centipawns: how far the evaluation falls when
/// the piece is taken off the board, over positions of real games. A king is instead moved to a
/// random empty square.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worth {
    /// The total fall and the number of positions, by army, role and square.
    sums: Vec<(i64, u64)>,
}

impl Worth {
    /// Measures `model`, linear or a network, on positions of `data`. The same data always gives the
    /// same positions.
    pub fn measure(model: &Model, data: &Dataset) -> Worth {
        let armies = if data.variant.is_symmetric() { 1 } else { 2 };
        let mut worth = Worth { sums: vec![(0, 0); armies * Role::ALL.len() * 64] };
        let samples = &data.training.samples;
        let (shuffle, mut random) = (Shuffle::new(samples.len(), 0), Random::new(0, 0));
        let mut chosen: Vec<Sample> =
            (0..samples.len().min(POSITIONS)).map(|index| samples[shuffle.at(index)]).collect();
        chosen.sort_by_key(|sample| sample.is_swapped);

        let orders = [data.variant.clone(), data.variant.swapped()];
        for samples in chosen.chunks(AT_A_TIME) {
            let (mut positions, mut removals) = (Vec::new(), Vec::new());
            for sample in samples {
                let ((board, turn), swapped) = (sample.board(), usize::from(sample.is_swapped));
                let quiet = |board: &Board| {
                    Position::from_board(&orders[swapped], board, turn)
                        .ok()
                        .filter(|it| !it.in_check())
                };
                let Some(whole) = quiet(&board) else { continue };
                let before = positions.len();
                positions.push(whole);
                for square in board.occupied() {
                    let Some(man) = board.piece_at(square) else { continue };
                    if let Some(changed) =
                        without(board, square, man, &mut random).and_then(|it| quiet(&it))
                    {
                        let army = (man.color as usize ^ swapped) % armies;
                        let place = place(army, man.role, square.relative_to(man.color));
                        removals.push((place, man.color, before, positions.len()));
                        positions.push(changed);
                    }
                }
            }
            let for_white = model.evaluate_all(&positions);
            for (place, color, before, after) in removals {
                let (total, count) = &mut worth.sums[place];
                *total += i64::from((for_white[before] - for_white[after]) * color.pick(1, -1));
                *count += 1;
            }
        }
        worth
    }

    /// The worth on one square, as White sees it, if the piece stood there often enough.
    pub(crate) fn on(&self, army: usize, role: Role, square: Square) -> Option<f64> {
        mean(self.sums.get(place(army, role, square)).into_iter())
    }

    /// The worth over all squares, each counted as often as the piece stood on it.
    pub(crate) fn overall(&self, army: usize, role: Role) -> Option<f64> {
        mean(Square::all().filter_map(|square| self.sums.get(place(army, role, square))))
    }
}

fn place(army: usize, role: Role, square: Square) -> usize {
    (army * Role::ALL.len() + role as usize) * 64 + square.index()
}

fn mean<'a>(sums: impl Iterator<Item = &'a (i64, u64)>) -> Option<f64> {
    let (total, count) = sums.fold((0, 0), |all, one| (all.0 + one.0, all.1 + one.1));
    (count >= ENOUGH).then(|| total as f64 / count as f64)
}

/// The board without the man on `square`, unless that bares a king: those endings go by rule.
fn without(mut board: Board, square: Square, man: Piece, random: &mut Random) -> Option<Board> {
    if man.role == Role::King {
        let empty: Vec<Square> = (!board.occupied()).into_iter().collect();
        board.set(*random.choose(&empty)?, Some(man));
    }
    board.set(square, None);
    Color::ALL.iter().all(|&color| board.by_color(color).several()).then_some(board)
}
