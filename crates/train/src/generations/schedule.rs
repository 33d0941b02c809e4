//! A number that may change from one generation to the next.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// One value for each generation. The last one holds for all later generations.
///
/// A config file gives one number or a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Schedule(Vec<u64>);

impl Schedule {
    /// The values for the first generations, unless there are none.
    pub fn new(values: impl Into<Vec<u64>>) -> Option<Self> {
        Some(Self(values.into())).filter(|schedule| !schedule.0.is_empty())
    }

    /// The value for a generation, counted from 1.
    pub fn at(&self, generation: u32) -> u64 {
        self.0[(generation as usize).clamp(1, self.0.len()) - 1]
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = u64> {
        self.0.iter().copied()
    }

    /// The same schedule with exactly one value for each of so many generations.
    pub(crate) fn spelled_out(&self, generations: u32) -> Self {
        Self((1..=generations.max(1)).map(|generation| self.at(generation)).collect())
    }
}

impl From<u64> for Schedule {
    fn from(value: u64) -> Self {
        Self(vec![value])
    }
}

impl<'de> Deserialize<'de> for Schedule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScheduleVisitor)
    }
}

struct ScheduleVisitor;

impl<'de> Visitor<'de> for ScheduleVisitor {
    type Value = Schedule;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a positive whole number, or a list with one for each generation")
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Schedule, E> {
        Ok(value.into())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Schedule, E> {
        let negative = |_| E::invalid_value(de::Unexpected::Signed(value), &self);
        u64::try_from(value).map(Schedule::from).map_err(negative)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Schedule, A::Error> {
        let mut values = Vec::new();
        while let Some(value) = items.next_element()? {
            values.push(value);
        }
        Schedule::new(values).ok_or_else(|| de::Error::invalid_length(0, &self))
    }
}
