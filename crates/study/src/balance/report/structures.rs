//! What each pawn structure is worth in games, with its diagram, beside orthodox chess.

use berolina_engine::Weights;
use berolina_fit::linear::report::Illustrator;
use berolina_report::prose::series;
use berolina_report::{CategoryChart, Cell, Report, Table};
use berolina_rules::Variant;
use berolina_stats::{Estimate, holm};

use super::{number_cell, plot, text};
use crate::Error;
use crate::balance::measure::{Analysis, Effect, Structures};

/// A finding names this many structures at most.
const MOST_NAMED: usize = 3;

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    report.page.heading("Pawn structures");
    let measured: Vec<_> = analysis.structures.iter().filter(|it| !it.is_empty()).collect();
    if measured.is_empty() {
        report.page.paragraph(
            "Pawn structures are left out. They need like armies, and a good number of decisive games \
             that pass through positions with equal material.",
        );
        return Ok(());
    }
    report.page.paragraph(
        "Each figure is the change in a side's expected score, in percentage points from a level game, \
         when it has one more of a structure than its opponent. Only quiet positions in which both \
         sides have the same men are used, and the phase is held equal too. The players choose their \
         structures, so these are associations: a side that is doing well may also get better pawns.",
    );
    report.page.list(findings(analysis));
    let (control, subjects) = split(analysis);
    for (place, subject) in subjects.into_iter().enumerate() {
        let table = illustrated(subject, control);
        match place {
            0 => report.page.table(&table),
            _ => report.page.folded_table(format!("The structures of {}", subject.variant), &table),
        };
    }
    report.page.caption(
        "In the diagrams White has the structure. The ring marks the man who earns it, dots mark where \
         White's pawns step, and unorthodox pawns are upside down. A dash means that a structure was too \
         rare, or decided every game in which it arose.",
    );

    let mut chart = CategoryChart::new("Pawn structures in games", "Points of expected score")
        .reference(0.0, "");
    let mut table = Table::new([
        "Structure",
        "Variant",
        "Change in score",
        "Other structures equal",
        "First half",
        "Second half",
        "Games",
        "Term",
    ]);
    for Structures { variant, effects } in measured {
        for Effect { pattern, games, score, by_half: [early, late], adjusted } in effects {
            chart = plot(chart, pattern.name, &variant.to_string(), in_points(*score));
            let names = [pattern.name, &variant.to_string()].map(Cell::text);
            let figures = [score, adjusted, early, late].map(|change| Cell::share(*change));
            table.row(
                names.into_iter().chain(figures).chain([Cell::count(*games), pattern.term.into()]),
            );
        }
    }
    report.charts([("pawn-structures", chart)])?;
    report.page.paragraph(
        "Structures overlap: a passed pawn also has a free path, for example. So the figures below give \
         each one's worth with all the others held equal as well. They also give it for each half of the \
         game, where the second half begins when the phase has fallen to 12.",
    );
    report.details("pawn-structures", &table);
    Ok(())
}

/// The control, and the variants to set beside it. A control with nothing beside it stands alone.
fn split(analysis: &Analysis) -> (Option<&Structures>, Vec<&Structures>) {
    let measured = analysis.structures.iter().filter(|it| !it.is_empty());
    let (control, others): (Vec<_>, Vec<_>) =
        measured.partition(|it| it.variant == Variant::chess());
    if others.is_empty() { (None, control) } else { (control.first().copied(), others) }
}

fn illustrated(subject: &Structures, control: Option<&Structures>) -> Table {
    let shown: Vec<&Structures> = [subject].into_iter().chain(control).collect();
    let mut columns = vec!["Structure".to_owned()];
    columns.extend(shown.iter().map(|it| it.variant.to_string()));
    columns.extend(shown.iter().map(|it| format!("In {}", it.variant)));
    columns.extend(control.map(|_| "Difference".to_owned()));
    let mut table = Table::new(columns);

    let mut illustrators: Vec<_> =
        shown.iter().map(|it| Illustrator::new(&Weights::material(&it.variant), 0)).collect();
    for (place, Effect { pattern, .. }) in subject.effects.iter().enumerate() {
        let (term, case) = pattern.example();
        let mut row = vec![Cell::text(text::capitalized(pattern.name)).noted(pattern.meaning)];
        row.extend(shown.iter().map(|it| number_cell(in_points(it.effects[place].score), 1)));
        row.extend(
            illustrators
                .iter_mut()
                .map(|it| it.diagram(term, case).map_or("".into(), Cell::picture)),
        );
        row.extend(
            control.map(|control| number_cell(in_points(difference(subject, control, place)), 1)),
        );
        table.row(row);
    }
    table
}

fn difference(subject: &Structures, control: &Structures, place: usize) -> Option<Estimate> {
    Some(subject.effects[place].score?.minus(&control.effects[place].score?))
}

fn in_points(change: Option<Estimate>) -> Option<Estimate> {
    change.map(|change| change.map(|share| 100.0 * share))
}

/// For each variant, the structures that matter most, and those that differ most from chess.
pub(super) fn findings(analysis: &Analysis) -> Vec<String> {
    let (control, subjects) = split(analysis);
    let finding = |subject: &Structures| {
        let own = clearest(subject, |place| subject.effects[place].score).map(|list| {
            format!(
                "At equal material in {}, the structures that changed the score most were {list}.",
                subject.variant
            )
        });
        let gaps = control
            .and_then(|control| clearest(subject, |place| difference(subject, control, place)))
            .map(|list| {
                format!(
                    "The worth of a structure in {} differed most from chess for {list}.",
                    subject.variant
                )
            });
        [own, gaps].into_iter().flatten()
    };
    subjects.into_iter().flat_map(finding).collect()
}

/// The largest figures among those that stay clear after Holm's correction.
fn clearest(subject: &Structures, figure: impl Fn(usize) -> Option<Estimate>) -> Option<String> {
    let named = subject.effects.iter().enumerate().filter_map(|(place, effect)| {
        let figure = figure(place)?;
        Some(((effect.pattern.name, figure), figure.p_value()?))
    });
    let (named, p_values): (Vec<_>, Vec<_>) = named.unzip();
    let mut clear: Vec<_> =
        named.into_iter().zip(holm(&p_values)).filter(|&(_, p)| p < 0.05).map(|it| it.0).collect();
    clear.sort_by(|(_, a), (_, b)| b.value().abs().total_cmp(&a.value().abs()));
    let largest = clear.into_iter().take(MOST_NAMED);
    Some(series(largest.map(|(name, it)| format!("the {name} at {}", text::points(it)))))
        .filter(|it| !it.is_empty())
}
