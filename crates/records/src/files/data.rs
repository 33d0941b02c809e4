//! What trainers read: games and labelled positions, in any mixture.

use std::path::Path;

use berolina_rules::Variant;

use super::repeats::{Marks, Policy};
use super::source::Stored;
use super::walk::{Item, Walk};
use crate::error::Result;
use crate::{GameRecord, LabelledPosition, Note, ReadOptions};

/// One item of training data.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each item")]
pub enum Datum {
    /// A game from a record or PGN file.
    Game(GameRecord),
    /// A line of a file of labelled positions.
    Position(LabelledPosition),
}

/// Streams the [distinct](crate::GameFiles::distinct) games and the labelled positions of any
/// files, in the files' order. Labelled positions are of the variant in the options.
///
/// ```no_run
/// use berolina_records::{DataFiles, Datum, ReadOptions};
///
/// let mut files = DataFiles::new(&["-"], ReadOptions::default());
/// println!("{:?}", files.first_variant()?);
/// for datum in files {
///     match datum? {
///         Datum::Game(game) => game.quiet_positions().for_each(|position| println!("{position}")),
///         Datum::Position(position) => println!("{position}"),
///     }
/// }
/// # Ok::<(), berolina_records::Error>(())
/// ```
pub struct DataFiles {
    walk: Walk,
    peeked: Option<Datum>,
}

impl DataFiles {
    /// Each file, pipe or `-` is opened when its turn comes.
    pub fn new(paths: &[impl AsRef<Path>], options: ReadOptions) -> Self {
        let mut walk = Walk::new(paths, options);
        walk.repeats.policy = Policy::LeaveOut;
        Self { walk, peeked: None }
    }

    /// The variant of the first item still to come, if there is one. The stream keeps that item.
    pub fn first_variant(&mut self) -> Result<Option<Variant>> {
        self.peeked = self.next().transpose()?;
        Ok(match &self.peeked {
            Some(Datum::Game(game)) => Some(game.variant().clone()),
            Some(Datum::Position(_)) => self.walk.options.variant.clone(),
            None => None,
        })
    }

    /// The file that the last item came from.
    pub fn path(&self) -> Option<&Path> {
        self.walk.path()
    }

    /// How many unreadable items were [passed over](ReadOptions::with_skip_bad) so far.
    pub fn skipped(&self) -> u64 {
        self.walk.skipped
    }

    /// The warnings since the last call, about the files that have been read to their end.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.walk.notes)
    }
}

impl Iterator for DataFiles {
    type Item = Result<Datum>;

    fn next(&mut self) -> Option<Self::Item> {
        self.peeked.take().map(Ok).or_else(|| self.walk.next())
    }
}

impl Item for Datum {
    const POSITIONS: bool = true;

    fn read(stored: Stored, options: &ReadOptions) -> Result<Self> {
        match stored {
            Stored::Position(position) => Ok(Self::Position(position)),
            game => GameRecord::read(game, options).map(Self::Game),
        }
    }

    fn marks(&self, indexed: bool) -> Option<Marks> {
        match self {
            Self::Game(game) => game.marks(indexed),
            Self::Position(_) => None,
        }
    }
}
