//! The page that presents a tournament.

mod list;
mod sections;

use berolina_play::job::SUMMARY_FILE;
use berolina_records::{GameRecord, Shard, view};
use berolina_report::{Cell, Page, Table, XyChart};
use berolina_rules::Color;

use crate::files::{PGN_FILE, SAMPLE_FILE};
use crate::standings::Standings;
use crate::{Format, Pairing, SprtState, Summary, Tournament, text};
pub(crate) use list::rating_list;
use sections::{LISTED_ROWS, crosstable, lead, mention_the_rest, pairs, ratings_chart};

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
    page.answer(summary.answer.join(" "));
    if !summary.finished {
        page.warning("The same command plays the remaining games.");
    }
    if let Some(warning) = text::length_warning(summary) {
        page.warning(warning);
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
    crosstable(&mut page, ratings, &summary.pairings);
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
        let round = match sample.iter().find(|game| is_this_game(game)) {
            Some(game) => Cell::link(&forfeit.round, format!("{SAMPLE_FILE}#{}", view::key(game))),
            None => Cell::text(&forfeit.round),
        };
        let result = if forfeit.lost { "loss" } else { "draw: no mate was possible" };
        let texts = [&*forfeit.player, &forfeit.opponent, result, &forfeit.detail].map(Cell::text);
        list.row([round].into_iter().chain(texts));
    }
    page.table(&counts).caption("Forfeits count in every figure above.").table(&list);
    mention_the_rest(page, LISTED_ROWS, summary.forfeits.len());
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
        let judges = if rule.one_sided { "the loser sees" } else { "both players see" };
        format!("A game is won once {judges} a lead of {} cp for {} moves.", rule.score, rule.moves)
    }));
    rules.extend(referee.draw.map(|rule| {
        let (score, moves, from) = (rule.score, rule.moves, rule.from_move);
        let quiet = if rule.restart { " with no capture or pawn move" } else { "" };
        format!("From move {from}, a game is drawn once both scores stay within {score} cp for {moves} moves{quiet}.")
    }));
    if referee.resign.is_none() && referee.draw.is_none() {
        rules.push("No adjudication.".into());
    }
    if tournament.players.iter().any(|player| player.limit().is_timed()) {
        rules.push(format!("A time margin of {} ms.", referee.time_margin.as_millis()));
    }
    page.heading("Conditions").table(&table).list(rules);
}
