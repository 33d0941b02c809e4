//! Flags whose value has several parts.

use std::str::FromStr;

/// A clap parser for exactly `N` numbers.
pub(crate) fn numbers<T: FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let number = |part: &str| {
        part.trim().parse().map_err(|_| format!("`{part}` is not a number that fits here"))
    };
    let numbers: Vec<T> =
        text.trim_matches(['[', ']']).split(',').map(number).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|_| format!("expected {N} numbers with commas between them"))
}

/// A clap parser for `NAME=VALUE`.
pub(crate) fn assignment<T: FromStr>(text: &str) -> Result<(String, T), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let parsed = value.trim().parse().map_err(|_| format!("`{value}` does not fit here"))?;
    Ok((name.trim().to_owned(), parsed))
}
