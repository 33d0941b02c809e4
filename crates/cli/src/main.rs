//! The `berolina` program: arguments, config files and progress bars around the library crates.

mod commands;
mod config;
mod console;
mod cutechess_advice;
mod exit;
mod flags;
mod named_files;
mod players;
mod presets;
mod progress;
mod signals;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::console::Console;

/// Train engines, run tournaments and study the balance of Berolina chess and related pawns.
#[derive(Parser)]
#[command(name = "berolina", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print the result as one JSON object, and nothing else, on standard output
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

const AFTER_HELP: &str = "\
Examples:
  berolina train
  berolina match builtin material --games 200 --nodes 5000
  berolina study

Run an interrupted command again to resume it.
Exit status: 0 done, 1 failed, 2 bad usage, 130 interrupted.";

fn main() -> ExitCode {
    let matches = Cli::command().try_get_matches().unwrap_or_else(|error| advised(error).exit());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let console = Console::new(cli.json);
    let inputs = console.files.read_arguments(&matches).map_err(Into::into);
    let resumes = cli.command.resumes();
    exit::conclude(inputs.and_then(|()| cli.command.run(&console)), resumes, &console)
}

/// The error, or better advice if the command line has another program's flag.
fn advised(error: clap::Error) -> clap::Error {
    let words: Vec<_> =
        std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    match cutechess_advice::on_flags(&words, &Cli::command()) {
        Some(advice) => clap::Error::raw(ErrorKind::UnknownArgument, advice + "\n"),
        None => error,
    }
}
