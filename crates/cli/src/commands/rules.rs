//! `berolina rules`.

use anyhow::Result;
use berolina_protocol::FairyVariant;
use serde_json::json;

use crate::console::Console;
use crate::flags::VariantFlags;

/// Print a variant's rules, for people or for Fairy-Stockfish
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina rules --variant berolina+torpedo
  berolina rules --pawn graz.toml --format fairy-stockfish > variants.ini")]
pub(crate) struct Args {
    /// Who is to read them
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    variant: VariantFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Plain words, with a diagram of each pawn
    Text,
    /// A section of variants.ini
    FairyStockfish,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let variant = args.variant.get()?;
    let mut json = json!({ "variant": variant.to_string() });
    let text = match args.format {
        Format::Text => variant.description(),
        Format::FairyStockfish => {
            let fairy = FairyVariant::new(&variant);
            json["name"] = fairy.name().into();
            fairy.section()
        }
    };
    json["text"] = text.as_str().into();
    console.result(&json, text)
}
