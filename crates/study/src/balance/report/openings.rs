//! The variety of openings, and the score of each first move.

use berolina_report::prose::counted;
use berolina_report::{CategoryChart, Cell, Report, Table};
use berolina_rules::Move;

use super::{Origin, number_cell, plot, row_of, text};
use crate::Error;
use crate::balance::measure::{Analysis, Facts, LINE_PLIES, Sample, effective_lines};

pub(super) fn write(
    analysis: &Analysis,
    origin: &Origin,
    report: &mut Report,
) -> Result<(), Error> {
    report.page.heading("Openings");
    variety(analysis, report)?;
    first_moves(analysis, origin, report)
}

fn variety(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    let mut chart =
        CategoryChart::new("Opening variety", "Effective choices at each ply").include(0.0, 0.0);
    let mut table =
        Table::new(["Variant", "Nodes", "Plies", "Effective lines", "Effective choices a ply"]);
    for sample in analysis.primaries() {
        for plies in LINE_PLIES {
            let Some(lines) = effective_lines(sample, plies) else { continue };
            let choices = Some(lines.map(|lines| libm::pow(lines, 1.0 / plies as f64)));
            let span =
                if plies == 1 { "first ply".to_owned() } else { format!("first {plies} plies") };
            chart = plot(chart, &span, &sample.variant.to_string(), choices);
            table.row(row_of(
                sample,
                [Cell::count(plies as u64), number_cell(Some(lines), 1), number_cell(choices, 1)],
            ));
        }
    }
    if table.is_empty() {
        report.page.paragraph(
            "Opening variety is left out: it needs a good number of games from one start position.",
        );
        return Ok(());
    }
    report.page.paragraph(
        "The effective number of lines is one over the chance that two games begin \
         alike. It describes how these games were opened, so it compares variants only where one \
         rule opened them all.",
    );
    report.charts([("opening-variety", chart)])?;
    report.details("opening-variety", &table);
    Ok(())
}

fn first_moves(analysis: &Analysis, origin: &Origin, report: &mut Report) -> Result<(), Error> {
    let mut table =
        Table::new(["Variant", "Nodes", "First move", "Games", "White's score", "Share in play"]);
    let mut charts = Vec::new();
    for primary in analysis.primaries() {
        let assigned =
            analysis.evidence.first_moves.iter().find(|sample| sample.variant == primary.variant);
        let sample = assigned.unwrap_or(primary);
        let name = sample.variant.to_string();
        let mut chart =
            CategoryChart::new(format!("First moves in {name}"), "White's score").percent();
        let moves = moves_by_name(sample);
        for (san, mv) in &moves {
            let begins = |game: &Facts| game.line.first() == Some(mv);
            let scores = sample.mean(|game| begins(game).then(|| game.white_score()));
            chart = plot(chart, san, &name, scores.share());
            let figures = [Cell::share(scores.share()), Cell::share(primary.rate(begins))];
            table.row(row_of(
                sample,
                [Cell::text(san), Cell::count(scores.count())].into_iter().chain(figures),
            ));
        }
        charts.extend(
            (!moves.is_empty()).then(|| (format!("first-moves-{name}"), chart.reference(0.5, ""))),
        );
    }
    if charts.is_empty() {
        report
            .page
            .paragraph("First moves are left out, since the games do not share a start position.");
        return Ok(());
    }
    let source = match origin.design().filter(|_| !analysis.evidence.first_moves.is_empty()) {
        Some(design) => format!(
            "Every legal first move was assigned {}{}, and the rest of the opening was drawn as \
             usual.",
            counted(design.first_moves.games, "game"),
            text::at_budget(Some(design.first_moves.nodes)),
        ),
        None => "These are the first moves that occur in the games.".to_owned(),
    };
    report.page.subheading("The score of each first move").paragraph(format!(
        "{source} Among so many moves, the best and worst scores are partly luck, so \
         they are shown in alphabetical order and not ranked."
    ));
    report.charts(charts)?;
    report.data("first-moves", &table);
    Ok(())
}

/// The first moves that occur, if all the games have one start.
fn moves_by_name(sample: &Sample) -> Vec<(String, Move)> {
    let Some(start) = sample.common_start() else { return Vec::new() };
    let occurs = |mv: &Move| sample.games.iter().any(|game| game.line.first() == Some(mv));
    let mut moves: Vec<_> =
        start.legal_moves().iter().copied().filter(occurs).map(|mv| (start.san(mv), mv)).collect();
    moves.sort_by(|a, b| a.0.cmp(&b.0));
    moves
}
