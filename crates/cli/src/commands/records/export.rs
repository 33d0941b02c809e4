//! `berolina records export`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use berolina_records::{ErrorKind, Export, Exported, Positions, TableFormat};
use clap::ValueEnum;

use super::{count, warn_of_unlabelled, write};
use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{Force, PgnFlags};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A .games or PGN file, or a run's folder; several are numbered through
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// What a row stands for
    #[arg(long, value_enum, default_value = "positions")]
    rows: Rows,

    /// How rows are written [default: by the extension of --out, or csv]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Every position, and not only the quiet ones of games that give labels
    #[arg(long)]
    all: bool,

    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    pgn: PgnFlags,

    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Rows {
    Games,
    Positions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Comma-separated values, with a line of names
    Csv,
    /// A JSON object on each line
    Jsonl,
    /// `FEN | score | result`, both for White
    Bullet,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<()> {
    let out = args.out.as_deref().filter(|&out| out != Path::new("-"));
    let (export, options) = (plan(args, out)?, args.pgn.options()?);
    let control = console.control();
    let Some(out) = out else {
        if console.is_json() {
            bail!(Usage::new("--json and the rows cannot share standard output; give --out"));
        }
        let done = export.write(&args.files, &options, io::stdout().lock(), control);
        let done = done.map_err(|error| match error.kind() {
            // As an `io::Error`, a pipe that its reader closed ends the program quietly.
            ErrorKind::Io(cause) if error.path().is_none() => {
                io::Error::new(cause.kind(), format!("cannot write to standard output: {cause}"))
                    .into()
            }
            _ => anyhow::Error::from(error),
        })?;
        warn_of_omissions(args, export, &done, console);
        return Ok(());
    };
    args.force.check_as_named(out, console)?;
    let done = write(out, |sink| export.write(&args.files, &options, sink, control))?;
    warn_of_omissions(args, export, &done, console);
    let (rows, games) = (count(done.rows, "row"), count(done.totals.games, "game"));
    console.result(&done, format_args!("Wrote {rows} from {games} to {}", out.display()))
}

fn plan(args: &Args, out: Option<&Path>) -> Result<Export> {
    let positions = if args.all { Positions::All } else { Positions::Quiet };
    let table = match format(args.format, out)? {
        Format::Csv => TableFormat::Csv,
        Format::Jsonl => TableFormat::JsonLines,
        Format::Bullet if args.rows == Rows::Positions => return Ok(Export::Bullet(positions)),
        Format::Bullet => bail!(Usage::new("bullet's format holds positions, not --rows games")),
    };
    match args.rows {
        Rows::Positions => Ok(Export::Positions(positions, table)),
        Rows::Games if args.all => bail!(Usage::new("--all is for --rows positions")),
        Rows::Games => Ok(Export::Games(table)),
    }
}

/// The format asked for, which the name of the file must not contradict.
fn format(given: Option<Format>, out: Option<&Path>) -> Result<Format> {
    let extension = out.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase();
    let promised = match extension.to_str().unwrap_or_default() {
        "csv" => Format::Csv,
        "jsonl" | "ndjson" => Format::Jsonl,
        "bullet" | "epd" => Format::Bullet,
        "games" | "pgn" | "json" | "html" | "toml" | "gz" | "zst" | "bz2" | "xz" | "zip"
        | "net" | "svg" | "png" => {
            let name = out.unwrap_or(Path::new("")).display();
            bail!(Usage::new(format!("this writes .csv, .jsonl or bullet's .txt, and not {name}")))
        }
        _ => return Ok(given.unwrap_or(Format::Csv)),
    };
    if given.is_some_and(|given| given != promised) {
        bail!(Usage::new(format!("--format contradicts the extension .{}", extension.display())));
    }
    Ok(promised)
}

fn warn_of_omissions(args: &Args, export: Export, done: &Exported, console: &Console) {
    if matches!(export, Export::Bullet(_)) || (args.rows == Rows::Positions && !args.all) {
        warn_of_unlabelled(&done.totals, console);
    }
    if done.unscored > 0 {
        let positions = count(done.unscored, "position");
        console.warn(format_args!("left out {positions} without a score, which bullet needs"));
    }
}
