//! Piece values, from ordinary play and from games at odds.

use berolina_plot::{CategoryChart, Cell, Table};

use super::{Report, number_cell, plot, text};
use crate::Error;
use crate::measure::{Analysis, PieceValues, Worth};

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    report.page.heading("Piece values").paragraph(
        "Exploratory. The result of each game, with a draw as half a point, is regressed on the \
         material in its quiet positions. Each set of material counts once in a game, and the \
         errors are taken between games. Where the armies differ, the unit is the second-named \
         pawn.",
    );
    let mut table = Table::new(["Armies", "Games from", "Games", "Piece", "Elo", "Pawns"]);
    show(&analysis.values, "play", &mut table, report)?;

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
        show(&analysis.odds_values, "odds", &mut table, report)?;
        report.page.list(analysis.odds_values.iter().filter_map(|odds| agreement(analysis, odds)));
    }
    if !table.is_empty() {
        report.table("piece-values", &table);
        report.page.caption(
            "A piece is left out if it was seldom out of balance, or decided every game in which \
             it was. Values in pawns are left out unless the pawn itself is clearly worth \
             something.",
        );
    }
    Ok(())
}

fn show(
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
        text::series(all.iter().filter(|it| it.worths.is_empty()).map(|it| it.armies.to_string()));
    if !unfitted.is_empty() {
        report.page.paragraph(format!(
            "There are too few decisive games with unequal material to tell for {unfitted}."
        ));
    }
    Ok(())
}

/// Whether the two methods, which rest on different games, give the same values. Pieces are
/// compared in pawns where both methods give that, since a lead is worth more Elo late in a game
/// than at its start.
fn agreement(analysis: &Analysis, odds: &PieceValues) -> Option<String> {
    let play = analysis.values.iter().find(|values| values.armies == odds.armies)?;
    let (mut agreeing, mut differing) = (Vec::new(), Vec::new());
    for at_odds in &odds.worths {
        let Some(in_play) = play.worth(&at_odds.piece) else { continue };
        let in_pawns = at_odds.pawns.zip(in_play.pawns).map(|(one, other)| one.minus(&other));
        let (gap, decimals, unit) = match in_pawns.filter(|gap| gap.interval().is_some()) {
            Some(gap) => (gap, 1, " pawns"),
            None => (at_odds.elo.minus(&in_play.elo), 0, " Elo"),
        };
        match gap.p_value() {
            Some(..0.05) => differing.push(format!(
                "{} for the {}",
                text::signed(gap, decimals, unit),
                at_odds.piece
            )),
            _ => agreeing.push(format!("the {}", at_odds.piece)),
        }
    }
    let agree = (!agreeing.is_empty())
        .then(|| format!("agree within their errors on {}", text::series(agreeing)));
    let differ = (!differing.is_empty())
        .then(|| format!("differ, odds minus play, by {}", text::series(differing)));
    let verdict = [agree, differ].into_iter().flatten().collect::<Vec<_>>().join(", but ");
    (!verdict.is_empty()).then(|| format!("In {}, the two methods {verdict}.", odds.armies))
}
