//! Searches in words of a few bytes, where those of `str` spend longer setting up than searching.

/// Splits `text` before the first character that `ends` accepts, or else at its end.
#[inline(always)]
pub(crate) fn until(text: &str, ends: impl Fn(char) -> bool) -> (&str, &str) {
    let bytes = text.as_bytes();
    let at = match bytes.iter().position(|&byte| !byte.is_ascii() || ends(byte.into())) {
        Some(at) if bytes[at].is_ascii() => Some(at),
        Some(_) => find_in_unicode(text, &ends),
        None => None,
    };
    text.split_at(at.unwrap_or(text.len()))
}

#[cold]
fn find_in_unicode(text: &str, wanted: &dyn Fn(char) -> bool) -> Option<usize> {
    text.find(wanted)
}

/// `text` without the leading characters that `skips` accepts.
#[inline(always)]
pub(crate) fn after(text: &str, skips: impl Fn(char) -> bool) -> &str {
    until(text, |c| !skips(c)).1
}

/// The text on each side of the first `mark`, which is ASCII.
#[inline(always)]
pub(crate) fn split_once(text: &str, mark: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == mark)?;
    Some((&text[..at], &text[at + 1..]))
}

/// Whether `text` has a `mark`, which is ASCII.
#[inline(always)]
pub(crate) fn has(text: &str, mark: u8) -> bool {
    text.bytes().any(|byte| byte == mark)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_searches_agree_with_those_of_str(text in "[a/ \t\u{a0}é…]{0,8}") {
            let end = text.find(char::is_whitespace).unwrap_or(text.len());
            prop_assert_eq!(until(&text, char::is_whitespace), text.split_at(end));
            prop_assert_eq!(after(&text, char::is_whitespace), text.trim_start());
            prop_assert_eq!(split_once(&text, b'/'), text.split_once('/'));
            prop_assert_eq!(has(&text, b'/'), text.contains('/'));
        }
    }
}
