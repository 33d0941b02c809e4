//! Weights as JSON, and as text with each term's middlegame and endgame values side by side.

use berolina_engine::{Network, SearchConstant, Shape, Term, Value, Weights};
use berolina_report::{Cell, Table};
use serde_json::{Map, json};

/// A list longer than this runs down the page.
const LONGEST_ROW: usize = 6;

pub(super) fn text(weights: &Weights) -> String {
    let kind = if weights.is_tables() { "Tables" } else { "Weights" };
    let mut lines = vec![format!("{kind} for {}, in centipawns", weights.variant())];
    lines.extend(weights.origin().iter().map(|(key, value)| format!("  {key}: {value}")));
    for (army, pawn) in weights.armies().iter().enumerate() {
        if weights.armies().len() > 1 {
            lines.push(format!("\n== The {} army ==", pawn.name()));
        }
        for term in weights.terms() {
            let (name, family) = (term.name(), term.family().name());
            lines.push(format!("\n{name} (family {family}): {}", term.description()));
            lines.extend(grid(weights, army, term));
        }
    }
    lines.join("\n")
}

pub(super) fn json(weights: &Weights) -> serde_json::Value {
    let armies = weights.armies().iter().enumerate().map(|(army, pawn)| {
        let terms = weights.terms().map(|term| {
            let (mg, eg): (Vec<_>, Vec<_>) =
 weights.values(army, term).iter().map(|value| (value.mg, value.eg)).unzip();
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
        "evaluator": if weights.is_tables() { "tables" } else { "linear" },
        "origin": weights.origin(),
        "armies": armies.collect::<Vec<_>>(),
        "search": search.collect::<Map<_, _>>(),
    })
}

/// A network's values mean nothing one by one, so only its size and origin are shown.
pub(super) fn network_text(network: &Network) -> String {
    let (variant, hidden) = (network.variant(), network.layout().hidden());
    let base = if network.base().is_some() { ", added to linear weights" } else { "" };
    let mut lines = vec![format!("A network for {variant}, with {hidden} hidden units{base}")];
    lines.extend(network.origin().iter().map(|(key, value)| format!("  {key}: {value}")));
    lines.push("It has no terms or tables to show.".to_owned());
    lines.join("\n")
}

pub(super) fn network_json(network: &Network) -> serde_json::Value {
    json!({
        "variant": network.variant().to_string(),
        "evaluator": "network",
        "origin": network.origin(),
        "hidden": network.layout().hidden(),
    })
}

/// Row labels with the index of each row's first value, and column labels.
fn layout(shape: Shape) -> (Vec<(String, usize)>, Vec<String>) {
    let strings = |labels: &[&str]| labels.iter().map(ToString::to_string).collect();
    let down = |axis: berolina_engine::Axis, step: usize| {
        let labels = axis.labels().iter().map(|label| format!("{}: {label}", axis.title()));
        labels.zip((0..).step_by(step)).collect()
    };
    match shape {
        Shape::Board => (
            (0..8).rev().map(|rank| ((rank + 1).to_string(), 8 * rank)).collect(),
            ('a'..='h').map(String::from).collect(),
        ),
        Shape::Table { rows, columns } => (down(rows, shape.width()), strings(columns.labels())),
        Shape::List(axis) if shape.size() > LONGEST_ROW => (down(axis, 1), vec![String::new()]),
        Shape::List(axis) => (vec![(format!("by {}", axis.title()), 0)], strings(axis.labels())),
        _ => (vec![(String::new(), 0)], vec![String::new(); shape.size()]),
    }
}

fn grid(weights: &Weights, army: usize, term: Term) -> Vec<String> {
    let (rows, columns) = layout(term.shape());
    let corner = match term.shape() {
        Shape::Table { columns, .. } => format!("by {}", columns.title()),
        _ => String::new(),
    };
    let line = |label, mg, eg| [vec![label], mg, vec!["|".to_owned()], eg].concat();
    let mut table = Table::new(match columns.len() {
        1 => line(corner, vec!["middlegame".into()], vec!["endgame".into()]),
        _ => line(corner, columns.clone(), columns.clone()),
    });
    for (label, first) in rows {
        let values = &weights.values(army, term)[first..][..columns.len()];
        let half =
            |of: fn(&Value) -> i16| values.iter().map(move |it| Cell::number(of(it).into(), 0));
        let cells = [Cell::text(label)].into_iter().chain(half(|it| it.mg));
        table.row(cells.chain([Cell::text("|")]).chain(half(|it| it.eg)));
    }
    let heading = if columns.len() == 1 { "" } else { "middlegame | endgame\n" };
    (heading.to_owned() + &table.to_text()).lines().map(|line| format!("  {line}")).collect()
}
