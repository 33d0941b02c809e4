//! The course of the games: their length, their endings, changes of lead, and what more search is
//! worth.

use berolina_report::{CategoryChart, Cell, Chart, Point, Report, Table, XyChart};

use super::{by_budget, ends, number_cell, plot, row_of, show, text};
use crate::Error;
use crate::balance::distinct;
use crate::balance::measure::{Analysis, LEAD, Sample, lead_in_pairs};

/// The lengths at which the share of games still in play is drawn.
const LENGTH_STEP: usize = 10;
const LONGEST_DRAWN: u32 = 300;

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    lengths(analysis, report)?;
    endings(analysis, report)?;
    report.page.heading("Lead changes and depth");
    lead_changes(&analysis.evidence.samples, report)?;
    doubling(&analysis.evidence.doubling, report)
}

fn lengths(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    let samples = &analysis.evidence.samples;
    let mut table = Table::new(["Variant", "Nodes", "Mean plies", "Shortest", "Median", "Longest"]);
    for sample in samples.iter().filter(|sample| !sample.games.is_empty()) {
        let mut plies: Vec<u32> = sample.games.iter().map(|game| game.plies).collect();
        plies.sort_unstable();
        let ranks =
            [0, (plies.len() - 1) / 2, plies.len() - 1].map(|rank| Cell::count(plies[rank].into()));
        table.row(row_of(sample, [number_cell(sample.mean_plies(), 1)].into_iter().chain(ranks)));
    }
    let mut survival =
        XyChart::new("Games still in play", "Plies", "Share of the games").percent_y();
    for sample in analysis.primaries() {
        let points = (0..=LONGEST_DRAWN).step_by(LENGTH_STEP).filter_map(|plies| {
            let share = sample.rate(|game| game.plies > plies);
            let (low, high) = ends(share);
            Some(Point::new(plies.into(), share?.value()).within(low, high))
        });
        survival = survival.line(&sample.variant.to_string(), points);
    }
    let mean =
        by_budget(CategoryChart::new("Mean game length", "Plies"), samples, Sample::mean_plies);
    report.page.heading("Game length and endings");
    report.page.paragraph("A ply is one side's move, and the opening's plies are included.");
    report.charts([("game-length", Chart::from(mean)), ("games-in-play", survival.into())])?;
    report.details("lengths", &table);
    Ok(())
}

fn endings(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    let samples = &analysis.evidence.samples;
    let mut reasons =
        distinct(samples.iter().flat_map(|sample| &sample.games).map(|game| game.ending.name()));
    reasons.sort_unstable();
    let share = |sample: &Sample, reason: &str| sample.rate(|game| game.ending.name() == reason);

    let mut table =
        Table::new(["Variant", "Nodes"].iter().chain(&reasons).map(|name| text::capitalized(name)));
    for sample in samples {
        table.row(row_of(sample, reasons.iter().map(|reason| Cell::share(share(sample, reason)))));
    }
    let mut chart = CategoryChart::new("How games end", "Share of the games").percent().bars();
    for sample in analysis.primaries() {
        for reason in &reasons {
            chart = plot(chart, reason, &sample.variant.to_string(), share(sample, reason));
        }
    }
    report.charts([("endings", chart)])?;
    report.details("endings", &table);
    Ok(())
}

fn lead_changes(samples: &[Sample], report: &mut Report) -> Result<(), Error> {
    if samples.iter().all(|sample| sample.lead_changes().is_none()) {
        report.page.paragraph(
            "Lead changes are left out, since the games do not record the players' scores.",
        );
        return Ok(());
    }
    let mut table = Table::new(["Variant", "Nodes", "Lead changes a game", "Games with any"]);
    for sample in samples {
        let any =
            sample.mean(|game| game.lead_changes.map(|changes| f64::from(changes > 0))).share();
        table.row(row_of(sample, [number_cell(sample.lead_changes(), 2), Cell::share(any)]));
    }
    report.page.paragraph(format!(
        "A side leads when two searches in a row give it {LEAD} centipawns or more. A \
         change of lead may be a swing in the game or an error of the engine, and each engine has \
         its own centipawn."
    ));
    let chart = CategoryChart::new("Lead changes", "Changes a game").include(0.0, 0.0);
    report.charts([("lead-changes", by_budget(chart, samples, Sample::lead_changes))])?;
    report.details("lead-changes", &table);
    Ok(())
}

fn doubling(samples: &[Sample], report: &mut Report) -> Result<(), Error> {
    let Some(first) = samples.first() else {
        report.page.paragraph(
            "The gain from doubling the search is left out, since no such games were played.",
        );
        return Ok(());
    };
    let mut chart = CategoryChart::new("Gain from doubling the search", "Elo").reference(0.0, "");
    let mut table = Table::new(["Variant", "Nodes", "Distinct pairs", "Elo of twice the nodes"]);
    for sample in samples {
        let (lead, pairs) = lead_in_pairs(sample);
        chart = plot(chart, &text::budget(sample.nodes), &sample.variant.to_string(), lead);
        table.row(row_of(sample, [Cell::count(pairs), number_cell(lead, 0)]));
    }
    report.page.subheading("Doubling the search").paragraph(format!(
        "The engine at {} played itself at half that, each opening with both colours. The more a \
         deeper search gains, the more the game rewards calculation. A dash means that the pairs \
         were too few or too much alike.",
        text::budget(first.nodes.map(|nodes| 2 * nodes)),
    ));
    report.charts([("doubling", chart)])?;
    show(
        report,
        "doubling",
        &table,
        &["Variant", "Elo of twice the nodes", "Nodes", "Distinct pairs"],
    );
    Ok(())
}
