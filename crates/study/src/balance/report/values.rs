//! Piece values, from ordinary play and from games at odds.

use berolina_report::prose::series;
use berolina_report::{CategoryChart, Cell, Report, Table};

use super::{exploratory, number_cell, phases, plot, show};
use crate::Error;
use crate::balance::measure::{Analysis, PieceValues, Worth};

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    report.page.heading("Piece values").paragraph(
        "The result of each game, with a draw as half a point, is regressed on the material in its \
         quiet positions. Each set of material counts once in a game, and the errors are taken between \
         games. Where the armies differ, the unit is the second-named pawn.",
    );
    report
        .page
        .list(analysis.values.iter().filter_map(|it| exploratory::piece_values(analysis, it)));
    let mut table = Table::new(["Armies", "Games from", "Games", "Piece", "Elo", "Pawns"]);
    draw(&analysis.values, "play", &mut table, report)?;
    phases::by_phase(analysis, report)?;
    phases::by_rank(analysis, report)?;

    if analysis.odds_values.is_empty() {
        report.page.paragraph(
            "These are associations: a side that is behind in material often has something for it. \
             No games at assigned odds were played to check them.",
        );
    } else {
        report.page.subheading("The check: games at material odds").paragraph(
            "In ordinary play the players choose their material, so the values above are \
             associations. Here men were taken off the usual start by lot, and the result is \
             regressed on what was taken. That measures cause, but only at the start, where a \
             missing pawn also opens lines and has all game to be made good.",
        );
        draw(&analysis.odds_values, "odds", &mut table, report)?;
        phases::against_odds(analysis, report);
        phases::by_file(analysis, report)?;
    }
    if !table.is_empty() {
        report.page.subheading("The values over the whole game");
        show(
            report,
            "piece-values",
            &table,
            &["Armies", "Piece", "Elo", "Pawns", "Games from", "Games"],
        );
        report.page.caption(
            "A piece is left out if it was seldom out of balance, or decided every game in which \
             it was. Values in pawns are left out unless the pawn itself is clearly worth \
             something.",
        );
    }
    Ok(())
}

fn draw(
    all: &[PieceValues],
    source: &str,
    table: &mut Table,
    report: &mut Report,
) -> Result<(), Error> {
    let title = |unit: &str| format!("Piece values from {source}, in {unit}");
    let mut in_pawns = CategoryChart::new(title("pawns"), "Pawns").include(0.0, 0.0);
    let mut in_elo = CategoryChart::new(title("Elo"), "Elo").include(0.0, 0.0);
    let mut rows: Vec<(usize, &PieceValues, &Worth)> = Vec::new();
    for values in all {
        rows.extend(values.worths.iter().enumerate().map(|(place, worth)| (place, values, worth)));
        for worth in &values.worths {
            let names = [values.armies.to_string(), source.to_owned()].map(Cell::text);
            let figures = [number_cell(Some(worth.elo), 0), number_cell(worth.pawns, 2)];
            let (games, piece) = (Cell::count(values.games), Cell::text(&worth.piece));
            table.row(names.into_iter().chain([games, piece]).chain(figures));
        }
    }
    // In the charts every unit pawn shares one row, and the other pawns follow it.
    rows.sort_by_key(|(place, _, worth)| (*place > 0, !worth.piece.ends_with("pawn")));
    for &(place, values, worth) in &rows {
        let (piece, armies) =
            (if place == 0 { "pawn" } else { &worth.piece }, values.armies.to_string());
        in_pawns = plot(in_pawns, piece, &armies, worth.pawns);
        in_elo = plot(in_elo, piece, &armies, Some(worth.elo));
    }
    let any_in_pawns = rows.iter().any(|(_, _, worth)| worth.pawns.is_some());
    let charts = [("pawns", in_pawns, any_in_pawns), ("elo", in_elo, !rows.is_empty())];
    let charts = charts.into_iter().filter(|&(_, _, has_data)| has_data);
    report.charts(charts.map(|(unit, chart, _)| (format!("values-{source}-{unit}"), chart)))?;
    let unfitted =
        series(all.iter().filter(|it| it.worths.is_empty()).map(|it| it.armies.to_string()));
    if !unfitted.is_empty() {
        report.page.paragraph(format!(
            "There are too few decisive games with unequal material to tell for {unfitted}."
        ));
    }
    Ok(())
}
