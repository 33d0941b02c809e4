//! From the command line's and the config's players to entrants.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use berolina_protocol::{EngineSettings, Protocol, SearchOptions, TrafficLog};
use berolina_rules::Variant;
use berolina_selfplay::Limit;
use berolina_tournament::Entrant;
use serde_json::Value;

use super::Args;
use super::config::{Config, PlayerConfig, ProtocolName, limit};
use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{ConfigFile, is_keyword};

/// All that the players are made from.
pub(super) struct Field<'a> {
    pub(super) args: &'a Args,
    pub(super) config: &'a Config,
    pub(super) file: &'a ConfigFile,
    pub(super) log: Option<TrafficLog>,
    pub(super) console: &'a Console,
}

impl Field<'_> {
    /// The players, and their variant: the one given, or else that of the first weights file.
    pub(super) fn enter(&self) -> Result<(Variant, Vec<Entrant>)> {
        let Field { args, config, file, console, .. } = self;
        let players = self.chosen()?;
        let given = args.variant.configured(config.variant.as_deref(), &config.pawns, file)?;
        let weights_file =
            players.iter().filter_map(|p| p.weights.as_ref()).find(|w| !is_keyword(w));
        let variant = match (given, weights_file) {
            (None, Some(path)) => args.foreign.load(path, None, console)?.variant,
            (given, _) => given.unwrap_or_default(),
        };
        let enter = |player: &PlayerConfig| {
            let name = player.name.clone().unwrap_or_else(|| short_name(player, &players));
            let limit = limit(player.tc, player.move_time, player.nodes, player.depth);
            let limit = limit.unwrap_or(args.common_limit(config));
            match &player.weights {
                Some(source) => self.builtin(name, limit, player, source, &variant),
                None => self.engine(name, limit, player),
            }
        };
        let entrants = players.iter().map(enter).collect::<Result<_>>()?;
        Ok((variant, entrants))
    }

    /// The players on the command line or else all of the config's, with paths resolved.
    fn chosen(&self) -> Result<Vec<PlayerConfig>> {
        let configured = self.config.players.iter().enumerate();
        let configured: Vec<_> =
            configured.map(|(at, p)| self.resolve(at + 1, p)).collect::<Result<_>>()?;
        if self.args.players.is_empty() {
            return Ok(configured);
        }
        let choose = |word: &String| {
            let named = configured.iter().find(|player| player.name.as_ref() == Some(word));
            named.cloned().map_or_else(|| parse_player(word), Ok)
        };
        self.args.players.iter().map(choose).collect()
    }

    fn resolve(&self, number: usize, player: &PlayerConfig) -> Result<PlayerConfig> {
        let refuse = |cause| Err(self.file.error_at("players", format!("player {number} {cause}")));
        let is_outside =
            player.protocol.is_some() || player.folder.is_some() || !player.args.is_empty();
        let mut player = player.clone();
        match (&player.weights, &player.cmd) {
            (Some(_), None) if is_outside => {
                return refuse("takes `protocol`, `args` and `folder` only with `cmd`");
            }
            (Some(weights), None) => player.weights = Some(self.file.resolve_weights(weights)),
            (None, Some(_)) if player.protocol.is_none() => {
                return refuse("needs `protocol`: \"uci\" or \"xboard\"");
            }
            (None, Some(cmd)) => {
                // Running beside the config makes the paths among arguments and options relative to it too.
                player.folder =
                    Some(self.file.resolve(player.folder.as_deref().unwrap_or(Path::new("."))));
                if self.file.resolve(cmd).is_file() {
                    player.cmd = Some(self.file.resolve(cmd));
                }
            }
            _ => return refuse("needs either `weights` or `cmd`"),
        }
        Ok(player)
    }

    /// The options for every player, and then this one's own.
    fn options(&self, player: &PlayerConfig) -> Vec<(String, String)> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let own = player.options.iter().map(|(name, value)| (name.clone(), text(value)));
        self.args.options.iter().cloned().chain(own).collect()
    }

    fn builtin(
        &self,
        name: String,
        limit: Limit,
        player: &PlayerConfig,
        source: &Path,
        variant: &Variant,
    ) -> Result<Entrant> {
        let mut weights = self.args.foreign.load(source, Some(variant), self.console)?.weights;
        let mut options = SearchOptions::default();
        let hash = self.hash().map(|megabytes| ("Hash".to_owned(), megabytes.to_string()));
        for (option, value) in hash.into_iter().chain(self.options(player)) {
            options.set(&option, &value).with_context(|| name.clone())?;
        }
        options.set_constants(&mut weights);
        let mut entrant = Entrant::builtin(name, weights, limit).with_threads(options.threads());
        if let Some(megabytes) = options.hash() {
            entrant = entrant.with_hash(megabytes);
        }
        Ok(if is_keyword(source) { entrant } else { entrant.depending_on(source) })
    }

    fn engine(&self, name: String, limit: Limit, player: &PlayerConfig) -> Result<Entrant> {
        let Field { args, config, .. } = self;
        let protocol = player.protocol.map_or(Protocol::Uci, Protocol::from);
        let mut engine = EngineSettings::new(protocol, player.cmd.clone().unwrap_or_default());
        engine.args.clone_from(&player.args);
        engine.folder.clone_from(&player.folder);
        engine.options = self.options(player);
        engine
            .options_if_offered
            .extend(self.pawn_files()?.map(|paths| ("PawnFile".into(), paths)));
        engine.log.clone_from(&self.log);
        engine.startup_limit = args
            .startup_limit
            .or(config.startup_limit)
            .map_or(engine.startup_limit, Duration::from);
        engine.silence_limit = args
            .silence_limit
            .or(config.silence_limit)
            .map_or(engine.silence_limit, Duration::from);

        let files = match &player.files {
            Some(files) => files.iter().map(|path| self.file.resolve(path)).collect(),
            None => files_named(&engine),
        };
        let entrant =
            files.into_iter().fold(Entrant::engine(name, engine, limit), Entrant::depending_on);
        Ok(self.hash().into_iter().fold(entrant, Entrant::with_hash))
    }

    fn hash(&self) -> Option<usize> {
        self.args.hash.or(self.config.hash)
    }

    /// The user's pawns, as `berolina-engine` takes them.
    fn pawn_files(&self) -> Result<Option<String>> {
        let configured = self.config.pawns.iter().map(|path| self.file.resolve(path));
        let paths = self.args.variant.pawn_files().iter().cloned().chain(configured);
        let paths = paths.map(|path| Ok(std::path::absolute(path)?.display().to_string()));
        let paths = paths.collect::<Result<Vec<_>>>()?;
        Ok((!paths.is_empty()).then(|| paths.join(";")))
    }
}

fn parse_player(word: &str) -> Result<PlayerConfig> {
    let protocol = match word.split_once(':') {
        Some(("uci", path)) => Some((ProtocolName::Uci, path)),
        Some(("xboard", path)) => Some((ProtocolName::Xboard, path)),
        _ => None,
    };
    let mut player = PlayerConfig::default();
    match protocol {
        Some((_, "")) => bail!(Usage::new(format!("`{word}` lacks the engine's path"))),
        Some((protocol, path)) => {
            (player.protocol, player.cmd) = (Some(protocol), Some(path.into()))
        }
        None if is_keyword(Path::new(word)) || Path::new(word).exists() => {
            player.weights = Some(word.into())
        }
        None => bail!(
            "there is no file {word}; a player is builtin, material, a weights file, uci:PATH or xboard:PATH"
        ),
    }
    Ok(player)
}

/// The shortest end of the player's path that no other player's path shares.
fn short_name(player: &PlayerConfig, all: &[PlayerConfig]) -> String {
    let parts = |player: &PlayerConfig| -> Vec<String> {
        let path = player.weights.iter().chain(&player.cmd).flat_map(|path| path.iter());
        path.map(|part| part.to_string_lossy().into_owned())
            .filter(|part| part != "." && part != "/")
            .collect()
    };
    let own = parts(player);
    let others: Vec<_> = all.iter().map(parts).filter(|other| *other != own).collect();
    let mut endings = (0..own.len()).rev().map(|from| &own[from..]);
    let ending = endings.find(|ending| !others.iter().any(|other| other.ends_with(ending)));
    let name = ending.unwrap_or(&own).join("/");
    name.strip_suffix(".toml").or(name.strip_suffix(".exe")).unwrap_or(&name).to_owned()
}

/// The files that an engine's arguments and options name, apart from logs, which it writes itself.
fn files_named(engine: &EngineSettings) -> Vec<PathBuf> {
    let options = engine.options.iter().filter(|(name, _)| !name.to_lowercase().contains("log"));
    let values = engine.args.iter().chain(options.map(|(_, value)| value));
    let folder = engine.folder.as_deref().unwrap_or(Path::new(""));
    values
        .filter(|value| !value.ends_with(".log"))
        .map(|value| folder.join(value))
        .filter(|path| path.is_file())
        .collect()
}
