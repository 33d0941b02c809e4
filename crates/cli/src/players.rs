//! What a command adds to a player's description: its weights, and the flags for outside engines.

use std::path::PathBuf;

use anyhow::Result;
use berolina_engine::Model;
use berolina_play::{Limit, PlayerConfig, PlayerSpec, Seconds};
use berolina_protocol::{EngineSettings, TrafficLog};
use berolina_rules::Variant;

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
        let load = |source| self.foreign.load(source, Some(variant), self.console);
        let model = player.weights.as_ref().map(load).transpose()?.map(|loaded| loaded.weights);
        let spec = player.spec(all, common, model, |engine| self.configure(engine))?;
        let program = spec.program().and_then(|engine| engine.locate().ok());
        for file in program.into_iter().chain(player.files()).filter(|file| file.is_file()) {
            self.console.files.read(&file)?;
        }
        let options = spec.program().filter(|it| !it.assume_variant).map(|it| &it.options[..]);
        for (option, _) in options.unwrap_or_default() {
            if option.eq_ignore_ascii_case("UCI_Variant") {
                self.console.no_effect(option, "as an option; --variant chooses the variant");
            }
        }
        Ok(spec)
    }

    fn configure(&self, engine: &mut EngineSettings) {
        engine.log = self.log.as_ref().map(|(_, log)| log.clone());
        engine.startup_limit = self.startup_limit.map_or(engine.startup_limit, |limit| limit.0);
        engine.silence_limit = self.silence_limit.map_or(engine.silence_limit, |limit| limit.0);
        if !self.pawn_files.is_empty() {
            // The user's pawns, as `berolina-engine` takes them.
            let paths: Vec<_> = self.pawn_files.iter().map(|path| path.to_string_lossy()).collect();
            engine.options_if_offered.push(("PawnFile".into(), paths.join(";")));
        }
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

/// The PLAYER that starts an engine with these settings.
pub(crate) fn text_of(engine: &EngineSettings) -> String {
    let mut parts = vec![format!("{}:{}", engine.protocol, engine.program.display())];
    parts.extend(engine.folder.iter().map(|folder| format!("folder={}", folder.display())));
    parts.extend(engine.assume_variant.then(|| "assume_variant=true".into()));
    parts.extend(engine.args.iter().map(|arg| format!("arg={arg}")));
    for (place, (name, value)) in engine.options.iter().enumerate() {
        if !engine.options[place + 1..].iter().any(|(later, _)| later.eq_ignore_ascii_case(name)) {
            parts.push(format!("option.{name}={value}"));
        }
    }
    parts.join(",")
}
