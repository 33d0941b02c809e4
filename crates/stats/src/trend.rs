//! The slope of a straight line through independent estimates.

use crate::Estimate;

/// The weighted least-squares slope through points given as (x, weight, estimate), or `None` unless
/// two of them differ in x.
///
/// The slope is a weighted sum of the estimates, so their intervals combine as in
/// [`Estimate::plus`]. Take weights that the results cannot change, such as the numbers of games.
/// If the truth is a curve, the interval is for the slope of the line that fits it best.
///
/// ```
/// use berolina_stats::{Estimate, trend};
///
/// let at = |x: f64, y: f64| (x, 1.0, Estimate::new(y, Some((y - 3.0, y + 3.0))));
/// let slope = trend(&[at(0.0, 50.0), at(1.0, 51.0), at(2.0, 56.0)]).expect("x varies");
/// assert_eq!(slope.value(), 3.0);
/// assert!(slope.interval().is_some_and(|(low, _)| low > 0.8 && low < 0.9));
/// ```
pub fn trend(points: &[(f64, f64, Estimate)]) -> Option<Estimate> {
    let counted = || points.iter().filter(|&&(_, weight, _)| weight > 0.0);
    let (first, ..) = *counted().next()?;
    counted().find(|&&(x, ..)| x != first)?;
    let total =
        |of: &dyn Fn(f64) -> f64| counted().map(|&(x, weight, _)| weight * of(x)).sum::<f64>();
    let centre = total(&|x| x) / total(&|_| 1.0);
    let spread = total(&|x| (x - centre) * (x - centre));
    counted()
        .map(|&(x, weight, estimate)| estimate.map(|y| y * weight * (x - centre) / spread))
        .reduce(|sum, part| sum.plus(&part))
}
