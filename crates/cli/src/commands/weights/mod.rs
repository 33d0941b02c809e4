//! `berolina weights`.

mod diff;
mod export;
mod show;

use std::path::{Path, PathBuf};

use anyhow::Result;
use berolina_engine::Weights;
use berolina_rules::Variant;
use serde_json::json;

use self::export::Format;
use crate::console::Console;
use crate::flags::{ForeignWeights, VariantFlags};

/// Show, compare or export weights
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina weights show builtin --variant sergeant
  berolina weights diff builtin tuned.toml
  berolina weights export tuned.toml --format c > weights.h")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print weights as boards and tables
    #[command(after_help = "Example:\n  berolina weights show builtin --variant sergeant")]
    Show {
        /// A weights file, `builtin` or `material`
        file: PathBuf,
        #[command(flatten)]
        source: Source,
    },
    /// Print what changed most from A to B
    #[command(after_help = "Example:\n  berolina weights diff builtin tuned.toml")]
    Diff {
        /// A weights file, `builtin` or `material`
        a: PathBuf,
        /// Another
        b: PathBuf,
        /// How many of the largest changes to list
        #[arg(long, value_name = "N", default_value_t = 20)]
        top: usize,
        #[command(flatten)]
        source: Source,
    },
    /// Print weights as arrays for another engine
    #[command(after_help = "Example:\n  berolina weights export tuned.toml --format c > weights.h")]
    Export {
        /// A weights file, `builtin` or `material`
        file: PathBuf,
        /// The language
        #[arg(long, default_value = "json")]
        format: Format,
        #[command(flatten)]
        source: Source,
    },
}

/// The flags that say which variant's weights are meant.
#[derive(clap::Args)]
pub(super) struct Source {
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    foreign: ForeignWeights,
}

impl Source {
    /// Loads weights for the variant of the flags, or else for `otherwise`, or else their own.
    pub(super) fn load(
        &self,
        file: &Path,
        otherwise: Option<Variant>,
        console: &Console,
    ) -> Result<Weights> {
        Ok(self
            .foreign
            .load(file, self.variant.given()?.or(otherwise).as_ref(), console)?
            .linear()?
            .weights)
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    match args.action {
        Action::Show { file, source } => {
            let weights = source.load(&file, None, console)?;
            console.result(&export::json(&weights), show::text(&weights))
        }
        Action::Diff { a, b, top, source } => {
            // `builtin` and `material` take the variant of the file that they are compared with.
            let swap = !a.is_file();
            let (first, second) = if swap { (&b, &a) } else { (&a, &b) };
            let first = source.load(first, None, console)?;
            let second = source.load(second, Some(first.variant()), console)?;
            let (a, b) = if swap { (&second, &first) } else { (&first, &second) };
            let difference = diff::Difference::new(a, b, top);
            console.result(&difference, &difference)
        }
        Action::Export { file, format, source } => {
            let weights = source.load(&file, None, console)?;
            let text = export::text(&weights, format);
            match format {
                Format::Json => console.result(&export::json(&weights), text),
                Format::C | Format::Rust => console.result(&json!({ "text": text }), &text),
            }
        }
    }
}
