//! The likelihood of the ratings, and their sandwich standard errors.
//!
//! Most players never meet, so the fit works on the list of those who did. Only the errors need a
//! dense matrix, which is inverted once.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use nalgebra::{DMatrix, DVector, SVector};
use rayon::prelude::*;

use super::{Game, Strength};
use crate::Error;
use crate::elo::{ELO_PER_LOGIT, logistic};
use crate::newton::{add_outer, factor, maximize};
use crate::normal::Z_95;

/// The columns of the inverse that are found together. They share each pass over a matrix that
/// fits in no cache.
const BLOCK: usize = 16;

/// A logistic regression with a parameter for each player, and a last one for White's advantage.
pub(super) struct Model<'a> {
    games: &'a [Game],
    encounters: Vec<Encounter>,
    /// 1 for each parameter that is fitted, and 0 for one that stays at its start: an anchor, the
    /// first player of a group without one, a player in no group, and an advantage that the games
    /// cannot fix.
    free: DVector<f64>,
    start: DVector<f64>,
    advantage: usize,
    cancel: &'a AtomicBool,
}

/// All the games of two players with the same colours.
struct Encounter {
    white: usize,
    black: usize,
    games: f64,
    white_points: f64,
}

/// What the games of two players add to the variance of the gradient of the log-likelihood: the
/// parts for the gap between them, for White's advantage, and for the product of the two.
#[derive(Default)]
struct Spread {
    gap: f64,
    advantage: f64,
    both: f64,
}

pub(super) struct Solution<'a> {
    model: Model<'a>,
    values: DVector<f64>,
    /// The inverse of the information, with zeros for the parameters that are not free.
    inverse: DMatrix<f64>,
    spreads: Vec<((usize, usize), Spread)>,
}

/// The mean of some players' ratings, from which the others are measured.
pub(super) struct Origin {
    value: f64,
    influence: DVector<f64>,
}

impl<'a> Model<'a> {
    pub(super) fn new(
        players: usize,
        groups: &[Vec<usize>],
        anchors: &[(usize, f64)],
        games: &'a [Game],
        with_advantage: bool,
        cancel: &'a AtomicBool,
    ) -> Self {
        let mut free = DVector::zeros(players + 1);
        for members in groups {
            let is_anchored = anchors.first().is_some_and(|(player, _)| members.contains(player));
            members[usize::from(!is_anchored)..].iter().for_each(|&player| free[player] = 1.0);
        }
        let mut start = DVector::zeros(players + 1);
        for &(player, elo) in anchors {
            (free[player], start[player]) = (0.0, (elo - anchors[0].1) / ELO_PER_LOGIT);
        }
        free[players] = f64::from(u8::from(with_advantage));
        let mut encounters = BTreeMap::new();
        for &Game { white, black, white_score, weight, .. } in games {
            let none = Encounter { white, black, games: 0.0, white_points: 0.0 };
            let encounter = encounters.entry((white, black)).or_insert(none);
            encounter.games += weight;
            encounter.white_points += weight * white_score;
        }
        let encounters = encounters.into_values().collect();
        Self { games, encounters, free, start, advantage: players, cancel }
    }

    pub(super) fn solve(self) -> Result<Solution<'a>, Error> {
        let values = maximize(self.start.clone(), |values| self.newton_step(values))?;
        let (inverse, spreads) = (self.inverse_information(&values)?, self.spreads(&values));
        Ok(Solution { model: self, values, inverse, spreads })
    }

    fn check(&self) -> Result<(), Error> {
        if self.cancel.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// White's lead in log odds.
    fn edge(&self, white: usize, black: usize, values: &DVector<f64>) -> f64 {
        values[white] - values[black] + values[self.advantage]
    }

    /// A game's row of the design matrix, as (parameter, value).
    fn row(&self, encounter: &Encounter) -> [(usize, f64); 3] {
        [(encounter.white, 1.0), (encounter.black, -1.0), (self.advantage, 1.0)]
            .map(|(index, sign)| (index, sign * self.free[index]))
    }

    /// The sum of the encounters' rows, each times its own amount.
    fn sum_rows(&self, amounts: impl Iterator<Item = f64>) -> DVector<f64> {
        let mut sum = DVector::zeros(self.free.len());
        for (encounter, amount) in self.encounters.iter().zip(amounts) {
            self.row(encounter).iter().for_each(|&(index, sign)| sum[index] += sign * amount);
        }
        sum
    }

    /// For each encounter, White's points over those expected, and the information in its games.
    fn surplus_and_weight(&self, values: &DVector<f64>) -> (Vec<f64>, Vec<f64>) {
        let of = |&Encounter { white, black, games, white_points }: &Encounter| {
            let expected = logistic(self.edge(white, black, values));
            (white_points - games * expected, games * expected * (1.0 - expected))
        };
        self.encounters.iter().map(of).unzip()
    }

    /// Solves for the step by conjugate gradients, scaled by each parameter's own information.
    fn newton_step(&self, values: &DVector<f64>) -> Result<DVector<f64>, Error> {
        let (surpluses, weights) = self.surplus_and_weight(values);
        let weighted = || self.encounters.iter().zip(&weights);
        let mut scales = DVector::from_element(values.len(), 1e-9);
        for (encounter, weight) in weighted() {
            self.row(encounter).iter().for_each(|&(index, _)| scales[index] += weight);
        }
        let mut residual = self.sum_rows(surpluses.into_iter());
        let mut direction = residual.component_div(&scales);
        let mut size = residual.dot(&direction);
        let (mut step, small_enough) = (DVector::zeros(values.len()), 1e-12 * size);
        for _ in 0..4 * values.len() {
            self.check()?;
            if size <= small_enough {
                break;
            }
            let change = self.sum_rows(
                weighted().map(|(it, weight)| weight * self.edge(it.white, it.black, &direction)),
            );
            let length = size / direction.dot(&change);
            step.axpy(length, &direction, 1.0);
            residual.axpy(-length, &change, 1.0);
            let scaled = residual.component_div(&scales);
            let previous = std::mem::replace(&mut size, residual.dot(&scaled));
            direction.axpy(1.0, &scaled, size / previous);
        }
        Ok(step)
    }

    fn inverse_information(&self, values: &DVector<f64>) -> Result<DMatrix<f64>, Error> {
        let size = values.len();
        let mut information = DMatrix::from_diagonal(&self.free.map(|free| 1.0 - free));
        for (encounter, weight) in self.encounters.iter().zip(self.surplus_and_weight(values).1) {
            add_outer(&mut information, &self.row(encounter), weight);
        }
        let lower = factor(information)?.unpack_dirty();
        let mut inverse = DMatrix::from_diagonal(&self.free);
        let blocks = inverse.as_mut_slice().par_chunks_mut(BLOCK * size).enumerate();
        blocks.try_for_each(|(block, columns)| {
            self.check().map(|()| solve_from_diagonal(&lower, BLOCK * block, columns))
        })?;
        inverse.fill_upper_triangle_with_lower_triangle();
        Ok(inverse)
    }

    /// Draws and shared openings make scores vary less than coin tosses, so the variance is
    /// measured.
    ///
    /// Fitting a rating hides about one unit's variance from the residuals, and a few drawn games
    /// show none at all. Each player is therefore credited with one further unit of decisive games.
    fn spreads(&self, values: &DVector<f64>) -> Vec<((usize, usize), Spread)> {
        let units = || self.games.chunk_by(|a, b| a.unit == b.unit);
        let mut units_played = vec![0.0_f64; values.len()];
        for unit in units() {
            units_played[unit[0].white] += unit[0].weight;
            units_played[unit[0].black] += unit[0].weight;
        }
        let mut spreads = BTreeMap::<_, Spread>::new();
        for unit in units() {
            let Game { white, black, weight, .. } = unit[0];
            let (first, second) = (white.min(black), white.max(black));
            let spread = spreads.entry((first, second)).or_default();
            let fewest = units_played[first].min(units_played[second]);
            let (mut gap, mut advantage) = (0.0, 0.0);
            for game in unit {
                let expected = logistic(self.edge(game.white, game.black, values));
                let sign = if game.white == first { 1.0 } else { -1.0 };
                gap += sign * (game.white_score - expected);
                advantage += game.white_score - expected;
                spread.add(sign, 1.0, weight * expected * (1.0 - expected) / fewest);
            }
            spread.add(gap, advantage, weight);
        }
        spreads.into_iter().collect()
    }
}

/// Solves `lower · lowerᵀ · x = column` in place, for up to [`BLOCK`] columns that are zero above row
/// `first`. The rows above are left alone, as symmetry gives them for a third of the work.
fn solve_from_diagonal(lower: &DMatrix<f64>, first: usize, columns: &mut [f64]) {
    let size = lower.nrows();
    let factors = |index: usize| &lower.as_slice()[(first + index) * size..][first + index..size];
    let cell = |row: usize, column: usize| columns.get(column * size + row).map_or(0.0, |it| *it);
    let mut rows: Vec<SVector<f64, BLOCK>> =
        (first..size).map(|row| SVector::from_fn(|column, _| cell(row, column))).collect();
    for index in 0..rows.len() {
        let factors = factors(index);
        let known = rows[index] / factors[0];
        rows[index] = known;
        for (row, &factor) in rows[index + 1..].iter_mut().zip(&factors[1..]) {
            *row -= known * factor;
        }
    }
    for index in (0..rows.len()).rev() {
        let factors = factors(index);
        let later = rows[index + 1..].iter().zip(&factors[1..]);
        rows[index] =
            later.fold(rows[index], |rest, (row, &factor)| rest - row * factor) / factors[0];
    }
    for (index, column) in columns.chunks_mut(size).enumerate() {
        column[first..].iter_mut().zip(&rows).for_each(|(cell, row)| *cell = row[index]);
    }
}

impl Spread {
    fn add(&mut self, gap: f64, advantage: f64, weight: f64) {
        self.gap += weight * gap * gap;
        self.advantage += weight * advantage * advantage;
        self.both += 2.0 * weight * gap * advantage;
    }
}

impl Solution<'_> {
    pub(super) fn origin(&self, players: &[usize]) -> Origin {
        let share = 1.0 / players.len() as f64;
        let mut origin = Origin { value: 0.0, influence: DVector::zeros(self.values.len()) };
        for &player in players {
            origin.value += share * self.values[player];
            origin.influence.axpy(share, &self.inverse.column(player), 1.0);
        }
        origin
    }

    pub(super) fn lead(&self, player: usize, origin: &Origin) -> Result<Strength, Error> {
        self.model.check()?;
        let influence = self.inverse.column(player) - &origin.influence;
        Ok(self.strength(self.values[player] - origin.value, influence.as_slice()))
    }

    pub(super) fn white_advantage(&self) -> Option<Strength> {
        let index = self.model.advantage;
        let strength = || self.strength(self.values[index], self.inverse.column(index).as_slice());
        (self.model.free[index] > 0.0).then(strength)
    }

    /// `influence` tells how far each part of the gradient would move the figure.
    fn strength(&self, log_odds: f64, influence: &[f64]) -> Strength {
        let advantage = influence[self.model.advantage];
        let part = |((first, second), spread): &((usize, usize), Spread)| {
            let gap = influence[*first] - influence[*second];
            gap * (gap * spread.gap + advantage * spread.both)
                + advantage * advantage * spread.advantage
        };
        let variance: f64 = self.spreads.iter().map(part).sum();
        Strength {
            elo: ELO_PER_LOGIT * log_odds + 0.0,
            elo_ci95: ELO_PER_LOGIT * Z_95 * variance.max(0.0).sqrt() + 0.0,
        }
    }
}
