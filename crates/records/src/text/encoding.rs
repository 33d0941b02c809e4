//! Recognises a file's encoding and turns it into UTF-8.

use std::io::{self, Chain, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::binary::MAGIC;
use crate::error::{ErrorKind, Result};

/// The first bytes of files that people mistake for text, and what to tell them.
const NOT_TEXT: [(&[u8], &str); 9] = [
    (b"\x1F\x8B", "this file is compressed with gzip; unpack it first (gunzip)"),
    (b"PK\x03\x04", "this is a zip archive; unpack it first"),
    (b"\x28\xB5\x2F\xFD", "this file is compressed with zstd; unpack it first (unzstd)"),
    (b"\xFD7zXZ", "this file is compressed with xz; unpack it first (unxz)"),
    (b"BZh91AY", "this file is compressed with bzip2; unpack it first (bunzip2)"),
    (b"7z\xBC\xAF", "this is a 7-Zip archive; unpack it first"),
    (b"\xFF\xFE\0\0", "this text is in UTF-32; save it as UTF-8"),
    (b"\0\0\xFE\xFF", "this text is in UTF-32; save it as UTF-8"),
    (
        MAGIC,
        "this is a binary record file, not text; `berolina records convert` makes PGN or EPD of it",
    ),
];

/// A stream whose first bytes were looked at and put back.
pub(crate) type Peeked<R> = Chain<Cursor<Vec<u8>>, R>;

/// Looks at up to `count` bytes without losing them, even on a pipe.
pub(crate) fn peek<R: Read>(mut source: R, count: usize) -> io::Result<(Vec<u8>, Peeked<R>)> {
    let mut head = Vec::with_capacity(count);
    source.by_ref().take(count as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(source)))
}

/// Why a file that starts with `head` is not text, if its type is a known one.
pub(crate) fn known_binary_type(head: &[u8]) -> Option<&'static str> {
    NOT_TEXT.iter().find(|(magic, _)| head.starts_with(magic)).map(|&(_, advice)| advice)
}

/// A stream in which ASCII is ASCII, so that it can be split into lines.
pub(super) enum Source<R> {
    EightBit(Peeked<R>),
    Utf16(DecodeReaderBytes<Peeked<R>, Vec<u8>>),
}

impl<R: Read> Source<R> {
    pub(super) fn detect(source: R) -> Result<Self> {
        let (head, source) = peek(source, MAGIC.len())?;
        if let Some(advice) = known_binary_type(&head) {
            return Err(ErrorKind::WrongType(advice.to_owned()).into());
        }
        Ok(match utf16_order(&head) {
            None => Self::EightBit(source),
            order => Self::Utf16(DecodeReaderBytesBuilder::new().encoding(order).build(source)),
        })
    }
}

impl<R: Read> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::EightBit(source) => source.read(buffer),
            Self::Utf16(source) => source.read(buffer),
        }
    }
}

/// Without a byte order mark, UTF-16 shows in the zero half of each ASCII character.
fn utf16_order(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes each line on its own, since files joined by `cat` mix encodings and byte order marks.
pub(super) fn decode_line(mut bytes: &[u8], line: &mut String) {
    while let Some(rest) = bytes.strip_prefix("\u{FEFF}".as_bytes()) {
        bytes = rest;
    }
    match str::from_utf8(bytes) {
        Ok(text) => line.push_str(text),
        Err(_) => line.push_str(&WINDOWS_1252.decode_without_bom_handling(bytes).0),
    }
}
