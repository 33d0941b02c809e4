//! The PGN tags that say under which conditions a game was played.

use std::time::SystemTime;

use berolina_io::ContentHash;
use berolina_play::Limit;
use berolina_records::{GameRecord, GameSummary};
use berolina_rules::{ByColor, Color};
use serde_json::{Value, json};

/// In a shard, a hash of the whole match's settings.
pub(crate) const SHARD_TAG: &str = "ShardOf";

/// The tags that a match fills in for each game, apart from `Date`, which a user may replace.
const OWN_TAGS: [&str; 12] = [
    SHARD_TAG,
    "Round",
    "Result",
    "Variant",
    "SetUp",
    "FEN",
    "PlyCount",
    "Termination",
    "EndReason",
    "EndDetail",
    "TimeControl",
    "Limit",
];
/// What may follow `White` or `Black` in the name of such a tag.
const OWN_SIDE_TAGS: [&str; 6] = ["", "Pawn", "Engine", "Id", "TimeControl", "Limit"];

/// Why a user cannot give a tag this name, if that is so.
pub(crate) fn fault_in_name(name: &str) -> Option<&'static str> {
    let lower = name.to_lowercase();
    let of_side = lower.strip_prefix("white").or(lower.strip_prefix("black"));
    let (own, rest) = of_side.map_or((&OWN_TAGS[..], &*lower), |rest| (&OWN_SIDE_TAGS[..], rest));
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        Some("is not made of letters, digits and underscores")
    } else if own.iter().any(|own| own.eq_ignore_ascii_case(rest)) {
        Some("is one that the match writes itself")
    } else {
        None
    }
}

/// The tag with the name that an outside engine gave itself.
pub(crate) fn engine_tag(color: Color) -> &'static str {
    color.pick("WhiteEngine", "BlackEngine")
}

/// The tag with a player's [id](player_ids).
pub(crate) fn id_tag(color: Color) -> &'static str {
    color.pick("WhiteId", "BlackId")
}

/// For each player in a match's settings, a hash of all that decides its moves but its limit.
pub(crate) fn player_ids(settings: &Value) -> Vec<String> {
    let id = |player: &Value| {
        let mut player = player.clone();
        player.as_object_mut().map(|it| it.remove("limit"));
        // An outside engine's search lies in its files.
        if player.get("protocol").is_none() {
            player = json!([player, settings["search_signature"], settings["tables"]]);
        }
        player.sort_all_objects();
        format!("{:.8}", ContentHash::of(player.to_string()))
    };
    settings["players"].as_array().into_iter().flatten().map(id).collect()
}

/// Today's date in UTC. Only timed games get one: other games repeat byte for byte.
pub(crate) fn tag_date(game: &mut GameRecord) {
    let now = humantime::format_rfc3339(SystemTime::now()).to_string();
    game.set_tag("Date", now[.."YYYY-MM-DD".len()].replace('-', "."));
}

/// `TimeControl` for a clock and `Limit` for the rest, or a tag for each side where they differ.
pub(crate) fn tag_limits(game: &mut GameRecord, limits: ByColor<Limit>) {
    let clocks = limits.map(|limit| limit.clock.map(|clock| clock.to_string()));
    let others = limits.map(|mut limit| {
        limit.clock = None;
        (limit != Limit::default()).then(|| limit.to_string())
    });
    for (tag, values) in [("TimeControl", clocks), ("Limit", others)] {
        match (&values[Color::White], &values[Color::Black]) {
            (None, None) => {}
            (Some(white), Some(black)) if white == black => game.set_tag(tag, white),
            (white, black) => {
                game.set_tag(format!("White{tag}"), white.as_deref().unwrap_or("-"));
                game.set_tag(format!("Black{tag}"), black.as_deref().unwrap_or("-"));
            }
        }
    }
}

/// What the tags say of one player's limit.
pub(crate) fn limit(game: &GameSummary, player: Color) -> Option<String> {
    let own = |tag: &str| game.tag(tag).or_else(|| game.tag(&tag["White".len()..]));
    let tags = player.pick(["WhiteTimeControl", "WhiteLimit"], ["BlackTimeControl", "BlackLimit"]);
    let parts = tags.into_iter().filter_map(own);
    let known: Vec<_> = parts.filter(|part| !["", "-", "?"].contains(part)).collect();
    (!known.is_empty()).then(|| known.join(", "))
}
