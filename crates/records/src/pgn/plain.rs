//! A short cut through the move text that programs write. It takes a token only where the reader
//! would take the same, and leaves all else to it.

use super::entry::Entry;
use super::token::FIRST_TAG;
use crate::error::Result;
use crate::scan;

const ONES: u64 = u64::MAX / 255;

/// The eight bytes from `at` on, with spaces past the end.
#[inline(always)]
fn eight(text: &[u8], at: usize) -> u64 {
    let rest = text.get(at..).unwrap_or_default();
    u64::from_le_bytes(
        rest.first_chunk().copied().unwrap_or_else(|| {
            std::array::from_fn(|index| rest.get(index).copied().unwrap_or(b' '))
        }),
    )
}

/// How many bytes come before the first that is below `bound`, which is ASCII.
#[inline(always)]
fn before_lower(bytes: u64, bound: u8) -> usize {
    let lower = bytes.wrapping_sub(ONES * u64::from(bound)) & !bytes & (ONES << 7);
    lower.trailing_zeros() as usize / 8
}

/// How many bytes come before the first that is above `bound`, which is ASCII.
#[inline(always)]
fn before_higher(bytes: u64, bound: u8) -> usize {
    let higher = (bytes.wrapping_add(ONES * u64::from(127 - bound)) | bytes) & (ONES << 7);
    higher.trailing_zeros() as usize / 8
}

/// Whether the first `length` bytes are all such as moves are written with.
#[inline(always)]
fn spell_a_move(bytes: u64, length: usize) -> bool {
    const IS_FOREIGN: [u8; 256] = {
        let (mut table, mut byte) = ([1; 256], 0_u8);
        while byte.is_ascii() {
            let fits = byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'=' | b'-');
            table[byte as usize] = !fits as u8;
            byte += 1;
        }
        table
    };
    let foreign = u64::from_le_bytes(bytes.to_le_bytes().map(|it| IS_FOREIGN[usize::from(it)]));
    foreign.trailing_zeros() as usize >= 8 * length
}

/// Whether the first `length` bytes are digits and then dots.
#[inline(always)]
fn spell_a_number(bytes: u64, length: usize) -> bool {
    let digits = before_higher(bytes ^ (ONES * u64::from(b'0')), 9);
    let rest = bytes.unbounded_shr(8 * digits as u32);
    digits + before_higher(rest ^ (ONES * u64::from(b'.')), 0) == length
}

/// Adds the moves and whole comments at the start of `text` to the main line, passes over move
/// numbers, and says how many bytes that was.
#[inline(always)]
pub(super) fn take_moves(entry: &mut Entry, text: &str, line: u64) -> Result<usize> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(&first) = bytes.get(at) {
        if first == b'{' {
            let length = match before_lower(eight(bytes, at + 1) ^ (ONES * u64::from(b'}')), 1) {
                8 => memchr::memchr(b'}', &bytes[at + 1..]),
                length => Some(length),
            };
            let Some(length) = length else { break };
            let comment = scan::after(&text[at + 1..][..length], char::is_whitespace);
            if comment.starts_with(FIRST_TAG) {
                break;
            }
            entry.add_comment(comment, true)?;
            at += length + 2;
        } else {
            let window = eight(bytes, at);
            let length = before_lower(window, b'!');
            if !(2..8).contains(&length) || bytes.get(at + length).is_some_and(|&it| it != b' ') {
                break;
            }
            match (first, bytes[at + length - 1]) {
                (b'A'..=b'Z' | b'a'..=b'z', b'1'..=b'8' | b'+') if spell_a_move(window, length) => {
                    entry.add_move(&text[at..at + length], line)?;
                }
                (b'1'..=b'9', b'.') if spell_a_number(window, length) => {}
                _ => break,
            }
            at += length;
        }
        at += usize::from(bytes.get(at) == Some(&b' '));
    }
    Ok(at)
}

#[cfg(test)]
mod tests {
    use berolina_io::input::Input;
    use proptest::prelude::*;

    use crate::pgn::Reader;

    /// The moves and comments of the first game, or its error.
    fn read(words: &[String], space: &str) -> Result<Vec<(String, String)>, String> {
        let text = format!("1. e4{space}{}{space}*\n", words.join(space));
        let lines = Input::new(text.as_bytes(), "text").unwrap().lines();
        let entry = Reader::new(lines).next().unwrap().map_err(|error| error.to_string())?;
        Ok(entry.commented_moves().map(|it| (it.word.into(), it.comment.into())).collect())
    }

    proptest! {
        #[test]
        fn words_mean_the_same_between_tabs_which_have_no_short_cut(
            words in prop::collection::vec("[a-cN1-3x+=.é!$;(){}-]{1,8}|[1-9]\\.{1,3}|N[a-c][1-3]", 0..9)
        ) {
            let tabbed = read(&words, "\t").map(|moves| {
                moves.into_iter().map(|(word, comment)| (word, comment.replace('\t', " "))).collect()
            });
            prop_assert_eq!(read(&words, " "), tabbed);
        }
    }
}
