//! The match that a candidate must win. It is played in rounds, until a sequential test can tell.

use berolina_engine::Model;
use berolina_records::GamesReader;
use berolina_stats::{EloModel, PairCounts, Sprt, Verdict};
use serde_json::json;

use super::TestPlan;
use super::steps::{RESULT_FILE, Steps};
use crate::Error;

pub(super) const TEST_FILE: &str = "test.games";

/// A candidate that is still too close to call after so many rounds matters little either way.
pub(super) const MOST_ROUNDS: u64 = 10;

/// The gain that a test with rounds of one pair would look for, in Elo. It falls with the root of
/// the pairs, so that a test takes as many rounds whatever their size.
const GAIN_FOR_ONE_PAIR: f64 = 300.0;
/// The chance of giving up on a candidate that has that gain.
const CHANCE_OF_MISSING_IT: f64 = 0.03;

impl TestPlan {
    fn can_tell(&self, pairs: &PairCounts) -> bool {
        let gain = GAIN_FOR_ONE_PAIR / (self.pairs as f64).sqrt();
        let test = Sprt::new(0.0, gain, EloModel::Logistic)
            .and_then(|test| test.with_error_rates(1.0 - self.los, CHANCE_OF_MISSING_IT))
            .expect("the plan has been checked");
        test.verdict(test.llr(pairs)) != Verdict::Open
    }

    pub(super) fn is_passed(&self, pairs: &PairCounts) -> bool {
        pairs.estimate().is_some_and(|estimate| estimate.los() >= self.los)
    }

    /// Whether the opponent would have passed.
    pub(super) fn is_clearly_lost(&self, pairs: &PairCounts) -> bool {
        pairs.estimate().is_some_and(|estimate| 1.0 - estimate.los() >= self.los)
    }
}

impl Steps<'_> {
    /// Plays what is left of the test, and counts the candidate's pairs.
    pub(super) fn test(&self, candidate: &Model, best: &Model) -> Result<PairCounts, Error> {
        let plan = &self.training.plan.test;
        // Later generations may rest on a finished test, so it never goes further than it went.
        let finished = self.read_unchecked(&self.path_in_folder(RESULT_FILE))?;
        let finished = finished.and_then(|mut result| result.remove("test"));
        let stored = GamesReader::open(self.path(TEST_FILE))
            .map_or(0, |games| games.map_while(Result::ok).count() as u64);
        let mut round = stored.div_ceil(2 * plan.pairs).clamp(1, MOST_ROUNDS);
        loop {
            let pairs = self.duel("test", [candidate, best], round * plan.pairs, plan.nodes)?;
            if round == MOST_ROUNDS || plan.can_tell(&pairs) || finished == Some(json!(pairs)) {
                return Ok(pairs);
            }
            round += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use berolina_io::Random;

    use super::*;

    /// The share of 1,000 candidates with this lead that pass, when a tenth of the games are drawn.
    fn share_passed(elo: f64) -> f64 {
        let plan = TestPlan { pairs: 100, ..TestPlan::default() };
        let (mut random, score) = (Random::new(1, 0), 1.0 / (1.0 + 10f64.powf(-elo / 400.0)));
        let mut game = || match random.unit() {
            throw if throw < 0.1 => 0.5,
            throw => f64::from(throw < 0.05 + score),
        };
        let passed = (0..1000).filter(|_| {
            let mut pairs = PairCounts::default();
            for _ in 0..MOST_ROUNDS {
                (0..plan.pairs).for_each(|_| pairs.record(game(), game()));
                if plan.can_tell(&pairs) {
                    break;
                }
            }
            plan.is_passed(&pairs)
        });
        passed.count() as f64 / 1000.0
    }

    #[test]
    fn a_real_gain_passes_and_an_equal_candidate_seldom_does() {
        // One round alone would pass about half at 30 Elo, and 90% at 60.
        let shares = [-30.0, 0.0, 30.0, 60.0].map(share_passed);
        let [worse, equal, better, far_better] = shares;
        assert!(worse < 0.01 && equal < 0.12 && better > 0.95 && far_better > 0.995, "{shares:?}");
    }
}
