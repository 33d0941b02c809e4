//! What the variants are called in the protocols.

use berolina_rules::Variant;

/// A name without case or punctuation, under which every program's spelling of it is equal.
/// Orthodox chess, which each protocol calls something else, comes out as `chess`.
pub(crate) fn compact(name: &str) -> String {
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    match letters.collect::<String>().to_ascii_lowercase().as_str() {
        "standard" | "normal" => "chess".into(),
        name => name.into(),
    }
}

pub(crate) fn is_orthodox(variant: &Variant) -> bool {
    variant.to_string() == "chess"
}

/// XBoard takes any name that begins `berolina-` for plain Berolina, so its names have no hyphens.
pub(crate) fn for_xboard(variant: &Variant) -> String {
    if is_orthodox(variant) { "normal".into() } else { compact(&variant.to_string()) }
}
