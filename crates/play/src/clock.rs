//! Time controls, and the clock that follows one through a game.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// No figure of a time control may exceed this, about eleven days, so clocks never overflow.
const MAX_SECONDS: f64 = 1e6;

/// A time control, written `[MOVES/]TIME[+INCREMENT]`: `2+0.02`, `40/60`, `40/1:30+0.5`.
///
/// Times are in seconds, or `MINUTES:SECONDS`, to the millisecond.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeControl {
    moves: Option<u32>,
    base: Duration,
    increment: Duration,
}

impl TimeControl {
    /// The moves after which the base time is added again, unless it is for the whole game.
    pub fn moves(&self) -> Option<u32> {
        self.moves
    }

    /// The time at the start.
    pub fn base(&self) -> Duration {
        self.base
    }

    /// The time added after each move.
    pub fn increment(&self) -> Duration {
        self.increment
    }
}

/// Text that is not a time control.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` is not a time control such as 2+0.02 or 40/60: {cause}")]
pub struct ParseTimeControlError {
    text: String,
    cause: &'static str,
}

impl FromStr for TimeControl {
    type Err = ParseTimeControlError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse(text).map_err(|cause| ParseTimeControlError { text: text.to_owned(), cause })
    }
}

fn parse(text: &str) -> Result<TimeControl, &'static str> {
    let (moves, times) = match text.split_once('/') {
        Some((moves, times)) => match moves.trim().parse() {
            Ok(moves @ 1..) => (Some(moves), times),
            _ => return Err("the number of moves must be a positive whole number"),
        },
        None => (None, text),
    };
    let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
    let (base, increment) = (parse_time(base)?, parse_time(increment)?);
    if base.is_zero() {
        return Err("the starting time must be at least a millisecond");
    }
    Ok(TimeControl { moves, base, increment })
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let number = |text: &str| match text.trim().parse::<f64>() {
        Ok(number) if number >= 0.0 => Ok(number),
        _ => Err("a time must be a number of seconds, or MINUTES:SECONDS"),
    };
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let seconds = 60.0 * number(minutes)? + number(seconds)?;
    if seconds > MAX_SECONDS {
        return Err("the limit is 1,000,000 seconds");
    }
    let milliseconds = (seconds * 1000.0).round();
    if (seconds * 1000.0 - milliseconds).abs() > 1e-4 {
        return Err("engines are told times in whole milliseconds");
    }
    Ok(Duration::from_millis(milliseconds as u64))
}

/// Seconds, with no more decimals than they need.
pub(crate) fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

/// The form of PGN's `TimeControl` tag.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if !self.increment.is_zero() {
            write!(f, "+{}", seconds(self.increment))?;
        }
        Ok(())
    }
}

impl TryFrom<String> for TimeControl {
    type Error = ParseTimeControlError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> Self {
        control.to_string()
    }
}

/// One side's clock during a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clock {
    /// The time left.
    pub(crate) remaining: Duration,
    /// The time added after each move.
    increment: Duration,
    /// The moves to make, this one included, before the base time is added again.
    pub(crate) moves_to_go: Option<u32>,
    control: TimeControl,
}

impl Clock {
    /// The clock after the side's opening moves. They earn no time but count towards the period,
    /// since XBoard engines count them whatever they are told.
    pub(crate) fn new(control: TimeControl, opening_moves: u32) -> Self {
        let TimeControl { moves, base, increment } = control;
        let moves_to_go = moves.map(|moves| moves - opening_moves % moves);
        Self { remaining: base, increment, moves_to_go, control }
    }

    /// Charges a move. One that overran, within the margin, leaves no debt.
    pub(crate) fn charge(&mut self, time: Duration) {
        self.remaining = self.remaining.saturating_sub(time) + self.increment;
        if self.moves_to_go == Some(1) {
            self.remaining += self.control.base;
            self.moves_to_go = self.control.moves;
        } else {
            self.moves_to_go = self.moves_to_go.map(|moves| moves - 1);
        }
    }
}

impl From<Clock> for berolina_engine::Clock {
    fn from(clock: Clock) -> Self {
        Self::new(clock.remaining, clock.increment, clock.moves_to_go)
    }
}
