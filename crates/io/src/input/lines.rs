//! Text, a line at a time.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::mem;
use std::path::{Path, PathBuf};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::input::{Error, ErrorKind, Input, legacy};

/// The longest line, in bytes.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// The most memory that [`Lines::look_ahead`] takes.
const MAX_LOOK_AHEAD_BYTES: usize = 4 << 20;

const DOS_END_OF_FILE: u8 = 0x1A;

/// The lines of an [`Input`], in constant memory.
///
/// UTF-8, UTF-16 and Windows-1252 (a superset of Latin-1), with or without a byte order mark and
/// with any line ending, all give the same lines.
pub struct Lines<R = File> {
    source: BufReader<DecodeReaderBytes<Input<R>, Vec<u8>>>,
    name: PathBuf,
    line: String,
    number: u64,
    /// The lines after the current one that were looked at.
    ahead: VecDeque<String>,
    after_carriage_return: bool,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(mut input: Input<R>) -> Result<Self, Error> {
        let name = input.name().to_owned();
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(legacy::unmarked_utf16(input.peek(4)?))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        Ok(Self {
            source: BufReader::with_capacity(1 << 16, decoder),
            name,
            line: String::new(),
            number: 0,
            ahead: VecDeque::new(),
            after_carriage_return: false,
        })
    }

    /// The next line without its ending, or `None` after the last.
    pub fn next_line(&mut self) -> Result<Option<&str>, Error> {
        let spare = mem::take(&mut self.line).into_bytes();
        let line = match self.ahead.pop_front() {
            None => self.read_line(spare)?,
            line => line,
        };
        let Some(line) = line else { return Ok(None) };
        self.line = line;
        self.number += 1;
        Ok(Some(&self.line))
    }

    /// The first answer that `judge` gives on the lines to come, which will still be read.
    /// It sees a few megabytes at most.
    pub fn look_ahead<T>(
        &mut self,
        mut judge: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let (mut seen, mut bytes) = (0, 0);
        while bytes < MAX_LOOK_AHEAD_BYTES {
            if seen == self.ahead.len() {
                let Some(line) = self.read_line(Vec::new())? else { break };
                self.ahead.push_back(line);
            }
            if let Some(answer) = judge(&self.ahead[seen]) {
                return Ok(Some(answer));
            }
            bytes += size_of::<String>() + self.ahead[seen].len();
            seen += 1;
        }
        Ok(None)
    }

    /// The line last read.
    pub fn current(&self) -> &str {
        &self.line
    }

    /// The number of the line last read, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// What messages call the input.
    pub fn name(&self) -> &Path {
        &self.name
    }

    fn read_line(&mut self, mut bytes: Vec<u8>) -> Result<Option<String>, Error> {
        bytes.clear();
        let line = Some(self.number + self.ahead.len() as u64 + 1);
        match self.gather(&mut bytes) {
            Ok(found) => Ok(found.then(|| legacy::decode_line(bytes))),
            Err(ErrorKind::Io(error)) => Err(Error::new(&self.name, error)),
            Err(kind) => Err(Error { line, ..Error::new(&self.name, kind) }),
        }
    }

    /// Collects the bytes of a line, and tells whether there was one.
    fn gather(&mut self, bytes: &mut Vec<u8>) -> Result<bool, ErrorKind> {
        loop {
            let buffer = match self.source.fill_buf() {
                Ok([]) => {
                    bytes.pop_if(|&mut byte| byte == DOS_END_OF_FILE);
                    return Ok(!bytes.is_empty());
                }
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error.into()),
            };
            if mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let length = memchr::memchr3(b'\n', b'\r', 0, buffer).unwrap_or(buffer.len());
            if bytes.len() + length > MAX_LINE_BYTES {
                return Err(ErrorKind::Limit { limit: MAX_LINE_BYTES, unit: "bytes in a line" });
            }
            bytes.extend_from_slice(&buffer[..length]);
            match buffer.get(length) {
                None => self.source.consume(length),
                Some(0) => return Err(ErrorKind::NotText),
                Some(&ending) => {
                    self.after_carriage_return = ending == b'\r';
                    self.source.consume(length + 1);
                    return Ok(true);
                }
            }
        }
    }
}
