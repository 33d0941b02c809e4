//! Turns a clock into two deadlines.

use std::time::Duration;

use super::{Clock, Limits};

/// The moves that a sudden-death clock is expected to last, at any point of the game.
const HORIZON: u32 = 24;

/// How long to think, counted from the start of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
