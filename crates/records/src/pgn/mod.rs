//! PGN, streamed in and out.
//!
//! [`Reader`] splits a file into games of any variant without looking at their moves, and
//! [`Entry::replay`] checks one against the rules. [`write()`] loses nothing of a
//! [`GameRecord`](crate::GameRecord) but its node count.

mod comment;
mod entry;
mod fairy;
mod phrases;
mod reader;
mod replay;
mod token;
mod variations;
mod writer;

use berolina_rules::Color;

pub use entry::Entry;
pub(crate) use reader::MAX_TITLE_LINES;
pub use reader::Reader;
pub(crate) use token::{
    Word, looks_like_move, parse_result, result_text, starts_with_move_number, tag_opening,
};
pub(crate) use writer::tags_of;
pub use writer::{San, write, write_with};
#[doc(hidden)]
pub use {token::MOVE_MARKS, variations::TreeMove};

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
const UNKNOWN_ROSTER: [(&str, &str); 3] = [("Event", "?"), ("Site", "?"), ("Date", "????.??.??")];

fn is_derived(tag: &str) -> bool {
    DERIVED_TAGS.iter().any(|derived| derived.eq_ignore_ascii_case(tag))
}

pub(crate) fn player_tag(color: Color) -> &'static str {
    color.pick("White", "Black")
}

fn pawn_tag(color: Color) -> &'static str {
    color.pick("WhitePawn", "BlackPawn")
}

/// A tag's value, unless it is empty or PGN's `?`.
pub(crate) fn known(value: Option<&str>) -> Option<&str> {
    value.filter(|&value| !matches!(value, "" | "?"))
}
