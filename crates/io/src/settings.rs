//! The settings that decide a job's result, compared by name when it resumes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::ContentHash;

const SEARCH_KEY: &str = "search_signature";

/// Everything that decides a job's result, by name. Leave out what does not, such as threads.
///
/// Values may nest. What lies within is named by a path, such as `tune.epochs` or `players.0.name`.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    values: Map<String, Value>,
    extendable: BTreeSet<String>,
    files: BTreeMap<String, PathBuf>,
    descriptive: BTreeSet<String>,
    /// The hash of each model that plays, with the hash that older runs hold for it.
    models: Vec<[String; 2]>,
}

impl Settings {
    /// No settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// One setting for each field of a struct.
    ///
    /// # Panics
    /// If `fields` does not serialize as a JSON object.
    pub fn of(fields: &impl Serialize) -> Self {
        match serde_json::to_value(fields) {
            Ok(Value::Object(values)) => Self { values, ..Self::default() },
            other => panic!("settings must serialize as a JSON object, not {other:?}"),
        }
    }

    /// Adds or replaces a setting.
    ///
    /// # Panics
    /// If the value has no JSON form.
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        let value = serde_json::to_value(value).expect("a setting has a JSON form");
        self.values.insert(key.to_owned(), value);
        self
    }

    /// Says that the setting at `key` stands for the contents of a file, so that a difference
    /// names the file. The path is not stored: the file may move.
    pub fn read_from(mut self, key: &str, path: impl AsRef<Path>) -> Self {
        self.files.insert(key.to_owned(), path.as_ref().to_owned());
        self
    }

    /// Lets the setting at `key` grow on a resume: a number may rise, a list may gain items at its
    /// end, and a table may appear or gain keys.
    pub fn extendable(mut self, key: &str) -> Self {
        self.extendable.insert(key.to_owned());
        self
    }

    /// A hash of the settings, without the extendable ones at the top level.
    pub fn fingerprint(&self) -> ContentHash {
        let mut fixed = self.values.clone();
        fixed.retain(|key, _| !self.extendable.contains(key));
        let mut fixed = Value::Object(fixed);
        fixed.sort_all_objects();
        ContentHash::of(fixed.to_string())
    }

    /// Says that the setting at `key` only describes the run. A resume keeps the stored one.
    #[doc(hidden)]
    pub fn descriptive(mut self, key: &str) -> Self {
        self.descriptive.insert(key.to_owned());
        self
    }

    /// Adds the signature of the search that plays. A run that another search played can still be
    /// opened, for its result.
    #[doc(hidden)]
    pub fn with_search(self, signature: u64) -> Self {
        self.with(SEARCH_KEY, signature)
    }

    /// Says that the text of `hash`, or its start, stands for a model wherever it occurs, and that
    /// older runs hold `former` for the same model.
    #[doc(hidden)]
    pub fn with_model(mut self, hash: ContentHash, former: ContentHash) -> Self {
        self.models.push([hash, former].map(|hash| hash.to_string()));
        self
    }

    /// The [`fingerprint`](Self::fingerprint) that older runs with these settings have.
    #[doc(hidden)]
    pub fn former_fingerprint(&self) -> ContentHash {
        let mut text = self.to_value().to_string();
        for [hash, former] in &self.models {
            text = text.replace(hash, former).replace(&hash[..16], &former[..16]);
        }
        let values = serde_json::from_str(&text).expect("hexadecimal has replaced hexadecimal");
        Self { values, ..self.clone() }.fingerprint()
    }

    /// The settings at the top level.
    #[doc(hidden)]
    pub fn values(&self) -> &Map<String, Value> {
        &self.values
    }

    /// Continues a run that had the `stored` settings, or says why these cannot.
    ///
    /// It gives the settings as that run writes them. If another search played the run, it also
    /// gives the differences that forbid more games.
    #[doc(hidden)]
    pub fn resume(&self, stored: &Value) -> Result<(Self, Vec<Difference>), Vec<Difference>> {
        let resumed = self.in_terms_of(stored, false);
        let differences = resumed.differences_from(stored);
        if differences.is_empty() {
            return Ok((resumed, differences));
        }
        if differences.iter().any(|difference| difference.key == SEARCH_KEY) {
            let outdated = self.in_terms_of(stored, true);
            if outdated.to_value() == *stored {
                return Ok((outdated, differences));
            }
        }
        Err(differences)
    }

    pub(crate) fn to_value(&self) -> Value {
        Value::Object(self.values.clone())
    }

    /// These settings, with the stored value wherever that means the same. With `any_search` that
    /// includes the search and the models, since a new search comes with new built-in ones.
    fn in_terms_of(&self, stored: &Value, any_search: bool) -> Self {
        let means_the_same = |key: &str, old: &Value, new: &Value| {
            let same_model = |[hash, former]: &[String; 2]| match (old.as_str(), new.as_str()) {
                (Some(old), Some(new)) if old.len() >= 16 && old.len() == new.len() => {
                    hash.starts_with(new) && (any_search || former.starts_with(old))
                }
                _ => false,
            };
            self.descriptive.contains(key)
                || any_search && key == SEARCH_KEY
                || self.models.iter().any(same_model)
        };
        let mut values = self.values.clone();
        for (key, value) in &mut values {
            adopt(key, stored.get(key), value, &means_the_same);
        }
        Self { values, ..self.clone() }
    }

    fn differences_from(&self, stored: &Value) -> Vec<Difference> {
        let mut found = Vec::new();
        self.compare("", stored, &self.to_value(), &mut found);
        found
    }

    fn compare(&self, key: &str, stored: &Value, wanted: &Value, found: &mut Vec<Difference>) {
        let extendable = self.extendable.contains(key);
        let within = |name: &dyn fmt::Display| match key {
            "" => name.to_string(),
            _ => format!("{key}.{name}"),
        };
        match (stored, wanted) {
            _ if stored == wanted => {}
            _ if self.files.contains_key(key) => found.push(self.difference(key, stored, wanted)),
            (Value::Object(old), Value::Object(new)) => {
                let added = new.keys().filter(|name| !extendable && !old.contains_key(*name));
                for name in old.keys().chain(added) {
                    self.compare(&within(name), &stored[name], &wanted[name], found);
                }
            }
            (Value::Null, Value::Object(_)) if extendable => {}
            (Value::Array(old), Value::Array(new))
                if old.len() == new.len() || (extendable && old.len() < new.len()) =>
            {
                for (index, (old, new)) in old.iter().zip(new).enumerate() {
                    self.compare(&within(&index), old, new, found);
                }
            }
            (Value::Number(old), Value::Number(new))
                if extendable && old.as_f64() <= new.as_f64() => {}
            _ => found.push(self.difference(key, stored, wanted)),
        }
    }

    fn difference(&self, key: &str, stored: &Value, wanted: &Value) -> Difference {
        let (was, now) = match (stored, wanted) {
            // Long lists that begin alike would be cut to the same text.
            (Value::Array(old), Value::Array(new)) if describe(stored) == describe(wanted) => {
                (format!("a list of {}", old.len()), format!("a list of {}", new.len()))
            }
            _ => (describe(stored), describe(wanted)),
        };
        let change = match self.files.get(key) {
            Some(file) => format!("has changed: {} is not what the run used", file.display()),
            None if self.extendable.contains(key) => {
                format!("was {was} and is now {now}; it may only grow")
            }
            None => format!("was {was} and is now {now}"),
        };
        Difference { key: key.to_owned(), change }
    }
}

fn adopt(
    key: &str,
    stored: Option<&Value>,
    wanted: &mut Value,
    means_the_same: &dyn Fn(&str, &Value, &Value) -> bool,
) {
    let Some(stored) = stored else { return };
    match wanted {
        _ if means_the_same(key, stored, wanted) => wanted.clone_from(stored),
        Value::Object(table) => table.iter_mut().for_each(|(name, value)| {
            adopt(&format!("{key}.{name}"), stored.get(name), value, means_the_same);
        }),
        Value::Array(list) => list.iter_mut().enumerate().for_each(|(index, value)| {
            adopt(&format!("{key}.{index}"), stored.get(index), value, means_the_same);
        }),
        _ => {}
    }
}

fn describe(value: &Value) -> String {
    const LONGEST: usize = 70;
    let number = value.as_str().filter(|text| text.parse::<u64>().is_ok());
    let text = number.map_or_else(|| value.to_string(), str::to_owned);
    match text.char_indices().nth(LONGEST) {
        _ if value.is_null() => "not set".to_owned(),
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// A setting that differs from the one a run was started with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    key: String,
    change: String,
}

impl Difference {
    /// The setting's name.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The differences, each on an indented line of its own.
    #[doc(hidden)]
    pub fn list(differences: &[Self]) -> String {
        differences.iter().map(|difference| format!("\n  {difference}")).collect()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.key, self.change)
    }
}
