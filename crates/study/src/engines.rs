//! The weights that play each variant, and whether they all had the same training.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use berolina_engine::Weights;
use berolina_job::{ContentHash, Control, RunFolder, Settings};
use berolina_rules::{Color, Variant};
use berolina_train::Training;
use serde::{Deserialize, Serialize};

use crate::measure::unorthodox_first;
use crate::{EngineSource, Error};

/// Where one variant's weights come from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pedigree {
    pub(crate) variant: String,
    pub(crate) source: String,
    /// Equal for weights that were trained alike; `None` if that cannot be known.
    pub(crate) training: Option<String>,
    /// The hash of the weights, unless they are yet to be trained.
    hash: Option<String>,
}

pub(crate) fn same_training(engines: &[Pedigree]) -> bool {
    engines
        .windows(2)
        .all(|pair| pair[0].training.is_some() && pair[0].training == pair[1].training)
}

/// The choice of weights for a study's variants.
pub(crate) struct Engines {
    source: EngineSource,
    pub(crate) given: Vec<Weights>,
    training: berolina_train::Plan,
}

impl Engines {
    pub(crate) fn new(source: EngineSource, training: &berolina_train::Plan) -> Self {
        Self { source, given: Vec::new(), training: training.clone() }
    }

    /// The weights of a variant and their source in words, or `None` if the study trains them.
    fn ready_made(&self, variant: &Variant, all: &[Variant]) -> Option<(Weights, &'static str)> {
        let given = |variant| self.given.iter().find(|weights| weights.fits(variant));
        if let Some(weights) = given(variant) {
            return Some((weights.adapted_to(variant), "given"));
        }
        let is_new = |variant| given(variant).is_none() && has_own_pawn(variant);
        match self.source {
            EngineSource::Train => None,
            EngineSource::Auto if all.iter().any(is_new) => None,
            EngineSource::Auto | EngineSource::Builtin => {
                Some((Weights::builtin(variant), "shipped"))
            }
            EngineSource::Material => Some((Weights::material(variant), "piece values alone")),
        }
    }

    pub(crate) fn pedigrees(&self, variants: &[Variant]) -> Vec<Pedigree> {
        let pedigree = |variant: &Variant| {
            let ready_made = self.ready_made(variant, variants);
            let hash = ready_made
                .as_ref()
                .map(|(weights, _)| format!("{:.16}", ContentHash::of(weights.to_toml())));
            let (source, training) = match &ready_made {
                None => ("trained by this study".to_owned(), Some(self.recipe())),
                Some((weights, source)) => match weights.borrowing() {
                    Some(borrowing) => (format!("{source}: {borrowing}"), None),
                    None => ((*source).to_owned(), training_of(weights, variant)),
                },
            };
            Pedigree { variant: variant.to_string(), source, training, hash }
        };
        variants.iter().map(pedigree).collect()
    }

    fn recipe(&self) -> String {
        let (generations, hash) =
            (self.training.generations, Settings::of(&self.training).fingerprint());
        format!("{generations} generations from piece values, plan {hash:.12}")
    }

    /// Adds what decides the engines to a study's settings.
    pub(crate) fn settings(&self, settings: Settings, variants: &[Variant]) -> Settings {
        let pedigrees = self.pedigrees(variants);
        let trains = pedigrees.iter().any(|pedigree| pedigree.hash.is_none());
        let by_variant: BTreeMap<_, _> =
            pedigrees.iter().map(|pedigree| (&pedigree.variant, pedigree)).collect();
        settings
            .with("engines", by_variant)
            .extendable("engines")
            .with("training", trains.then_some(&self.training))
    }

    /// Puts every variant's weights in the folder, training those that need it.
    pub(crate) fn provide(
        &self,
        variants: &[Variant],
        folder: &RunFolder,
        (seed, threads): (u64, usize),
        control: &Control,
    ) -> Result<(), Error> {
        for variant in variants.iter().filter(|variant| !is_stored(variant, folder.path())) {
            let weights = match self.ready_made(variant, variants) {
                Some((weights, _)) => weights,
                None => {
                    // One training serves both colour orders.
                    let armies = unorthodox_first(variant);
                    let start = Weights::material(&armies);
                    let mut training = Training::new(&armies, &start, &self.training, seed);
                    training.threads = threads;
                    control.note(format!("Training the engine for {variant}"));
                    let place = folder.file(format!("training/{armies}"));
                    training.run(place, &control.part(&armies.to_string()))?.weights().clone()
                }
            };
            folder.write(weights_file(variant), weights.to_toml())?;
        }
        Ok(())
    }
}

/// The weights that [`Engines::provide`] left in the folder.
pub(crate) fn stored_weights(variant: &Variant, folder: &RunFolder) -> Result<Weights, Error> {
    let path = folder.file(weights_file(variant));
    let text = fs::read_to_string(&path).map_err(berolina_job::Error::io("read", &path))?;
    Ok(Weights::from_toml(&text)
        .map_err(|error| berolina_job::Error::Damaged { path, cause: error.to_string() })?)
}

pub(crate) fn is_stored(variant: &Variant, folder: &Path) -> bool {
    folder.join(weights_file(variant)).exists()
}

fn weights_file(variant: &Variant) -> String {
    format!("weights/{variant}.toml")
}

fn has_own_pawn(variant: &Variant) -> bool {
    Color::ALL.into_iter().any(|color| !variant.pawn(color).is_builtin())
}

fn training_of(weights: &Weights, variant: &Variant) -> Option<String> {
    if weights.all_values() == Weights::material(variant).all_values() {
        return Some("none".to_owned());
    }
    weights.origin().get("recipe").map(|recipe| format!("recipe {recipe}"))
}
