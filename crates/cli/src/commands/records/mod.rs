//! `berolina records`.

mod export;
mod info;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use berolina_io::AtomicFile;
use berolina_records::pgn::San;
use berolina_records::{FileKind, Keep, Totals};
use serde_json::json;

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{Force, PgnFlags, extension};

/// Check, convert, export, merge and recover files of games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  berolina records info selfplay.games")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Check and summarise records or PGN
    #[command(after_help = "Example:\n  berolina records info selfplay.games")]
    Info {
        /// A .games or PGN file, or a run's folder; several are counted together
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        pgn: PgnFlags,
    },
    /// Convert games to .games or .pgn, or to quiet labelled positions in .epd or .txt
    #[command(after_help = "Example:\n  berolina records convert selfplay.games selfplay.pgn")]
    Convert {
        /// A .games or PGN file, or a run's folder
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The file to write; its extension chooses the format
        #[arg(value_name = "OUT")]
        out: PathBuf,
        /// How a .pgn spells the moves of unorthodox pawns [default: standard]
        #[arg(long, value_enum)]
        san: Option<Spelling>,
        #[command(flatten)]
        pgn: PgnFlags,
        #[command(flatten)]
        force: Force,
    },
    /// Write games or positions as rows of CSV, TSV, JSON Lines, EPD or bullet's text
    #[command(
        after_help = "Example:\n  berolina records export selfplay.games --out positions.csv"
    )]
    Export(export::Args),
    /// Join the shards of a run into the file that one whole run writes
    #[command(after_help = "Example:\n  berolina records merge 0.games 1.games --out all.games")]
    Merge {
        /// Every shard's file or folder, in any order
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// The record file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        force: Force,
    },
    /// Save the sound games of a damaged record file
    #[command(after_help = "Example:\n  berolina records recover damaged.games --out sound.games")]
    Recover {
        /// The damaged file
        file: PathBuf,
        /// The record file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Stop at the first damage, so that the run can resume from the new file
        #[arg(long)]
        resumable: bool,
        #[command(flatten)]
        force: Force,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Spelling {
    /// With the whole origin: e2c4
    Standard,
    /// As Fairy-Stockfish writes and reads them: Pec4
    Fairy,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let control = console.control();
    match args.action {
        Action::Info { files, pgn } => info::run(&files, &pgn, console),
        Action::Export(args) => export::run(&args, console),
        Action::Convert { input, out, san, pgn, force } => {
            let (kind, options) = (kind_by_extension(&out, san)?, pgn.options()?);
            if san.is_some() && !matches!(kind, FileKind::Pgn(_)) {
                bail!(Usage::new("--san is for writing .pgn"));
            }
            force.check_as_named(&out, console)?;
            let totals = write(&out, |sink| {
                berolina_records::convert(&input, &options, kind, sink, control)
            })?;
            let what = match kind {
                FileKind::Positions | FileKind::Epd => {
                    warn_of_unlabelled(&totals, console);
                    format!(
                        "{} from {}",
                        count(totals.quiet_positions, "quiet position"),
                        count(totals.games, "game")
                    )
                }
                _ => count(totals.games, "game"),
            };
            console.result(&totals, format_args!("Wrote {what} to {}", out.display()))
        }
        Action::Merge { files, out, force } => {
            force.check(&out, "games", console)?;
            let games = write(&out, |sink| berolina_records::merge(&files, sink, control))?;
            let text = format!("Wrote {} to {}", count(games, "game"), out.display());
            console.result(&json!({ "games": games }), text)
        }
        Action::Recover { file, out, resumable, force } => {
            force.check(&out, "games", console)?;
            let keep = if resumable { Keep::BeforeDamage } else { Keep::All };
            let found = write(&out, |sink| berolina_records::recover(&file, keep, sink, control))?;
            let (games, damage) = (count(found.games, "sound game"), count(found.damaged, "place"));
            console.result(
                &found,
                format_args!("Wrote {games} to {}; met damage in {damage}", out.display()),
            )
        }
    }
}

fn kind_by_extension(out: &Path, san: Option<Spelling>) -> Result<FileKind> {
    match &*extension(out) {
        "games" => Ok(FileKind::Games),
        "pgn" if matches!(san, Some(Spelling::Fairy)) => Ok(FileKind::Pgn(San::Fairy)),
        "pgn" => Ok(FileKind::Pgn(San::Standard)),
        "epd" => Ok(FileKind::Epd),
        "txt" | "book" => Ok(FileKind::Positions),
        _ => bail!(Usage::new(format!("{} must end in .games, .pgn, .epd or .txt", out.display()))),
    }
}

/// Runs `job` on a new version of `out`, which takes the old one's place only if all goes well.
fn write<T>(
    out: &Path,
    job: impl FnOnce(&mut AtomicFile) -> Result<T, berolina_records::Error>,
) -> Result<T> {
    let mut file = AtomicFile::create(out)?;
    let value = job(&mut file).map_err(|error| error.in_file(out))?;
    file.commit()?;
    Ok(value)
}

fn warn_of_unlabelled(totals: &Totals, console: &Console) {
    let games = totals.unfinished + totals.length_limited;
    if games > 0 {
        console.warn(format_args!("left out {} without a result", count(games, "game")));
    }
    if totals.forfeits > 0 {
        console.warn(format_args!("left out {}", count(totals.forfeits, "forfeited game")));
    }
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
