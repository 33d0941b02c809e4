//! One army's values, with their intervals and their orthodox counterparts.

use berolina_engine::{Term, Value, Weights};
use berolina_report::{Cell, Table};
use berolina_rules::{Pawn, Variant};

use crate::linear::evidence::{Evidence, Support};

#[derive(Clone, Copy)]
pub(super) enum Phase {
    Middlegame,
    Endgame,
}

impl Phase {
    pub(super) const BOTH: [Self; 2] = [Self::Middlegame, Self::Endgame];

    pub(super) fn name(self) -> &'static str {
        self.pick("middlegame", "endgame")
    }

    pub(super) fn of(self, value: Value) -> f64 {
        f64::from(self.pick(value.mg, value.eg))
    }

    fn pick<T>(self, middlegame: T, endgame: T) -> T {
        match self {
            Self::Middlegame => middlegame,
            Self::Endgame => endgame,
        }
    }
}

pub(super) struct Army<'a> {
    pub(super) weights: &'a Weights,
    pub(super) index: usize,
    evidence: Option<&'a Evidence>,
    /// Absent if the weights are themselves for orthodox chess, or are tables, whose values also stand
    /// in for the terms that they lack.
    orthodox: Option<Weights>,
}

impl<'a> Army<'a> {
    pub(super) fn all(weights: &'a Weights, evidence: Option<&'a Evidence>) -> Vec<Self> {
        let orthodox = (!weights.is_tables() && !weights.fits(&Variant::chess()))
            .then(|| Weights::builtin(&Variant::chess()));
        let army = |index| Self { weights, index, evidence, orthodox: orthodox.clone() };
        (0..weights.armies().len()).map(army).collect()
    }

    pub(super) fn pawn(&self) -> &Pawn {
        &self.weights.armies()[self.index]
    }

    /// A title that names the army if there are two.
    pub(super) fn title(&self, subject: &str) -> String {
        match self.weights.armies().len() {
            1 => readable(subject),
            _ => format!("{} ({})", readable(subject), self.pawn().name()),
        }
    }

    pub(super) fn values(&self, term: Term) -> &[Value] {
        self.weights.values(self.index, term)
    }

    pub(super) fn orthodox(&self, term: Term) -> Option<&[Value]> {
        self.orthodox.as_ref().map(|weights| weights.values(0, term))
    }

    pub(super) fn support(&self, term: Term, case: usize) -> Option<Support> {
        self.evidence?.support(self.index, term, case)
    }

    /// Whether a value means something: it was seen in the games, or someone has set it.
    pub(super) fn is_known(&self, term: Term, case: usize) -> bool {
        self.values(term)[case] != Value::default()
            || self.support(term, case).is_some_and(|support| support.occurrences > 0)
    }

    /// A value and its interval, whose ends are NaN if it has none.
    pub(super) fn estimate(&self, term: Term, case: usize, phase: Phase) -> (f64, (f64, f64)) {
        let value = phase.of(self.values(term)[case]);
        let margins = self.support(term, case).and_then(|support| support.margins);
        let margin = margins.map_or(f64::NAN, |(mg, eg)| f64::from(phase.pick(mg, eg)));
        (value, (value - margin, value + margin))
    }

    /// A table whose `leading` columns are followed by those of [`Army::cells`].
    pub(super) fn table(&self, leading: &[&str]) -> Table {
        let mut columns = [leading, &["Middlegame", "Endgame"]].concat();
        if self.evidence.is_some() {
            columns.extend(["Per 100 positions", "Games"]);
        }
        if self.orthodox.is_some() {
            columns.extend(["Orthodox middlegame", "Orthodox endgame"]);
        }
        Table::new(columns)
    }

    /// What the columns of [`Army::table`] mean.
    pub(super) fn definitions(&self) -> Vec<(&'static str, &'static str)> {
        let mut columns = vec![(
            "Middlegame, Endgame",
            "the value in centipawns with all pieces on the board, and with none. A position gets a \
             blend of the two.",
        )];
        if self.evidence.is_some() {
            columns
                .push(("Per 100 positions", "how often the term counted in the fitted positions."));
            columns.push(("Games", "the number of games in which it counted."));
        }
        if self.orthodox.is_some() {
            columns.push(("Orthodox", "the same term in the shipped weights for chess."));
        }
        columns
    }

    pub(super) fn cells(&self, term: Term, case: usize) -> Vec<Cell> {
        let estimates = Phase::BOTH.map(|phase| self.estimate(term, case, phase));
        let mut cells =
            estimates.map(|(value, (low, high))| Cell::number(value, 0).within(low, high)).to_vec();
        if let Some(evidence) = self.evidence {
            let support = self.support(term, case);
            let rate =
                |support: Support| 100.0 * support.occurrences as f64 / evidence.positions as f64;
            cells.push(Cell::number(support.map_or(f64::NAN, rate), 1));
            cells.push(Cell::count(support.map_or(0, |support| support.games)));
        }
        if let Some(orthodox) = self.orthodox(term) {
            cells.extend(Phase::BOTH.map(|phase| Cell::number(phase.of(orthodox[case]), 0)));
        }
        cells
    }
}

/// `free_path` as "Free path".
pub(super) fn readable(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
