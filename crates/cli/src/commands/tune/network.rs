//! `berolina tune --evaluator network`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use berolina_fit::Error;
use berolina_fit::network::{Settings, Trainer, report};
use berolina_io::write_atomically;
use serde::Serialize;
use serde_aux::serde_introspection::serde_introspect;
use serde_json::json;

use super::{Args, Plan};
use crate::config::Config;
use crate::console::Console;
use crate::exit::Usage;

/// The flags that only a network has.
#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Networks")]
pub(super) struct NetworkFlags {
    /// Hidden neurons, a multiple of 32 [default: 128, or those of the network in --weights]
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,

    /// Separate inputs for 1, 2, 4, 8, 16 or 32 regions of the king [default: 1, or as in --weights]
    #[arg(long, value_name = "N")]
    king_buckets: Option<usize>,

    /// Learn the whole evaluation, not a correction to --weights; this needs many more games
    #[arg(long)]
    standalone: bool,

    /// The positions in each step
    #[arg(long, value_name = "N")]
    batch: Option<usize>,

    /// The pull towards the starting network, or zero [default: stronger with fewer positions]
    #[arg(long, value_name = "X")]
    weight_decay: Option<f64>,

    /// The share of the neurons that each position is fitted without
    #[arg(long, value_name = "X")]
    dropout: Option<f64>,
}

/// Refuses a flag that only the other kind of evaluator has.
pub(super) fn check_flags(args: &Args) -> Result<()> {
    let (known, other) = match args.evaluator.is_network() {
        true => (serde_introspect::<Settings>(), "linear"),
        false => (serde_introspect::<berolina_fit::linear::Settings>(), "network"),
    };
    for (key, value) in toml::Table::try_from(&args.settings)? {
        if value.as_bool() != Some(false) && !known.contains(&key.as_str()) {
            bail!(Usage::new(format!(
                "--{} is only for --evaluator {other}",
                key.replace('_', "-")
            )));
        }
    }
    Ok(())
}

pub(super) fn run(args: &Args, mut config: Config<'_>, console: &Console) -> Result<()> {
    let settings = config.finish(|plan: &Plan<Settings>| plan.tune.check("tune"))?.tune;
    args.force.check(&args.out, "net", console)?;
    args.report.iter().try_for_each(|report| args.force.check(report, "html", console))?;
    let (corpus, start) = args.open(console)?;
    let (seed, threads) = (args.seed.get(console), args.threads.get()?);
    let trainer =
        Trainer::new(&start.weights, &settings, seed, threads).map_err(|error| match error {
            Error::Setting(error) => config.blame(error.key(), &error),
            other => other.into(),
        })?;

    let (began, control) = (Instant::now(), console.control());
    let data = trainer.read(corpus, control)?;
    let load_seconds = began.elapsed().as_secs_f64();
    // A device or a pipe has no folder of the user's to keep a checkpoint in.
    let checkpoint = (args.out.is_file() || !args.out.exists()).then(|| checkpoint_of(args));
    let mut fit = trainer.fit(&data, checkpoint.as_deref(), control)?;
    let fit_seconds = began.elapsed().as_secs_f64() - load_seconds;

    fit.network.origin_mut().insert("start".into(), super::start_name(&start.source));
    if let Some(path) = &args.report {
        write_atomically(path, report::page(&fit, &data, &start.weights).to_html()?)?;
    }
    write_atomically(&args.out, fit.network.to_bytes())?;
    if let Some(path) = &checkpoint {
        std::fs::remove_file(path).map_err(berolina_io::Error::io("remove", path))?;
    }

    let summary = &fit.summary;
    let json = json!({
        "variant": start.variant.to_string(),
        "seed": seed,
        "positions": summary.positions,
        "games": summary.games,
        "validation_positions": summary.validation_positions,
        "epochs": summary.epochs(),
        "k": Settings::K,
        "hidden": summary.hidden,
        "load_seconds": load_seconds,
        "fit_seconds": fit_seconds,
        "start_loss": summary.start_loss(),
        "validation_loss": summary.validation_loss(),
        "improved": super::is_gain(summary.start_loss(), summary.validation_loss()),
    });
    let figures = super::describe(args, summary.facts(), load_seconds, fit_seconds);
    console.result(&json, format_args!("{}\n{figures}", summary.answer()))
}

fn checkpoint_of(args: &Args) -> PathBuf {
    let mut name = args.out.clone().into_os_string();
    name.push(".checkpoint");
    name.into()
}
