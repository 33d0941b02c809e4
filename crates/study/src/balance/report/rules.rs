//! White's score under each opening rule.

use berolina_report::{CategoryChart, Cell, Report, Table};
use berolina_rules::Variant;

use super::{plot, row_of, show, text};
use crate::Error;
use crate::balance::measure::{Analysis, Balance, Sample};
use crate::balance::opening::brief;

const RULE: &str = "Opening rule";

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    let (evidence, margin) = (&analysis.evidence, analysis.margin);
    if !evidence.samples.iter().any(has_several) {
        return Ok(());
    }
    let mut chart = CategoryChart::new("White's score by opening rule", "Share of the points")
        .percent()
        .reference(0.5 - margin, "margin")
        .reference(0.5 + margin, "margin");
    for sample in analysis.primaries().filter(|sample| has_several(sample)) {
        for (rule, points) in brief(&sample.rules).into_iter().zip(sample.points_by_rule()) {
            chart = plot(chart, rule, &sample.variant.to_string(), points.share());
        }
    }
    report.page.subheading("The opening rules").paragraph(
        "The way in which games are opened can move White's score, so several rules took turns. A \
         verdict is given only where every rule gives it alone. The other figures pool the rules, and \
         their intervals do not allow for the choice of rules. The chart shows the primary budget.",
    );
    report.charts([("opening-rules", chart)])?;
    write_table(analysis, report);
    Ok(())
}

pub(super) fn write_table(analysis: &Analysis, report: &mut Report) {
    let (evidence, margin) = (&analysis.evidence, analysis.margin);
    let mut columns = vec!["Variant", "Nodes", RULE, "White's score", "Verdict", "Games", "Engine"];
    let mut table = Table::new(columns.iter().copied());
    for (engine, samples) in [(1, &evidence.samples), (2, &evidence.replication)] {
        for sample in samples {
            let figures = sample.points_by_rule().zip(Balance::by_rule(sample, margin));
            for (rule, (points, balance)) in brief(&sample.rules).into_iter().zip(figures) {
                let cells = [rule.into(), Cell::share(points.share()), balance.name().into()];
                let counts = [points.count(), engine].map(Cell::count);
                table.row(row_of(sample, cells.into_iter().chain(counts)));
            }
        }
    }
    columns.retain(|&column| column != "Engine" || !evidence.replication.is_empty());
    show(report, "opening-rules", &table, &columns);
}

/// White's score in one variant, with a row for each rule and a column for each budget.
pub(super) fn overview(analysis: &Analysis, variant: &Variant) -> Option<Table> {
    let samples = analysis.evidence.budgets_of(variant);
    let rules = brief(&samples.clone().next().filter(|sample| has_several(sample))?.rules);
    let budgets = samples.clone().map(|sample| text::budget(sample.nodes));
    let mut table = Table::new([format!("White's score in {variant}")].into_iter().chain(budgets));
    for (place, rule) in rules.into_iter().enumerate() {
        let score = |sample: &Sample| {
            Cell::share(sample.points_by_rule().nth(place).and_then(|it| it.share()))
        };
        table.row([Cell::text(rule)].into_iter().chain(samples.clone().map(score)));
    }
    Some(table)
}

/// `, and from 51.0% to 57.2% by opening rule`, if several have games.
pub(super) fn spread(sample: &Sample) -> Option<String> {
    let scores = sample.points_by_rule().filter_map(|points| Some(100.0 * points.share()?.value()));
    let mut scores: Vec<_> = scores.collect();
    scores.sort_by(f64::total_cmp);
    let [low, .., high] = scores[..] else { return None };
    Some(format!(", and from {low:.1}% to {high:.1}% by opening rule"))
}

fn has_several(sample: &Sample) -> bool {
    sample.rules.len() > 1
}
