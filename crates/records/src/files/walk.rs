//! The walk through several files that every stream shares.

use std::path::{Path, PathBuf};

use berolina_io::input::{Digest, Input};

use super::repeats::{Marks, Repeats};
use super::source::{Source, Stored};
use crate::error::{Error, Result, about};
use crate::note::LineNotes;
use crate::{GameId, Header, Note, ReadOptions};

/// What a stream yields.
pub(super) trait Item: Sized {
    /// Whether files of labelled positions are read too.
    const POSITIONS: bool = false;

    fn read(stored: Stored, options: &ReadOptions) -> Result<Self>;

    fn marks(&self, indexed: bool) -> Option<Marks>;
}

impl Marks {
    pub(super) fn copy_of(game: GameId, players: [&str; 2], round: &str) -> GameId {
        GameId::of((game, players, round))
    }
}

#[derive(Default)]
pub(super) struct Walk {
    paths: Vec<PathBuf>,
    /// What messages call each file that has been opened.
    names: Vec<PathBuf>,
    current: Option<Current>,
    pub(super) options: ReadOptions,
    pub(super) repeats: Repeats,
    /// One for each file that has been opened, if they are wanted.
    pub(super) digests: Option<Vec<Digest>>,
    /// That of the last file opened, if it is a record file.
    pub(super) header: Option<Header>,
    /// The items met so far, handed on or not.
    pub(super) met: u64,
    pub(super) bytes: u64,
    pub(super) skipped: u64,
    pub(super) notes: Vec<Note>,
}

struct Current {
    source: Source,
    items: u64,
    skipped: u64,
    causes: LineNotes,
}

impl Walk {
    pub(super) fn new(paths: &[impl AsRef<Path>], options: ReadOptions) -> Self {
        let paths = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        Self { paths, options, ..Self::default() }
    }

    /// The file being read, or else the next one.
    pub(super) fn path(&self) -> Option<&Path> {
        let place = self.names.len() - usize::from(self.current.is_some());
        self.paths.get(place).map(PathBuf::as_path)
    }

    pub(super) fn next<T: Item>(&mut self) -> Option<Result<T>> {
        loop {
            let Some(current) = &mut self.current else {
                let path = self.path()?.to_owned();
                match self.open(path, T::POSITIONS) {
                    Ok(()) => continue,
                    Err(error) => return Some(Err(error)),
                }
            };
            let Some(stored) = current.source.next() else {
                self.close();
                continue;
            };
            current.items += 1;
            self.met += 1;
            let (file, indexed) = (self.names.len() - 1, matches!(stored, Ok(Stored::Binary(_))));
            match about(&self.names[file], || T::read(stored?, &self.options)) {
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

    fn open(&mut self, path: PathBuf, positions: bool) -> Result<()> {
        let input = Input::open(&path);
        self.names.push(input.as_ref().map_or(path, |input| input.name().to_owned()));
        self.header = None;
        let mut input = input?;
        if let Some(digests) = &mut self.digests {
            digests.push(input.digest());
        }
        let source = Source::new(input, &self.options, positions)?;
        if let Source::Binary(reader) = &source {
            self.header = Some(reader.header().clone());
        }
        self.current = Some(Current { source, items: 0, skipped: 0, causes: LineNotes::default() });
        Ok(())
    }

    /// Ends the current file, and takes the notes on as much of it as was read.
    pub(super) fn close(&mut self) {
        let (Some(mut current), Some(name)) = (self.current.take(), self.names.last()) else {
            return;
        };
        if let Source::Binary(reader) = &current.source {
            self.bytes += reader.offset();
        }
        if current.items == 0 {
            self.notes.push(Note::new(name, "this file holds no games"));
        }
        self.notes.extend(current.source.take_notes());
        self.notes.extend(current.causes.take(name));
        if current.skipped > 0 {
            let what = match current.source {
                Source::Binary(_) => "stretches of damage",
                Source::Pgn(_) => "games",
                Source::Positions(_) => "positions",
            };
            let text = format_args!("{what} skipped, being unreadable: {}", current.skipped);
            self.notes.push(Note::new(name, text));
        }
        self.notes.extend(self.repeats.take_notes(&self.names));
    }
}

impl Current {
    fn skip(&mut self, error: &Error) -> Result<()> {
        self.skipped += 1;
        self.causes.passed_over(error);
        self.source.resume()
    }
}
