//! The encoding of a text, and the signs that it changes on the way.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

pub(super) fn detect_encoding(sample: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    detector.feed(b"\n", true);
    // PGN's standard encoding is Latin-1, and a West European domain makes that the favourite.
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

/// Whether a line that is not ASCII is UTF-8, and not by chance.
///
/// In Windows-1252, the end of `groß“` is valid UTF-8 too, for one letter of a far script.
pub(super) fn is_surely_utf8(bytes: &[u8]) -> bool {
    let Ok(line) = str::from_utf8(bytes) else { return false };
    let is_far = |c| matches!(c, '\u{240}'..'\u{1E00}' | '\u{3000}'..);
    let mut pairs = " ".chars().chain(line.chars()).zip(line.chars());
    pairs.any(|(before, c)| !(c.is_ascii() || (before.is_ascii_alphabetic() && is_far(c))))
}

pub(super) fn starts_as_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// Whether a line that was decoded as UTF-16 was in another encoding.
///
/// Any bytes decode, so no decoder objects. The signs are a reversed byte order mark, or a long run
/// of characters whose bytes spell words of ASCII. Japanese kana do so by nature, and do not count.
pub(super) fn is_misread_as_utf16(line: &str) -> bool {
    const RUN: usize = 16;
    let (mut run, mut spaces) = (0, 0);
    line.encode_utf16().map(u16::to_be_bytes).any(|bytes| {
        if !bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) {
            (run, spaces) = (0, 0);
        } else if bytes[0] != 0x30 {
            run += 1;
            spaces += bytes.iter().filter(|byte| byte.is_ascii_whitespace()).count();
        }
        bytes == [0xFF, 0xFE] || (run >= RUN && (2..run).contains(&spaces))
    })
}
