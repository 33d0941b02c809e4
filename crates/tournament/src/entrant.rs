//! A player as entered: its name, its limits and what plays for it.

use std::path::PathBuf;

use berolina_engine::Weights;
use berolina_job::ContentHash;
use berolina_protocol::{EngineSettings, Failure};
use berolina_selfplay::Limit;
use serde_json::{Value, json};

use crate::Error;

/// One player of a tournament.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub(crate) name: String,
    pub(crate) limit: Limit,
    pub(crate) brain: Brain,
    files: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) enum Brain {
    Builtin { weights: Box<Weights>, hash_mb: Option<usize>, threads: usize },
    Outside(Box<EngineSettings>),
}

impl Entrant {
    /// This workspace's engine, run inside the referee's process.
    pub fn builtin(name: impl Into<String>, weights: Weights, limit: Limit) -> Entrant {
        let brain = Brain::Builtin { weights: Box::new(weights), hash_mb: None, threads: 1 };
        Entrant { name: name.into(), limit, brain, files: Vec::new() }
    }

    /// A program that speaks UCI or XBoard.
    pub fn engine(name: impl Into<String>, settings: EngineSettings, limit: Limit) -> Entrant {
        let brain = Brain::Outside(Box::new(settings));
        Entrant { name: name.into(), limit, brain, files: Vec::new() }
    }

    /// Sets the size of the hash table, for any player that has such a setting. A built-in player
    /// otherwise gets 16 MB or, at fixed nodes, a table to suit them.
    #[must_use]
    pub fn with_hash(mut self, megabytes: usize) -> Entrant {
        match &mut self.brain {
            Brain::Builtin { hash_mb, .. } => *hash_mb = Some(megabytes),
            Brain::Outside(engine) => {
                engine.options_if_offered.push(("Hash".into(), megabytes.to_string()))
            }
        }
        self
    }

    /// Sets how many threads each of the player's searches uses.
    #[must_use]
    pub fn with_threads(mut self, count: usize) -> Entrant {
        match &mut self.brain {
            Brain::Builtin { threads, .. } => *threads = count,
            Brain::Outside(engine) => engine.options.push(("Threads".into(), count.to_string())),
        }
        self
    }

    /// Names a file that the player's moves depend on, such as its weights or a script. A resume is
    /// refused if its contents have changed, as it is for an engine's program.
    #[must_use]
    pub fn depending_on(mut self, file: impl Into<PathBuf>) -> Entrant {
        self.files.push(file.into());
        self
    }

    /// How long it may think.
    pub fn limit(&self) -> Limit {
        self.limit
    }

    /// The threads that one of its searches keeps busy.
    pub(crate) fn threads(&self) -> usize {
        match &self.brain {
            Brain::Builtin { threads, .. } => *threads,
            Brain::Outside(engine) => {
                let option =
                    engine.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Threads"));
                option.and_then(|(_, count)| count.parse().ok()).unwrap_or(1)
            }
        }
    }

    /// What plays, for people to read.
    pub(crate) fn description(&self) -> String {
        match (&self.brain, self.files.first()) {
            (Brain::Builtin { .. }, None) => "built-in engine".into(),
            (Brain::Builtin { .. }, Some(file)) => {
                format!("built-in engine with {}", file.display())
            }
            (Brain::Outside(engine), _) => {
                let options =
                    engine.options.iter().map(|(name, value)| format!(", {name}={value}"));
                let options: String = options.collect();
                format!("{}:{}{options}", engine.protocol, engine.program.display())
            }
        }
    }

    /// All that decides its moves, and the file behind each entry of `contents`. The name is left
    /// out, since it may come from a path and files may move.
    pub(crate) fn identity(&self) -> Result<(Value, Vec<PathBuf>), Error> {
        let mut files = self.files.clone();
        let identity = match &self.brain {
            // Weights count as loaded, so saving their file again in another editor changes nothing.
            Brain::Builtin { weights, hash_mb, threads } => json!({
                "contents": [ContentHash::of(weights.to_toml()).to_string()],
                "limit": self.limit,
                "hash": hash_mb,
                "threads": threads,
            }),
            Brain::Outside(engine) => {
                let program = engine.locate().map_err(|e| self.blame(engine, Failure::Spawn(e)))?;
                files.insert(0, program);
                let hash = |file: &PathBuf| Ok(ContentHash::of_file(file)?.to_string());
                let options = engine.options_if_offered.iter().chain(&engine.options);
                let options = options.map(|(name, value)| (name.clone(), json!(value)));
                json!({
                    "contents": files.iter().map(hash).collect::<Result<Vec<_>, Error>>()?,
                    "limit": self.limit,
                    "protocol": engine.protocol.to_string(),
                    "args": engine.args,
                    "options": Value::Object(options.collect()),
                })
            }
        };
        Ok((identity, files))
    }

    pub(crate) fn blame(&self, engine: &EngineSettings, cause: Failure) -> Error {
        match cause {
            Failure::Cancelled => berolina_job::Cancelled.into(),
            cause => {
                Error::Engine { player: self.name.clone(), program: engine.program.clone(), cause }
            }
        }
    }
}

/// The players' names, with a number after each one that an earlier player has taken.
pub(crate) fn distinct_names(players: &[Entrant]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for Entrant { name, .. } in players {
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let free = std::iter::once(name.clone()).chain(numbered).find(|name| !names.contains(name));
        names.extend(free);
    }
    names
}
