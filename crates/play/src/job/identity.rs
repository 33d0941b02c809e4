//! All that decides a run's result, by name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use berolina_engine::{Tables, search_signature};
use berolina_io::ContentHash;
use berolina_records::Book;
use berolina_rules::Variant;
use serde::Serialize;
use serde_json::{Map, Value};

use super::models::Played;
use crate::{OpeningSource, Openings};

pub(super) const SEARCH_KEY: &str = "search_signature";

type Visitor<'a> = dyn FnMut(&str, Option<&Value>, &mut Value) + 'a;

/// The settings that a run stores and a resume compares. Leave out what does not decide the result,
/// such as threads.
///
/// Values may nest. A key is a path, such as `tune.epochs` or `players.0.limit`.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    pub(super) job: String,
    pub(crate) values: Map<String, Value>,
    pub(super) extendable: BTreeSet<String>,
    pub(super) descriptive: BTreeSet<String>,
    pub(super) files: BTreeMap<String, PathBuf>,
    pub(super) models: Vec<Played>,
}

impl Identity {
    /// A run of `job`, with a setting for each field of its plan.
    ///
    /// # Panics
    /// If the plan does not serialize as a JSON object.
    pub fn new(job: &str, plan: &impl Serialize) -> Self {
        match serde_json::to_value(plan) {
            Ok(Value::Object(values)) => Self { job: job.to_owned(), values, ..Self::default() },
            other => panic!("a plan must serialize as a JSON object, not {other:?}"),
        }
    }

    /// Adds what the games of one variant depend on: its rules, the seed and the search.
    #[must_use]
    pub fn playing(self, variant: &Variant, seed: u64) -> Self {
        self.with("variant", variant).with("seed", seed).with_search()
    }

    /// Adds the signature of the search. A run that another search played gives its result, and
    /// takes no more games.
    #[must_use]
    pub fn with_search(self) -> Self {
        self.with(SEARCH_KEY, search_signature())
    }

    /// Adds the lines of a book, or that there is none.
    #[must_use]
    pub fn with_book(self, book: Option<&Book>, file: Option<&Path>) -> Self {
        let lines = book.map(|book| Openings::book(book, None).description());
        self.with("book", lines).read_from("book", file)
    }

    /// Adds the endgame tables, if there are any.
    #[must_use]
    pub fn with_tables(self, tables: &Tables) -> Self {
        if tables.is_empty() { self } else { self.with("tables", tables.fingerprint()) }
    }

    /// Adds or replaces a setting.
    ///
    /// # Panics
    /// If the value has no JSON form, or the key's path leads through a number or a text.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        let mut names = key.split('.');
        let top = self.values.entry(names.next().unwrap_or(key)).or_insert(Value::Null);
        let place = names.fold(top, |outer, name| match name.parse::<usize>() {
            Ok(index) if outer.is_array() => &mut outer[index],
            _ => &mut outer[name],
        });
        *place = serde_json::to_value(value).expect("a setting has a JSON form");
        self
    }

    /// Says that a setting stands for the contents of a file, so that a difference names the file.
    /// The path is not stored: the file may move.
    #[must_use]
    pub fn read_from(mut self, key: &str, file: Option<&Path>) -> Self {
        self.files.extend(file.map(|file| (key.to_owned(), file.to_owned())));
        self
    }

    /// Lets settings grow on a resume: a number may rise, a list may gain items at its end, and a
    /// table may appear or gain keys.
    #[must_use]
    pub fn extendable(mut self, keys: impl IntoIterator<Item: Into<String>>) -> Self {
        self.extendable.extend(keys.into_iter().map(Into::into));
        self
    }

    /// Says that a setting only describes the run. A resume keeps the stored one.
    #[must_use]
    pub fn descriptive(mut self, key: &str) -> Self {
        self.descriptive.insert(key.to_owned());
        self
    }

    /// A setting at the top level; null if there is none.
    pub fn get(&self, name: &str) -> &Value {
        self.values.get(name).unwrap_or(&Value::Null)
    }

    /// A hash of the settings, without the extendable ones at the top level.
    pub fn fingerprint(&self) -> ContentHash {
        let mut fixed = self.values.clone();
        fixed.retain(|key, _| !self.extendable.contains(key));
        let mut fixed = Value::Object(fixed);
        fixed.sort_all_objects();
        ContentHash::of(fixed.to_string())
    }

    /// Calls `visit` with the key of each setting at any depth, its stored value and its own.
    pub(super) fn visit(&mut self, stored: &Value, visit: &mut Visitor<'_>) {
        fn walk(key: &str, stored: Option<&Value>, own: &mut Value, visit: &mut Visitor<'_>) {
            visit(key, stored, own);
            match own {
                Value::Object(table) => table.iter_mut().for_each(|(name, value)| {
                    walk(
                        &format!("{key}.{name}"),
                        stored.and_then(|it| it.get(name)),
                        value,
                        visit,
                    );
                }),
                Value::Array(list) => list.iter_mut().enumerate().for_each(|(index, value)| {
                    walk(
                        &format!("{key}.{index}"),
                        stored.and_then(|it| it.get(index)),
                        value,
                        visit,
                    );
                }),
                _ => {}
            }
        }
        self.values.iter_mut().for_each(|(key, value)| walk(key, stored.get(key), value, visit));
    }
}
