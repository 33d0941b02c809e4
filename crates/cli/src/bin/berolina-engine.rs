//! The `berolina-engine` program, which a chess GUI starts and speaks UCI or XBoard to.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use berolina_protocol::{CommandError, Server};
use clap::Parser;

/// A chess engine for Berolina and related pawns. It speaks UCI and XBoard, and detects which.
#[derive(Parser)]
#[command(
    name = "berolina-engine",
    version,
    after_help = "Examples:
  xboard -fcp berolina-engine -variant berolina -testLegality false
  berolina-engine bench
  berolina-engine \"position startpos moves e2c4\" d \"go perft 4\"

A GUI starts it with no arguments. Each flag presets the option of the same purpose."
)]
struct Args {
    /// UCI commands to obey in place of the input, one to an argument, such as `bench`
    #[arg(value_name = "COMMAND")]
    commands: Vec<String>,

    /// The variant under UCI, until the GUI sends one [default: berolina]
    #[arg(long, value_name = "V")]
    variant: Option<String>,

    /// A pawn of your own; may repeat; given alone, it is the variant
    #[arg(long, value_name = "FILE")]
    pawn: Vec<String>,

    /// A weights or network file, `network`, `builtin` (the shipped linear weights) or `material`
    /// [default: the shipped network where one fits]
    #[arg(long, value_name = "FILE")]
    weights: Option<String>,

    /// Accept weights that were made for another variant
    #[arg(long)]
    foreign_weights: bool,

    /// How many threads search [default: 1]
    #[arg(long, value_name = "N")]
    threads: Option<String>,
}

fn main() -> ExitCode {
    let Err(error) = run(Args::parse()) else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}

fn run(args: Args) -> anyhow::Result<()> {
    let presets = [
        ("PawnFile", (!args.pawn.is_empty()).then(|| args.pawn.join(";"))),
        ("UCI_Variant", args.variant),
        ("WeightsFile", args.weights),
        ("ForeignWeights", args.foreign_weights.then(|| "true".into())),
        ("Threads", args.threads),
    ];
    let mut server = Server::new();
    for (name, value) in presets {
        value.map_or(Ok(()), |value| server.set_option(name, &value))?;
    }
    let outcome = if args.commands.is_empty() {
        server.run(io::stdin().lock(), io::stdout()).map_err(CommandError::from)
    } else {
        server.run_commands(one_command_each(args.commands), io::stdout())
    };
    match outcome {
        // The GUI has gone, which is one way to be told to quit.
        Err(CommandError::Output(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => Ok(outcome?),
    }
}

/// An unquoted `go perft 5` is one command too, as it is to Stockfish.
fn one_command_each(arguments: Vec<String>) -> Vec<String> {
    let is_unquoted = ["go", "perft"].contains(&arguments[0].as_str());
    if is_unquoted { vec![arguments.join(" ")] } else { arguments }
}
