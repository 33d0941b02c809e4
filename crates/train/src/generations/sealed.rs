//! Figures that are stored because they are costly. Each file has a seal, which is a hash of its
//! contents, its name and all that decided it. One that does not match its seal is made again.

use std::path::Path;

use berolina_io::ContentHash;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::steps::Steps;
use crate::Error;

const SEAL_KEY: &str = "seal";
const VERSION_KEY: &str = "version";

#[derive(Serialize)]
struct Sealed<'a, T> {
    seal: String,
    #[serde(flatten)]
    figures: &'a T,
}

impl Steps<'_> {
    /// Writes figures about this generation.
    pub(super) fn write_sealed(&self, file: &Path, figures: &impl Serialize) -> Result<(), Error> {
        // Through text, since a single-precision number reads back as another double.
        let as_read = serde_json::to_string(figures).and_then(|text| serde_json::from_str(&text));
        let seal = self.seal(file, &as_read.expect("figures are a JSON object"));
        Ok(self.job.write_json(file, &Sealed { seal, figures })?)
    }

    /// Reads them, unless the file is missing, damaged, or about anything else.
    pub(super) fn read_sealed<T: DeserializeOwned>(&self, file: &Path) -> Result<Option<T>, Error> {
        let Some(mut figures) = self.read_unchecked(file)? else { return Ok(None) };
        let [seal, _] = [SEAL_KEY, VERSION_KEY].map(|key| figures.shift_remove(key));
        let is_sound = seal.is_some_and(|seal| seal == self.seal(file, &figures));
        Ok(is_sound.then(|| serde_json::from_value(figures.into()).ok()).flatten())
    }

    pub(super) fn read_unchecked(&self, file: &Path) -> Result<Option<Map<String, Value>>, Error> {
        match self.job.read_json(file) {
            Err(berolina_io::Error::Damaged { .. }) => Ok(None),
            other => Ok(other?),
        }
    }

    fn seal(&self, file: &Path, figures: &Map<String, Value>) -> String {
        let run = ["variant", "seed", "weights", "book", "search_signature", "measure"]
            .map(|key| self.job.identity().get(key));
        let name = file.file_name().map(|name| name.to_string_lossy());
        let sealed = json!([run, self.training.plan.recipe(self.number), name, figures]);
        format!("{:.16}", ContentHash::of(sealed.to_string()))
    }
}
