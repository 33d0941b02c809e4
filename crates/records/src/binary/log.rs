//! The record file of a run in progress.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use berolina_rules::Variant;

use super::writer::{game_bytes, header_bytes};
use super::{GamesReader, Header};
use crate::GameRecord;
use crate::error::{ErrorKind, Result, about};

/// A power cut loses at most the games of about this long, and one more.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);

/// A record file that one process appends to, and that the same run can resume after any stop.
///
/// Each game goes to the system as it is appended, so `kill -9` loses none. The lock is the
/// system's own, and ends with the process.
#[derive(Debug)]
pub struct GameLog {
    file: File,
    path: PathBuf,
    variant: Variant,
    /// The end of the last whole game.
    length: u64,
    games: u64,
    dropped_bytes: u64,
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
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            lock(&file)?;
            let mut log = Self {
                file,
                path: path.to_owned(),
                variant: header.variant().clone(),
                length: 0,
                games: 0,
                dropped_bytes: 0,
                synced: Instant::now(),
            };
            if log.holds_only_part_of(&header_bytes)? {
                log.write(&header_bytes)?;
                log.sync()?;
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

    /// How many unreadable bytes were cut from the end when the file was opened.
    pub fn dropped_bytes(&self) -> u64 {
        self.dropped_bytes
    }

    /// Adds a game. After an error, such as a full disk, the file still ends with a whole game.
    pub fn append(&mut self, game: &GameRecord) -> Result<()> {
        let written = game_bytes(game, &self.variant).and_then(|bytes| Ok(self.write(&bytes)?));
        written.map_err(|error| error.in_file(&self.path))?;
        self.games += 1;
        if self.synced.elapsed() >= SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    /// Waits until the games are on the disk. Call it before reporting a run as done.
    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        about(&self.path, || Ok(self.file.sync_data()?))
    }

    /// Whether the file is new, or its run stopped while writing the header.
    fn holds_only_part_of(&mut self, header_bytes: &[u8]) -> io::Result<bool> {
        let mut start = Vec::new();
        (&self.file).take(header_bytes.len() as u64).read_to_end(&mut start)?;
        self.file.rewind()?;
        Ok(start.len() < header_bytes.len() && header_bytes.starts_with(&start))
    }

    fn resume(&mut self, header: &Header, mut stored: impl FnMut(GameRecord)) -> Result<()> {
        let mut reader = GamesReader::new(&self.file, &self.path)?;
        if let Some(differences) = reader.header().differences(header) {
            return Err(ErrorKind::Mismatch(format!(
                "this file belongs to another run: {differences}"
            ))
            .into());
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
        self.dropped_bytes = self.file.metadata()?.len().saturating_sub(self.length);
        if self.dropped_bytes > 0 {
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

fn lock(file: &File) -> Result<()> {
    match file.try_lock() {
        Ok(()) => Ok(()),
        Err(TryLockError::WouldBlock) => Err(ErrorKind::Locked.into()),
        // Some cluster file systems are mounted without locks, and a run must still work there.
        Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Unsupported => Ok(()),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}
