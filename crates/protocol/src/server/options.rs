//! The engine's options, which are the same in both protocols.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use berolina_engine::{Model, Network};
use berolina_rules::{Change, Changes, Pawn, Variant};

use super::SearchOptions;
use crate::OptionError;
use crate::names::{CHESS960, RULE_CHANGES};
use crate::offer::{Kind, Offer, Value};

pub(super) const VARIANT: &str = "UCI_Variant";
pub(super) const PONDER: &str = "Ponder";
pub(super) const SHOW_WDL: &str = "UCI_ShowWDL";
const MULTI_PV: &str = "MultiPV";
const MOVE_OVERHEAD: &str = "Move Overhead";
const WEIGHTS_FILE: &str = "WeightsFile";
/// The name by which OpenBench and other tools hand an engine its network.
const EVAL_FILE: &str = "EvalFile";
const FOREIGN_WEIGHTS: &str = "ForeignWeights";
pub(super) const TABLES_PATH: &str = "TablesPath";
const PAWN_FILE: &str = "PawnFile";

/// The weights that stand for the shipped network where one fits, and otherwise for `builtin`.
const AUTO: &str = "auto";
const DEFAULT_OVERHEAD_MS: i64 = 10;
/// What UCI sends, and shows, for an empty string.
pub(super) const EMPTY: &str = "<empty>";

#[derive(Debug)]
pub(super) struct Options {
    pub(super) search: SearchOptions,
    pub(super) multi_pv: usize,
    pub(super) move_overhead: Duration,
    pub(super) ponder: bool,
    pub(super) show_wdl: bool,
    /// `named`, with the changes that other options add.
    pub(super) variant: Variant,
    named: Variant,
    changes: Changes,
    is_960: bool,
    /// The name last asked for, which a later pawn file may yet explain.
    variant_name: Option<String>,
    /// The folder of solved endings, or nothing.
    pub(super) tables_path: String,
    pawn_files: String,
    pawns: Vec<Pawn>,
    /// A keyword, unless there is a `loaded` file.
    weights_source: String,
    /// Which of the two options gave them.
    weights_option: &'static str,
    loaded: Option<Model>,
    foreign_weights: bool,
    /// Why the last value of an option that decides the game or the player was refused.
    refusals: BTreeMap<&'static str, String>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            search: SearchOptions::default(),
            multi_pv: 1,
            move_overhead: Duration::from_millis(DEFAULT_OVERHEAD_MS.unsigned_abs()),
            ponder: false,
            show_wdl: false,
            variant: Variant::default(),
            named: Variant::default(),
            changes: Changes::default(),
            is_960: false,
            variant_name: None,
            tables_path: String::new(),
            pawn_files: String::new(),
            pawns: Vec::new(),
            weights_source: AUTO.into(),
            weights_option: WEIGHTS_FILE,
            loaded: None,
            foreign_weights: false,
            refusals: BTreeMap::new(),
        }
    }
}

impl Options {
    /// Each option with its present value.
    pub(super) fn list(&self) -> Vec<(Offer, Value)> {
        let variants = self.variants().into_iter().map(|variant| variant.to_string());
        // Without `standard` in the list, Cute Chess sends nothing for an orthodox game.
        let variants = Kind::Combo(variants.chain(["standard".into()]).collect());
        let overhead = Value::Number(self.move_overhead.as_millis() as i64);
        let weights = |option, unset: &str| {
            Value::Text(
                if option == self.weights_option { &self.weights_source } else { unset }.into(),
            )
        };
        let own = [
            (VARIANT, variants, Value::Text(self.named.to_string())),
            (RULE_CHANGES, Kind::Text, Value::Text(self.changes.to_string())),
            (CHESS960, Kind::Check, Value::Flag(self.is_960)),
            (MULTI_PV, Kind::Spin { min: 1, max: 256 }, Value::Number(self.multi_pv as i64)),
            (MOVE_OVERHEAD, Kind::Spin { min: 0, max: 5000 }, overhead),
            (PONDER, Kind::Check, Value::Flag(self.ponder)),
            (SHOW_WDL, Kind::Check, Value::Flag(self.show_wdl)),
            (WEIGHTS_FILE, Kind::Text, weights(WEIGHTS_FILE, AUTO)),
            (EVAL_FILE, Kind::Text, weights(EVAL_FILE, "")),
            (FOREIGN_WEIGHTS, Kind::Check, Value::Flag(self.foreign_weights)),
            (TABLES_PATH, Kind::Text, Value::Text(self.tables_path.clone())),
            (PAWN_FILE, Kind::Text, Value::Text(self.pawn_files.clone())),
        ];
        let own = own.into_iter().map(|(name, kind, value)| (Offer::new(name, kind), value));
        let model = self.base_model().unwrap_or_else(|_| Model::default_for(&self.variant));
        own.chain(self.search.list(model)).collect()
    }

    /// Every pairing of the built-in pawns and the user's.
    pub(super) fn variants(&self) -> Vec<Variant> {
        let pawns: Vec<_> = Pawn::builtin().into_iter().chain(self.pawns.iter().cloned()).collect();
        let pair = |white: &Pawn| {
            pawns.iter().map(|black| Variant::new(white.clone(), black.clone())).collect::<Vec<_>>()
        };
        pawns.iter().flat_map(pair).collect()
    }

    pub(super) fn set(&mut self, name: &str, text: &str) -> Result<(), OptionError> {
        let offers: Vec<_> = self.list().into_iter().map(|(offer, _)| offer).collect();
        let offer = super::search_options::find(&offers, name)?;
        let text = if text == EMPTY { "" } else { text };
        let gives_weights = [WEIGHTS_FILE, EVAL_FILE].contains(&&*offer.name);
        // A GUI may send every option's default, which must not undo the other of the two.
        if gives_weights && offer.name != self.weights_option && ["", AUTO].contains(&text) {
            return Ok(());
        }
        let outcome = self.apply(offer, text);
        let topic = if gives_weights { WEIGHTS_FILE } else { &offer.name };
        let decisive = [VARIANT, RULE_CHANGES, WEIGHTS_FILE, TABLES_PATH, PAWN_FILE];
        if let Some(topic) = decisive.into_iter().find(|&it| it == topic) {
            self.refusals.remove(topic);
            self.refusals.extend(outcome.as_ref().err().map(|error| (topic, error.to_string())));
        }
        outcome
    }

    fn apply(&mut self, offer: &Offer, text: &str) -> Result<(), OptionError> {
        let refuse = |cause: String| offer.refuse(text, cause);
        // A variant may be spelled in more ways than the list shows.
        if offer.name == VARIANT {
            return self.choose_variant(text).map_err(refuse);
        }
        match (offer.name.as_str(), offer.read(text)?) {
            (MULTI_PV, Value::Number(lines)) => self.multi_pv = lines as usize,
            (MOVE_OVERHEAD, Value::Number(ms)) => {
                self.move_overhead = Duration::from_millis(ms as u64)
            }
            (RULE_CHANGES, _) => {
                let changes = text.parse::<Changes>().map_err(|error| refuse(error.to_string()))?;
                self.combine(self.named.clone(), changes, self.is_960).map_err(refuse)?;
            }
            (CHESS960, Value::Flag(flag)) => {
                self.combine(self.named.clone(), self.changes, flag).map_err(refuse)?;
            }
            (PONDER, Value::Flag(flag)) => self.ponder = flag,
            (SHOW_WDL, Value::Flag(flag)) => self.show_wdl = flag,
            (FOREIGN_WEIGHTS, Value::Flag(flag)) => self.foreign_weights = flag,
            (WEIGHTS_FILE, _) => self.load_weights(WEIGHTS_FILE, text).map_err(refuse)?,
            (EVAL_FILE, _) => self.load_weights(EVAL_FILE, text).map_err(refuse)?,
            (TABLES_PATH, _) if text.is_empty() || Path::new(text).is_dir() => {
                self.tables_path = text.into()
            }
            (TABLES_PATH, _) => return Err(refuse("there is no such folder".into())),
            (PAWN_FILE, _) => self.load_pawns(text).map_err(refuse)?,
            _ => self.search.set(&offer.name, text)?,
        }
        Ok(())
    }

    pub(super) fn choose_variant(&mut self, name: &str) -> Result<(), String> {
        self.variant_name = Some(name.into());
        let named = Variant::parse(name, &self.pawns).map_err(|error| error.to_string())?;
        self.combine(named, self.changes, self.is_960)
    }

    fn combine(&mut self, named: Variant, changes: Changes, is_960: bool) -> Result<(), String> {
        let all = changes.iter().chain(is_960.then_some(Change::Chess960));
        self.variant = named.with(all).map_err(|error| error.to_string())?;
        (self.named, self.changes, self.is_960) = (named, changes, is_960);
        Ok(())
    }

    fn load_weights(&mut self, option: &'static str, source: &str) -> Result<(), String> {
        self.weights_option = option;
        let source = if source.is_empty() { AUTO } else { source };
        let is_file = source != AUTO && !Model::is_keyword(Path::new(source));
        let load = || Model::load(not_our_input(source)?, None).map_err(|error| error.to_string());
        self.loaded = is_file.then(load).transpose()?;
        self.weights_source = source.into();
        Ok(())
    }

    fn load_pawns(&mut self, paths: &str) -> Result<(), String> {
        let load = |path| Pawn::from_toml(&read(path)?).map_err(|error| format!("{path}: {error}"));
        let files = paths.split(';').map(str::trim).filter(|path| !path.is_empty());
        self.pawns = files.map(load).collect::<Result<_, _>>()?;
        self.pawn_files = paths.into();
        // Given alone, a pawn is the variant: few GUIs can choose a name that was not in the first list.
        let named =
            self.variant_name.as_ref().and_then(|name| Variant::parse(name, &self.pawns).ok());
        if named.is_some() {
            self.refusals.remove(VARIANT);
        }
        let named = named.or(self.pawns.first().cloned().map(Variant::symmetric));
        self.combine(named.unwrap_or_default(), self.changes, self.is_960)
    }

    /// The model to play with, or why the engine cannot play as it was asked to.
    pub(super) fn model(&self) -> Result<Model, String> {
        match self.refusals.values().next() {
            Some(refusal) => Err(refusal.clone()),
            None => Ok(self.search.applied_to(self.base_model()?)),
        }
    }

    /// The model that `WeightsFile` names, for whatever variant it was made, unless that is `auto`.
    pub(super) fn chosen_model(&self) -> Option<Result<Model, String>> {
        let keyword = || Model::load(Path::new(&self.weights_source), Some(&self.variant));
        let model = || self.loaded.clone().map_or_else(keyword, Ok);
        (self.weights_source != AUTO).then(|| model().map_err(|error| error.to_string()))
    }

    fn base_model(&self) -> Result<Model, String> {
        let Options { variant, weights_source, .. } = self;
        let borrows_network = self.foreign_weights && self.loaded.is_none();
        match self.chosen_model() {
            None => Ok(Model::default_for(variant)),
            Some(Ok(model)) if self.loaded.is_none() || model.fits(variant) => Ok(model),
            Some(Ok(model)) if self.foreign_weights => Ok(model.adapted_to(variant)),
            Some(Ok(model)) => Err(format!(
                "{weights_source} holds weights for {}, not {variant}; {FOREIGN_WEIGHTS} accepts them",
                model.variant()
            )),
            Some(Err(_)) if borrows_network => Ok(Network::nearest(variant).into()),
            Some(Err(cause)) => Err(cause),
        }
    }
}

fn not_our_input(path: &str) -> Result<&Path, String> {
    if berolina_io::input::is_standard_input(Path::new(path)) {
        return Err("standard input carries the commands".into());
    }
    Ok(Path::new(path))
}

fn read(path: &str) -> Result<String, String> {
    berolina_io::input::read_text(not_our_input(path)?, berolina_io::input::MAX_SETTINGS_BYTES)
        .map_err(|error| error.to_string())
}
