//! Who plays each variant, and whether they all had the same training.

use std::collections::BTreeMap;
use std::path::Path;

use berolina_engine::{Model, Weights};
use berolina_job::{Control, RunFolder, Settings};
use berolina_rules::{Color, Variant};
use berolina_selfplay::{Identity, Limit, ModelId, PlayerSpec};
use berolina_train::Training;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::measure::unorthodox_first;
use crate::{EngineSource, Error};

/// What a study stores of the engine that plays one variant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EngineInfo {
    pub(crate) variant: String,
    /// Where the weights come from. With an outside engine they only draw the openings.
    pub(crate) source: String,
    /// Equal for weights that were trained alike; `None` if that cannot be known.
    pub(crate) training: Option<String>,
    /// The hash of the weights, unless they are yet to be trained.
    hash: Option<String>,
    /// The name that an outside engine gave itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    /// What decides the player's moves, if that is more than the weights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    player: Option<Value>,
}

pub(crate) fn same_training(engines: &[EngineInfo]) -> bool {
    engines
        .windows(2)
        .all(|pair| pair[0].training.is_some() && pair[0].training == pair[1].training)
}

/// A player that the user chose for one variant.
pub(crate) struct Chosen {
    pub(crate) variant: Variant,
    pub(crate) player: PlayerSpec,
    pub(crate) identity: Identity,
    /// The name that an outside engine gave itself.
    pub(crate) name: Option<String>,
}

/// The choice of engines for a study's variants.
pub(crate) struct Engines {
    source: EngineSource,
    pub(crate) given: Vec<Model>,
    pub(crate) chosen: Vec<Chosen>,
    training: berolina_train::Plan,
}

impl Engines {
    pub(crate) fn new(source: EngineSource, training: &berolina_train::Plan) -> Self {
        Self { source, given: Vec::new(), chosen: Vec::new(), training: training.clone() }
    }

    fn chosen(&self, variant: &Variant) -> Option<&Chosen> {
        self.chosen.iter().rfind(|chosen| chosen.variant == *variant)
    }

    /// The model of a variant and its source in words, or `None` if the study trains it.
    fn ready_made(&self, variant: &Variant, all: &[Variant]) -> Option<(Model, &'static str)> {
        let given = |variant| {
            let chosen = self.chosen(variant).and_then(|chosen| chosen.player.model());
            chosen.or(self.given.iter().find(|model| model.fits(variant)))
        };
        if let Some(model) = given(variant) {
            return Some((model.adapted_to(variant), "given"));
        }
        let is_new = |it| given(it).is_none() && self.chosen(it).is_none() && has_own_pawn(it);
        match self.source {
            EngineSource::Train => None,
            EngineSource::Auto if all.iter().any(is_new) => None,
            EngineSource::Auto | EngineSource::Builtin => {
                Some((Weights::builtin(variant).into(), "shipped"))
            }
            EngineSource::Material => {
                Some((Weights::material(variant).into(), "piece values alone"))
            }
        }
    }

    pub(crate) fn infos(&self, variants: &[Variant]) -> Vec<EngineInfo> {
        let info = |variant: &Variant| {
            let ready_made = self.ready_made(variant, variants);
            let hash = ready_made.as_ref().map(|(it, _)| format!("{:.16}", ModelId::of(it).hash));
            let (source, training) = match &ready_made {
                None => ("trained by this study".to_owned(), Some(self.recipe())),
                Some((model, source)) => match model.borrowing() {
                    Some(borrowing) => (format!("{source}: {borrowing}"), None),
                    None => ((*source).to_owned(), training_of(model, variant)),
                },
            };
            let chosen = self.chosen(variant).filter(|chosen| !chosen.player.is_plain());
            let name = chosen.and_then(|chosen| chosen.name.clone());
            let player = chosen.map(|chosen| chosen.identity.value.clone());
            EngineInfo { variant: variant.to_string(), source, training, hash, name, player }
        };
        variants.iter().map(info).collect()
    }

    fn recipe(&self) -> String {
        let (generations, hash) =
            (self.training.generations, Settings::of(&self.training).fingerprint());
        format!("{generations} generations from piece values, plan {hash:.12}")
    }

    /// Adds what decides the engines to a study's settings.
    pub(crate) fn settings(&self, settings: Settings, variants: &[Variant]) -> Settings {
        let infos = self.infos(variants);
        let trains = infos.iter().any(|info| info.hash.is_none());
        let by_variant: BTreeMap<_, _> = infos.iter().map(|info| (&info.variant, info)).collect();
        self.declare_in(settings, variants)
            .with("engines", by_variant)
            .extendable("engines")
            .with("training", trains.then_some(&self.training))
    }

    /// Tells the settings what the hashes in the [`infos`](Self::infos) stand for.
    pub(crate) fn declare_in(&self, mut settings: Settings, variants: &[Variant]) -> Settings {
        for variant in variants {
            let key = |name: &str| format!("engines.{variant}.{name}");
            settings = settings.descriptive(&key("training"));
            if let Some((model, _)) = self.ready_made(variant, variants) {
                settings = ModelId::of(&model).declare_in(settings);
            }
            if let Some(chosen) = self.chosen(variant) {
                settings = chosen.identity.declare_in(settings, &key("player"));
            }
        }
        settings
    }

    /// Puts every variant's weights in the folder, training those that need it.
    pub(crate) fn provide(
        &self,
        variants: &[Variant],
        folder: &RunFolder,
        (seed, threads): (u64, usize),
        control: &Control,
    ) -> Result<(), Error> {
        for variant in variants {
            let model = match self.ready_made(variant, variants) {
                Some((model, _)) => model,
                None => {
                    // One training serves both colour orders.
                    let armies = unorthodox_first(variant);
                    let start = Weights::material(&armies);
                    let mut training = Training::new(&armies, &start, &self.training, seed);
                    training.threads = threads;
                    control.note(format!("Training the engine for {variant}"));
                    let place = folder.file(format!("training/{armies}"));
                    training.run(place, &control.part(&armies.to_string()))?.weights().into()
                }
            };
            folder.write(weights_file(variant, model.file_extension()), model.to_bytes())?;
        }
        Ok(())
    }

    /// Whether [`provide`](Self::provide) has got as far as this variant.
    pub(crate) fn is_provided(&self, variant: &Variant, all: &[Variant], folder: &Path) -> bool {
        let extension = self.ready_made(variant, all).map_or("toml", |it| it.0.file_extension());
        folder.join(weights_file(variant, extension)).exists()
    }

    /// The player of a variant, without a limit, and the model that draws its openings.
    pub(crate) fn player(
        &self,
        variant: &Variant,
        all: &[Variant],
        folder: &RunFolder,
    ) -> Result<(PlayerSpec, Model), Error> {
        let model = match self.ready_made(variant, all) {
            Some((model, _)) => model,
            None => {
                let path = folder.file(weights_file(variant, "toml"));
                Model::load(&path, None).map_err(|error| berolina_job::Error::Damaged {
                    path,
                    cause: error.to_string(),
                })?
            }
        };
        let builtin = || PlayerSpec::builtin("builtin", &model, Limit::default());
        Ok((self.chosen(variant).map_or_else(builtin, |chosen| chosen.player.clone()), model))
    }
}

fn weights_file(variant: &Variant, extension: &str) -> String {
    format!("weights/{variant}.{extension}")
}

fn has_own_pawn(variant: &Variant) -> bool {
    Color::ALL.into_iter().any(|color| !variant.pawn(color).is_builtin())
}

fn training_of(model: &Model, variant: &Variant) -> Option<String> {
    let weights = model.linear()?;
    if weights.all_values() == Weights::material(variant).all_values() {
        return Some("none".to_owned());
    }
    weights.origin().get("recipe").map(|recipe| format!("recipe {recipe}"))
}
