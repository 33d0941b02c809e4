//! The one error for a setting that cannot be used.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// A setting whose value cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` {problem}")]
pub struct InvalidSetting {
    key: String,
    problem: String,
}

impl InvalidSetting {
    /// The problem continues a sentence that begins with the key: "must be even".
    pub fn new(key: impl Into<String>, problem: impl Display) -> Self {
        Self { key: key.into(), problem: problem.to_string() }
    }

    /// Refuses a value outside its range.
    pub fn unless_within<T: PartialOrd + Display>(
        key: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        let (least, most) = range.into_inner();
        Err(Self::new(key, format_args!("must be from {least} to {most}, not {value}")))
    }

    /// The setting's key in a config file, such as `test.pairs`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// What is wrong with its value.
    pub fn problem(&self) -> &str {
        &self.problem
    }
}
