//! The terms beyond material and squares.

use berolina_engine::{Axis, Family, Shape, Term};
use berolina_report::{CategoryChart, Cell, Chart, Page, Point, XyChart};

use super::army::{Army, Phase, readable};
use super::diagram::Illustrator;

pub(super) fn pawn_structure(page: &mut Page, armies: &[Army]) {
    page.heading("Pawn structure").paragraph(
        "Each term is shown in the case that matters most, with a smallest position in which it \
         counts for White. The man who earns it is ringed in red. Unorthodox pawns are drawn upside \
         down, and White's pawns step to the green dots. A king appears only where its square \
         matters. Terms overlap, so read a value together with the others that the same pawn earns.",
    );
    for army in armies {
        let terms = Term::all().filter(|term| term.family().is_pawn_structure());
        if armies.len() > 1 {
            page.subheading(format!("The {} army", army.pawn().name()));
        }
        let mut illustrator = Illustrator::new(army.weights, army.index);
        let mut table = army.table(&["Term", "Example"]);
        for term in terms.clone() {
            let cases = by_importance(army, term);
            let drawn = cases
                .iter()
                .find_map(|&case| Some((case, Cell::picture(illustrator.diagram(term, case)?))));
            let (case, picture) = drawn.unwrap_or((cases[0], Cell::text("")));
            let leading = [about(term, case), picture];
            table.row(leading.into_iter().chain(army.cells(term, case)));
        }
        page.table(&table).subheading(army.title("every case of the pawn terms"));
        every_case(page, army, terms);
    }
}

pub(super) fn others(page: &mut Page, armies: &[Army]) {
    page.heading("Other terms");
    let is_other = |term: &Term| {
        let family = term.family();
        term.shape() != Shape::Board && family != Family::Material && !family.is_pawn_structure()
    };
    for army in armies {
        let terms = army.weights.terms().filter(is_other);
        let mut table = army.table(&["Term"]);
        for term in terms.clone().filter(|term| term.shape() == Shape::Scalar) {
            table.row([about(term, 0)].into_iter().chain(army.cells(term, 0)));
        }
        if armies.len() > 1 {
            page.subheading(format!("The {} army", army.pawn().name()));
        }
        page.table(&table);
        every_case(page, army, terms);
    }
}

fn about(term: Term, case: usize) -> Cell {
    let name = match (readable(term.name()), term.case_name(case)) {
        (term, case) if case.is_empty() => term,
        (term, case) => format!("{term} ({case})"),
    };
    Cell::text(name).noted(term.description())
}

/// A term's cases, those that move the evaluation most coming first.
fn by_importance(army: &Army, term: Term) -> Vec<usize> {
    let importance = |case: usize| {
        let size: f64 =
            Phase::BOTH.iter().map(|phase| phase.of(army.values(term)[case]).abs()).sum();
        let frequency = army.support(term, case).map_or(1, |support| support.occurrences);
        (size + 1.0) * (frequency as f64).sqrt()
    };
    let mut cases: Vec<usize> = (0..term.slots().len()).collect();
    cases.sort_by(|&a, &b| importance(b).total_cmp(&importance(a)));
    cases
}

/// Charts, and then folded tables, of the terms that have several cases.
fn every_case(page: &mut Page, army: &Army, terms: impl Iterator<Item = Term> + Clone) {
    let terms = terms.filter(|term| term.shape() != Shape::Scalar);
    let mut charts: Vec<(bool, Chart)> = Vec::new();
    for term in terms.clone() {
        match curves(army, term) {
            Some(curves) => charts.extend(curves.into_iter().map(|chart| (false, chart.into()))),
            None => charts.push((true, rows(army, term).into())),
        }
    }
    charts.sort_by_key(|&(has_rows, _)| has_rows);
    page.charts(charts.into_iter().map(|(_, chart)| chart));

    for term in terms {
        let mut table = army.table(&["Case"]);
        for case in known_cases(army, term) {
            table.row([term.case_name(case).into()].into_iter().chain(army.cells(term, case)));
        }
        page.folded_table(format!("{}: {}", readable(term.name()), term.description()), &table);
    }
}

fn known_cases(army: &Army, term: Term) -> impl Iterator<Item = usize> {
    (0..term.slots().len()).filter(move |&case| army.is_known(term, case))
}

/// Lines along the term's last axis, if that is numeric.
fn curves(army: &Army, term: Term) -> Option<Vec<XyChart>> {
    let (Shape::List(columns) | Shape::Table { columns, .. }) = term.shape() else { return None };
    let xs = numbers(columns)?;
    let points = |row: usize, phase: Phase| {
        let cases = known_cases(army, term).filter(|case| case / xs.len() == row);
        let points = cases.map(|case| {
            let (value, (low, high)) = army.estimate(term, case, phase);
            Point::new(xs[case % xs.len()], value).within(low, high)
        });
        points.collect::<Vec<_>>()
    };
    let blank =
        |title| XyChart::new(title, readable(columns.title()), "Centipawns").horizontal(0.0, "");
    let Shape::Table { rows, .. } = term.shape() else {
        let mut chart = blank(army.title(term.name()));
        for phase in Phase::BOTH {
            chart = chart.line(phase.name(), points(0, phase));
        }
        return Some(vec![chart]);
    };
    let charts = Phase::BOTH.map(|phase| {
        let chart = blank(army.title(&format!("{}, {}", term.name(), phase.name())));
        rows.labels().iter().enumerate().fold(chart, |chart, (row, label)| {
            chart.line(&format!("{}: {label}", rows.title()), points(row, phase))
        })
    });
    Some(charts.into())
}

fn numbers(axis: Axis) -> Option<Vec<f64>> {
    axis.labels().iter().map(|label| label.trim_end_matches('+').parse().ok()).collect()
}

/// A row with error bars for each case.
fn rows(army: &Army, term: Term) -> CategoryChart {
    let axes = match term.shape() {
        Shape::List(axis) => vec![axis],
        Shape::Table { rows, columns } => vec![rows, columns],
        _ => Vec::new(),
    };
    // The axes are named once, in the title, to leave the rows' labels short.
    let titles: Vec<&str> = axes.iter().map(|axis| axis.title()).collect();
    let title = army.title(&format!("{}, by {}", term.name(), titles.join(" and ")));
    let mut chart = CategoryChart::new(title, "Centipawns").reference(0.0, "");
    for case in known_cases(army, term) {
        let unnamed = |name: String, title| name.replace(&format!("{title}: "), "");
        let label = titles.iter().fold(term.case_name(case), unnamed);
        for phase in Phase::BOTH {
            let (value, interval) = army.estimate(term, case, phase);
            chart = chart.estimate(&label, phase.name(), value, interval);
        }
    }
    chart
}
