//! What the folders of training and of SPSA have in common.

use std::path::Path;

use berolina_engine::{Model, Weights, search_signature};
use berolina_io::{RunFolder, SUMMARY_FILE, Settings};
use berolina_play::ModelId;
use berolina_records::text;
use berolina_rules::Variant;
use serde::de::DeserializeOwned;

use crate::{Error, InvalidSetting};

/// The best weights so far, in a run's folder.
pub const WEIGHTS_FILE: &str = "weights.toml";

/// The best network so far, in the folder of a run that makes networks.
pub const NETWORK_FILE: &str = "weights.net";

/// The version of `summary.json`.
pub(crate) const FORMAT_VERSION: u32 = 1;

pub(crate) const MAX_GAMES: u64 = 1_000_000_000;
pub(crate) const MAX_NODES: u64 = 1_000_000_000;

/// Adds what every run starts from to the settings of its plan.
pub(crate) fn with_start(
    settings: Settings,
    variant: &Variant,
    model: Option<&Model>,
    model_file: Option<&Path>,
    seed: u64,
) -> Settings {
    let settings =
        settings.with("variant", variant).with("seed", seed).with_search(search_signature());
    let store = |settings, model| ModelId::of(model).store_in(settings, "weights", 64, model_file);
    model.into_iter().fold(settings, store)
}

pub(crate) fn check_fit(model: &Model, variant: &Variant) -> Result<(), InvalidSetting> {
    if model.fits(variant) {
        return Ok(());
    }
    Err(InvalidSetting::new("weights", format!("are for {}, not {variant}", model.variant())))
}

pub(crate) fn read_weights(path: &Path) -> Result<Weights, Error> {
    Weights::from_toml(&text::read(path, text::MAX_SETTINGS_BYTES)?).map_err(|error| {
        berolina_io::Error::Damaged { path: path.to_owned(), cause: error.to_string() }.into()
    })
}

pub(crate) fn read_model(path: &Path) -> Result<Model, Error> {
    Ok(Model::load(path, None)?)
}

/// Reads a file that the run can make again, and so need not be there or be sound.
pub(crate) fn read_if_sound<T: DeserializeOwned>(
    folder: &RunFolder,
    name: impl AsRef<Path>,
) -> Result<Option<T>, Error> {
    match folder.read_json(name) {
        Err(berolina_io::Error::Damaged { .. }) => Ok(None),
        other => Ok(other?),
    }
}

/// The summary of a run that another search played and finished. If it did not finish, that is an
/// error; if this search plays the run, there is none.
pub(crate) fn result_of_another_search<T: DeserializeOwned>(
    folder: &RunFolder,
    is_finished: impl Fn(&T) -> bool,
) -> Result<Option<T>, Error> {
    let Err(refusal) = folder.check_search() else { return Ok(None) };
    Ok(Some(folder.read_json(SUMMARY_FILE)?.filter(is_finished).ok_or(refusal)?))
}
