//! Reads a weights file.

use std::collections::BTreeMap;
use std::ops::Range;

use berolina_io::toml_text::{self, TomlError};
use berolina_rules::{Changes, Pawn};
use serde::Deserialize;
use toml::Spanned;

use super::{Kind, file_order, variant_of_armies};
use crate::{SearchConstant, Term, Value, Weights};

/// Read on its own first, so that a newer file is named as such and not by its first strange key.
#[derive(Deserialize)]
struct Header {
    format: Option<i64>,
    evaluator: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(rename = "evaluator")]
    _evaluator: String,
    #[serde(default)]
    changes: Changes,
    #[serde(default)]
    origin: BTreeMap<String, String>,
    #[serde(default)]
    search: BTreeMap<Spanned<String>, i32>,
    army: Vec<Army>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Army {
    pawn: Pawn,
    terms: BTreeMap<Spanned<String>, Phases>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Phases {
    mg: Spanned<Vec<i16>>,
    eg: Spanned<Vec<i16>>,
}

impl Weights {
    /// Reads a weights file. A missing constant has its default. A missing term is zero, and
    /// [`caution`](Weights::caution) says so.
    pub fn from_toml(text: &str) -> Result<Weights, TomlError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let fault = |span: Range<usize>, message| TomlError::at_offset(text, span.start, message);
        let kind = kind_in_header(text)?;
        let file: File = toml_text::parse(text)?;

        let pawns: Vec<Pawn> = file.army.iter().map(|army| army.pawn.clone()).collect();
        let variant = variant_of_armies(&pawns, file.changes)
            .map_err(|cause| TomlError::at_key(text, &["army"], cause))?;
        let mut weights = Weights { kind, origin: file.origin, ..Weights::zero(&variant) };

        for (name, &value) in &file.search {
            let known = SearchConstant::all().map(SearchConstant::name);
            let constant = SearchConstant::by_name(name.get_ref())
                .ok_or_else(|| fault(name.span(), unknown("search constant", name, known)))?;
            weights
                .set_constant(constant, value)
                .map_err(|error| fault(name.span(), error.to_string()))?;
        }
        for (index, army) in file.army.iter().enumerate() {
            for (name, Phases { mg, eg }) in &army.terms {
                let term = Term::by_name(name.get_ref()).ok_or_else(|| {
                    fault(name.span(), unknown("term", name, Term::all().map(Term::name)))
                })?;
                if !weights.terms().any(|known| known == term) {
                    let message =
                        format!("tables have only material, squares and tempo, not `{name}`");
                    return Err(fault(name.span(), message));
                }
                let size = term.shape().size();
                if let Some(wrong) = [mg, eg].into_iter().find(|list| list.get_ref().len() != size)
                {
                    let found = wrong.get_ref().len();
                    return Err(fault(
                        wrong.span(),
                        format!("`{name}` needs {size} values, not {found}"),
                    ));
                }
                for (at, (&mg, &eg)) in mg.get_ref().iter().zip(eg.get_ref()).enumerate() {
                    weights.values_mut(index, term)[file_order(term, at)] = Value { mg, eg };
                }
            }
        }
        let lacks = |army: &Army, term: Term| !army.terms.contains_key(term.name());
        let missing =
            weights.terms().filter(|&term| file.army.iter().any(|army| lacks(army, term)));
        weights.missing.0 = missing.collect();
        Ok(weights)
    }
}

fn kind_in_header(text: &str) -> Result<Kind, TomlError> {
    let header: Header = toml_text::parse(text)?;
    let fault = |key, message: String| TomlError::at_key(text, &[key], message);
    let Some(format) = header.format else {
        return Err(fault("format", "this is not a weights file: it has no `format` key".into()));
    };
    let named = Kind::ALL.into_iter().find(|kind| header.evaluator.as_deref() == Some(kind.name()));
    let has_format = |kind: Kind| [false, true].map(|it| kind.format(it)).contains(&format);
    match named {
        Some(kind) if has_format(kind) => Ok(kind),
        _ if Kind::ALL.into_iter().any(has_format) => {
            let known =
                Kind::ALL.map(|kind| format!("{:?} in format {}", kind.name(), kind.format(false)));
            let key = if named.is_some() { "format" } else { "evaluator" };
            let rule =
                format!("`evaluator` must be {}, or either in format 3", known.join(", or "));
            Err(fault(key, format!("the file has format {format}; {rule}")))
        }
        _ => {
            Err(fault("format", format!("the file has format {format}; this release reads 1 to 3")))
        }
    }
}

fn unknown<'a>(what: &str, name: &Spanned<String>, known: impl Iterator<Item = &'a str>) -> String {
    let nearest = toml_text::nearest(name.get_ref(), known).unwrap_or_default();
    format!("unknown {what} `{name}`; did you mean `{nearest}`?")
}
