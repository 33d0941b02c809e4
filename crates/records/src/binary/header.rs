//! What a record file says about the run that made it.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use berolina_rules::Variant;

use crate::error::{Error, Result, quoted};
use crate::pawn_text;

/// One part of a run: the games whose index, divided by the count, leaves this remainder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The whole run.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Shard `index` of `count`, from 0.
    pub fn new(index: u32, count: u32) -> Result<Self> {
        if index < count {
            Ok(Self { index, count })
        } else {
            Err(Error::invalid(format_args!(
                "there is no shard {index}/{count}: I/N counts from 0, so I is below N"
            )))
        }
    }

    /// Which part this is, from 0.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Whether the game with this index belongs to the shard.
    pub fn contains(self, game: u64) -> bool {
        game % u64::from(self.count) == u64::from(self.index)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        let (index, count) = numbers.ok_or_else(|| {
            Error::invalid(format_args!("{} is not a shard such as 0/4", quoted(text)))
        })?;
        Self::new(index, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Everything that decides a run's games. It holds no count of them, so a run can be extended.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    variant: Variant,
    seed: u64,
    signature: u64,
    shard: Shard,
    settings: BTreeMap<String, String>,
}

impl Header {
    /// The header of a whole run with no further settings.
    pub fn new(variant: Variant, seed: u64) -> Self {
        Self { variant, seed, signature: 0, shard: Shard::WHOLE, settings: BTreeMap::new() }
    }

    /// Adds the search's signature.
    #[must_use]
    pub fn with_signature(self, signature: u64) -> Self {
        Self { signature, ..self }
    }

    /// Makes this the header of one shard.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Adds a setting that changes the games. Give a hash of anything large, such as weights.
    #[must_use]
    pub fn with_setting(mut self, name: impl Into<String>, value: impl fmt::Display) -> Self {
        self.settings.insert(name.into(), value.to_string());
        self
    }

    /// The variant of the run.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The seed of the run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The search's signature, or 0 if the games came from elsewhere.
    pub fn signature(&self) -> u64 {
        self.signature
    }

    /// The part of the run that the file holds.
    pub fn shard(&self) -> Shard {
        self.shard
    }

    /// The value of one setting.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name).map(String::as_str)
    }

    /// The settings, in the order of their names.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.settings.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Names whatever this header has otherwise than `wanted`, or `None` if they agree.
    pub(super) fn differences(&self, wanted: &Self) -> Option<String> {
        let (here, wanted) = (self.by_name(), wanted.by_name());
        let only_wanted = wanted.keys().filter(|&name| !here.contains_key(name));
        let differences: Vec<String> = (here.keys().chain(only_wanted))
            .filter(|&name| here.get(name) != wanted.get(name))
            .map(|name| {
                let [here, wanted] =
                    [&here, &wanted].map(|values| values.get(name).map_or("unset", String::as_str));
                format!("{name} is {here} here, not {wanted}")
            })
            .collect();
        (!differences.is_empty()).then(|| differences.join("; "))
    }

    fn by_name(&self) -> BTreeMap<String, String> {
        let fixed = [
            ("the variant", pawn_text::spell_out(&self.variant)),
            ("the seed", self.seed.to_string()),
            ("the search signature", self.signature.to_string()),
            ("the shard", self.shard.to_string()),
        ];
        let settings = self.settings().map(|(name, value)| (format!("`{name}`"), value.to_owned()));
        fixed.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(settings).collect()
    }
}
