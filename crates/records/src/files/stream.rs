//! The walk through several files.

use std::path::{Path, PathBuf};

use berolina_io::ContentHash;
use berolina_io::input::{Digest, Input};
use berolina_rules::Variant;

use super::folder::all_game_files;
use super::item::{Datum, Item};
use super::repeats::{Policy, Repeats};
use super::source::Source;
use crate::error::{Error, Result};
use crate::note::LineNotes;
use crate::pgn::Sides;
use crate::{GameRecord, Header, Note, ReadOptions};

/// Streams the games of record and PGN files, with every move checked.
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
pub type GameFiles = Files<GameRecord>;

/// Streams games and labelled positions in any mixture. The positions are of the options' variant.
pub type DataFiles = Files<Datum>;

/// An iterator over the items of several files, in their order. PGN is checked on the threads of
/// rayon's current pool, a few megabytes ahead.
///
/// A copy of a game, which an earlier file holds with the same players and round, is left out and
/// noted. Whatever counts games or learns from them wants [`distinct`](Self::distinct) as well.
pub struct Files<T> {
    options: ReadOptions,
    paths: Vec<PathBuf>,
    /// Why a folder gave no files, until that has been reported.
    unlisted: Option<Error>,
    /// What messages call each file that has been opened.
    names: Vec<PathBuf>,
    current: Option<Current<T>>,
    peeked: Option<T>,
    repeats: Repeats,
    is_sample: fn(&Header) -> bool,
    /// One for each file that has been opened, if they are wanted.
    digests: Option<Vec<Digest>>,
    header: Option<Header>,
    met: u64,
    bytes: u64,
    skipped: u64,
    notes: Vec<Note>,
}

struct Current<T> {
    source: Source<T>,
    sides: Sides,
    items: u64,
    skipped: u64,
    causes: LineNotes,
}

impl<T> Files<T> {
    /// Each file, pipe or `-` is opened when its turn comes. A folder stands for its
    /// [`game_files`](crate::game_files).
    pub fn new(inputs: &[impl AsRef<Path>], options: ReadOptions) -> Self {
        let (paths, unlisted) = match all_game_files(inputs) {
            Ok(paths) => (paths, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        Self {
            options,
            paths,
            unlisted,
            names: Vec::new(),
            current: None,
            peeked: None,
            repeats: Repeats::default(),
            is_sample: |_| false,
            digests: None,
            header: None,
            met: 0,
            bytes: 0,
            skipped: 0,
            notes: Vec::new(),
        }
    }

    /// Leaves out and notes every game with the [id](GameRecord::id) of an earlier one, in any of
    /// the files. Games of under ten plies are alike by chance, so they are not compared.
    #[must_use]
    pub fn distinct(mut self) -> Self {
        self.repeats.policy = Policy::LeaveOut;
        self
    }

    /// Like [`distinct`](Self::distinct), but keeps the repeats among record files that are random
    /// samples of games. There a game that comes twice is twice as likely, and so counts twice.
    #[must_use]
    pub fn distinct_but_for(self, is_sample: fn(&Header) -> bool) -> Self {
        Self { is_sample, ..self.distinct() }
    }

    /// Notes the games that [`distinct`](Self::distinct) would leave out, and keeps them.
    #[must_use]
    pub fn noting_duplicates(mut self) -> Self {
        self.repeats.policy = Policy::KeepAndNote;
        self
    }

    /// Hashes each file as it is read, for [`content_hashes`](Self::content_hashes).
    #[must_use]
    pub fn hashing(self) -> Self {
        Self { digests: Some(Vec::new()), ..self }
    }

    /// The hash of each file's unpacked content, once a [`hashing`](Self::hashing) stream has ended.
    pub fn content_hashes(&self) -> Vec<ContentHash> {
        self.digests.iter().flatten().map(Digest::so_far).collect()
    }

    /// The files, with each folder's in its place.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The file that the last item came from, or else the next one.
    pub fn path(&self) -> Option<&Path> {
        let place = self.names.len() - usize::from(self.current.is_some());
        self.paths.get(place).map(PathBuf::as_path)
    }

    /// The last item's place among all those of the files, from 1, whichever were left out.
    pub fn number(&self) -> u64 {
        self.met
    }

    /// The header of the file last opened, if that is a record file.
    pub fn header(&self) -> Option<&Header> {
        self.header.as_ref()
    }

    /// The unpacked size of all the record files that have been read to their end.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How many games were found to be duplicates so far, whether kept or not.
    pub fn duplicates(&self) -> u64 {
        self.repeats.total
    }

    /// How many unreadable items were [passed over](ReadOptions::with_skip_bad) so far.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// The warnings since the last call, about the files that have been read to their end.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.notes)
    }

    /// Stops reading, and gives the remaining warnings, those on a part-read file included.
    pub fn finish(mut self) -> Vec<Note> {
        self.close();
        self.notes
    }

    fn open(&mut self, path: PathBuf) -> Result<()>
    where
        T: Item,
    {
        let input = Input::open(&path);
        self.names.push(input.as_ref().map_or(path, |input| input.name().to_owned()));
        self.header = None;
        self.repeats.samples.push(false);
        let mut input = input?;
        if let Some(digests) = &mut self.digests {
            digests.push(input.digest());
        }
        let source = Source::new(input, &self.options)?;
        if let Source::Binary(reader) = &source {
            self.header = Some(reader.header().clone());
            self.repeats.samples[self.names.len() - 1] = (self.is_sample)(reader.header());
        }
        let causes = LineNotes::default();
        self.current = Some(Current { source, sides: Sides::new(), items: 0, skipped: 0, causes });
        Ok(())
    }

    /// Ends the current file, and takes the notes on as much of it as was read.
    fn close(&mut self) {
        let (Some(mut current), Some(name)) = (self.current.take(), self.names.last()) else {
            return;
        };
        if let Source::Binary(reader) = &current.source {
            self.bytes += reader.offset();
        }
        if current.items == 0 {
            self.notes.push(Note::new(name, "this file holds no games"));
        }
        let what = match current.source {
            Source::Binary(_) => "stretches of damage",
            Source::Pgn(_) => "games",
            Source::Positions(..) => "positions",
        };
        self.notes.extend(current.source.into_notes());
        self.notes.extend(current.causes.take(name));
        if current.skipped > 0 {
            let text = format_args!("{what} skipped, being unreadable: {}", current.skipped);
            self.notes.push(Note::new(name, text));
        }
        self.notes.extend(self.repeats.take_notes(&self.names));
    }
}

impl DataFiles {
    /// The variant of the first item still to come, if there is one. The stream keeps that item.
    pub fn first_variant(&mut self) -> Result<Option<Variant>> {
        self.peeked = self.next().transpose()?;
        Ok(match &self.peeked {
            Some(Datum::Game(game)) => Some(game.variant().clone()),
            Some(Datum::Position(_)) => self.options.variant.clone(),
            None => None,
        })
    }
}

impl<T: Item> Iterator for Files<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        if let Some(waiting) = self.peeked.take().map(Ok).or(self.unlisted.take().map(Err)) {
            return Some(waiting);
        }
        loop {
            let Some(current) = &mut self.current else {
                let path = self.path()?.to_owned();
                match self.open(path) {
                    Ok(()) => continue,
                    Err(error) => return Some(Err(error)),
                }
            };
            let Some(item) = current.next() else {
                self.close();
                continue;
            };
            current.items += 1;
            self.met += 1;
            let (file, indexed) =
                (self.names.len() - 1, matches!(current.source, Source::Binary(_)));
            match item.map_err(|error| error.in_file(&self.names[file])) {
                Ok(item) if self.repeats.admit(file, self.paths.len(), || item.marks(indexed)) => {
                    return Some(Ok(item));
                }
                Ok(_) => {}
                Err(error) if !error.spares_the_rest() => return Some(Err(error)),
                Err(error) if !self.options.skip_bad => return Some(Err(error.skippable())),
                Err(error) => match current.skip(&error) {
                    Ok(()) => self.skipped += 1,
                    Err(error) => return Some(Err(error)),
                },
            }
        }
    }
}

impl<T: Item> Current<T> {
    fn next(&mut self) -> Option<Result<T>> {
        let mut item = self.source.next()?;
        // Only the built-in engine is known to give Black's scores from Black's side.
        if let Some(game) = item.as_mut().ok().and_then(T::game_mut)
            && (self.source.is_foreign() || game.tag("BlackEngine").is_some())
        {
            self.sides.correct(game);
        }
        Some(item)
    }

    fn skip(&mut self, error: &Error) -> Result<()> {
        self.skipped += 1;
        self.causes.passed_over(error);
        self.source.resume()
    }
}
