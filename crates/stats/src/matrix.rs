//! Newton's method, and the little linear algebra that it and its standard errors need.

use std::ops::{Index, IndexMut};

use crate::Error;

/// Maximizes a concave log-likelihood by Newton's method, given its gradient and information matrix
/// at any point. Returns the best point, and the information there.
pub(crate) fn maximize(
    parameters: usize,
    slopes: impl Fn(&[f64]) -> (Vec<f64>, Matrix),
) -> Result<(Vec<f64>, Cholesky), Error> {
    let mut values = vec![0.0; parameters];
    for _ in 0..200 {
        let (gradient, information) = slopes(&values);
        let information = information.cholesky().ok_or(Error::Undetermined)?;
        let step = information.solve(&gradient);
        let longest = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
        if longest < 1e-10 {
            return Ok((values, information));
        }
        // A full step can overshoot far from the optimum.
        values.iter_mut().zip(step).for_each(|(value, part)| *value += part / longest.max(1.0));
    }
    Err(Error::Undetermined)
}

/// A dense square matrix.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

impl Matrix {
    pub(crate) fn zero(size: usize) -> Self {
        Self { size, cells: vec![0.0; size * size] }
    }

    /// Adds `weight · v · vᵀ` for a sparse vector of (index, value).
    pub(crate) fn add_outer(&mut self, vector: &[(usize, f64)], weight: f64) {
        for &(row, left) in vector {
            for &(column, right) in vector {
                self[(row, column)] += weight * left * right;
            }
        }
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        let cells = self.cells.iter().zip(&other.cells).map(|(ours, theirs)| ours - theirs);
        Self { size: self.size, cells: cells.collect() }
    }

    /// `vᵀ · self · v`.
    pub(crate) fn quadratic_form(&self, vector: &[f64]) -> f64 {
        (0..self.size).map(|row| vector[row] * dot(self.row(row), vector)).sum()
    }

    /// Factors a symmetric matrix, or gives `None` unless it is safely positive definite.
    pub(crate) fn cholesky(&self) -> Option<Cholesky> {
        let mut lower = Self::zero(self.size);
        for row in 0..self.size {
            for column in 0..=row {
                let known = dot(&lower.row(row)[..column], &lower.row(column)[..column]);
                let rest = self[(row, column)] - known;
                lower[(row, column)] = if column < row {
                    rest / lower[(column, column)]
                } else if rest > 1e-10 * self[(row, row)].max(1.0) {
                    rest.sqrt()
                } else {
                    return None;
                };
            }
        }
        Some(Cholesky { lower })
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.size + column]
    }
}

/// A matrix written as `lower · lowerᵀ`.
#[derive(Clone, Debug)]
pub(crate) struct Cholesky {
    lower: Matrix,
}

impl Cholesky {
    /// The `x` for which `matrix · x = target`.
    pub(crate) fn solve(&self, target: &[f64]) -> Vec<f64> {
        let mut x = target.to_vec();
        for row in 0..x.len() {
            x[row] =
                (x[row] - dot(&self.lower.row(row)[..row], &x[..row])) / self.lower[(row, row)];
        }
        for row in (0..x.len()).rev() {
            x[row] /= self.lower[(row, row)];
            for earlier in 0..row {
                x[earlier] -= self.lower[(row, earlier)] * x[row];
            }
        }
        x
    }
}

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
