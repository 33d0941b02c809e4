//! `berolina distill`.

use std::path::PathBuf;

use anyhow::Result;
use berolina_fit::Corpus;
use berolina_io::input::Spool;
use berolina_play::job::REPORT_FILE;
use berolina_train::distill::{Distillation, Plan};
use serde::Serialize;

use crate::config::ConfigFlag;
use crate::console::Console;
use crate::flags::{NETWORK, OutFolder, Seed, SkipBad, Threads, VariantFlags, WeightsFlag};

/// Make a network for Fairy-Stockfish, taught by one of ours
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina distill --out runs/berolina
  berolina distill --pawn my-pawn.toml --config long --out runs/my-pawn
  berolina distill --from a.games b.games --weights mine.net

The teacher is the shipped network. For rules that have none, the nearest one is trained first. The
same command resumes a run. `berolina preset distill-default` prints every setting.")]
pub(crate) struct Args {
    /// Learn from these games, and play none
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["games", "nodes"])]
    from: Vec<PathBuf>,

    #[command(flatten)]
    out: OutFolder,
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    skip_bad: SkipBad,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// The teacher's games of self-play
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// Nodes a move in those games
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,

    /// The passes over the games
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    let mut config = args.config.load("distill", &args.settings, console)?;
    let Args { variant, weights, seed, threads, .. } = &mut args;
    config.fill([variant, weights, seed, threads])?;
    let plan = config.finish(Plan::check)?;

    let mut variant = args.variant.given()?;
    let reading =
        args.skip_bad.options().with_variant(variant.clone()).with_pawns(&args.variant.pawns()?);
    let mut spool = Spool::default();
    let from = args.from.iter().map(|it| spool.rereadable(it)).collect::<Result<Vec<_>, _>>()?;
    if variant.is_none() && !from.is_empty() {
        variant = Corpus::open(&from, &reading)?.variant().cloned();
    }
    let teacher = args.weights.load_to_train(NETWORK, variant.as_ref(), console)?;
    let mut job =
        Distillation::new(&teacher.variant, &teacher.weights, &plan, args.seed.get(console));
    (job.games, job.reading) = (&from, reading);
    (job.weights_file, job.threads) = (Some(&*teacher.source), args.threads.get()?);

    let folder =
        args.out.get(&format!("distill-{}", teacher.variant), job.fingerprint()?, console)?;
    let summary = job.run(&folder, console.control())?;
    let text = format!(
        "The network is ready. Type these lines to Fairy-Stockfish:\n\n{}\n\nReport: {}",
        summary.commands(),
        folder.join(REPORT_FILE).display(),
    );
    console.result(&summary, text)
}
