//! `--engine`, and the flags for outside engines.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};
use berolina_play::{Limit, PlayerConfig, PlayerSpec, Seconds};
use berolina_rules::Variant;

use super::{BUILTIN, ForeignWeights, PawnFlags, VariantFlags, WeightsFlag, log};
use crate::config::{Config, Configurable};
use crate::console::Console;
use crate::exit::Usage;
use crate::players::PlayerFactory;

#[derive(clap::Args)]
pub(crate) struct OutsideFlags {
    /// How long an engine may take to start, or to get ready for a game [default: 30]
    #[arg(long, value_name = "SECONDS")]
    startup_limit: Option<Seconds>,

    /// How long an engine with no time limit may print nothing [default: 30]
    #[arg(long, value_name = "SECONDS")]
    silence_limit: Option<Seconds>,

    /// Append every line to and from outside engines to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl Configurable for OutsideFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.startup_limit = self.startup_limit.or(config.key("startup_limit")?);
        self.silence_limit = self.silence_limit.or(config.key("silence_limit")?);
        let log = config.key::<PathBuf>("log")?.map(|log| config.resolve(log));
        self.log = self.log.take().or(log);
        Ok(())
    }
}

impl OutsideFlags {
    /// What makes these players. `out` is the run's folder, if one was given.
    pub(crate) fn factory<'a>(
        &self,
        players: &[PlayerConfig],
        (pawns, foreign): (&PawnFlags, &'a ForeignWeights),
        out: Option<&Path>,
        console: &'a Console,
    ) -> Result<PlayerFactory<'a>> {
        let Self { startup_limit, silence_limit, .. } = *self;
        let given = [
            ("--startup-limit", startup_limit.is_some()),
            ("--silence-limit", silence_limit.is_some()),
            ("--log", self.log.is_some()),
        ];
        if players.iter().all(PlayerConfig::is_builtin) {
            let given = given.into_iter().filter(|(_, is_given)| *is_given);
            given.for_each(|(flag, _)| console.no_effect(flag, "without an outside engine"));
        } else if let Some(pipe) =
            pawns.files().find(|file| !file.is_file() && pawns.pawns().is_ok())
        {
            bail!("{} is a pipe, and an outside engine needs the pawn as a file", pipe.display());
        }
        let open = |path: &PathBuf| anyhow::Ok((path.clone(), log::open(path, out, console)?));
        let log = self.log.as_ref().map(open).transpose()?;
        let pawn_files = pawns.files().map(std::path::absolute).collect::<Result<_, _>>()?;
        Ok(PlayerFactory { foreign, pawn_files, startup_limit, silence_limit, log, console })
    }
}

/// `--engine`, for a command with one player.
#[derive(clap::Args)]
pub(crate) struct EngineFlag {
    /// The player: uci:PATH, xboard:PATH or weights, with settings after commas, such as
    /// uci:./eng,option.Hash=64 [default: the built-in engine]
    #[arg(long, value_name = "PLAYER")]
    engine: Option<String>,

    #[command(flatten)]
    pub(crate) outside: OutsideFlags,

    #[arg(skip)]
    configured: Option<PlayerConfig>,
    /// Parsing looks for the file, and a pipe may be gone once it has been read.
    #[arg(skip)]
    parsed: OnceLock<PlayerConfig>,
}

impl Configurable for EngineFlag {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.outside.configure(config)?;
        self.configured = config.player("engine")?;
        Ok(())
    }
}

/// A command's one player, ready to play.
pub(crate) struct SolePlayer<'a> {
    pub(crate) variant: Variant,
    pub(crate) spec: PlayerSpec,
    /// Kept until the games are over, for its log.
    _factory: PlayerFactory<'a>,
}

impl EngineFlag {
    /// The player that the flag or the config names, if either does.
    pub(crate) fn given(&self) -> Result<Option<PlayerConfig>> {
        if let (Some(text), None) = (&self.engine, self.parsed.get()) {
            let player = PlayerConfig::parse(text, Path::new(""), &[])?;
            self.parsed.get_or_init(|| player);
        }
        Ok(self.parsed.get().or(self.configured.as_ref()).cloned())
    }

    /// The player given, or else the built-in engine with `--weights`. Its limit is its own, or else
    /// the command's `limit`, or else the `default`.
    pub(crate) fn player<'a>(
        &self,
        flags: (&VariantFlags, &'a WeightsFlag),
        limits: (Option<Limit>, Limit),
        out: Option<&Path>,
        console: &'a Console,
    ) -> Result<SolePlayer<'a>> {
        self.player_or(BUILTIN, flags, limits, out, console)
    }

    /// Like [`player`](Self::player), with other weights for the case that none are given.
    pub(super) fn player_or<'a>(
        &self,
        default_weights: &str,
        (variant, weights): (&VariantFlags, &'a WeightsFlag),
        (limit, default): (Option<Limit>, Limit),
        out: Option<&Path>,
        console: &'a Console,
    ) -> Result<SolePlayer<'a>> {
        let source = weights.weights.clone().unwrap_or(default_weights.into());
        let player = self.given()?.unwrap_or_else(|| PlayerConfig::of_weights(source));
        if player.limit().is_some() && limit.is_some() {
            console.no_effect("the common limit", "on a player with a limit of its own");
        }
        let players = std::slice::from_ref(&player);
        let factory =
            self.outside.factory(players, (&variant.pawn, &weights.foreign), out, console)?;
        let variant = factory.variant_of(players, variant.given()?)?;
        let spec = factory.make(&player, players, &variant, limit.unwrap_or(default))?;
        spec.check(&variant).map_err(Usage::new)?;
        Ok(SolePlayer { variant, spec, _factory: factory })
    }

    /// Settles which of `--engine` and `--weights` names the player, for a command that has no use
    /// for both. Call it in place of `configure` for the two.
    pub(crate) fn configure_with(
        &mut self,
        weights: &mut WeightsFlag,
        config: &mut Config<'_>,
    ) -> Result<()> {
        let flagged = [self.engine.is_some(), weights.weights.is_some()];
        config.fill([self, weights])?;
        match flagged {
            [true, true] => {
                bail!(Usage::new("--engine and --weights both name the player; give one"))
            }
            [false, true] => self.configured = None,
            [false, false] if self.configured.is_some() && weights.weights.is_some() => {
                return Err(
                    config.error_at("engine", "`engine` and `weights` both name the player")
                );
            }
            _ => {}
        }
        Ok(())
    }
}
