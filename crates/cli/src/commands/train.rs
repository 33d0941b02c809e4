//! `berolina train`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use berolina_records::Shard;
use berolina_train::{
    MeasurePlan, Plan, REPORT_FILE, SelfPlayPlan, Summary, TestPlan, Training, WEIGHTS_FILE,
};
use serde::Deserialize;

use crate::console::Console;
use crate::flags::{
    BookFlag, ConfigFlag, MATERIAL, OutFolder, Seed, Threads, VariantFlags, WeightsFlag,
};

/// Train weights: play, tune, test, repeat and report
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina train
  berolina train --variant sergeant --config long --out runs/sergeant

It starts from piece values alone unless given --weights. The same command resumes a run, and a
larger --generations extends it. `berolina preset train-quick` prints every setting.")]
pub(crate) struct Args {
    #[command(flatten)]
    out: OutFolder,

    /// How many times to play, tune and test
    #[arg(long, value_name = "N")]
    generations: Option<u32>,

    /// Games of self-play in each generation
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// Nodes a move in self-play
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,

    /// Pause after this generation; 0 only sets the run up
    #[arg(long, value_name = "G")]
    until: Option<u32>,

    /// Only play this shard of the self-play of generation G, for a cluster
    #[arg(long, value_name = "I/N", requires = "until")]
    shard: Option<Shard>,

    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    book: BookFlag,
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
    book: Option<PathBuf>,
    seed: Option<u64>,
    threads: Option<usize>,
    generations: Option<u32>,
    selfplay: SelfPlayPlan,
    tune: berolina_tune::Settings,
    test: TestPlan,
    measure: MeasurePlan,
}

impl Config {
    fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        plan.generations = self.generations.unwrap_or(plan.generations);
        (plan.selfplay, plan.tune) = (self.selfplay.clone(), self.tune.clone());
        (plan.test, plan.measure) = (self.test.clone(), self.measure.clone());
        plan
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let (config, file): (Config, _) = args.config.load("train")?;
    let mut plan = config.plan();
    plan.check().map_err(|error| file.error_at(error.key(), &error))?;
    plan.generations = args.generations.unwrap_or(plan.generations);
    plan.selfplay.games = args.games.map_or(plan.selfplay.games, Into::into);
    plan.selfplay.nodes = args.nodes.map_or(plan.selfplay.nodes, Into::into);
    plan.check().map_err(crate::exit::Usage::new)?;

    let variant = args.variant.configured(config.variant.as_deref(), &config.pawns, &file)?;
    let weights = file.resolve_weights(config.weights.unwrap_or(MATERIAL.into()));
    let start = args.weights.load(weights, variant.as_ref(), console)?;
    let book =
        args.book.load(config.book.map(|book| file.resolve(book)), &start.variant, console)?;
    let seed = args.seed.get(config.seed, console);

    let mut training = Training::new(&start.variant, &start.weights, &plan, seed);
    training.weights_file = Some(&start.source);
    (training.book, training.book_file) = book.as_ref().map(|(book, path)| (book, &**path)).unzip();
    training.threads = args.threads.get(config.threads)?;
    training.until = args.until;
    let folder = args.out.get(&format!("train-{}", start.variant), training.fingerprint(), console);

    if let Some((shard, generation)) = args.shard.zip(args.until) {
        let started = Instant::now();
        let summary = training.play_shard(&folder, generation, shard, console.control())?;
        return super::selfplay::report(&summary, started.elapsed().as_secs_f64(), console);
    }
    let trained = training.run(&folder, console.control())?;
    console.result(trained.summary(), describe(trained.summary(), &folder))
}

fn describe(summary: &Summary, folder: &Path) -> String {
    let Summary { variant, planned_generations, best_generation, strength, .. } = summary;
    let verdict = match best_generation {
        0 => "no candidate has been kept".to_owned(),
        _ => format!("{strength} over the starting weights"),
    };
    format!(
        "Trained {variant} for {} of {planned_generations} generations: {verdict}\n\
         Weights: {}\nReport:  {}",
        summary.generations.len(),
        folder.join(WEIGHTS_FILE).display(),
        folder.join(REPORT_FILE).display(),
    )
}
