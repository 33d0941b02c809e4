//! The record file of a run in progress.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use berolina_io::Lock;
use berolina_io::input::Input;
use berolina_rules::Variant;

use super::system::{is_same_file, open_for_one_writer, read_at};
use super::writer::{game_bytes, header_bytes};
use super::{GamesReader, Header};
use crate::GameRecord;
use crate::error::{Error, Result, about};

/// A power cut loses at most the games of about this long, and one more.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);

/// A record file that one process appends to, and that the same run can resume after any stop.
///
/// Each game goes to the system as it is appended, so `kill -9` loses none. The lock is the
/// system's own, ends with the process, and keeps out other writers but no reader. If the file is
/// removed or replaced meanwhile, the next [`append`](Self::append) or [`sync`](Self::sync) fails.
#[derive(Debug)]
pub struct GameLog {
    file: File,
    path: PathBuf,
    /// Where the file must stay, even if the process changes its folder.
    absolute_path: PathBuf,
    is_locked: bool,
    variant: Variant,
    /// The end of the last whole game.
    length: u64,
    games: u64,
    synced: Instant,
}

impl GameLog {
    /// Creates the file, or resumes it and hands each stored game to `stored`, in the file's order.
    ///
    /// What a crash left after the last whole game is cut off. A file that another process is
    /// writing, that another run made, or that has sound games after damage is refused untouched.
    pub fn open(
        path: impl AsRef<Path>,
        header: &Header,
        stored: impl FnMut(GameRecord),
    ) -> Result<Self> {
        let path = path.as_ref();
        about(path, || {
            let header_bytes = header_bytes(header)?;
            if berolina_io::input::is_standard_input(path)
                || fs::metadata(path).is_ok_and(|found| !found.is_file())
            {
                return Err(unfit("is not an ordinary file"));
            }
            let (file, lock) = open_for_one_writer(path)?;
            let mut log = Self {
                file,
                path: path.to_owned(),
                absolute_path: std::path::absolute(path)?,
                is_locked: lock == Lock::Held,
                variant: header.variant().clone(),
                length: 0,
                games: 0,
                synced: Instant::now(),
            };
            if log.holds_only_part_of(&header_bytes)? {
                log.write(&header_bytes)?;
                log.sync()?;
                berolina_io::sync_name(path)?;
            } else {
                log.resume(header, stored)?;
            }
            Ok(log)
        })
    }

    /// The number of whole games in the file.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether other writers are kept out. On a file system without locks they are not.
    pub fn is_locked(&self) -> bool {
        self.is_locked
    }

    /// Reads the games so far through the log's own handle. Several readers may be open at once.
    pub fn read_back(&self) -> Result<GamesReader<impl Read + '_>> {
        GamesReader::new(ReadBack { file: &self.file, offset: 0 }.take(self.length), &self.path)
    }

    /// Adds a game. After an error, such as a full disk, the file still ends with a whole game.
    pub fn append(&mut self, game: &GameRecord) -> Result<()> {
        let written = self.check_in_place().and_then(|()| {
            let bytes = game_bytes(game, &self.variant)?;
            Ok(self.write(&bytes)?)
        });
        written.map_err(|error| error.in_file(&self.path))?;
        self.games += 1;
        if self.synced.elapsed() >= SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    /// Waits until the games are on the disk. Call it before reporting a run as done.
    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        about(&self.path, || {
            self.file.sync_data()?;
            self.check_in_place()
        })
    }

    /// The system goes on accepting writes to a file that has lost its name or its content.
    fn check_in_place(&self) -> Result<()> {
        let own = self.file.metadata()?;
        match fs::metadata(&self.absolute_path) {
            Ok(named) if is_same_file(&named, &own) && own.len() == self.length => Ok(()),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Err(Error::unusable(
                "this file was removed, replaced or changed while the run was writing it, so the \
                 games played so far are not there",
            )),
        }
    }

    /// Whether the file is new, or its run stopped while writing the header.
    fn holds_only_part_of(&mut self, header_bytes: &[u8]) -> io::Result<bool> {
        let mut start = Vec::new();
        (&self.file).take(header_bytes.len() as u64).read_to_end(&mut start)?;
        self.file.rewind()?;
        Ok(start.len() < header_bytes.len() && header_bytes.starts_with(&start))
    }

    fn resume(&mut self, header: &Header, mut stored: impl FnMut(GameRecord)) -> Result<()> {
        let input = Input::new(&self.file, &self.path)?;
        if input.is_compressed() {
            return Err(unfit("is compressed"));
        }
        let mut reader = GamesReader::of(input)?;
        if let Some(differences) = reader.header().differences(header) {
            return Err(Error::unusable(format_args!(
                "this file belongs to another run: {differences}"
            )));
        }
        loop {
            self.length = reader.offset();
            match reader.next() {
                Some(Ok(game)) => stored(game),
                Some(Err(error)) if !reader.met_unreadable_tail() => return Err(error),
                _ => break,
            }
            self.games += 1;
        }
        if self.file.metadata()?.len() > self.length {
            self.file.set_len(self.length)?;
        }
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.length))?;
        if let Err(error) = self.file.write_all(bytes) {
            // If this fails too, the next `open` cuts the fragment off.
            let _ = self.file.set_len(self.length);
            return Err(error);
        }
        self.length += bytes.len() as u64;
        Ok(())
    }
}

fn unfit(why: &str) -> Error {
    Error::wrong_type(format_args!("a run cannot keep its games here, since this {why}"))
}

/// A reader with a position of its own.
struct ReadBack<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for ReadBack<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = read_at(self.file, buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
