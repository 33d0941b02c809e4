//! Regressions of the result on features of positions, leaving out what the games cannot fix.

use berolina_stats::{Estimate, Regression, RegressionFit};

/// A feature gets a value only if it occurs in this many independent units, and as many were
/// decisive. With fewer, the errors themselves cannot be trusted.
const FEWEST_UNITS: usize = 15;

/// Something seen in a game, and how that game ended.
pub(super) trait Observation {
    type Feature: Copy + PartialEq;

    /// The amount of a feature, as White sees it.
    fn amount(&self, feature: Self::Feature) -> f64;

    /// White's points.
    fn score(&self) -> f64;
}

/// An observation, after the number of its unit.
type Row<'a, O> = (usize, &'a O);

/// What to fit.
pub(super) struct Model<F> {
    /// There is no fit unless this occurs often enough.
    pub(super) subject: F,
    /// The features that are always fitted.
    pub(super) fixed: Vec<F>,
    /// Each of these is left out, with the observations that have it, if it is rare or has no finite
    /// worth. The likeliest to spoil a fit stand last.
    pub(super) optional: Vec<F>,
}

/// The features that could be fitted, and their worths.
pub(super) struct Fitted<F> {
    pub(super) features: Vec<F>,
    pub(super) fit: RegressionFit,
}

impl<F: Copy + PartialEq> Model<F> {
    /// Fits the observations that pass `keep`. Errors are taken between the units.
    pub(super) fn fit<O: Observation<Feature = F>>(
        &self,
        units: &[Vec<O>],
        keep: impl Fn(&O) -> bool,
    ) -> Option<Fitted<F>> {
        let mut rows: Vec<Row<O>> = Vec::new();
        for (unit, observations) in units.iter().enumerate() {
            rows.extend(observations.iter().filter(|seen| keep(seen)).map(|seen| (unit, seen)));
        }
        let (mut kept, mut left_out): (Vec<F>, Vec<F>) =
            self.optional.iter().partition(|&&feature| is_measurable(&rows, feature));
        loop {
            rows.retain(|(_, seen)| left_out.iter().all(|&feature| seen.amount(feature) == 0.0));
            if !is_common(&rows, |seen| seen.amount(self.subject) != 0.0)
                || !is_common(&rows, |seen| seen.score() != 0.5)
            {
                return None;
            }
            let features = [&self.fixed[..], &kept].concat();
            match regress(&rows, &features) {
                Some(fit) => return Some(Fitted { features, fit }),
                None => left_out = vec![kept.pop()?],
            }
        }
    }
}

impl<F: Copy + PartialEq> Fitted<F> {
    pub(super) fn place(&self, feature: F) -> Option<usize> {
        self.features.iter().position(|&fitted| fitted == feature)
    }

    pub(super) fn elo(&self, feature: F) -> Option<Estimate> {
        self.place(feature).map(|place| self.fit.elo(place))
    }
}

fn units<'a, 'b, O>(rows: &'a [Row<'b, O>]) -> impl Iterator<Item = &'a [Row<'b, O>]> {
    rows.chunk_by(|one, next| one.0 == next.0)
}

fn regress<O: Observation>(rows: &[Row<O>], features: &[O::Feature]) -> Option<RegressionFit> {
    let mut regression = Regression::new(features.len());
    for unit in units(rows) {
        regression.add_unit(
            unit.iter().map(|(_, seen)| {
                (features.iter().map(|&feature| seen.amount(feature)), seen.score())
            }),
        );
    }
    regression.fit().ok()
}

fn is_common<O>(rows: &[Row<O>], test: impl Fn(&O) -> bool) -> bool {
    let passing = units(rows).filter(|unit| unit.iter().any(|(_, seen)| test(seen)));
    passing.take(FEWEST_UNITS).count() == FEWEST_UNITS
}

/// Whether a feature is common, and the side that had it neither always won nor always lost.
fn is_measurable<O: Observation>(rows: &[Row<O>], feature: O::Feature) -> bool {
    let has_it = |seen: &O| seen.amount(feature) != 0.0;
    let gains = || {
        let seen = rows.iter().map(|row| row.1).filter(|seen| has_it(seen));
        seen.map(|seen| seen.amount(feature) * (seen.score() - 0.5))
    };
    is_common(rows, has_it) && gains().any(|gain| gain <= 0.0) && gains().any(|gain| gain >= 0.0)
}
