//! Weights as arrays for another engine.

use berolina_engine::{Axis, SearchConstant, Shape, Term, Weights};
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    Json,
    C,
    Rust,
}

pub(super) fn text(weights: &Weights, format: Format) -> String {
    match format {
        Format::Json => format!("{:#}", json(weights)),
        Format::C => source(weights, "#pragma once\n\n", |name, len, rows| {
            format!("static const short {name}[{len}] = {{\n{rows}}};\n")
        }),
        Format::Rust => source(weights, "", |name, len, rows| {
            format!("#[rustfmt::skip]\npub const {name}: [i16; {len}] = [\n{rows}];\n")
        }),
    }
}

pub(super) fn json(weights: &Weights) -> Value {
    let armies = weights.armies().iter().enumerate().map(|(army, pawn)| {
        let terms = Term::all().map(|term| {
            let (mg, eg) = halves(weights, army, term);
            let cases: Vec<String> = (0..mg.len()).map(|case| term.case_name(case)).collect();
            let (family, description) = (term.family().name(), term.description());
            let entry = json!({ "family": family, "description": description, "cases": cases, "mg": mg, "eg": eg });
            (term.name().to_owned(), entry)
        });
        json!({ "pawn": pawn, "terms": terms.collect::<Map<_, _>>() })
    });
    let search = SearchConstant::all()
        .map(|constant| (constant.name().to_owned(), weights.constant(constant).into()));
    json!({
        "variant": weights.variant().to_string(),
        "origin": weights.origin(),
        "armies": armies.collect::<Vec<_>>(),
        "search": search.collect::<Map<_, _>>(),
    })
}

fn halves(weights: &Weights, army: usize, term: Term) -> (Vec<i16>, Vec<i16>) {
    weights.values(army, term).iter().map(|value| (value.mg, value.eg)).unzip()
}

/// A source file in which `declare` makes an array from its name, length and rows.
fn source(weights: &Weights, preamble: &str, declare: fn(&str, usize, &str) -> String) -> String {
    let mut text = format!(
        "{preamble}// Weights for {}, in centipawns: MG with all pieces on the board, EG with none.\n",
        weights.variant()
    );
    for (army, pawn) in weights.armies().iter().enumerate() {
        let owner = if weights.armies().len() > 1 { pawn.name() } else { "" };
        for term in Term::all() {
            text += &format!("\n// {}\n{}", term.description(), order(term.shape()));
            let (mg, eg) = halves(weights, army, term);
            for (phase, values) in [("mg", mg), ("eg", eg)] {
                let name = [term.name(), owner, phase].into_iter().filter(|part| !part.is_empty());
                let name = name.collect::<Vec<_>>().join("_").replace('-', "_").to_uppercase();
                let rows = values.chunks(term.shape().width()).map(|row| {
                    format!(
                        "   {}\n",
                        row.iter().map(|value| format!(" {value:>4},")).collect::<String>()
                    )
                });
                text += &declare(&name, values.len(), &rows.collect::<String>());
            }
        }
    }
    text
}

/// A comment on the order of a term's values.
fn order(shape: Shape) -> String {
    let line =
        |way, axis: Axis| format!("// {way}, {}: {}\n", axis.title(), axis.labels().join(", "));
    match shape {
        Shape::Board => "// From a1, b1 to h8, seen from the army's own side.\n".to_owned(),
        Shape::List(axis) => line("Across", axis),
        Shape::Table { rows, columns } => line("Down", rows) + &line("Across", columns),
        _ => String::new(),
    }
}
