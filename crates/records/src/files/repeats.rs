//! Finds the games that come more than once, within a file or across files.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use crate::likeness::FEWEST_PLIES;
use crate::{GameId, Note};

/// What becomes of a game that was met before. A copy, which an earlier file holds with the same
/// players and round, is left out in any case.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Policy {
    #[default]
    Keep,
    KeepAndNote,
    LeaveOut,
}

/// How a game is recognised.
pub(super) struct Marks {
    /// Equal for games that count as one.
    pub(super) game: GameId,
    /// Equal if the players and the round agree too.
    pub(super) copy: GameId,
    pub(super) plies: usize,
    /// Whether it comes from a record file, where its index makes even a short game's copy certain.
    pub(super) indexed: bool,
}

#[derive(Default)]
pub(super) struct Repeats {
    pub(super) policy: Policy,
    /// For each file so far, whether it is a random sample, in which a repeat is another draw.
    pub(super) samples: Vec<bool>,
    /// The file in which each mark was first met.
    origins: HashMap<GameId, usize>,
    /// The current file's games that were met before, by where, and by whether they are kept.
    counts: BTreeMap<(usize, bool), u64>,
    pub(super) total: u64,
}

impl Repeats {
    /// Whether a game in `file`, which is one of `files`, is to be handed on.
    pub(super) fn admit(
        &mut self,
        file: usize,
        files: usize,
        marks: impl FnOnce() -> Option<Marks>,
    ) -> bool {
        // One file that is only being copied needs no memory of its games.
        let wanted = files > 1 || self.policy != Policy::Keep;
        let Some(marks) = wanted.then(marks).flatten() else { return true };
        let is_long = marks.plies >= FEWEST_PLIES;
        let is_sample = self.samples[file];
        let finds_copies =
            if is_long { self.policy != Policy::LeaveOut || is_sample } else { marks.indexed };
        let (origin, kept) = if (finds_copies && files > 1)
            && let Some(origin) = self.origin(marks.copy, file).filter(|&origin| origin != file)
        {
            (origin, false)
        } else if (is_long && self.policy != Policy::Keep)
            && let Some(origin) = self.origin(marks.game, file)
            && !(is_sample && self.samples[origin])
        {
            (origin, self.policy == Policy::KeepAndNote)
        } else {
            return true;
        };
        *self.counts.entry((origin, kept)).or_default() += 1;
        self.total += 1;
        kept
    }

    /// The notes on the file that has just ended, which is the last of `names`.
    pub(super) fn take_notes(&mut self, names: &[PathBuf]) -> impl Iterator<Item = Note> {
        let file = names.len() - 1;
        std::mem::take(&mut self.counts).into_iter().map(move |((origin, kept), games)| {
            let place = if origin == file {
                "earlier in this file".to_owned()
            } else {
                format!("in {}", names[origin].display())
            };
            let fate = if kept { "all are kept here" } else { "each counts once" };
            Note::new(&names[file], format_args!("duplicate games: {games} also {place}; {fate}"))
        })
    }

    fn origin(&mut self, mark: GameId, file: usize) -> Option<usize> {
        match self.origins.entry(mark) {
            Entry::Occupied(origin) => Some(*origin.get()),
            Entry::Vacant(slot) => {
                slot.insert(file);
                None
            }
        }
    }
}
