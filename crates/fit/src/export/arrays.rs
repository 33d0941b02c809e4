//! Weights as arrays for another engine.

use berolina_engine::{Axis, Shape, Weights};

use super::language::{Bits, Language};

/// A source file with an array for each term, army and phase.
pub fn arrays(weights: &Weights, language: Language) -> String {
    let rest = match weights.is_tables() {
        true => "That is all: `weights export --evaluator` adds a function that does it.",
        false => {
            "The engine also scales EG down in drawish endings, and has rules for a bare king."
        }
    };
    let mut text = if language == Language::C { "#pragma once\n\n" } else { "" }.to_owned();
    text += &language.comment(&format!(
        "Weights for {}, in centipawns: MG with all pieces on the board, EG with none.\n\
         Add up White's and subtract Black's, whose pieces look up the mirrored square, `square ^ 56`.\n\
         The evaluation is (MG * phase + EG * (24 - phase)) / 24, where the phase counts 1 for each\n\
         knight and bishop, 2 for each rook and 4 for each queen, up to 24.\n{rest}",
        weights.variant()
    ));
    let (open, close) = language.brackets();
    for (army, pawn) in weights.armies().iter().enumerate() {
        let owner = if weights.armies().len() > 1 { pawn.name() } else { "" };
        for term in weights.terms() {
            text += "\n";
            text += &language.comment(&format!("{}\n{}", term.description(), order(term.shape())));
            let (mg, eg): (Vec<_>, Vec<_>) =
                weights.values(army, term).iter().map(|value| (value.mg, value.eg)).unzip();
            for (phase, values) in [("mg", mg), ("eg", eg)] {
                let name = [term.name(), owner, phase].into_iter().filter(|part| !part.is_empty());
                let name = name.collect::<Vec<_>>().join("_").replace('-', "_").to_uppercase();
                let rows = values.chunks(term.shape().width()).map(|row| {
                    format!(
                        "   {}\n",
                        row.iter().map(|value| format!(" {value:>4},")).collect::<String>()
                    )
                });
                let list = format!("{open}\n{}{close}", rows.collect::<String>());
                text += &language.constant(&name, Bits::Sixteen, &[values.len()], &list);
            }
        }
    }
    text
}

/// Words on the order of a term's values.
fn order(shape: Shape) -> String {
    let line = |way, axis: Axis| format!("{way}, {}: {}\n", axis.title(), axis.labels().join(", "));
    match shape {
        Shape::Board => "From a1, b1 to h8, seen from the army's own side.\n".to_owned(),
        Shape::List(axis) => line("Across", axis),
        Shape::Table { rows, columns } => line("Down", rows) + &line("Across", columns),
        _ => String::new(),
    }
}
