//! King and pawn against king, solved exactly, and how the games played it.

use berolina_endings::{Census, Material, Tables};
use berolina_report::{Cell, HeatMap, Report, Table};
use berolina_rules::{Color, GameResult, Variant};

use super::{row_of, show};
use crate::Error;
use crate::balance::measure::{Analysis, Facts};

/// None for a pawn that steps sideways or back.
pub(super) fn king_and_pawn(variant: &Variant) -> Option<Census> {
    Tables::of_three_men(variant.rules()).census(Material::parse("KPvK", variant).ok()?).ok()
}

/// A board map of where the defender holds king and pawn against king: for each square of a white
/// pawn, the percentage of the kings' placements that are drawn with this side to move.
fn defence_map(army: &Variant, census: &Census, turn: Color) -> HeatMap {
    let percentages = census.draw_shares[turn].map(|share| 100.0 * share);
    HeatMap::new(format!("Drawn: {army}, {turn} to move"), percentages).limit(100.0)
}

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    let mut table = Table::new([
        "Pawn",
        "To move",
        "Legal placements",
        "White wins",
        "Share won",
        "Longest mate",
    ]);
    let mut maps = Vec::new();
    let solve = |army| Some((king_and_pawn(&army)?, army));
    let solved: Vec<_> = analysis.armies().into_iter().filter_map(solve).collect();
    if solved.is_empty() {
        return Ok(());
    }
    for ((census, army), turn) in solved.iter().flat_map(|it| Color::ALL.map(|turn| (it, turn))) {
        let counts = census.to_move[turn];
        table.row([
            Cell::text(army.to_string()),
            Cell::text(turn.to_string()),
            Cell::count(counts.legal),
            Cell::count(counts.white_wins),
            Cell::percent(counts.share(GameResult::WhiteWins), 1),
            Cell::count(census.longest_by_turn[turn].into()),
        ]);
        maps.push((
            format!("defence-{army}.{}", turn.pick("white", "black")),
            defence_map(army, census, turn),
        ));
    }
    report.page.heading("King and pawn against king").paragraph(
        "White has the pawn. Every legal placement is solved, so these figures are exact and have \
         no intervals. Mates are counted in moves.",
    );
    let columns =
        ["Pawn", "To move", "Share won", "Longest mate", "White wins", "Legal placements"];
    show(report, "king-and-pawn", &table, &columns);
    report.charts(maps)?;
    report.page.caption(
        "Where the defender holds: the percentage of placements drawn, by the pawn's square.",
    );

    let mut in_play = Table::new([
        "Variant",
        "Nodes",
        "Reached",
        "Of those, forced wins",
        "Forced wins converted",
    ]);
    for sample in analysis.primaries().filter(|it| king_and_pawn(&it.variant).is_some()) {
        let forced = sample.mean(|game| game.pawn_ending.map(|(_, won)| won.into()));
        let converted = |game: &Facts| {
            let (strong, _) = game.pawn_ending.filter(|&(_, won)| won)?;
            Some((game.result.winner() == Some(strong)).into())
        };
        let reached = sample.rate(|game| game.pawn_ending.is_some());
        in_play.row(row_of(
            sample,
            [reached, forced.share(), sample.mean(converted).share()].map(Cell::share),
        ));
    }
    report.page.subheading("In the games");
    report.table("king-and-pawn-in-play", &in_play);
    Ok(())
}
