//! Writes a weights file for people to read: boards as boards, and tables with their labels.

use std::fmt::{self, Display, Formatter};

use super::file_order;
use crate::{Axis, SearchConstant, Shape, Term, Value, Weights};

impl Weights {
    /// The text of a weights file.
    pub fn to_toml(&self) -> String {
        File(self).to_string()
    }
}

struct File<'a>(&'a Weights);

impl Display for File<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let weights = self.0;
        writeln!(
            f,
            "# Weights for {}, in centipawns: mg with all pieces on the board,",
            weights.variant()
        )?;
        writeln!(f, "# eg with none. Each army sees the board from its own side, as White does.")?;
        let format = weights.kind.format(weights.variant.is_changed());
        writeln!(f, "format = {format}\nevaluator = {:?}", weights.kind.name())?;
        let changes: Vec<_> = weights.variant.changes().iter().map(|it| it.name()).collect();
        if !changes.is_empty() {
            writeln!(f, "changes = {changes:?}")?;
        }

        write!(f, "\n[origin]\n{}", toml::to_string(weights.origin()).map_err(|_| fmt::Error)?)?;
        writeln!(f, "\n[search]")?;
        for constant in SearchConstant::all() {
            let value = weights.constant(constant);
            if constant.is_always_stored() || value != constant.default_value() {
                writeln!(f, "{} = {value}", constant.name())?;
            }
        }
        for (army, pawn) in weights.armies().iter().enumerate() {
            write!(
                f,
                "\n[[army]]\n\n[army.pawn]\n{}",
                toml::to_string(pawn).map_err(|_| fmt::Error)?
            )?;
            for term in weights.terms() {
                write_term(f, term, weights.values(army, term))?;
            }
        }
        Ok(())
    }
}

fn write_term(f: &mut Formatter<'_>, term: Term, values: &[Value]) -> fmt::Result {
    writeln!(f, "\n# {}", term.description())?;
    if let Shape::List(columns) | Shape::Table { columns, .. } = term.shape() {
        writeln!(f, "# Across, {}: {}", columns.title(), across(columns))?;
    }
    writeln!(f, "[army.terms.{}]", term.name())?;
    let in_file_order = (0..values.len()).map(|index| values[file_order(term, index)]);
    write_list(f, "mg", term.shape(), in_file_order.clone().map(|value| value.mg).collect())?;
    write_list(f, "eg", term.shape(), in_file_order.map(|value| value.eg).collect())
}

fn across(axis: Axis) -> String {
    match axis.labels() {
        [first, _, _, _, _, _, .., last] => format!("{first} to {last}"),
        labels => labels.join(", "),
    }
}

fn write_list(f: &mut Formatter<'_>, key: &str, shape: Shape, numbers: Vec<i16>) -> fmt::Result {
    let row_labels: Vec<String> = match shape {
        Shape::Scalar | Shape::List(_) => return writeln!(f, "{key} = {numbers:?}"),
        Shape::Board => (1..=8).rev().map(|rank| format!("rank {rank}")).collect(),
        Shape::Table { rows, .. } => {
            rows.labels().iter().map(|label| format!("{}: {label}", rows.title())).collect()
        }
    };
    writeln!(f, "{key} = [")?;
    for (row, label) in numbers.chunks(shape.width()).zip(row_labels) {
        row.iter().try_for_each(|number| write!(f, " {number:>4},"))?;
        writeln!(f, "  # {label}")?;
    }
    writeln!(f, "]")
}
