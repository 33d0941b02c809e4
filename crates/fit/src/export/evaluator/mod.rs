//! Tables as one source file, with a function that evaluates a FEN as the engine does.

use berolina_engine::{Family, Term, Value, Weights};
use berolina_rules::{Color, Role, Variant};

use super::language::{Bits, Language};

const EXPLANATION: &str = "\
Each value is in centipawns, with all pieces on the board (MG) and with none (EG). Pieces are in
the order pawn, knight, bishop, rook, queen, king. A board is laid out as White sees it, from a8
to h1, as in a FEN. Black's pieces look up the mirrored square, `square ^ 56`.

    mg, eg     = material + squares + tempo for the side to move, White's less Black's
    phase      = the sum of PHASE over all pieces, at most 24
    evaluation = (mg * phase + eg * (24 - phase)) / 24, rounded towards zero

The evaluation is kept within 25000 of zero.";

/// Weights have terms or rules that an exported evaluator would leave out.
#[derive(Debug, thiserror::Error)]
#[error(
    "these weights are not tables, so a short evaluator cannot reproduce them. In the way are:{}{}\n  \
     the endgame scale, and the rules for a bare king\n\
     `berolina train --config tables` and `berolina tune GAMES --tables` make tables",
    if .0.is_empty() { "" } else { "\n  the terms " },
    .0.join(", ")
)]
pub struct NotTables(Vec<&'static str>);

/// Takes the middlegame or the endgame half of a value.
type Half = fn(&Value) -> i16;

/// A constant of the file. Each item of a nested one has a remark.
enum Array {
    Number(i16),
    Row(Vec<i16>),
    Board(Vec<i16>),
    Nested(Vec<(String, Array)>),
}

/// The source of an evaluator for `variant`, which the weights must fit.
pub fn evaluator(
    weights: &Weights,
    variant: &Variant,
    language: Language,
) -> Result<String, NotTables> {
    if !weights.is_tables() {
        let beyond =
            Term::all().filter(|&term| !term.family().is_in_tables() && weights.uses(term));
        return Err(NotTables(beyond.map(Term::name).collect()));
    }
    let mut about = format!("An evaluation for {variant}, from `berolina weights export`.\n\n");
    about += EXPLANATION;
    if weights.armies().len() > 1 {
        about +=
            "\n\nThe two armies have values of their own: index 0 is White's, and 1 is Black's.";
    }
    let mut text = language.comment(&about);
    if language == Language::C {
        text += "\n#include <string.h>\n";
    }

    text += &declare("PHASE", &Array::Row(vec![0, 1, 1, 2, 4, 0]), language);
    let families =
        [("MATERIAL", Family::Material), ("TEMPO", Family::Tempo), ("SQUARES", Family::Squares)];
    let halves: [(&str, Half); 2] = [("MG", |it| it.mg), ("EG", |it| it.eg)];
    for (name, family) in families {
        for (suffix, half) in halves {
            let of_army = |army| array(weights, army, family, half);
            let array = if weights.armies().len() > 1 {
                let armies = weights.armies_for(variant.rules());
                let remark = |color| format!("{color}: {}", variant.pawn(color).name());
                Array::Nested(
                    Color::ALL.map(|color| (remark(color), of_army(armies[color]))).into(),
                )
            } else {
                of_army(0)
            };
            text += &declare(&format!("{name}_{suffix}"), &array, language);
        }
    }

    let function = match language {
        Language::C => include_str!("evaluate.c.in"),
        Language::Rust => include_str!("evaluate.rs.in"),
        Language::Python => include_str!("evaluate.py.in"),
    };
    let side = if weights.armies().len() > 1 { "[side]" } else { "" };
    Ok(format!("{text}\n{}", function.replace("@SIDE@", side)))
}

fn array(weights: &Weights, army: usize, family: Family, half: Half) -> Array {
    let terms = Term::all().filter(|term| term.family() == family);
    let mut terms =
        terms.map(|term| weights.values(army, term).iter().map(half).collect::<Vec<_>>());
    match family {
        Family::Squares => {
            let board = |values: Vec<i16>| (0..64).map(|square| values[square ^ 56]).collect();
            let boards = Role::ALL.into_iter().zip(terms);
            Array::Nested(
                boards.map(|(role, it)| (role.name().into(), Array::Board(board(it)))).collect(),
            )
        }
        // The king has no value of its own.
        Family::Material => Array::Row(terms.flatten().chain([0]).collect()),
        _ => Array::Number(terms.next().map_or(0, |values| values[0])),
    }
}

fn declare(name: &str, array: &Array, language: Language) -> String {
    format!(
        "\n{}",
        language.constant(name, Bits::ThirtyTwo, &array.lengths(), &array.literal(language, 0))
    )
}

impl Array {
    fn lengths(&self) -> Vec<usize> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Row(numbers) | Self::Board(numbers) => vec![numbers.len()],
            Self::Nested(items) => [vec![items.len()], items[0].1.lengths()].concat(),
        }
    }

    fn literal(&self, language: Language, depth: usize) -> String {
        let (open, close) = language.brackets();
        let (outer, inner) = ("    ".repeat(depth), "    ".repeat(depth + 1));
        let lines: String = match self {
            Self::Number(number) => return number.to_string(),
            Self::Row(numbers) => {
                let numbers: Vec<_> = numbers.iter().map(i16::to_string).collect();
                return format!("{open}{}{close}", numbers.join(", "));
            }
            Self::Board(numbers) => {
                let ranks = numbers.chunks(8).zip((1..=8).rev()).map(|(row, rank)| {
                    let row: String = row.iter().map(|number| format!("{number:>4}, ")).collect();
                    format!("{inner}{row} {}", language.comment(&format!("rank {rank}")))
                });
                ranks.collect()
            }
            Self::Nested(items) => {
                let items = items.iter().map(|(remark, item)| {
                    let item = item.literal(language, depth + 1);
                    format!("{inner}{}{inner}{item},\n", language.comment(remark))
                });
                items.collect()
            }
        };
        format!("{open}\n{lines}{outer}{close}")
    }
}
