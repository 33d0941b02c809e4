//! The one description of a player, built in or outside, which every job takes.

use std::path::{Path, PathBuf};

use berolina_engine::{Model, Searcher};
use berolina_io::Cancelled;
use berolina_protocol::{EngineSettings, Failure, OptionError, Protocol, SearchOptions};
use berolina_rules::Variant;

use crate::{Error, Limit};

/// A player: its name, how long it may think, and the engine that plays for it.
///
/// ```
/// use berolina_engine::Weights;
/// use berolina_protocol::{EngineSettings, Protocol};
/// use berolina_rules::Variant;
/// use berolina_play::{Limit, PlayerSpec};
///
/// let weights = Weights::builtin(&Variant::berolina());
/// let ours = PlayerSpec::builtin("ours", weights, Limit::nodes(5000));
/// let program = EngineSettings::new(Protocol::Uci, "./rival");
/// let theirs = PlayerSpec::engine("theirs", program, Limit::depth(6)).with_option("Hash", "64")?;
/// assert!(ours.model().is_some() && theirs.model().is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PlayerSpec {
    pub(crate) name: String,
    pub(crate) limit: Limit,
    pub(crate) kind: Kind,
    pub(crate) files: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Builtin { model: Model, hash_mb: Option<usize>, threads: usize, ponder: bool },
    Outside(Box<EngineSettings>),
}

impl PlayerSpec {
    /// This workspace's engine with some weights or a network, run inside the referee's process.
    pub fn builtin(name: impl Into<String>, model: impl Into<Model>, limit: Limit) -> Self {
        let kind = Kind::Builtin { model: model.into(), hash_mb: None, threads: 1, ponder: false };
        Self { name: name.into(), limit, kind, files: Vec::new() }
    }

    /// A program that speaks UCI or XBoard.
    pub fn engine(name: impl Into<String>, settings: EngineSettings, limit: Limit) -> Self {
        let kind = Kind::Outside(Box::new(settings));
        Self { name: name.into(), limit, kind, files: Vec::new() }
    }

    /// Gives the player another name.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Gives the player another limit.
    #[must_use]
    pub fn with_limit(self, limit: Limit) -> Self {
        Self { limit, ..self }
    }

    /// Gives a built-in player another model.
    #[must_use]
    pub fn with_model(mut self, other: Model) -> Self {
        if let Kind::Builtin { model, .. } = &mut self.kind {
            *model = other;
        }
        self
    }

    /// Sets the size of the hash table, for any player that has such a setting. A built-in player
    /// otherwise gets 16 MB or, at fixed nodes, a table to suit them.
    #[must_use]
    pub fn with_hash(mut self, megabytes: usize) -> Self {
        match &mut self.kind {
            Kind::Builtin { hash_mb, .. } => *hash_mb = Some(megabytes),
            Kind::Outside(engine) => {
                engine.options_if_offered.push(("Hash".into(), megabytes.to_string()));
            }
        }
        self
    }

    /// Sets how many threads each of the player's searches uses.
    #[must_use]
    pub fn with_threads(mut self, count: usize) -> Self {
        match &mut self.kind {
            Kind::Builtin { threads, .. } => *threads = count,
            Kind::Outside(engine) => engine.options.push(("Threads".into(), count.to_string())),
        }
        self
    }

    /// Lets the player think in its opponent's time.
    #[must_use]
    pub fn pondering(mut self) -> Self {
        match &mut self.kind {
            Kind::Builtin { ponder, .. } => *ponder = true,
            Kind::Outside(engine) => engine.ponder = true,
        }
        self
    }

    /// Sets an option. A built-in player has `Hash`, `Threads` and the search constants.
    ///
    /// # Errors
    /// If a built-in player cannot take it. An outside engine's options are checked as it starts.
    pub fn with_option(mut self, name: &str, value: &str) -> Result<Self, OptionError> {
        match &mut self.kind {
            Kind::Outside(engine) => engine.options.push((name.into(), value.into())),
            Kind::Builtin { model, hash_mb, threads, .. } => {
                let mut options = SearchOptions::default();
                options.set("Threads", &threads.to_string())?;
                options.set(name, value)?;
                *model = options.applied_to(model.clone());
                (*hash_mb, *threads) = (options.hash().or(*hash_mb), options.threads());
            }
        }
        Ok(self)
    }

    /// Sets options that are known to take these numbers.
    #[must_use]
    pub fn with_values(self, values: &[(String, i32)]) -> Self {
        values.iter().fold(self, |player, (name, value)| {
            player.with_option(name, &value.to_string()).expect("the caller has checked the range")
        })
    }

    /// Names a file that the player's moves depend on, such as its weights or a script. A resume is
    /// refused if its contents have changed, as it is for an engine's program.
    #[must_use]
    pub fn depending_on(mut self, file: impl Into<PathBuf>) -> Self {
        self.files.push(file.into());
        self
    }

    /// Its name in results and messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long it may think.
    pub fn limit(&self) -> Limit {
        self.limit
    }

    /// The weights or network of a built-in player.
    pub fn model(&self) -> Option<&Model> {
        match &self.kind {
            Kind::Builtin { model, .. } => Some(model),
            Kind::Outside(_) => None,
        }
    }

    /// The file that a built-in player's model was read from.
    pub fn weights_file(&self) -> Option<&Path> {
        self.model().and(self.files.first()).map(PathBuf::as_path)
    }

    /// A searcher that plays as a built-in player does, with this table unless it has its own.
    pub fn searcher(&self, hash_mb: usize) -> Option<Searcher> {
        let Kind::Builtin { model, hash_mb: own, threads, .. } = &self.kind else { return None };
        let mut searcher = Searcher::new(model, own.unwrap_or(hash_mb));
        searcher.set_threads(*threads);
        Some(searcher)
    }

    /// The program and options of an outside engine.
    pub fn program(&self) -> Option<&EngineSettings> {
        match &self.kind {
            Kind::Builtin { .. } => None,
            Kind::Outside(engine) => Some(engine),
        }
    }

    /// Whether it thinks in its opponent's time.
    pub fn ponders(&self) -> bool {
        match &self.kind {
            Kind::Builtin { ponder, .. } => *ponder,
            Kind::Outside(engine) => engine.ponder,
        }
    }

    /// The threads that one of its searches keeps busy.
    pub fn threads(&self) -> usize {
        match &self.kind {
            Kind::Builtin { threads, .. } => *threads,
            Kind::Outside(engine) => {
                let option =
                    engine.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Threads"));
                option.and_then(|(_, count)| count.parse().ok()).unwrap_or(1)
            }
        }
    }

    /// Whether it is known to play the same game whenever it meets the same moves.
    pub fn is_deterministic(&self) -> bool {
        self.model().is_some() && !self.limit.is_timed() && self.threads() == 1
    }

    /// What plays, for people to read.
    pub fn description(&self) -> String {
        match (self.program(), self.files.first()) {
            (None, None) => "built-in engine".into(),
            (None, Some(file)) => format!("built-in engine with {}", file.display()),
            (Some(engine), _) => {
                let options =
                    engine.options.iter().map(|(name, value)| format!(", {name}={value}"));
                let options: String = options.collect();
                format!("{}:{}{options}", engine.protocol, engine.program.display())
            }
        }
    }

    /// Checks that the player can play the variant, as far as can be told without starting it.
    pub fn check(&self, variant: &Variant) -> Result<(), Error> {
        let Self { name, limit, .. } = self;
        let refuse = |problem| Err(Error::Player { player: name.clone(), problem });
        match self.model() {
            Some(model) if !model.fits(variant) => Err(Error::ForeignWeights {
                weights: model.variant().to_string(),
                variant: variant.to_string(),
            }),
            _ if *limit == Limit::default() => {
                refuse("has no limit: give a clock, a move time, nodes or a depth".into())
            }
            _ if limit.is_zero() => refuse(format!("has a limit of zero: {limit}")),
            _ if self.ponders() && !limit.is_timed() => {
                refuse(format!("can ponder only with a clock or a move time, not at {limit}"))
            }
            _ => Ok(()),
        }
    }

    /// Whether it is the built-in engine with no setting but its model and its limit.
    pub fn is_plain(&self) -> bool {
        matches!(self.kind, Kind::Builtin { hash_mb: None, threads: 1, ponder: false, .. })
    }

    /// Whether one instance can move for both sides. An XBoard engine takes one side for a game.
    pub(crate) fn can_play_itself(&self) -> bool {
        !self.ponders() && self.program().is_none_or(|engine| engine.protocol == Protocol::Uci)
    }

    /// The error for an outside engine's failure outside a game.
    pub fn blame(&self, cause: Failure) -> Error {
        let program = self.program().map(|engine| engine.program.clone()).unwrap_or_default();
        match cause {
            Failure::Cancelled => Cancelled.into(),
            cause => Error::Engine { player: self.name.clone(), program, cause: cause.into() },
        }
    }
}
