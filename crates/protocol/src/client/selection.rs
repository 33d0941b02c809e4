//! How to make an engine play a variant.

use std::io::Write;

use berolina_rules::{Change, Color, Position, Variant};
use tempfile::NamedTempFile;

use super::fairy::{VARIANT_PATH, check_network, given, has_our_definition};
use super::{EngineSettings, Failure, Protocol};
use crate::FairyVariant;
use crate::names::{CHESS960, RULE_CHANGES, compact};
use crate::offer::{self, Offer, Value};

/// What selects a variant: some options, and then its name.
#[derive(Default)]
pub(super) struct Selection {
    pub(super) options: Vec<(String, Value)>,
    pub(super) name: Option<String>,
    /// The definition that the engine is given, and the file that holds it.
    taught: Option<(FairyVariant, NamedTempFile)>,
}

impl Selection {
    /// Finds a way among the engine's options and the variants that it lists.
    pub(super) fn find(
        variant: &Variant,
        listed: &[String],
        offers: &[Offer],
        settings: &EngineSettings,
    ) -> Result<Option<Selection>, Failure> {
        let offered = |name| offer::find(offers, name).ok().map(|offer| offer.name.clone());
        let named = |variant: &Variant, options| {
            Some(Selection { options, name: Some(listed_name(variant, listed)?), taught: None })
        };
        if let Some(option) = offered(RULE_CHANGES).filter(|_| !variant.changes().is_empty()) {
            let changes = Value::Text(variant.changes().to_string());
            return Ok(named(&variant.unchanged(), vec![(option, changes)]));
        }

        let is_960 = variant.rules().has(Change::Chess960);
        let switch = offered(CHESS960).filter(|_| is_960 && settings.protocol == Protocol::Uci);
        let switch: Vec<_> = switch.map(|option| (option, Value::Flag(true))).into_iter().collect();
        let others = variant.changes().iter().filter(|&change| change != Change::Chess960);
        let unshuffled = variant.unchanged().with(others).expect("fewer changes suit it too");
        let own_way = named(variant, switch.clone())
            .or_else(|| named(&unshuffled, switch.clone()).filter(|_| !switch.is_empty()));

        let can_learn = offered(VARIANT_PATH);
        // Its variant of the same name as a user's pawn is another game, unless the user defined it.
        let is_trusted = can_learn.is_none()
            || given(settings, VARIANT_PATH).is_some()
            || Color::ALL.iter().all(|&color| variant.pawn(color).is_builtin());
        let own_way = own_way.filter(|_| is_trusted);
        let fairy = FairyVariant::new(variant);
        let teacher = can_learn.as_ref().filter(|_| !settings.assume_variant);
        let selection = match (own_way, teacher, has_our_definition(&fairy, settings)) {
            (None, Some(_), Some(false)) => {
                return Err(Failure::Unsupported(format!(
                    "would play by other rules for {}, from its {VARIANT_PATH}; leave that option out",
                    fairy.name()
                )));
            }
            (None, Some(option), _) | (_, Some(option), Some(true)) => {
                Some(teach(fairy, option, switch)?)
            }
            (own_way, ..) => own_way,
        };
        if let Some(name) = selection.as_ref().and_then(|it| it.name.as_ref().zip(can_learn)) {
            check_network(variant, name.0, settings)?;
        }
        Ok(selection)
    }

    /// Whether the engine was given a definition, and so is Fairy-Stockfish or a relative.
    pub(super) fn is_taught(&self) -> bool {
        self.taught.is_some()
    }

    /// A position's FEN as the engine reads it.
    pub(super) fn fen(&self, position: &Position) -> String {
        self.taught.as_ref().map_or_else(|| position.fen(), |(fairy, _)| fairy.fen(position))
    }
}

fn teach(
    fairy: FairyVariant,
    option: &str,
    more: Vec<(String, Value)>,
) -> Result<Selection, Failure> {
    let file = NamedTempFile::with_suffix(".ini")
        .and_then(|mut file| file.write_all(fairy.section().as_bytes()).map(|()| file))
        .map_err(|error| Failure::Unsupported(format!("cannot be given its variant: {error}")))?;
    let path = (option.to_owned(), Value::Text(file.path().display().to_string()));
    let options = [path].into_iter().chain(more).collect();
    Ok(Selection { options, name: Some(fairy.name()), taught: Some((fairy, file)) })
}

/// The engine's own spelling of a variant, among the names that it lists.
fn listed_name(variant: &Variant, names: &[String]) -> Option<String> {
    let (exact, wanted) = (variant.to_string(), compact(&variant.to_string()));
    let found = names.iter().find(|name| **name == exact);
    found.or_else(|| names.iter().find(|name| compact(name) == wanted)).cloned()
}

pub(super) fn lacks_variant(variant: &Variant) -> Failure {
    Failure::Unsupported(format!(
        "does not offer the variant {variant}; if it plays that unasked, set assume_variant=true"
    ))
}
