//! How the primary measures move with the strength of play.

use berolina_rules::Variant;
use berolina_stats::{Estimate, trend};

use super::{Measure, Sample};

/// The slope of one variant's measure against the logarithm of the nodes.
pub(crate) struct Trend {
    pub(crate) variant: Variant,
    pub(crate) measure: Measure,
    /// The budgets that it rests on, from the smallest.
    pub(crate) budgets: Vec<u64>,
    /// The change for each doubling of the nodes.
    pub(crate) per_doubling: Estimate,
    /// That change minus the control's, if the control has the same budgets.
    pub(crate) against_control: Option<Estimate>,
}

impl Trend {
    /// The samples are sorted by variant and then by nodes.
    pub(super) fn all(samples: &[Sample]) -> Vec<Self> {
        let control: Vec<_> = samples.iter().filter(|sample| sample.is_control()).collect();
        let mut trends = Vec::new();
        for own in samples.chunk_by(|a, b| a.variant == b.variant) {
            for measure in Measure::ALL {
                let Some((budgets, per_doubling)) = slope(own, measure) else { continue };
                let against_control =
                    slope(control.iter().copied().filter(|it| it.is_played_like(&own[0])), measure)
                        .filter(|(its, _)| *its == budgets && !own[0].is_control())
                        .map(|(_, control)| per_doubling.minus(&control));
                let variant = own[0].variant.clone();
                trends.push(Self { variant, measure, budgets, per_doubling, against_control });
            }
        }
        trends
    }
}

/// Each budget weighs as much as it has independent units.
fn slope<'a>(
    samples: impl IntoIterator<Item = &'a Sample>,
    measure: Measure,
) -> Option<(Vec<u64>, Estimate)> {
    let point = |sample: &Sample| {
        let (nodes, weight) = (sample.nodes?, sample.units().len() as f64);
        Some((nodes, (libm::log2(nodes as f64), weight, measure.of(sample)?)))
    };
    let (budgets, points): (Vec<_>, Vec<_>) = samples.into_iter().filter_map(point).unzip();
    Some((budgets, trend(&points).filter(|slope| slope.interval().is_some())?))
}
