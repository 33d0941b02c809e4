//! What a study plays in order to rank changes.

use std::collections::BTreeMap;

use berolina_rules::{Position, Variant};

use super::{Batch, Design, Purpose, playable};
use crate::Error;
use crate::balance::measure::Entry;

const MAX_STARTS: usize = 100;
const MAX_NAME: usize = 40;

impl Design {
    pub(super) fn set_baseline(&mut self, name: &str) -> Result<(), Error> {
        self.baseline = self.find("baseline", name)?;
        if self.baseline.is_none() && !self.variants.is_empty() {
            return Err(Error::setting("baseline", format!("is {name}, which is not studied")));
        } else if self.variants.len() == 1 && self.starts.is_empty() {
            return Err(Error::setting("baseline", "needs another variant or a start to compare"));
        }
        for experiment in [&mut self.odds, &mut self.doubling, &mut self.first_moves] {
            experiment.games = 0;
        }
        self.extra_moves = None;
        self.start_batches().try_for_each(|batch| self.named_start(&batch).map(drop))
    }

    pub(crate) fn baseline(&self) -> Option<&Variant> {
        self.variants.iter().find(|it| self.baseline == Some(it.to_string()))
    }

    pub(crate) fn has_named_starts(&self) -> bool {
        !self.starts.is_empty()
    }

    /// The position of a batch that has a start of its own.
    pub(crate) fn named_start(&self, batch: &Batch) -> Result<Option<Position>, Error> {
        let position =
            |name| playable(batch.variant, &self.starts[name], &format!("starts.{name}"));
        batch.start.map(position).transpose()
    }

    pub(super) fn start_batches(&self) -> impl Iterator<Item = Batch<'_>> {
        let baseline = self.baseline().map(|variant| self.primary_batch(variant));
        let from = move |name| Some(Batch { start: Some(String::as_str(name)), ..baseline? });
        self.starts.keys().filter_map(from)
    }

    /// Fresh games of the best entry, and then of the baseline.
    pub(crate) fn confirmation(&self, best: &Entry) -> Vec<Batch<'_>> {
        let is_best =
            |it: &Batch| *it.variant == best.variant && it.start == best.start_name.as_deref();
        let variants = self.variants.iter().map(|variant| self.primary_batch(variant));
        let best = variants.chain(self.start_batches()).find(is_best);
        let both = best.into_iter().chain(self.baseline().map(|it| self.primary_batch(it)));
        both.map(|batch| Batch { purpose: Purpose::Confirmation, ..batch }).collect()
    }

    fn primary_batch<'a>(&self, variant: &'a Variant) -> Batch<'a> {
        let (purpose, nodes) = (Purpose::Balance, self.primary_nodes);
        let games = self.budgets_of(variant)[&nodes].min(self.most_openings(purpose));
        Batch { variant, start: None, purpose, nodes, games }
    }
}

/// Each name becomes part of a file's.
pub(super) fn check_starts(
    starts: &BTreeMap<String, String>,
    has_baseline: bool,
) -> Result<(), Error> {
    let is_plain = |name: &str| {
        (1..=MAX_NAME).contains(&name.len())
            && name.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    let problem = match starts.keys().find(|name| !is_plain(name)) {
        Some(name) => {
            format!("has the name `{name}`; use up to {MAX_NAME} small letters, digits and hyphens")
        }
        None if starts.len() > MAX_STARTS => format!("may name at most {MAX_STARTS} starts"),
        None if !starts.is_empty() && !has_baseline => "needs a `baseline`".to_owned(),
        None => return Ok(()),
    };
    Err(Error::setting("starts", problem))
}
