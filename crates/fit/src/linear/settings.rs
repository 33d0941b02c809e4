//! What a user may choose about a fit.

use berolina_engine::{Term, Weights};
use berolina_io::InvalidSetting;
use serde::{Deserialize, Serialize};

use crate::logistic::K_RANGE;

/// How to fit. The defaults suit anything from twenty games to millions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The most passes over the data.
    pub epochs: u32,
    /// Stop after this many epochs in a row without a better validation loss; 0 never stops early.
    pub patience: u32,
    /// Adam's first step size, in centipawns. It halves after each epoch that brings no gain.
    pub learning_rate: f64,
    /// How much of a position's target comes from its search score, if it has one, rather than
    /// from the game's result: 0 to 1.
    pub score_share: f64,
    /// How much of a search score is replaced by the scores that followed it in its game: 0 to 1.
    /// At 0.75 the average reaches about four quiet positions ahead.
    pub lookahead: f64,
    /// How many games' worth of evidence each starting value has. It also sets how strongly
    /// similar cases, such as neighbouring squares, are made to change alike; 0 turns both off.
    pub prior: f64,
    /// The K in `1 / (1 + 10^(-K·centipawns/400))`. By default it is fitted to the starting
    /// weights, which keeps their scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<f64>,
    /// The share of games held out for validation.
    pub validation: f64,
    /// Fit [tables](Weights::is_tables): material, squares and tempo, with nothing else in the
    /// evaluation. Starting weights that are tables give tables whatever this says.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tables: bool,
    /// If not empty, the only terms or families of terms to fit.
    pub only: Vec<String>,
    /// Terms or families that keep their starting values.
    pub freeze: Vec<String>,
    /// Terms or families that are set to zero and stay there.
    pub zero: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            epochs: 200,
            patience: 5,
            learning_rate: 2.0,
            score_share: 0.9,
            lookahead: 0.75,
            prior: 10.0,
            k: None,
            validation: 0.1,
            tables: false,
            only: Vec::new(),
            freeze: Vec::new(),
            zero: Vec::new(),
        }
    }
}

impl Settings {
    /// Fails if a value is out of range or a term is unknown. It names a key of the table `tune`.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        InvalidSetting::unless_within("tune.epochs", self.epochs, 1..=100_000)?;
        InvalidSetting::unless_within("tune.learning_rate", self.learning_rate, 1e-3..=100.0)?;
        InvalidSetting::unless_within("tune.score_share", self.score_share, 0.0..=1.0)?;
        InvalidSetting::unless_within("tune.lookahead", self.lookahead, 0.0..=1.0)?;
        InvalidSetting::unless_within("tune.prior", self.prior, 0.0..=1e9)?;
        InvalidSetting::unless_within("tune.k", self.k.unwrap_or(1.0), K_RANGE)?;
        InvalidSetting::unless_within("tune.validation", self.validation, 0.0..=0.5)?;
        self.treatments().map(drop)
    }

    /// The weights that a fit from `start` would begin with: its tables, if tables are wanted.
    pub fn starting_weights(&self, start: &Weights) -> Weights {
        if self.tables { start.to_tables() } else { start.clone() }
    }

    /// What becomes of each term.
    pub(crate) fn treatments(&self) -> Result<Vec<(Term, Treatment)>, InvalidSetting> {
        let only = named("tune.only", &self.only)?;
        let (freeze, zero) = (named("tune.freeze", &self.freeze)?, named("tune.zero", &self.zero)?);
        let is_absent = |term: Term| self.tables && !term.family().is_in_tables();
        if let Some(term) = only.iter().find(|&&term| is_absent(term)) {
            let problem = format!(
                "is wrong: tables have only material, squares and tempo, so `{}` cannot be fitted in them",
                term.name()
            );
            return Err(InvalidSetting::new("tune.only", problem));
        }
        let treatment = |term| match term {
            _ if is_absent(term) => Treatment::Zeroed,
            _ if zero.contains(&term) => Treatment::Zeroed,
            _ if freeze.contains(&term) => Treatment::Frozen,
            _ if only.is_empty() || only.contains(&term) => Treatment::Fitted,
            _ => Treatment::Frozen,
        };
        Ok(Term::all().map(|term| (term, treatment(term))).collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Treatment {
    Fitted,
    Frozen,
    Zeroed,
}

/// The terms with any of these names, or in a family that has one.
fn named(key: &str, names: &[String]) -> Result<Vec<Term>, InvalidSetting> {
    let plain = |name: &str| name.trim().to_lowercase().replace(['-', ' '], "_");
    let names_of = |term: Term| [term.name(), term.family().name()];
    let mut terms = Vec::new();
    for name in names {
        let (wanted, before) = (plain(name), terms.len());
        terms.extend(Term::all().filter(|&term| names_of(term).map(plain).contains(&wanted)));
        if terms.len() == before {
            let likeness = |known: &str| strsim::jaro_winkler(known, &wanted);
            let nearest = Term::all()
                .flat_map(names_of)
                .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
                .unwrap_or_default();
            let problem = format!(
                "is wrong: `{name}` is no term or family of terms; the nearest is `{nearest}`"
            );
            return Err(InvalidSetting::new(key, problem));
        }
    }
    Ok(terms)
}
