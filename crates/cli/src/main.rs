//! The `berolina` program: arguments, config files and progress bars around the library crates.

mod commands;
mod console;
mod exit;
mod flags;
mod presets;
mod progress;

use std::process::ExitCode;

use clap::Parser;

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
    let cli = Cli::parse();
    let console = Console::new(cli.json);
    let result = cli.command.run(&console);
    exit::conclude(result, &console)
}
