//! The tags that have a meaning to us.

use berolina_rules::Color;

/// The tags whose content a record keeps in its own fields, or can work out.
const DERIVED_TAGS: [&str; 12] = [
    "White",
    "Black",
    "Result",
    "Variant",
    "WhitePawn",
    "BlackPawn",
    "SetUp",
    "FEN",
    "PlyCount",
    "Termination",
    "EndReason",
    "EndDetail",
];

/// The required tags that say nothing about the game, with their values for "not known".
pub(super) const UNKNOWN_ROSTER: [(&str, &str); 3] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??")];

pub(super) fn is_derived(tag: &str) -> bool {
    DERIVED_TAGS.iter().any(|derived| derived.eq_ignore_ascii_case(tag))
}

pub(crate) fn player_tag(color: Color) -> &'static str {
    color.pick("White", "Black")
}

pub(super) fn pawn_tag(color: Color) -> &'static str {
    color.pick("WhitePawn", "BlackPawn")
}

/// A tag's value, unless it is empty or PGN's `?`.
pub(crate) fn known(value: Option<&str>) -> Option<&str> {
    value.filter(|&value| !matches!(value, "" | "?"))
}
