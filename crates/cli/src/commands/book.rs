//! `berolina book`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use berolina_io::AtomicFile;
use berolina_play::Openings;
use berolina_records::to_epd;
use serde_json::json;

use crate::console::Console;
use crate::flags::{Force, OpeningFlags, Seed, Threads, VariantFlags, extension};

/// Make a book of distinct, playable openings
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina book --count 500 --out openings.epd")]
pub(crate) struct Args {
    /// How many openings
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,

    /// Write EPD even though the file's name does not end in .epd
    #[arg(long)]
    epd: bool,

    /// The file to write, with one position a line: EPD in NAME.epd, and FEN in NAME.fen or NAME.txt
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
    let is_epd = args.epd || extension(&args.out) == "epd";
    args.force.check(&args.out, if is_epd { "epd" } else { "fen" }, console)?;
    let (variant, threads, seed) =
        (args.variant.get()?, args.threads.get()?, args.seed.get(console));
    let openings =
        Openings::random(&variant, seed, toml::Table::try_from(&args.openings)?.try_into()?);

    let mut file = AtomicFile::create(&args.out)?;
    for position in openings.distinct(args.count as usize, threads, console.control())? {
        writeln!(file, "{}", if is_epd { to_epd(&position) } else { position.fen() })
            .map_err(berolina_io::Error::io("write", &args.out))?;
    }
    file.commit()?;
    console.result(
        &json!({ "openings": args.count, "variant": variant.to_string(), "seed": seed }),
        format_args!("Wrote {} openings for {variant} to {}", args.count, args.out.display()),
    )
}
