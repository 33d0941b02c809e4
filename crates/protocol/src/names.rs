//! What the variants are called in the protocols.

use berolina_rules::Variant;

/// XBoard's name for `chess+960`.
pub(crate) const FISCHER_RANDOM: &str = "fischerandom";
/// Our engine's option for the changes that follow a variant's name.
pub(crate) const RULE_CHANGES: &str = "RuleChanges";
/// UCI's option for `+960`.
pub(crate) const CHESS960: &str = "UCI_Chess960";

/// A name without case or punctuation, under which every program's spelling of it is equal.
/// Orthodox chess, which each protocol calls something else, comes out as `chess`.
pub(crate) fn compact(name: &str) -> String {
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    match letters.collect::<String>().to_ascii_lowercase().as_str() {
        "standard" | "normal" => "chess".into(),
        FISCHER_RANDOM => "chess960".into(),
        name => name.into(),
    }
}

/// XBoard takes any name that begins `berolina-` for plain Berolina, so its names have no hyphens.
pub(crate) fn for_xboard(variant: &Variant) -> String {
    match compact(&variant.to_string()) {
        name if name == "chess" => "normal".into(),
        name if name == "chess960" => FISCHER_RANDOM.into(),
        name => name,
    }
}
