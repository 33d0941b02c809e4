//! Finds the scores that mean nothing, by how they bear on the results.
//!
//! A position does well enough with its result alone, so a sound score that is dropped costs little.

use super::lookahead::CURVE;

/// From here on a score is a mate, a tablebase's verdict or a mark for "no score".
const BEYOND_EVALUATION: i32 = 10_000;

/// A placeholder comes at least this often, and so many times as often as any ordinary score.
const LEAST_PLACEHOLDERS: f64 = 10.0;
const PLACEHOLDER_EXCESS: f64 = 4.0;

/// Fewer games cannot show that their scores say nothing of their results.
const LEAST_GAMES: usize = 50;
/// An engine's expected scores correlate with results by 0.5 or more, and spread by about 0.25.
const LEAST_CORRELATION: f64 = 0.1;
const LEAST_SPREAD: f64 = 0.02;

/// Which scores of some games count as absent.
#[derive(Clone, Copy, Default)]
pub(super) struct ScoreFilter {
    /// Without their signs.
    placeholders: [Option<i32>; 2],
    drops_all: bool,
}

impl ScoreFilter {
    pub(super) fn keeps(&self, score: i32) -> bool {
        let size = score.saturating_abs();
        !self.drops_all && size < BEYOND_EVALUATION && !self.placeholders.contains(&Some(size))
    }

    /// Judges the scores of so many games, each given with its result, both for White.
    pub(super) fn of(labels: impl Iterator<Item = (i32, f64)>, games: usize) -> Self {
        let mut filter = Self::default();
        let mut by_size = vec![[Moments::default(); 2]; BEYOND_EVALUATION as usize];
        for (score, result) in labels.filter(|&(score, _)| filter.keeps(score)) {
            by_size[score.unsigned_abs() as usize][usize::from(score < 0)].add_result(result);
        }
        let mut sizes: Vec<(i32, Moments)> = (0..)
            .zip(by_size)
            .filter(|(_, [ahead, behind])| ahead.count + behind.count > 0.0)
            .map(|(size, [ahead, behind])| (size, ahead.scored(size).plus(behind.scored(-size))))
            .collect();
        sizes.sort_by(|(_, a), (_, b)| b.count.total_cmp(&a.count));
        let sum_of_kept = |filter: &Self| {
            let kept = sizes.iter().filter(|&&(size, _)| filter.keeps(size));
            kept.fold(Moments::default(), |sum, &(_, more)| sum.plus(more))
        };

        // An engine's 0 for a draw is frequent too, but the results bear it out.
        let all = sum_of_kept(&filter);
        let usual = sizes.get(filter.placeholders.len()).map_or(0.0, |(_, it)| it.count);
        for (placeholder, &(size, own)) in filter.placeholders.iter_mut().zip(&sizes) {
            let stands_out = own.count >= LEAST_PLACEHOLDERS.max(PLACEHOLDER_EXCESS * usual);
            let is_idle = 2.0 * own.error() > own.error_against(&all);
            *placeholder = (stands_out && is_idle).then_some(size);
        }
        filter.drops_all = games >= LEAST_GAMES && sum_of_kept(&filter).say_nothing();
        filter
    }
}

/// Sums over some positions: of their results, of their scores as expected results, and of products.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    results: [f64; 2],
    expected: [f64; 2],
    products: f64,
}

impl Moments {
    fn add_result(&mut self, result: f64) {
        self.count += 1.0;
        self.results = [self.results[0] + result, self.results[1] + result * result];
    }

    /// The sums if every position has this score.
    fn scored(self, score: i32) -> Self {
        let it = CURVE.score(score.into());
        let expected = [self.count * it, self.count * it * it];
        Self { expected, products: it * self.results[0], ..self }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            results: [0, 1].map(|power| self.results[power] + other.results[power]),
            expected: [0, 1].map(|power| self.expected[power] + other.expected[power]),
            products: self.products + other.products,
        }
    }

    /// The mean squared error of the scores.
    fn error(&self) -> f64 {
        (self.expected[1] - 2.0 * self.products + self.results[1]) / self.count
    }

    /// What that would be if the results were drawn at random from those of `all`.
    fn error_against(&self, all: &Self) -> f64 {
        let [mean, square] = all.results.map(|sum| sum / all.count);
        (self.expected[1] - 2.0 * mean * self.expected[0]) / self.count + square
    }

    /// Results that are all alike cannot judge the scores.
    fn say_nothing(&self) -> bool {
        let [(result, result_spread), (expected, spread)] =
            [self.results, self.expected].map(|sums| {
                let [mean, square] = sums.map(|sum| sum / self.count);
                (mean, (square - mean * mean).max(0.0).sqrt())
            });
        let covariance = self.products / self.count - result * expected;
        result_spread > LEAST_SPREAD
            && (spread < LEAST_SPREAD || covariance < LEAST_CORRELATION * spread * result_spread)
    }
}
