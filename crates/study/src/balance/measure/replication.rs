//! Whether a second engine finds what the first did.

use berolina_rules::Variant;
use berolina_stats::{Estimate, holm};

use super::{Evidence, Measure, Sample};

/// One figure by both engines.
pub(crate) struct Comparison {
    pub(crate) variant: Variant,
    pub(crate) measure: Measure,
    /// Whether the figure is the variant's minus the control's, each by the same engine.
    pub(crate) against_control: bool,
    pub(crate) first: Estimate,
    pub(crate) second: Estimate,
    /// The p-value of the difference, after Holm's correction over all the comparisons.
    pub(crate) holm: f64,
}

impl Comparison {
    pub(super) fn all(evidence: &Evidence) -> Vec<Self> {
        let pairs: Vec<[&Sample; 2]> = (evidence.replication.iter())
            .filter_map(|second| Some([evidence.counterpart(second)?, second]))
            .collect();
        let mut comparisons = Vec::new();
        for pair in &pairs {
            let is_its_control = |other: &&[&Sample; 2]| {
                other[0].is_control()
                    && other[0].is_played_like(pair[0])
                    && other.map(|it| it.nodes) == pair.map(|it| it.nodes)
            };
            let control = pairs.iter().find(is_its_control).filter(|_| !pair[0].is_control());
            for control in [None].into_iter().chain(control.map(Some)) {
                comparisons.extend(Measure::PRIMARY.into_iter().filter_map(|measure| {
                    let [first, second] = [0, 1].map(|engine| match control {
                        None => measure.of(pair[engine]),
                        Some(control) => {
                            Some(measure.of(pair[engine])?.minus(&measure.of(control[engine])?))
                        }
                    });
                    let (variant, against_control) = (pair[0].variant.clone(), control.is_some());
                    let (first, second) = first.zip(second)?;
                    let holm = second.minus(&first).p_value()?;
                    Some(Self { variant, measure, against_control, first, second, holm })
                }));
            }
        }
        let adjusted = holm(&comparisons.iter().map(|it| it.holm).collect::<Vec<_>>());
        comparisons.iter_mut().zip(adjusted).for_each(|(it, holm)| it.holm = holm);
        comparisons
    }

    /// The second engine's figure, minus the first's.
    pub(crate) fn difference(&self) -> Estimate {
        self.second.minus(&self.first)
    }

    pub(crate) fn disagrees(&self) -> bool {
        self.holm < 0.05
    }
}

impl Evidence {
    /// The first engine's sample for one of the second's: that of the same nodes, or else the
    /// primary one.
    pub(crate) fn counterpart(&self, second: &Sample) -> Option<&Sample> {
        let own = || self.budgets_of(&second.variant);
        own().find(|it| it.nodes == second.nodes).or(own().find(|it| it.primary))
    }
}
