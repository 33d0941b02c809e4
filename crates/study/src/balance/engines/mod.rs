//! Who plays each variant.

mod info;
mod lineup;

use std::collections::BTreeMap;
use std::path::Path;

use berolina_engine::{Model, Network, Weights};
use berolina_play::PlayerSpec;
use berolina_play::job::{Identity, StoredRun};
use berolina_rules::Variant;
use serde::Deserialize;

use crate::balance::measure::unorthodox_first;
use crate::balance::{EngineSource, Plan};
use crate::{Adaptation, adaptation};
pub(crate) use info::{EngineInfo, by_training};
use info::{SHIPPED, SHIPPED_NETWORK, TRAINED};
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
    pub(crate) openers: Vec<Chosen>,
    adaptation: Adaptation,
    /// Whether shipped networks are adapted too, so that no variant of a ranking is favoured.
    adapts_all: bool,
    training: berolina_train::Plan,
}

impl Engines {
    pub(crate) fn new(plan: &Plan) -> Self {
        let (adaptation, training) = (plan.adaptation.clone(), plan.training.clone());
        let (given, chosen, openers) = Default::default();
        let adapts_all = plan.baseline.is_some() && !adaptation.games.is_empty();
        Self { source: plan.engines, given, chosen, openers, adaptation, adapts_all, training }
    }

    /// The engines of a new study.
    pub(crate) fn lineup(&self, variants: &[Variant]) -> Lineup {
        self.lineup_after(&StoredEngines::default(), variants)
    }

    /// The engines of the study in a folder, which keeps the kind of weights that it began with.
    pub(crate) fn lineup_in(&self, folder: &Path, variants: &[Variant]) -> Lineup {
        // Settings that cannot be read are refused when the folder is opened.
        let stored = StoredRun::read(folder).ok().flatten();
        let stored = stored.and_then(|run| serde_json::from_value(run.settings).ok());
        self.lineup_after(&stored.unwrap_or_default(), variants)
    }

    /// The source, with `Auto` settled so that the variants' weights are of one kind.
    fn resolve(&self, stored: &StoredEngines, variants: &[Variant]) -> EngineSource {
        let had = |test: fn(&EngineInfo) -> bool| stored.engines.values().any(test);
        let is_linear = |it: &Variant| self.given(it).is_some_and(|model| model.linear().is_some());
        let would_borrow =
            |it: &Variant| self.given(it).is_none() && Weights::builtin(it).borrowing().is_some();
        match self.source {
            EngineSource::Auto if had(|it| it.source == TRAINED) => EngineSource::Train,
            EngineSource::Auto if had(EngineInfo::is_shipped_network) => EngineSource::Network,
            EngineSource::Auto if had(EngineInfo::is_shipped) => EngineSource::Builtin,
            EngineSource::Auto if !variants.iter().any(is_linear) => EngineSource::Network,
            EngineSource::Auto if variants.iter().any(would_borrow) => EngineSource::Train,
            EngineSource::Auto => EngineSource::Builtin,
            chosen => chosen,
        }
    }

    /// Whether a variant gets an adapted network. One that has played with borrowed weights cannot.
    fn adapts(&self, variant: &Variant, source: EngineSource, stored: &StoredEngines) -> bool {
        let may = matches!(self.source, EngineSource::Auto | EngineSource::Network);
        may && source != EngineSource::Train
            && self.given(variant).is_none()
            && (self.adaptation.is_needed_for(variant)
                || self.adapts_all && source == EngineSource::Network)
            && !stored.engines.get(&variant.to_string()).is_some_and(EngineInfo::is_shipped)
    }

    fn chosen(&self, variant: &Variant) -> Option<&Chosen> {
        self.chosen.iter().rfind(|chosen| chosen.variant == *variant)
    }

    fn given(&self, variant: &Variant) -> Option<&Model> {
        let chosen = self.chosen(variant).and_then(|chosen| chosen.player.model());
        chosen.or(self.given.iter().find(|model| model.fits(variant)))
    }

    fn lineup_after(&self, stored: &StoredEngines, variants: &[Variant]) -> Lineup {
        let source = self.resolve(stored, variants);
        let entry = |variant: &Variant| {
            let (mut info, model) = if self.adapts(variant, source, stored) {
                let start = adaptation::start(&unorthodox_first(variant));
                (EngineInfo::adapted(variant, &start, self.adaptation.games.iter().sum()), None)
            } else if let Some((model, source)) = self.ready_made(variant, source) {
                (EngineInfo::of(variant, &model, source), Some(model))
            } else {
                (self.to_be_trained(variant), None)
            };
            let chosen = self.chosen(variant);
            info.name = chosen.and_then(|chosen| chosen.name.clone());
            let player = chosen.map(|it| it.player.clone());
            let opener = self.openers.iter().rfind(|opener| opener.variant == *variant);
            info.opened_by =
                opener.map(|it| it.name.as_deref().unwrap_or(it.player.name()).to_owned());
            let opener = opener.map(|it| it.player.clone());
            Entry { variant: variant.clone(), info, model, player, opener }
        };
        let (adaptation, training) = (self.adaptation.clone(), self.training.clone());
        Lineup { entries: variants.iter().map(entry).collect(), adaptation, training }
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
            source: TRAINED.to_owned(),
            training: Some(format!("{generations} generations from piece values, plan {hash:.12}")),
            ..EngineInfo::default()
        }
    }
}
