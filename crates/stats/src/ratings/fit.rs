//! The likelihood of the ratings, and their sandwich standard errors.

use super::{Game, Strength};
use crate::Error;
use crate::elo::{ELO_PER_LOGIT, logistic};
use crate::matrix::{Cholesky, Matrix, dot, maximize};
use crate::normal::Z_95;

/// A logistic regression with one parameter for each player but the first of each group, who stays
/// at zero.
pub(super) struct Model<'a> {
    games: &'a [Game],
    player_parameter: Vec<Option<usize>>,
    advantage_parameter: Option<usize>,
    parameters: usize,
}

pub(super) struct Solution<'a> {
    model: Model<'a>,
    values: Vec<f64>,
    information: Cholesky,
    /// The variance of the gradient of the log-likelihood.
    spread: Matrix,
}

impl<'a> Model<'a> {
    pub(super) fn new(
        players: usize,
        groups: &[Vec<usize>],
        games: &'a [Game],
        with_advantage: bool,
    ) -> Self {
        let mut player_parameter = vec![None; players];
        let mut parameters = 0;
        for &player in groups.iter().flat_map(|members| &members[1..]) {
            player_parameter[player] = Some(parameters);
            parameters += 1;
        }
        let advantage_parameter = with_advantage.then_some(parameters);
        Self {
            games,
            player_parameter,
            advantage_parameter,
            parameters: parameters + usize::from(with_advantage),
        }
    }

    pub(super) fn solve(self) -> Result<Solution<'a>, Error> {
        let (values, information) = maximize(self.parameters, |values| {
            let mut gradient = vec![0.0; self.parameters];
            let mut information = Matrix::zero(self.parameters);
            for game in self.games {
                let (row, expected) = self.predict(game, values);
                row.iter().for_each(|&(index, sign)| {
                    gradient[index] += sign * (game.white_score - expected)
                });
                information.add_outer(&row, expected * (1.0 - expected));
            }
            (gradient, information)
        })?;
        let spread = self.spread(&values);
        Ok(Solution { model: self, values, information, spread })
    }

    /// A game's row of the design matrix, and White's expected score.
    fn predict(&self, game: &Game, values: &[f64]) -> (Vec<(usize, f64)>, f64) {
        let terms = [
            (self.player_parameter[game.white], 1.0),
            (self.player_parameter[game.black], -1.0),
            (self.advantage_parameter, 1.0),
        ];
        let row: Vec<_> =
            terms.into_iter().filter_map(|(index, sign)| Some((index?, sign))).collect();
        let expected = logistic(row.iter().map(|&(index, sign)| sign * values[index]).sum());
        (row, expected)
    }

    /// Draws and shared openings make scores vary less than coin tosses, so the variance is
    /// measured.
    ///
    /// Fitting a rating hides about one unit's variance from the residuals, and a few drawn games
    /// show none at all. Each player is therefore credited with one further unit of decisive games.
    fn spread(&self, values: &[f64]) -> Matrix {
        let units = || self.games.chunk_by(|a, b| a.unit == b.unit);
        let mut units_played = vec![0.0_f64; self.player_parameter.len()];
        for unit in units() {
            units_played[unit[0].white] += 1.0;
            units_played[unit[0].black] += 1.0;
        }
        let mut spread = Matrix::zero(self.parameters);
        for unit in units() {
            let mut gradient = Vec::new();
            for game in unit {
                let (row, expected) = self.predict(game, values);
                gradient.extend(
                    row.iter().map(|&(index, sign)| (index, sign * (game.white_score - expected))),
                );
                let fewest = units_played[game.white].min(units_played[game.black]);
                spread.add_outer(&row, expected * (1.0 - expected) / fewest);
            }
            spread.add_outer(&gradient, 1.0);
        }
        spread
    }
}

impl Solution<'_> {
    /// A player's lead over the mean of the `reference` players.
    pub(super) fn lead(&self, player: usize, reference: &[usize]) -> Strength {
        let share = -1.0 / reference.len() as f64;
        let terms = reference.iter().map(|&other| (other, share)).chain([(player, 1.0)]);
        self.contrast(
            terms.filter_map(|(player, weight)| {
                Some((self.model.player_parameter[player]?, weight))
            }),
        )
    }

    pub(super) fn white_advantage(&self) -> Option<Strength> {
        self.model.advantage_parameter.map(|index| self.contrast([(index, 1.0)].into_iter()))
    }

    fn contrast(&self, terms: impl Iterator<Item = (usize, f64)>) -> Strength {
        let mut weights = vec![0.0; self.values.len()];
        terms.for_each(|(index, weight)| weights[index] += weight);
        let variance = self.spread.quadratic_form(&self.information.solve(&weights));
        Strength {
            elo: ELO_PER_LOGIT * dot(&weights, &self.values) + 0.0,
            elo_ci95: ELO_PER_LOGIT * Z_95 * variance.max(0.0).sqrt(),
        }
    }
}
