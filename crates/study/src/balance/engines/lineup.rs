//! The engine of each variant: in a study's settings, in its folder and in play.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use berolina_engine::{Model, Weights};
use berolina_io::Control;
use berolina_io::{RunFolder, Settings};
use berolina_play::{Limit, ModelId, PlayerSpec};
use berolina_rules::Variant;
use berolina_train::Training;

use super::{Chosen, EngineInfo};
use crate::balance::Error;
use crate::balance::measure::unorthodox_first;

pub(crate) struct Lineup {
    pub(super) entries: Vec<Entry>,
    pub(super) training: berolina_train::Plan,
}

pub(super) struct Entry {
    pub(super) variant: Variant,
    pub(super) info: EngineInfo,
    /// `None` if the study trains it.
    pub(super) model: Option<Model>,
    pub(super) chosen: Option<Chosen>,
    /// Where a study that has begun keeps its shipped weights.
    pub(super) stored_at: Option<PathBuf>,
}

impl Lineup {
    /// Adds what decides the engines to a study's settings.
    pub(crate) fn settings(&self, settings: Settings) -> Settings {
        let trains = self.entries.iter().any(|entry| entry.model.is_none());
        let by_variant: BTreeMap<_, _> = self.infos().map(|info| (&info.variant, info)).collect();
        self.declare_in(settings)
            .with("engines", by_variant)
            .extendable("engines")
            .with("training", trains.then_some(&self.training))
    }

    /// Adds all that decides the engines to settings that are only hashed.
    pub(crate) fn identify_in(&self, settings: Settings) -> Settings {
        self.declare_in(settings.with("weights", Vec::from_iter(self.infos())))
    }

    /// Like [`identify_in`](Self::identify_in), for a folder's name, which must outlast the shipped
    /// networks. A study that asks for the shipped linear weights is marked, since without the mark
    /// it would pass for a default study of version 0.1.
    pub(crate) fn name_in(&self, settings: Settings) -> Settings {
        let lasting = |info: &EngineInfo| match info.is_shipped_network() {
            true => EngineInfo { training: None, games: None, hash: None, ..info.clone() },
            false => info.clone(),
        };
        let settings =
            self.declare_in(settings.with("weights", Vec::from_iter(self.infos().map(lasting))));
        if self.infos().any(EngineInfo::is_shipped) {
            settings.with("shipped", true)
        } else {
            settings
        }
    }

    fn infos(&self) -> impl Iterator<Item = &EngineInfo> {
        self.entries.iter().map(|entry| &entry.info)
    }

    /// Tells the settings what the hashes in the infos stand for.
    fn declare_in(&self, mut settings: Settings) -> Settings {
        for Entry { variant, model, chosen, stored_at, .. } in &self.entries {
            let key = |name: &str| format!("engines.{variant}.{name}");
            settings = settings.descriptive(&key("training")).descriptive(&key("games"));
            if let Some(model) = model {
                settings = ModelId::of(model).declare_in(settings);
            }
            if let Some(chosen) = chosen {
                settings = chosen.identity.declare_in(settings, &key("player"));
            }
            if let Some(path) = stored_at {
                settings = settings.read_from(&key("hash"), path);
            }
        }
        settings
    }

    /// Puts the shipped weights in the folder, where a later version of the program finds them.
    pub(crate) fn store_shipped(&self, folder: &RunFolder) -> Result<(), Error> {
        let shipped = self.entries.iter().filter(|entry| entry.info.is_shipped());
        let mut models = shipped.filter_map(|entry| Some((&entry.variant, entry.model.as_ref()?)));
        models.try_for_each(|(variant, model)| store(variant, model, folder))
    }

    /// Puts every other variant's weights in the folder, training those that need it.
    pub(crate) fn provide(
        &self,
        folder: &RunFolder,
        (seed, threads): (u64, usize),
        control: &Control,
    ) -> Result<(), Error> {
        for Entry { variant, model, .. } in self.entries.iter().filter(|it| !it.info.is_shipped()) {
            let model = match model {
                Some(model) => model.clone(),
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
            store(variant, &model, folder)?;
        }
        Ok(())
    }

    /// Whether the folder holds every variant's weights.
    pub(crate) fn is_provided(&self, folder: &Path) -> bool {
        self.entries.iter().all(|Entry { variant, model, .. }| {
            let extension = model.as_ref().map_or("toml", Model::file_extension);
            folder.join(weights_file(variant, extension)).exists()
        })
    }

    /// The player of one of the variants, without a limit, and the model that draws its openings.
    pub(crate) fn player(
        &self,
        variant: &Variant,
        folder: &RunFolder,
    ) -> Result<(PlayerSpec, Model), Error> {
        let entry = self.entries.iter().find(|entry| entry.variant == *variant);
        let Entry { model, chosen, .. } = entry.expect("a study plays only its own variants");
        let model = match model {
            Some(model) => model.clone(),
            None => {
                let path = folder.file(weights_file(variant, "toml"));
                Model::load(&path, None).map_err(|error| berolina_io::Error::Damaged {
                    path,
                    cause: error.to_string(),
                })?
            }
        };
        let builtin = || PlayerSpec::builtin("builtin", &model, Limit::default());
        Ok((chosen.as_ref().map_or_else(builtin, |chosen| chosen.player.clone()), model))
    }
}

pub(super) fn weights_file(variant: &Variant, extension: &str) -> String {
    format!("weights/{variant}.{extension}")
}

fn store(variant: &Variant, model: &Model, folder: &RunFolder) -> Result<(), Error> {
    Ok(folder.write(weights_file(variant, model.file_extension()), model.to_bytes())?)
}
