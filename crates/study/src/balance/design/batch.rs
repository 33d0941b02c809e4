//! The games that share a file and a seed.

use berolina_io::named_seed;
use berolina_rules::Variant;

/// The question that a batch of games answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Balance,
    Odds,
    Doubling,
    FirstMoves,
    ExtraMoves,
    Replication,
    Confirmation,
}

/// The games of one variant for one purpose at one budget.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch<'a> {
    pub(crate) variant: &'a Variant,
    /// The name of its start, unless that is the study's.
    pub(crate) start: Option<&'a str>,
    pub(crate) purpose: Purpose,
    pub(crate) nodes: u64,
    pub(crate) games: u64,
}

impl Purpose {
    /// Whether its games show the variant as it is usually played.
    pub(crate) fn is_ordinary(self) -> bool {
        matches!(self, Self::Balance | Self::Replication | Self::Confirmation)
    }

    /// How it stands in a file's name, and in a sentence.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Balance => ("", ""),
            Self::Odds => ("odds-", " at odds"),
            Self::Doubling => ("doubling-", " doubling"),
            Self::FirstMoves => ("first-moves-", " first moves"),
            Self::ExtraMoves => ("extra-moves-", " with extra moves"),
            Self::Replication => ("replication-", " by the second engine"),
            Self::Confirmation => ("confirmation-", " in fresh games"),
        }
    }
}

impl Batch<'_> {
    /// The stem of its file. No variant's name has a dot, so no two batches share one.
    pub(crate) fn name(&self) -> String {
        let start = self.start.map(|name| format!("from-{name}.")).unwrap_or_default();
        format!("{}.{start}{}{}", self.variant, self.purpose.words().0, self.nodes)
    }

    /// The batch in words, for a progress bar.
    pub(crate) fn label(&self) -> String {
        let start = self.start.map(|name| format!(" from {name}")).unwrap_or_default();
        format!("{}{start}{}, {} nodes", self.variant, self.purpose.words().1, self.nodes)
    }

    /// Each batch draws its own openings, which makes the samples independent.
    pub(crate) fn seed(&self, study_seed: u64) -> u64 {
        named_seed(study_seed, &self.name())
    }
}
