//! What a file of games says of the run that made it.

use std::path::Path;

use berolina_play::job::StoredRun;
use berolina_records::{Header, Shard};
use serde_json::Value;

/// The files of games in a match's folder, whose conditions stand in its settings.
const MATCH_FILES: [&str; 2] = ["match.games", "games.pgn"];
/// The settings of a header that say who played, each of which may follow `first.` or `second.`.
const PLAYER_KEYS: [&str; 5] = ["engine", "weights", "contents.0", "args", "options"];
const ADJUDICATION_KEYS: [&str; 4] = ["resign", "draw", "max_plies", "tables"];

/// The conditions of a run. What is not known is empty.
#[derive(Default)]
pub(super) struct Run {
    /// The players' limits in words.
    pub(super) limits: Vec<String>,
    /// How its openings were chosen, apart from their seed.
    pub(super) openings: String,
    /// Equal for runs by the same players.
    pub(super) players: String,
    /// The name of an outside engine that played itself.
    pub(super) engine: Option<String>,
    /// Whether the built-in engine played itself.
    pub(super) is_builtin: bool,
    /// Equal for runs whose games were cut short by the same rules.
    pub(super) adjudication: String,
    /// If the file is a shard: which, and what it has in common with the others.
    pub(super) shard: Option<(Shard, String)>,
}

impl Run {
    pub(super) fn of(path: Option<&Path>, header: Option<&Header>) -> Self {
        let in_match = path.filter(|path| MATCH_FILES.iter().any(|name| path.ends_with(name)));
        // The folder is no input, so one that cannot be read only leaves the conditions unknown.
        let stored = in_match.and_then(|path| {
            StoredRun::read(std::path::absolute(path).ok()?.parent()?).ok().flatten()
        });
        let mut run = match stored.filter(|stored| stored.job == "match") {
            Some(stored) => Self::of_match(stored.settings),
            None => header.map(Self::of_header).unwrap_or_default(),
        };
        run.openings.truncate(run.openings.find(", seed ").unwrap_or(run.openings.len()));
        run
    }

    fn of_header(header: &Header) -> Self {
        let setting = |name| header.setting(name).map(str::to_owned);
        let among = |keys: &[&str]| -> String {
            let is_among = |name: &str| {
                keys.contains(&name.trim_start_matches("first.").trim_start_matches("second."))
            };
            let settings = header.settings().filter(|(name, _)| is_among(name));
            settings.flat_map(|(name, value)| [name, "=", value, "\n"]).collect()
        };
        let limits = ["limit", "first.limit", "second.limit"].into_iter().filter_map(setting);
        let players = Some(among(&PLAYER_KEYS)).filter(|players| !players.is_empty());
        let whole = || format!("{:?}", header.clone().with_shard(Shard::WHOLE));
        Self {
            limits: limits.chain(setting("nodes").map(|nodes| nodes + " nodes")).collect(),
            openings: setting("openings").unwrap_or_default(),
            players: players.map(|it| format!("{it}{}", header.signature())).unwrap_or_default(),
            engine: setting("engine"),
            is_builtin: setting("weights").is_some(),
            adjudication: among(&ADJUDICATION_KEYS),
            shard: (header.shard() != Shard::WHOLE).then(|| (header.shard(), whole())),
        }
    }

    /// The limits are left to each game's tags.
    fn of_match(mut settings: Value) -> Self {
        let shard = settings.as_object_mut().and_then(|it| it.remove("shard"));
        let shard = shard.and_then(|shard| shard.as_str()?.parse().ok());
        let players = settings["players"].as_array().into_iter().flatten();
        let moves_by = |it: &Value| format!("{}{}{}", it["contents"], it["args"], it["options"]);
        let mut players: Vec<_> = players.map(moves_by).collect();
        players.sort_unstable();
        let rules = ADJUDICATION_KEYS.iter().filter(|&&key| !settings[key].is_null());
        Self {
            openings: settings["openings"].as_str().unwrap_or_default().to_owned(),
            players: format!("{}{}", players.concat(), settings["search_signature"]),
            adjudication: rules.flat_map(|&key| [key.into(), settings[key].to_string()]).collect(),
            shard: shard.map(|shard| (shard, settings.to_string())),
            ..Self::default()
        }
    }
}
