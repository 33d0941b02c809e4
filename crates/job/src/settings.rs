//! The settings that decide a job's result, compared by name when it resumes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::ContentHash;

/// Everything that decides a job's result, by name. Leave out what does not, such as threads.
///
/// Values may nest. What lies within is named by a path, such as `tune.epochs` or `players.0.name`.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    values: Map<String, Value>,
    extendable: BTreeSet<String>,
    files: BTreeMap<String, PathBuf>,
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
    /// end, and a table may gain keys.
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

    pub(crate) fn to_value(&self) -> Value {
        Value::Object(self.values.clone())
    }

    /// Why these settings cannot continue a run that had the `stored` ones.
    pub(crate) fn differences_from(&self, stored: &Value) -> Vec<Difference> {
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

fn describe(value: &Value) -> String {
    const LONGEST: usize = 70;
    let text = value.to_string();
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
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.key, self.change)
    }
}
