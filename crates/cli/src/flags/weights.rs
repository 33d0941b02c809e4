//! `--weights` and `--foreign-weights`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use berolina_engine::Weights;
use berolina_rules::Variant;

use super::read_settings_file;
use crate::console::Console;

pub(crate) const BUILTIN: &str = "builtin";
pub(crate) const MATERIAL: &str = "material";

pub(crate) fn is_keyword(source: &Path) -> bool {
    source == Path::new(BUILTIN) || source == Path::new(MATERIAL)
}

/// Weights ready to play a variant.
pub(crate) struct Loaded {
    pub(crate) variant: Variant,
    pub(crate) weights: Weights,
    /// A file, `builtin` or `material`.
    pub(crate) source: PathBuf,
}

/// `--foreign-weights` alone, for a command that takes its weights as arguments.
#[derive(clap::Args)]
pub(crate) struct ForeignWeights {
    /// Accept weights that were made for another variant
    #[arg(long)]
    foreign_weights: bool,
}

impl ForeignWeights {
    /// Loads `builtin`, `material` or a file. With no `variant`, a file gives its own.
    pub(crate) fn load(
        &self,
        source: impl AsRef<Path>,
        variant: Option<&Variant>,
        console: &Console,
    ) -> Result<Loaded> {
        let source = source.as_ref().to_owned();
        if is_keyword(&source) {
            let variant = variant.cloned().unwrap_or_default();
            let weights = match source == Path::new(BUILTIN) {
                true => builtin(&variant, console),
                false => Weights::material(&variant),
            };
            return Ok(Loaded { variant, weights, source });
        }

        let text = read_settings_file(&source)?;
        let mut weights =
            Weights::from_toml(&text).with_context(|| source.display().to_string())?;
        let variant = variant.cloned().unwrap_or_else(|| weights.variant());
        if !weights.fits(&variant) {
            ensure!(
                self.foreign_weights,
                "{} holds weights for {}, not {variant}; --foreign-weights accepts them",
                source.display(),
                weights.variant()
            );
            weights = weights.adapted_to(&variant);
        }
        Ok(Loaded { variant, weights, source })
    }
}

fn builtin(variant: &Variant, console: &Console) -> Weights {
    let weights = Weights::builtin(variant);
    if let Some(borrowed) = weights.borrowing() {
        console.note(format_args!("No weights are built in for {variant}: {borrowed}"));
    }
    weights
}

#[derive(clap::Args)]
pub(crate) struct WeightsFlag {
    /// A weights file, `builtin` (the shipped weights) or `material` (piece values alone)
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,

    #[command(flatten)]
    foreign: ForeignWeights,
}

impl WeightsFlag {
    /// Loads what the flag names, or else `otherwise`: the config's choice or the default.
    pub(crate) fn load(
        &self,
        otherwise: impl AsRef<Path>,
        variant: Option<&Variant>,
        console: &Console,
    ) -> Result<Loaded> {
        self.foreign.load(self.weights.as_deref().unwrap_or(otherwise.as_ref()), variant, console)
    }
}
