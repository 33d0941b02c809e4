//! The options that shape the search itself.

use std::collections::BTreeMap;

use berolina_engine::{Model, SearchConstant, Searcher};

use crate::OptionError;
use crate::names::compact;
use crate::offer::{self, Kind, Offer, Value};

pub(super) const HASH: &str = "Hash";
pub(super) const THREADS: &str = "Threads";
pub(super) const DEFAULT_HASH_MB: usize = 16;

/// `Hash`, `Threads` and the search constants, set by name: the options of the engine that also
/// suit a searcher in the caller's own process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchOptions {
    /// Those that have been set, under their proper names.
    values: BTreeMap<String, i64>,
}

impl SearchOptions {
    /// Sets an option. Case, spaces and underscores in its name do not matter.
    ///
    /// # Errors
    /// If there is no such option, or the value is not in its range.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let offers: Vec<_> = offers().collect();
        let offer = find(&offers, name)?;
        if let Value::Number(number) = offer.read(value)? {
            let (megabytes, threads) = match offer.name.as_str() {
                HASH => (number as usize, self.threads()),
                THREADS => (self.hash().unwrap_or(DEFAULT_HASH_MB), number as usize),
                _ => (0, 1),
            };
            if !can_allocate(megabytes, threads) {
                return Err(offer.refuse(value, "the system cannot spare so much memory"));
            }
            self.values.insert(offer.name.clone(), number);
        }
        Ok(())
    }

    /// The size of the hash table in megabytes, if it has been set.
    pub fn hash(&self) -> Option<usize> {
        self.values.get(HASH).map(|&megabytes| megabytes as usize)
    }

    /// The number of threads.
    pub fn threads(&self) -> usize {
        self.values.get(THREADS).map_or(1, |&threads| threads as usize)
    }

    /// The model with the constants that have been set in place of its own.
    pub fn applied_to(&self, mut model: Model) -> Model {
        for (constant, value) in self.constants() {
            model.set_constant(constant, value).expect("`set` checked the range");
        }
        model
    }

    fn constants(&self) -> impl Iterator<Item = (SearchConstant, i32)> {
        SearchConstant::all().filter_map(|it| Some((it, *self.values.get(it.name())? as i32)))
    }

    /// Each option with its present value.
    pub(super) fn list(&self, model: Model) -> impl Iterator<Item = (Offer, Value)> + use<> {
        let model = self.applied_to(model);
        let sizes =
            [self.hash().unwrap_or(DEFAULT_HASH_MB), self.threads()].map(|size| size as i64);
        let constants = SearchConstant::all().map(move |constant| model.constant(constant).into());
        offers().zip(sizes.into_iter().chain(constants).map(Value::Number))
    }
}

/// Whether an option of this name is refused when memory is short.
pub(super) fn takes_memory(name: &str) -> bool {
    [HASH, THREADS].map(compact).contains(&compact(name))
}

fn can_allocate(hash_mb: usize, threads: usize) -> bool {
    /// A thread's tables, with room to spare.
    const THREAD_MB: usize = 4;
    berolina_io::has_room(
        (hash_mb + THREAD_MB * (threads - 1)).saturating_mul(1 << 20),
        threads - 1,
    )
}

fn offers() -> impl Iterator<Item = Offer> {
    let sizes = [(HASH, Searcher::MAX_HASH_MB), (THREADS, Searcher::MAX_THREADS)];
    let sizes = sizes.map(|(name, max)| Offer::new(name, Kind::Spin { min: 1, max: max as i64 }));
    let constants = SearchConstant::all().map(|constant| {
        let (min, max) = constant.range().into_inner();
        Offer::new(constant.name(), Kind::Spin { min: min.into(), max: max.into() })
    });
    sizes.into_iter().chain(constants)
}

/// Finds one of our own options, however its name is spaced.
pub(super) fn find<'a>(offers: &'a [Offer], name: &str) -> Result<&'a Offer, OptionError> {
    let wanted = compact(name);
    offers
        .iter()
        .find(|offer| compact(&offer.name) == wanted)
        .map_or_else(|| offer::find(offers, name), Ok)
}
