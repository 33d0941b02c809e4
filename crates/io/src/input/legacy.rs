//! Text that does not say how it was saved: UTF-16 without a mark, and Windows-1252.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// UTF-16 shows in the zero half of each ASCII character.
pub(crate) fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Each line is decoded on its own, since files joined by `cat` mix encodings and keep their marks.
pub(crate) fn decode_line(mut bytes: Vec<u8>) -> String {
    const MARK: &[u8] = "\u{FEFF}".as_bytes();
    let marks = bytes.chunks(MARK.len()).take_while(|&chunk| chunk == MARK).count();
    bytes.drain(..marks * MARK.len());
    String::from_utf8(bytes).unwrap_or_else(|error| {
        WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
    })
}
