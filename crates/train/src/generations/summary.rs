//! What a training run found, as `summary.json` holds it.

use std::fmt;

use berolina_stats::PairCounts;
use serde::{Deserialize, Serialize};

use super::Baseline;

/// The result of a training run so far. It holds no timings, so equal runs give equal bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format.
    pub version: u32,
    /// The variant's name.
    pub variant: String,
    /// The seed.
    pub seed: u64,
    /// The search that played the games.
    pub search_signature: u64,
    /// How many generations the run has in all.
    pub planned_generations: u32,
    /// The generation whose weights are the result; 0 for the starting weights.
    pub best_generation: u32,
    /// How much stronger those are than the starting weights.
    #[serde(flatten)]
    pub strength: Elo,
    /// The finished generations.
    pub generations: Vec<Generation>,
}

/// One round of play, tune and test.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Generation {
    /// Its number, from 1.
    pub generation: u32,
    /// The generation whose weights played the games and started the fit; 0 for the start.
    pub parent: u32,
    /// The games of self-play.
    pub games: u64,
    /// The positions in them.
    pub positions: u64,
    /// The nodes a move in them.
    pub nodes: u64,
    /// The share of them that was drawn.
    pub draw_rate: f64,
    /// The fit.
    pub fit: berolina_tune::Summary,
    /// The candidate's match against its parent.
    pub test: PairCounts,
    /// Whether the candidate won it clearly enough to be kept.
    pub kept: bool,
    /// The fresh games that measured the candidate, if it was kept.
    pub measure: Option<PairCounts>,
    /// How much stronger than the starting weights the best ones now are.
    #[serde(flatten)]
    pub strength: Elo,
}

/// A gain in logistic Elo.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Elo {
    /// The estimate.
    pub elo: f64,
    /// The low end of its 95% interval.
    pub elo_low: f64,
    /// The high end. Where the games set no bound, it is the 1,200 Elo of a 99.9% score.
    pub elo_high: f64,
    /// Whether the games were too one-sided or too alike to give an interval.
    pub unbounded: bool,
}

impl Elo {
    pub(crate) fn of(pairs: &PairCounts) -> Self {
        pairs.estimate().map_or_else(Self::default, |estimate| {
            let (elo_low, elo_high) = estimate.elo_interval();
            Self { elo: estimate.elo(), elo_low, elo_high, unbounded: estimate.caveat().is_some() }
        })
    }

    /// The strength of kept weights that scored `pairs`, where `self` is that of their parent.
    pub(super) fn after(self, pairs: &PairCounts, against: Baseline) -> Self {
        let gain = Self::of(pairs);
        if against == Baseline::Start {
            return gain;
        }
        // The matches are independent, so their errors add in quadrature.
        let elo = self.elo + gain.elo;
        Self {
            elo,
            elo_low: elo - libm::hypot(self.elo - self.elo_low, gain.elo - gain.elo_low),
            elo_high: elo + libm::hypot(self.elo_high - self.elo, gain.elo_high - gain.elo),
            unbounded: self.unbounded || gain.unbounded,
        }
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo, elo_low, elo_high, unbounded } = self;
        if *unbounded {
            write!(f, "about {elo:+.0} Elo (the games give no interval)")
        } else {
            write!(f, "{elo:+.0} Elo (95% interval {elo_low:+.0} to {elo_high:+.0})")
        }
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Generation {}: fitted {} positions", self.generation, self.fit.positions)?;
        if let Some(test) = self.test.estimate() {
            write!(f, "; test {test}, LOS {:.1}%", 100.0 * test.los())?;
        }
        if self.kept { write!(f, "; kept, now {}", self.strength) } else { write!(f, "; rejected") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gains_over_the_previous_weights_add_up() {
        // A score of 3/4 is 400·log10(3) Elo.
        let pairs = PairCounts::new([0, 0, 200, 0, 200]);
        let once = Elo::default().after(&pairs, Baseline::Previous);
        let twice = once.after(&pairs, Baseline::Previous);
        assert!((twice.elo - 2.0 * 190.85).abs() < 0.1);
        let widening = (twice.elo_high - twice.elo) / (once.elo_high - once.elo);
        assert!((widening - 2f64.sqrt()).abs() < 1e-9);
        assert_eq!(twice.after(&pairs, Baseline::Start), Elo::of(&pairs));
    }
}
