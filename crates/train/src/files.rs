//! What the folders of training and of SPSA have in common.

use std::path::Path;

use berolina_engine::{Model, Weights};
use berolina_io::InvalidSetting;
use berolina_io::input::{MAX_SETTINGS_BYTES, read_text};
use berolina_rules::Variant;

use crate::Error;

/// The best weights so far, in a run's folder.
pub const WEIGHTS_FILE: &str = "weights.toml";

/// The best network so far, in the folder of a run that makes networks.
pub const NETWORK_FILE: &str = "weights.net";

/// The version of `summary.json`.
pub(crate) const FORMAT_VERSION: u32 = 1;

pub(crate) const MAX_GAMES: u64 = 1_000_000_000;
pub(crate) const MAX_NODES: u64 = 1_000_000_000;

pub(crate) fn check_fit(model: &Model, variant: &Variant) -> Result<(), InvalidSetting> {
    if model.fits(variant) {
        return Ok(());
    }
    Err(InvalidSetting::new("weights", format!("are for {}, not {variant}", model.variant())))
}

pub(crate) fn read_weights(path: &Path) -> Result<Weights, Error> {
    Weights::from_toml(&read_text(path, MAX_SETTINGS_BYTES)?).map_err(|error| {
        berolina_io::Error::Damaged { path: path.to_owned(), cause: error.to_string() }.into()
    })
}

pub(crate) fn read_model(path: &Path) -> Result<Model, Error> {
    Ok(Model::load(path, None)?)
}
