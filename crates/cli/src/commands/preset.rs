//! `berolina preset`.

use anyhow::{Result, bail};
use berolina_report::Table;
use serde_json::json;

use crate::console::Console;
use crate::exit::Usage;
use crate::presets::{self, PRESETS};

/// List the built-in config files, or print one to edit
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina preset train-long > mine.toml
  berolina train --config mine.toml")]
pub(crate) struct Args {
    /// The preset to print
    name: Option<String>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let names = presets::names_after("");
    let Some(name) = args.name else {
        let mut table = Table::new(["", ""]);
        for (name, text) in PRESETS {
            table.row([name, title(text)]);
        }
        return console.result(&json!({ "presets": names }), table.to_text());
    };
    let Some(text) = presets::find(name.trim_end_matches(".toml")) else {
        bail!(Usage::new(format!("no preset is named `{name}`; there are {}", names.join(", "))));
    };
    console.result(&json!({ "name": name, "text": text }), text)
}

/// The comment on a preset's first line.
fn title(text: &str) -> &str {
    text.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_title_ends_its_sentence() {
        for (name, text) in PRESETS {
            assert!(title(text).ends_with('.'), "{name}: {}", title(text));
        }
    }
}
