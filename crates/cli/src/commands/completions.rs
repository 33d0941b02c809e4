//! `berolina completions`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::Cli;
use crate::console::Console;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina completions bash > ~/.local/share/bash-completion/completions/berolina")]
pub(crate) struct Args {
    /// The shell
    shell: Shell,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "berolina", &mut script);
    let script = String::from_utf8(script)?;
    console.result(&json!({ "script": script }), &script)
}
