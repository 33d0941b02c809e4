//! `berolina records export`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use berolina_records::{ErrorKind, Export, Exported, Positions, TableFormat};
use clap::ValueEnum;

use super::{count, warn_of_unlabelled, write};
use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{Force, PgnFlags, extension};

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
    /// The same, with tabs
    Tsv,
    /// A JSON object on each line
    Jsonl,
    /// `FEN | score | result`, both for White
    Bullet,
    /// EPD, with the mover's score as `ce` and the result as `c9`
    Epd,
}

impl Format {
    /// The extensions that promise it.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Csv => &["csv"],
            Self::Tsv => &["tsv", "tab"],
            Self::Jsonl => &["jsonl", "ndjson"],
            Self::Bullet => &["txt", "bullet"],
            Self::Epd => &["epd"],
        }
    }
}

pub(super) fn run(args: &Args, console: &Console) -> Result<()> {
    let out = args.out.as_deref().filter(|&out| out != Path::new("-"));
    let format = format(args.format, out)?;
    let (export, options) = (plan(args, format)?, args.pgn.options()?);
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
    let own = format.extensions();
    args.force.check(
        out,
        own.iter().find(|&&it| it == extension(out)).unwrap_or(&own[0]),
        console,
    )?;
    let done = write(out, |sink| export.write(&args.files, &options, sink, control))?;
    warn_of_omissions(args, export, &done, console);
    let (rows, games) = (count(done.rows, "row"), count(done.totals.games, "game"));
    console.result(&done, format_args!("Wrote {rows} from {games} to {}", out.display()))
}

fn plan(args: &Args, format: Format) -> Result<Export> {
    let positions = if args.all { Positions::All } else { Positions::Quiet };
    let table = match format {
        Format::Csv => TableFormat::Csv,
        Format::Tsv => TableFormat::Tsv,
        Format::Jsonl => TableFormat::JsonLines,
        Format::Bullet if args.rows == Rows::Positions => return Ok(Export::Bullet(positions)),
        Format::Epd if args.rows == Rows::Positions => return Ok(Export::Epd(positions)),
        Format::Bullet | Format::Epd => bail!(Usage::new(
            "bullet's .txt, like EPD, holds positions; --rows games needs csv, tsv or jsonl"
        )),
    };
    match args.rows {
        Rows::Positions => Ok(Export::Positions(positions, table)),
        Rows::Games if args.all => bail!(Usage::new("--all is for --rows positions")),
        Rows::Games => Ok(Export::Games(table)),
    }
}

/// The format asked for, or else the one that the name of the file promises.
fn format(given: Option<Format>, out: Option<&Path>) -> Result<Format> {
    let extension = out.map(extension).unwrap_or_default();
    let promised =
        Format::value_variants().iter().find(|it| it.extensions().contains(&&*extension));
    match (given, promised) {
        // Every format here is plain text.
        (Some(given), Some(&promised)) if given != promised && extension != "txt" => {
            bail!(Usage::new(format!("--format contradicts the extension .{extension}")))
        }
        _ => Ok(given.or(promised.copied()).unwrap_or(Format::Csv)),
    }
}

fn warn_of_omissions(args: &Args, export: Export, done: &Exported, console: &Console) {
    if matches!(export, Export::Bullet(_) | Export::Epd(_))
        || (args.rows == Rows::Positions && !args.all)
    {
        warn_of_unlabelled(&done.totals, console);
    }
    if done.unscored > 0 {
        let positions = count(done.unscored, "position");
        console.warn(format_args!("left out {positions} without a score, which bullet needs"));
    }
}
