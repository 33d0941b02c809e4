//! `--variant` and `--pawn`.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use berolina_io::input::{MAX_SETTINGS_BYTES, read_text};
use berolina_rules::{Color, Pawn, Variant};

use crate::config::{Config, Configurable};
use crate::exit::Usage;

/// `--pawn` alone, for a command with a `--variant` of its own.
#[derive(clap::Args)]
pub(crate) struct PawnFlags {
    /// A pawn of your own; may repeat; without --variant, it is the one to play
    #[arg(long = "pawn", value_name = "FILE")]
    pawn_files: Vec<PathBuf>,

    #[arg(skip)]
    configured: Vec<PathBuf>,
    #[arg(skip)]
    read: OnceLock<Vec<Pawn>>,
}

impl Configurable for PawnFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        let files = config.key::<Vec<PathBuf>>("pawns")?.unwrap_or_default();
        self.configured = files.iter().map(|file| config.input(file)).collect::<Result<_>>()?;
        Ok(())
    }
}

impl PawnFlags {
    /// The files of the flags, and then the config's.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.pawn_files.iter().chain(&self.configured)
    }

    /// The pawns in those files.
    pub(crate) fn pawns(&self) -> Result<Vec<Pawn>> {
        if let Some(pawns) = self.read.get() {
            return Ok(pawns.clone());
        }
        let pawns = self.files().map(|path| read_pawn(path)).collect::<Result<_>>()?;
        Ok(self.read.get_or_init(|| pawns).clone())
    }

    /// How many of the pawns come from flags.
    pub(crate) fn flagged(&self) -> usize {
        self.pawn_files.len()
    }
}

fn read_pawn(path: &Path) -> Result<Pawn> {
    Pawn::from_toml(&read_text(path, MAX_SETTINGS_BYTES)?)
        .with_context(|| path.display().to_string())
}

#[derive(clap::Args)]
pub(crate) struct VariantFlags {
    /// chess, berolina, berolina-plus, sergeant or WHITE-vs-BLACK, and then any changes, as in
    /// berolina+torpedo [default: that of the input or the weights, or else berolina; but chess for
    /// PGN]
    #[arg(long, value_name = "V")]
    variant: Option<String>,

    #[command(flatten)]
    pub(crate) pawn: PawnFlags,

    /// The config's variant, or the error that it is.
    #[arg(skip)]
    configured: Option<Result<Variant, String>>,
}

impl Configurable for VariantFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.pawn.configure(config)?;
        if let Some(name) = config.key::<String>("variant")? {
            let variant = Variant::parse(&name, &self.pawns()?);
            self.configured =
                Some(variant.map_err(|it| config.error_at("variant", it).to_string()));
        }
        Ok(())
    }
}

impl VariantFlags {
    /// The user's own pawns.
    pub(crate) fn pawns(&self) -> Result<Vec<Pawn>> {
        self.pawn.pawns()
    }

    /// The variant that the flags name, or else the config, if either does.
    pub(crate) fn given(&self) -> Result<Option<Variant>> {
        let pawns = self.pawns()?;
        if let Some(name) = &self.variant {
            return Ok(Some(Variant::parse(name, &pawns).map_err(Usage::new)?));
        }
        match (self.configured.clone(), self.pawn.flagged()) {
            (Some(variant), 0) => Ok(Some(variant.map_err(anyhow::Error::msg)?)),
            (None, 0) => sole_pawn(&pawns),
            // A config may name a pairing such as `graz-vs-chess`, and leave the pawn to the flag.
            (Some(Ok(variant)), _) if !Variant::builtin().contains(&variant.unchanged()) => {
                Ok(Some(variant))
            }
            (_, flagged) => sole_pawn(&pawns[..flagged]),
        }
    }

    /// Unless a variant is named, sets the user's pawn or else the Berolina against the orthodox one.
    pub(crate) fn face_chess_by_default(&mut self) -> Result<()> {
        let (own, chess) = (self.get()?, Variant::chess());
        let [white, black] = [own, chess].map(|it| it.pawn(Color::White).clone());
        self.default_to(&Variant::new(white, black))
    }

    /// Plays this variant unless one is named.
    pub(crate) fn default_to(&mut self, variant: &Variant) -> Result<()> {
        if self.variant.is_none() {
            let given = self.get()?;
            if self.configured.as_ref().is_none_or(|named| named.as_ref() != Ok(&given)) {
                self.variant = Some(variant.to_string());
            }
        }
        Ok(())
    }

    /// The variant given, or Berolina.
    pub(crate) fn get(&self) -> Result<Variant> {
        Ok(self.given()?.unwrap_or_default())
    }
}

fn sole_pawn(pawns: &[Pawn]) -> Result<Option<Variant>> {
    if pawns.iter().any(|pawn| *pawn != pawns[0]) {
        bail!(Usage::new("with several pawns, --variant must say which to play"));
    }
    Ok(pawns.first().cloned().map(Variant::symmetric))
}
