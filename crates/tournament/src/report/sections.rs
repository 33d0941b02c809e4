//! The parts that a match's report and a rating list have in common.

use berolina_report::{CategoryChart, Cell, Page, Table};

use crate::{Pairing, Ratings};

/// Longer lists are cut.
pub(super) const LISTED_ROWS: usize = 200;
/// A chart or a crosstable of more players could not be read.
const SHOWN_PLAYERS: usize = 40;

pub(super) fn lead(page: &mut Page, duel: &Pairing) {
    let Pairing { first, second, statistics, .. } = duel;
    let Some((elo, interval)) = statistics.elo.zip(statistics.elo_interval) else { return };
    let (low, high) = interval.ends();
    let swept = !statistics.has_estimate() || duel.wins.max(duel.losses) == duel.games();
    let (dot, meaning) = if swept {
        let bound = if elo > 0.0 { low } else { high };
        (bound, "A clean sweep gives no estimate, so the dot marks the bound")
    } else {
        (elo, "The dot is the estimate")
    };
    // An open end runs to the edge, and needs room to be seen.
    let edge = |end: f64| if end.is_finite() { 0.0 } else { (dot.abs() + 200.0).copysign(end) };
    let chart = CategoryChart::new(format!("Lead of {first} over {second}"), "Elo")
        .estimate(first, "", dot, (low, high))
        .reference(0.0, "equal strength")
        .include(edge(low), edge(high));
    page.chart(chart).caption(format!(
        "{meaning}, and the bar is the 95% interval. To the right of the dashed line, {first} is the stronger."
    ));
}

pub(super) fn ratings_chart(page: &mut Page, ratings: &Ratings) {
    let mut chart = CategoryChart::new("Ratings with 95% intervals", "Elo");
    if ratings.anchors.is_empty() {
        chart = chart.reference(0.0, "average");
    }
    // Beside an anchored group, the others' zero would pass for a rating.
    let is_anchor = |name: &String| ratings.anchors.contains(name);
    let anchored = ratings.players.iter().find(|it| is_anchor(&it.name)).map(|it| it.group);
    let shown = ratings.players.iter().filter(|it| anchored.is_none_or(|group| it.group == group));
    for player in shown.clone().take(SHOWN_PLAYERS) {
        if let (Some(elo), Some(interval), Some(group)) =
            (player.elo, player.elo_interval, player.group)
        {
            let series = if ratings.groups > 1 { format!("group {group}") } else { String::new() };
            chart = chart.estimate(&player.name, &series, elo, interval.ends());
        }
    }
    if ratings.groups > 0 {
        page.chart(chart);
        mention_the_rest(page, SHOWN_PLAYERS, shown.count());
    }
}

pub(super) fn pairs(page: &mut Page, duel: &Pairing) {
    const KINDS: [&str; 5] = ["Two losses", "Loss and draw", "Level", "Win and draw", "Two wins"];
    let chart =
        CategoryChart::new(format!("Pairs of games, seen from {}", duel.first), "Pairs").bars();
    let counts = KINDS.into_iter().zip(duel.statistics.pairs.counts());
    page.heading("Pairs")
        .chart(counts.fold(chart, |chart, (kind, count)| chart.value(kind, "", count as f64)))
        .caption("A pair is one opening, played with both colours.")
        .code([vec![duel.record()], duel.statistics.details()].concat().join("\n"));
}

pub(super) fn crosstable(page: &mut Page, ratings: &Ratings, pairings: &[Pairing]) {
    let names: Vec<&str> = ratings.players.iter().take(SHOWN_PLAYERS).map(|it| &*it.name).collect();
    let place = |name: &str| names.iter().position(|other| *other == name);
    let mut cells = vec![vec![String::new(); names.len()]; names.len()];
    for pairing in pairings {
        let Some((first, second)) = place(&pairing.first).zip(place(&pairing.second)) else {
            continue;
        };
        let (games, points) = (pairing.games(), pairing.points());
        cells[first][second] = format!("{points} / {games}");
        cells[second][first] = format!("{} / {games}", games as f64 - points);
    }
    let mut table = Table::new(["Player"].iter().chain(&names).copied());
    for (name, row) in names.iter().zip(cells) {
        table.row([(*name).to_owned()].into_iter().chain(row));
    }
    page.heading("Crosstable").table(&table).caption("The row's points against the column.");
    mention_the_rest(page, SHOWN_PLAYERS, ratings.players.len());
    if ratings.players.len() == 2 {
        return;
    }
    let columns =
        ["Player", "Opponent", "Player's lead", "Wins", "Draws", "Losses", "LL, LD, level, WD, WW"];
    let mut table = Table::new(columns);
    for Pairing { first, second, wins, draws, losses, statistics } in
        pairings.iter().take(LISTED_ROWS)
    {
        let pairs = statistics.pairs.counts().map(|count| count.to_string()).join(", ");
        let lead = statistics.elo.zip(statistics.elo_interval);
        let lead = lead.map(|(elo, interval)| interval.describe(elo)).unwrap_or_default();
        let [wins, draws, losses] = [*wins, *draws, *losses].map(Cell::count);
        table.row([
            Cell::text(first),
            Cell::text(second),
            lead.into(),
            wins,
            draws,
            losses,
            pairs.into(),
        ]);
    }
    page.subheading("Pairings").table(&table).caption(
        "Each lead comes from the games of those two alone, while the ratings weigh all games.",
    );
    mention_the_rest(page, LISTED_ROWS, pairings.len());
}

pub(super) fn mention_the_rest(page: &mut Page, shown: usize, all: usize) {
    if all > shown {
        page.caption(format!("These are the first {shown} of {all}."));
    }
}
