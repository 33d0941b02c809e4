//! `--variant` and `--pawn`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use berolina_rules::{Pawn, Variant};

use super::{ConfigFile, read_settings_file};
use crate::exit::Usage;

/// `--pawn` alone, for a command with a `--variant` of its own.
#[derive(clap::Args)]
pub(crate) struct PawnFlags {
    /// A pawn of your own; may repeat; without --variant, it is the one to play
    #[arg(long = "pawn", value_name = "FILE")]
    pawn_files: Vec<PathBuf>,
}

impl PawnFlags {
    pub(crate) fn pawns(&self) -> Result<Vec<Pawn>> {
        self.pawn_files.iter().map(|path| read_pawn(path)).collect()
    }
}

pub(crate) fn read_pawn(path: &Path) -> Result<Pawn> {
    Pawn::from_toml(&read_settings_file(path)?).with_context(|| path.display().to_string())
}

#[derive(clap::Args)]
pub(crate) struct VariantFlags {
    /// chess, berolina, berolina-plus, sergeant or WHITE-vs-BLACK [default: that of the input or
    /// the weights, or else berolina; but chess for PGN]
    #[arg(long, value_name = "V")]
    variant: Option<String>,

    #[command(flatten)]
    pawn: PawnFlags,
}

impl VariantFlags {
    /// The user's own pawns.
    pub(crate) fn pawns(&self) -> Result<Vec<Pawn>> {
        self.pawn.pawns()
    }

    /// The files that define them.
    pub(crate) fn pawn_files(&self) -> &[PathBuf] {
        &self.pawn.pawn_files
    }

    /// The variant that the flags name, if they do.
    pub(crate) fn given(&self) -> Result<Option<Variant>> {
        self.configured(None, &[], &ConfigFile::default())
    }

    /// The variant that the flags name, or Berolina.
    pub(crate) fn get(&self) -> Result<Variant> {
        Ok(self.given()?.unwrap_or_default())
    }

    /// The variant that the flags name or else a config's keys `variant` and `pawns` do.
    pub(crate) fn configured(
        &self,
        variant: Option<&str>,
        pawn_files: &[PathBuf],
        config: &ConfigFile,
    ) -> Result<Option<Variant>> {
        let mut pawns = self.pawns()?;
        let flagged = pawns.len();
        for file in pawn_files {
            pawns.push(read_pawn(&config.resolve(file))?);
        }
        if let Some(name) = &self.variant {
            return Ok(Some(Variant::parse(name, &pawns).map_err(Usage::new)?));
        }
        let configured = variant.map(|name| Variant::parse(name, &pawns));
        match (configured, flagged) {
            (Some(variant), 0) => Ok(Some(variant.map_err(|e| config.error_at("variant", e))?)),
            (None, 0) => sole_pawn(&pawns),
            // A config may name a pairing such as `graz-vs-chess`, and leave the pawn to the flag.
            (Some(Ok(variant)), _) if !Variant::builtin().contains(&variant) => Ok(Some(variant)),
            _ => sole_pawn(&pawns[..flagged]),
        }
    }
}

fn sole_pawn(pawns: &[Pawn]) -> Result<Option<Variant>> {
    if pawns.iter().any(|pawn| *pawn != pawns[0]) {
        bail!(Usage::new("with several pawns, --variant must say which to play"));
    }
    Ok(pawns.first().cloned().map(Variant::symmetric))
}
