//! The engine of each variant: in a study's settings, in its folder and in play.

use std::collections::BTreeMap;
use std::path::Path;

use berolina_engine::{Model, Weights};
use berolina_io::ContentHash;
use berolina_play::job::{Identity, Job};
use berolina_play::{Limit, PlayerSpec};
use berolina_rules::Variant;
use berolina_train::Training;

use super::EngineInfo;
use crate::balance::measure::unorthodox_first;
use crate::{Adaptation, Error, adaptation};

pub(crate) struct Lineup {
    pub(super) entries: Vec<Entry>,
    pub(super) adaptation: Adaptation,
    pub(super) training: berolina_train::Plan,
}

pub(super) struct Entry {
    pub(super) variant: Variant,
    pub(super) info: EngineInfo,
    /// `None` if the study trains or adapts it.
    pub(super) model: Option<Model>,
    /// The player that the user chose, if any.
    pub(super) player: Option<PlayerSpec>,
    /// Who chooses the own plies of the openings, if not whoever plays on.
    pub(super) opener: Option<PlayerSpec>,
}

impl Lineup {
    /// Adds what decides the engines to a study's identity.
    pub(crate) fn identify(&self, identity: Identity) -> Result<Identity, Error> {
        let trains = self.entries.iter().any(|it| it.model.is_none() && !it.info.is_adapted());
        let infos = self.entries.iter().map(|Entry { info, .. }| (&info.variant, info));
        let mut identity = identity
            .with("engines", infos.collect::<BTreeMap<_, _>>())
            .extendable(["engines", adaptation::KEY])
            .with("training", trains.then_some(&self.training));
        for Entry { variant, info, model, player, opener } in &self.entries {
            let key = |name: &str| format!("engines.{variant}.{name}");
            identity = identity.descriptive(&key("training")).descriptive(&key("games"));
            identity = match model {
                Some(model) if info.is_shipped() => identity.keeping(model, weights_stem(variant)),
                Some(model) => identity.knowing(model),
                None if info.is_adapted() => {
                    self.adaptation.identify(identity, &unorthodox_first(variant))
                }
                None => identity,
            };
            if let Some(player) = player.as_ref().filter(|player| !player.is_plain()) {
                identity = identity.with_player(&key("player"), player)?;
            }
            if let Some(opener) = opener {
                identity = identity.with_player(&key("opener"), opener)?;
            }
        }
        Ok(identity)
    }

    /// Adds the engines to the settings that name a folder, which must outlast the shipped networks.
    /// Shipped weights are marked, or they would pass for those of a default study of version 0.1.
    pub(crate) fn name(&self, identity: Identity) -> Result<Identity, Error> {
        let stored = self.identify(Identity::default())?;
        let lasting = |Entry { info, .. }: &Entry| {
            let mut engine = stored.get("engines")[&info.variant].clone();
            let may_change = info.is_shipped_network() || info.is_adapted();
            if let Some(engine) = engine.as_object_mut().filter(|_| may_change) {
                engine.remove("games");
                engine.extend(["training", "hash"].map(|key| (key.to_owned(), ().into())));
            }
            engine
        };
        let identity = match stored.get(adaptation::KEY) {
            settings if settings.is_null() => identity,
            settings => identity.with(adaptation::KEY, settings),
        };
        let identity = identity.with("weights", Vec::from_iter(self.entries.iter().map(lasting)));
        let is_shipped = self.entries.iter().any(|entry| entry.info.is_shipped());
        Ok(if is_shipped { identity.with("shipped", true) } else { identity })
    }

    /// Puts the weights that are not shipped in the folder, training those that need it.
    pub(crate) fn provide(&self, job: &Job, (seed, threads): (u64, usize)) -> Result<(), Error> {
        let control = job.control();
        let unshipped = self.entries.iter().filter(|it| !it.info.is_shipped());
        for entry @ Entry { variant, info, model, .. } in unshipped {
            // One training serves both colour orders.
            let armies = unorthodox_first(variant);
            let model = match model {
                Some(model) => model.clone(),
                None if info.is_adapted() => self.adaptation.run(job, &armies, (seed, threads))?,
                None => {
                    let start = Weights::material(&armies);
                    let mut training = Training::new(&armies, &start, &self.training, seed);
                    training.threads = threads;
                    control.note(format!("Training the engine for {variant}"));
                    let place = job.file(adaptation::folder(&armies));
                    training.run(place, &control.part(&armies.to_string()))?.weights().into()
                }
            };
            job.write(entry.weights_file(), model.to_bytes())?;
        }
        Ok(())
    }

    /// Whether the folder holds every variant's weights.
    pub(crate) fn is_provided(&self, folder: &Path) -> bool {
        self.entries.iter().all(|entry| folder.join(entry.weights_file()).exists())
    }

    /// The player of one of the variants, without a limit, and the model that draws its openings.
    pub(crate) fn player(
        &self,
        variant: &Variant,
        job: &Job,
    ) -> Result<(PlayerSpec, Model), Error> {
        let entry @ Entry { model, player, .. } = self.entry(variant);
        let model = match model {
            Some(model) => job.identity().model(model),
            None => {
                let path = job.file(entry.weights_file());
                Model::load(&path, None).map_err(|error| berolina_io::Error::Damaged {
                    path,
                    cause: error.to_string(),
                })?
            }
        };
        let builtin = || PlayerSpec::builtin("builtin", &model, Limit::default());
        Ok((player.as_ref().map_or_else(builtin, |player| job.identity().player(player)), model))
    }

    /// The opener of one of the variants, if it has one, and words that tell it from any other.
    pub(crate) fn opener(&self, variant: &Variant, job: &Job) -> Option<(PlayerSpec, String)> {
        let Entry { info, opener, .. } = self.entry(variant);
        let stored = &job.identity().get("engines")[&info.variant]["opener"];
        let hash = ContentHash::of(stored.to_string());
        let words = format!("{:.100} {hash:.8}", info.opened_by.as_ref()?);
        Some((job.identity().player(opener.as_ref()?), words))
    }

    fn entry(&self, variant: &Variant) -> &Entry {
        let entry = self.entries.iter().find(|entry| entry.variant == *variant);
        entry.expect("a study plays only its own variants")
    }
}

fn weights_stem(variant: &Variant) -> String {
    format!("weights/{variant}")
}

impl Entry {
    fn weights_file(&self) -> String {
        let extension = match &self.model {
            Some(model) => model.file_extension(),
            None if self.info.is_adapted() => "net",
            None => "toml",
        };
        format!("{}.{extension}", weights_stem(&self.variant))
    }
}
