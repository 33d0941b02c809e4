//! An answer's first sentence, which must hold all that a reader needs to weigh it.

use berolina_report::prose::{counted, series};

pub(crate) const WITH_BORROWED_WEIGHTS: &str = "with weights borrowed from another variant";

/// The proviso for so many forfeits, if there are any.
pub(crate) fn without_forfeits(forfeits: u64) -> Option<String> {
    (forfeits > 0).then(|| format!("leaving out {}", counted(forfeits, "forfeited game")))
}

/// A claim, after the provisos that limit it.
pub(crate) fn qualified(provisos: impl IntoIterator<Item = String>, claim: &str) -> String {
    match series(provisos) {
        provisos if provisos.is_empty() => capitalized(claim),
        provisos => capitalized(&format!("{provisos}, {claim}")),
    }
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
