//! The JSON files of a run's folder, each of which carries its format's version.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, write_atomically};

/// The newest version of any of them.
pub(crate) const FORMAT_VERSION: u64 = 1;

/// An object with the version in front of its own keys.
#[derive(Serialize)]
pub(crate) struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    value: &'a T,
}

impl<'a, T> Versioned<'a, T> {
    pub(crate) fn new(value: &'a T) -> Self {
        Self { version: FORMAT_VERSION, value }
    }
}

pub(crate) fn write(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let text = serde_json::to_string_pretty(value).map_err(io::Error::from);
    write_atomically(path, text.map_err(Error::io("write", path))? + "\n")
}

/// Reads the file if it exists. One without a version counts as version 1.
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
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

pub(crate) fn damaged(path: &Path) -> impl Fn(serde_json::Error) -> Error {
    |error| Error::Damaged { path: path.to_owned(), cause: error.to_string() }
}
