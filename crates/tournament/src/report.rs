//! The page that presents a tournament.

use berolina_play::job::SUMMARY_FILE;
use berolina_records::{GameRecord, Shard};
use berolina_report::{CategoryChart, Cell, Page, Table, XyChart};
use berolina_rules::Color;

use crate::files::{PGN_FILE, SAMPLE_FILE};
use crate::standings::Standings;
use crate::{Format, Pairing, Ratings, SprtState, Summary, Tournament, text};

/// Longer lists are cut; the summary file holds them whole.
const LISTED_ROWS: usize = 200;
const PATH_POINTS: usize = 1000;

pub(crate) fn page(
    tournament: &Tournament,
    standings: &Standings<'_>,
    summary: &Summary,
    sample: &[GameRecord],
) -> Page {
    let mut page = Page::new(match (&summary.duel, tournament.format) {
        (Some(duel), _) => format!("{} against {}", duel.first, duel.second),
        (None, Format::Gauntlet) => format!("Gauntlet of {}", standings.names()[0]),
        (None, _) => format!("Round robin of {} players", standings.names().len()),
    });
    page.answer(summary.answer().join(" "));
    if !summary.finished {
        page.warning("These results are partial. The same command plays the remaining games.");
    }
    if let Some(warning) = text::length_warning(summary) {
        page.warning(warning);
    }
    if let Some(warning) = text::repetition_warning(summary) {
        page.warning(format!("There are {warning}."));
    }
    match &summary.duel {
        Some(duel) => lead(&mut page, duel),
        None => ratings_chart(&mut page, &summary.ratings),
    }
    page.facts(headline(summary));
    page.links([
        ("Replay sample games", SAMPLE_FILE),
        ("All games (PGN)", PGN_FILE),
        ("Figures (JSON)", SUMMARY_FILE),
    ]);

    if let Some(duel) = &summary.duel {
        if let Some(state) = &duel.statistics.sprt {
            sequential_test(&mut page, state, standings.llr_path());
        }
        pairs(&mut page, duel);
    }
    let ratings = &summary.ratings;
    page.heading("Ratings").table(&ratings.table()).caption(ratings.remarks().join(" "));
    crosstable(&mut page, summary);
    endings(&mut page, summary, sample);
    conditions(&mut page, tournament, standings.names(), summary);
    page
}

fn headline(summary: &Summary) -> Vec<(String, String)> {
    let mut facts = vec![
        ("Variant".into(), summary.variant.clone()),
        ("Games".into(), summary.games.to_string()),
    ];
    if let Some(Pairing { first, second, wins, draws, losses, .. }) = &summary.duel {
        facts.push((format!("Won by {first}"), wins.to_string()));
        facts.push(("Drawn".into(), draws.to_string()));
        facts.push((format!("Won by {second}"), losses.to_string()));
    }
    facts.push(("Forfeits".into(), summary.forfeits.len().to_string()));
    facts
}

fn lead(page: &mut Page, duel: &Pairing) {
    let Pairing { first, second, statistics, .. } = duel;
    let Some((elo, interval)) = statistics.elo.zip(statistics.elo_interval) else { return };
    let (low, high) = interval.ends();
    let swept = duel.wins.max(duel.losses) == duel.games();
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

fn ratings_chart(page: &mut Page, ratings: &Ratings) {
    let mut chart =
        CategoryChart::new("Ratings with 95% intervals", "Elo").reference(0.0, "average");
    for player in &ratings.players {
        if let (Some(elo), Some(interval), Some(group)) =
            (player.elo, player.elo_interval, player.group)
        {
            let series = if ratings.groups > 1 { format!("group {group}") } else { String::new() };
            chart = chart.estimate(&player.name, &series, elo, interval.ends());
        }
    }
    if ratings.groups > 0 {
        page.chart(chart);
    }
}

fn sequential_test(page: &mut Page, state: &SprtState, path: &[f64]) {
    let (low, high) = state.test.llr_bounds();
    let (alpha, beta) = state.test.error_rates();
    let stride = path.len().div_ceil(PATH_POINTS).max(1);
    let shown = (1..).zip(path).filter(|&(pairs, _)| pairs % stride == 0 || pairs == path.len());
    let points =
        [(0.0, 0.0)].into_iter().chain(shown.map(|(pairs, &llr)| (2.0 * pairs as f64, llr)));
    let chart = XyChart::new("Path of the log-likelihood ratio", "Games", "LLR")
        .line("", points)
        .horizontal(high, "accept H1")
        .horizontal(low, "accept H0");
    page.heading("Sequential test").paragraph(format!("{state}.")).chart(chart).caption(format!(
        "Whole pairs enter in the order of the schedule. The error rates are α = {alpha} and β = {beta}. \
         A test stops when its evidence is extreme, so the Elo estimate beside it tends to exaggerate."
    ));
}

fn pairs(page: &mut Page, duel: &Pairing) {
    const KINDS: [&str; 5] = ["Two losses", "Loss and draw", "Level", "Win and draw", "Two wins"];
    let chart =
        CategoryChart::new(format!("Pairs of games, seen from {}", duel.first), "Pairs").bars();
    let counts = KINDS.into_iter().zip(duel.statistics.pairs.counts());
    page.heading("Pairs")
        .chart(counts.fold(chart, |chart, (kind, count)| chart.value(kind, "", count as f64)))
        .caption("A pair is one opening, played with both colours.")
        .code([vec![duel.record()], duel.statistics.details()].concat().join("\n"));
}

fn crosstable(page: &mut Page, summary: &Summary) {
    let names: Vec<&str> = summary.ratings.players.iter().map(|player| &*player.name).collect();
    let place = |name: &str| names.iter().position(|other| *other == name).unwrap_or_default();
    let mut cells = vec![vec![String::new(); names.len()]; names.len()];
    for pairing in &summary.pairings {
        let (first, second) = (place(&pairing.first), place(&pairing.second));
        let (games, points) = (pairing.games(), pairing.points());
        cells[first][second] = format!("{points} / {games}");
        cells[second][first] = format!("{} / {games}", games as f64 - points);
    }
    let mut table = Table::new(["Player"].iter().chain(&names).copied());
    for (name, row) in names.iter().zip(cells) {
        table.row([(*name).to_owned()].into_iter().chain(row));
    }
    page.heading("Crosstable").table(&table).caption("The row's points against the column.");
    if summary.duel.is_some() {
        return;
    }
    let columns =
        ["Player", "Opponent", "Player's lead", "Wins", "Draws", "Losses", "LL, LD, level, WD, WW"];
    let mut table = Table::new(columns);
    for Pairing { first, second, wins, draws, losses, statistics } in
        summary.pairings.iter().take(LISTED_ROWS)
    {
        let pairs = statistics.pairs.counts().map(|count| count.to_string()).join(", ");
        let lead = statistics.pairs.estimate().map(|lead| lead.to_string()).unwrap_or_default();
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
    page.subheading("Pairings").table(&table);
    mention_the_rest(page, summary.pairings.len());
}

fn endings(page: &mut Page, summary: &Summary, sample: &[GameRecord]) {
    let mut table = Table::new(["Ending", "Games", "Share"]);
    for (&ending, &games) in &summary.endings {
        table.row([
            ending.into(),
            Cell::count(games),
            Cell::percent(games as f64 / summary.games as f64, 1),
        ]);
    }
    if !table.is_empty() {
        page.heading("How the games ended").table(&table);
    }
    page.heading("Forfeits");
    if summary.forfeits.is_empty() {
        page.paragraph("None.");
        return;
    }
    let mut counts = Table::new(["Player", "Fault", "Games"]);
    for ((player, fault), games) in text::fault_counts(&summary.forfeits) {
        counts.row([player.into(), fault.into(), Cell::count(games)]);
    }
    let mut list = Table::new(["Round", "Player", "Opponent", "Result", "Particulars"]);
    for forfeit in summary.forfeits.iter().take(LISTED_ROWS) {
        let is_this_game = |game: &GameRecord| {
            let players = Color::ALL.map(|color| game.player(color));
            game.tag("Round") == Some(&forfeit.round)
                && [&forfeit.player, &forfeit.opponent]
                    .iter()
                    .all(|name| players.contains(&name.as_str()))
        };
        let round = match sample.iter().position(is_this_game) {
            Some(place) => Cell::link(&forfeit.round, format!("{SAMPLE_FILE}#{}", place + 1)),
            None => Cell::text(&forfeit.round),
        };
        let result = if forfeit.lost { "loss" } else { "draw: no mate was possible" };
        let texts = [&*forfeit.player, &forfeit.opponent, result, &forfeit.detail].map(Cell::text);
        list.row([round].into_iter().chain(texts));
    }
    page.table(&counts).caption("Forfeits count in every figure above.").table(&list);
    mention_the_rest(page, summary.forfeits.len());
}

fn mention_the_rest(page: &mut Page, rows: usize) {
    if rows > LISTED_ROWS {
        page.caption(format!(
            "These are the first {LISTED_ROWS} of {rows}; {SUMMARY_FILE} has them all."
        ));
    }
}

fn conditions(page: &mut Page, tournament: &Tournament, names: &[String], summary: &Summary) {
    let mut table = Table::new(["Player", "Limit", "Played by"]);
    for (name, entrant) in names.iter().zip(&tournament.players) {
        let engine = summary.engines.get(name).map(|engine| format!("{engine}, "));
        let pondering = if entrant.ponders() { ", pondering" } else { "" };
        let limit = format!("{}{pondering}", entrant.limit());
        table.row([name.clone(), limit, engine.unwrap_or_default() + &entrant.description()]);
    }
    let Tournament { seed, referee, .. } = tournament;
    let mut rules = vec![match &tournament.book {
        Some(book) if tournament.shuffle => {
            format!("Openings from {}, shuffled with seed {seed}.", book.display())
        }
        Some(book) => format!("Openings from {}, in order.", book.display()),
        None => format!(
            "Openings of {} random plies, from seed {seed}.",
            tournament.random_openings.plies
        ),
    }];
    let book_plies = tournament.book_plies.filter(|_| tournament.book.is_some());
    rules.extend(book_plies.map(|plies| format!("Each line is cut after {plies} plies.")));
    if tournament.shard != Shard::WHOLE {
        rules.push(format!("This is shard {} of the match.", tournament.shard));
    }
    rules.extend(referee.max_plies.map(|plies| format!("A game is stopped after {plies} plies.")));
    rules.extend(referee.resign.map(|rule| {
        format!(
            "A game is won once both players see a lead of {} cp for {} moves.",
            rule.score, rule.moves
        )
    }));
    rules.extend(referee.draw.map(|rule| {
        let (score, moves, from) = (rule.score, rule.moves, rule.from_move);
        format!("From move {from}, a game is drawn once both scores stay within {score} cp for {moves} moves.")
    }));
    if referee.resign.is_none() && referee.draw.is_none() {
        rules.push("No adjudication.".into());
    }
    if tournament.players.iter().any(|player| player.limit().is_timed()) {
        rules.push(format!("A time margin of {} ms.", referee.time_margin.as_millis()));
    }
    page.heading("Conditions").table(&table).list(rules);
}
