//! The envelope around each stored item: its length, and checksums of the length and the content.
//!
//! The length has its own checksum so that a damaged length is not taken for a half-written
//! file, and so that the next sound frame can be found after damage of any size.

use std::io::{self, Read};

use crate::error::{Error, Result, past_limit};

/// The line endings show when a transfer in text mode has changed the file.
pub(crate) const MAGIC: &[u8] = b"BRLG\r\n\x1A\n";

/// Version 1 is the same without rule changes.
pub(super) const VERSION: u16 = 2;

/// The largest content of a frame, in bytes.
pub(super) const MAX_CONTENT_BYTES: usize = 1 << 20;

const WORD: usize = size_of::<u32>();
const PREFIX: usize = 2 * WORD;

/// Appends `content` in its frame.
pub(super) fn write(out: &mut Vec<u8>, content: &[u8]) -> Result<()> {
    if content.len() > MAX_CONTENT_BYTES {
        return Err(Error::invalid(past_limit(MAX_CONTENT_BYTES, "bytes in a stored game")));
    }
    let length = (content.len() as u32).to_le_bytes();
    for part in [&length, content] {
        out.extend_from_slice(part);
        out.extend_from_slice(&crc32fast::hash(part).to_le_bytes());
    }
    Ok(())
}

/// What lies at the reading position.
pub(super) enum Frame<'a> {
    Sound(&'a [u8]),
    Unsound(Flaw),
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flaw {
    CutShort,
    Length,
    Content,
    /// The start of another file.
    Joined,
}

/// Reads frames from a stream, holding little more than one in memory.
pub(super) struct Frames<R> {
    source: R,
    buffer: Vec<u8>,
    /// How much of the buffer lies behind the reading position.
    used: usize,
    offset: u64,
    exhausted: bool,
}

impl<R: Read> Frames<R> {
    /// `offset` is the place of the source's next byte in its file.
    pub(super) fn new(source: R, offset: u64) -> Self {
        Self { source, buffer: Vec::new(), used: 0, offset, exhausted: false }
    }

    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    /// Reads one frame. The position moves only past a sound one.
    pub(super) fn next(&mut self) -> io::Result<Frame<'_>> {
        if self.ahead(1)?.is_none() {
            return Ok(Frame::End);
        }
        Ok(match self.check()? {
            Ok(length) => {
                let content = self.used + PREFIX;
                self.skip(PREFIX + length + WORD);
                Frame::Sound(&self.buffer[content..content + length])
            }
            Err(flaw) => Frame::Unsound(flaw),
        })
    }

    /// Moves to the next sound frame, and tells whether there is one.
    pub(super) fn find_sound_frame(&mut self) -> io::Result<bool> {
        while self.ahead(1)?.is_some() {
            if self.check()?.is_ok() {
                return Ok(true);
            }
            self.skip(1);
        }
        Ok(false)
    }

    /// The content length of the frame at the reading position.
    fn check(&mut self) -> io::Result<Result<usize, Flaw>> {
        let Some(prefix) = self.ahead(PREFIX)? else { return Ok(Err(Flaw::CutShort)) };
        let length = word(prefix) as usize;
        if prefix.starts_with(MAGIC) {
            return Ok(Err(Flaw::Joined));
        } else if length > MAX_CONTENT_BYTES || !ends_in_checksum(prefix) {
            return Ok(Err(Flaw::Length));
        }
        Ok(match self.ahead(PREFIX + length + WORD)? {
            None => Err(Flaw::CutShort),
            Some(frame) if ends_in_checksum(&frame[PREFIX..]) => Ok(length),
            Some(_) => Err(Flaw::Content),
        })
    }

    /// The next `count` bytes, if the stream has so many.
    fn ahead(&mut self, count: usize) -> io::Result<Option<&[u8]>> {
        if self.buffer.len() - self.used < count && !self.exhausted {
            self.buffer.drain(..std::mem::take(&mut self.used));
            let wanted = count.max(1 << 16);
            let got = self.source.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)?;
            self.exhausted = got < wanted;
        }
        Ok(self.buffer.get(self.used..self.used + count))
    }

    fn skip(&mut self, count: usize) {
        self.used += count;
        self.offset += count as u64;
    }
}

fn word(bytes: &[u8]) -> u32 {
    u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
}

fn ends_in_checksum(bytes: &[u8]) -> bool {
    let (content, checksum) = bytes.split_at(bytes.len() - WORD);
    crc32fast::hash(content) == word(checksum)
}
