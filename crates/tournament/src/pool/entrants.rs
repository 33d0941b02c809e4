//! Who is who: one name may stand for several players.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use berolina_io::toml_text;
use berolina_rules::{ByColor, Color};

use crate::Error;
use crate::text::listed;

/// So many names that stand for several players are spelled out.
const NAMESAKES_SHOWN: usize = 5;

/// A player as one game describes it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Entrant {
    pub(super) name: String,
    /// Its limit, its engine's own name and its settings, where they are known.
    pub(super) traits: [Option<String>; 3],
}

#[derive(Default)]
pub(super) struct Entrants {
    numbers: HashMap<Entrant, usize>,
    /// Each with the file in which it first appears.
    all: Vec<(Entrant, PathBuf)>,
}

impl Entrants {
    pub(super) fn number(&mut self, entrant: Entrant, file: &Path) -> usize {
        *self.numbers.entry(entrant).or_insert_with_key(|entrant| {
            self.all.push((entrant.clone(), file.to_owned()));
            self.all.len() - 1
        })
    }

    /// Labels each entrant by its name and the traits in which the bearers of that name differ. A
    /// trait that some games do not state is no difference, so long as the others agree on it.
    pub(super) fn field(&self) -> Field {
        let mut stated = HashMap::<&str, [BTreeSet<&String>; 3]>::new();
        for (Entrant { name, traits }, _) in &self.all {
            let values = stated.entry(name).or_default();
            values.iter_mut().zip(traits).for_each(|(values, own)| values.extend(own));
        }
        let mut namesakes = BTreeMap::<&str, BTreeMap<String, &Path>>::new();
        let mut labels = Vec::new();
        for (Entrant { name, traits }, file) in &self.all {
            let differing = traits.iter().zip(&stated[&**name]).filter(|(_, all)| all.len() > 1);
            let own: Vec<_> =
                differing.map(|(own, _)| own.as_deref().unwrap_or("unknown")).collect();
            let mut label = name.clone();
            // Self-play has no names, and rates nobody.
            if !own.is_empty() && !name.is_empty() {
                label = format!("{name} ({})", own.join(", "));
                namesakes.entry(name).or_default().entry(label.clone()).or_insert(file);
            }
            labels.push(label);
        }
        let sentence = |(name, players): (&&str, &BTreeMap<String, &Path>)| {
            let each = players.iter().map(|(label, file)| format!("{label} in {}", file.display()));
            format!(
                "Unlike games are kept apart, so {name} is {} players: {}.",
                players.len(),
                listed(each)
            )
        };
        let more = namesakes.len().saturating_sub(NAMESAKES_SHOWN);
        let rest = (more > 0).then(|| format!("The same holds for {more} more names."));
        Field {
            namesakes: namesakes.iter().take(NAMESAKES_SHOWN).map(sentence).chain(rest).collect(),
            labels,
            names: Vec::new(),
            numbers: HashMap::new(),
        }
    }
}

/// The players to be rated.
pub(super) struct Field {
    /// For each entrant, the name under which it is rated.
    labels: Vec<String>,
    numbers: HashMap<String, usize>,
    /// The labels of those that have been admitted, by their numbers.
    pub(super) names: Vec<String>,
    /// Sentences on the names that stand for several players.
    pub(super) namesakes: Vec<String>,
}

impl Field {
    pub(super) fn is_one_player(&self, entrants: ByColor<usize>) -> bool {
        self.labels[entrants[Color::White]] == self.labels[entrants[Color::Black]]
    }

    /// The number under which an entrant is rated.
    pub(super) fn admit(&mut self, entrant: usize) -> usize {
        *self.numbers.entry(self.labels[entrant].clone()).or_insert_with_key(|label| {
            self.names.push(label.clone());
            self.names.len() - 1
        })
    }

    /// The anchors by their numbers.
    pub(super) fn find_all(&self, anchors: &[(String, f64)]) -> Result<Vec<(usize, f64)>, Error> {
        let mut found = Vec::new();
        for (name, elo) in anchors {
            let number = self.find(name)?;
            if found.iter().any(|&(other, _)| other == number) {
                return Err(Error::Settings(format!("\"{name}\" is an anchor twice")));
            }
            found.push((number, *elo));
        }
        Ok(found)
    }

    fn find(&self, name: &str) -> Result<usize, Error> {
        self.numbers.get(name).copied().ok_or_else(|| {
            let (names, stem) = (self.names.iter().map(String::as_str), format!("{name} ("));
            let bearers: Vec<_> = names.clone().filter(|label| label.starts_with(&stem)).collect();
            if bearers.len() > 1 {
                return Error::AmbiguousAnchor {
                    name: name.into(),
                    players: listed(bearers.iter()),
                };
            }
            let nearest = toml_text::nearest(name, names).unwrap_or_default().into();
            Error::UnknownAnchor { name: name.into(), nearest }
        })
    }
}
