//! What changed between two sets of weights for one variant.

use std::cmp::Reverse;
use std::fmt;

use berolina_engine::{SearchConstant, Term, Weights};
use berolina_report::{Cell, Table};
use berolina_rules::Color;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Difference {
    values: usize,
    changed: usize,
    /// The largest changes, largest first.
    changes: Vec<Change>,
    search: Vec<ConstantChange>,
    /// Whether each is tables, which equal values do not make equal to other weights.
    tables: (bool, bool),
    #[serde(skip)]
    two_armies: bool,
}

/// Each pair is the value before and after.
#[derive(Serialize)]
struct Change {
    army: String,
    term: &'static str,
    case: String,
    mg: (i16, i16),
    eg: (i16, i16),
}

#[derive(Serialize)]
struct ConstantChange {
    name: &'static str,
    value: (i32, i32),
}

fn step((before, after): (i16, i16)) -> i32 {
    i32::from(after) - i32::from(before)
}

impl Difference {
    pub(super) fn new(a: &Weights, b: &Weights, top: usize) -> Self {
        let mut changes = Vec::new();
        let armies_of_b = b.armies_for(a.variant().rules());
        for ((army, pawn), color) in a.armies().iter().enumerate().zip(Color::ALL) {
            for term in Term::all() {
                let pairs = a.values(army, term).iter().zip(b.values(armies_of_b[color], term));
                let differing = pairs.enumerate().filter(|(_, (old, new))| old != new);
                changes.extend(differing.map(|(case, (old, new))| Change {
                    army: pawn.name().to_owned(),
                    term: term.name(),
                    case: term.case_name(case),
                    mg: (old.mg, new.mg),
                    eg: (old.eg, new.eg),
                }));
            }
        }
        changes.sort_by_key(|change| Reverse(step(change.mg).abs() + step(change.eg).abs()));
        let changed = changes.len();
        changes.truncate(top);
        let search = SearchConstant::all()
            .map(|constant| ConstantChange {
                name: constant.name(),
                value: (a.constant(constant), b.constant(constant)),
            })
            .filter(|change| change.value.0 != change.value.1)
            .collect();
        Self {
            values: a.all_values().len(),
            changed,
            changes,
            search,
            tables: (a.is_tables(), b.is_tables()),
            two_armies: a.armies().len() > 1,
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} of {} weights differ", self.changed, self.values)?;
        if self.tables.0 != self.tables.1 {
            let which = if self.tables.0 { "first" } else { "second" };
            writeln!(
                f,
                "Only the {which} is tables, with no endgame scale and no rule for a bare king"
            )?;
        }
        let name = |change: &Change| {
            let army = if self.two_armies { &change.army[..] } else { "" };
            format!("{army} {} {}", change.term, change.case).trim().to_owned()
        };
        let mut table = Table::new(["", "middlegame", "to", "by", "endgame", "to", "by"]);
        for change in &self.changes {
            let numbers =
                [change.mg, change.eg].map(|pair| [pair.0.into(), pair.1.into(), step(pair)]);
            let cells = numbers.as_flattened().iter().map(|&number| Cell::number(number.into(), 0));
            table.row([Cell::text(name(change))].into_iter().chain(cells));
        }
        if !self.changes.is_empty() {
            write!(f, "\n{}", table.to_text())?;
        }
        if !self.search.is_empty() {
            writeln!(f, "\nSearch constants")?;
        }
        self.search.iter().try_for_each(|change| {
            writeln!(f, "{} {} -> {}", change.name, change.value.0, change.value.1)
        })
    }
}
