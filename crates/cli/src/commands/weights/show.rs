//! Weights as text, with each term's middlegame and endgame values side by side.

use berolina_engine::{Shape, Term, Weights};

/// A list longer than this runs down the page.
const LONGEST_ROW: usize = 6;

pub(super) fn text(weights: &Weights) -> String {
    let mut lines = vec![format!("Weights for {}, in centipawns", weights.variant())];
    lines.extend(weights.origin().iter().map(|(key, value)| format!("  {key}: {value}")));
    for (army, pawn) in weights.armies().iter().enumerate() {
        if weights.armies().len() > 1 {
            lines.push(format!("\n== The {} army ==", pawn.name()));
        }
        for term in Term::all() {
            let (name, family) = (term.name(), term.family().name());
            lines.push(format!("\n{name} (family {family}): {}", term.description()));
            lines.extend(grid(weights, army, term));
        }
    }
    lines.join("\n")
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
    let margin = rows.iter().map(|(label, _)| label.len()).fold(corner.len(), usize::max);
    let width = columns.iter().map(|label| label.len() + 1).fold(5, usize::max);
    let half = (width * columns.len()).max("middlegame".len() + 1);
    let line =
        |label: &str, mg: &str, eg: &str| format!("  {label:<margin$}{mg:>half$}  |{eg:>half$}");
    let across =
        |cells: Vec<String>| cells.iter().map(|cell| format!("{cell:>width$}")).collect::<String>();

    let mut lines = vec![line("", "middlegame", "endgame")];
    if columns.len() > 1 {
        lines.push(line(&corner, &across(columns.clone()), &across(columns.clone())));
    }
    for (label, first) in rows {
        let values = &weights.values(army, term)[first..][..columns.len()];
        let (mg, eg) =
            values.iter().map(|value| (value.mg.to_string(), value.eg.to_string())).unzip();
        lines.push(line(&label, &across(mg), &across(eg)));
    }
    lines
}
