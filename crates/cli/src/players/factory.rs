//! Loading a player's weights, or setting up its program.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use berolina_engine::Model;
use berolina_play::{Limit, PlayerSpec, Seconds};
use berolina_protocol::{EngineSettings, Protocol, TrafficLog};
use berolina_rules::Variant;

use super::PlayerConfig;
use crate::console::Console;
use crate::flags::ForeignWeights;

/// What all of a command's players are made with. Dropping it reports a log that failed.
pub(crate) struct PlayerFactory<'a> {
    pub(crate) foreign: &'a ForeignWeights,
    pub(crate) pawn_files: Vec<PathBuf>,
    pub(crate) startup_limit: Option<Seconds>,
    pub(crate) silence_limit: Option<Seconds>,
    pub(crate) log: Option<(PathBuf, TrafficLog)>,
    pub(crate) console: &'a Console,
}

impl PlayerFactory<'_> {
    /// The variant given, or else that of the first weights file, or else Berolina.
    pub(crate) fn variant_of(
        &self,
        players: &[PlayerConfig],
        given: Option<Variant>,
    ) -> Result<Variant> {
        let mut files = players.iter().filter_map(|player| player.weights.as_ref());
        Ok(match (given, files.find(|source| !Model::is_keyword(source))) {
            (None, Some(file)) => self.foreign.load(file, None, self.console)?.variant,
            (given, _) => given.unwrap_or_default(),
        })
    }

    /// One of `all` the players, with its own limit or else the `common` one.
    pub(crate) fn make(
        &self,
        player: &PlayerConfig,
        all: &[PlayerConfig],
        variant: &Variant,
        common: Limit,
    ) -> Result<PlayerSpec> {
        let (name, limit) = (player.name_among(all), player.limit().unwrap_or(common));
        let text =
            |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        let options: Vec<_> = player.options.iter().map(|(name, it)| (name, text(it))).collect();
        let (mut spec, files) = match &player.weights {
            Some(source) => {
                let model = self.foreign.load(source, Some(variant), self.console)?.weights;
                let file = Some(source.clone()).filter(|source| !Model::is_keyword(source));
                (PlayerSpec::builtin(&name, model, limit), Vec::from_iter(file))
            }
            None => {
                let engine = self.engine(player);
                engine.locate().map_or(Ok(()), |program| self.console.files.read(&program))?;
                let files = player.files.clone().unwrap_or_else(|| files_named(player, &options));
                (PlayerSpec::engine(&name, engine, limit), files)
            }
        };
        for file in files {
            if file.is_file() {
                self.console.files.read(&file)?;
            }
            spec = spec.depending_on(file);
        }
        for (option, value) in options {
            if option.eq_ignore_ascii_case("UCI_Variant") && !player.assume_variant {
                self.console.no_effect(option, "as an option; --variant chooses the variant");
            }
            spec = spec.with_option(option, &value).with_context(|| name.clone())?;
        }
        Ok(if player.ponder == Some(true) { spec.pondering() } else { spec })
    }

    fn engine(&self, player: &PlayerConfig) -> EngineSettings {
        let protocol = player.protocol.unwrap_or(Protocol::Uci);
        let mut engine = EngineSettings::new(protocol, player.cmd.clone().unwrap_or_default());
        (engine.args, engine.folder) = (player.args.clone(), player.folder.clone());
        engine.assume_variant = player.assume_variant;
        engine.log = self.log.as_ref().map(|(_, log)| log.clone());
        engine.startup_limit = self.startup_limit.map_or(engine.startup_limit, |limit| limit.0);
        engine.silence_limit = self.silence_limit.map_or(engine.silence_limit, |limit| limit.0);
        if !self.pawn_files.is_empty() {
            // The user's pawns, as `berolina-engine` takes them.
            let paths: Vec<_> = self.pawn_files.iter().map(|path| path.to_string_lossy()).collect();
            engine.options_if_offered.push(("PawnFile".into(), paths.join(";")));
        }
        engine
    }
}

impl Drop for PlayerFactory<'_> {
    fn drop(&mut self) {
        if let Some((path, log)) = &self.log
            && let Some(error) = log.take_error()
        {
            self.console.warn(format_args!("{} is incomplete: {error}", path.display()));
        }
    }
}

/// The files that an engine's arguments and options name, apart from logs, which it writes itself.
fn files_named(player: &PlayerConfig, options: &[(&String, String)]) -> Vec<PathBuf> {
    let options = options.iter().filter(|(name, _)| !name.to_lowercase().contains("log"));
    let values = player.args.iter().chain(options.map(|(_, value)| value));
    let folder = player.folder.as_deref().unwrap_or(Path::new(""));
    values
        .filter(|value| !value.ends_with(".log"))
        .map(|value| folder.join(value))
        .filter(|path| path.is_file())
        .collect()
}
