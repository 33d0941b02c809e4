//! The one reader of text files, however they were saved.
//!
//! UTF-8, UTF-16 and Windows-1252 (a superset of Latin-1), with or without a byte order mark and
//! with any line ending, all give the same lines. A compressed or binary file is named as such.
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

mod encoding;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result, about};
use encoding::Source;
pub(crate) use encoding::{Peeked, known_binary_type, peek};

/// The longest line, in bytes.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// The size limit of a config, pawn or weights file, in bytes.
pub const MAX_SETTINGS_BYTES: usize = 4 << 20;

const DOS_END_OF_FILE: u8 = 0x1A;

/// Reads a whole text file of at most `max_bytes`. Every line of the result ends in `\n`.
pub fn read(path: impl AsRef<Path>, max_bytes: usize) -> Result<String> {
    let path = path.as_ref();
    about(path, || {
        let too_large = || Error::limit(max_bytes, "bytes in a file");
        let file = File::open(path)?;
        if file.metadata()?.len() > max_bytes as u64 {
            return Err(too_large());
        }
        let mut lines = Lines::new(file, path)?;
        let mut text = String::new();
        while let Some(line) = lines.next_line()? {
            // A pipe has no size to check beforehand.
            if text.len() + line.len() > max_bytes {
                return Err(too_large());
            }
            text.push_str(line);
            text.push('\n');
        }
        Ok(text)
    })
}

/// A text file, read a line at a time in constant memory.
pub struct Lines<R = File> {
    source: BufReader<Source<R>>,
    path: PathBuf,
    bytes: Vec<u8>,
    line: String,
    number: u64,
    after_carriage_return: bool,
}

impl Lines {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        about(path, || Self::new(File::open(path)?, path))
    }
}

impl<R: Read> Lines<R> {
    /// Reads from any source, which messages will call `name`.
    pub fn new(source: R, name: impl AsRef<Path>) -> Result<Self> {
        let path = name.as_ref();
        Ok(Self {
            source: BufReader::with_capacity(1 << 16, about(path, || Source::detect(source))?),
            path: path.to_owned(),
            bytes: Vec::new(),
            line: String::new(),
            number: 0,
            after_carriage_return: false,
        })
    }

    /// The next line without its ending, or `None` after the last.
    pub fn next_line(&mut self) -> Result<Option<&str>> {
        match self.advance() {
            Ok(found) => Ok(found.then_some(&self.line)),
            Err(error) => Err(error.in_file(&self.path)),
        }
    }

    /// The number of the line last read, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    pub(crate) fn current(&self) -> &str {
        &self.line
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Places `error` at the line last read.
    pub(crate) fn locate(&self, error: Error) -> Error {
        error.at_line(self.number).in_file(&self.path)
    }

    fn advance(&mut self) -> Result<bool> {
        self.line.clear();
        if !self.gather_bytes()? {
            return Ok(false);
        }
        self.number += 1;
        if self.bytes.contains(&0) {
            let cause = "this is not text: it holds a zero byte".to_owned();
            return Err(self.locate(ErrorKind::WrongType(cause).into()));
        }
        encoding::decode_line(&self.bytes, &mut self.line);
        Ok(true)
    }

    fn gather_bytes(&mut self) -> Result<bool> {
        self.bytes.clear();
        loop {
            let buffer = match self.source.fill_buf() {
                Ok([]) => {
                    self.bytes.pop_if(|&mut byte| byte == DOS_END_OF_FILE);
                    return Ok(!self.bytes.is_empty());
                }
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error.into()),
            };
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(buffer.len());
            if self.bytes.len() + length > MAX_LINE_BYTES {
                return Err(
                    Error::limit(MAX_LINE_BYTES, "bytes in a line").at_line(self.number + 1)
                );
            }
            self.bytes.extend_from_slice(&buffer[..length]);
            if end.is_some() {
                self.after_carriage_return = buffer[length] == b'\r';
                self.source.consume(length + 1);
                return Ok(true);
            }
            self.source.consume(length);
        }
    }
}
