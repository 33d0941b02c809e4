//! `berolina tune`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use berolina_job::{InvalidSetting, write_atomically};
use berolina_plot::Page;
use berolina_records::{FileKind, GameFiles, ReadOptions};
use berolina_rules::Variant;
use berolina_tune::{DEFAULT_RESAMPLES, Evidence, Fit, Settings, Summary, Tuner, report};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::config::ConfigFlag;
use crate::console::Console;
use crate::flags::{BUILTIN, Force, Seed, Threads, VariantFlags, WeightsFlag};

/// Fit weights to records, PGN or labelled positions
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina tune selfplay.games --out tuned.toml --report tuned.html
  berolina tune labelled.epd --variant chess --only passers,bishop_pair --out tuned.toml

The fit starts from --weights, which defaults to `builtin`.
`berolina weights show builtin` lists the terms and their families.")]
pub(crate) struct Args {
    /// Record files, PGN or labelled positions, in any mixture
    #[arg(required = true)]
    data: Vec<PathBuf>,

    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Also write a page that explains the weights, with intervals
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    force: Force,
}

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// Fit only these terms or families, separated by commas
    #[arg(long, value_name = "TERMS", value_delimiter = ',')]
    only: Option<Vec<String>>,

    /// Keep these terms or families at their starting values
    #[arg(long, value_name = "TERMS", value_delimiter = ',')]
    freeze: Option<Vec<String>>,

    /// Hold these terms or families at zero
    #[arg(long, value_name = "TERMS", value_delimiter = ',')]
    zero: Option<Vec<String>>,

    /// The most passes over the data
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,

    /// Stop after N epochs without a better validation loss; 0 never stops early
    #[arg(long, value_name = "N")]
    patience: Option<u32>,

    /// Adam's first step size, in centipawns
    #[arg(long, value_name = "X")]
    learning_rate: Option<f64>,

    /// The share of each target that is the search's score rather than the result, 0 to 1
    #[arg(long, value_name = "X")]
    score_share: Option<f64>,

    /// The share of each search score that is taken from the scores later in its game, 0 to 1
    #[arg(long, value_name = "X")]
    lookahead: Option<f64>,

    /// How many games' worth of evidence each starting value has
    #[arg(long, value_name = "GAMES")]
    prior: Option<f64>,

    /// The K of 1 / (1 + 10^(-K*centipawns/400)) [default: fitted]
    #[arg(long, value_name = "X")]
    k: Option<f64>,

    /// The share of games held out for validation
    #[arg(long, value_name = "X")]
    validation: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Plan {
    tune: Settings,
}

impl Plan {
    fn check(&self) -> Result<(), InvalidSetting> {
        self.tune.check().map_err(|error| match error {
            berolina_tune::Error::Setting { name, range, value } => {
                InvalidSetting::new(format!("tune.{name}"), format!("must be {range}, not {value}"))
            }
            other => InvalidSetting::new("tune", format!("is wrong: {other}")),
        })
    }
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    let mut config =
        args.config.load("tune", &BTreeMap::from([("tune", &args.settings)]), console)?;
    config.fill([&mut args.variant, &mut args.weights, &mut args.seed, &mut args.threads])?;
    let settings = config.finish(Plan::check)?.tune;
    args.force.check(&args.out, "toml", console)?;
    args.report.iter().try_for_each(|report| args.force.check(report, "html", console))?;

    let given = args.variant.given()?;
    let options =
        ReadOptions::default().with_variant(given.clone()).with_pawns(&args.variant.pawns()?);
    let variant =
        given.map_or_else(|| variant_of_games(&args.data, &options), |given| Ok(Some(given)))?;
    let start = args.weights.load(BUILTIN, variant.as_ref(), console)?.linear()?;
    let (seed, threads) = (args.seed.get(console), args.threads.get()?);

    let (tuner, control) =
        (Tuner::new(&start.weights, &settings, seed, threads)?, console.control());
    let began = Instant::now();
    let data = tuner.read(&args.data, &options, control)?;
    let load_seconds = began.elapsed().as_secs_f64();
    let fit = tuner.fit(&data, control)?;
    let fit_seconds = began.elapsed().as_secs_f64() - load_seconds;

    let mut weights = fit.weights().clone();
    let start_name = start.source.file_name().unwrap_or_default().to_string_lossy();
    weights.origin_mut().insert("start".into(), start_name.into());
    write_atomically(&args.out, weights.to_toml())?;
    if let Some(path) = &args.report {
        let evidence = tuner.evidence(&data, &fit, DEFAULT_RESAMPLES, control)?;
        write_atomically(path, page(&fit, &evidence).to_html()?)?;
    }

    let summary = fit.summary();
    let json = json!({
        "variant": start.variant.to_string(),
        "seed": seed,
        "positions": summary.positions,
        "games": summary.games,
        "validation_positions": summary.validation_positions,
        "epochs": summary.epochs,
        "k": summary.k,
        "load_seconds": load_seconds,
        "fit_seconds": fit_seconds,
        "start_loss": summary.start_loss,
        "validation_loss": summary.validation_loss,
    });
    let mut lines: Vec<_> = facts(summary).map(|(name, value)| format!("{name:<17}{value}")).into();
    lines.push(format!("{:<17}{load_seconds:.1} to load, {fit_seconds:.1} to fit", "Seconds"));
    lines.extend(
        [&args.out].into_iter().chain(&args.report).map(|path| format!("Wrote {}", path.display())),
    );
    console.result(&json, lines.join("\n"))
}

/// The variant of the first game in the files, if they hold any.
fn variant_of_games(paths: &[PathBuf], options: &ReadOptions) -> Result<Option<Variant>> {
    for path in paths {
        if FileKind::of(path)? != FileKind::Positions
            && let Some(game) = GameFiles::new(&[path], options.clone()).next()
        {
            return Ok(Some(game?.variant().clone()));
        }
    }
    Ok(None)
}

fn facts(summary: &Summary) -> [(&'static str, String); 5] {
    let sizes = |positions, games| {
        format!("{positions} positions of {games} game{}", if games == 1 { "" } else { "s" })
    };
    let losses = summary.start_loss.zip(summary.validation_loss);
    [
        ("Fitted", sizes(summary.positions, summary.games)),
        ("Held out", sizes(summary.validation_positions, summary.validation_games)),
        ("K", format!("{:.3}", summary.k)),
        ("Epochs", format!("{} (kept epoch {})", summary.epochs, summary.best_epoch)),
        (
            "Validation loss",
            losses.map_or("none".into(), |(from, to)| format!("{from:.6} to {to:.6}")),
        ),
    ]
}

fn page(fit: &Fit, evidence: &Evidence) -> Page {
    let mut page = Page::new(format!("Tuned weights for {}", fit.weights().variant()));
    page.facts(facts(fit.summary()))
        .heading("The fit")
        .chart(report::loss_chart("Loss", fit.summary()));
    report::explain(&mut page, fit.weights(), Some(evidence));
    page
}
