//! Piece values and piece-square tables.

use berolina_engine::{Shape, Term, Value};
use berolina_report::{Cell, HeatMap, Page};
use berolina_rules::Role;

use super::army::{Army, Phase, readable};
use crate::linear::values::material;

pub(super) fn values(page: &mut Page, armies: &[Army]) {
    let rest = match armies[0].weights.is_tables() {
        true => "",
        false => {
            " Terms that only some pieces earn, such as threats or pawns on a bishop's colour, \
             come on top of it."
        }
    };
    page.heading("Piece values").paragraph(format!(
        "The tuner centres every table that counts once for each piece, so each value is that of a \
         piece on an average square of the games.{rest}"
    ));
    for army in armies {
        let worth = |case: usize| {
            Phase::BOTH.map(|phase| phase.of(army.values(material())[case])).iter().sum::<f64>()
        };
        let mut table = army.table(&["Piece", "Pawns, at half phase"]);
        for case in 0..material().slots().len() {
            let leading = [
                Cell::text(readable(Role::ALL[case].name())),
                Cell::number(worth(case) / worth(0), 2),
            ];
            table.row(leading.into_iter().chain(army.cells(material(), case)));
        }
        if armies.len() > 1 {
            page.subheading(format!("The {} army", army.pawn().name()));
        }
        page.table(&table);
    }
}

pub(super) fn squares(page: &mut Page, armies: &[Army]) {
    let beside = match armies[0].orthodox(material()) {
        Some(_) => " Those marked orthodox are the shipped weights for chess.",
        None => "",
    };
    page.heading("Piece-square tables").paragraph(format!(
        "Centipawns added for each square, seen from White's side: blue is good and red is bad. \
         The maps of one piece share a scale.{beside}"
    ));
    for term in Term::all().filter(|term| term.shape() == Shape::Board) {
        let subject = term.once_for_each().map_or(term.name(), Role::name);
        page.subheading(readable(term.name()));
        for army in armies {
            let own = (army.pawn().name(), army.values(term));
            let tables = [Some(own), army.orthodox(term).map(|values| ("orthodox", values))];
            let all = tables.iter().flatten().flat_map(|(_, values)| *values);
            let limit = all.map(|value| value.mg.unsigned_abs().max(value.eg.unsigned_abs())).max();
            let maps = Phase::BOTH.into_iter().flat_map(|phase| {
                tables.into_iter().flatten().map(move |(name, values)| {
                    let title = format!("{}, {}: {name}", readable(subject), phase.name());
                    heat_map(title, term, values, phase).limit(f64::from(limit.unwrap_or(0)))
                })
            });
            page.charts(maps);
        }
    }
}

fn heat_map(title: String, term: Term, values: &[Value], phase: Phase) -> HeatMap {
    let reachable = |square| term.once_for_each() != Some(Role::Pawn) || (8..56).contains(&square);
    let value = |square| if reachable(square) { phase.of(values[square]) } else { f64::NAN };
    HeatMap::new(title, std::array::from_fn(value))
}
