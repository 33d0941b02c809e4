//! A player as a user describes it, in a config or on the command line.

mod text;

use std::path::{Path, PathBuf};

use berolina_engine::Model;
use berolina_protocol::{EngineSettings, OptionError, Protocol};
use serde::{Deserialize, Serialize};

use crate::{Limit, PlayerSpec, Seconds, TimeControl};

/// Why a player's description is refused.
#[derive(Debug, thiserror::Error)]
pub enum PlayerError {
    /// It names nothing that exists.
    #[error(
        "there is no file {0}; a player is builtin, network, material, a weights or network file, \
         uci:PATH or xboard:PATH"
    )]
    NotFound(String),
    /// Its settings are wrong, in the way that this says.
    #[error("{0}")]
    Invalid(String),
    /// The built-in engine cannot take an option of the player with this name.
    #[error("{0}: {1}")]
    Option(String, OptionError),
}

/// One `[[players]]` table. The same keys follow a PLAYER after commas.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayerConfig {
    name: Option<String>,
    /// The file or the shipped model of a built-in player.
    pub weights: Option<PathBuf>,
    cmd: Option<PathBuf>,
    protocol: Option<Protocol>,
    args: Vec<String>,
    folder: Option<PathBuf>,
    /// In the order written, which matters to some engines.
    options: toml::Table,
    files: Option<Vec<PathBuf>>,
    assume_variant: bool,
    ponder: Option<bool>,
    tc: Option<TimeControl>,
    move_time: Option<Seconds>,
    nodes: Option<u64>,
    depth: Option<u32>,
    /// The settings typed after commas, which tell two players of one program apart.
    #[serde(skip)]
    typed: Vec<String>,
}

impl PlayerConfig {
    /// The built-in engine with a weights file or a built-in model.
    pub fn of_weights(source: PathBuf) -> Self {
        Self { weights: Some(source), ..Self::default() }
    }

    /// Whether the built-in engine plays for it.
    pub fn is_builtin(&self) -> bool {
        self.cmd.is_none()
    }

    /// Its own limit, if it has one.
    pub fn limit(&self) -> Option<Limit> {
        let Self { tc: clock, nodes, depth, .. } = *self;
        let limit = Limit { nodes, depth, move_time: self.move_time.map(|time| time.0), clock };
        (limit != Limit::default()).then_some(limit)
    }

    fn set_option(&mut self, name: &str, value: impl ToString) {
        self.options.insert(name.to_owned(), value.to_string().into());
    }

    /// Takes the options and the pondering that are meant for every player, unless it has its own.
    pub fn inherit(&mut self, options: &[(String, String)], ponder: bool) {
        let own = std::mem::take(&mut self.options);
        options.iter().for_each(|(name, value)| self.set_option(name, value));
        self.options.extend(own);
        self.ponder = self.ponder.or(Some(ponder));
    }

    /// The error says what the player needs, or does not take.
    fn check(&self) -> Result<(), &'static str> {
        let is_outside = self.protocol.is_some()
            || self.folder.is_some()
            || !self.args.is_empty()
            || self.assume_variant;
        match (&self.weights, &self.cmd) {
            (Some(_), None) if is_outside => {
                Err("takes `protocol`, `args`, `folder` and `assume_variant` only with `cmd`")
            }
            (None, Some(_)) if self.protocol.is_none() => {
                Err("needs `protocol`: \"uci\" or \"xboard\"")
            }
            (Some(_), None) | (None, Some(_)) => Ok(()),
            _ => Err("needs either `weights` or `cmd`"),
        }
    }

    /// Checks a config's player, and takes its paths, apart from `weights`, from the config's folder.
    pub fn relative_to(mut self, folder: &Path) -> Result<Self, PlayerError> {
        self.check().map_err(|cause| PlayerError::Invalid(cause.into()))?;
        self.files.iter_mut().flatten().for_each(|file| *file = folder.join(&*file));
        if let Some(cmd) = &self.cmd {
            // Running beside the config makes the paths among arguments and options relative to it too.
            self.folder = Some(folder.join(self.folder.as_deref().unwrap_or(Path::new("."))));
            self.cmd = Some(folder.join(cmd)).filter(|cmd| cmd.is_file()).or(self.cmd);
        }
        Ok(self)
    }

    /// One of `all` the players, with its own limit or else the `common` one. `model` is what its
    /// `weights` hold, if it has any, and `configure` adds what all outside engines share.
    pub fn spec(
        &self,
        all: &[Self],
        common: Limit,
        model: Option<Model>,
        configure: impl FnOnce(&mut EngineSettings),
    ) -> Result<PlayerSpec, PlayerError> {
        let (name, limit) = (self.name_among(all), self.limit().unwrap_or(common));
        let mut spec = match model {
            Some(model) => PlayerSpec::builtin(&name, model, limit),
            None => {
                let protocol = self.protocol.unwrap_or(Protocol::Uci);
                let mut engine =
                    EngineSettings::new(protocol, self.cmd.clone().unwrap_or_default());
                (engine.args, engine.folder) = (self.args.clone(), self.folder.clone());
                engine.assume_variant = self.assume_variant;
                configure(&mut engine);
                PlayerSpec::engine(&name, engine, limit)
            }
        };
        for (option, value) in self.options() {
            spec = spec
                .with_option(option, &value)
                .map_err(|cause| PlayerError::Option(name.clone(), cause))?;
        }
        spec = self.files().into_iter().fold(spec, PlayerSpec::depending_on);
        Ok(if self.ponder == Some(true) { spec.pondering() } else { spec })
    }

    /// The files that its moves depend on. Unless they are given, an engine's are those that its
    /// arguments and options name, apart from logs, which it writes itself.
    pub fn files(&self) -> Vec<PathBuf> {
        if let Some(source) = &self.weights {
            return Vec::from_iter((!Model::is_keyword(source)).then(|| source.clone()));
        }
        let options = self.options().filter(|(name, _)| !name.to_lowercase().contains("log"));
        let values = self.args.iter().cloned().chain(options.map(|(_, value)| value));
        let folder = self.folder.as_deref().unwrap_or(Path::new(""));
        let named = values.filter(|value| !value.ends_with(".log")).map(|value| folder.join(value));
        self.files.clone().unwrap_or_else(|| named.filter(|path| path.is_file()).collect())
    }

    fn options(&self) -> impl Iterator<Item = (&String, String)> {
        let text =
            |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        self.options.iter().map(move |(name, value)| (name, text(value)))
    }

    /// Its name, or else the shortest text that tells it from the other players.
    fn name_among(&self, all: &[Self]) -> String {
        if let Some(name) = &self.name {
            return name.clone();
        }
        let parts = |player: &Self| -> Vec<String> {
            let path = player.weights.iter().chain(&player.cmd).flat_map(|path| path.iter());
            let parts = path.map(|part| part.to_string_lossy().into_owned());
            parts.filter(|part| part != "." && part != "/").collect()
        };
        let own = parts(self);
        let (twins, others): (Vec<_>, Vec<_>) = all.iter().partition(|other| parts(other) == own);
        let mut endings = (0..own.len()).rev().map(|from| &own[from..]);
        let ending = endings.find(|end| !others.iter().any(|other| parts(other).ends_with(end)));
        let name = ending.unwrap_or(&own).join("/");
        let stem = [".toml", ".net", ".exe"].iter().find_map(|suffix| name.strip_suffix(suffix));
        let differing =
            self.typed.iter().filter(|it| twins.iter().any(|twin| !twin.typed.contains(it)));
        differing.fold(stem.unwrap_or(&name).to_owned(), |name, setting| {
            format!("{name} {}", setting.trim_start_matches("option."))
        })
    }
}
