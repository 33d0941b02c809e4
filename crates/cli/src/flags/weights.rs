//! `--weights` and `--foreign-weights`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use berolina_engine::{Model, ModelError, Network, Weights};
use berolina_rules::Variant;

use crate::config::{Config, Configurable};
use crate::console::Console;

pub(crate) const BUILTIN: &str = "builtin";
pub(crate) const BUILTIN_0_1: &str = "builtin-0.1";
pub(crate) const MATERIAL: &str = "material";
pub(crate) const NETWORK: &str = "network";

/// Weights or a network, ready to play a variant.
pub(crate) struct Loaded<T = Model> {
    pub(crate) variant: Variant,
    pub(crate) weights: T,
    /// A file, or the name of a built-in model.
    pub(crate) source: PathBuf,
}

impl Loaded {
    /// For a command that has no use for a network.
    pub(crate) fn linear(self) -> Result<Loaded<Weights>> {
        let Self { variant, weights, source } = self;
        let weights = weights.linear().cloned().with_context(|| {
            format!("{} is a network, and this needs linear weights", source.display())
        })?;
        Ok(Loaded { variant, weights, source })
    }
}

/// `--foreign-weights` alone, for a command that takes its weights as arguments.
#[derive(clap::Args)]
pub(crate) struct ForeignWeights {
    /// Accept weights that were made for another variant
    #[arg(long)]
    foreign_weights: bool,

    /// Each file is read once, since it may be a pipe.
    #[arg(skip)]
    read: RefCell<HashMap<PathBuf, Model>>,
}

impl ForeignWeights {
    /// Loads a built-in model or a file. With no `variant`, a file gives its own.
    pub(crate) fn load(
        &self,
        source: impl AsRef<Path>,
        variant: Option<&Variant>,
        console: &Console,
    ) -> Result<Loaded> {
        self.load_or_borrow(source.as_ref().to_owned(), variant, self.foreign_weights, console)
    }

    /// With `borrows`, a variant that has no shipped network gets the nearest.
    fn load_or_borrow(
        &self,
        source: PathBuf,
        variant: Option<&Variant>,
        borrows: bool,
        console: &Console,
    ) -> Result<Loaded> {
        if Model::is_keyword(&source) {
            let variant = variant.cloned().unwrap_or_default();
            let weights = match Model::load(&source, Some(&variant)) {
                Err(ModelError::NotShipped(_)) if borrows => Network::nearest(&variant).into(),
                Err(ModelError::NotShipped(_)) => bail!(
                    "no network is built in for {variant}; `berolina train --weights network` \
                     adapts the nearest, and --foreign-weights borrows it as it is"
                ),
                loaded => loaded?,
            };
            if let Some(borrowed) = weights.borrowing() {
                console.note(format_args!("No weights are built in for {variant}: {borrowed}"));
            }
            return Ok(Loaded { variant, weights, source });
        }

        let mut weights = self.read(&source, console)?;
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

    fn read(&self, file: &Path, console: &Console) -> Result<Model> {
        if let Some(model) = self.read.borrow().get(file) {
            return Ok(model.clone());
        }
        let model = Model::load(file, None)?;
        if let Some(caution) = model.linear().and_then(Weights::caution) {
            console.warn(format_args!("{}: {caution}", file.display()));
        }
        self.read.borrow_mut().insert(file.to_owned(), model.clone());
        Ok(model)
    }
}

#[derive(clap::Args)]
pub(crate) struct WeightsFlag {
    /// A weights or network file, `builtin` (the shipped weights), `network` (the shipped network)
    /// or `material` (piece values alone)
    #[arg(long, value_name = "FILE")]
    pub(super) weights: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) foreign: ForeignWeights,
}

impl Configurable for WeightsFlag {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        let configured = config.key::<PathBuf>("weights")?.map(|it| config.weights(&it));
        self.weights = self.weights.take().or(configured.transpose()?);
        Ok(())
    }
}

impl WeightsFlag {
    pub(crate) fn is_given(&self) -> bool {
        self.weights.is_some()
    }

    /// Whether the flag names the shipped network.
    pub(crate) fn is_shipped_network(&self) -> bool {
        self.weights.as_deref().is_some_and(|it| it == Path::new(NETWORK) && Model::is_keyword(it))
    }

    /// The start of a training: like [`load`](Self::load), but `network` is the nearest shipped one.
    pub(crate) fn load_to_train(
        &self,
        default: &str,
        variant: Option<&Variant>,
        console: &Console,
    ) -> Result<Loaded> {
        let source = self.weights.clone().unwrap_or(default.into());
        self.foreign.load_or_borrow(source, variant, true, console)
    }

    /// Loads what the flag or the config names, or else the command's default.
    pub(crate) fn load(
        &self,
        default: impl AsRef<Path>,
        variant: Option<&Variant>,
        console: &Console,
    ) -> Result<Loaded> {
        self.foreign.load(self.weights.as_deref().unwrap_or(default.as_ref()), variant, console)
    }
}
