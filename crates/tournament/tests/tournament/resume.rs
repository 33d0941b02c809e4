//! Schedules, and runs that are stopped, damaged, changed or extended.

use std::fs;

use berolina_io::{Control, Event};
use berolina_play::{Limit, PlayerSpec};
use berolina_protocol::Protocol;
use berolina_records::GamesReader;
use berolina_rules::Color;
use berolina_stats::{EloModel, Sprt, Verdict};
use berolina_tournament::{Error, Format, Tournament};
use serde_json::Value;

use crate::arena::{Arena, SHORT_DRAW, assert_contains, builtin, clock, tournament};

fn league(players: u64, games: u64) -> Tournament {
    tournament((1..=players).map(|n| builtin(&format!("p{n}"), 60 * n)).collect::<Vec<_>>(), games)
}

fn fresh(tournament: &Tournament) -> [String; 4] {
    let arena = Arena::new();
    arena.run(tournament);
    arena.published()
}

#[test]
fn each_opening_is_played_with_both_colours_by_each_pairing() {
    let arena = Arena::new();
    let mut gauntlet = league(3, 4);
    gauntlet.format = Format::Gauntlet;
    arena.run(&gauntlet);
    let games = arena.games();
    let seats: Vec<_> =
        games.iter().map(|game| Color::ALL.map(|color| game.player(color)).join("-")).collect();
    assert_eq!(seats, ["p1-p2", "p2-p1", "p1-p3", "p3-p1"].repeat(2));
    let opening = |game: usize| games[game].plies()[..8].to_vec();
    assert!((0..8).all(|game| opening(game) == opening(game / 4 * 4)));
    assert_ne!(opening(0), opening(4));
}

#[test]
fn threads_do_not_change_the_files() {
    let mut parallel = league(3, 4);
    parallel.threads = 3;
    assert_eq!(fresh(&parallel), fresh(&league(3, 4)));
}

#[test]
fn a_run_extended_with_games_and_players_equals_a_fresh_one() {
    let arena = Arena::new();
    for (players, games) in [(2, 4), (3, 4), (4, 6)] {
        arena.run(&league(players, games));
    }
    assert_eq!(arena.published(), fresh(&league(4, 6)));
    arena.refuses(&league(4, 4), &["`games`", "only grow"]);
    arena.refuses(&league(3, 6), &["`players`", "only grow"]);
}

#[test]
fn a_half_written_last_record_is_played_again() {
    let arena = Arena::new();
    arena.run(&league(2, 4));
    let (whole, log) = (arena.published(), fs::read(arena.path("out/match.games")).unwrap());
    for cut in [log.len() - 1, log.len() / 2, 5] {
        fs::write(arena.path("out/match.games"), &log[..cut]).unwrap();
        arena.run(&league(2, 4));
        assert_eq!(arena.published(), whole);
        assert_eq!(fs::read(arena.path("out/match.games")).unwrap(), log);
    }
}

#[test]
fn a_cancelled_run_reports_what_it_has_and_resumes() {
    let arena = Arena::new();
    let flag = Control::default();
    let control = flag.clone().with_listener(move |event| {
        if matches!(event, Event::Progress { done: 3, .. }) {
            flag.cancel();
        }
    });
    assert!(matches!(league(2, 8).run(arena.path("out"), &control), Err(Error::Cancelled(_))));
    assert_contains(&arena.text("out/summary.json"), &["\"finished\": false", "\"games\": 3"]);
    arena.run(&league(2, 8));
    assert_eq!(arena.published(), fresh(&league(2, 8)));
}

#[test]
fn a_game_that_finished_ahead_of_a_slower_one_is_not_played_again() {
    // The mock has White in the first game and stalls once. The second ends before its turn.
    let arena = Arena::new();
    let once = format!("once={}", arena.path("marker").display());
    let stuck = arena.mock(Protocol::Uci, &["fault=silence", &once]);
    let mut pair = arena.pair(stuck, Limit::nodes(9), &SHORT_DRAW.replace("96", "99"));
    pair.threads = 2;
    let (control, spool) = (arena.control(), arena.path("out/unsorted.games"));
    std::thread::scope(|scope| {
        let run = scope.spawn(|| pair.run(arena.path("out"), &control));
        let spooled = || GamesReader::open(&spool).is_ok_and(|games| games.flatten().count() == 1);
        while !(run.is_finished() || spooled() && arena.path("marker").exists()) {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        control.cancel();
    });
    assert_eq!(arena.games().len(), 0);

    // The log has the names of the day, so a game played again would bear the new one.
    pair.players[1] = builtin("renamed", 50);
    arena.run(&pair);
    let log: Vec<_> = GamesReader::open(arena.path("out/match.games")).unwrap().flatten().collect();
    assert_eq!([log[0].player(Color::Black), log[1].player(Color::White)], ["renamed", "steady"]);
    assert_eq!(arena.games()[1].player(Color::White), "renamed");
    assert!(!spool.exists());
}

#[test]
fn a_summary_keeps_every_key_of_its_first_version() {
    fn covers(now: &Value, sample: &Value) -> bool {
        match (now, sample) {
            (Value::Object(now), Value::Object(sample)) => {
                sample.iter().all(|(key, old)| now.get(key).is_some_and(|new| covers(new, old)))
            }
            (Value::Array(now), Value::Array(sample)) => covers(&now[0], &sample[0]),
            _ => std::mem::discriminant(now) == std::mem::discriminant(sample),
        }
    }
    let arena = Arena::new();
    let mut pair = arena.pair(arena.mock(Protocol::Uci, &["fault=exit"]), clock("60"), SHORT_DRAW);
    pair.sprt = Some(Sprt::new(0.0, 10.0, EloModel::Normalized).unwrap());
    arena.run(&pair);
    let [now, sample] = [&*arena.text("out/summary.json"), include_str!("../summary-v1.json")]
        .map(|text| serde_json::from_str::<Value>(text).unwrap());
    assert!(covers(&now, &sample), "{now}");
    assert_eq!(now["version"], sample["version"]);
}

#[test]
fn a_second_run_in_the_same_folder_is_refused() {
    let arena = Arena::new();
    let (out, (sender, refusals)) = (arena.path("out"), std::sync::mpsc::channel());
    let control = Control::new(move |event| {
        if matches!(event, Event::Progress { done: 1, .. }) {
            sender.send(league(2, 2).run(&out, &Control::default())).unwrap();
        }
    });
    league(2, 2).run(arena.path("out"), &control).unwrap();
    assert_contains(&refusals.try_recv().unwrap().unwrap_err().to_string(), &["in use"]);
}

#[test]
fn files_are_compared_by_contents_not_paths() {
    let arena = Arena::new();
    let pair = |script: &str, text: &str, book: &str, line: &str| {
        let engine = PlayerSpec::engine("mock", arena.mock(Protocol::Uci, &[]), clock("60"));
        let mut pair =
            tournament([engine.depending_on(arena.write(script, text)), builtin("b", 50)], 2);
        pair.book = Some(arena.write(book, line));
        pair
    };
    arena.run(&pair("a.cfg", "1", "a.epd", SHORT_DRAW));
    arena.run(&pair("moved.cfg", "1", "moved.epd", SHORT_DRAW));
    arena.refuses(&pair("a.cfg", "2", "a.epd", SHORT_DRAW), &["a.cfg"]);
    arena.refuses(&pair("a.cfg", "1", "a.epd", &SHORT_DRAW.replace("96", "98")), &["a.epd"]);
}

#[test]
fn an_sprt_stops_at_its_first_verdict_and_stays_stopped() {
    let arena = Arena::new();
    let mut test = tournament([builtin("strong", 1500), builtin("weak", 1)], Tournament::MAX_GAMES);
    let sprt = Sprt::new(0.0, 200.0, EloModel::Logistic).unwrap();
    test.sprt = Some(sprt);
    test.threads = 2;
    let summary = arena.run(&test);
    assert_eq!(summary.duel.as_ref().unwrap().statistics.sprt.unwrap().verdict, Verdict::H1);

    let (mut pairs, mut verdicts) = (berolina_stats::PairCounts::default(), Vec::new());
    for pair in arena.games().chunks(2) {
        pairs.record(
            pair[0].result().unwrap().points(Color::White),
            pair[1].result().unwrap().points(Color::Black),
        );
        verdicts.push(sprt.verdict(sprt.llr(&pairs)));
    }
    assert_eq!(verdicts.pop(), Some(Verdict::H1));
    assert!(verdicts.iter().all(|&verdict| verdict == Verdict::Open));
    assert_eq!(arena.run(&test), summary);
    assert_contains(&arena.text("out/report.html"), &["Path of the log-likelihood ratio"]);
}

#[test]
fn too_many_threads_are_warned_of_and_never_the_default() {
    let (arena, cores) = (Arena::new(), berolina_play::all_cores());
    let mut pairs = league(2, 2 * cores as u64);
    pairs.threads = cores + 1;
    pairs.referee.max_plies = Some(10);
    arena.run(&pairs);
    assert_contains(&arena.warnings(), &["games at once"]);
    let players = vec![builtin("wide", 1).with_threads(cores), builtin("narrow", 1)];
    assert_eq!(Tournament::new(pairs.variant, players, 2).threads, 1);
}

#[test]
fn a_match_that_can_make_no_new_game_stops() {
    let arena = Arena::new();
    let mut pairs = league(3, 100);
    let lines = ["7N/7K", "6N1/7K", "5N2/7K"].map(|rank| SHORT_DRAW.replace("7N/7K", rank));
    pairs.book = Some(arena.write("three.epd", &lines.join("\n")));
    let summary = arena.run(&pairs);
    assert_eq!((summary.games, summary.repeats, summary.finished), (3 * 3 * 2, 0, true));
    assert_contains(&summary.answer[0], &["stopped early", "only repeat"]);
    assert_eq!(arena.run(&pairs), summary);

    // That an outside engine repeats itself has to be seen.
    let arena = Arena::new();
    let mut pair = arena.pair(arena.mock(Protocol::Uci, &[]), Limit::nodes(9), SHORT_DRAW);
    pair.games = 100;
    let summary = arena.run(&pair);
    assert_eq!((summary.games, summary.repeats, summary.stopped.is_some()), (12, 10, true));
    assert_eq!(summary.pairings[0].statistics.pairs.pairs(), 1);
    assert_eq!(arena.run(&pair), summary);
}

#[test]
fn a_file_that_cannot_be_replaced_keeps_no_other_from_being_written() {
    let arena = Arena::new();
    let (flag, blocked) = (arena.control(), arena.path("out/games.pgn"));
    let control = flag.clone().with_listener(move |event| match event {
        Event::Progress { done: 3, .. } => {
            fs::create_dir(&blocked).map(|()| flag.cancel()).unwrap()
        }
        other => flag.report(other),
    });
    assert!(matches!(league(2, 8).run(arena.path("out"), &control), Err(Error::Cancelled(_))));
    assert_contains(&arena.warnings(), &["games.pgn", "written later"]);
    arena.refuses(&league(2, 8), &["games.pgn", "every game is safe"]);
    assert_contains(&arena.text("out/summary.json"), &["\"games\": 8"]);
    fs::remove_dir(arena.path("out/games.pgn")).unwrap();
    arena.run(&league(2, 8));
    assert_eq!(arena.published(), fresh(&league(2, 8)));
}

#[test]
fn names_are_told_apart_and_stay_text() {
    let arena = Arena::new();
    let names = ["</script><b>", "a\"b", "=1+1", "=1+1"];
    arena.run(&tournament(names.map(|name| builtin(name, 50)), 2));
    let mut read_back: Vec<_> =
        arena.games().iter().map(|game| game.player(Color::White).to_owned()).collect();
    read_back.sort();
    read_back.dedup();
    assert_eq!(read_back, ["</script><b>", "=1+1", "=1+1 (2)", "a\"b"]);
    for page in ["out/report.html", "out/games.html"] {
        assert!(!arena.text(page).contains("</script><b>"));
    }
    assert_contains(&arena.text("out/report.html"), &["&lt;/script&gt;&lt;b&gt;"]);
}
