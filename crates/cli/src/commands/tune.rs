//! `berolina tune`.

mod network;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use berolina_engine::{Term, Weights};
use berolina_fit::Corpus;
use berolina_fit::linear::{DEFAULT_RESAMPLES, Settings, Tuner, report};
use berolina_io::write_atomically;
use berolina_report::{Cell, Table};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::config::ConfigFlag;
use crate::console::Console;
use crate::flags::{
    BUILTIN, EvaluatorFlag, Force, Loaded, Seed, SkipBad, Threads, VariantFlags, WeightsFlag,
};

/// Fit weights or a network to records, PGN or labelled positions
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina tune selfplay.games --out tuned.toml --report tuned.html
  berolina tune selfplay.games --tables --out tables.toml
  berolina tune labelled.epd --variant chess --only passers,bishop_pair --out tuned.toml
  berolina tune selfplay.games --evaluator network --out tuned.net

The fit starts from --weights, which defaults to `builtin`.
`berolina weights show builtin` lists the terms and their families.")]
pub(crate) struct Args {
    /// Record files, PGN or labelled positions, in any mixture
    #[arg(required = true)]
    data: Vec<PathBuf>,

    /// The weights or network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Also write a page that explains the weights, with intervals
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    /// Labelled positions give their results and scores for the side to move, not for White
    #[arg(long)]
    side_to_move: bool,

    #[command(flatten)]
    skip_bad: SkipBad,
    #[command(flatten)]
    evaluator: EvaluatorFlag,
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
    #[command(flatten)]
    settings: SettingFlags,
}

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// Fit tables for another engine: material, squares and tempo, and nothing else
    #[arg(long)]
    tables: bool,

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

    #[command(flatten)]
    #[serde(flatten)]
    network: network::NetworkFlags,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Plan<T> {
    tune: T,
}

impl Args {
    /// Opens the data, and loads the starting weights for its variant.
    fn open(&self, console: &Console) -> Result<(Corpus, Loaded)> {
        let given = self.variant.given()?;
        let options = self.skip_bad.options().with_side_to_move(self.side_to_move);
        let options = options.with_variant(given.clone()).with_pawns(&self.variant.pawns()?);
        let corpus = Corpus::open(&self.data, &options)?;
        let start = self.weights.load(BUILTIN, given.as_ref().or(corpus.variant()), console)?;
        Ok((corpus, start))
    }
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    let mut config =
        args.config.load("tune", &BTreeMap::from([("tune", &args.settings)]), console)?;
    config.fill([
        &mut args.evaluator,
        &mut args.variant,
        &mut args.weights,
        &mut args.seed,
        &mut args.threads,
    ])?;
    network::check_flags(&args)?;
    if args.evaluator.is_network() {
        return network::run(&args, config, console);
    }
    let settings = config.finish(|plan: &Plan<Settings>| plan.tune.check())?.tune;
    args.force.check(&args.out, "toml", console)?;
    args.report.iter().try_for_each(|report| args.force.check(report, "html", console))?;

    let (corpus, start) = args.open(console)?;
    let start = start.linear()?;
    let (seed, threads) = (args.seed.get(console), args.threads.get()?);

    let (tuner, control) =
        (Tuner::new(&start.weights, &settings, seed, threads)?, console.control());
    let kept: Vec<_> = tuner.kept_terms().into_iter().map(Term::name).collect();
    let mut notes = BTreeMap::from([("start".to_owned(), start_name(&start.source))]);
    if !kept.is_empty() {
        console.warn(partial_fit(&kept, &settings, &start.weights));
        notes.insert("not_fitted".to_owned(), kept.join(", "));
    }
    let began = Instant::now();
    let data = tuner.read_corpus(corpus, control)?;
    let load_seconds = began.elapsed().as_secs_f64();
    let fit = tuner.fit(&data, control)?;
    let fit_seconds = began.elapsed().as_secs_f64() - load_seconds;

    let mut weights = fit.weights().clone();
    weights.origin_mut().extend(notes);
    write_atomically(&args.out, weights.to_toml())?;
    if let Some(path) = &args.report {
        let evidence = tuner.evidence(&data, &fit, DEFAULT_RESAMPLES, control)?;
        write_atomically(path, report::page(&fit, &evidence).to_html()?)?;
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
        "improved": is_gain(summary.start_loss, summary.validation_loss),
        "kept_terms": kept,
    });
    let figures = describe(&args, summary.facts(), load_seconds, fit_seconds);
    console.result(&json, format_args!("{}\n{figures}", summary.answer()))
}

fn is_gain(before: Option<f64>, after: Option<f64>) -> Option<bool> {
    Some(after? < before?)
}

fn describe(args: &Args, facts: [(&str, String); 5], loading: f64, fitting: f64) -> String {
    let seconds = ("Seconds", format!("{loading:.1} to load, {fitting:.1} to fit"));
    let mut table = Table::new(["", ""]);
    for (name, value) in facts.into_iter().chain([seconds]) {
        table.row([Cell::text(name), Cell::text(value)]);
    }
    let written = [&args.out].into_iter().chain(&args.report);
    let written: Vec<_> = written.map(|path| format!("Wrote {}", path.display())).collect();
    table.to_text() + &written.join("\n")
}

fn start_name(source: &Path) -> String {
    source.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn partial_fit(kept: &[&str], settings: &Settings, start: &Weights) -> String {
    let advice = match settings.tables || start.is_tables() {
        true => "",
        false => ". --zero takes terms out, and --tables fits tables that stand alone",
    };
    format!(
        "this fit is partial: its values suit only the whole file, in which these terms keep their \
         starting values: {}{advice}",
        kept.join(", ")
    )
}
