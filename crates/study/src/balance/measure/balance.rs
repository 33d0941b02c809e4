//! The primary questions: is a variant balanced, and how does it differ from the control?

use berolina_rules::{Color, PawnKind, Variant};
use berolina_stats::{Estimate, holm, observations_needed};

use super::Sample;
use crate::balance::distinct;

/// Where the intervals for White's score lie against the margin, one for each opening rule.
///
/// A verdict needs every rule's interval, so it is wrong only if the interval of the rule that
/// belies it has missed. That needs no correction for the number of rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Balance {
    /// Wholly within it.
    Balanced,
    /// Wholly outside it.
    Favours(Color),
    /// Two rules have verdicts, and those differ.
    DependsOnRule,
    /// Across an edge. To plan a larger sample, take the true score under the rule that is hardest
    /// to decide to be `assumed`, and a game's standard deviation to be `deviation`.
    Undecided { assumed: f64, deviation: f64 },
}

impl Balance {
    /// With fewer units, a sample's own mean and spread are too rough to plan by.
    const UNITS_TO_PLAN_BY: usize = 30;

    pub(crate) fn of(sample: &Sample, margin: f64) -> Self {
        let (mut verdicts, mut hardest) = (Vec::new(), None);
        for balance in Self::by_rule(sample, margin) {
            let Self::Undecided { assumed, deviation } = balance else {
                verdicts.push(balance);
                continue;
            };
            let games = observations_needed(deviation, margin - (assumed - 0.5).abs());
            hardest = hardest.filter(|&(most, _)| most >= games).or(Some((games, balance)));
        }
        match (&distinct(verdicts)[..], hardest) {
            ([] | [_], Some((_, undecided))) => undecided,
            (&[agreed], None) => agreed,
            _ => Self::DependsOnRule,
        }
    }

    /// The verdict of each opening rule alone.
    pub(crate) fn by_rule(sample: &Sample, margin: f64) -> impl Iterator<Item = Self> {
        sample.points_by_rule().map(move |points| Self::of_score(points.share(), sample, margin))
    }

    fn of_score(score: Option<Estimate>, sample: &Sample, margin: f64) -> Self {
        let (low, high) = score.and_then(|score| score.interval()).unwrap_or((0.0, 1.0));
        if low >= 0.5 - margin && high <= 0.5 + margin {
            return Self::Balanced;
        } else if low > 0.5 + margin {
            return Self::Favours(Color::White);
        } else if high < 0.5 - margin {
            return Self::Favours(Color::Black);
        }
        let rules = sample.rules.len();
        let (assumed, deviation) = match score {
            // The spread that the interval implies allows for games that share an opening, and for
            // those that go to the other rules.
            Some(score) if sample.units().len() >= rules * Self::UNITS_TO_PLAN_BY => {
                (score.value(), (high - low) / (2.0 * 1.96) * (sample.games.len() as f64).sqrt())
            }
            _ => (0.5, 0.5 * (rules as f64).sqrt()),
        };
        Self::Undecided { assumed, deviation }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Balanced => "balanced",
            Self::Favours(Color::White) => "favours White",
            Self::Favours(Color::Black) => "favours Black",
            Self::DependsOnRule | Self::Undecided { .. } => "undecided",
        }
    }
}

/// A measure of balance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    WhiteScore,
    DrawRate,
    /// White's edge in standard deviations of one game, which the draw rate does not distort.
    NormalizedElo,
}

impl Measure {
    /// The two that the verdicts and the corrected tests rest on. Both are shares.
    pub(crate) const PRIMARY: [Self; 2] = [Self::WhiteScore, Self::DrawRate];
    pub(crate) const ALL: [Self; 3] = [Self::WhiteScore, Self::DrawRate, Self::NormalizedElo];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::WhiteScore => "White's score",
            Self::DrawRate => "draw rate",
            Self::NormalizedElo => "White's normalized Elo",
        }
    }

    pub(crate) fn of(self, sample: &Sample) -> Option<Estimate> {
        match self {
            Self::WhiteScore => sample.white_score(),
            Self::DrawRate => sample.draw_rate(),
            Self::NormalizedElo => sample.white_normalized_elo(),
        }
    }
}

/// A variant's measure, minus the control's at the same budget.
#[derive(Clone, Debug)]
pub(crate) struct Contrast {
    pub(crate) variant: Variant,
    pub(crate) measure: Measure,
    pub(crate) difference: Estimate,
    pub(crate) p_value: f64,
    /// The p-value after Holm's correction over all of the study's contrasts.
    pub(crate) holm: f64,
}

impl Contrast {
    pub(super) fn all(samples: &[Sample]) -> Vec<Self> {
        let mut contrasts = Vec::new();
        for sample in samples.iter().filter(|sample| sample.primary && !sample.is_control()) {
            let mut controls =
                samples.iter().filter(|it| it.is_control() && it.is_played_like(sample));
            let Some(control) = controls.find(|it| it.nodes == sample.nodes) else { continue };
            contrasts.extend(Measure::PRIMARY.into_iter().filter_map(|measure| {
                let difference = measure.of(sample)?.minus(&measure.of(control)?);
                let p_value = difference.p_value()?;
                Some(Self {
                    variant: sample.variant.clone(),
                    measure,
                    difference,
                    p_value,
                    holm: 1.0,
                })
            }));
        }
        let adjusted = holm(&contrasts.iter().map(|contrast| contrast.p_value).collect::<Vec<_>>());
        contrasts.iter_mut().zip(adjusted).for_each(|(contrast, holm)| contrast.holm = holm);
        contrasts
    }

    pub(crate) fn is_significant(&self) -> bool {
        self.holm < 0.05
    }
}

/// Two unlike armies, played with both colours, which separates the pawn's worth from the first
/// move's.
#[derive(Clone, Debug)]
pub(crate) struct Armies {
    /// The order in which White is the army whose scores these are.
    pub(crate) variant: Variant,
    pub(crate) nodes: Option<u64>,
    pub(crate) primary: bool,
    pub(crate) games: u64,
    as_white: Estimate,
    as_black: Estimate,
}

impl Armies {
    pub(super) fn all(samples: &[Sample]) -> Vec<Self> {
        let mixed = samples.iter().filter(|sample| !sample.variant.is_symmetric());
        let leading = mixed.filter(|sample| sample.variant == unorthodox_first(&sample.variant));
        let with_other_order = |sample: &Sample| {
            let other = samples.iter().find(|other| sample.mirrors(other))?;
            Some(Self {
                variant: sample.variant.clone(),
                nodes: sample.nodes,
                primary: sample.primary,
                games: (sample.games.len() + other.games.len()) as u64,
                as_white: sample.white_score()?,
                as_black: other.white_score()?.map(|score| 1.0 - score),
            })
        };
        leading.filter_map(with_other_order).collect()
    }

    /// The army's score, with both colours weighted alike.
    pub(crate) fn score(&self) -> Estimate {
        self.as_white.plus(&self.as_black).map(|sum| sum / 2.0)
    }

    /// White's score, with both armies weighted alike.
    pub(crate) fn white_score(&self) -> Estimate {
        self.as_white.minus(&self.as_black).map(|gap| 0.5 + gap / 2.0)
    }
}

/// One colour order to stand for both. An orthodox army, as the yardstick, has Black.
pub(crate) fn unorthodox_first(variant: &Variant) -> Variant {
    let rank = |color| (variant.pawn(color).kind() == PawnKind::CHESS, variant.pawn(color).name());
    if rank(Color::White) <= rank(Color::Black) { variant.clone() } else { variant.swapped() }
}
