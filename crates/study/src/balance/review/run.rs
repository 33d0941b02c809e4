//! What a file of games says of the run that made it.

use std::path::{Path, PathBuf};

use berolina_io::Control;
use berolina_play::job::{Job, SUMMARY_FILE, StoredRun};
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
    /// Whether it lies in the folder of a match or a study that has not finished.
    pub(super) is_unfinished: bool,
}

impl Run {
    pub(super) fn of(path: Option<&Path>, header: Option<&Header>) -> Self {
        let folder = path.and_then(folder_of);
        let mut run = match &folder {
            Some((_, stored)) if stored.job == "match" => Self::of_match(stored.settings.clone()),
            _ => header.map(Self::of_header).unwrap_or_default(),
        };
        run.is_unfinished = folder.is_some_and(|(path, stored)| !is_finished(&path, &stored.job));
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
            is_unfinished: false,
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

/// The match or the study that wrote a file where it lies. Its folder is no input, so one that cannot
/// be read only leaves the conditions unknown.
fn folder_of(file: &Path) -> Option<(PathBuf, StoredRun)> {
    let file = std::path::absolute(file).ok()?;
    let (folder, job) = match file.parent()? {
        folder if MATCH_FILES.iter().any(|name| file.ends_with(name)) => (folder, "match"),
        games if games.ends_with("games") => (games.parent()?, "study"),
        _ => return None,
    };
    let stored = StoredRun::read(folder).ok()?.filter(|stored| stored.job == job)?;
    Some((folder.to_owned(), stored))
}

fn is_finished(folder: &Path, job: &str) -> bool {
    let job = Job::visit(folder, job, &Control::default()).ok();
    let summary = job.and_then(|job| job.read_json::<Value>(SUMMARY_FILE).ok()?);
    summary.is_some_and(|it| it["finished"] == true || it["missing_games"] == 0)
}
