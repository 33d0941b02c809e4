//! `berolina perft`.

use std::fmt::Write;
use std::time::Instant;

use anyhow::Result;
use berolina_io::{Cancelled, Control};
use berolina_rules::{Position, perft};
use rayon::prelude::*;
use serde_json::{Map, json};

use crate::console::Console;
use crate::flags::{FenFlag, Threads, VariantFlags};

const MAX_DEPTH: i64 = 32;
/// Subtrees this shallow take a fraction of a second, so Ctrl-C is checked above them.
const UNBROKEN_DEPTH: u32 = 4;

/// Count the paths of legal moves, with no hash table
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina perft --variant sergeant --depth 5 --divide")]
pub(crate) struct Args {
    /// The length of the paths, in plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=MAX_DEPTH))]
    depth: u32,

    /// Give the count for each first move
    #[arg(long)]
    divide: bool,

    #[command(flatten)]
    fen: FenFlag,

    #[command(flatten)]
    variant: VariantFlags,

    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let position = args.fen.get(&args.variant.get()?)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.get()?).build()?;
    let (control, moves) = (console.control(), position.legal_moves());
    let first_moves = if args.depth == 0 { &[] } else { &moves[..] };

    let start = Instant::now();
    let mut counts: Vec<(String, u64)> = pool.install(|| {
        let branch =
            |&mv| Ok((format!("{mv}"), count(&position.play(mv), args.depth - 1, control)?));
        first_moves.par_iter().map(branch).collect::<Result<_, Cancelled>>()
    })?;
    let seconds = start.elapsed().as_secs_f64();
    let nodes: u64 = if args.depth == 0 { 1 } else { counts.iter().map(|(_, paths)| paths).sum() };

    let mut json = json!({ "nodes": nodes, "seconds": seconds });
    let mut text = String::new();
    if args.divide {
        counts.sort();
        counts.iter().try_for_each(|(mv, paths)| writeln!(text, "{mv}: {paths}"))?;
        json["divide"] =
            Map::from_iter(counts.into_iter().map(|(mv, paths)| (mv, paths.into()))).into();
    }
    let rate = nodes as f64 / seconds.max(1e-9) / 1e6;
    write!(text, "{nodes} nodes in {seconds:.3} s ({rate:.0} million a second)")?;
    console.result(&json, text)
}

fn count(position: &Position, depth: u32, control: &Control) -> Result<u64, Cancelled> {
    control.check()?;
    if depth <= UNBROKEN_DEPTH {
        return Ok(perft(position, depth));
    }
    position.legal_moves().iter().map(|&mv| count(&position.play(mv), depth - 1, control)).sum()
}
