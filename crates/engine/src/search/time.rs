//! Turns a clock into two deadlines.

use std::time::Duration;

use berolina_rules::Move;

use super::limits::{Clock, Limits};

/// The moves that a sudden-death clock is expected to last, at any point of the game.
const HORIZON: u32 = 24;

/// How long to think, counted from the start of the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TimeBudget {
    /// No iteration starts after this.
    pub(super) soft: Option<Duration>,
    /// The search stops here, wherever it is.
    pub(super) hard: Option<Duration>,
}

impl TimeBudget {
    pub(super) fn new(limits: &Limits) -> TimeBudget {
        let fixed =
            limits.move_time.map(|time| time.saturating_sub(limits.move_overhead.min(time / 2)));
        let (soft, hard) = limits.clock.map(|clock| allot(clock, limits.move_overhead)).unzip();
        TimeBudget { soft, hard: hard.into_iter().chain(fixed).min() }
    }
}

fn allot(clock: Clock, overhead: Duration) -> (Duration, Duration) {
    // The cap keeps the arithmetic below from overflowing.
    let year = Duration::from_secs(365 * 24 * 3600);
    let usable = clock.remaining.saturating_sub(overhead).min(year);
    let moves = clock.moves_to_go.map_or(HORIZON, |moves| moves.clamp(1, HORIZON) + 1);
    let share = usable / moves + clock.increment.min(year) * 3 / 4;
    let hard = (share * 4).min(usable * 2 / 3);
    ((share * 2 / 3).min(hard), hard)
}

/// How settled the iterations are on their choice. Doubt earns more time, and certainty less.
#[derive(Default)]
pub(super) struct Stability {
    best: Option<(Move, i32)>,
    /// The iterations since the best move changed.
    streak: u32,
    /// How far the score fell in the last iteration.
    fall: i32,
    /// The best move's share of all nodes; it is high when the others are refuted quickly.
    effort: f64,
}

impl Stability {
    pub(super) fn record(&mut self, best_move: Move, score: i32, effort: f64) {
        if let Some((old_move, old_score)) = self.best {
            self.streak = if old_move == best_move { self.streak + 1 } else { 0 };
            self.fall = old_score - score;
        }
        (self.best, self.effort) = (Some((best_move, score)), effort);
    }

    pub(super) fn stretch(&self, soft: Duration) -> Duration {
        let by_streak = 1.4 - 0.1 * f64::from(self.streak.min(6));
        let by_fall = 1.0 + f64::from(self.fall.clamp(-20, 80)) / 200.0;
        let by_effort = 2.1 - 1.5 * self.effort;
        soft.mul_f64(by_streak * by_fall * by_effort)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_never_takes_the_whole_clock() {
        let overhead = Duration::from_millis(10);
        for remaining in [0, 5, 11, 100, 60_000, u64::MAX].map(Duration::from_millis) {
            for increment in [0, 10, 1_000_000, u64::MAX].map(Duration::from_millis) {
                for moves_to_go in [None, Some(0), Some(1), Some(40)] {
                    let (soft, hard) =
                        allot(Clock::new(remaining, increment, moves_to_go), overhead);
                    assert!(soft <= hard);
                    assert!(hard.is_zero() || hard + overhead < remaining);
                }
            }
        }
    }
}
