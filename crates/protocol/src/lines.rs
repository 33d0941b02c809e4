//! Lines from another program, which may be long, badly encoded or split across reads.

use std::io::{self, BufRead, Read};

/// The longest line kept, in bytes. The `position` command of the longest legal game fits.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 17;

/// One line of input.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Line {
    /// The text, without its line ending, surrounding blanks or a byte order mark.
    Text(String),
    /// A line past [`MAX_LINE_BYTES`], which was skipped.
    TooLong,
}

/// Reads the next line, or `None` at the end of input.
pub(crate) fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() > MAX_LINE_BYTES && bytes.last() != Some(&b'\n') {
        input.skip_until(b'\n')?;
        return Ok(Some(Line::TooLong));
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(Some(Line::Text(text.trim_start_matches('\u{feff}').trim().to_owned())))
}

/// The lines that say something, until the input ends or fails.
pub(crate) fn texts(mut input: impl BufRead) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || read_line(&mut input).ok()?).filter_map(|line| match line {
        Line::Text(text) if !text.is_empty() => Some(text),
        _ => None,
    })
}

/// Splits a line into its first word and the trimmed rest.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

/// Splits around the first whole word equal to `keyword`, keeping the spacing within each part.
pub(crate) fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, Option<&'a str>) {
    let mut rest = text.trim();
    let whole = rest;
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        if word == keyword {
            return (whole[..whole.len() - rest.len()].trim(), Some(after));
        }
        rest = after;
    }
    (whole, None)
}

/// Another program's words, made short and printable enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 300;
    let printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut excerpt: String = printable.take(MAX_CHARS).collect();
    if text.chars().nth(MAX_CHARS).is_some() {
        excerpt.push_str("...");
    }
    excerpt
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Vec<Line> {
        // A tiny buffer splits every line across reads.
        let mut input = io::BufReader::with_capacity(3, bytes);
        std::iter::from_fn(|| read_line(&mut input).unwrap()).collect()
    }

    #[test]
    fn endings_marks_and_stray_bytes_are_read() {
        let expected =
            ["uci", "id name Ren\u{fffd}", "", "quit"].map(|text| Line::Text(text.into()));
        assert_eq!(lines(b"\xef\xbb\xbfuci\r\nid name Ren\xe9\n\n\tquit"), expected);
    }

    #[test]
    fn a_line_past_the_limit_is_skipped_whole() {
        let text = format!("{}\nisready\n", "x".repeat(MAX_LINE_BYTES + 9));
        assert_eq!(lines(text.as_bytes()), [Line::TooLong, Line::Text("isready".into())]);
    }

    #[test]
    fn only_whole_words_split() {
        assert_eq!(split_at_word("Pawn values value a  b", "value"), ("Pawn values", Some("a  b")));
        assert_eq!(split_at_word(" Clear Hash ", "value"), ("Clear Hash", None));
    }
}
