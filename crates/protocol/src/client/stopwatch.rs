//! The time that an engine is charged for.

use std::time::{Duration, Instant};

/// How often a wait reads its stopwatch, and looks at the cancel flag and the process.
pub(super) const TICK: Duration = Duration::from_millis(20);
/// Readings further apart than this mean that our own process was not running in between.
const STALL: Duration = Duration::from_millis(120);

/// Counts only the time in which we were listening. While this process is suspended an engine's
/// answer lies unread, and that is no fault of the engine's.
pub(super) struct Stopwatch {
    read_at: Instant,
    elapsed: Duration,
}

impl Stopwatch {
    pub(super) fn start() -> Stopwatch {
        Stopwatch { read_at: Instant::now(), elapsed: Duration::ZERO }
    }

    /// The time so far. Call it at least once a [`TICK`].
    pub(super) fn read(&mut self) -> Duration {
        self.read_at(Instant::now())
    }

    fn read_at(&mut self, now: Instant) -> Duration {
        let step = now - std::mem::replace(&mut self.read_at, now);
        if step <= STALL {
            self.elapsed += step;
        }
        self.elapsed
    }

    /// What it showed at a moment shortly before the last reading.
    pub(super) fn showed(&self, moment: Instant) -> Duration {
        self.elapsed.saturating_sub(self.read_at.saturating_duration_since(moment))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suspension_is_not_counted() {
        let mut watch = Stopwatch::start();
        let start = watch.read_at;
        let at = |millis| start + Duration::from_millis(millis);
        let readings = [20, 40, 2540, 2550].map(|millis| watch.read_at(at(millis)).as_millis());
        assert_eq!(readings, [20, 40, 40, 50]);
        assert_eq!(watch.showed(at(2543)).as_millis(), 43);
    }
}
