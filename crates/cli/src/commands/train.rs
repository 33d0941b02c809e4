//! `berolina train`.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use berolina_records::Shard;
use berolina_train::{Plan, REPORT_FILE, Summary, Training, WEIGHTS_FILE};
use serde::Serialize;

use crate::config::ConfigFlag;
use crate::console::Console;
use crate::flags::{BookFlag, MATERIAL, OutFolder, Seed, Threads, VariantFlags, WeightsFlag};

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
    #[command(flatten)]
    settings: SettingFlags,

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

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// How many times to play, tune and test
    #[arg(long, value_name = "N")]
    generations: Option<u32>,

    /// Games of self-play in each generation
    #[arg(long, value_name = "N")]
    #[serde(rename = "selfplay.games")]
    games: Option<u64>,

    /// Nodes a move in self-play
    #[arg(long, value_name = "N")]
    #[serde(rename = "selfplay.nodes")]
    nodes: Option<u64>,
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    let mut config = args.config.load("train", &args.settings, console)?;
    let Args { variant, weights, book, seed, threads, .. } = &mut args;
    config.fill([variant, weights, book, seed, threads])?;
    let plan = config.finish(Plan::check)?;

    let start = args.weights.load(MATERIAL, args.variant.given()?.as_ref(), console)?.linear()?;
    let book = args.book.load(&start.variant, console)?;
    let mut training = Training::new(&start.variant, &start.weights, &plan, args.seed.get(console));
    training.weights_file = Some(&start.source);
    (training.book, training.book_file) = (book.as_ref(), args.book.path());
    (training.threads, training.until) = (args.threads.get()?, args.until);
    let folder = args.out.get(&format!("train-{}", start.variant), &training.identity(), console);
    console.files.written(&folder.join(WEIGHTS_FILE))?;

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
