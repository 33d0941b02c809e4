//! The files of `configs/`, built in so that an installed program has them.

/// Each preset's name, which is its path without `.toml`, and its text.
pub(crate) const PRESETS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/presets.rs"));

pub(crate) fn find(name: &str) -> Option<&'static str> {
    PRESETS.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

/// The rest of each name that starts with `prefix`.
pub(crate) fn names_after(prefix: &str) -> Vec<&'static str> {
    PRESETS.iter().filter_map(|(name, _)| name.strip_prefix(prefix)).collect()
}
