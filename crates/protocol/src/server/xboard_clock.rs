//! XBoard's time controls, which the engine must keep track of itself.

use std::time::Duration;

use berolina_engine::{Clock, Limits};

use crate::xboard::Level;

/// XBoard's own default: forty moves in five minutes.
const USUAL_LEVEL: Level =
    Level { moves: 40, base: Duration::from_secs(300), increment: Duration::ZERO };

pub(super) struct Timing {
    level: Level,
    /// The length of the game when the level was given, from which its moves count.
    plies_at_level: usize,
    /// Replaces the level, if present.
    move_time: Option<Duration>,
    pub(super) remaining: Duration,
    pub(super) depth: Option<u32>,
    /// The nodes that stand for a second, if they replace the wall clock.
    pub(super) node_rate: Option<u64>,
}

impl Default for Timing {
    fn default() -> Timing {
        let (level, remaining) = (USUAL_LEVEL, USUAL_LEVEL.base);
        Timing {
            level,
            plies_at_level: 0,
            move_time: None,
            remaining,
            depth: None,
            node_rate: None,
        }
    }
}

impl Timing {
    pub(super) fn new_game(&mut self) {
        *self = Timing {
            level: self.level,
            move_time: self.move_time,
            remaining: self.level.base,
            ..Timing::default()
        };
    }

    pub(super) fn set_level(&mut self, level: Level, plies: usize) {
        (self.level, self.plies_at_level) = (level, plies);
        (self.move_time, self.remaining) = (None, level.base);
    }

    pub(super) fn set_move_time(&mut self, time: Duration) {
        self.move_time = Some(time);
    }

    /// The limits of a move when the game is `plies` long.
    pub(super) fn limits(&self, plies: usize) -> Limits {
        /// The moves that a clock without a horizon is spread over, when nodes stand for time.
        const USUAL_HORIZON: u32 = 30;
        let clock = self.clock(plies);
        let mut limits = Limits::default();
        limits.depth = self.depth;
        match (self.node_rate, self.move_time) {
            (None, None) => limits.clock = Some(clock),
            (None, time) => limits.move_time = time,
            (Some(rate), time) => {
                let share =
                    clock.remaining / clock.moves_to_go.unwrap_or(USUAL_HORIZON).saturating_add(1);
                let time = time.unwrap_or((share + clock.increment).min(clock.remaining));
                limits.nodes = Some((time.as_secs_f64() * rate as f64) as u64);
            }
        }
        limits
    }

    /// Keeps the clock true for a GUI that sends no `time`.
    pub(super) fn charge(&mut self, plies: usize, elapsed: Duration, nodes: u64) {
        let by_nodes = |rate| Duration::from_millis(nodes.saturating_mul(1000) / rate);
        let earned =
            if self.clock(plies).moves_to_go == Some(1) { self.level.base } else { Duration::ZERO };
        let spent = self.node_rate.map_or(elapsed, by_nodes);
        self.remaining = self.remaining.saturating_sub(spent) + self.level.increment + earned;
    }

    fn clock(&self, plies: usize) -> Clock {
        let Level { moves, increment, .. } = self.level;
        let made = (plies.saturating_sub(self.plies_at_level) / 2) as u32;
        let moves_to_go = made.checked_rem(moves).map(|made| moves - made);
        Clock::new(self.remaining, increment, moves_to_go)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn moves_to_go_count_down_and_start_again() {
        let mut timing = Timing::default();
        timing.set_level(Level { moves: 3, base: 30 * SECOND, increment: Duration::ZERO }, 0);
        let to_go = |plies| timing.limits(plies).clock.unwrap().moves_to_go.unwrap();
        assert_eq!([0, 1, 2, 5, 6].map(to_go), [3, 3, 2, 1, 3]);
        timing.charge(5, 4 * SECOND, 0);
        assert_eq!(timing.remaining, 56 * SECOND);
    }

    #[test]
    fn a_node_rate_turns_seconds_into_nodes_until_a_new_game() {
        let mut timing = Timing { node_rate: Some(10_000), ..Timing::default() };
        timing.set_move_time(8 * SECOND);
        assert_eq!(timing.limits(0), Limits::nodes(80_000));
        timing.new_game();
        assert_eq!(timing.limits(0), Limits::move_time(8 * SECOND));
    }
}
