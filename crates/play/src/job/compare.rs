//! Whether a stored run is the one that is wanted, and how it differs if not.

use std::fmt;

use serde_json::Value;

use super::Identity;
use super::identity::SEARCH_KEY;

/// The settings that differ from those a run was started with. They display on indented lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Differences(Vec<(String, String)>);

impl Differences {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Differences {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(key, change)| write!(f, "\n  `{key}` {change}"))
    }
}

impl Identity {
    /// Continues a run that had the `stored` settings, or says why this cannot.
    ///
    /// It gives the identity as that run writes it. If another search played the run, it also gives
    /// the differences that forbid more games.
    pub(crate) fn resume(&self, stored: &Value) -> Result<(Self, Differences), Differences> {
        let (resumed, mut differences) = (self.in_terms_of(stored, false), Differences::default());
        resumed.compare("", stored, &resumed.values.clone().into(), &mut differences);
        if differences.is_empty() {
            return Ok((resumed, differences));
        }
        if differences.0.iter().any(|(key, _)| key == SEARCH_KEY) {
            let outdated = self.in_terms_of(stored, true);
            if stored.as_object() == Some(&outdated.values) {
                return Ok((outdated, differences));
            }
        }
        Err(differences)
    }

    /// This identity, with the stored value wherever that means the same. With `any_search` that
    /// includes the search and the models, since a new search comes with new built-in ones.
    fn in_terms_of(&self, stored: &Value, any_search: bool) -> Self {
        let is_same_model = |old: &Value, new: &Value| match (old.as_str(), new.as_str()) {
            (Some(old), Some(new)) if old.len() == new.len() => {
                self.models.iter().any(|it| it.id.is(new) && (any_search || it.id.is(old)))
            }
            _ => false,
        };
        let mut adopted = self.clone();
        adopted.visit(stored, &mut |key, old, new| {
            let Some(old) = old else { return };
            if let (Value::Object(old), Value::Object(new)) = (old, &mut *new) {
                // A description may be missing on either side.
                let describes = |name: &str| self.descriptive.contains(&format!("{key}.{name}"));
                new.retain(|name, _| old.contains_key(name) || !describes(name));
                new.extend(old.clone().into_iter().filter(|(name, _)| describes(name)));
            }
            if self.descriptive.contains(key)
                || any_search && key == SEARCH_KEY
                || is_same_model(old, new)
            {
                new.clone_from(old);
            }
        });
        adopted
    }

    fn compare(&self, key: &str, stored: &Value, wanted: &Value, found: &mut Differences) {
        let extendable = self.extendable.contains(key);
        let within = |name: &dyn fmt::Display| match key {
            "" => name.to_string(),
            _ => format!("{key}.{name}"),
        };
        match (stored, wanted) {
            _ if stored == wanted => {}
            _ if self.files.contains_key(key) => {
                let file = self.files[key].display();
                found.0.push((key.into(), format!("has changed: {file} is not what the run used")));
            }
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
            _ => {
                let advice = if extendable { "; it may only grow" } else { "" };
                found.0.push((key.into(), change(stored, wanted) + advice));
            }
        }
    }
}

fn change(stored: &Value, wanted: &Value) -> String {
    match (stored, wanted) {
        // Long lists that begin alike would be cut to the same text.
        (Value::Array(old), Value::Array(new)) if describe(stored) == describe(wanted) => {
            format!("was a list of {} and is now a list of {}", old.len(), new.len())
        }
        _ => format!("was {} and is now {}", describe(stored), describe(wanted)),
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
