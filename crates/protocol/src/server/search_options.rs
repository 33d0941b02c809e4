//! The options that shape the search itself.

use std::collections::BTreeMap;

use berolina_engine::{SearchConstant, Searcher, Weights};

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
            if offer.name == HASH && !can_allocate(number as usize) {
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

    /// Puts the constants that have been set in place of those that `weights` holds.
    pub fn set_constants(&self, weights: &mut Weights) {
        for constant in SearchConstant::all() {
            if let Some(&value) = self.values.get(constant.name()) {
                weights.set_constant(constant, value as i32).expect("`set` checked the range");
            }
        }
    }

    /// Each option with its present value.
    pub(super) fn list(&self, weights: &Weights) -> impl Iterator<Item = (Offer, Value)> + use<> {
        let mut weights = weights.clone();
        self.set_constants(&mut weights);
        let sizes =
            [self.hash().unwrap_or(DEFAULT_HASH_MB), self.threads()].map(|size| size as i64);
        let constants =
            SearchConstant::all().map(move |constant| weights.constant(constant).into());
        offers().zip(sizes.into_iter().chain(constants).map(Value::Number))
    }
}

/// Asks for the memory without touching it, since a table that cannot be had aborts the process.
fn can_allocate(megabytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let granted = probe.try_reserve_exact(megabytes.saturating_mul(1 << 20)).is_ok();
    // The compiler may otherwise drop the request and assume that it was granted.
    std::hint::black_box(probe);
    granted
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
