//! Who plays each variant.

mod info;
mod lineup;

use std::collections::BTreeMap;
use std::path::Path;

use berolina_engine::{Model, Network, Weights};
use berolina_play::PlayerSpec;
use berolina_play::job::{Identity, StoredRun};
use berolina_rules::{Color, Variant};
use serde::Deserialize;

use crate::balance::EngineSource;
pub(crate) use info::{EngineInfo, by_training};
use info::{SHIPPED, SHIPPED_NETWORK};
use lineup::Entry;
pub(crate) use lineup::Lineup;

/// The engines in the settings of a study's folder, by variant.
#[derive(Default, Deserialize)]
pub(crate) struct StoredEngines {
    pub(crate) engines: BTreeMap<String, EngineInfo>,
}

/// A player that the user chose for one variant.
pub(crate) struct Chosen {
    pub(crate) variant: Variant,
    pub(crate) player: PlayerSpec,
    /// The name that an outside engine gave itself.
    pub(crate) name: Option<String>,
}

/// What the user asked for. A [`Lineup`] is what comes of it.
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

    /// The engines of a new study.
    pub(crate) fn lineup(&self, variants: &[Variant]) -> Lineup {
        self.lineup_from(self.resolve(variants, self.networks_serve(variants)), variants)
    }

    /// The engines of the study in a folder, which keeps the kind of shipped weights that it began
    /// with.
    pub(crate) fn lineup_in(&self, folder: &Path, variants: &[Variant]) -> Lineup {
        // Settings that cannot be read are refused when the folder is opened.
        let stored = StoredRun::read(folder).ok().flatten();
        let stored = stored.and_then(|run| serde_json::from_value(run.settings).ok());
        let StoredEngines { engines } = stored.unwrap_or_default();
        if !engines.values().any(EngineInfo::is_shipped) {
            return self.lineup(variants);
        }
        let had_networks = engines.values().any(EngineInfo::is_shipped_network);
        self.lineup_from(self.resolve(variants, had_networks), variants)
    }

    /// The source, with `Auto` settled.
    fn resolve(&self, variants: &[Variant], networks: bool) -> EngineSource {
        let is_new = |it| self.given(it).is_none() && self.chosen(it).is_none() && has_own_pawn(it);
        match self.source {
            EngineSource::Auto if variants.iter().any(is_new) => EngineSource::Train,
            EngineSource::Auto if networks => EngineSource::Network,
            EngineSource::Auto => EngineSource::Builtin,
            chosen => chosen,
        }
    }

    /// Whether every variant can have a network. Otherwise linear weights treat them more alike.
    fn networks_serve(&self, variants: &[Variant]) -> bool {
        variants.iter().all(|variant| match self.given(variant) {
            Some(model) => model.network().is_some(),
            None => Network::shipped(variant).is_some(),
        })
    }

    fn chosen(&self, variant: &Variant) -> Option<&Chosen> {
        self.chosen.iter().rfind(|chosen| chosen.variant == *variant)
    }

    fn given(&self, variant: &Variant) -> Option<&Model> {
        let chosen = self.chosen(variant).and_then(|chosen| chosen.player.model());
        chosen.or(self.given.iter().find(|model| model.fits(variant)))
    }

    fn lineup_from(&self, source: EngineSource, variants: &[Variant]) -> Lineup {
        let entry = |variant: &Variant| {
            let ready_made = self.ready_made(variant, source);
            let mut info = match &ready_made {
                Some((model, source)) => EngineInfo::of(variant, model, source),
                None => self.to_be_trained(variant),
            };
            let chosen = self.chosen(variant);
            info.name = chosen.and_then(|chosen| chosen.name.clone());
            let (model, player) = (ready_made.map(|it| it.0), chosen.map(|it| it.player.clone()));
            Entry { variant: variant.clone(), info, model, player }
        };
        Lineup { entries: variants.iter().map(entry).collect(), training: self.training.clone() }
    }

    /// The model of a variant and its source in words, or `None` if the study trains it.
    fn ready_made(&self, variant: &Variant, source: EngineSource) -> Option<(Model, &'static str)> {
        if let Some(model) = self.given(variant) {
            return Some((model.adapted_to(variant), "given"));
        }
        let network =
            (source == EngineSource::Network).then(|| Network::shipped(variant)).flatten();
        match (source, network) {
            (EngineSource::Train, _) => None,
            (EngineSource::Material, _) => {
                Some((Weights::material(variant).into(), "piece values alone"))
            }
            (_, Some(network)) => Some((network.into(), SHIPPED_NETWORK)),
            (_, None) => Some((Weights::builtin(variant).into(), SHIPPED)),
        }
    }

    fn to_be_trained(&self, variant: &Variant) -> EngineInfo {
        let (generations, hash) =
            (self.training.generations, Identity::new("train", &self.training).fingerprint());
        EngineInfo {
            variant: variant.to_string(),
            source: "trained by this study".to_owned(),
            training: Some(format!("{generations} generations from piece values, plan {hash:.12}")),
            ..EngineInfo::default()
        }
    }
}

fn has_own_pawn(variant: &Variant) -> bool {
    Color::ALL.into_iter().any(|color| !variant.pawn(color).is_builtin())
}
