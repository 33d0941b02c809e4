//! `berolina records`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use berolina_job::AtomicFile;
use berolina_records::{FileKind, GameFiles, Header, Keep, Shard, Totals};
use serde_json::json;

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{Force, PgnFlags, check_name_of_records};

/// Check, convert, merge and recover files of games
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
        /// A .games or PGN file; several are counted together
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        pgn: PgnFlags,
    },
    /// Convert games to .games or .pgn, or to quiet labelled positions in .epd
    #[command(after_help = "Example:\n  berolina records convert selfplay.games selfplay.pgn")]
    Convert {
        /// A .games or PGN file
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The file to write; its extension chooses the format
        #[arg(value_name = "OUT")]
        out: PathBuf,
        #[command(flatten)]
        pgn: PgnFlags,
        #[command(flatten)]
        force: Force,
    },
    /// Join the shards of a run into the file that one whole run writes
    #[command(after_help = "Example:\n  berolina records merge 0.games 1.games --out all.games")]
    Merge {
        /// Every shard, in any order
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

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let control = console.control();
    match args.action {
        Action::Info { files, pgn } => info(&files, &pgn, console),
        Action::Convert { input, out, pgn, force } => {
            let (kind, options) = (kind_by_extension(&out)?, pgn.options()?);
            let totals = write(&out, &force, |sink| {
                berolina_records::convert(&input, &options, kind, sink, control)
            })?;
            let what = match kind {
                FileKind::Positions => {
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
            check_name_of_records(&out)?;
            let games = write(&out, &force, |sink| berolina_records::merge(&files, sink, control))?;
            let text = format!("Wrote {} to {}", count(games, "game"), out.display());
            console.result(&json!({ "games": games }), text)
        }
        Action::Recover { file, out, resumable, force } => {
            check_name_of_records(&out)?;
            let keep = if resumable { Keep::BeforeDamage } else { Keep::All };
            let found =
                write(&out, &force, |sink| berolina_records::recover(&file, keep, sink, control))?;
            let (games, damage) = (count(found.games, "sound game"), count(found.damaged, "place"));
            console.result(
                &found,
                format_args!("Wrote {games} to {}; met damage in {damage}", out.display()),
            )
        }
    }
}

fn kind_by_extension(out: &Path) -> Result<FileKind> {
    match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("games") => Ok(FileKind::Games),
        Some("pgn") => Ok(FileKind::Pgn),
        Some("epd") => Ok(FileKind::Positions),
        _ => bail!(Usage::new(format!("{} must end in .games, .pgn or .epd", out.display()))),
    }
}

/// Runs `job` on a new version of `out`, which takes the old one's place only if all goes well.
fn write<T>(
    out: &Path,
    force: &Force,
    job: impl FnOnce(&mut AtomicFile) -> Result<T, berolina_records::Error>,
) -> Result<T> {
    force.check(out)?;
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
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn info(files: &[PathBuf], pgn: &PgnFlags, console: &Console) -> Result<()> {
    let mut games = GameFiles::new(files, pgn.options()?).noting_duplicates();
    let totals = games.tally(console.control(), |_, _| Ok(()))?;
    let mut json = serde_json::to_value(&totals)?;
    let mut rows = total_rows(&totals);
    if let (Some(header), [_]) = (games.header(), files) {
        let bytes = games.bytes();
        let each = format!(" ({:.2} a ply)", bytes as f64 / totals.plies as f64);
        rows.push((
            "Bytes".to_owned(),
            format!("{bytes}{}", if totals.plies > 0 { &each } else { "" }),
        ));
        rows.extend(header_rows(header));
        json["bytes"] = bytes.into();
        json["seed"] = header.seed().into();
        json["signature"] = header.signature().into();
        json["shard"] = header.shard().to_string().into();
        json["settings"] = header.settings().collect();
    }
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    let mut text = String::new();
    for (name, value) in rows {
        writeln!(text, "{}", format!("{name:width$}  {value}").trim_end())?;
    }
    console.result(&json, text)
}

fn total_rows(totals: &Totals) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    let mut row = |name: &str, value: String| rows.push((name.to_owned(), value));
    let finished = totals.white_wins + totals.draws + totals.black_wins;
    let share = |games: u64| match finished {
        0 => games.to_string(),
        _ => format!("{games} ({:.1}%)", 100.0 * games as f64 / finished as f64),
    };
    row("Games", totals.games.to_string());
    totals
        .variants
        .iter()
        .for_each(|(variant, games)| row(&format!("  {variant}"), games.to_string()));
    row("Plies", totals.plies.to_string());
    row("Quiet positions", totals.quiet_positions.to_string());
    row("White wins", share(totals.white_wins));
    row("Draws", share(totals.draws));
    row("Black wins", share(totals.black_wins));
    if finished < totals.games {
        row("No result", (totals.games - finished).to_string());
    }
    if totals.games > 0 {
        row("Endings", String::new());
    }
    totals
        .endings
        .iter()
        .for_each(|(ending, games)| row(&format!("  {ending}"), games.to_string()));
    rows
}

fn header_rows(header: &Header) -> Vec<(String, String)> {
    let mut rows = vec![("Run".to_owned(), String::new())];
    let mut row = |name: &str, value: String| rows.push((format!("  {name}"), value));
    row("seed", header.seed().to_string());
    row("search signature", header.signature().to_string());
    if header.shard() != Shard::WHOLE {
        row("shard", header.shard().to_string());
    }
    header.settings().for_each(|(name, value)| row(name, value.to_owned()));
    rows
}
