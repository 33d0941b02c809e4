//! `berolina weights`.

mod diff;
mod show;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use berolina_engine::{Model, Weights};
use berolina_fit::export::{self, Language};
use berolina_rules::Variant;
use serde_json::json;

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{ForeignWeights, Loaded, VariantFlags};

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
        /// A weights or network file, `builtin`, `material` or `network`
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
    /// Print weights as arrays for another engine, or tables with a function that evaluates them
    #[command(after_help = "Example:
  berolina weights export tuned.toml --format c > weights.h
  berolina weights export tables.toml --format python --evaluator > tables.py")]
    Export {
        /// A weights file, `builtin` or `material`
        file: PathBuf,
        /// The language
        #[arg(long, default_value = "json")]
        format: Format,
        /// Lay tables out as boards, and add a function that evaluates a FEN
        #[arg(long)]
        evaluator: bool,
        #[command(flatten)]
        source: Source,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Json,
    C,
    Rust,
    Python,
}

impl Format {
    fn language(self) -> Option<Language> {
        match self {
            Self::Json => None,
            Self::C => Some(Language::C),
            Self::Rust => Some(Language::Rust),
            Self::Python => Some(Language::Python),
        }
    }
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
        Ok(self.load_model(file, otherwise, console)?.linear()?.weights)
    }

    fn load_model(
        &self,
        file: &Path,
        otherwise: Option<Variant>,
        console: &Console,
    ) -> Result<Loaded> {
        self.foreign.load(file, self.variant.given()?.or(otherwise).as_ref(), console)
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    match args.action {
        Action::Show { file, source } => {
            let loaded = source.load_model(&file, None, console)?;
            if let Some(network) = loaded.weights.network() {
                return console.result(&show::network_json(network), show::network_text(network));
            }
            let weights = loaded.linear()?.weights;
            console.result(&show::json(&weights), show::text(&weights))
        }
        Action::Diff { a, b, top, source } => {
            // `builtin` and `material` take the variant of the file that they are compared with.
            let swap = Model::is_keyword(&a);
            let (first, second) = if swap { (&b, &a) } else { (&a, &b) };
            let first = source.load(first, None, console)?;
            let second = source.load(second, Some(first.variant()), console)?;
            let (a, b) = if swap { (&second, &first) } else { (&first, &second) };
            let difference = diff::Difference::new(a, b, top);
            console.result(&difference, &difference)
        }
        Action::Export { file, format, evaluator, source } => {
            if evaluator && format.language().is_none() {
                bail!(Usage::new("--evaluator needs --format c, rust or python"));
            }
            let Loaded { weights, variant, .. } =
                source.load_model(&file, None, console)?.linear()?;
            let Some(language) = format.language() else {
                let json = show::json(&weights);
                return console.result(&json, format!("{json:#}"));
            };
            let text = match evaluator {
                true => export::evaluator(&weights, &variant, language)
                    .with_context(|| file.display().to_string())?,
                false => export::arrays(&weights, language),
            };
            console.result(&json!({ "text": text }), &text)
        }
    }
}
