//! `berolina serve`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use berolina_play::Limit;
use berolina_rules::Game;
use berolina_serve::{Error, Server, Site};
use serde_json::json;

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{EngineFlag, TablesFlag, VariantFlags, WeightsFlag};

/// Play, analyse and watch runs in your browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina serve
  berolina serve runs --tables tables --engine uci:./eng")]
#[command(mut_arg("variant", |arg| arg.help("The variant that the page opens with [default: that of the weights, or else berolina]")))]
pub(crate) struct Args {
    /// A run's folder to watch, or a folder of runs
    #[arg(value_name = "RUN")]
    runs: Vec<PathBuf>,

    /// The port on this machine; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8064)]
    port: u16,

    #[command(flatten)]
    engine: EngineFlag,

    #[command(flatten)]
    tables: TablesFlag,

    #[command(flatten)]
    variant: VariantFlags,

    #[command(flatten)]
    weights: WeightsFlag,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let named = [args.engine.given()?.is_some(), args.weights.is_given()];
    if named == [true; 2] {
        bail!(Usage::new("--engine and --weights both name the player; give one"));
    }
    let limits = (None, Limit::move_time(Site::MOVE_TIME));
    let player = args.engine.player((&args.variant, &args.weights), limits, None, console)?;
    let (variant, control) = (&player.variant, console.control());
    player.spec.try_out(variant, &Game::new(variant.start()), control)?;

    let mut site = Site::new(variant.clone());
    site.pawns = args.variant.pawns()?;
    site.player = named.contains(&true).then(|| player.spec.clone());
    site.tables = args.tables.open([variant])?;
    site.runs.clone_from(&args.runs);
    let server = match Server::bind(site, args.port) {
        Err(error @ Error::Listen { .. }) => bail!("{error}; --port 0 picks a free one"),
        other => other?,
    };

    console.result(&json!({ "address": server.address() }), server.address())?;
    for folder in args.runs.iter().filter(|folder| !folder.exists()) {
        console
            .warn(format_args!("{} does not exist; the page will wait for it", folder.display()));
    }
    console.note("Open that address in your browser. Ctrl-C stops the server.");
    server.run(control)?;
    Ok(control.check()?)
}
