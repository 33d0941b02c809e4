//! The settings of one player.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use berolina_play::{Limit, Seconds, TimeControl};
use berolina_protocol::Protocol;
use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::flags::LimitFlags;

/// One `[[players]]` table. The same keys follow a PLAYER after commas.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PlayerConfig {
    pub(super) name: Option<String>,
    pub(crate) weights: Option<PathBuf>,
    pub(super) cmd: Option<PathBuf>,
    pub(super) protocol: Option<Protocol>,
    pub(super) args: Vec<String>,
    pub(super) folder: Option<PathBuf>,
    /// In the order written, which matters to some engines.
    pub(super) options: toml::Table,
    pub(super) files: Option<Vec<PathBuf>>,
    pub(super) assume_variant: bool,
    pub(super) ponder: Option<bool>,
    tc: Option<TimeControl>,
    move_time: Option<Seconds>,
    nodes: Option<u64>,
    depth: Option<u32>,
    /// The settings typed after commas, which tell two players of one program apart.
    #[serde(skip)]
    pub(super) typed: Vec<String>,
}

impl PlayerConfig {
    /// The built-in engine with a weights file or a built-in model.
    pub(crate) fn of_weights(source: PathBuf) -> Self {
        Self { weights: Some(source), ..Self::default() }
    }

    /// The player at a key of the config, which is a PLAYER's text or a table.
    pub(crate) fn at_key(key: &'static str, config: &mut Config<'_>) -> Result<Option<Self>> {
        let player = match config.key::<toml::Value>(key)? {
            None => return Ok(None),
            Some(toml::Value::String(text)) => Self::parse(&text, &config.resolve(""), &[]),
            Some(_) => Ok(config.key(key)?.unwrap_or_default()),
        };
        let player = player.and_then(|player| player.resolved(config));
        player.map(Some).map_err(|error| config.error_at(key, error))
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.cmd.is_none()
    }

    /// Its own limit, if it has one.
    pub(crate) fn limit(&self) -> Option<Limit> {
        let Self { tc, move_time, nodes, depth, .. } = *self;
        LimitFlags { tc, move_time, nodes, depth }.get()
    }

    /// Sets an option after those that it has.
    pub(crate) fn set_option(&mut self, name: &str, value: impl ToString) {
        self.options.insert(name.to_owned(), value.to_string().into());
    }

    /// Takes the options and the pondering that are meant for every player, unless it has its own.
    pub(crate) fn inherit(&mut self, options: &[(String, String)], ponder: bool) {
        let own = std::mem::take(&mut self.options);
        options.iter().for_each(|(name, value)| self.set_option(name, value));
        self.options.extend(own);
        self.ponder = self.ponder.or(Some(ponder));
    }

    /// The error says what the player needs, or does not take.
    pub(super) fn check(&self) -> Result<()> {
        let is_outside = self.protocol.is_some()
            || self.folder.is_some()
            || !self.args.is_empty()
            || self.assume_variant;
        match (&self.weights, &self.cmd) {
            (Some(_), None) if is_outside => {
                bail!("takes `protocol`, `args`, `folder` and `assume_variant` only with `cmd`")
            }
            (None, Some(_)) if self.protocol.is_none() => {
                bail!("needs `protocol`: \"uci\" or \"xboard\"")
            }
            (Some(_), None) | (None, Some(_)) => Ok(()),
            _ => bail!("needs either `weights` or `cmd`"),
        }
    }

    /// A config's player, with its paths taken from the config's folder.
    pub(crate) fn resolved(mut self, config: &Config<'_>) -> Result<Self> {
        self.check()?;
        self.weights = self.weights.map(|source| config.weights(&source)).transpose()?;
        self.files.iter_mut().flatten().for_each(|file| *file = config.resolve(&*file));
        if let Some(cmd) = &self.cmd {
            // Running beside the config makes the paths among arguments and options relative to it too.
            self.folder = Some(config.resolve(self.folder.as_deref().unwrap_or(Path::new("."))));
            self.cmd = Some(config.resolve(cmd)).filter(|cmd| cmd.is_file()).or(self.cmd);
        }
        Ok(self)
    }

    /// Its name, or else the shortest text that tells it from the other players.
    pub(super) fn name_among(&self, all: &[Self]) -> String {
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
