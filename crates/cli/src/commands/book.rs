//! `berolina book`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use berolina_job::AtomicFile;
use berolina_selfplay::{Openings, RandomOpenings};
use serde_json::json;

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{Force, OpeningFlags, Seed, Threads, VariantFlags};

/// Make a book of distinct, playable openings
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina book --count 500 --out openings.epd")]
pub(crate) struct Args {
    /// How many openings
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,

    /// The EPD file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    force: Force,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    if args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn")) {
        bail!(Usage::new("the book is written as EPD, so name it NAME.epd"));
    }
    args.force.check(&args.out)?;
    let (variant, threads) = (args.variant.get()?, args.threads.get(None)?);
    let seed = args.seed.get(None, console);
    let openings = Openings::random(&variant, seed, args.openings.over(RandomOpenings::default()));

    let mut file = AtomicFile::create(&args.out)?;
    for position in openings.distinct(args.count as usize, threads, console.control())? {
        writeln!(file, "{}", position.fen())
            .map_err(berolina_job::Error::io("write", &args.out))?;
    }
    file.commit()?;
    console.result(
        &json!({ "openings": args.count, "variant": variant.to_string(), "seed": seed }),
        format_args!("Wrote {} openings for {variant} to {}", args.count, args.out.display()),
    )
}
