//! Reads the TOML that users type, with errors that name the place and suggest the mend.

use serde::de::DeserializeOwned;
use thiserror::Error;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const BACKSLASH_ADVICE: &str = "a backslash in double quotes starts an escape such as \\t or \\n; \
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

    /// The line of the fault, from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// Parses `text`. An unknown key or choice is reported with the valid ones, and the likely one.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, TomlError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let root = DeTable::parse(text).map_err(|error| explain(text, &error))?;
    if let Some(offset) = root.get_ref().values().find_map(|value| mangled_path(text, value)) {
        return Err(TomlError::at_offset(text, offset, BACKSLASH_ADVICE.to_owned()));
    }
    T::deserialize(toml::Deserializer::from(root)).map_err(|error| explain(text, &error))
}

/// The candidate that is fewest edits from `word`.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates.into_iter().min_by_key(|candidate| edits(word, candidate))
}

fn edits(word: &str, candidate: &str) -> usize {
    let word: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    strsim::osa_distance(&word, candidate)
}

fn explain(text: &str, error: &toml::de::Error) -> TomlError {
    let mut message = error.message().trim().to_owned();
    let offset = error.span().map_or(0, |span| span.start);
    let mut place = TomlError::at_offset(text, offset, String::new());
    let line = text.lines().nth(place.line - 1).unwrap_or_default();

    if message.starts_with("unknown field") || message.starts_with("unknown variant") {
        // serde quotes the stranger first, then each valid name, all in backticks.
        let mut names = message.split('`').skip(1).step_by(2);
        if let Some(stranger) = names.next() {
            let valid: Vec<&str> = names.collect();
            let what = if message.starts_with("unknown field") { "key" } else { "choice" };
            let is_close = |best: &&str| edits(stranger, best) <= 1 + best.len() / 4;
            let hint = nearest(stranger, valid.iter().copied()).filter(is_close);
            let hint = hint.map(|best| format!("; did you mean `{best}`?")).unwrap_or_default();
            message = format!("unknown {what} `{stranger}`{hint} (valid: {})", valid.join(", "));
        }
    } else if line.contains('\\') && (message.contains("escape") || message.contains("unicode")) {
        message = BACKSLASH_ADVICE.to_owned();
    } else if DeTable::parse(line).is_err() && line.contains(['\u{a0}', '“', '”', '‘', '’'])
    {
        message += "; this line has a no-break space or a curly quote, so retype it";
    }
    place.message = message;
    place
}

/// Finds a string such as `"C:\tools\new.exe"`: valid TOML, but with a tab and a newline in it.
fn mangled_path(text: &str, value: &Spanned<DeValue<'_>>) -> Option<usize> {
    match value.get_ref() {
        DeValue::String(string) => {
            let source = text.get(value.span())?;
            let escaped =
                source.contains('\\') && source.starts_with('"') && !source.starts_with("\"\"\"");
            (escaped && string.contains(char::is_control)).then_some(value.span().start)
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
