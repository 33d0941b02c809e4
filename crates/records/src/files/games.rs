//! Whole games, with every move checked.

use std::path::Path;

use berolina_io::ContentHash;
use berolina_rules::Color;

use super::repeats::{Marks, Policy};
use super::source::Stored;
use super::walk::{Item, Walk};
use crate::error::Result;
use crate::{GameRecord, Header, Note, ReadOptions};

/// Streams the games of record and PGN files, with every move checked.
///
/// A copy of a game, which an earlier file holds with the same players and round, is left out and
/// noted. Whatever counts games or learns from them wants [`distinct`](Self::distinct) as well.
///
/// ```no_run
/// use berolina_records::{GameFiles, ReadOptions};
///
/// let options = ReadOptions::default().with_skip_bad(true);
/// let mut files = GameFiles::new(&["run.games", "club.pgn.zst"], options).distinct();
/// for game in files.by_ref() {
///     println!("{} plies", game?.plies().len());
/// }
/// files.take_notes().iter().for_each(|note| eprintln!("{note}"));
/// # Ok::<(), berolina_records::Error>(())
/// ```
pub struct GameFiles(Walk);

impl GameFiles {
    /// Each file, pipe or `-` is opened when its turn comes.
    pub fn new(paths: &[impl AsRef<Path>], options: ReadOptions) -> Self {
        Self(Walk::new(paths, options))
    }

    /// Leaves out and notes every game with the [id](GameRecord::id) of an earlier one, in any of
    /// the files. Games of under ten plies are alike by chance, so they are not compared.
    #[must_use]
    pub fn distinct(mut self) -> Self {
        self.0.repeats.policy = Policy::LeaveOut;
        self
    }

    /// Notes the games that [`distinct`](Self::distinct) would leave out, and keeps them.
    #[must_use]
    pub fn noting_duplicates(mut self) -> Self {
        self.0.repeats.policy = Policy::KeepAndNote;
        self
    }

    /// Hashes each file as it is read, for [`content_hashes`](Self::content_hashes).
    #[must_use]
    pub fn hashing(mut self) -> Self {
        self.0.digests = Some(Vec::new());
        self
    }

    /// The hash of each file's unpacked content, once a [`hashing`](Self::hashing) stream has ended.
    pub fn content_hashes(&self) -> Vec<ContentHash> {
        self.0.digests.iter().flatten().map(|digest| digest.so_far().into()).collect()
    }

    /// The file that the last game came from.
    pub fn path(&self) -> Option<&Path> {
        self.0.path()
    }

    /// The last game's place among all those of the files, from 1, whichever were left out.
    pub fn number(&self) -> u64 {
        self.0.met
    }

    /// The header of the file last opened, if that is a record file.
    pub fn header(&self) -> Option<&Header> {
        self.0.header.as_ref()
    }

    /// The unpacked size of all the record files that have been read to their end.
    pub fn bytes(&self) -> u64 {
        self.0.bytes
    }

    /// How many games were found to be duplicates so far, whether kept or not.
    pub fn duplicates(&self) -> u64 {
        self.0.repeats.total
    }

    /// How many unreadable games were [passed over](ReadOptions::with_skip_bad) so far.
    pub fn skipped(&self) -> u64 {
        self.0.skipped
    }

    /// The warnings since the last call, about the files that have been read to their end.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.0.notes)
    }

    /// Stops reading, and gives the remaining warnings, those on a part-read file included.
    pub fn finish(mut self) -> Vec<Note> {
        self.0.close();
        self.0.notes
    }
}

impl Iterator for GameFiles {
    type Item = Result<GameRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl Item for GameRecord {
    fn read(stored: Stored, options: &ReadOptions) -> Result<Self> {
        match stored {
            Stored::Binary(game) => Ok(game),
            Stored::Pgn(entry) => entry.replay(options),
            Stored::Position(_) => unreachable!("a stream of games opens no file as positions"),
        }
    }

    fn marks(&self, indexed: bool) -> Option<Marks> {
        let game = self.id();
        let copy = Marks::copy_of(game, Color::ALL.map(|color| self.player(color)), &self.round());
        Some(Marks { game, copy, plies: self.plies().len(), indexed })
    }
}
