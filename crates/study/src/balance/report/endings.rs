//! King and pawn against king, solved exactly, and how the games played it.

use berolina_endings::{Census, Material, Tables};
use berolina_report::{Cell, HeatMap, Report, Table};
use berolina_rules::{Color, GameResult, Pawn, Variant};

use super::{row_of, show};
use crate::Error;
use crate::balance::measure::{Analysis, Facts};

pub(super) fn king_and_pawn(pawn: &Pawn) -> Census {
    let variant = Variant::symmetric(pawn.clone());
    let census = |ending| Tables::of_three_men(variant.rules()).census(ending);
    Material::parse("KPvK", &variant).and_then(census).expect("three men are solved")
}

/// A board map of where the defender holds king and pawn against king: for each square of a white
/// pawn, the percentage of the kings' placements that are drawn with this side to move.
fn defence_map(pawn: &Pawn, turn: Color) -> HeatMap {
    let shares = king_and_pawn(pawn).draw_shares[turn];
    HeatMap::new(
        format!("Drawn: {}, {turn} to move", pawn.name()),
        shares.map(|share| 100.0 * share),
    )
    .limit(100.0)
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
    for (pawn, turn) in
        analysis.pawns().into_iter().flat_map(|pawn| Color::ALL.map(|turn| (pawn, turn)))
    {
        let census = king_and_pawn(pawn);
        let counts = census.to_move[turn];
        table.row([
            Cell::text(pawn.name()),
            Cell::text(turn.to_string()),
            Cell::count(counts.legal),
            Cell::count(counts.white_wins),
            Cell::percent(counts.share(GameResult::WhiteWins), 1),
            Cell::count(census.longest_by_turn[turn].into()),
        ]);
        maps.push((
            format!("defence-{}.{}", pawn.name(), turn.pick("white", "black")),
            defence_map(pawn, turn),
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
    for sample in analysis.primaries() {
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
