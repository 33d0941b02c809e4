//! The parts of a report that show a network's fit and what it has learnt.

use berolina_engine::{Model, Network, Weights};
use berolina_report::{Cell, Chart, HeatMap, Page, Table};
use berolina_rules::{Color, Role, Square, Variant};

use crate::network::dataset::Dataset;
use crate::network::fit::{Fit, Summary};
use crate::network::worth::Worth;

/// Training and validation loss, epoch by epoch.
pub fn loss_chart(title: &str, summary: &Summary) -> Chart {
    summary.course().chart(title)
}

/// The whole report of one fit to `data`, which began from `start`.
pub fn page(fit: &Fit, data: &Dataset, start: &Model) -> Page {
    let variant = fit.network.variant();
    let linear = start.linear().or(start.network().and_then(Network::base));
    let linear = Model::from(linear.cloned().unwrap_or_else(|| Weights::builtin(&variant)));
    let mut page = fit.summary.course().page(format!("A network for {variant}"));
    let [network, linear] = [&fit.network, &linear].map(|model| Worth::measure(model, data));
    explain(&mut page, &variant, &network, &linear);
    page
}

/// Adds a section on the worth of each piece on each square, for a network beside linear weights.
pub fn explain(page: &mut Page, variant: &Variant, network: &Worth, linear: &Worth) {
    page.heading("What the network has learnt").paragraph(
        "A network has no tables to read, so it is measured. A piece's worth is how far the \
         evaluation falls when that piece is taken off the board, in centipawns, averaged over \
         positions of the games. The linear weights are measured in the same positions.",
    );
    let armies = if variant.is_symmetric() { 1 } else { 2 };
    for (army, &color) in Color::ALL[..armies].iter().enumerate() {
        if armies > 1 {
            page.subheading(format!("The {} army", variant.pawn(color).name()));
        }
        page.table(&values(army, [network, linear]));
        for role in Role::ALL {
            page.charts(maps(army, role, [network, linear]));
        }
    }
    page.caption(
        "Each map gives a square's worth above or below that piece's average, from White's side: \
         blue is good and red is bad. A king is moved to a random square instead of being taken. A \
         square is blank if the piece stood on it fewer than ten times.",
    );
}

fn values(army: usize, models: [&Worth; 2]) -> Table {
    let mut table = Table::new(["Piece", "Network", "In pawns", "Linear", "In pawns"]);
    for role in Role::ALL.into_iter().filter(|&role| role != Role::King) {
        let figures = models.into_iter().flat_map(|worth| {
            let of = |role| worth.overall(army, role).unwrap_or(f64::NAN);
            [Cell::number(of(role), 0), Cell::number(of(role) / of(Role::Pawn), 2)]
        });
        table.row([Cell::text(role.name())].into_iter().chain(figures));
    }
    table
}

/// Two maps that share a scale.
fn maps(army: usize, role: Role, models: [&Worth; 2]) -> impl Iterator<Item = HeatMap> {
    let boards: [[f64; 64]; 2] = models.map(|worth| {
        let average = worth.overall(army, role).unwrap_or(f64::NAN);
        std::array::from_fn(|square| {
            worth.on(army, role, Square::from_index(square)).unwrap_or(f64::NAN) - average
        })
    });
    let limit = boards.as_flattened().iter().fold(0.0, |most, value| value.abs().max(most));
    ["network", "linear"].into_iter().zip(boards).map(move |(model, board)| {
        HeatMap::new(format!("Worth of a {}: {model}", role.name()), board).limit(limit)
    })
}
