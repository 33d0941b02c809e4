//! What the folders of training and of SPSA have in common.

use std::path::Path;

use berolina_engine::{Weights, search_signature};
use berolina_job::{ContentHash, RunFolder, Settings};
use berolina_plot::Page;
use berolina_records::text;
use berolina_rules::Variant;
use serde::Serialize;

use crate::{Error, InvalidSetting};

/// The best weights so far, in a run's folder.
pub const WEIGHTS_FILE: &str = "weights.toml";
/// The figures of a run, in its folder.
pub const SUMMARY_FILE: &str = "summary.json";
/// The report of a run, in its folder.
pub const REPORT_FILE: &str = "report.html";

/// The version of `summary.json` and of the other JSON files beside it.
pub(crate) const FORMAT_VERSION: u32 = 1;

pub(crate) const MAX_GAMES: u64 = 1_000_000_000;
pub(crate) const MAX_NODES: u64 = 1_000_000_000;

/// Adds what every run starts from to the settings of its plan.
pub(crate) fn with_start(
    settings: Settings,
    variant: &Variant,
    weights: &Weights,
    weights_file: Option<&Path>,
    seed: u64,
) -> Settings {
    let settings = settings
        .with("variant", variant)
        .with("seed", seed)
        .with("search_signature", search_signature())
        .with("weights", ContentHash::of(weights.to_toml()));
    match weights_file {
        Some(path) => settings.read_from("weights", path),
        None => settings,
    }
}

pub(crate) fn check_fit(weights: &Weights, variant: &Variant) -> Result<(), InvalidSetting> {
    if weights.fits(variant) {
        return Ok(());
    }
    Err(InvalidSetting::new("weights", format!("are for {}, not {variant}", weights.variant())))
}

pub(crate) fn read_weights(path: &Path) -> Result<Weights, Error> {
    Weights::from_toml(&text::read(path, text::MAX_SETTINGS_BYTES)?).map_err(|error| {
        berolina_job::Error::Damaged { path: path.to_owned(), cause: error.to_string() }.into()
    })
}

/// Writes the three results, all of which derive from the games in the folder.
pub(crate) fn publish(
    folder: &RunFolder,
    weights: &Weights,
    summary: &impl Serialize,
    report: &Page,
) -> Result<(), Error> {
    folder.write(WEIGHTS_FILE, weights.to_toml())?;
    folder.write_json(SUMMARY_FILE, summary)?;
    Ok(folder.write(REPORT_FILE, report.to_html()?)?)
}
