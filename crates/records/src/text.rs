//! Text files as [`berolina_io::input`] reads them, with this crate's [`Error`].
//!
//! ```
//! use berolina_records::text::Lines;
//!
//! let mut lines = Lines::new(&b"R\xE9ti\r\nNebermann"[..], "players.txt")?;
//! assert_eq!(lines.next_line()?, Some("Réti"));
//! assert_eq!(lines.next_line()?, Some("Nebermann"));
//! assert_eq!(lines.next_line()?, None);
//! # Ok::<(), berolina_records::Error>(())
//! ```

use std::fs::File;
use std::io::Read;
use std::path::Path;

use berolina_io::input::Input;
pub use berolina_io::input::{MAX_LINE_BYTES, MAX_SETTINGS_BYTES};

use crate::binary::MAGIC;
use crate::error::{Error, ErrorKind, Result};

/// Reads a whole text file of at most `max_bytes`. Every line of the result ends in `\n`.
pub fn read(path: impl AsRef<Path>, max_bytes: usize) -> Result<String> {
    Ok(berolina_io::input::read_text(path, max_bytes)?)
}

/// A text file, read a line at a time in constant memory.
pub struct Lines<R = File>(pub(crate) berolina_io::input::Lines<R>);

impl Lines {
    /// Opens a file, a pipe or `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::of(Input::open(path)?)
    }
}

impl<R: Read> Lines<R> {
    /// Reads from any source, which messages will call `name`.
    pub fn new(source: R, name: impl AsRef<Path>) -> Result<Self> {
        Self::of(Input::new(source, name)?)
    }

    pub(crate) fn of(mut input: Input<R>) -> Result<Self> {
        if input.peek(MAGIC.len())? == MAGIC {
            let cause = "this is a binary record file, not text; \
                         `berolina records convert` makes PGN or EPD of it";
            return Err(Error::from(ErrorKind::WrongType(cause.to_owned())).in_file(input.name()));
        }
        Ok(Self(input.lines()?))
    }

    /// The next line without its ending, or `None` after the last.
    pub fn next_line(&mut self) -> Result<Option<&str>> {
        Ok(self.0.next_line()?)
    }

    /// The number of the line last read, counted from 1.
    pub fn number(&self) -> u64 {
        self.0.number()
    }

    pub(crate) fn current(&self) -> &str {
        self.0.current()
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.name()
    }

    /// Places `error` at the line last read.
    pub(crate) fn locate(&self, error: Error) -> Error {
        error.at_line(self.number()).in_file(self.path())
    }
}
