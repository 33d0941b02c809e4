//! The state of a fit after a whole epoch, from which it goes on to the same bytes.

use std::path::Path;
use std::{fs, io};

use berolina_io::write_atomically;
use serde::{Deserialize, Serialize};

use crate::network::tile::COLUMNS;
use crate::{Error, Losses};

/// Names the format and its version.
const MAGIC: &[u8] = b"berolina network checkpoint 1\n";

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Checkpoint {
    /// A hash of the data, the settings, the seed and the starting model.
    pub(crate) fit: u64,
    /// The losses of the start, and then of each epoch.
    pub(crate) history: Vec<Losses>,
    pub(crate) best_epoch: u32,
    pub(crate) best_values: Vec<i16>,
    pub(crate) parameters: Vec<[f32; COLUMNS]>,
}

impl Checkpoint {
    pub(crate) fn write(&self, path: &Path) -> Result<(), Error> {
        let contents = bincode::serde::encode_to_vec(self, bincode::config::standard())
            .expect("plain numbers can be encoded");
        let checksum = crc32fast::hash(&contents).to_le_bytes();
        Ok(write_atomically(path, [MAGIC, &checksum, &contents].concat())?)
    }

    /// The checkpoint at `path`, if there is one. It must belong to this `fit`.
    pub(crate) fn read(path: &Path, fit: u64) -> Result<Option<Checkpoint>, Error> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(berolina_io::Error::io("read", path))?,
        };
        let refusal = |what| Error::Checkpoint { path: path.to_owned(), what };
        let (checkpoint, _): (Checkpoint, _) = bytes
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first_chunk)
            .filter(|&(&checksum, contents)| crc32fast::hash(contents).to_le_bytes() == checksum)
            .and_then(|(_, contents)| {
                bincode::serde::decode_from_slice(contents, bincode::config::standard()).ok()
            })
            .ok_or_else(|| refusal("damaged, or not a checkpoint of this release"))?;
        if checkpoint.fit != fit {
            return Err(refusal("the checkpoint of a fit with other data, settings or seed"));
        }
        Ok(Some(checkpoint))
    }
}
