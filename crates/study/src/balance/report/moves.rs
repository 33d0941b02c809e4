//! How often the special moves occur, and where pawns go.

use berolina_report::{CategoryChart, Cell, HeatMap, Report, Table};
use berolina_rules::{Color, Square};
use berolina_stats::{Estimate, Mean};

use super::{number_cell, plot, row_of};
use crate::Error;
use crate::balance::measure::{Analysis, Event, Sample};

const SPECIAL_MOVES: [(&str, Event); 4] = [
    ("Promotion", Event::Promotion),
    ("Underpromotion", Event::Underpromotion),
    ("En passant", Event::EnPassant),
    ("Castling", Event::Castling),
];

/// A kind of board map. The special moves land on different ranks, so one board holds them all.
struct Map {
    name: &'static str,
    title: &'static str,
    events: &'static [Event],
    decimals: u8,
    caption: &'static str,
}

const MAPS: [Map; 2] = [
    Map {
        name: "pawn-moves",
        title: "Pawn moves",
        events: &[Event::PawnMove],
        decimals: 0,
        caption: "Pawn moves onto each square, for one army in 100 games. Each army is seen from \
                  its own side.",
    },
    Map {
        name: "special-moves",
        title: "Special moves",
        events: &[Event::Promotion, Event::EnPassant, Event::Castling],
        decimals: 1,
        caption: "For one army in 100 games: promotions on the last rank, captures en passant on \
                  the sixth, and the king's square after castling on the first.",
    },
];

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    let mut table =
        Table::new(["Variant", "Nodes"].into_iter().chain(SPECIAL_MOVES.map(|(name, _)| name)));
    let mut chart =
        CategoryChart::new("Games with a special move", "Share of the games").percent().bars();
    for sample in &analysis.evidence.samples {
        let rates = SPECIAL_MOVES.map(|(name, event)| (name, sample.rate(|game| game.has(event))));
        table.row(row_of(sample, rates.map(|(_, rate)| Cell::share(rate))));
        for (name, rate) in rates.into_iter().filter(|_| sample.primary) {
            chart = plot(chart, name, &sample.variant.to_string(), rate);
        }
    }
    report.page.heading("Pawns and special moves");
    report.page.paragraph("The share of games in which either side made such a move.");
    report.charts([("special-moves", chart)])?;
    report.details("special-moves", &table);
    MAPS.iter().try_for_each(|map| boards(analysis, map, report))
}

fn boards(analysis: &Analysis, map: &Map, report: &mut Report) -> Result<(), Error> {
    let mut table = Table::new(["Variant", "Nodes", "Army", "Square", "Moves in 100 games"]);
    let mut boards = Vec::new();
    for sample in analysis.primaries() {
        let armies: &[(&str, &[Color])] = match sample.variant.is_symmetric() {
            true => &[("either", &Color::ALL)],
            false => &[("White", &[Color::White]), ("Black", &[Color::Black])],
        };
        for &(army, colors) in armies {
            let mut values = [f64::NAN; 64];
            let rates = arrivals(sample, map.events, colors);
            for square in Square::all() {
                let Some(rate) = rates[square.index()] else { continue };
                values[square.index()] = rate.value();
                table.row(row_of(
                    sample,
                    [army.into(), square.to_string().into(), number_cell(Some(rate), 2)],
                ));
            }
            let label = match colors {
                [color] => format!("{}, {color}", sample.variant),
                _ => sample.variant.to_string(),
            };
            boards.push((label, values));
        }
    }
    let limit = boards.iter().flat_map(|(_, values)| values).copied().fold(0.0, f64::max);
    report.page.subheading(format!("{} by square", map.title));
    report.charts(boards.into_iter().map(|(label, values)| {
        let name = format!("{}-{}", map.name, label.to_lowercase().replace(", ", "."));
        (
            name,
            HeatMap::new(format!("{}: {label}", map.title), values)
                .decimals(map.decimals)
                .limit(limit),
        )
    }))?;
    report.page.caption(format!(
        "{} The maps share one scale, and the table has the intervals.",
        map.caption
    ));
    report.data(&format!("{}-by-square", map.name), &table);
    Ok(())
}

/// Moves onto each square for one army in 100 games, unless there were none.
fn arrivals(sample: &Sample, events: &[Event], colors: &[Color]) -> [Option<Estimate>; 64] {
    let mut means = [Mean::default(); 64];
    for unit in sample.units() {
        let (mut games, mut moves) = (0, [0.0; 64]);
        for game in unit {
            games += 1;
            for (color, event, to) in &game.events {
                moves[to.index()] += f64::from(events.contains(event) && colors.contains(color));
            }
        }
        means.iter_mut().zip(moves).for_each(|(mean, moves)| mean.add_total(games, moves));
    }
    means.map(|mean| {
        let mean = mean.average().filter(|mean| mean.value() > 0.0)?;
        Some(mean.map(|moves| 100.0 * moves.max(0.0) / colors.len() as f64))
    })
}
