//! Newton's method, which fits both the ratings and the regressions.
//!
//! Nothing here multiplies two matrices: that would pick its instructions by the processor, and the
//! last bits of a result would differ between machines.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use crate::Error;

/// Maximizes a concave log-likelihood from these values, given Newton's step from any point.
pub(crate) fn maximize(
    mut values: DVector<f64>,
    step_from: impl Fn(&DVector<f64>) -> Result<DVector<f64>, Error>,
) -> Result<DVector<f64>, Error> {
    for _ in 0..200 {
        let step = step_from(&values)?;
        let longest = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
        if longest < 1e-10 {
            return Ok(values);
        }
        // A full step can overshoot far from the optimum.
        values += step / longest.max(1.0);
    }
    Err(Error::Undetermined)
}

/// Factors an information matrix, unless it is too near singular to determine every parameter.
pub(crate) fn factor(information: DMatrix<f64>) -> Result<Cholesky<f64, Dyn>, Error> {
    let scales = information.diagonal();
    let is_safe = |factors: &Cholesky<f64, Dyn>| {
        let pivots = factors.l_dirty().diagonal();
        pivots.iter().zip(&scales).all(|(pivot, scale)| pivot * pivot > 1e-10 * scale.max(1.0))
    };
    information.cholesky().filter(is_safe).ok_or(Error::Undetermined)
}

/// Adds `weight · v · vᵀ` for a sparse vector of (index, value).
pub(crate) fn add_outer(matrix: &mut DMatrix<f64>, vector: &[(usize, f64)], weight: f64) {
    for &(column, right) in vector {
        for &(row, left) in vector {
            matrix[(row, column)] += weight * left * right;
        }
    }
}
