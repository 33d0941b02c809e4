//! `berolina spsa`.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use berolina_engine::{SearchConstant, Weights};
use berolina_rules::toml_text::nearest;
use berolina_selfplay::{Limit, ResignRule, TimeControl};
use berolina_train::spsa::{Plan, Spsa, Summary};
use berolina_train::{REPORT_FILE, WEIGHTS_FILE};
use serde::Deserialize;

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{BUILTIN, ConfigFlag, OutFolder, Seed, Threads, VariantFlags, WeightsFlag};

/// Tune the search's constants by playing games
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina spsa --games 10000 --nodes 5000 --out runs/spsa

The same command resumes a run, and a larger --games extends it. A weights file lists the
constants, and `berolina preset spsa-default` prints every setting.")]
pub(crate) struct Args {
    #[command(flatten)]
    out: OutFolder,

    /// How many games to tune with [default: 4000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// Nodes a move [default: 2000]
    #[arg(long, value_name = "N")]
    nodes: Option<NonZeroU64>,

    /// A clock, such as 1+0.01, in place of the default nodes
    #[arg(long, value_name = "TC")]
    tc: Option<TimeControl>,

    /// Tune only these constants, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,

    /// Start a constant from this value; may repeat
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    set: Vec<(String, i32)>,

    /// Fresh pairs of games that measure the gain [default: 250]
    #[arg(long, value_name = "N")]
    measure_pairs: Option<u64>,

    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    variant: Option<String>,
    pawns: Vec<PathBuf>,
    weights: Option<PathBuf>,
    seed: Option<u64>,
    threads: Option<usize>,
    games: Option<u64>,
    nodes: Option<NonZeroU64>,
    tc: Option<TimeControl>,
    only: Vec<String>,
    set: BTreeMap<String, i32>,
    perturbation: Option<f64>,
    learning_rate: Option<f64>,
    half_life: Option<u64>,
    batch: Option<u64>,
    resign: Option<ResignRule>,
    measure_pairs: Option<u64>,
}

impl Config {
    fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        plan.games = self.games.unwrap_or(plan.games);
        plan.limit = limit(self.nodes, self.tc).unwrap_or(plan.limit);
        plan.only.clone_from(&self.only);
        plan.perturbation = self.perturbation.unwrap_or(plan.perturbation);
        plan.learning_rate = self.learning_rate.unwrap_or(plan.learning_rate);
        plan.half_life = self.half_life.unwrap_or(plan.half_life);
        plan.batch = self.batch.unwrap_or(plan.batch);
        plan.resign = self.resign.or(plan.resign);
        plan.measure_pairs = self.measure_pairs.unwrap_or(plan.measure_pairs);
        plan
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let (config, file): (Config, _) = args.config.load("spsa")?;
    let mut plan = config.plan();
    plan.check().map_err(|error| file.error_at(error.key(), &error))?;
    plan.games = args.games.unwrap_or(plan.games);
    plan.limit = limit(args.nodes, args.tc).unwrap_or(plan.limit);
    plan.measure_pairs = args.measure_pairs.unwrap_or(plan.measure_pairs);
    if !args.only.is_empty() {
        plan.only = args.only;
    }
    plan.check().map_err(Usage::new)?;

    let variant = args.variant.configured(config.variant.as_deref(), &config.pawns, &file)?;
    let weights = file.resolve_weights(config.weights.unwrap_or(BUILTIN.into()));
    let mut start = args.weights.load(weights, variant.as_ref(), console)?;
    for (name, &value) in &config.set {
        let key = format!("set.{name}");
        set(&mut start.weights, name, value).map_err(|error| file.error_at(&key, error))?;
    }
    for (name, value) in &args.set {
        set(&mut start.weights, name, *value).map_err(Usage::new)?;
    }

    let seed = args.seed.get(config.seed, console);
    let mut spsa = Spsa::new(&start.variant, &start.weights, &plan, seed);
    spsa.weights_file = Some(&start.source);
    spsa.threads = args.threads.get(config.threads)?;
    let folder = args.out.get(&format!("spsa-{}", start.variant), spsa.fingerprint(), console);
    let (_, summary) = spsa.run(&folder, console.control())?;
    console.result(&summary, describe(&summary, &folder))
}

fn limit(nodes: Option<NonZeroU64>, clock: Option<TimeControl>) -> Option<Limit> {
    let mut limit = Limit::default();
    (limit.nodes, limit.clock) = (nodes.map(NonZeroU64::get), clock);
    (limit != Limit::default()).then_some(limit)
}

fn parse_assignment(text: &str) -> Result<(String, i32)> {
    let (name, value) = text.split_once('=').ok_or_else(|| anyhow!("expected NAME=VALUE"))?;
    Ok((name.trim().to_owned(), value.trim().parse()?))
}

fn set(weights: &mut Weights, name: &str, value: i32) -> Result<()> {
    let constant = SearchConstant::by_name(name).ok_or_else(|| {
        let near = nearest(name, SearchConstant::all().map(|constant| constant.name()));
        anyhow!(
            "no search constant is named `{name}`; did you mean `{}`?",
            near.unwrap_or_default()
        )
    })?;
    Ok(weights.set_constant(constant, value)?)
}

fn describe(summary: &Summary, folder: &Path) -> String {
    let width = summary.constants.iter().map(|constant| constant.name.len()).max().unwrap_or(0);
    let mut text = String::new();
    for constant in &summary.constants {
        text += &format!("{:width$} {:6} -> {:6}\n", constant.name, constant.start, constant.tuned);
    }
    if let Some(gain) = summary.gain {
        text += &format!("Against the starting constants: {gain}\n");
    }
    let [weights, report] = [WEIGHTS_FILE, REPORT_FILE].map(|name| folder.join(name));
    text + &format!("Weights: {}\nReport:  {}", weights.display(), report.display())
}
