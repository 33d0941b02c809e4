//! The JSON files of a run's folder, each of which carries its format's version.

use std::path::Path;
use std::{fs, io};

use berolina_io::{Error, write_atomically};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) const RUN_FILE: &str = "run.json";
/// The newest version of any of the files.
const FORMAT_VERSION: u64 = 1;

/// What marks a folder as a run's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredRun {
    /// The command that made it.
    pub job: String,
    /// Its [`Identity`](super::Identity).
    pub settings: Value,
}

impl StoredRun {
    /// The run in a folder, if there is one. It takes no lock.
    pub fn read(folder: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        let folder = folder.as_ref();
        if folder.is_dir() { read(&folder.join(RUN_FILE)) } else { Ok(None) }
    }
}

/// An object with the version in front of its own keys.
#[derive(Serialize)]
pub(super) struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    value: &'a T,
}

pub(super) fn versioned<T>(value: &T) -> Versioned<'_, T> {
    Versioned { version: FORMAT_VERSION, value }
}

pub(super) fn write(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let text = serde_json::to_string_pretty(value).map_err(io::Error::from);
    write_atomically(path, text.map_err(Error::io("write", path))? + "\n")
}

/// Reads the file if it exists. One without a version counts as version 1.
pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(Error::io("read", path))?,
    };
    let value: Value = serde_json::from_slice(&bytes).map_err(damaged(path))?;
    match value["version"].as_u64() {
        Some(version) if version > FORMAT_VERSION => {
            Err(Error::NewerFormat { path: path.to_owned(), version })
        }
        _ => serde_json::from_value(value).map(Some).map_err(damaged(path)),
    }
}

pub(super) fn damaged(path: &Path) -> impl Fn(serde_json::Error) -> Error {
    |error| Error::Damaged { path: path.to_owned(), cause: error.to_string() }
}
