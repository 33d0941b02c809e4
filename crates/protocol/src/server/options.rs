//! The engine's options, which are the same in both protocols.

use std::time::Duration;

use berolina_engine::Weights;
use berolina_records::text;
use berolina_rules::{Pawn, Variant};

use super::SearchOptions;
use crate::OptionError;
use crate::offer::{Kind, Offer, Value};

pub(super) const VARIANT: &str = "UCI_Variant";
const MULTI_PV: &str = "MultiPV";
const MOVE_OVERHEAD: &str = "Move Overhead";
const WEIGHTS_FILE: &str = "WeightsFile";
const FOREIGN_WEIGHTS: &str = "ForeignWeights";
const PAWN_FILE: &str = "PawnFile";

const DEFAULT_OVERHEAD_MS: i64 = 10;
/// What UCI sends, and shows, for an empty string.
pub(super) const EMPTY: &str = "<empty>";

#[derive(Debug)]
pub(super) struct Options {
    pub(super) search: SearchOptions,
    pub(super) multi_pv: usize,
    pub(super) move_overhead: Duration,
    pub(super) variant: Variant,
    /// The name last asked for, which a later pawn file may yet explain.
    variant_name: Option<String>,
    pawn_files: String,
    pawns: Vec<Pawn>,
    /// `builtin` or `material` if there are no `loaded` weights.
    weights_source: String,
    loaded: Option<Weights>,
    foreign_weights: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            search: SearchOptions::default(),
            multi_pv: 1,
            move_overhead: Duration::from_millis(DEFAULT_OVERHEAD_MS.unsigned_abs()),
            variant: Variant::default(),
            variant_name: None,
            pawn_files: String::new(),
            pawns: Vec::new(),
            weights_source: "builtin".into(),
            loaded: None,
            foreign_weights: false,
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
        let own = [
            (VARIANT, variants, Value::Text(self.variant.to_string())),
            (MULTI_PV, Kind::Spin { min: 1, max: 256 }, Value::Number(self.multi_pv as i64)),
            (MOVE_OVERHEAD, Kind::Spin { min: 0, max: 5000 }, overhead),
            (WEIGHTS_FILE, Kind::Text, Value::Text(self.weights_source.clone())),
            (FOREIGN_WEIGHTS, Kind::Check, Value::Flag(self.foreign_weights)),
            (PAWN_FILE, Kind::Text, Value::Text(self.pawn_files.clone())),
        ];
        let own = own.into_iter().map(|(name, kind, value)| (Offer::new(name, kind), value));
        own.chain(self.search.list(&self.base_weights().0)).collect()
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
            (FOREIGN_WEIGHTS, Value::Flag(flag)) => self.foreign_weights = flag,
            (WEIGHTS_FILE, _) => self.load_weights(text).map_err(refuse)?,
            (PAWN_FILE, _) => self.load_pawns(text).map_err(refuse)?,
            _ => self.search.set(name, text)?,
        }
        Ok(())
    }

    pub(super) fn choose_variant(&mut self, name: &str) -> Result<(), String> {
        self.variant_name = Some(name.into());
        self.variant = Variant::parse(name, &self.pawns).map_err(|error| error.to_string())?;
        Ok(())
    }

    fn load_weights(&mut self, source: &str) -> Result<(), String> {
        let source = if source.is_empty() { "builtin" } else { source };
        self.loaded = match source {
            "builtin" | "material" => None,
            path => Some(Weights::from_toml(&read(path)?).map_err(|error| error.to_string())?),
        };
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
        self.variant =
            named.or(self.pawns.first().cloned().map(Variant::symmetric)).unwrap_or_default();
        Ok(())
    }

    /// The weights to play with and, if they are not the ones asked for, why not.
    pub(super) fn weights(&self) -> (Weights, Option<String>) {
        let (mut weights, complaint) = self.base_weights();
        self.search.set_constants(&mut weights);
        (weights, complaint)
    }

    fn base_weights(&self) -> (Weights, Option<String>) {
        let Options { variant, weights_source, .. } = self;
        match &self.loaded {
            None if weights_source == "material" => (Weights::material(variant), None),
            None => (Weights::builtin(variant), None),
            Some(weights) if weights.fits(variant) => (weights.clone(), None),
            Some(weights) if self.foreign_weights => (weights.adapted_to(variant), None),
            Some(weights) => {
                let complaint = format!(
                    "{weights_source} holds weights for {}, not {variant}, so the built-in ones play; {FOREIGN_WEIGHTS} accepts them",
                    weights.variant()
                );
                (Weights::builtin(variant), Some(complaint))
            }
        }
    }
}

fn read(path: &str) -> Result<String, String> {
    text::read(path, text::MAX_SETTINGS_BYTES).map_err(|error| error.to_string())
}
