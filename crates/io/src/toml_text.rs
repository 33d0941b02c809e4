//! Reads the TOML that users type. Errors are toml's own, with their place and a likely mend.
//!
//! ```
//! use berolina_io::toml_text;
//!
//! let error = toml_text::parse::<toml::Table>("games = 2\ngames = 4").unwrap_err();
//! assert_eq!(error.to_string(), "line 2, column 1: duplicate key");
//! ```

use serde::de::DeserializeOwned;
use thiserror::Error;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) const BACKSLASH_ADVICE: &str = "a backslash in double quotes starts an escape such as \\t or \\n; \
                                put a Windows path in single quotes, like 'C:\\tools\\engine.exe'";

/// A fault in a TOML text, with its place.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("line {line}, column {column}: {message}")]
pub struct TomlError {
    line: usize,
    column: usize,
    message: String,
}

impl TomlError {
    /// A fault at the key that `path` names, or at as much of that path as `text` has.
    pub fn at_key(text: &str, path: &[&str], message: impl Into<String>) -> TomlError {
        let offset = DeTable::parse(text).ok().and_then(|root| key_offset(root.get_ref(), path));
        TomlError::at_offset(text, offset.unwrap_or(0), message.into())
    }

    /// A fault at a byte offset, such as the start of a [`Spanned`] value.
    pub fn at_offset(text: &str, offset: usize, message: String) -> TomlError {
        let before = text.get(..offset).unwrap_or(text);
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        TomlError { line: before.matches('\n').count() + 1, column, message }
    }
}

/// Parses `text`. An unknown key or choice is reported with the valid ones.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, TomlError> {
    parse_keys(text, |_| true)
}

/// Like [`parse`], for a part of the keys at the top level.
pub fn parse_keys<T: DeserializeOwned>(
    text: &str,
    keep: impl Fn(&str) -> bool,
) -> Result<T, TomlError> {
    let mut root = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?;
    let entries = std::mem::take(root.get_mut()).into_iter();
    root.get_mut().extend(entries.filter(|(key, _)| keep(key.get_ref())));
    if let Some(offset) = root.get_ref().values().find_map(|value| mangled_path(text, value)) {
        return Err(TomlError::at_offset(text, offset, BACKSLASH_ADVICE.to_owned()));
    }
    T::deserialize(toml::Deserializer::from(root)).map_err(|error| {
        TomlError::at_offset(text, error.span().unwrap_or_default().start, error.message().into())
    })
}

/// The candidate that is fewest edits from `word`.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates.into_iter().min_by_key(|candidate| edits(word, candidate))
}

fn edits(word: &str, candidate: &str) -> usize {
    let word: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    strsim::osa_distance(&word, candidate)
}

/// Adds what an editor would not show about the place that toml points at.
fn syntax_error(text: &str, error: &toml::de::Error) -> TomlError {
    let span = error.span().unwrap_or_default();
    let (before, after) = text.split_at_checked(span.start).unwrap_or((text, ""));
    let word_before = before.rsplit(char::is_whitespace).next();
    let mut culprit = after.chars().take(span.len().max(1));
    let advice = if word_before.is_some_and(|word| word.contains('\\')) {
        format!("; {BACKSLASH_ADVICE}")
    } else if culprit.any(|c| "\u{a0}“”‘’".contains(c)) {
        "; this is a no-break space or a curly quote, so retype it".to_owned()
    } else {
        String::new()
    };
    TomlError::at_offset(text, span.start, format!("{}{advice}", error.message()))
}

/// The message for a key that is none of the `valid` ones.
pub fn unknown_key(stranger: &str, valid: &[&str]) -> String {
    let is_close = |best: &&str| edits(stranger, best) <= 1 + best.len() / 4;
    let hint = nearest(stranger, valid.iter().copied()).filter(is_close);
    let hint = hint.map(|best| format!("; did you mean `{best}`?")).unwrap_or_default();
    format!("unknown key `{stranger}`{hint} (valid: {})", valid.join(", "))
}

/// Finds a path from a drive, such as `"C:\tools\new.exe"`, whose separators read as escapes.
fn mangled_path(text: &str, value: &Spanned<DeValue<'_>>) -> Option<usize> {
    match value.get_ref() {
        DeValue::String(string) => {
            let source = text.get(value.span())?.as_bytes();
            let from_drive = matches!(source, [b'"', b'A'..=b'Z' | b'a'..=b'z', b':', b'\\', ..]);
            (from_drive && string.get(2..)?.starts_with(char::is_control))
                .then_some(value.span().start)
        }
        DeValue::Array(items) => items.iter().find_map(|item| mangled_path(text, item)),
        DeValue::Table(table) => table.values().find_map(|item| mangled_path(text, item)),
        _ => None,
    }
}

fn key_offset(table: &DeTable<'_>, path: &[&str]) -> Option<usize> {
    let (first, rest) = path.split_first()?;
    let (key, value) = table.iter().find(|(key, _)| key.get_ref() == first)?;
    let deeper = value.get_ref().as_table().and_then(|inner| key_offset(inner, rest));
    Some(deeper.unwrap_or(key.span().start))
}
